"""A search ends with `budget` where its nodes, or its compiling, take very long."""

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
    is_not,
    one_of,
)
from goap.model import reachability
from goap.planners import budget


def many_ways_to_one_state():
    actions = [Action(f"a{n}", effects={"x": add(1)}) for n in range(100)]
    return Problem({}, Goal("far", {"x": at_least(400)}), actions)


def thresholds(count, goal):
    actions = [Action(f"a{n}", {"x": at_least(n)}, {"x": add(1)}) for n in range(count)]
    return Problem({}, Goal("far", goal), actions)


@pytest.mark.parametrize(
    ("planner", "work"), [(AStarPlanner, 50_000), (ExhaustivePlanner, 300_000)]
)
def test_moves_count_though_they_store_nothing(monkeypatch, planner, work):
    monkeypatch.setattr(budget, "MAX_WORK", work)
    monkeypatch.setattr("goap.planners.astar.heuristics.operator_counting.MAX_OPERATORS", 0)
    usual = planner()
    assert usual.plan(many_ways_to_one_state()).reason == Reason.BUDGET
    double = planner(max_nodes=2 * usual.budget.max_nodes)
    assert double.plan(many_ways_to_one_state()).cost == 400


def test_compiling_counts_as_work(monkeypatch):
    problem = thresholds(200, {"x": at_least(2)})
    assert AStarPlanner().plan(problem).cost == 2
    monkeypatch.setattr(budget, "MAX_WORK", 30_000)
    result = AStarPlanner().plan(problem)
    assert (result.reason, result.expanded) == (Reason.BUDGET, 0)


def test_a_fact_that_names_a_waypoint_compiles_in_step_with_the_roads(monkeypatch):
    monkeypatch.setattr(budget, "MAX_WORK", 30_000)
    roads = [
        Action(f"{n} to {n + leap}", {"place": f"p{n}"}, {"place": f"p{n + leap}"})
        for n in range(200)
        for leap in (1, 3)
    ]
    rest = Action("rest", {"place": one_of("p99", "p200") & is_not("p99")}, {"rested": True})
    wake = Action("wake", {"place": is_not("p0")}, {"awake": True})
    goal = Goal("home", {"rested": True, "awake": True})
    assert AStarPlanner().plan(Problem({"place": "p0"}, goal, [*roads, rest, wake])).cost == 70


def test_a_timeout_ends_compiling_and_later_calls_carry_it_on():
    problem, planner = thresholds(200, {"x": at_least(2), "y": True}), AStarPlanner(timeout=0)
    reasons = [planner.plan(problem).reason for _ in range(500)]
    assert (reasons[0], reasons[-1]) == (Reason.BUDGET, Reason.UNREACHABLE)


def test_a_proof_that_is_cut_short_claims_nothing(monkeypatch):
    actions = [Action(f"a{n}", {"x": n}, {"x": n + 1}) for n in range(150)]
    possible, impossible = (Problem({}, Goal("far", {"x": x}), actions) for x in (150, 151))
    assert NeedsPlanner().plan(possible).reason == Reason.BUDGET
    assert NeedsPlanner().plan(impossible).reason == Reason.UNREACHABLE
    monkeypatch.setattr(reachability, "MAX_CHECKS", 100)
    assert NeedsPlanner().plan(possible).reason == Reason.BUDGET
    assert NeedsPlanner().plan(impossible).reason == Reason.BUDGET
