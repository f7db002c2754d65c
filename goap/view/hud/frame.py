"""Putting one frame together."""

from goap.agents import Agent
from goap.model import Point
from goap.view.hud.label_placement import LabelPlacer
from goap.view.hud.legend import draw_footer
from goap.view.hud.overlays import draw_help, draw_labels, draw_selection
from goap.view.hud.panel import draw_panel
from goap.view.hud.replan_markers import ReplanMarkers
from goap.view.hud.toasts import draw_toasts, room_under_toasts
from goap.view.hud.toolbar import draw_bar
from goap.view.render.canvas import Canvas, Mark, Tip
from goap.view.render.fonts import Fonts
from goap.view.render.tooltip import Tooltip
from goap.view.scene.pen import Pen
from goap.view.scene.world_text import WorldText
from goap.view.session.viewer import Viewer


class FrameComposer:
    """Turns what a viewer sees into marks, in parts that can be redrawn at different rates."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._fonts = Fonts()
        self._placer = LabelPlacer()
        self._replans = ReplanMarkers()
        self._world_tips: list[Tip] = []
        self._surround_tips: list[Tip] = []

    def world(self) -> tuple[list[Mark], list[Mark]]:
        """The scene, and the labels over it."""
        viewer = self._viewer
        scene, selected = viewer.scene, viewer.selected
        ground, labels = Canvas(self._fonts), Canvas(self._fonts, viewer.layout.scale)
        signs = WorldText(ground, viewer.layout.world)
        pen = Pen(ground, viewer.camera, signs)
        scene.draw(pen, selected)
        if selected is not None:
            draw_selection(pen, scene, selected)
        scene.draw_front(pen, selected)
        spots = self._on_screen(pen)
        badges = []
        for agent, faded in self._replans.look(spots, scene.world.time, viewer.speed).items():
            radius = scene.agent_radius * pen.scale
            badges.append(self._replans.draw(ground, spots[agent], radius, faded))
        bounds = room_under_toasts(labels, viewer)
        self._world_tips, taken = [*ground.tips, *signs.front.tips], signs.boxes
        if tooltip := self._tooltip(labels):
            taken = [labels.to_pixels(tooltip.card.inset(-3)), *taken]
        draw_labels(labels, viewer, self._placer, spots, bounds, badges=badges, signs=taken)
        self._world_tips += labels.tips
        return ground.marks, labels.marks + signs.front.marks

    def _on_screen(self, pen: Pen) -> dict[Agent, Point]:
        """The pixel of each agent that is in view."""
        scene, scale = self._viewer.scene, pen.scale
        left, top, width, height = pen.view
        spots = {}
        for agent in scene.world.agents:
            x, y = scene.spot(agent)
            if 0 <= x - left <= width and 0 <= y - top <= height:
                spots[agent] = (x - left) * scale, (y - top) * scale
        return spots

    def surround(self) -> list[Mark]:
        """The bar, the footer, the panel and the help. They cover the world's overflow."""
        viewer = self._viewer
        canvas = Canvas(self._fonts, viewer.layout.scale)
        draw_bar(canvas, viewer)
        draw_panel(canvas, viewer)
        if viewer.shows_help:
            draw_help(canvas, viewer)
        else:
            draw_toasts(canvas, viewer)
        draw_footer(canvas, viewer, self._replans.badge)
        self._surround_tips = canvas.tips
        return canvas.marks

    def tooltip(self) -> list[Mark]:
        """The whole of the cut text under the pointer, in the world and surround last made."""
        canvas = Canvas(self._fonts, self._viewer.layout.scale)
        if tooltip := self._tooltip(canvas):
            tooltip.draw(canvas)
        return canvas.marks

    def _tooltip(self, canvas: Canvas) -> Tooltip | None:
        viewer, pointer = self._viewer, self._viewer.pointer
        if pointer is not None and viewer.shows_world_at(pointer) and not viewer.shows_help:
            tips = [*self._world_tips, *self._surround_tips]
            return Tooltip.at(pointer, tips, canvas, viewer.layout.world)
        return Tooltip.at(pointer, self._surround_tips, canvas, viewer.layout.window)
