"""Counting operators and then ordering them gives a cheapest plan, or leaves it to the search."""

from fractions import Fraction

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Action, AStarPlanner, ExhaustivePlanner, Goal, Need, Problem, add, at_least
from goap.planners.dual_simplex import Programme
from goap.planners.pausing import finish
from goap.planners.simplex import Limit, Simplex
from tests.planners.strategies import related_problems
from tests.planners.test_against_reference import assert_as_good
from tests.planners.test_errands import escalating_at_once
from tests.planners.test_numeric import random_workshop


def hungry_workshop(dice):
    """The workshop's steps take time, and a rising or falling need must be relieved."""
    (problem,), pick = random_workshop(dice), dice.choice
    sign = pick([1, -1])
    actions = [attrs.evolve(each, duration=pick([0, 1, 2, 3])) for each in problem.actions]
    for name in "eat", "snack":
        effects = {"hunger": pick([0, sign * 2, add(sign * -3), add(sign * -9)])}
        pre = pick([{}, {"room": "b"}, {"ore": at_least(0.1)}])
        actions.append(Action(name, pre, effects, pick([0, 1, 4]), duration=pick([0, 1, 2])))
    bounds = {**problem.bounds, "hunger": sorted([0, sign * pick([5, 7])])}
    start = {**problem.state, "hunger": sign * pick([0, 3, 5])}
    needs = [Need("hunger", sign * pick([1, 2]), sign * 4)]
    return [Problem(start, problem.goals, actions, needs=needs, bounds=bounds)]


def tool_shop(dice):
    """Tools speed up the making of their own parts."""
    pick = dice.choice
    actions = [recipe(f"get_{good}", pick([2, 3, 5]), **{good: 1}) for good in ("log", "ore")]
    for tool in "axe", "saw":
        parts = {
            good: -pick([1, 2, 3]) for good in dice.sample(["log", "ore", "bar"], pick([1, 2]))
        }
        actions.append(recipe(f"make_{tool}", pick([0, 1]), **parts, **{tool: 1}))
        actions.append(recipe(f"use_{tool}", pick([0, 1]), tool, **{pick(["log", "ore"]): 2}))
    actions.append(recipe("smelt", 1, pick([None, None, "axe"]), ore=-1, log=-1, bar=pick([1, 2])))
    bounds = dict.fromkeys(["log", "ore", "bar"], (0, 4)) | {"axe": (0, 1), "saw": (0, 1)}
    goal = Goal("order", {"bar": at_least(pick([2, 4])), "log": at_least(pick([0, 4]))})
    return [Problem({"log": pick([0, 0, 2])}, goal, actions, bounds=bounds)]


SEEDS = st.randoms(use_true_random=True)


@settings(max_examples=settings().max_examples // 4)
@pytest.mark.parametrize(
    "strategy",
    [
        SEEDS.map(random_workshop),
        SEEDS.map(hungry_workshop),
        SEEDS.map(tool_shop),
        related_problems(errands=True, needs=True),
    ],
    ids=["workshop", "hungry", "tools", "meals"],
)
@given(st.data())
def test_the_plan_costs_what_the_reference_finds(strategy, data):
    problem = data.draw(strategy)[0]
    assert_as_good(problem, escalating_at_once(problem), ExhaustivePlanner().plan(problem))


@given(SEEDS)
def test_the_dual_simplex_agrees_with_the_primal(dice):
    costs = [dice.randint(0, 5) for _ in range(5)]
    rows = [({n: dice.randint(-3, 4) for n in range(5)}, dice.randint(-4, 6)) for _ in range(5)]
    programme = finish(Programme.unconstrained(costs).requiring(rows[:3]))
    programme = programme and finish(programme.requiring(rows[3:]))
    limits = [Limit({m: row[n] for m, (row, _) in enumerate(rows)}, c) for n, c in enumerate(costs)]
    dual = Simplex(10**6).maximise({m: least for m, (_, least) in enumerate(rows)}, limits)
    assert (programme and programme.cost) == (dual and dual.value)
    if programme:
        values = programme.values()
        assert sum(costs[n] * Fraction(value) for n, value in values.items()) == programme.cost
        assert all(sum(row[n] * v for n, v in values.items()) >= least for row, least in rows)


def recipe(name, cost, tool=None, **changes):
    pre = {good: at_least(-change) for good, change in changes.items() if change < 0}
    effects = {good: add(change) for good, change in changes.items()}
    return Action(name, pre | ({tool: at_least(1)} if tool else {}), effects, cost, duration=cost)


def test_a_tool_is_not_used_to_make_its_own_parts():
    actions = [
        recipe("chop", 5, log=1),
        recipe("fell", 1, "axe", log=1),
        recipe("make_axe", 2, log=-3, axe=1),
    ]
    problem = Problem({}, Goal("pile", {"log": at_least(20)}), actions)
    assert escalating_at_once(problem, max_nodes=3).cost == 3 * 5 + 2 + 20


@pytest.mark.parametrize(("needs", "meals"), [([], 0), ([Need("hunger", 1, 30)], 3)])
def test_the_orders_of_independent_work_are_not_tried(needs, meals):
    goods = [f"good{n}" for n in range(10)]
    actions = [recipe(f"buy_{good}", 3, **{good: 1}) for good in goods]
    actions += [recipe(f"make_{good}", 1, ore=-1, **{good: 1}) for good in goods]
    actions += [recipe("mine", 2, ore=2), recipe("eat", 1, hunger=-20)]
    goal = Goal("list", {good: at_least(4) for good in goods})
    problem = Problem({}, goal, actions, needs=needs, bounds={"hunger": (0, 100)})
    assert AStarPlanner(max_nodes=1000).plan(problem).cost == 80 + meals
