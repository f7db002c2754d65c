"""The planners measure no walk that `least_distance` already rules out."""

import math

import pytest

from goap import Action, AStarPlanner, Goal, NeedsPlanner, Problem, Target


def plan_and_walks_measured(planner, **options):
    measured = set()

    def distance(start, goal):
        measured.add(goal)
        return math.dist(start, goal) + (5 if goal == (1, 0) else 0)  # the nearest is behind a wall

    eat = Action("eat", effects={"fed": True}, target="food", nearest=None)
    foods = [Target(f"food {x}", (x, 0), "food") for x in (30, 1, 20, 3)]
    goal = Goal("fed", {"fed": True})
    problem = Problem({}, goal, [eat], targets=foods, position=(0, 0), distance=distance, **options)
    return [str(step) for step in planner().plan(problem).steps], measured


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_a_least_distance_spares_far_targets_and_changes_no_plan(planner):
    plan, measured = plan_and_walks_measured(planner)
    assert (plan, len(measured)) == (["eat(food 3)"], 4)
    assert plan_and_walks_measured(planner, least_distance=math.dist) == (plan, {(1, 0), (3, 0)})


def test_a_cost_may_fail_for_a_target_that_is_cut_off():
    def distance(start, goal):
        return math.inf if goal == (1, 0) else math.dist(start, goal)

    def cost(state, food):
        return 1 / (food.position[0] - 1)

    eat = Action("eat", effects={"fed": True}, target="food", cost=cost, reads=())
    foods = [Target(f"food {x}", (x, 0), "food") for x in (1, 3)]
    options = {"position": (0, 0), "distance": distance, "least_distance": math.dist}
    problem = Problem({}, Goal("fed", {"fed": True}), [eat], targets=foods, **options)
    assert AStarPlanner().plan(problem).cost == 3.5
