"""The kinds of object in a scenario, and what comes of using one."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import attrs

from goap.files import other_numbers, require, within
from survival_sim.config.levels import FULL, LEVELS, NEED_MET_BY, OTHER

MAX_SECONDS = 1_000_000
MAX_PORTIONS = 1_000_000
MAX_CARRIED = 20
HOUR = 3600
_FINEST = 1e-9  # facts keep nine decimals


@attrs.frozen(kw_only=True)
class Amounts:
    """Points by which something makes each of these better, or worse."""

    hunger: float = within(0, FULL, 0)
    thirst: float = within(0, FULL, 0)
    tiredness: float = within(0, FULL, 0)
    health: float = within(0, FULL, 0)
    own: dict[str, float] = other_numbers(0, FULL)  # noqa: RUF009
    """For the needs that a scenario or a plugin adds."""

    def of(self, level: str) -> float:
        return float(getattr(self, level) if level in LEVELS else self.own.get(level, 0))


@attrs.frozen(kw_only=True)
class Use:
    """What comes of eating, drinking or otherwise using something once."""

    benefits: Amounts = Amounts()
    harms: Amounts = Amounts()
    seconds: float = within(0, HOUR, 3)

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """Those that it changes."""
        return tuple(self._reliefs)

    @cached_property
    def _reliefs(self) -> dict[str, float]:
        named = (*LEVELS, *self.benefits.own, *self.harms.own)
        net = {level: self.benefits.of(level) - self.harms.of(level) for level in named}
        return {level: relief for level, relief in net.items() if abs(relief) >= _FINEST}

    @cached_property
    def helps(self) -> tuple[str, ...]:
        return tuple(level for level in self.levels if self.relief(level) > 0)

    def relief(self, level: str) -> float:
        """By how much the level gets better. Negative if it gets worse."""
        return self._reliefs.get(level, 0.0)

    def purpose(self, sort: str) -> str | None:
        """The need that its sort is meant for, if it helps that, or else what it helps most."""
        usual = NEED_MET_BY.get(sort)
        if usual is not None and self.relief(usual) > 0:
            return usual
        return max(self.helps, key=self.relief, default=None)


@attrs.frozen(kw_only=True)
class Cooked(Use):
    cook_seconds: float = within(0, HOUR, 10)

    def __attrs_post_init__(self) -> None:
        require(bool(self.helps), "benefits", "cooked food must do something more good than harm")


@attrs.frozen(kw_only=True)
class Kind(Use):
    kind: Literal["food", "drink", "shelter", "fire", "other"] = "other"
    portions: int | None = within(1, MAX_PORTIONS, None)
    """How many uses one object holds. By default it never runs out."""
    regrow_seconds: float | None = within(1, MAX_SECONDS, None)
    """For each portion. By default nothing grows back."""
    capacity: int | None = within(1, MAX_PORTIONS, None)
    """How many can use one object at once. By default any number."""
    known: bool = True
    """If false, a team does not know what it does until one of them has tried it."""
    cooked: Cooked | None = None
    """Food that has this is raw: it is gathered, then eaten as it is or cooked at a fire."""
    gather_seconds: float = within(0, HOUR, 3)
    carry: int = within(0, MAX_CARRIED, 0)
    """How many portions a survivor can pack, taking `gather_seconds` for each."""

    def __attrs_post_init__(self) -> None:
        require(self.cooked is None or self.kind == "food", "cooked", "only food can be cooked")
        runs_out = self.portions is not None
        require(runs_out or self.regrow_seconds is None, "regrow_seconds", "needs portions too")
        does_something = bool(self.levels) or self.cooked is not None or self.kind == "fire"
        require(does_something, "benefits", "it must do some good or some harm")
        if self.carry:
            is_meal = self.kind in ("food", "drink") and self.relief(NEED_MET_BY[self.kind]) > 0
            cause = "only food that helps hunger, or drink that helps thirst, can be carried"
            require(is_meal, "carry", cause)
            require(self.cooked is None, "carry", "raw food is gathered one portion at a time")

    def rated(self, rate: Callable[["Kind"], float]) -> float:
        """`rate(self)`, worked out once."""
        if rate not in self._ratings:
            self._ratings[rate] = rate(self)
        return self._ratings[rate]

    @cached_property
    def _ratings(self) -> dict[object, float]:
        return {}

    @property
    def seconds_there(self) -> float:
        """That a user spends at the object: raw food is only gathered there."""
        return self.seconds if self.cooked is None else self.gather_seconds

    @property
    def tag(self) -> str:
        return OTHER if self.kind == "other" else self.kind

    @cached_property
    def is_of_use(self) -> bool:
        return bool(self.helps) or self.cooked is not None or self.kind == "fire"

    @cached_property
    def used_for(self) -> frozenset[str | None]:
        """What a survivor would come to it for, leaving out what it helps by the way."""
        use = self.cooked or self
        return frozenset([use.purpose(self.kind), *(n for n in use.helps if n not in LEVELS)])

    @property
    def uses(self) -> dict[str, Use]:
        """By where they stand in its table."""
        return {"": self} if self.cooked is None else {"": self, "cooked.": self.cooked}
