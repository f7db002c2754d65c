"""Giving a plan's steps better targets, from among those that the search was spared."""

from __future__ import annotations

import math
from collections.abc import Sequence

import attrs

from goap.model import Action, Plan, Point, Problem, State, Step
from goap.model.places import AT
from goap.model.values import tidy

_MOST_ON_ROADS = 24  # targets tried for one step; a limit on the work, not measured


def retargeted(plan: Plan, problem: Problem, thinned: Sequence[Sequence[Action]]) -> Plan:
    """Swap one step's target at a time for an interchangeable one, for as long as that pays.

    This is a local search. It finds the well that is on the way, or free once a pass is held.
    """
    is_plain = problem.doors is None and problem.walk_seconds is None
    if is_plain and _takes_one_fixed_step(plan, problem):
        return plan  # the search was given the cheapest, with its walk
    group_of = {(action.name, id(action.place)): group for group in thinned for action in group}
    groups = [group_of.get((step.name, id(step.target)), ()) for step in plan.steps]
    if not any(groups) or plan.goal is None:
        return plan
    best = problem.replay(plan.steps, mind_needs=True)
    minds_needs, is_better = best is not None, True
    best = best or problem.replay(plan.steps, mind_needs=False)
    while best is not None and is_better:
        is_better = False
        for index, group in enumerate(groups):
            for action in _promising(best, index, group, problem):
                actions = [
                    action if i == index else step.action for i, (step, _) in enumerate(best)
                ]
                taken = _replayed(plan, problem, actions, minds_needs)
                if taken is not None and _cost(taken) < _cost(best):
                    best, is_better = taken, True
    if best is None or _cost(best) >= plan.cost:
        return plan
    # The bound was proved for fewer targets.
    return attrs.evolve(plan, steps=[step for step, _ in best], cost=_cost(best), bound=0)


def _takes_one_fixed_step(plan: Plan, problem: Problem) -> bool:
    """Whether the first step has a fixed cost, and meets the goal.

    Steps for later goals do not count, as the agent plans afresh once this one is met.
    """
    if not plan.steps or callable(plan.steps[0].action.cost):
        return False
    if len(plan.steps) == 1 or plan.goal is None:
        return len(plan.steps) == 1
    taken = problem.successor(problem.state, plan.steps[0].action)
    return taken is not None and plan.goal.is_met(taken[1])


def _promising(
    taken: list[tuple[Step, State]], index: int, group: Sequence[Action], problem: Problem
) -> list[Action]:
    """Those whose cost and straight way there and on, at top speed, are less than is paid."""
    if not group or not problem.speed:
        return []
    step, before = taken[index][0], taken[index - 1][1] if index else problem.state
    start: Point | None = next(
        (s.target.position for s, _ in reversed(taken[:index]) if s.target is not None),
        problem.position_of(problem.state[AT]),
    )
    following = next((s for s, _ in taken[index + 1 :] if s.target is not None), None)
    paid = step.cost + (0 if following is None else following.walk)
    top_speed = max(problem.speed, problem.top_speed or 0)
    bounds = []
    for number, action in enumerate(group):
        assert action.place is not None and start is not None
        here = action.place.position
        walk = max(0, math.dist(start, here) - action.reach)
        if following is not None:
            walk += max(0, math.dist(here, following.target.position) - following.action.reach)
        walk /= top_speed
        if walk + action.least_cost < paid and tidy(bound := walk + action.cost_in(before)) < tidy(
            paid
        ):
            bounds.append((bound, number))
    # Where roads are quicker than open ground, the bounds say little about the order.
    tried = step.action.nearest if top_speed == problem.speed else _MOST_ON_ROADS
    return [group[number] for _, number in sorted(bounds)[:tried]]


def _replayed(
    plan: Plan, problem: Problem, actions: list[Action], minds_needs: bool
) -> list[tuple[Step, State]] | None:
    widened = attrs.evolve(problem, targets=[a.place for a in actions if a.place is not None])
    taken = widened.replay([Step(action, 0) for action in actions], mind_needs=minds_needs)
    return taken if taken and plan.goal is not None and plan.goal.is_met(taken[-1][1]) else None


def _cost(taken: list[tuple[Step, State]]) -> float:
    return tidy(sum(step.cost for step, _ in taken))
