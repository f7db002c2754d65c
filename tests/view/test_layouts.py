"""Letter keys on keyboards that type other alphabets. Windows and macOS are only imitated."""

import re
import shutil
import subprocess
import sys
from importlib.resources import files
from types import SimpleNamespace

import pytest

from goap.view import Key, keyboard
from goap.view.inspector.state import PAGES
from goap.view.session.controls import type_text
from goap.view.session.viewer import Viewer
from tests.view.screens import environment, remote_window, unavailable
from tests.view.yard import Yard

SCRIPT = """
from goap.view import Key, show
from tests.view.yard import Yard
yard = Yard()
yard.keys = [Key("D", "Dig", lambda: "Dug")]
show(lambda: yard, size=(800, 450))
"""
H, I, D = 43, 31, 40  # noqa: E741


def test_a_real_window_under_russian_and_greek_layouts():
    if not shutil.which("setxkbmap"):
        unavailable("setxkbmap is not installed")
    with remote_window(SCRIPT) as window:
        for page, layout in enumerate(["ru", "gr"], 1):
            subprocess.run(["setxkbmap", layout], env=environment(window.display), check=True)
            window.xdotool("key", D, I, H)  # as the codes of keys, whatever they type
            state = window.until(lambda state, page=page: state["help"] == page % 2)
            assert (state["page"], state["notice"]) == (PAGES[page], "Dug")


@pytest.mark.parametrize(
    ("typed", "done"),
    [("в", "d"), ("ก", "d"), ("्", "d"), ("e", "e"), ("ж", "ж"), ("đ", ""), (",", ""), ("€", "")],
)
def test_the_place_of_a_key_counts_only_for_a_letter_that_has_no_use_of_its_own(typed, done):
    yard, used = Yard(), []
    yard.keys = [Key(each, each, lambda each=each: used.append(each)) for each in "deж"]
    type_text(Viewer(yard, (800, 450)), typed, latin="d")
    assert "".join(used) == done


def test_the_codes_for_macos_are_pyglets_own():
    source = files("pyglet").joinpath("libs/darwin/quartzkey.py").read_text("utf-8")
    codes = re.findall(r"^QZ_([a-z]) = (\w+)", source, re.MULTILINE)
    ours = zip(keyboard._LETTERS, keyboard._MACOS_CODES, strict=True)
    assert dict(ours) == {letter: int(code, 16) for letter, code in codes}


def test_windows_names_a_key_by_its_latin_letter(monkeypatch):
    monkeypatch.setattr(keyboard, "sys", SimpleNamespace(platform="win32"))
    assert keyboard.latin_letter(ord("h")) == "h"
    assert keyboard.latin_letter(H << 32) is None, "a virtual key, not one of X11's codes"


def test_macos_is_asked_for_the_key_that_pyglet_has_no_symbol_for(monkeypatch):
    event = SimpleNamespace(type=lambda: 10, keyCode=lambda: 0x22)
    application = SimpleNamespace(currentEvent=lambda: event)
    cocoa = SimpleNamespace(
        NSKeyDown=10, ObjCClass=lambda name: SimpleNamespace(sharedApplication=lambda: application)
    )
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.cocoapy", cocoa)
    monkeypatch.setattr(keyboard, "sys", SimpleNamespace(platform="darwin"))
    assert keyboard.latin_letter(None) == "i"
    event.type = lambda: 1  # a click in the character palette, which has no key to ask for
    assert keyboard.latin_letter(None) is None
