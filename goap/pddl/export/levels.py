"""A number after a step, which bounds may clamp. PDDL has no min or max, so there are cases."""

import math
from typing import NamedTuple

import attrs

from goap.model.formulas import Term, formula
from goap.model.values import tidy
from goap.pddl.export.variables import Known, Variables


class Level(NamedTuple):
    """The number `fact`, or else the term `base`, plus `offset`, kept from `low` to `high`."""

    fact: str | None = None
    base: Term = 0
    offset: float = 0
    low: float = -math.inf
    high: float = math.inf

    def moved(self, amount: float, limits: tuple[float, float]) -> "Level":
        """Adding and clamping twice is the same as doing so once, between other ends."""
        floor, ceiling = limits
        low, high = (min(max(tidy(end + amount), floor), ceiling) for end in (self.low, self.high))
        return self._replace(offset=tidy(self.offset + amount), low=low, high=high)


@attrs.frozen
class Levels:
    """Terms about levels, where `known` holds."""

    variables: Variables
    known: Known

    def cases(self, level: Level) -> list[tuple[Term, Term]]:
        """Conditions of which exactly one holds, each with the level's value."""
        above = self._unclamped_is(level, ">", level.high)
        below = self._unclamped_is(level, "<", level.low)
        within = formula("not", formula("or", above, below))
        cases = [(within, self._unclamped(level)), (above, level.high), (below, level.low)]
        return [case for case in cases if case[0] is not False]

    def is_beyond(self, level: Level, limit: Term, sign: int) -> Term:
        """Whether it is above `limit`, or with a `sign` of -1 below it."""
        operator, near, far = (
            (">", level.low, level.high) if sign > 0 else ("<", level.high, level.low)
        )
        always = math.isfinite(near) and formula(operator, near, limit)
        may = math.isinf(far) or formula(operator, far, limit)
        return formula(
            "or", always, formula("and", may, self._unclamped_is(level, operator, limit))
        )

    def _unclamped(self, level: Level) -> Term:
        base = level.base if level.fact is None else self.variables.name(level.fact)
        return formula("+", base, level.offset) if level.offset else base

    def _unclamped_is(self, level: Level, operator: str, limit: Term) -> Term:
        if isinstance(limit, int | float):
            if math.isinf(limit):
                return False  # it is only asked whether a level is past an open end
            if level.fact is not None:
                limit = tidy(limit - level.offset)
                return self.variables.compared(level.fact, operator, limit, self.known)
        return formula(operator, self._unclamped(level), limit)
