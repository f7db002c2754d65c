"""The keys and buttons: one table for both the window and its help."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from goap.model import Point
from goap.view.scene.scene import Key, Scene
from goap.view.session.viewer import Viewer


class Control(NamedTuple):
    """`typed` holds the characters that trigger it, wherever a layout puts them."""

    name: str
    meaning: str
    typed: str = ""
    act: Callable[[Viewer], None] | None = None


CONTROLS = (
    Control("Space", "Pause or go on", " ", Viewer.toggle_pause),
    Control(".", "Take one step", ".", Viewer.step),
    Control("+", "Faster", "+=", Viewer.faster),
    Control("−", "Slower", "-_", Viewer.slower),
    Control("Click", "Select an agent"),
    Control("N", "Select the next agent", "nN", Viewer.select_next),
    Control("I, Tab", "Turn the inspector's page", "iI", Viewer.turn_page),
    Control("Wheel", "Zoom"),
    Control("Drag", "Pan"),
    Control("F", "Fit the world to the window", "fF", Viewer.fit),
    Control("L", "Show or hide the labels", "lL", Viewer.toggle_labels),
    Control("H", "Show or hide these keys", "hH?", Viewer.toggle_help),
    Control("Esc", "Quit"),
)
_SAVE_CONTROLS = (Control("F5", "Save the game"), Control("F9", "Load the last save"))
_REPLAY_CONTROLS = (
    Control("←  →", "Skip back or on"),
    Control("Drag", "Move along the timeline"),
)


def own_keys(scene: Scene) -> list[Key]:
    """The scene's keys, but for any that the window has taken."""
    taken = "".join(control.typed for control in CONTROLS)
    return [key for key in scene.keys if key.character not in taken]


def extra_controls(viewer: Viewer) -> list[Control]:
    """What the help lists beside the window's keys."""
    if viewer.playback is not None:
        return list(_REPLAY_CONTROLS)
    own = [Control(key.character.upper(), key.meaning) for key in own_keys(viewer.scene)]
    return own if viewer.saves is None else [*own, *_SAVE_CONTROLS]


def type_text(viewer: Viewer, text: str, *, latin: str | None = None) -> None:
    """`latin` is the letter on the key, which stands in for a letter of another alphabet."""
    is_bound = any(text.lower() == key.character.lower() for key in viewer.scene.keys)
    if latin is not None and not is_bound and any(map(_is_of_another_alphabet, text)):
        text = latin
    for character in text:
        for control in CONTROLS:
            if control.act is not None and character in control.typed:
                control.act(viewer)
        for key in own_keys(viewer.scene):
            if character.lower() == key.character.lower():
                viewer.use(key, viewer.pointer)


def _is_of_another_alphabet(character: str) -> bool:
    is_letter = unicodedata.category(character)[0] in "LM"  # Indic vowels are marks
    return is_letter and not unicodedata.name(character, "").startswith("LATIN")


def click(viewer: Viewer, pixel: Point) -> None:
    keys = own_keys(viewer.scene) if viewer.playback is None else []
    for key, button in zip(keys, viewer.layout.buttons(len(keys)), strict=False):
        if button.contains(pixel):
            if key is viewer.pending_key:
                viewer.pending_key = None
            else:
                viewer.use(key, None)
            return
    viewer.click(pixel)
