"""Leaving pyglet's event loop by returning or raising, so that the caller's clean-up runs."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from goap.errors import GoapError

IS_MACOS = sys.platform == "darwin"
_TERMINATE_CANCEL = 0


@contextmanager
def keeping_signal_handlers() -> Iterator[None]:
    """On macOS, importing pyglet makes Ctrl-C and SIGTERM end the process at once, with code 0."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) is not handler:
                signal.signal(number, handler)


@contextmanager
def orderly_exit() -> Iterator[None]:
    """Run the loop in this block. Quitting ends the block, and Ctrl-C or a fault is raised from it.

    macOS and Windows call handlers through ctypes, which prints an exception and carries on.
    """
    app = import_module("pyglet.app")
    stops: list[BaseException] = []
    usual_hook = sys.unraisablehook

    def stop(unraisable: sys.UnraisableHookArgs) -> None:
        if isinstance(unraisable.exc_value, KeyboardInterrupt | MemoryError | GoapError):
            stops.append(unraisable.exc_value)
            app.exit()
        else:
            usual_hook(unraisable)

    if IS_MACOS:
        _make_quit_leave_the_loop()
    sys.unraisablehook = stop
    try:
        yield
    finally:
        sys.unraisablehook = usual_hook
    if stops:
        raise stops[0]


@cache  # Cocoa holds only a pointer to the method
def _make_quit_leave_the_loop() -> object:
    """For Cmd-Q and the Dock's Quit, Cocoa calls C's `exit` unless its delegate declines."""
    app = import_module("pyglet.app")
    runtime = import_module("pyglet.libs.darwin.cocoapy.runtime")
    delegate = getattr(app.platform_event_loop, "appdelegate", None)
    if delegate is None:  # another toolkit runs the application
        return None

    def should_terminate(_self: object, _selector: object, _sender: object) -> int:
        app.exit()
        return _TERMINATE_CANCEL

    cls = runtime.get_object_class(delegate.ptr)
    method = runtime.add_method(cls, "applicationShouldTerminate:", should_terminate, b"Q@:@")
    app.platform_event_loop.NSApp.setDelegate_(delegate)  # so that it looks for the method again
    return method
