"""Costs, functions, targets and needs, as the successor function sees them."""

import copy
import math
import pickle

import attrs
import pytest

import goap
from goap import (
    Action,
    CallbackError,
    Goal,
    ModelError,
    Need,
    Problem,
    Target,
    add,
    at_least,
    computed,
    plan,
    subtract,
)

SHELVES = [Target(f"s{x}", (x, 0), "shelf") for x in (9, 1, 5, 3)]


def take(action, start=None, *, mind_needs=False, **options):
    problem = Problem(start or {}, [], [action], **options)
    return problem.successor(problem.state, problem.bound_actions[0], mind_needs=mind_needs)


def test_costs_durations_and_checks_may_be_functions():
    action = Action(
        "act", cost=lambda s, target: s["n"] * 2, duration=lambda s: s["n"], when=lambda s: s["n"]
    )
    step, _ = take(action, {"n": 3})
    assert (step.name, step.target, step.cost, step.duration) == ("act", None, 6, 3)
    assert take(action, {"n": 0}) is None


@pytest.mark.parametrize("cost", [-1, math.nan, math.inf, "2", None, True, 0.5])
def test_a_bad_cost_or_one_below_min_cost_names_its_action(cost):
    with pytest.raises(ModelError, match="cost of action 'act'"):
        Action("act", cost=cost, min_cost=1)
    with pytest.raises(ModelError, match="cost of action 'act'"):
        plan({}, {"x": True}, [Action("act", {}, {"x": True}, lambda s: cost, min_cost=1)])


@pytest.mark.parametrize(
    "part",
    [
        {"cost": lambda s: s["secret"]},
        {"duration": lambda s: s.get("secret")},
        {"when": lambda s: "secret" in s},
        {"effects": {"x": computed(lambda s: s["secret"])}},
    ],
)
def test_reading_an_undeclared_fact_is_an_error(part):
    assert take(Action("act", reads=["secret"], **part), {"secret": 1})
    with pytest.raises(ModelError, match="'act' read the fact 'secret'"):
        take(Action("act", reads=["other"], **part), {"secret": 1})


def test_an_error_in_a_function_names_its_action():
    with pytest.raises(CallbackError, match="cost of action 'act': ZeroDivisionError") as caught:
        take(Action("act", cost=lambda state: 1 / 0))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_targeted_step_includes_the_walk_from_the_last_place():
    action = Action("stock", cost=2, target="shelf", reach=1)
    options = {"targets": SHELVES, "position": (0, 0), "speed": 2}
    step, state = take(action, **options)
    assert (step.target, step.walk, step.cost, state["at"]) == (SHELVES[0], 4, 6, "s9")
    assert take(action, {"at": "s5"}, **options)[0].walk == 1.5
    assert take(action, **options, distance=lambda start, end: math.inf) is None


def test_only_the_nearest_of_alike_targets_are_bound():
    def bound(effects):
        action = Action("stock", effects=effects, target="shelf", nearest=2)
        problem = Problem({}, [], [action], targets=SHELVES, position=(0, 0))
        return [action.place.name for action in problem.bound_actions]

    assert bound({"stocked": True}) == ["s1", "s3"]
    assert bound(lambda shelf: {shelf.name: True}) == ["s9", "s1", "s5", "s3"]


def test_two_targets_may_not_share_a_name():
    twins = [Target("s", (x, 0), "shelf") for x in (1, 2)]
    with pytest.raises(ModelError, match="two targets are named 's'"):
        Problem({}, [], [Action("stock", target="shelf")], targets=twins)


def test_needs_rise_with_walk_and_duration_before_effects_apply():
    action = Action("snack", {}, {"hunger": subtract(1)}, duration=2, target=SHELVES[3])
    _, state = take(action, {"hunger": 1}, needs=[Need("hunger", 2, 99)], position=(0, 0))
    assert state["hunger"] == 10


