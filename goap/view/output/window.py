"""The arcade window: events in, frames out."""

import math

import arcade

from goap.model import Point
from goap.view.hud.frame import FrameComposer
from goap.view.inspector.pages import REDRAW_PERIOD
from goap.view.keyboard import latin_letter
from goap.view.render.canvas import Mark
from goap.view.render.layout import SMALLEST_WINDOW
from goap.view.render.renderer import Renderer
from goap.view.session.controls import click, type_text
from goap.view.session.viewer import Viewer

_DRAG_THRESHOLD = 4  # pixels that a click may wobble


class SceneView(arcade.View):
    def __init__(self, window: arcade.Window, viewer: Viewer) -> None:
        super().__init__(window)
        self.viewer = viewer
        self._composer = FrameComposer(viewer)
        self._renderer = Renderer(window.ctx)
        self._surround: list[Mark] = []
        self._surround_age = math.inf
        self._pressed_at: Point | None = None
        self._dragging = False
        self._held_key: int | None = None

    def on_show_view(self) -> None:
        self.window.set_caption(self.viewer.scene.title)
        self.window.set_minimum_size(*SMALLEST_WINDOW)
        self.on_resize(*self.window.get_size())

    def on_update(self, delta_time: float) -> None:
        self.viewer.advance(delta_time)
        self._surround_age += delta_time

    def on_draw(self) -> None:
        if self._surround_age >= REDRAW_PERIOD:
            self._surround, self._surround_age = self._composer.surround(), 0
        _, _, width, height = self.viewer.layout.window
        layers = [*self._composer.world(), self._surround, self._composer.tooltip()]
        self._renderer.draw(layers, width, height)

    def on_resize(self, width: int, height: int) -> None:
        # Lay out in real pixels, of which a high-density screen has more than it reports.
        ratio = self.window.get_pixel_ratio()
        self.viewer.resize(round(width * ratio), round(height * ratio))
        self._surround_age = math.inf

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._held_key = symbol
        if symbol == arcade.key.ESCAPE and self.viewer.pending_key is not None:
            self.viewer.pending_key = None
        elif symbol == arcade.key.ESCAPE:
            self.window.close()
        elif symbol == arcade.key.TAB:
            self.viewer.turn_page()
        elif symbol == arcade.key.F5:
            self.viewer.save()
        elif symbol == arcade.key.F9:
            self.viewer.load()
        elif symbol in (arcade.key.LEFT, arcade.key.RIGHT):
            self.viewer.skip(-1 if symbol == arcade.key.LEFT else 1)
        self._surround_age = math.inf

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        if symbol == self._held_key:
            self._held_key = None

    def on_text(self, text: str) -> None:
        type_text(self.viewer, text, latin=None if text.isascii() else latin_letter(self._held_key))
        self._surround_age = math.inf

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self.viewer.pointer = self._pixel(x, y)

    def on_mouse_enter(self, x: int, y: int) -> None:
        self.viewer.pointer = self._pixel(x, y)

    def on_mouse_leave(self, x: int, y: int) -> None:
        self.viewer.pointer = None

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button != arcade.MOUSE_BUTTON_LEFT:  # the wheel presses buttons too
            return
        viewer, pixel = self.viewer, self._pixel(x, y)
        if viewer.playback is not None and viewer.layout.grip.contains(pixel):
            viewer.playback.is_held = True
            viewer.seek(pixel[0])
            self._surround_age = math.inf
        else:
            self._pressed_at, self._dragging = pixel, False

    def on_mouse_drag(
        self, x: int, y: int, dx: int, dy: int, _buttons: int, _modifiers: int
    ) -> None:
        viewer, last = self.viewer, self._pressed_at
        now = viewer.pointer = self._pixel(x, y)
        if viewer.playback is not None and viewer.playback.is_held:
            viewer.seek(now[0])
            self._surround_age = math.inf
        if last is None:
            return
        if not self._dragging:
            self._dragging = viewer.shows_world_at(last) and math.dist(last, now) > _DRAG_THRESHOLD
        if self._dragging:
            viewer.camera.pan(now[0] - last[0], now[1] - last[1])
            self._pressed_at = now

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button != arcade.MOUSE_BUTTON_LEFT:
            return
        if self.viewer.playback is not None:
            self.viewer.playback.is_held = False
        if self._pressed_at is not None and not self._dragging:
            click(self.viewer, self._pressed_at)
            self._surround_age = math.inf
        self._pressed_at = None

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.viewer.scroll(self._pixel(x, y), scroll_y)
        self._surround_age = math.inf

    def _pixel(self, x: float, y: float) -> Point:
        _, _, width, height = self.viewer.layout.window
        return x * width / self.window.width, (1 - y / self.window.height) * height
