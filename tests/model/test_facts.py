"""Values, kinds, conditions and effects."""

import math
from enum import Enum

import pytest
from hypothesis import given
from hypothesis import strategies as st

import goap
from goap import (
    Action,
    Goal,
    ModelError,
    Problem,
    State,
    add,
    at_least,
    at_most,
    between,
    computed,
    is_not,
    less_than,
    more_than,
    one_of,
    subtract,
)
from goap.model.values import DECIMALS, tidy


class Door(Enum):
    OPEN = 1
    SHUT = 2


CONDITIONS = [
    (True, [True], [False]),
    (2, [2, 2.0], [3]),
    ("axe", ["axe"], ["saw", None]),
    (Door.OPEN, [Door.OPEN], [Door.SHUT, None]),
    (is_not("axe"), ["saw", None], ["axe"]),
    (one_of(1, 3), [1, 3], [2]),
    (one_of({"a", "b"}), ["a", "b"], ["c"]),
    (at_least(2), [2, 3], [1.9]),
    (at_most(0.3), [0.1 + 0.2, 0], [0.31]),
    (more_than(2), [2.1], [2]),
    (less_than(2), [1.9], [2]),
    (between(1, 2), [1, 2], [0.9, 2.1]),
    (more_than(0) & at_most(3) & is_not(2), [1, 3], [0, 2, 4]),
    (one_of(1, 5) & at_least(2), [5], [1, 2]),
]


def after(start, effects, times=1, **options):
    action = Action("act", effects=effects)
    problem = Problem(start, [], [action], **options)
    state = problem.state
    for _ in range(times):
        _, state = problem.successor(state, action)
    return state


@pytest.mark.parametrize(("condition", "passing", "failing"), CONDITIONS)
def test_conditions_hold_for_the_right_values_and_print_as_code(condition, passing, failing):
    goal = Goal("goal", {"x": condition}, 2, repeat=True)
    assert [v for v in passing + failing if goal.is_met(State(x=v))] == passing
    assert eval(repr(goal), {**vars(goap), "Door": Door}) == goal


def test_effects_read_the_state_before_the_action():
    effects = {"a": add(2), "b": subtract(1), "c": computed(lambda s: s["a"]), "door": Door.OPEN}
    assert after({"a": 1}, effects) == {"a": 3, "b": -1, "c": 1, "door": Door.OPEN}


def test_decimal_steps_add_up():
    assert after({}, {"x": add(0.1)}, times=10)["x"] == 1
    assert after({"x": 0.3}, {"x": subtract(0.1)}, times=3)["x"] == 0


@pytest.mark.parametrize("effect", [9, add(9), computed(lambda state: 9)])
def test_bounds_clamp_the_start_and_every_effect(effect):
    state = after({"y": -4}, {"x": effect}, bounds={"x": (None, 5), "y": (0, None)})
    assert state == {"x": 5, "y": 0}


def test_an_absent_fact_reads_by_its_kind():
    goal = Goal("goal", {"flag": True, "count": 1, "word": "a", "door": Door.OPEN})
    state = Problem({}, goal).state
    assert [repr(state[fact]) for fact in goal.conditions] == ["False", "0", "None", "None"]
    assert State(flag=False, count=0) == State()
    assert hash(State(flag=False)) == hash(State())


@pytest.mark.parametrize(("start", "wanted"), [(True, 1), ("a", Door.OPEN), (None, 1), (0, "a")])
def test_a_fact_of_two_kinds_names_both_uses(start, wanted):
    with pytest.raises(ModelError, match=r"'x' is .* action 'act' but .* the start state"):
        Problem({"x": start}, [], [Action("act", {"x": wanted})])


def test_a_computed_effect_keeps_to_the_kind():
    with pytest.raises(ModelError, match="computed effect of action 'act'"):
        after({"x": 1}, {"x": computed(lambda state: "many")})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: State(x=[1]), "must be a bool, a number"),
        (lambda: State(x=math.nan), "finite"),
        (lambda: at_least("3"), "must be a number"),
        (lambda: between(2, 1), "empty"),
        (lambda: one_of(), "at least one"),
        (lambda: one_of(1, "a"), "mixes"),
        (lambda: add(True), "must be a number"),
        (lambda: add(1e-12), "would do nothing"),
        (lambda: Action("act", effects={"x": len}), "wrap it in computed"),
        (lambda: Action("act", {"x": add(1)}), "preconditions of action 'act'"),
        (lambda: Problem({}, [], bounds={"x": (2, 1)}), "above its high end"),
        (lambda: Problem({"x": True}, [], bounds={"x": (0, 1)}), "the bounds"),
    ],
)
def test_nonsense_is_refused(make, message):
    with pytest.raises(ModelError, match=message):
        make()


@given(st.floats(-999_999, 999_999), st.integers(-(10**14), 10**14), st.integers(0, 14))
def test_tidying_is_rounding_even_beside_a_tie(number, units, shift):
    tie = (units // 10**shift + 0.5) / 10**DECIMALS
    beside = math.nextafter(tie, math.inf), math.nextafter(tie, -math.inf)
    for each in number, tie, *beside, 2.0**-10, -1e-12, -0.0:
        assert repr(tidy(each)) == repr(round(each, DECIMALS))
