import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import (
    Action,
    AStarPlanner,
    Goal,
    NoPlan,
    Problem,
    Target,
    add,
    at_least,
    at_most,
    less_than,
    more_than,
    subtract,
)
from goap.analysis import check, explain
from goap.analysis.reachability import Reachability
from tests.planners.strategies import related_problems

BREW = Action("brew", {"watter_hot": True}, {"tea": True})
BOIL = Action("boil", effects={"water_hot": True})
CHOP = Action("chop", effects={"wood": add(1)})


def why(start, wanted, actions, *, max_nodes=200, **options):
    problem = Problem(start, Goal("win", wanted), actions, **options)
    return explain(problem, AStarPlanner(max_nodes=max_nodes).plan(problem))


def kinds(explanation):
    return [cause.kind for cause in explanation.causes]


def test_the_chain_leads_to_the_typo():
    explanation = why({}, {"tea": True}, [BOIL, BREW])
    text = "win needs brew, which needs watter_hot; no action sets it; did you mean water_hot?"
    assert str(explanation) == text and "watter_hot" in explanation and "milk" not in explanation
    (cause,) = explanation.causes
    assert (cause.chain, cause.facts, cause.suggestion) == (("brew",), ("watter_hot",), "water_hot")


def test_a_misspelled_value():
    go = Action("go", effects={"place": "town"})
    assert "did you mean town?" in why({"place": "farm"}, {"place": "twon"}, [go])


@pytest.mark.parametrize(
    ("actions", "bounds", "limit"),
    [
        ([CHOP], {"wood": (0, 4)}, 4),
        ([Action("chop", {"wood": less_than(3)}, {"wood": add(2)})], {}, 4),
        ([Action("burn", effects={"wood": subtract(1)})], {}, 0),
        ([Action("loot", {"looted": False}, {"looted": True, "wood": add(5)})], {}, 5),
    ],
)
def test_how_far_a_quantity_gets(actions, bounds, limit):
    cause = why({}, {"wood": at_least(9)}, actions, bounds=bounds).causes[-1]
    assert (cause.kind, cause.limit) == ("quantity", limit)


def test_finite_supplies_are_counted_however_many_states_there_are():
    actions = [
        Action("buy", {"gold": at_least(2)}, {"gold": subtract(2), "bait": add(1)}),
        Action(
            "fish",
            {"bait": at_least(1), "pond": more_than(0)},
            {"bait": subtract(1), "pond": subtract(1), "gold": add(7)},
        ),
    ]
    explanation = why({"gold": 3, "pond": 1000}, {"gold": at_least(5004)}, actions)
    assert "gold never gets above 5003" in explanation and "pond" in explanation
    assert "may still exist" not in explanation and explanation.unreachable == ("win",)


def test_conditions_that_exclude_each_other():
    assert kinds(why({}, {"wood": at_least(3) & at_most(2)}, [CHOP]))[-1] == "exclusive"
    actions = [
        Action("sit", effects={"seated": True, "running": False}),
        Action("run", effects={"seated": False, "running": True}),
        Action("ride", {"seated": True, "running": True, "wood": at_least(1)}, {"far": True}),
    ]
    cause = why({}, {"far": True}, [CHOP, *actions]).causes[-1]
    assert (cause.kind, cause.chain, cause.facts) == ("exclusive", ("ride",), ("seated", "running"))


def test_a_circle():
    actions = [
        Action("lay", {"hen": True}, {"egg": True}),
        Action("hatch", {"egg": True}, {"hen": True}),
    ]
    (cause,) = why({}, {"egg": True}, actions).causes
    assert (cause.kind, cause.chain) == ("circular", ("lay", "hatch"))


def test_a_refusal_is_proved_only_if_every_state_was_seen():
    pick = Action("pick", effects={"open": True}, when=lambda state: False)
    (cause,) = why({}, {"open": True}, [pick]).causes
    assert (cause.kind, cause.chain, cause.proved) == ("refused", ("pick",), True)
    endless = why({}, {"open": True}, [pick, CHOP])
    assert (kinds(endless)[-1], endless.causes[-1].proved) == ("refused", False)
    assert endless.unreachable == ()


def test_targets_that_are_missing_or_cut_off():
    fell = [Action("fell", effects={"log": True}, target="tree")]
    assert "no target has the tag 'tree'" in why({}, {"log": True}, fell)
    island = {"targets": [Target("oak", (5, 0), "tree")], "distance": lambda a, b: math.inf}
    (cause,) = why({}, {"log": True}, fell, position=(0, 0), **island).causes
    assert (cause.kind, cause.chain) == ("cut_off", ("fell(oak)",))


