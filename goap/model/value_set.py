"""The values that one fact may take in a relaxation."""

from __future__ import annotations

import math
from typing import Any

from goap.model.conditions import Condition
from goap.model.values import Value

Interval = tuple[float, float]
EVERY_NUMBER = (-math.inf, math.inf)


class ValueSet:
    """A growing set of values, which becomes an interval once a number is added to."""

    def __init__(self, start: Value, *, whole: bool) -> None:
        self.whole = whole
        """Whether the fact is a number that never has a fraction."""
        self.values: dict[Any, None] = {start: None}
        self.interval: Interval | None = None
        self.anything = False

    @property
    def ends(self) -> Interval:
        """The least and greatest values of a number."""
        return self.interval or (min(self.values), max(self.values))

    def include(self, value: Any) -> bool:
        """Add a value. Like `widen` and `open_up`, it returns whether the set grew."""
        if self.interval is not None:
            return self.widen(value, value)
        is_new = value not in self.values
        self.values[value] = None
        return is_new

    def widen(self, low: float, high: float) -> bool:
        before, ends = self.interval, self.ends
        self.interval = (min(ends[0], low), max(ends[1], high))
        return self.interval != before

    def extend(self, end: float, direction: float) -> bool:
        """Widen as far as `end`, only upwards if `direction` is positive, or only downwards."""
        if direction > 0:
            return self.widen(math.inf, end)
        return direction < 0 and self.widen(end, -math.inf)

    def open_up(self) -> bool:
        was_open, self.anything = self.anything, True
        return not was_open

    def admits(self, condition: Condition) -> bool:
        """Whether one of the values passes `condition`."""
        if self.anything:
            return not is_empty(condition)
        if self.interval is None:
            fewer = self.values if condition.allowed is None else condition.allowed
            return any(value in self.values and condition.holds(value) for value in fewer)
        within = condition & Condition(float, low=self.interval[0], high=self.interval[1])
        low, high = limits(within, whole=self.whole)
        return low <= high and not is_empty(within)


def limits(condition: Condition | None, *, whole: bool) -> Interval:
    """The least and greatest numbers that may pass a condition."""
    if condition is None:
        return EVERY_NUMBER
    if condition.allowed is not None:
        allowed: list[Any] = [v for v in condition.allowed if not whole or is_whole(v)]
        return min(allowed, default=math.inf), max(allowed, default=-math.inf)
    low, high = condition.low, condition.high
    if whole and math.isfinite(low):
        low = math.ceil(low) + (math.ceil(low) in condition.excluded)
    if whole and math.isfinite(high):
        high = math.floor(high) - (math.floor(high) in condition.excluded)
    return low, high


def is_empty(condition: Condition) -> bool:
    """Whether no value at all meets a condition."""
    if condition.allowed is not None:
        return not condition.allowed
    if condition.kind is bool:
        return not (condition.holds(True) or condition.holds(False))
    low, high = condition.low, condition.high
    return low > high or (low == high and low in condition.excluded)


def is_whole(value: object) -> bool:
    return isinstance(value, int | float) and (math.isinf(value) or value == int(value))
