"""Limits that clamp a number."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

from goap.errors import ModelError
from goap.model.table import Table, as_table
from goap.model.values import as_number, tidy

BoundsGiven: TypeAlias = Mapping[str, tuple[float | None, float | None]]


class Bounds(Table[tuple[float, float]]):
    """`(low, high)` for each bounded fact. An open end is infinite."""

    __slots__ = ()

    def clamp(self, fact: str, value: Any) -> Any:
        limits = self.get(fact)
        if limits is None or limits[0] <= value <= limits[1]:
            return value
        return min(max(value, limits[0]), limits[1])


def as_bounds(raw: BoundsGiven | None) -> Bounds:
    if isinstance(raw, Bounds):
        return raw
    return Bounds() if raw is None else Bounds(as_table(raw, _as_limits, "the bounds"))


def _as_limits(raw: object, what: str) -> tuple[float, float]:
    if not isinstance(raw, tuple | list) or len(raw) != 2:
        raise ModelError(f"{what} must be (low, high), with None for no limit, not {raw!r}")
    low, high = (
        open_end if limit is None or limit == open_end else tidy(as_number(limit, what))
        for limit, open_end in zip(raw, (-math.inf, math.inf), strict=True)
    )
    if low > high:
        raise ModelError(f"{what} has its low end, {low}, above its high end, {high}")
    return low, high
