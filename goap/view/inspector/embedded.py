"""The inspector on a game's own arcade window."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from goap.agents import Agent
from goap.model import Point
from goap.view.inspector.heading import draw_name
from goap.view.inspector.pages import REDRAW_PERIOD, draw_pages
from goap.view.inspector.state import PAGES, InspectorState, Page
from goap.view.keyboard import latin_letter
from goap.view.render import theme
from goap.view.render.canvas import Canvas, Mark
from goap.view.render.fonts import Fonts
from goap.view.render.layout import PANEL_WIDTH, Rect
from goap.view.render.tooltip import Tooltip

if TYPE_CHECKING:
    import arcade

_LEAST_SIZE = (640, 360)  # in a smaller window everything shrinks


class Inspector:
    """Shows the mind of `agent` down the right side of `window`. Call `draw` last in `on_draw`.

    It takes the clicks and the wheel over itself, and the keys I and Tab; all else reaches the
    game. While `agent` is None or out of its world, it draws nothing and takes nothing.
    """

    def __init__(self, window: arcade.Window, agent: Agent | None = None) -> None:
        from goap.view.render.renderer import Renderer

        self.agent = agent
        self._window = window
        self._state, self._fonts = InspectorState(), Fonts()
        self._renderer = Renderer(window.ctx)
        self._marks: list[Mark] = []
        self._shown: object = None
        self._composed_at = -math.inf
        self._pressed: set[int] = set()
        self._pointer: Point | None = None
        self._handlers = {
            "on_mouse_motion": self._on_mouse_motion,
            "on_mouse_leave": self._on_mouse_leave,
            "on_key_press": self._on_key_press,
            "on_mouse_press": self._on_mouse_press,
            "on_mouse_drag": self._on_mouse_drag,
            "on_mouse_release": self._on_mouse_release,
            "on_mouse_scroll": self._on_mouse_scroll,
        }
        window.push_handlers(**self._handlers)

    @property
    def page(self) -> Page:
        """The open page: "Plan", "Why", "Facts" or "Graph"."""
        return self._state.page

    @page.setter
    def page(self, page: Page) -> None:
        if page not in PAGES:
            raise ValueError(f"the inspector's pages are {', '.join(PAGES)}, not {page!r}")
        self._state.page = page

    def draw(self) -> None:
        """Draw over the game, leaving its camera and OpenGL's settings as they were."""
        size = self._window.get_framebuffer_size()
        if self.agent is None or not self.agent.in_world or not all(size):
            self._shown = None
            self._state.begin(None)
            return
        now, shown = time.monotonic(), (self.agent, self.page, size)
        if shown != self._shown or now - self._composed_at >= REDRAW_PERIOD:
            self._marks = self._compose(self.agent, *size)
            self._shown, self._composed_at = shown, now
        with _plain_settings(self._window):
            self._renderer.draw([self._marks], *size, clear=False)

    def close(self) -> None:
        """Take the inspector off its window."""
        self.agent = None
        self._window.remove_handlers(**self._handlers)

    def _compose(self, agent: Agent, width: int, height: int) -> list[Mark]:
        usual = self._window.get_pixel_ratio() * max(1, self._window.height / 720) ** 0.8
        canvas = Canvas(self._fonts, min(usual, width / _LEAST_SIZE[0], height / _LEAST_SIZE[1]))
        whole = canvas.from_pixels(Rect(0, 0, width, height))
        panel = Rect(whole.right - PANEL_WIDTH, 0, PANEL_WIDTH, whole.height)
        self._state.begin(agent)
        self._state.cover(canvas.to_pixels(panel))
        canvas.box(panel, theme.PANEL)
        area = draw_name(canvas, panel.inset(16), agent.name, type(agent).__name__)
        draw_pages(canvas, self._state, area, whole._replace(width=panel.left), agent)
        if tooltip := Tooltip.at(self._pointer, canvas.tips, canvas, Rect(0, 0, width, height)):
            tooltip.draw(canvas)
        return canvas.marks

    # A handler that returns True keeps its event from the game.

    def _on_key_press(self, symbol: int, modifiers: int) -> bool:
        from arcade import key

        is_chord = modifiers & (key.MOD_CTRL | key.MOD_ALT | key.MOD_COMMAND)
        if self._shown is None or is_chord or (symbol != key.TAB and latin_letter(symbol) != "i"):
            return False
        self._state.turn_page()
        return True

    def _on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._pointer = self._pixel(x, y)

    def _on_mouse_leave(self, x: int, y: int) -> None:
        self._pointer = None

    def _on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> bool:
        from arcade import MOUSE_BUTTON_LEFT

        if not self._state.covers(self._pixel(x, y)):
            return False
        if button == MOUSE_BUTTON_LEFT:  # the wheel presses buttons too
            self._state.click(self._pixel(x, y))
        self._pressed.add(button)
        self._composed_at = -math.inf
        return True

    def _on_mouse_drag(
        self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int
    ) -> bool:
        return any(buttons & button for button in self._pressed)

    def _on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> bool:
        was_taken = button in self._pressed
        self._pressed.discard(button)
        return was_taken

    def _on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> bool:
        is_taken = self._state.scroll(self._pixel(x, y), scroll_y)
        if is_taken:
            self._composed_at = -math.inf
        return is_taken

    def _pixel(self, x: float, y: float) -> Point:
        ratio = self._window.get_pixel_ratio()
        return x * ratio, (self._window.height - y) * ratio


@contextmanager
def _plain_settings(window: arcade.Window) -> Iterator[None]:
    """The whole window, with blending and no other test, and then the game's settings again."""
    from pyglet import gl

    context, screen = window.ctx, window.ctx.screen
    kept = context.view_matrix, context.projection_matrix, context.blend_func

    # arcade rounds a box down both as it is read and as it is set, so at a scale of 125% one that
    # is put back shrinks. These are read in pixels, and aimed at the middle of each.
    def in_points(pixels: Iterable[int]) -> Any:
        ratio = window.get_pixel_ratio()
        return tuple((each + math.copysign(0.5, each)) / ratio for each in pixels)

    def current(box: int) -> Any:
        pixels = (gl.GLint * 4)()
        gl.glGetIntegerv(box, pixels)
        return in_points(pixels)

    with screen.activate(), context.enabled_only(context.BLEND):
        screen.use(force=True)
        viewport, scissor = current(gl.GL_VIEWPORT), screen.scissor and current(gl.GL_SCISSOR_BOX)
        try:
            screen.scissor = None
            screen.viewport = in_points((0, 0, *window.get_framebuffer_size()))
            yield
        finally:
            screen.viewport, screen.scissor = viewport, scissor
            context.view_matrix, context.projection_matrix, context.blend_func = kept
