import math

import pytest
from hypothesis import given, settings

from goap import AStarPlanner, ExhaustivePlanner, Reason
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.successor_generator import applicable_in
from goap.planners.astar.heuristics.landmarks import LandmarkHeuristic
from goap.planners.astar.planner import query_for
from goap.planners.astar.state_space import StateSpace
from goap.planners.astar.unsolvability.intervals import is_out_of_reach
from goap.planners.budget import Meter
from goap.planners.pausing import finish
from tests.planners.strategies import related_problems

FEATURES = ["", "functions", "targets", "needs", "functions targets needs"]
FEATURES += ["errands needs", "errands targets needs"]


def problems_with(features):
    return related_problems(**dict.fromkeys(features.split(), True))


def assert_as_good(problem, found, best):
    assert (bool(found), found.goal) == (bool(best), best.goal)
    assert found.failures == best.failures
    if not best:
        assert found.reason == best.reason == Reason.UNREACHABLE
        return
    assert found.cost == pytest.approx(best.cost)
    constrained = problem.replay(best.steps, mind_needs=True) is not None
    taken = problem.replay(found.steps, mind_needs=constrained)
    assert tuple(step for step, _ in taken) == found.steps
    assert found.goal is None or found.goal.is_met(taken[-1][1])
    assert all(any(step.action is own for own in problem.bound_actions) for step in found.steps)


@pytest.mark.parametrize("features", FEATURES)
def test_astar_equals_the_reference_cold_and_warm(features):
    @settings(max_examples=settings().max_examples // 2)
    @given(problems_with(features))
    def check(problems):
        warm = AStarPlanner()
        for problem in problems:
            cold = AStarPlanner().plan(problem)
            assert_as_good(problem, cold, ExhaustivePlanner().plan(problem))
            assert_as_good(problem, warm.plan(problem), cold)

    check()


@given(problems_with("functions targets"))
def test_the_estimate_and_the_proof_never_overstate(problems):
    for problem in problems:
        best = ExhaustivePlanner().plan(problem)
        if best and best.goal:
            domain = Domain(query_for(best.goal, problem), math.inf, Meter())
            space = StateSpace(domain, finish(applicable_in(domain)), problem, mind_needs=False)
            assert LandmarkHeuristic(domain, Meter()).estimate(space.start) <= best.cost + 1e-9
            assert not is_out_of_reach(domain, problem.state)
