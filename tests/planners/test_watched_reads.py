"""Functions that declare no `reads`: watching them keeps the cost, and drops idle actions."""

import attrs
import pytest
from hypothesis import given, settings

from goap import Action, AStarPlanner, ExhaustivePlanner, Goal, Problem
from tests.planners.strategies import related_problems
from tests.planners.test_against_reference import assert_as_good
from tests.planners.test_errands import escalating_at_once


@settings(max_examples=settings().max_examples // 2)
@given(
    related_problems(functions=True) | related_problems(functions=True, targets=True, needs=True)
)
def test_the_plan_costs_what_the_reference_finds(problems):
    actions = [action.replaced(reads=None) for action in problems[0].actions]
    problem = attrs.evolve(problems[0], actions=actions)
    assert_as_good(problem, escalating_at_once(problem), ExhaustivePlanner().plan(problem))


def chain(cost, idle):
    actions = [Action(f"step{n}", {f"done{n}": True}, {f"done{n + 1}": True}, 3) for n in range(12)]
    actions.append(Action("finish", {"done12": True}, {"won": True}, cost))
    actions += [Action(f"fidget{n}", effects={f"calm{n}": True}) for n in range(idle)]
    return Problem({"done0": True}, Goal("win", {"won": True}), actions)


@pytest.mark.parametrize(
    ("cost", "least"),
    [
        (lambda state: 20 if state["tired"] else 10, 46),
        (lambda state: 2 if state["calm3"] and state.get("calm7") else 10, 40),
        (lambda state: 2 if "calm3" in state else 10, 39),
    ],
)
def test_only_the_actions_that_change_what_is_read_are_tried(cost, least):
    assert AStarPlanner(max_nodes=400).plan(chain(cost, idle=30)).cost == least


@pytest.mark.parametrize("whole", [len, lambda s: len(dict(s)), lambda s: len(s.updated({}))])
def test_a_function_that_uses_the_whole_state_reads_every_fact(whole):
    problem = chain(lambda state: 100 - 5 * whole(state), idle=2)
    assert escalating_at_once(problem).cost == 36 + 2 + 100 - 5 * 15


def test_an_error_that_a_stale_value_caused_is_not_reported():
    actions = [
        Action("weigh", effects={"weighed": True, "weight": 4}),
        Action("lift", {"weighed": True}, {"won": True}, lambda state: 8 / state["weight"]),
    ]
    assert escalating_at_once(Problem({}, Goal("win", {"won": True}), actions)).cost == 3
