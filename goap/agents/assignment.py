"""Sharing goals out among a group, by what each is worth and what it would cost each agent."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import attrs

from goap.agents.agent import Agent
from goap.errors import ModelError
from goap.model import Goal
from goap.model.callbacks import blame
from goap.model.values import as_extent

_PARTS = 1_000_000  # networkx's matching is exact only on whole numbers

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
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    for row, agent in enumerate(agents):
        costs: dict[int, float] = {}
        for column, offer in enumerate(offers, len(agents)):
            if id(offer.goal) not in costs:
                what = f"the cost of goal {offer.goal.name!r} to {agent.label_in_errors}"
                costs[id(offer.goal)] = as_extent(cost(agent, offer.goal), what)
            gain = offer.value - costs[id(offer.goal)]
            if gain > 0:
                graph.add_edge(row, column, weight=math.ceil(gain * _PARTS))
    pairs = sorted(sorted(pair) for pair in networkx.max_weight_matching(graph))
    return {agents[row]: offers[column - len(agents)] for row, column in pairs}
