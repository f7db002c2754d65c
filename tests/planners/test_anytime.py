import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import anytime as kinds
from goap import (
    Action,
    AnytimePlanner,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    Need,
    NeedsPlanner,
    Plan,
    Problem,
    Reason,
    add,
    at_least,
    subtract,
)
from goap.planners.anytime import portfolio
from goap.testing import check_planner, problems
from tests.agents.test_door_properties import level, problem_of
from tests.planners.test_against_reference import FEATURES, assert_as_good, problems_with


def plans_of(search):
    """Each `best` that a search shows between slices of one node's work."""
    shown = None
    while search.is_running:
        search.spend(1)
        if search.best is not shown:
            yield (shown := search.best)


def first_plan(problem):
    return next(plans_of(AnytimePlanner().start(problem)))


def assert_works(problem, found, *, mind_needs=True):
    taken = problem.replay(found.steps, mind_needs=mind_needs)
    assert tuple(step for step, _ in taken) == found.steps
    assert found.goal.is_met(taken[-1][1])


@pytest.fixture
def without_astar(monkeypatch):
    """On small problems A* would answer before the other searches had been tested."""
    monkeypatch.setattr(portfolio.Portfolio, "_prove", lambda self: iter(()))


def among_doors(random):
    navigator, _, actions, start = level(random, reaches=((0, "walk"), (2, "line")))
    return [problem_of(navigator, actions, start)]


PROBLEMS = {features: problems_with(features) for features in FEATURES} | {
    "doors": st.randoms(use_true_random=True).map(among_doors),
    "things": problems(entities=True).map(lambda problem: [problem]),
    "alternatives": problems(max_alternatives=3).map(lambda problem: [problem]),
}


