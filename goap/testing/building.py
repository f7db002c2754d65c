"""Turning independent random draws into a problem that has a plan.

Actions drawn at random seldom chain, and then every planner looks right. So a route is walked
first, and the goal is read off where it ends. Shortcuts priced just above or below the stretch
that they skip then separate the cheapest plan from the shortest and from the first found.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from goap.model import Action, Goal, Problem, State
from goap.model.conditions import Condition
from goap.model.values import tidy
from goap.testing import vocabulary
from goap.testing.formulas import CostIf


class Leg(NamedTuple):
    """An action of the route, to be taken `times` running. If `chained` it needs the last one."""

    action: Action
    times: int
    chained: bool
    style: int


class Shortcut(NamedTuple):
    """One action that joins two stops, for their cost on the route plus `markup`."""

    after_start: int
    before_end: int
    markup: float


class Sketch(NamedTuple):
    """Any values here make a valid problem, so Hypothesis can shrink each by itself."""

    start: State
    route: list[Leg]
    shortcuts: list[Shortcut]
    strays: list[Action]
    ignored: list[str]
    """Facts that the route changes and the goal leaves out."""
    kept: list[str]
    """Facts that the goal names even if they end as they began, so a step may undo them."""
    style: int
    rivals: list[tuple[State, str, int]]
    """Other goals: where to read a value, of which fact, and the priority."""
    even: bool
    """Whether plain actions all cost 1, and one shortcut just loses to the whole route.

    That catches a heuristic that charges twice for an action that meets two facts.
    """
    scale: float
    """Multiplies every cost. Below 1, a heuristic that counts steps overestimates."""
    turn: int
    """How far to rotate the actions, so that their order gives nothing away."""


class _Stop(NamedTuple):
    state: State
    cost: float


def build(sketch: Sketch, max_actions: int) -> Problem:
    """A problem whose goal named "goal" is unmet and has a plan."""
    if sketch.even:
        sketch = sketch._replace(
            route=[Leg(_at_unit_cost(leg.action), 1, True, leg.style) for leg in sketch.route],
            shortcuts=[Shortcut(0, 0, 0.5)],
            ignored=[],
            strays=[_at_unit_cost(action) for action in sketch.strays],
        )
    rules = Problem(sketch.start, [], bounds=vocabulary.bounds(sketch.start))
    route, stops = _walk(rules, sketch.route[:max_actions])
    shortcuts = [_join(stops, shortcut) for shortcut in sketch.shortcuts]
    actions = [*route, *filter(None, shortcuts), *sketch.strays][:max_actions]
    actions = [_scaled(action, sketch.scale) for action in actions]
    turn = sketch.turn % len(actions)

    end = stops[-1].state
    changed = _changed(sketch.start, end)
    wanted = [fact for fact in changed if fact not in sketch.ignored] or changed[:1]
    restored = [f for stop in stops for f in _changed(sketch.start, stop.state) if f not in changed]
    named = [*restored, *sketch.kept, *wanted]
    goals = [Goal("goal", {fact: _pinned(end, fact, sketch.style) for fact in named})]
    for number, (state, fact, priority) in enumerate(sketch.rivals, 2):
        goals.append(Goal(f"goal_{number}", {fact: state[fact]}, priority))
    if all(goals[0].conditions[fact].holds(sketch.start[fact]) for fact in wanted):
        goals[0] = Goal("goal", {**goals[0].conditions, wanted[0]: end[wanted[0]]})
    return attrs.evolve(rules, goals=goals, actions=actions[turn:] + actions[:turn])


def _walk(rules: Problem, legs: Sequence[Leg]) -> tuple[list[Action], list[_Stop]]:
    """The route's actions, and its stops, of which all but the first differ from the start."""
    route: list[Action] = []
    stops = [_Stop(rules.state, 0)]
    for leg in legs:
        here = stops[-1].state
        needed = list(leg.action.pre) if leg.times == 1 else []
        if leg.chained and route:
            needed += _changed(stops[-2].state, here)[:1]
        action = _fitted(leg, here, needed)
        before = len(stops)
        for _ in range(leg.times):
            outcome = rules.successor(stops[-1].state, action)
            if outcome is None or any(outcome[1] == stop.state for stop in stops):
                break
            stops.append(_Stop(outcome[1], stops[-1].cost + outcome[0].cost))
        if len(stops) > before:
            route.append(action)
    if route:
        return route, stops
    flag = vocabulary.FLAGS[0]
    return _walk(rules, [Leg(Action("act", effects={flag: True}), 1, False, 0)])


def _fitted(leg: Leg, here: State, needed: Sequence[str]) -> Action:
    """The leg's action, made possible `here`, and turning over each bool that it sets."""
    return attrs.evolve(
        leg.action,
        pre={fact: _pinned(here, fact, leg.style) for fact in needed},
        effects={
            fact: not here[fact] if fact in vocabulary.FLAGS else effect
            for fact, effect in leg.action.effects.items()
        },
        when=leg.action.when if leg.action.passes_check(here) else None,
    )


def _join(stops: Sequence[_Stop], shortcut: Shortcut) -> Action | None:
    ends = (shortcut.after_start % len(stops), (-1 - shortcut.before_end) % len(stops))
    index, last = sorted(ends)
    if index == last:
        return None
    here, there = stops[index], stops[last]
    needed = _changed(stops[index - 1].state, here.state)[:1] if index else []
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


def _pinned(state: State, fact: str, style: int) -> Condition:
    conditions = vocabulary.conditions_met_by(state[fact])
    return conditions[style % len(conditions)]
