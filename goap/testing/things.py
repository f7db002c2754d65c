"""Generating problems with entities, parameters, `same_as`, `for_any` and `for_all`.

As for flat problems, some steps are taken first, and the goal is read off their end.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs
from hypothesis import strategies as st

from goap.model import Action, Goal, Problem, State, Target, add, at_least, is_not, only_if, same_as
from goap.model.conditions import SameAs
from goap.model.parameters import TARGET
from goap.model.places import AT
from goap.testing import vocabulary

NAMES = ("ash", "elm", "oak")
TAGS = ("item", "pile")
KINDS = ("wood", "stone")
HELD, COUNT = "held", vocabulary.NUMBERS[0]
_PARAMETERS = ((TARGET,), ("a",), (TARGET, "a"), ("a", "b"))
_MOST_STEPS = 5
Entry = tuple[str, Any]


@attrs.frozen
class Things:
    """The options are those of `problems`."""

    max_actions: int
    costs: Sequence[float]
    numbers: bool
    strings: bool
    functions: bool
    conditional_effects: bool

    def problem(self, draw: st.DrawFn) -> Problem:
        """A problem whose one goal is unmet and has a plan."""
        targets = [self._target(draw, name) for name in NAMES[: draw(st.sampled_from([2, 3]))]]
        count = min(self.max_actions, draw(st.sampled_from([2, 3, 4])))
        actions = [self._action(draw, f"act_{number + 1}") for number in range(count)]
        bounds = vocabulary.bounds([COUNT] * self.numbers)
        rules = Problem({}, [], actions, bounds=bounds, targets=targets, position=(0, 0))
        end = _walk(draw, rules)
        if not _changes(rules.state, end):
            lit = rules.state[f"{NAMES[0]}.lit"]
            switch = Action("act_1", {}, {"{a}.lit": not lit}, params={"a": targets[0].tags[0]})
            rules = attrs.evolve(rules, actions=[switch, *actions[1:]])
            end = rules.state.updated({f"{NAMES[0]}.lit": not lit})
        goals = [goal for goal in _goals(rules, end) if _is_reached(rules, goal, end)]
        return attrs.evolve(rules, state={}, goals=draw(st.sampled_from(goals)))

    def _target(self, draw: st.DrawFn, name: str) -> Target:
        facts: dict[str, Any] = {"lit": draw(st.booleans())}
        if self.strings:
            facts["kind"] = draw(st.sampled_from(KINDS))
        tags = draw(st.sampled_from([TAGS, TAGS[:1], TAGS[1:]]))
        return Target(name, (draw(st.sampled_from(range(4))), 0), tags, facts=facts)

    def _action(self, draw: st.DrawFn, name: str) -> Action:
        params = {p: draw(st.sampled_from(TAGS)) for p in draw(st.sampled_from(_PARAMETERS))}
        who = [f"{{{parameter}}}" for parameter in params]
        pre = draw(st.lists(st.sampled_from(list(self._conditions(who))), max_size=2))
        effects = draw(st.lists(st.sampled_from(list(self._effects(who))), min_size=1, max_size=2))
        if self.conditional_effects:
            tests = [each for each in self._conditions(who) if not isinstance(each[1], SameAs)]
            fact, effect = draw(st.sampled_from(list(self._effects(who))))
            effects.append((fact, only_if(dict([draw(st.sampled_from(tests))]), effect)))
        cost, target = draw(st.sampled_from(self.costs)), params.pop(TARGET, None)
        return Action(name, dict(pre), dict(effects), cost, target=target, params=params)

    def _conditions(self, who: list[str]) -> Iterator[Entry]:
        for each in who:
            yield from [(f"{each}.lit", False), (f"{each}.lit", True)]
            if self.strings:
                yield from [(f"{each}.kind", KINDS[0]), (HELD, each), (HELD, is_not(each))]
        if self.numbers:
            yield COUNT, at_least(1)
        yield from self._comparisons(who) * 2

    def _effects(self, who: list[str]) -> Iterator[Entry]:
        for each in who:
            yield from [(f"{each}.lit", True), (f"{each}.lit", False)]
            if self.strings:
                yield from [(HELD, each), (HELD, None)]
        if self.numbers:
            yield COUNT, add(1)
        if self.functions:
            yield from self._comparisons(who)

    def _comparisons(self, who: list[str]) -> list[Entry]:
        """Without `functions`, only of facts that never change, which grounding settles."""
        keys = ["kind"] * self.strings + ["lit"] * self.functions
        return [(f"{who[0]}.{key}", same_as(f"{other}.{key}")) for key in keys for other in who[1:]]


def _walk(draw: st.DrawFn, rules: Problem) -> State:
    visited = [rules.state]
    for _ in range(_MOST_STEPS):
        onward = [state for _, state in rules.successors(visited[-1])]
        if fresh := [state for state in onward if all(_changes(seen, state) for seen in visited)]:
            visited.append(draw(st.sampled_from(fresh)))
    return visited[-1]


def _changes(before: State, after: State) -> dict[str, Any]:
    return {fact: after[fact] for fact in after if fact != AT and after[fact] != before[fact]}


def _goals(rules: Problem, end: State) -> Iterator[Goal]:
    """What has changed, and the same with one entity made a parameter."""
    changes = _changes(rules.state, end)
    yield Goal("goal", changes)
    for target in rules.targets:
        lifted = {
            fact.replace(f"{target.name}.", "{x}."): "{x}" if value == target.name else value
            for fact, value in changes.items()
        }
        for tag in target.tags if lifted != changes else ():
            yield Goal("goal", lifted, for_any={"x": tag})
            yield Goal("goal", lifted, for_all={"x": tag})


def _is_reached(rules: Problem, goal: Goal, end: State) -> bool:
    [ground] = attrs.evolve(rules, goals=goal).goals
    return ground.is_met(end) and not ground.is_met(rules.state)
