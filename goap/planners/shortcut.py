"""Planning in one call."""

from collections.abc import Iterable, Mapping
from typing import Any

from goap.model import Action, Goal, NoPlan, Plan, Problem
from goap.planners.astar import AStarPlanner
from goap.planners.protocol import Planner


def plan(
    state: Mapping[str, Any],
    goal: Goal | Iterable[Goal] | Mapping[str, Any],
    actions: Iterable[Action],
    *,
    planner: Planner | None = None,
    **options: Any,
) -> Plan | NoPlan:
    """The cheapest plan from `state` to a goal, several goals, or a bare dict of conditions.

    `options` go to `Problem`. To plan again and again, keep an `AStarPlanner` instead.
    """
    goals = Goal("goal", goal) if isinstance(goal, Mapping) else goal
    return (planner or AStarPlanner()).plan(Problem(state, goals, actions, **options))
