"""Which Latin letter a key bears, on a keyboard that is set to type another alphabet."""

import sys
from importlib import import_module

# Each system's codes for the three rows of letters.
_LETTERS = "qwertyuiopasdfghjklzxcvbnm"
_X11_CODES = (*range(24, 34), *range(38, 47), *range(52, 59))
_MACOS_CODES = (
    *(12, 13, 14, 15, 17, 16, 32, 34, 31, 35),
    *(0, 1, 2, 3, 5, 4, 38, 40, 37),
    *(6, 7, 8, 9, 11, 45, 46),
)


def latin_letter(symbol: int | None) -> str | None:
    """The lower-case letter of the key that is being pressed, given pyglet's `symbol` for it.

    For a letter that it does not know, pyglet gives the Latin one on Windows, the key's code as a
    `user_key` on X11, and nothing on macOS.
    """
    platform: str = sys.platform
    if symbol is None:
        return _letter_at(_macos_code(), _MACOS_CODES) if platform == "darwin" else None
    if ord("a") <= symbol <= ord("z"):
        return chr(symbol)
    return None if platform == "win32" else _letter_at(symbol >> 32, _X11_CODES)


def _letter_at(code: int | None, codes: tuple[int, ...]) -> str | None:
    return _LETTERS[codes.index(code)] if code in codes else None


def _macos_code() -> int | None:
    cocoa = import_module("pyglet.libs.darwin.cocoapy")
    event = cocoa.ObjCClass("NSApplication").sharedApplication().currentEvent()
    return event.keyCode() if event is not None and event.type() == cocoa.NSKeyDown else None
