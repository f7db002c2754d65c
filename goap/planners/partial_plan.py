"""A plan's first steps, as a linked list, so that longer plans share them."""

from __future__ import annotations

from typing import NamedTuple

from goap.model import State, Step


class PartialPlan(NamedTuple):
    """Steps already simulated, with their cost and the state that they lead to."""

    state: State
    cost: float = 0
    last: Step | None = None
    before: PartialPlan | None = None

    def then(self, step: Step, state: State) -> PartialPlan:
        return PartialPlan(state, self.cost + step.cost, step, self)

    def transitions(self) -> list[tuple[PartialPlan, Step, PartialPlan]]:
        """Each step in order, between the partial plans that end before it and with it."""
        transitions, plan = [], self
        while plan.before is not None and plan.last is not None:
            transitions.append((plan.before, plan.last, plan))
            plan = plan.before
        return transitions[::-1]

    def steps(self) -> list[Step]:
        steps, plan = [], self
        while plan.before is not None and plan.last is not None:
            steps.append(plan.last)
            plan = plan.before
        return steps[::-1]
