"""Hypothesis strategies for states, actions and problems."""

from collections.abc import Sequence
from typing import Any, TypeVar

import attrs
from hypothesis import strategies as st

from goap.model import Action, Goal, Problem, State, only_if
from goap.planners import ExhaustivePlanner
from goap.planners.budget import as_count
from goap.testing import vocabulary
from goap.testing.building import ProblemSpec, Shortcut, StepSpec, build
from goap.testing.formulas import CostIf, Unless
from goap.testing.printing import as_call
from goap.testing.things import Things
from goap.testing.variants import with_alternatives, without_unused_facts

T = TypeVar("T")

COSTS = (1, 2, 3, 0.5, 0.1, 5, 10, 0)


def states(*, numbers: bool = True, strings: bool = True) -> st.SearchStrategy[State]:
    """States of four bools, two numbers from 0 to 4, and a string."""
    facts = vocabulary.facts(numbers=numbers, strings=strings)
    values = st.tuples(*(st.sampled_from(values) for values in facts.values()))
    return values.map(lambda drawn: State(dict(zip(facts, drawn, strict=True))))


def actions(
    *,
    numbers: bool = True,
    strings: bool = True,
    zero_costs: bool = True,
    functions: bool = True,
    conditional_effects: bool = False,
) -> st.SearchStrategy[Action]:
    """Actions on the facts of `states()`.

    `functions` allows state-dependent costs, `when=` checks and computed effects.
    """
    facts = vocabulary.facts(numbers=numbers, strings=strings)
    readings = [(fact, value) for fact, values in facts.items() for value in values]
    conditions = [(f, c) for f, value in readings for c in vocabulary.conditions_met_by(value)]
    effects = [(f, e) for f in facts for e in vocabulary.effects_on(f, functions=functions)]
    costs = st.sampled_from([cost for cost in COSTS if cost or zero_costs])
    reading = st.sampled_from(readings)
    effect = _by_fact(effects)
    if conditional_effects:
        effect = _often_conditional(effect, _by_fact(conditions), functions)
    return st.builds(
        _action,
        _few(_by_fact(conditions), 2),
        st.tuples(effect, _few(effect, 2)),
        costs,
        _seldom(st.tuples(reading, costs, st.booleans())) if functions else st.none(),
        _seldom(reading) if functions else st.none(),
    )


def problems(
    *,
    solvable: bool | None = None,
    max_actions: int = 8,
    max_goals: int = 2,
    max_alternatives: int = 1,
    numbers: bool = True,
    strings: bool = True,
    zero_costs: bool = True,
    functions: bool = True,
    entities: bool = False,
    conditional_effects: bool = False,
) -> st.SearchStrategy[Problem]:
    """Small problems with finitely many states, which Hypothesis prints as code.

    With `solvable=True` an unmet goal has a plan, and with False none has. None gives both, and
    now and then a problem with nothing to do. With `max_alternatives` above 1, the main goal may be
    a `Goal.any_of`. With `entities`, they have targets with facts, lifted actions and one goal.
    """
    as_count(max_actions, "max_actions")
    as_count(max_goals, "max_goals")
    as_count(max_alternatives, "max_alternatives")
    action = actions(
        numbers=numbers,
        strings=strings,
        zero_costs=zero_costs,
        functions=functions,
        conditional_effects=conditional_effects,
    )
    state = states(numbers=numbers, strings=strings)
    small = st.sampled_from(range(4))
    fact = st.sampled_from(list(vocabulary.facts(numbers=numbers, strings=strings)))
    times = st.sampled_from([1, 1, 2, 4])
    step = st.builds(StepSpec, action, times, st.sampled_from([True, True, True, False]), small)
    steps, more = st.lists(step, min_size=1, max_size=3), _few(step, 3)
    other_goals = _few(st.tuples(state, fact, st.sampled_from([1, 0, -1])), max_goals - 1)
    margin = st.sampled_from([0, 0, 0, 1, 2])
    markup = st.sampled_from([0.5, 0.1, 0.2, 2, 5, -0.1])
    shortcut = st.builds(Shortcut, margin, margin, markup)
    specs = st.builds(
        ProblemSpec,
        start=state,
        plan=st.tuples(steps, more).map(lambda both: both[0] + both[1]),
        shortcuts=_few(shortcut, 3),
        distractors=_few(action, 2),
        ignored=_few(fact, 2),
        kept=_few(fact, 2),
        style=small,
        other_goals=_seldom(other_goals).map(lambda drawn: drawn or []),
        even=st.booleans(),
        scale=st.sampled_from([1, 0.1]),
        turn=st.sampled_from(range(max_actions)),
    )
    endings = {
        True: [_as_built],
        False: [_unsolvable],
        None: [*[_as_built] * 12, *[_unsolvable] * 3, _met],
    }
    ending = st.sampled_from(endings[solvable])
    rivals = _few(st.tuples(state, st.lists(fact, min_size=1, max_size=2)), max_alternatives - 1)

    @st.composite
    def problem(draw: st.DrawFn) -> Problem:
        built = build(draw(specs), max_actions)
        if max_alternatives > 1:
            built = _with_rivals(built, draw(rivals))
        made = without_unused_facts(draw(ending)(built))
        named = [attrs.evolve(a, name=f"act_{n}") for n, a in enumerate(made.actions, 1)]
        return attrs.evolve(made, actions=named)

    costs = [cost for cost in COSTS if cost or zero_costs]
    things = Things(max_actions, costs, numbers, strings, functions, conditional_effects)

    @st.composite
    def problem_with_entities(draw: st.DrawFn) -> Problem:
        return draw(ending)(things.problem(draw))

    return (problem_with_entities() if entities else problem()).map(_printed_as_code)