@pytest.mark.parametrize(
    ("level", "effects", "allowed"),
    [
        (5, {}, True),
        (6, {}, False),
        (11, {}, True),
        (9, {"hunger": subtract(1)}, True),
        (5, {"hunger": add(1)}, False),
    ],
)
def test_a_step_may_not_turn_a_need_critical_unless_it_relieves_it(level, effects, allowed):
    action, needs = Action("act", {}, effects, duration=5), [Need("hunger", 1, 10)]
    assert bool(take(action, {"hunger": level}, needs=needs, mind_needs=True)) is allowed
    assert take(action, {"hunger": level}, needs=needs)


CHOP = Action("chop", {"axe": True}, {"wood": add(1)}, 4, duration=2, reads=["axe"], nearest=None)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_problems_and_plans_can_be_copied(duplicate):
    goal = Goal("fire", {"wood": at_least(2)})
    problem = Problem({"axe": True}, goal, [CHOP], bounds={"wood": (0, 5)}, targets=SHELVES)
    found = goap.AStarPlanner().plan(problem)
    assert duplicate(problem) == problem
    assert hash(duplicate(problem)) == hash(problem)
    assert duplicate(found) == found == goap.AStarPlanner().plan(duplicate(problem))


def test_an_action_prints_as_code():
    assert eval(repr(CHOP), dict(vars(goap))) == CHOP
    assert repr(computed(len, reads=["b", "a"])).endswith(", reads=['a', 'b'])")


def test_an_action_cannot_be_changed():
    with pytest.raises(TypeError, match="read-only"):
        CHOP.pre["axe"] = False
    with pytest.raises(AttributeError):
        CHOP.cost = 1


def test_a_check_that_refuses_the_near_targets_does_not_hide_a_far_one():
    wells = [Target(f"well {x}", (x, 0), "well") for x in range(9)]
    drink = Action(
        "drink", effects={"wet": True}, target="well", when=lambda _, well: well.position[0] == 8
    )
    problem = Problem({}, Goal("wet", {"wet": True}), [drink], targets=wells, position=(0, 0))
    assert [step.target.name for step, _ in problem.successors(problem.state)] == ["well 8"]


def test_a_state_is_pickled_without_the_actions_that_gave_its_kinds():
    paint = Action("paint", effects={"colour": "red"}, cost=lambda state: 1)
    state = pickle.loads(pickle.dumps(Problem({}, Goal("g", {"done": True}), [paint]).state))
    assert state["colour"] is None
    with pytest.raises(ModelError, match="a string in the effects of action 'paint'"):
        state.kinds.check("colour", float, "this test")


def test_only_rebound_copies_share_a_shape():
    first = Action("take", effects={"has": True}, target=SHELVES[0])
    second = first.rebound(SHELVES[1])
    fresh = Action("take", effects={"has": True}, target=SHELVES[1])
    assert second.shape is first.shape
    assert (second, hash(second), repr(second)) == (fresh, hash(fresh), repr(fresh))
    assert len({first.shape, fresh.shape, first.replaced(cost=2).shape}) == 3
    for one, other in copy.deepcopy((first, second)), pickle.loads(pickle.dumps((first, second))):
        assert one.shape is other.shape is not first.shape


def test_a_copy_has_every_field_and_is_frozen():
    first = Action("take", {"a": 1}, {"b": 2}, lambda s: 3, reads=["a"], target=SHELVES[0], reach=1)
    for made in first.replaced(), first.rebound(SHELVES[0]):
        assert type(made) is Action
        for field in attrs.fields_dict(Action).keys() - {"shape"}:
            assert getattr(made, field) == getattr(first, field)
        with pytest.raises(attrs.exceptions.FrozenInstanceError):
            made.cost = 1


def test_what_functions_read_follows_a_replaced_field():
    action = Action("act", effects={"b": computed(lambda s: s["c"], reads=["c"])}, reads=["a"])
    assert action.function_reads == {"c"}
    assert action.replaced(cost=lambda s, _: s["a"]).function_reads == {"a", "c"}
    assert action.replaced(cost=lambda s, _: 1, reads=None).function_reads is None
