"""The work of a search stays in proportion to its nodes and to the size of its problem."""

import sys

import pytest

from goap import Action, AStarPlanner, ExhaustivePlanner, Goal, Problem, add, at_least
from goap.planners.astar import space


def climb(cost, reads):
    """Many heights, at each of which the weather is one of two."""
    actions = [
        Action("climb", effects={"height": add(1)}, cost=cost, reads=reads),
        Action("wait", effects={"wet": False}, cost=5),
    ]
    return Problem({"height": 0, "wet": True}, Goal("up", {"height": at_least(40)}), actions)


def test_a_cost_is_asked_once_in_a_search_for_each_value_that_it_reads():
    asked = []

    def cost(state):
        asked.append(state["wet"])
        return 2 if state["wet"] else 1

    assert AStarPlanner().plan(climb(cost, ["wet"])).cost == 45
    assert len(asked) <= 2 + 40  # and once for each step, to price the plan


def test_costs_are_asked_afresh_in_the_next_search():
    prices = {True: 2, False: 1}
    planner, problem = AStarPlanner(), climb(lambda state: prices[state["wet"]], ["wet"])
    assert planner.plan(problem).cost == 45
    prices[True] = 1
    assert planner.plan(problem).cost == 40


@pytest.mark.parametrize("kept", [3, space.COSTS_KEPT])
@pytest.mark.parametrize("reads", [None, ["wet", "height"]])
def test_remembered_costs_give_the_cheapest_plan(monkeypatch, reads, kept):
    monkeypatch.setattr(space, "COSTS_KEPT", kept)
    problem = climb(lambda state: 1 + state["wet"] * (state["height"] % 3), reads)
    assert AStarPlanner().plan(problem).cost == ExhaustivePlanner().plan(problem).cost


def lines_run_on_a_wide_problem(facts, wanted):
    names = [f"w{number}" for number in range(facts)]
    actions = [
        Action("churn", effects={name: add(1) for name in names}),
        Action("up", effects={"x": add(1)}),
    ]
    goal = Goal("far", {"x": 1000} | {name: at_least(wanted) for name in names})
    problem = Problem(dict.fromkeys(names, 1), goal, actions)
    planner = AStarPlanner(max_nodes=3)
    planner._thresholds = planner._thresholds._replace(pressing_on=1)
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        assert lines < 3000 * facts, "the work grows as the square of the facts"
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        assert planner.plan(problem).expanded == 3
    finally:
        sys.settrace(before)
    return lines


@pytest.mark.parametrize("wanted", [1, 5])
def test_pressing_on_takes_work_in_step_with_the_facts_counted(monkeypatch, wanted):
    monkeypatch.setattr("goap.planners.astar.numeric.MAX_BILL_SIZE", 10_000)
    few, many = (lines_run_on_a_wide_problem(facts, wanted) for facts in (150, 600))
    assert many < 4.4 * few
