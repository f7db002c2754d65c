"""A number that rises or falls with time."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import attrs

from goap.errors import ModelError
from goap.model.conditions import Condition, at_least, at_most, less_than, more_than
from goap.model.game_wording import Wording
from goap.model.goal import Goal
from goap.model.state import State
from goap.model.values import as_amount, as_name, as_number, plain

DOUBLINGS = 4
"""How often urgency doubles between zero and the critical level. A plain choice, not measured."""
_MOST_DOUBLINGS = 200  # keeps the urgency of a need with no bound finite


@attrs.frozen
class Need:
    """`fact` rises by `rate` each second, and is critical once it is above `critical`.

    With a `rate` below zero it falls, and is critical once it is below `critical`.
    `weight` ranks it among other needs: the more basic a need, the more it should weigh.
    """

    fact: str = attrs.field(converter=plain)
    rate: float = attrs.field(converter=plain)
    critical: float = attrs.field(converter=plain)
    weight: float = attrs.field(default=1, converter=plain)

    def __attrs_post_init__(self) -> None:
        of = f"of need {as_name(self.fact, 'the fact of a need')!r}"
        as_number(self.rate, f"the rate {of}")
        as_number(self.critical, f"the critical level {of}")
        as_amount(self.weight, f"the weight {of}")

    @property
    def sign(self) -> int:
        """1 if a higher level is worse, and -1 if a lower one is."""
        return -1 if self.rate < 0 else 1

    def is_worse(self, level: float, than: float) -> bool:
        return level < than if self.rate < 0 else level > than

    def is_critical(self, level: float) -> bool:
        return self.is_worse(level, self.critical)

    def turns_critical(self, before: float, after: float) -> bool:
        if self.rate < 0:
            return before >= self.critical > after
        return before <= self.critical < after

    def forbids(self, before: float, drifted: float, after: float) -> bool:
        """The rule on needs: whether a step turns this one critical without relieving it.

        `drifted` is the level that the step's time alone would leave.
        """
        return self.turns_critical(before, after) and not self.is_worse(drifted, after)

    def lasting(self, seconds: float) -> Condition:
        """The levels from which it does not turn critical within `seconds`."""
        return (at_least if self.rate < 0 else at_most)(self.critical - self.rate * seconds)

    def better_than(self, level: float) -> Condition:
        return (more_than if self.rate < 0 else less_than)(level)

    def urgency(self, level: float) -> float:
        """`weight` at the critical level, doubling each time it worsens by a quarter of that."""
        doublings = DOUBLINGS * self.sign * (level - self.critical) / (abs(self.critical) or 1)
        return float(self.weight * 2 ** min(doublings, _MOST_DOUBLINGS))

    def goal(
        self,
        name: str,
        below: float | None = None,
        *,
        above: float | None = None,
        when: Callable[[State], bool] | None = None,
        ways: Iterable[str] | None = None,
        wording: Wording | str | None = None,
    ) -> Goal:
        """The goal of bringing a rising need `below` a level, or a falling one `above` it.

        Its priority is the need's urgency.
        """
        level, wrong = (above, below) if self.rate < 0 else (below, above)
        if level is None or wrong is not None:
            moves, word = ("falls", "above") if self.rate < 0 else ("rises", "below")
            raise ModelError(
                f"need {self.fact!r} {moves}, so its goal takes {word}= and no other level"
            )
        conditions = {self.fact: self.better_than(level)}
        return Goal(name, conditions, self._urgency_in, when=when, ways=ways, wording=wording)

    def _urgency_in(self, state: State) -> float:
        return self.urgency(state[self.fact])
