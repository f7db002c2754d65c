"""Cutting a failing problem down until every part of it matters.

Hypothesis shrinks the draws behind a problem, so dropping a step of the plan also moves the goal.
Editing the problem itself does not, and works on a problem from anywhere.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import permutations
from typing import Any

import attrs

from goap.model import Action, Goal, Problem
from goap.model.values import tidy
from goap.testing.variants import with_alternatives, without_action, without_unused_facts


def reduced(problem: Problem, fails: Callable[[Problem], bool]) -> Problem:
    """A problem that still `fails`, and would not with any one part removed."""
    while smaller := next(filter(fails, _simpler(problem)), None):
        problem = smaller
    return problem


def _simpler(problem: Problem) -> Iterator[Problem]:
    actions, goals = list(problem.actions), list(problem.goals)
    for index in range(len(actions)):
        yield without_action(problem, index)
    for index, action in enumerate(actions):
        if action.target is None and (outcome := problem.successor(problem.state, action)):
            yield attrs.evolve(without_action(problem, index), state=outcome[1])
    for index, goal in enumerate(goals):
        before, after = goals[:index], goals[index + 1 :]
        if len(goals) > 1:
            yield attrs.evolve(problem, goals=before + after)
        for smaller in _smaller(goal):
            yield attrs.evolve(problem, goals=[*before, smaller, *after])
    for index, action in enumerate(actions):
        for plainer in _plainer(action, problem):
            yield attrs.evolve(problem, actions=[*actions[:index], plainer, *actions[index + 1 :]])
    bare = without_unused_facts(problem)
    if len(bare.state) < len(problem.state):
        yield bare
    yield from _joined(problem)


def _smaller(goal: Goal) -> Iterator[Goal]:
    tables = goal.alternatives
    for index, table in enumerate(tables):
        before, after = tables[:index], tables[index + 1 :]
        if goal.or_else:
            yield with_alternatives(goal, before + after)
        for conditions in filter(None, _one_fewer(table)):
            yield with_alternatives(goal, [*before, conditions, *after])


def _joined(problem: Problem) -> Iterator[Problem]:
    """Two actions as one, which shortens a plan of which no step can be left out."""
    actions = list(problem.actions)
    for first, second in permutations(actions, 2):
        if callable(first.cost) or callable(second.cost) or first.target or second.target:
            continue
        still_needed = {fact: c for fact, c in second.pre.items() if fact not in first.effects}
        both = attrs.evolve(
            first,
            pre={**still_needed, **first.pre},
            effects={**first.effects, **second.effects},
            cost=tidy(first.cost + second.cost),
            reads=None,
        )
        others = [both if other is first else other for other in actions if other is not second]
        yield attrs.evolve(problem, actions=others)


def _plainer(action: Action, problem: Problem) -> Iterator[Action]:
    if action.place is not None:
        return  # binding would put back what was removed
    if action.when is not None:
        yield attrs.evolve(action, when=None)
    if action.cost != 1:
        yield attrs.evolve(action, cost=1, min_cost=0)
    if callable(action.cost) and action.target is None and action.allows(problem.state):
        yield attrs.evolve(action, cost=action.cost_in(problem.state), min_cost=0)
    if action.reads is not None:
        yield attrs.evolve(action, reads=None)
    for pre in _one_fewer(action.pre):
        yield attrs.evolve(action, pre=pre)
    for effects in _one_fewer(action.effects):
        yield attrs.evolve(action, effects=effects)


def _one_fewer(table: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for dropped in table:
        yield {fact: entry for fact, entry in table.items() if fact != dropped}
