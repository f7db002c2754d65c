"""With the limit on bytes scaled down, what a search really allocates stays near it."""

import tracemalloc

import pytest

from goap import (
    Action,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    NeedsPlanner,
    Problem,
    Reason,
    add,
    at_least,
)
from goap.analysis import search_graph
from goap.planners.astar.compile import memo

LIMIT = 1_000_000
FAR = {"x": at_least(10**7)}


def wide():
    numbers = [f"n{n}" for n in range(200)]
    step = Action("step", effects={fact: add(0.5) for fact in ["x", *numbers]})
    leap = Action("leap", effects={"x": add(1)}, cost=lambda state: 3)  # it may read any fact
    return Problem({}, Goal("far", FAR), [step, leap])


def branching():
    actions = [Action(f"a{n}", effects={"x": add(1 + n / 64)}, cost=2 + n) for n in range(100)]
    return Problem({}, Goal("far", FAR), actions)


def wide_and_branching():
    actions = [Action(f"a{n}", effects={"x": add(1), f"n{n}": add(1)}) for n in range(300)]
    goal = FAR | {f"n{n}": at_least(10**7) for n in range(300)}
    return Problem(dict.fromkeys(goal, 0), Goal("far", goal), actions)


def long_plan():
    return Problem({}, Goal("far", FAR), [Action("step", effects={"x": add(1)})])


def many_tests():
    actions = [Action(f"a{n}", {"x": n}, {"x": n + 1}) for n in range(700)]
    return Problem({}, Goal("far", {"x": 700}), actions)


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr("goap.planners.budget.MAX_BYTES", LIMIT)
    monkeypatch.setattr(memo, "FAMILY_BYTES", LIMIT // 30)


def traced(call, problem):
    tracemalloc.start()
    try:
        return call(problem), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("planner", [AStarPlanner, ExhaustivePlanner, NeedsPlanner])
@pytest.mark.parametrize("make", [wide, branching, wide_and_branching, long_plan])
def test_a_search_stops_before_it_outgrows_its_memory(planner, make):
    result, peak = traced(planner().plan, make())
    assert result.reason == Reason.BUDGET
    assert peak < LIMIT * 4 / 3


def test_a_domain_whose_masks_would_not_fit_is_not_compiled():
    result, peak = traced(AStarPlanner().plan, many_tests())
    assert (result.reason, result.expanded) == (Reason.BUDGET, 0)
    assert peak < LIMIT * 4 / 3


@pytest.mark.parametrize("planner", [AStarPlanner, ExhaustivePlanner, NeedsPlanner])
def test_the_room_grows_with_the_budget(planner):
    usual = planner()
    double = planner(max_nodes=2 * usual.budget.max_nodes)
    assert double.plan(long_plan()).expanded > 1.5 * usual.plan(long_plan()).expanded


def test_a_search_graph_is_cut_short_by_its_memory():
    search_graph(long_plan(), max_nodes=1)  # networkx is imported
    graph, peak = traced(search_graph, wide_and_branching())
    assert graph.graph["cut_short"]
    assert peak < LIMIT * 4 / 3


def test_a_memo_keeps_to_its_size():
    doubles = memo.Memo(lambda n: 2 * n, memo.size_for(memos=20, bits=700))
    assert [doubles[n] for n in range(100)] == list(range(0, 200, 2))
    assert len(doubles) <= 8