def _by_fact(pairs: Sequence[tuple[str, T]]) -> st.SearchStrategy[tuple[str, T]]:
    """One of `pairs` in a single draw, with every fact about as likely as another."""
    groups: dict[str, list[tuple[str, T]]] = {}
    for pair in pairs:
        groups.setdefault(pair[0], []).append(pair)
    rounds = range(max(map(len, groups.values())))
    return st.sampled_from([group[n % len(group)] for n in rounds for group in groups.values()])


def _often_conditional(
    effects: st.SearchStrategy[tuple[str, Any]],
    conditions: st.SearchStrategy[tuple[str, Any]],
    functions: bool,
) -> st.SearchStrategy[tuple[str, Any]]:
    @st.composite
    def entry(draw: st.DrawFn) -> tuple[str, Any]:
        fact, effect = draw(effects)
        outcomes = st.sampled_from(vocabulary.effects_on(fact, functions=functions))
        otherwise = [effect] if draw(st.booleans()) else []
        for tests in draw(_few(st.lists(conditions, min_size=1, max_size=2), 2)):
            effect = only_if(dict(tests), draw(outcomes), *otherwise)
            otherwise = [effect]
        return fact, effect

    return entry()


def _few(items: st.SearchStrategy[T], most: int) -> st.SearchStrategy[list[T]]:
    return st.lists(items, max_size=most) if most else st.builds(list)


def _seldom(items: st.SearchStrategy[T]) -> st.SearchStrategy[T | None]:
    @st.composite
    def seldom(draw: st.DrawFn) -> T | None:
        return draw(items) if draw(one_in_five) else None

    one_in_five = st.sampled_from([False] * 4 + [True])
    return seldom()


def _action(
    pre: list[tuple[str, Any]],
    effects: tuple[tuple[str, Any], list[tuple[str, Any]]],
    cost: float,
    cost_if: tuple[tuple[str, Any], float, bool] | None,
    refusal: tuple[str, Any] | None,
) -> Action:
    options: dict[str, Any] = {"cost": cost}
    if refusal is not None:
        options["when"] = Unless(*refusal)
    if cost_if is not None:
        (fact, value), other, declared = cost_if
        options["cost"] = CostIf(fact, value, other, cost)
        if declared:
            options["min_cost"] = min(cost, other)
            options["reads"] = [fact] if refusal is None else [fact, refusal[0]]
    return Action(f"change_{effects[0][0]}", dict(pre), dict([effects[0], *effects[1]]), **options)


def _with_rivals(problem: Problem, rivals: list[tuple[State, list[str]]]) -> Problem:
    """Put unmet alternatives before the main goal's own, which may then not be the cheapest."""
    goal, *others = problem.goals
    tables = [{fact: state[fact] for fact in facts} for state, facts in rivals]
    unmet = [table for table in tables if not Goal("rival", table).is_met(problem.state)]
    return attrs.evolve(
        problem, goals=[with_alternatives(goal, [*unmet, goal.conditions]), *others]
    )


def _as_built(problem: Problem) -> Problem:
    return problem


def _unsolvable(problem: Problem) -> Problem:
    """Take actions away from each cheapest plan until none is left: a near miss."""
    while (found := ExhaustivePlanner().plan(problem)) and found.steps:
        lost = found.steps[0].action
        name = lost.name if problem.targets else None  # the plan has a binding of the action
        kept = [a for a in problem.actions if a is not lost and a.name != name]
        problem = attrs.evolve(problem, actions=kept)
    return problem


def _met(problem: Problem) -> Problem:
    conditions = {fact: problem.state[fact] for fact in problem.goals[0].conditions}
    return attrs.evolve(problem, goals=[Goal("goal", conditions)])


class _Printed(Problem):
    """A problem that Hypothesis reports as a call to paste. It equals the plain one."""

    __slots__ = ()
    __hash__ = Problem.__hash__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Problem):
            return NotImplemented
        compared = (field for field in attrs.fields(Problem) if field.eq)
        return all(getattr(self, f.name) == getattr(other, f.name) for f in compared)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return as_call(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


def _printed_as_code(problem: Problem) -> Problem:
    return _Printed(
        problem.state,
        problem.given_goals,
        problem.actions,
        bounds=problem.bounds,
        targets=problem.targets,
        position=problem.position,
    )
