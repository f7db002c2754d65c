"""What a planner returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, Literal

import attrs

from goap.model.action import Action
from goap.model.goal import Goal
from goap.model.values import tidy


@attrs.frozen
class Step:
    """One use of an action. `cost` includes the walk; `walk` and `duration` are seconds."""

    action: Action
    cost: float
    duration: float = 0
    walk: float = 0

    @property
    def name(self) -> str:
        return self.action.name

    @property
    def target(self) -> Any:
        return self.action.place

    @property
    def params(self) -> Mapping[str, Any]:
        """The entity that each parameter is bound to."""
        return self.action.params

    def __str__(self) -> str:
        return self.action.label


class Reason(StrEnum):
    """Why there is no plan."""

    UNREACHABLE = "unreachable"
    """Proved: no plan exists."""
    BUDGET = "budget"
    """The search was stopped by its node or time budget."""
    GAVE_UP = "gave_up"
    """A planner that is not complete found none."""


@attrs.frozen
class NoPlan:
    """A falsy result. `failures` holds the outcome for each goal tried, most urgent first."""

    reason: Reason = attrs.field(converter=Reason)
    goal: Goal | None = None
    expanded: int = attrs.field(default=0, kw_only=True, eq=False)
    seconds: float = attrs.field(default=0.0, kw_only=True, eq=False)
    failures: tuple[NoPlan, ...] = attrs.field(default=(), kw_only=True, repr=False)

    def __bool__(self) -> Literal[False]:
        return False


def _as_steps(steps: Iterable[Step]) -> tuple[Step, ...]:
    return tuple(steps)


@attrs.frozen
class Plan:
    """Steps that reach `goal`. Truthy even when empty; `goal` is None if none was unmet.

    `failures` holds the more urgent goals for which there was no plan. `bound` is a proved floor
    under the cheapest plan's cost, and equals `cost` if this one is proved cheapest.
    """

    steps: tuple[Step, ...] = attrs.field(converter=_as_steps)
    goal: Goal | None = None
    cost: float = attrs.field(kw_only=True)
    bound: float = attrs.field(default=0, kw_only=True, eq=False, repr=False)
    expanded: int = attrs.field(default=0, kw_only=True, eq=False)
    seconds: float = attrs.field(default=0.0, kw_only=True, eq=False)
    failures: tuple[NoPlan, ...] = attrs.field(default=(), kw_only=True, repr=False)

    @cost.default
    def _total_cost(self) -> float:
        return tidy(sum(step.cost for step in self.steps))

    def __bool__(self) -> Literal[True]:
        return True

    def __str__(self) -> str:
        return f"{' → '.join(map(str, self.steps)) or 'nothing to do'} (cost {self.cost:g})"
