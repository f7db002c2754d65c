"""Checks for the attrs classes that `structure` builds. Each failure names its place."""

from __future__ import annotations

from typing import Any

import attrs

from goap.errors import InputError


def within(low: float, high: float, default: Any = attrs.NOTHING) -> Any:
    """A field for a number from `low` to `high`, or None."""

    def check(_: object, field: attrs.Attribute[Any], value: float | None) -> None:
        if value is not None and not low <= value <= high:
            raise InputError(f"must be from {low:,} to {high:,}, not {value}", place=field.name)

    return attrs.field(default=default, validator=check)


def require(holds: bool, place: str, cause: str) -> None:
    if not holds:
        raise InputError(cause, place=place)
