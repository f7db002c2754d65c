"""A stand-in for what pyglet does on macOS (`pyglet/app/cocoa.py`), round a real X11 window."""

import ctypes
import os
import signal
import sys
from types import SimpleNamespace

_delegate_methods = {}


def terminate(*_):
    """`NSApp.terminate_`: Cocoa ends the process there and then, unless its delegate objects."""
    ask = _delegate_methods.get("applicationShouldTerminate:")
    if ask is None or ask(None, None, None):
        os._exit(0)


def install():
    """Call before arcade is imported."""

    class TakingSignals:
        def find_spec(self, name, *_):
            if name == "pyglet.app":
                signal.signal(signal.SIGINT, terminate)
                signal.signal(signal.SIGTERM, terminate)

    sys.meta_path.insert(0, TakingSignals())


def add_application():
    """Call once pyglet has chosen X11."""
    import pyglet

    from goap.view.output import event_loop

    def add_method(cls, name, method, types):
        assert (cls, types) == ("delegate's class", b"Q@:@")
        _delegate_methods[name] = method

    sys.modules["pyglet.libs.darwin.cocoapy.runtime"] = SimpleNamespace(
        add_method=add_method, get_object_class="{}'s class".format
    )
    loop = pyglet.app.platform_event_loop
    loop.appdelegate = SimpleNamespace(ptr="delegate")
    loop.NSApp = SimpleNamespace(setDelegate_=lambda delegate: None)
    event_loop.IS_MACOS = True


def from_c(function):
    """Cocoa calls Python through ctypes, which lets no exception out. On an M1, for every frame."""
    ctypes.CFUNCTYPE(None)(function)()
