"""Turning independent random draws into a problem that has a plan.

Actions drawn at random seldom chain, and then every planner looks right. So a plan is simulated
first, and the goal is taken from its last state. Shortcuts priced just above or below the stretch
that they skip then separate the cheapest plan from the shortest and from the first found.
"""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from goap.model import Action, Goal, Problem, State
from goap.model.conditions import Condition
from goap.model.effects import Assign
from goap.model.values import tidy
from goap.planners.partial_plan import PartialPlan
from goap.testing import vocabulary
from goap.testing.formulas import CostIf


class StepSpec(NamedTuple):
    """An action of the plan, taken `times` in a row. If `chained` it needs the last one."""

    action: Action
    times: int
    chained: bool
    style: int


class Shortcut(NamedTuple):
    """One action that joins two states, for their cost on the plan plus `markup`."""

    after_start: int
    before_end: int
    markup: float


class ProblemSpec(NamedTuple):
    """Any values here make a valid problem, so Hypothesis can shrink each by itself."""

    start: State
    plan: list[StepSpec]
    shortcuts: list[Shortcut]
    distractors: list[Action]
    ignored: list[str]  # facts that the plan changes and the goal leaves out
    kept: list[str]
    """Facts that the goal names even if they end as they began, so a step may undo them."""
    style: int
    other_goals: list[tuple[State, str, int]]
    """Other goals: where to read a value, of which fact, and the priority."""
    even: bool
    """Whether plain actions all cost 1, and one shortcut just loses to the whole plan.

    That catches a heuristic that charges twice for an action that meets two facts.
    """
    scale: float
    """Multiplies every cost. Below 1, a heuristic that counts steps overestimates."""
    turn: int  # how far to rotate the actions, so that their order gives nothing away


def build(spec: ProblemSpec, max_actions: int) -> Problem:
    """A problem whose goal named "goal" is unmet and has a plan."""
    if spec.even:
        spec = spec._replace(
            plan=[StepSpec(_at_unit_cost(step.action), 1, True, step.style) for step in spec.plan],
            shortcuts=[Shortcut(0, 0, 0.5)],
            ignored=[],
            distractors=[_at_unit_cost(action) for action in spec.distractors],
        )
    rules = Problem(spec.start, [], bounds=vocabulary.bounds(spec.start))
    plan, visited = _walk(rules, spec.plan[:max_actions])
    shortcuts = [_join(visited, shortcut) for shortcut in spec.shortcuts]
    actions = [*plan, *filter(None, shortcuts), *spec.distractors][:max_actions]
    actions = [_scaled(action, spec.scale) for action in actions]
    turn = spec.turn % len(actions)

    end = visited[-1].state
    changed = _changed(spec.start, end)
    wanted = [fact for fact in changed if fact not in spec.ignored] or changed[:1]
    restored = [f for v in visited for f in _changed(spec.start, v.state) if f not in changed]
    named = [*restored, *spec.kept, *wanted]
    goals = [Goal("goal", {fact: _condition_on(end, fact, spec.style) for fact in named})]
    for number, (state, fact, priority) in enumerate(spec.other_goals, 2):
        goals.append(Goal(f"goal_{number}", {fact: state[fact]}, priority))
    if all(goals[0].conditions[fact].holds(spec.start[fact]) for fact in wanted):
        goals[0] = Goal("goal", {**goals[0].conditions, wanted[0]: end[wanted[0]]})
    return attrs.evolve(rules, goals=goals, actions=actions[turn:] + actions[:turn])


def _walk(rules: Problem, steps: Sequence[StepSpec]) -> tuple[list[Action], list[PartialPlan]]:
    """The plan's actions, and its states, of which all but the first differ from the start."""
    plan: list[Action] = []
    visited = [PartialPlan(rules.state)]
    for step in steps:
        here = visited[-1].state
        needed = list(step.action.pre) if step.times == 1 else []
        if step.chained and plan:
            needed += _changed(visited[-2].state, here)[:1]
        action = _fitted(step, here, needed)
        before = len(visited)
        for _ in range(step.times):
            outcome = rules.successor(visited[-1].state, action)
            if outcome is None or any(outcome[1] == entry.state for entry in visited):
                break
            visited.append(visited[-1].then(*outcome))
        if len(visited) > before:
            plan.append(action)
    if plan:
        return plan, visited
    flag = vocabulary.FLAGS[0]
    return _walk(rules, [StepSpec(Action("act", effects={flag: True}), 1, False, 0)])


def _fitted(step: StepSpec, here: State, needed: Sequence[str]) -> Action:
    """The step's action, made applicable `here`, and negating each bool that it sets."""
    return attrs.evolve(
        step.action,
        pre={fact: _condition_on(here, fact, step.style) for fact in needed},
        effects={
            fact: not here[fact]
            if fact in vocabulary.FLAGS and isinstance(effect, Assign)
            else effect
            for fact, effect in step.action.effects.items()
        },
        when=step.action.when if step.action.passes_check(here) else None,
    )


def _join(visited: Sequence[PartialPlan], shortcut: Shortcut) -> Action | None:
    ends = (shortcut.after_start % len(visited), (-1 - shortcut.before_end) % len(visited))
    index, last = sorted(ends)
    if index == last:
        return None
    here, there = visited[index], visited[last]
    needed = _changed(visited[index - 1].state, here.state)[:1] if index else []
    cost = tidy(there.cost - here.cost + shortcut.markup)
    return Action(
        "act",
        pre={fact: here.state[fact] for fact in needed},
        effects={fact: there.state[fact] for fact in _changed(here.state, there.state)},
        cost=cost if cost > 0 else abs(shortcut.markup),
    )


def _at_unit_cost(action: Action) -> Action:
    return attrs.evolve(action, cost=1, min_cost=0)


def _scaled(action: Action, scale: float) -> Action:
    cost = action.cost
    if isinstance(cost, CostIf):
        cost = CostIf(cost.fact, cost.value, tidy(cost.then * scale), tidy(cost.otherwise * scale))
    elif not callable(cost):
        cost = tidy(cost * scale)
    return attrs.evolve(action, cost=cost, min_cost=tidy(action.min_cost * scale))


def _changed(before: State, after: State) -> list[str]:
    return [fact for fact in before if before[fact] != after[fact]]


def _condition_on(state: State, fact: str, style: int) -> Condition:
    conditions = vocabulary.conditions_met_by(state[fact])
    return conditions[style % len(conditions)]
