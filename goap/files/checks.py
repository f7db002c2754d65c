"""Checks for the attrs classes that `structure` builds. Each failure names its place."""

from __future__ import annotations

import re
from collections.abc import Sized
from typing import Any

import attrs

from goap.errors import InputError

MAX_NAME = 40
MOST_ENTRIES = "goap.most_entries"
"""In a field's metadata, where `structure` finds it before reading any entry."""
OTHER_NUMBERS = "goap.other_numbers"


def within(low: float, high: float, default: Any = attrs.NOTHING) -> Any:
    """A field for a number from `low` to `high`, or None."""

    def check(_: object, field: attrs.Attribute[Any], value: float | None) -> None:
        if value is not None and not low <= value <= high:
            raise InputError(f"must be from {low:,} to {high:,}, not {value}", place=field.name)

    return attrs.field(default=default, validator=check)


def up_to(most: int, default: Any = attrs.NOTHING) -> Any:
    """A field for a list or a table with at most `most` entries."""

    def check(_: object, field: attrs.Attribute[Any], value: Sized) -> None:
        require_count(value, most, field.name)

    return attrs.field(default=default, validator=check, metadata={MOST_ENTRIES: most})


def other_numbers(low: float, high: float) -> Any:
    """A field for the numbers, from `low` to `high`, under keys that its class does not have."""

    def check(_: object, field: attrs.Attribute[Any], numbers: dict[str, float]) -> None:
        for key, value in numbers.items():
            require(low <= value <= high, key, f"must be from {low:,} to {high:,}, not {value}")

    return attrs.field(factory=dict, validator=check, hash=False, metadata={OTHER_NUMBERS: True})


def require_count(entries: Sized, most: int, place: str) -> None:
    require(len(entries) <= most, place, f"{len(entries):,} is more than the limit of {most:,}")


def require_name(name: str, place: str) -> None:
    """Refuse a name that is blank, too long for a label, or has characters that cannot be shown."""
    # Joiners belong to Persian and to emoji, and the non-breaking space to French.
    shown = re.sub("[\u200c\u200d\xa0\u202f\u3000]", " ", name[: MAX_NAME + 1])
    is_fit = bool(shown.strip()) and len(name) <= MAX_NAME and shown.isprintable()
    cause = f"a name is 1 to {MAX_NAME} printable characters, not {name[:MAX_NAME]!r}"
    require(is_fit, place, cause)


def require(holds: bool, place: str, cause: str) -> None:
    """Unless `holds`, refuse the key that `place` names."""
    if not holds:
        raise InputError(cause, place=place)
