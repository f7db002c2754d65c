"""The arcade window: events in, frames out."""

from __future__ import annotations

import math

import arcade

from goap.model import Point
from goap.view.canvas import Mark
from goap.view.controls import type_text
from goap.view.frame import Composer
from goap.view.layout import SMALLEST_WINDOW
from goap.view.renderer import Renderer
from goap.view.viewer import Viewer

_ZOOM_PER_NOTCH = 2**0.25
_DRAG_THRESHOLD = 4  # pixels that a click may wobble
_PANEL_PERIOD = 0.1  # real seconds: figures that change any faster cannot be read


class SceneView(arcade.View):
    """Shows a viewer's scene in a window."""

    def __init__(self, window: arcade.Window, viewer: Viewer) -> None:
        super().__init__(window)
        self.viewer = viewer
        self._composer = Composer(viewer)
        self._renderer = Renderer(window.ctx)
        self._surround: list[Mark] = []
        self._surround_age = math.inf
        self._pressed_at: Point | None = None
        self._dragging = False

    def on_show_view(self) -> None:
        self.window.set_caption(self.viewer.scene.title)
        self.window.set_minimum_size(*SMALLEST_WINDOW)
        self.on_resize(*self.window.get_size())

    def on_update(self, delta_time: float) -> None:
        self.viewer.advance(delta_time)
        self._surround_age += delta_time

    def on_draw(self) -> None:
        if self._surround_age >= _PANEL_PERIOD:
            self._surround, self._surround_age = self._composer.surround(), 0
        _, _, width, height = self.viewer.layout.window
        self._renderer.draw([*self._composer.world(), self._surround], width, height)

    def on_resize(self, width: int, height: int) -> None:
        # Lay out in real pixels, of which a high-density screen has more than it reports.
        ratio = self.window.get_pixel_ratio()
        self.viewer.resize(round(width * ratio), round(height * ratio))
        self._surround_age = math.inf

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol == arcade.key.ESCAPE:
            self.window.close()

    def on_text(self, text: str) -> None:
        type_text(self.viewer, text)
        self._surround_age = math.inf

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button == arcade.MOUSE_BUTTON_LEFT:  # the wheel presses buttons too
            self._pressed_at, self._dragging = self._pixel(x, y), False

    def on_mouse_drag(
        self, x: int, y: int, dx: int, dy: int, _buttons: int, _modifiers: int
    ) -> None:
        if self._pressed_at is None:
            return
        last, now = self._pressed_at, self._pixel(x, y)
        if not self._dragging:
            began_on_world = self.viewer.layout.world.contains(last)
            self._dragging = began_on_world and math.dist(last, now) > _DRAG_THRESHOLD
        if self._dragging:
            self.viewer.camera.pan(now[0] - last[0], now[1] - last[1])
            self._pressed_at = now

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button != arcade.MOUSE_BUTTON_LEFT:
            return
        if self._pressed_at is not None and not self._dragging:
            self.viewer.click(self._pressed_at)
            self._surround_age = math.inf
        self._pressed_at = None

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        pixel = self._pixel(x, y)
        if self.viewer.layout.world.contains(pixel):
            self.viewer.camera.zoom_about(pixel, _ZOOM_PER_NOTCH**scroll_y)

    def _pixel(self, x: float, y: float) -> Point:
        _, _, width, height = self.viewer.layout.window
        return x * width / self.window.width, (1 - y / self.window.height) * height
