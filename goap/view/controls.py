"""The keys: one table for both the window and its help."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from goap.view.scene import Key, Scene
from goap.view.viewer import Viewer


class Control(NamedTuple):
    """`typed` holds the characters that trigger it, so any keyboard layout works."""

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
    Control("Wheel", "Zoom"),
    Control("Drag", "Pan"),
    Control("F", "Fit the world to the window", "fF", Viewer.fit),
    Control("L", "Show or hide the labels", "lL", Viewer.toggle_labels),
    Control("H", "Show or hide these keys", "hH?", Viewer.toggle_help),
    Control("Esc", "Quit"),
)


def controls_for(scene: Scene) -> list[Control]:
    """The window's keys, with the scene's own before the last two, which are help and quit."""
    taken = "".join(control.typed for control in CONTROLS)
    own = [_as_control(key) for key in scene.keys if key.character not in taken]
    return [*CONTROLS[:-2], *own, *CONTROLS[-2:]]


def _as_control(key: Key) -> Control:
    def act(_: Viewer) -> None:
        key.act()

    upper = key.character.upper()
    return Control(upper, key.meaning, upper + key.character.lower(), act)


def type_text(viewer: Viewer, text: str) -> None:
    for character in text:
        for control in controls_for(viewer.scene):
            if control.act is not None and character in control.typed:
                control.act(viewer)
