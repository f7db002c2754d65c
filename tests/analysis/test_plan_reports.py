"""The story, the next cheapest plans and why-not, with brute force as the judge."""

import math
from collections import Counter
from heapq import heappop, heappush
from itertools import count

import pytest
from hypothesis import given, settings

from goap import (
    Action,
    AStarPlanner,
    Goal,
    InputError,
    ModelError,
    Need,
    Problem,
    add,
    at_least,
    at_most,
)
from goap.analysis import explain, explain_plan
from goap.analysis.alternatives import alternatives
from goap.analysis.story import story
from goap.analysis.why_not import why_not
from tests.planners.strategies import related_problems

PROBLEMS = related_problems() | related_problems(functions=True, targets=True)
DEPTH = 4


def solved(problems):
    found = ((problem, AStarPlanner().plan(problem)) for problem in problems)
    return [(problem, plan) for problem, plan in found if plan and plan.goal]


def uses(steps):
    return Counter(map(str, steps))


def short_plans(problem, goal, state, steps=()):
    if goal.is_met(state):
        yield steps
    elif len(steps) < DEPTH:
        for step, after in problem.successors(state):
            if after != state:
                yield from short_plans(problem, goal, after, (*steps, step))


@settings(max_examples=80)
@given(PROBLEMS)
def test_alternatives_miss_no_cheaper_plan_and_hold_no_padding(problems):
    for problem, best in solved(problems):
        others = alternatives(problem, best)
        listed = [best, *others.plans]
        assert [plan.cost for plan in listed] == sorted(plan.cost for plan in listed)
        for number, plan in enumerate(others.plans, start=1):
            taken = problem.replay(plan.steps)
            assert best.goal.is_met(taken[-1][1])
            assert plan.cost == pytest.approx(sum(step.cost for step, _ in taken))
            assert not any(uses(old.steps) <= uses(plan.steps) for old in listed[:number])
        for steps in short_plans(problem, best.goal, problem.state):
            cost = round(sum(step.cost for step in steps), 9)
            if cost < others.floor:
                assert any(uses(p.steps) <= uses(steps) and p.cost <= cost for p in listed)
            assert not any(uses(steps) < uses(p.steps) and cost <= p.cost for p in others.plans)


def cheapest_using(problem, goal, name):
    order, seen = count(1), set()
    queue = [(0, 0, problem.state, False)]
    while queue:
        cost, _, state, used = heappop(queue)
        if used and goal.is_met(state):
            return cost
        if (state, used) not in seen:
            seen.add((state, used))
            for step, after in problem.successors(state):
                heappush(queue, (cost + step.cost, next(order), after, used or step.name == name))
    return math.inf


@settings(max_examples=40)
@given(PROBLEMS)
def test_why_not_agrees_with_brute_force(problems):
    for problem, best in solved(problems):
        for action in problem.actions[:3]:
            answer = why_not(problem, best, action.name)
            expected = cheapest_using(problem, best.goal, action.name)
            if expected == math.inf:
                assert answer.result.reason == "unreachable"
            else:
                assert best.cost + answer.extra_cost == pytest.approx(expected)
                assert action.name in [step.name for step in answer.result.steps]


def woodcutting(*more):
    actions = [
        Action("get_axe", {}, {"axe": True, "tired": True}, 2),
        Action("chop", {"axe": True}, {"wood": add(1)}, 4),
    ]
    problem = Problem({}, Goal("fire", {"wood": at_least(2)}), [*actions, *more])
    return problem, AStarPlanner().plan(problem)


def test_the_story_links_each_change_to_what_needs_it():
    told = [
        (c.fact, c.before, c.after, c.needed_by, c.needed_by_goal)
        for step in story(*woodcutting())
        for c in step.changes
    ]
    assert told == [
        ("axe", False, True, (2, 3), False),
        ("tired", False, True, (), False),
        ("wood", 0, 1, (), True),
        ("wood", 1, 2, (), True),
    ]


def test_a_meal_is_needed_by_the_slow_step_and_no_alternative_skips_it():
    meals = [
        Action("drink", effects={"thirst": 0}, duration=30),
        Action("eat", effects={"hunger": 0}),
        Action("feast", effects={"hunger": 0}, cost=5),
    ]
    goal, needs = Goal("slaked", {"thirst": at_most(10)}), [Need("hunger", 1, 80)]
    problem = Problem({"hunger": 70, "thirst": 60}, goal, meals, needs=needs)
    best = AStarPlanner().plan(problem)
    assert story(problem, best)[0].changes[0].needed_by == (2,)
    assert [plan.cost for plan in alternatives(problem, best).plans] == [6]


def test_a_spent_budget_is_admitted():
    problem, best = woodcutting(Action("buy", {}, {"wood": add(1)}, 9))
    assert [plan.cost for plan in alternatives(problem, best).plans] == [15, 18]
    assert not alternatives(problem, best).cut_short
    assert alternatives(problem, best, max_nodes=5).cut_short
    assert why_not(problem, best, "buy", max_nodes=1).result.reason == "budget"


def test_why_not_names_the_obstacle():
    problem, best = woodcutting(Action("saw", {"power": True}, {"wood": add(5)}))
    assert "can never be taken" in str(why_not(problem, best, "saw"))
    assert "power" in str(why_not(problem, best, "saw"))
    with pytest.raises(InputError, match="did you mean 'chop'"):
        why_not(problem, best, "chopp")


def test_what_is_no_plan_is_refused_in_words():
    problem = Problem({}, Goal("tea", {"tea": True}), [Action("boil", effects={"hot": True})])
    failure = AStarPlanner().plan(problem)
    for tell in (story, alternatives, explain_plan, lambda *given: why_not(*given, "boil")):
        with pytest.raises(ModelError, match=r"explain\(problem, result\) says why"):
            tell(problem, failure)
        with pytest.raises(ModelError, match="expected a Plan, not list"):
            tell(problem, [])
    with pytest.raises(ModelError, match="not NoPlan and Problem"):
        explain(failure, problem)
