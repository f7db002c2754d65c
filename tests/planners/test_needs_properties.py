"""What holds of the need-driven planner on any problem."""

import copy
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import AStarPlanner, NeedsPlanner, Reason
from tests.planners.strategies import ErrandMaker, Maker, related_problems

ANY_PROBLEMS = st.one_of(
    related_problems(),
    related_problems(functions=True, targets=True, needs=True),
    related_problems(targets=True, needs=True, errands=True),
)


@settings(max_examples=100)
@given(ANY_PROBLEMS)
def test_it_is_sound_and_repeatable_and_leaves_its_input_alone(problems):
    planner = NeedsPlanner()
    for problem in problems:
        before = copy.deepcopy((problem.state, problem.goals, repr(problem)))
        found = planner.plan(problem)
        assert (problem.state, problem.goals, repr(problem)) == before
        assert found == NeedsPlanner().plan(problem)
        if found and found.goal is not None:
            taken = problem.replay(found.steps)
            assert tuple(step for step, _ in taken) == found.steps
            assert found.goal.is_met(taken[-1][1])
        elif found:
            assert problem.unmet_goals() == []
        elif found.reason == Reason.UNREACHABLE:
            assert not AStarPlanner().plan(problem)


@pytest.mark.parametrize(("maker", "hard"), [(Maker, False), (Maker, True), (ErrandMaker, True)])
def test_it_solves_most_problems_and_mostly_keeps_the_rule_on_needs(maker, hard):
    solved, lawful = [], []
    for seed in range(60):
        for problem in maker(
            random.Random(seed), functions=hard, targets=hard, needs=hard
        ).problems():
            best, found = AStarPlanner().plan(problem), NeedsPlanner().plan(problem)
            if best and best.steps:
                solved.append(bool(found))
                if found and problem.replay(best.steps, mind_needs=True):
                    lawful.append(bool(problem.replay(found.steps, mind_needs=True)))
    assert len(solved) > 50
    assert sum(solved) >= 0.9 * len(solved)
    assert sum(lawful) >= 0.8 * len(lawful)
