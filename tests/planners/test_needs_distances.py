"""The needs planner measures no walk that `least_distance` already rules out."""

import math

from goap import Action, Goal, NeedsPlanner, Problem, Target


def plan_and_walks_measured(**options):
    measured = set()

    def distance(start, goal):
        measured.add(goal)
        return math.dist(start, goal) + (5 if goal == (1, 0) else 0)  # the nearest is behind a wall

    eat = Action("eat", effects={"fed": True}, target="food", nearest=None)
    foods = [Target(f"food {x}", (x, 0), "food") for x in (30, 1, 20, 3)]
    goal = Goal("fed", {"fed": True})
    problem = Problem({}, goal, [eat], targets=foods, position=(0, 0), distance=distance, **options)
    return [str(step) for step in NeedsPlanner().plan(problem).steps], measured


def test_a_least_distance_spares_far_targets_and_changes_no_plan():
    plan, measured = plan_and_walks_measured()
    assert (plan, len(measured)) == (["eat(food 3)"], 4)
    assert plan_and_walks_measured(least_distance=math.dist) == (plan, {(1, 0), (3, 0)})
