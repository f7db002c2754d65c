"""Cutting a failing problem down until every part of it matters.

Hypothesis shrinks the draws behind a problem, so dropping a step of the plan also moves the goal.
Editing the problem itself does not, and works on a problem from anywhere.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import permutations
from typing import Any

import attrs

from goap.errors import ModelError
from goap.model import Action, Goal, Problem, Target
from goap.model.parameters import TARGET
from goap.model.values import tidy
from goap.testing.variants import own_state, with_alternatives, without_action, without_unused_facts


def reduced(problem: Problem, fails: Callable[[Problem], bool]) -> Problem:
    """A problem that still `fails`, and would not with any one part removed."""
    while smaller := next(filter(fails, _simpler(problem)), None):
        problem = smaller
    return problem


def _simpler(problem: Problem) -> Iterator[Problem]:
    actions, goals = list(problem.actions), list(problem.given_goals)
    for index in range(len(actions)):
        yield without_action(problem, index)
    for index, action in enumerate(actions):
        if _is_plain(action) and (outcome := problem.successor(problem.state, action)):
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
    yield from _with_less_of_targets(problem)


def _is_plain(action: Action) -> bool:
    return action.target is None and action.template is None


def _with_less_of_targets(problem: Problem) -> Iterator[Problem]:
    targets, state = list(problem.targets), own_state(problem)
    for index, target in enumerate(targets):
        options: list[list[Target]] = [[]]
        if isinstance(target, Target):
            options += [[attrs.evolve(target, facts=facts)] for facts in _one_fewer(target.facts)]
            if len(target.tags) > 1:
                options += [[attrs.evolve(target, tags=[tag])] for tag in target.tags]
        for less in options:
            changed = [*targets[:index], *less, *targets[index + 1 :]]
            with suppress(ModelError):  # the fact that is gone may have told another's kind
                yield attrs.evolve(problem, state=state, targets=changed)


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
        if (
            callable(first.cost)
            or callable(second.cost)
            or not all(map(_is_plain, (first, second)))
        ):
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
    if callable(action.cost) and _is_plain(action) and action.allows(problem.state):
        yield attrs.evolve(action, cost=action.cost_in(problem.state), min_cost=0)
    if action.reads is not None:
        yield attrs.evolve(action, reads=None)
    for params in _one_fewer(action.params) if action.template else ():
        has_function = any(map(callable, (action.cost, action.duration, action.when)))
        if action.template and action.template.used <= {*params, TARGET} and not has_function:
            yield attrs.evolve(action, params=params)
    for pre in _one_fewer(action.pre):
        yield attrs.evolve(action, pre=pre)
    for effects in _one_fewer(action.effects):
        yield attrs.evolve(action, effects=effects)


def _one_fewer(table: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for dropped in table:
        yield {fact: entry for fact, entry in table.items() if fact != dropped}
