import copy
import gc
import math
import os
import pickle
import subprocess
import sys
import weakref
from pathlib import Path
from types import SimpleNamespace

import pytest

from goap import (
    Action,
    ActionSet,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    ModelError,
    Need,
    Problem,
    Reason,
    Target,
    add,
    at_least,
    at_most,
    plan,
    subtract,
)
from goap.planners.astar.cache import DOMAINS_KEPT, Compiled

DONE = Goal("done", {"done": True})
both_planners = pytest.mark.parametrize("planner", [AStarPlanner, ExhaustivePlanner])


def names(found):
    return [str(step) for step in found.steps]


def test_a_cheap_chain_beats_one_dear_step():
    actions = [
        Action("buy", {}, {"done": True}, 9),
        Action("gather", {}, {"parts": True}, 2),
        Action("build", {"parts": True}, {"done": True}, 3),
    ]
    assert names(plan({}, DONE, actions)) == ["gather", "build"]


def test_one_action_may_meet_many_goal_facts():
    everything = dict.fromkeys("abcd", True)
    actions = [Action(fact, {}, {fact: True}, 1) for fact in everything]
    actions += [Action("ready", {}, {"r": True}, 1), Action("all", {"r": True}, everything, 2)]
    assert plan({}, everything, actions).cost == 3


def test_a_goal_fact_that_is_spent_is_earned_again():
    actions = [
        Action("earn", {}, {"coins": add(1)}),
        Action("buy", {"coins": at_least(2)}, {"coins": subtract(2), "hat": True}),
    ]
    assert plan({"coins": 1}, {"coins": at_least(1), "hat": True}, actions).cost == 3


def test_hundreds_of_facts_and_actions():
    actions = [Action(f"s{n}", {f"f{n}": True}, {f"f{n + 1}": True}) for n in range(200)]
    assert names(plan({"f0": True}, {"f200": True}, actions)) == [a.name for a in actions]


def test_irrelevant_actions_cost_no_nodes():
    toys = [Action(f"toy{n}", {}, {f"toy{n}": add(1)}, 0) for n in range(50)]
    found = plan({}, DONE, [*toys, Action("finish", {}, {"done": True}, 100)])
    assert (found.cost, found.expanded) == (100, 1)


def test_a_free_endless_count_does_not_trap_the_search():
    actions = [
        Action("count", {}, {"n": add(1)}, 0),
        Action("finish", {"n": at_least(3)}, {"done": True}, 0),
        Action("pay", {"done": True}, {"paid": True}, lambda state: 5, reads=[]),
    ]
    assert plan({}, {"paid": True}, actions).cost == 5


@pytest.mark.parametrize("max_nodes", [1, 1000])
@pytest.mark.parametrize(
    ("pre", "bounds"),
    [({"level": at_most(3)}, None), ({}, {"level": (0, 4)}), ({"key": True}, None)],
)
def test_an_impossible_goal_is_proved_among_endless_states(pre, bounds, max_nodes):
    actions = [
        Action("jog", {}, {"laps": add(1)}, lambda state: 1),
        Action("train", pre, {"level": add(1)}),
        Action("win", {"level": at_least(5)}, {"done": True}),
    ]
    found = plan({}, DONE, actions, bounds=bounds, planner=AStarPlanner(max_nodes=max_nodes))
    assert found.reason == Reason.UNREACHABLE


ODD = Problem(
    {},
    Goal("odd", {"odd": True}),
    [
        Action("up", {}, {"n": add(2)}),
        # No proof can see into a check in code.
        Action("stop", {}, {"odd": True}, when=lambda state, _: state["n"] % 2 == 1, reads=["n"]),
    ],
)


@both_planners
def test_budgets_stop_an_endless_search(planner):
    found = planner(max_nodes=50).plan(ODD)
    assert (bool(found), found.reason, found.expanded) == (False, Reason.BUDGET, 50)
    assert planner(max_nodes=10**9, timeout=0.01).plan(ODD).reason == Reason.BUDGET


def test_stored_nodes_are_limited_too(monkeypatch):
    monkeypatch.setattr("goap.planners.budget.MAX_BYTES", 100_000)
    found = AStarPlanner().plan(ODD)
    assert found.reason == Reason.BUDGET
    assert found.expanded < 250


@both_planners
@pytest.mark.parametrize("budget", [{"max_nodes": 0}, {"max_nodes": 1.5}, {"timeout": -1}])
def test_a_senseless_budget_is_refused(planner, budget):
    with pytest.raises(ModelError):
        planner(**budget)


