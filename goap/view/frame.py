"""Putting one frame together."""

from __future__ import annotations

from goap.view.canvas import Canvas, Mark
from goap.view.fonts import Fonts
from goap.view.labels import LabelPlacer
from goap.view.overlays import draw_footer, draw_help, draw_labels, draw_selection
from goap.view.panel import draw_panel
from goap.view.pen import Pen
from goap.view.viewer import Viewer


class Composer:
    """Turns what a viewer sees into marks. The two halves can be redrawn at different rates."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._fonts = Fonts()
        self._placer = LabelPlacer()

    def world(self) -> tuple[list[Mark], list[Mark]]:
        """The scene, and the labels over it."""
        viewer = self._viewer
        ground, labels = Canvas(self._fonts), Canvas(self._fonts, viewer.layout.scale)
        pen = Pen(ground, viewer.camera)
        viewer.scene.draw(pen, viewer.selected)
        if viewer.selected is not None:
            draw_selection(pen, viewer.scene, viewer.selected)
        viewer.scene.draw_front(pen, viewer.selected)
        draw_labels(labels, viewer, self._placer, pen.signs)
        return ground.marks, labels.marks

    def surround(self) -> list[Mark]:
        """The footer, the panel and the help. They hide what spills out of the world's part."""
        canvas = Canvas(self._fonts, self._viewer.layout.scale)
        draw_footer(canvas, self._viewer)
        draw_panel(canvas, self._viewer)
        if self._viewer.shows_help:
            draw_help(canvas, self._viewer)
        return canvas.marks
