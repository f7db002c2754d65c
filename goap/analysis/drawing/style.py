"""The look that every format shares."""

from collections.abc import Mapping
from typing import Any, NamedTuple

INK, FAINT_INK, PAPER = "#1c2430", "#4d5868", "#ffffff"
LINE, PLAN_LINE = "#97a1b0", "#d9600a"
START_FILL = "#dcf2dd"


class Look(NamedTuple):
    fill: str
    line: str
    width: float
    is_round: bool


def look_of(data: Mapping[str, Any]) -> Look:
    """The look of a node or an edge with these attributes."""
    kind, in_plan = data.get("kind"), data.get("in_plan")
    if kind == "condition":
        fill = START_FILL if data.get("at_start") else PAPER
    else:
        fill = "#cfe2ff" if kind == "goal" else "#ffe3c2" if in_plan else "#eef1f5"
    return Look(fill, PLAN_LINE if in_plan else LINE, 2.5 if in_plan else 1, kind == "condition")


def lines_of(node: object, data: Mapping[str, Any]) -> list[str]:
    label = data.get("label", str(node))
    return [visible(line) for line in ([label] if isinstance(label, str) else label)]


def visible(text: str) -> str:
    """`text` on one line, with characters that do not print spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