def hold_to_the_reference(features):
    @settings(max_examples=settings().max_examples // 3)
    @given(PROBLEMS[features])
    def check(related):
        planner = AnytimePlanner()
        for problem in related:
            cheapest, search = ExhaustivePlanner().plan(problem), planner.start(problem)
            last = Plan((), cost=math.inf)
            for best in plans_of(search):
                assert (best.goal, best.failures) == (cheapest.goal, cheapest.failures)
                assert last.bound <= best.bound <= cheapest.cost + 1e-6
                assert cheapest.cost - 1e-6 <= best.cost <= last.cost
                last = best
            assert_as_good(problem, search.result, cheapest)
            assert not cheapest or last.bound == last.cost

    check()


@pytest.mark.parametrize("features", PROBLEMS)
def test_the_cheapest_cost_lies_between_bound_and_cost_at_every_slice(features):
    hold_to_the_reference(features)


@pytest.mark.parametrize("features", PROBLEMS)
def test_the_restarts_alone_end_in_a_proof(features, without_astar):
    hold_to_the_reference(features)


def test_it_keeps_the_contract():
    check_planner(AnytimePlanner, examples=30)


@pytest.mark.parametrize("name", kinds.KINDS)
def test_a_large_problem_has_a_plan_within_few_nodes(name):
    problem = kinds.KINDS[name]()
    found = first_plan(problem)
    assert_works(problem, found)
    assert found.expanded <= 3 * len(found.steps)


@pytest.mark.parametrize(
    "make", [partial(kinds.visit, 9), partial(kinds.gather, 5, 12, 3), partial(kinds.craft, 2)]
)
def test_local_search_brings_a_first_plan_down_to_the_cheapest(make, without_astar, monkeypatch):
    cheapest = AStarPlanner().plan(make()).cost
    monkeypatch.setattr("goap.planners.anytime.restarts.chain", lambda weights, _: weights[:1])
    assert first_plan(make()).cost > cheapest
    assert AnytimePlanner().plan(make()).cost == pytest.approx(cheapest)


def test_with_the_budget_spent_it_gives_its_best_plan_and_claims_no_proof():
    problem = kinds.visit(40)
    search = AnytimePlanner(max_nodes=600).start(problem)
    first, *_, last = plans_of(search)
    assert_works(problem, last)
    assert last is search.result
    assert 0 < last.bound < last.cost < first.cost
    assert last.expanded == search.expanded == 600
    assert AnytimePlanner(max_nodes=600).plan(problem) == last
    assert AnytimePlanner(max_nodes=5).plan(problem).reason == Reason.BUDGET


def test_a_timeout_ends_the_improving(monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr("goap.planners.astar.planner.perf_counter", lambda: next(ticks))
    found = AnytimePlanner(timeout=1000).plan(kinds.visit(40))
    assert found.bound < found.cost
    assert 1000 < found.seconds < 1010


def test_a_plan_that_breaks_the_rule_on_needs_is_held_back_until_there_is_no_other():
    slog = Action("slog", effects={"done": True}, duration=20)
    rest = Action("rest", effects={"tired": 0}, cost=5)
    needs, done = [Need("tired", rate=1, critical=30)], Goal("done", {"done": True})
    for actions, cost in ([slog, rest], 6), ([slog], 1):
        search = AnytimePlanner().start(Problem({"tired": 25}, done, actions, needs=needs))
        assert {plan.cost for plan in plans_of(search)} == {cost}


def test_an_endless_search_is_stopped_by_a_proof_of_no_plan():
    swap = Action("swap", {"a": at_least(1)}, {"a": subtract(1), "b": add(1)})
    idle = Action("idle", effects={"c": add(1)})
    back = Action("back", {"b": at_least(1), "c": at_least(1)}, {"b": subtract(1), "a": add(1)})
    waste = Action("waste", {"c": at_least(1)}, {"c": subtract(1), "a": add(0)})
    problem = Problem({"a": 3}, Goal("rich", {"b": at_least(4)}), [swap, idle, back, waste])
    assert AnytimePlanner().plan(problem).reason == Reason.UNREACHABLE


@pytest.mark.parametrize("count", [2, 12])
def test_it_finds_the_cheapest_alternative(count):
    actions = [Action(f"do{n}", effects={f"f{n}": add(1)}, cost=20 - n) for n in range(count)]
    goal = Goal.any_of("any", [{f"f{n}": at_least(2)} for n in range(count)])
    problem = Problem({}, goal, actions)
    assert_works(problem, first_plan(problem))
    found = AnytimePlanner().plan(problem)
    assert found.bound == found.cost == 2 * (21 - count)


def test_a_users_distance_shapes_the_tour():
    def across_a_river(a, b):
        return math.dist(a, b) + 200 * ((a[1] < 40) != (b[1] < 40))

    problem = attrs.evolve(kinds.visit(20), distance=across_a_river)
    found = AnytimePlanner(max_nodes=1500).plan(problem)
    assert sum(step.walk >= 200 for step in first_plan(problem).steps) > 1
    assert sum(step.walk >= 200 for step in found.steps) == 1


def test_threads_may_share_it():
    asked = [kinds.shop(3, seed) for seed in range(4)] * 6
    Random(0).shuffle(asked)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(AnytimePlanner().plan, asked))
    assert [each.cost for each in found] == [AStarPlanner().plan(each).cost for each in asked]


def test_no_plan_claims_a_bound_that_was_not_proved():
    problem = kinds.shop(2)
    cheapest = AStarPlanner().plan(problem)
    assert cheapest.bound == ExhaustivePlanner().plan(problem).bound == cheapest.cost
    weighted = AStarPlanner(weight=2).plan(problem)
    assert weighted.bound == weighted.cost / 2
    by_hand = Plan(cheapest.steps, cheapest.goal)
    assert NeedsPlanner().plan(problem).bound == by_hand.bound == 0
    assert by_hand == cheapest


def test_astar_has_no_best_before_its_result():
    search = AStarPlanner().start(kinds.shop(2))
    assert list(plans_of(search)) == [search.result]
