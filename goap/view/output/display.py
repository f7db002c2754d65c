"""Getting a window, or one clear error where there can be none."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from goap.agents.harness.replay import Replay
from goap.errors import GoapError
from goap.view.output.event_loop import keeping_signal_handlers, orderly_exit
from goap.view.scene.scene import Scene
from goap.view.session.viewer import Saves, Viewer

if TYPE_CHECKING:
    import arcade

_HEADLESS = "ARCADE_HEADLESS"


class NoDisplay(GoapError):
    """There is no screen to open a window on, or no arcade or OpenGL to draw with."""


def show(
    make_scene: Callable[[], Scene],
    *,
    size: tuple[int, int] = (1280, 720),
    replay: Replay[Any] | None = None,
    saves: Saves | None = None,
) -> None:
    """Run a scene in a window until the window is closed.

    With a `replay`, `make_scene` must show `replay.simulation`: it is called after each rewind.
    With `saves`, F5 calls its `save()`, and F9 its `load()` and then `make_scene` again.
    Raises `NoDisplay`, before `make_scene` is called, if there can be no window.
    """
    window = open_window(size)
    try:
        from goap.view.output.window import SceneView

        viewer = Viewer(make_scene(), size)
        if replay is not None:
            viewer.play(replay, make_scene)
        if saves is not None:
            viewer.offer_saves(saves, make_scene)
        with closing(viewer), orderly_exit():
            window.run(SceneView(window, viewer))
    finally:
        if not window.closed:
            window.close()


def open_window(size: tuple[int, int]) -> arcade.Window:
    _require_arcade("cannot open a window")
    if os.environ.get(_HEADLESS):
        raise NoDisplay(f"cannot open a window: {_HEADLESS} is set")
    if not _has_screen():
        raise NoDisplay("cannot open a window: there is no display")
    with _needing_opengl("cannot open a window"):
        import arcade

        return arcade.Window(*size, "goap", resizable=True, antialiasing=False)


def open_hidden_window() -> arcade.Window:
    """A window that is never shown, for the sake of its OpenGL context."""
    _require_arcade("cannot draw a picture")
    with _needing_opengl("cannot draw a picture"):
        if not os.environ.get(_HEADLESS) and not _has_screen():
            os.environ[_HEADLESS] = "1"  # arcade reads it once, as it is imported
            try:
                import_module("arcade")
            finally:
                del os.environ[_HEADLESS]
        import arcade

        return arcade.Window(64, 64, visible=False, antialiasing=False)


def _require_arcade(failure: str) -> None:
    if find_spec("arcade") is None:
        raise NoDisplay(
            f"{failure}: arcade is not installed; pip install 'goap-toolkit[window]', which needs"
            " a C compiler on Python 3.14 or later, and on Linux or Windows for ARM"
        )


def _has_screen() -> bool:
    """Ask X before arcade is imported: afterwards it is too late to do without a screen."""
    if sys.platform in ("win32", "darwin"):
        return True
    if not os.environ.get("DISPLAY"):
        return False
    try:
        xlib = import_module("pyglet.libs.x11.xlib")
    except ImportError:
        return False
    connection = xlib.XOpenDisplay(None)
    if connection:
        xlib.XCloseDisplay(connection)
    return bool(connection)


@contextmanager
def _needing_opengl(failure: str) -> Iterator[None]:
    try:
        with keeping_signal_handlers():
            yield
    except MemoryError:
        raise
    except Exception as error:  # pyglet's errors differ by platform and share no base class
        detail = " ".join(str(error).split()) or type(error).__name__
        raise NoDisplay(f"{failure}: OpenGL 3.3 is not available ({detail})") from error
