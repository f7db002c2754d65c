"""What a rota must keep: the rules for its shifts, and a level of service."""

import attrs

from goap import InputError
from shop_sim.config.units import HOUR, MINUTE

SLOT = 15 * MINUTE
"""Shifts and breaks start on a quarter of an hour."""
WEEK = 7
"""The days to which a person's `max_hours` applies, counted from the first."""
LATE_SHARE = 0.05
"""The share of those served who may wait longer than `p95_wait`."""
DEFAULT_RUNS = 4
"""The seeds on which a day is checked against the level."""


@attrs.frozen(kw_only=True)
class ServiceLevel:
    """For each day, over all its customers."""

    p95_wait: float = 180
    max_lost: float = 0.02


@attrs.frozen(kw_only=True)
class ShiftRules:
    """In seconds. The length of a shift includes its break. Nobody has two shifts on one day."""

    shortest: float = 3 * HOUR
    longest: float = 9 * HOUR
    break_after: float = 6 * HOUR
    """A longer shift has a break, and no longer than this on either side of it."""
    break_length: float = 30 * MINUTE
    rest: float = 11 * HOUR
    """The least time between two of a person's shifts."""

    def __attrs_post_init__(self) -> None:
        if not self.lengths:
            hours = f"from {self.shortest / HOUR:g} to {self.longest / HOUR:g} hours"
            raise InputError(f"no shift in whole quarters of an hour lasts {hours} with its break")

    @property
    def lengths(self) -> list[int]:
        allowed = range(SLOT, int(self.longest) + 1, SLOT)
        return [each for each in allowed if each >= self.shortest and self.break_offsets(each)]

    def has_break(self, length: float) -> bool:
        return length > self.break_after and self.break_length > 0

    def paid_hours(self, length: float) -> float:
        return (length - self.break_length * self.has_break(length)) / HOUR

    def break_offsets(self, length: int) -> list[int | None]:
        """How far into such a shift its break may start, so as to lie in its middle half."""
        if not self.has_break(length):
            return [None]
        return [
            before
            for before in range(SLOT, length, SLOT)
            for after in [length - before - self.break_length]
            if length / 4 <= min(before, after) and max(before, after) <= self.break_after
        ]