def test_a_spent_budget():
    far = why({}, {"wood": at_least(10**6)}, [CHOP], max_nodes=7)
    assert kinds(far) == ["budget", "nearest"] and "7 nodes" in far and "may still exist" in far
    assert kinds(why({}, {"wood": at_least(9)}, [CHOP], max_nodes=1)) == ["budget", "plan_exists"]


def test_several_goals_and_a_planner_that_gave_up():
    problem = Problem(
        {}, [Goal("tea", {"tea": True}), Goal("hot", {"water_hot": True})], [BOIL, BREW]
    )
    explanation = explain(problem, NoPlan("gave_up"))
    assert kinds(explanation) == ["gave_up", "never_set", "gave_up", "plan_exists"]
    assert explanation.unreachable == ("tea",)
    summary = str(explain(problem, AStarPlanner().plan(problem)))
    assert summary == "The plan reaches hot in 1 step, at cost 1; none was found for tea."


def test_a_long_chain_is_cut_short():
    actions = [Action(f"a{n}", {f"f{n + 1}": True}, {f"f{n}": True}) for n in range(2000)]
    explanation = explain(Problem({}, Goal("win", {"f0": True}), actions), NoPlan("unreachable"))
    assert len(explanation.causes[0].chain) == 2000 and len(str(explanation)) < 300


def everything_reachable(problem):
    """Every state, and the labels of the actions that ever run."""
    states, seen, run = [problem.state], {problem.state}, set()
    for state in states:
        for step, after in problem.successors(state):
            run.add(str(step))
            if after not in seen:
                seen.add(after)
                states.append(after)
    return states, run


def assert_all_claims_are_true(problem):
    states, run = everything_reachable(problem)
    reachable = {goal.name for goal in problem.goals if any(map(goal.is_met, states))}
    explanation = explain(problem, NoPlan("gave_up"))
    assert reachable.isdisjoint(explanation.unreachable)
    for cause in explanation.causes:
        assert cause.kind != "plan_exists" or cause.goal in reachable
        if cause.proved:
            assert run.isdisjoint(cause.chain)
            assert not cause.conditions or not any(map(Goal("c", cause.conditions).is_met, states))
        if cause.limit is not None:
            values = [state[cause.facts[0]] for state in states]
            assert (
                max(values) <= cause.limit if "above" in cause.text else min(values) >= cause.limit
            )
    if len(states) < 200:
        assert {*explanation.unreachable, *reachable} == {goal.name for goal in problem.goals}
    for finding in check(problem).findings:
        assert finding.kind != "never_runs" or finding.subject not in run
        assert finding.kind != "out_of_reach" or finding.subject not in reachable
    reach = Reachability(problem)
    for (fact, sign), ceiling in reach.ceilings.items():
        assert all(sign * state[fact] <= sign * ceiling.limit for state in states)


@pytest.mark.parametrize(
    "options", [{}, {"functions": True}, {"targets": True, "functions": True}, {"needs": True}]
)
@settings(max_examples=50)
@given(data=st.data())
def test_what_is_called_unreachable_is_so(options, data):
    for problem in data.draw(related_problems(**options))[:2]:
        assert_all_claims_are_true(problem)


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_limits_on_trades_are_true(random):
    pick, goods = random.choice, ["ore", "iron", "gold"]

    def trade(name):
        spent, made = random.sample(goods, 2)
        price, once = pick([1, 2, 0.5]), pick([{}, {}, {"fresh": True}])
        pre = {spent: pick([at_least(price), at_least(price), more_than(0), at_most(3)]), **once}
        effects = {spent: subtract(price), made: add(pick([1, 1, 2]))}
        return Action(
            name, pre, effects | pick([{}, {"fresh": False}, {"fresh": pick([True, False])}])
        )

    start = {"fresh": True, **{name: random.randint(0, 3) for name in goods}}
    goal = Goal("rich", {pick(goods): pick([at_least(4), at_least(6), less_than(0), 5])})
    actions = [trade(f"trade{n}") for n in range(random.randint(1, 3))]
    bounds = {name: (pick([0, -1]), 6) for name in goods}
    assert_all_claims_are_true(Problem(start, goal, actions, bounds=bounds))