@both_planners
def test_goals_are_tried_by_priority(planner):
    goals = [
        Goal("low", {"done": True}, 1),
        Goal("met", {"done": False}, 9),
        Goal("unwanted", {"done": True}, 9, when=lambda state: False),
        Goal("sliding", {"done": True}, lambda state: state["urge"]),
        Goal("hopeless", {"flying": True}, 7),
    ]
    actions = [Action("finish", {}, {"done": True})]
    found = planner().plan(Problem({"urge": 5}, goals, actions))
    assert (found.goal.name, [f.goal.name for f in found.failures]) == ("sliding", ["hopeless"])
    assert planner().plan(Problem({"urge": 0}, goals, actions)).goal.name == "low"
    idle = planner().plan(Problem({}, goals[1], actions))
    assert (bool(idle), idle.steps, idle.cost, idle.goal) == (True, (), 0, None)


@both_planners
def test_eats_before_a_slow_drink_unless_there_is_no_food(planner):
    drink = Action("drink", {}, {"thirst": 0}, duration=30)
    eat = Action("eat", {"food": True}, {"hunger": subtract(60)}, duration=5)

    def planned(food):
        start = {"hunger": 70, "thirst": 60, "food": food}
        goal, needs = Goal("slake", {"thirst": at_most(10)}), [Need("hunger", 1, 80)]
        return names(planner().plan(Problem(start, goal, [drink, eat], needs=needs)))

    assert planned(food=True) == ["eat", "drink"]
    assert planned(food=False) == ["drink"]


def test_the_careful_search_ends_though_levels_never_repeat():
    actions = [
        Action("eat", {}, {"hunger": 0}, duration=math.pi),
        Action("drink", {}, {"thirst": 0}, duration=math.e),
        Action("trek", {}, {"done": True}, duration=500),
    ]
    found = plan({}, DONE, actions, needs=[Need("hunger", 0.1, 40), Need("thirst", 0.1, 40)])
    assert names(found) == ["trek"]
    assert found.expanded < 10


def test_a_detour_is_taken_when_it_is_shorter_unless_ruled_out():
    actions = [
        Action("wave", cost=0, target=Target("gate", (5, 0)), reach=3),
        Action("finish", {}, {"done": True}, target=Target("home", (10, 0))),
    ]
    assert names(plan({}, DONE, actions, position=(0, 0))) == ["wave(gate)", "finish(home)"]
    assert names(plan({}, DONE, actions, position=(0, 0), detours=False)) == ["finish(home)"]


def test_prices_checks_and_positions_are_never_remembered():
    world = SimpleNamespace(price=1, open=True)
    cart = SimpleNamespace(name="cart", position=(1, 0), tags=())
    buy = Action(
        "buy", {}, {"done": True}, lambda s: world.price, when=lambda s: world.open, target=cart
    )
    actions = ActionSet([buy, Action("make", {}, {"done": True}, 10)])
    planner, problem = AStarPlanner(), Problem({}, DONE, actions, position=(0, 0))
    assert planner.plan(problem).cost == 2
    world.price = 50
    assert planner.plan(problem).cost == 10
    world.price, cart.position = 1, (50, 0)
    assert planner.plan(problem).cost == 10
    cart.position, world.open = (1, 0), False
    assert planner.plan(problem).cost == 10


def test_equal_actions_and_goals_are_compiled_once(monkeypatch):
    compiled, build = [], Compiled.in_steps
    monkeypatch.setattr(Compiled, "in_steps", lambda q, *_: compiled.append(q) or build(q))
    planner = AStarPlanner()
    for priority in range(3):
        action = Action("finish", {}, {"done": True})
        found = planner.plan(Problem({}, DONE.settled(priority), [action]))
        assert found.steps[0].action is action
    assert len(compiled) == 1


def test_the_cache_lets_go_of_old_domains():
    planner, first = AStarPlanner(), ActionSet([Action("first", {}, {"done": True})])
    planner.plan(Problem({}, DONE, first))
    first = weakref.ref(first)
    for n in range(DOMAINS_KEPT):
        planner.plan(Problem({}, DONE, [Action(f"a{n}", {}, {"done": True})]))
    gc.collect()
    assert first() is None


def test_a_warm_planner_can_be_copied():
    planner, problem = AStarPlanner(), Problem({}, DONE, [Action("finish", {}, {"done": True})])
    found = planner.plan(problem)
    assert pickle.loads(pickle.dumps(planner)).plan(problem) == found
    assert copy.deepcopy(planner).plan(problem) == found


def test_plans_do_not_depend_on_the_hash_seed():
    script = """
import random
from goap import AStarPlanner
from tests.planners.strategies import Maker
for seed in range(40):
    for problem in Maker(random.Random(seed), functions=True, targets=True, needs=True).problems():
        found = AStarPlanner().plan(problem)
        print(found or found.reason, found.expanded)
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "PYTHONHASHSEED": seed, "PYTHONUTF8": "1"},
        )
        for seed in "12"
    )
    assert b"act" in first
    assert first == second
