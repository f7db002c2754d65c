"""A number that rises with time."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import attrs

from goap.model.conditions import less_than
from goap.model.goal import Goal
from goap.model.state import State
from goap.model.values import as_amount, as_name, as_number

DOUBLINGS = 4
"""How often urgency doubles between zero and the critical level. A plain choice, not measured."""
_MOST_DOUBLINGS = 200  # keeps the urgency of a need with no upper bound finite


@attrs.frozen
class Need:
    """`fact` rises by `rate` each second, and is critical once it is above `critical`.

    `weight` ranks it among other needs: the more basic a need, the more it should weigh.
    """

    fact: str
    rate: float
    critical: float
    weight: float = 1

    def __attrs_post_init__(self) -> None:
        of = f"of need {as_name(self.fact, 'the fact of a need')!r}"
        as_amount(self.rate, f"the rate {of}")
        as_number(self.critical, f"the critical level {of}")
        as_amount(self.weight, f"the weight {of}")

    def turns_critical(self, before: float, after: float) -> bool:
        return before <= self.critical < after

    def urgency(self, level: float) -> float:
        """`weight` at the critical level, doubling with each quarter of that level."""
        doublings = DOUBLINGS * (level - self.critical) / (abs(self.critical) or 1)
        return float(self.weight * 2 ** min(doublings, _MOST_DOUBLINGS))

    def goal(
        self,
        name: str,
        below: float,
        *,
        when: Callable[[State], bool] | None = None,
        ways: Iterable[str] | None = None,
    ) -> Goal:
        """The goal of bringing this need under `below`, with its urgency as the priority."""
        return Goal(name, {self.fact: less_than(below)}, self._urgency_in, when=when, ways=ways)

    def _urgency_in(self, state: State) -> float:
        return self.urgency(state[self.fact])
