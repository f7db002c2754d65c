"""Names and values as the inspector writes them."""

from collections.abc import Sequence
from enum import Enum


def plain(name: str) -> str:
    return name.replace("_", " ")


def number(value: float) -> str:
    """In at most six characters or so."""
    if abs(value) >= 1e6:
        return f"{value:.1e}".replace("e+0", "e").replace("e+", "e")
    if 0 < abs(value) < 1:
        return f"{value:.2f}"
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.1f}"


def value_text(value: object) -> str:
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1 else f"{round(value, 2):.12g}"
    return "none" if value is None else str(getattr(value, "name", value)) or '""'


def step_numbers(indices: Sequence[int]) -> str:
    """Steps counted from one: `3`, `3–5`, `3, 6` or `3, 6…`."""
    first, last = indices[0] + 1, indices[-1] + 1
    if len(indices) > 1 and last - first == len(indices) - 1:
        return f"{first}–{last}"
    return ", ".join(str(index + 1) for index in indices[:2]) + "…" * (len(indices) > 2)
