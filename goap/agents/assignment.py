"""Sharing goals out among a group, by what each is worth and what it would cost each agent."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import attrs

from goap.agents.agent import Agent
from goap.agents.hungarian import best_pairs
from goap.errors import ModelError
from goap.model import Goal
from goap.model.callbacks import blame
from goap.model.values import as_extent

Member = TypeVar("Member", bound=Agent)


@attrs.frozen(eq=False)
class Offer:
    """A goal for one agent, worth `value` in the units of plan cost. Offer it twice for two."""

    goal: Goal
    value: float

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.goal, Goal):
            raise ModelError(f"an offer needs a Goal, not {self.goal!r}")
        if not isinstance(self.value, int | float) or not math.isfinite(self.value):
            cause = f"must be a finite number, not {self.value!r}"
            raise ModelError(f"the value of the offer {self.goal.name!r} {cause}")


def plan_cost(agent: Agent, goal: Goal) -> float:
    """The cost of the agent's own plan for `goal` from here, or infinity. It changes nothing."""
    try:
        found = agent.planner.plan(agent.introspect().problem([goal.settled(1)]))
    except Exception as error:
        raise blame(error, agent.label_in_errors) from error
    return found.cost if found else math.inf


def assign(
    agents: Sequence[Member],
    offers: Sequence[Offer],
    *,
    cost: Callable[[Member, Goal], float] = plan_cost,
) -> dict[Member, Offer]:
    """Pair agents with offers for the greatest sum of value less cost. Nobody is told.

    A pair that would gain nothing is never made. Equal inputs give equal pairs.
    """
    gains = [_gains(agent, offers, cost) for agent in agents]
    return {agents[row]: offers[column] for row, column in best_pairs(gains).items()}


def _gains(
    agent: Member, offers: Sequence[Offer], cost: Callable[[Member, Goal], float]
) -> list[float]:
    """A goal that is offered several times is priced once."""
    costs: dict[int, float] = {}
    for key, goal in {id(offer.goal): offer.goal for offer in offers}.items():
        what = f"the cost of goal {goal.name!r} to {agent.label_in_errors}"
        costs[key] = as_extent(cost(agent, goal), what)
    return [offer.value - costs[id(offer.goal)] for offer in offers]
