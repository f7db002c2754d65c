"""Every planner honours conditional effects."""

import attrs
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import AnytimePlanner, AStarPlanner, ExhaustivePlanner, NeedsPlanner, only_if
from goap.analysis.reachability import Reachability
from goap.testing import check_planner, problems
from tests.planners.strategies import Maker
from tests.planners.test_against_reference import assert_as_good
from tests.planners.test_speed_ups import SWITCHES, tuned


class ConditionalMaker(Maker):
    def effect(self, fact, reads):
        effect = super().effect(fact, reads)
        if self.chance(0.5) or getattr(effect, "reads", ()) is None:
            return effect
        otherwise = [self.effect(fact, reads)] * self.chance(0.4)
        otherwise = [each for each in otherwise if getattr(each, "reads", ()) is not None]
        return only_if(self.conditions(1, 2), effect, *otherwise)


def related(random):
    options = {name: random.random() < 0.3 for name in ("functions", "targets", "needs")}
    made = ConditionalMaker(random, **options).problems()
    return [attrs.evolve(each, repeatable=n % 2 == 1) for n, each in enumerate(made)]


RELATED = st.randoms(use_true_random=True).map(related)


@settings(max_examples=60)
@given(RELATED)
def test_astar_finds_the_cheapest_plan_with_each_speed_up_on_and_off(related):
    planners = [tuned(thresholds) for thresholds in SWITCHES.values()]
    for problem in related:
        best = ExhaustivePlanner().plan(problem)
        for planner in planners:
            found = planner.plan(problem)
            assert_as_good(problem, found, best)
            assert all(
                step.action in problem.bound_actions for step in (found and found.steps) or ()
            )


@settings(max_examples=40)
@given(RELATED)
def test_the_other_planners_give_valid_plans(related):
    for problem in related:
        assert_as_good(problem, AnytimePlanner().plan(problem), ExhaustivePlanner().plan(problem))
        if (found := NeedsPlanner().plan(problem)) and found.steps:
            assert found.goal.is_met(problem.replay(found.steps)[-1][1])


@settings(max_examples=60)
@given(RELATED)
def test_analysis_rules_out_no_goal_that_has_a_plan(related):
    for problem in related:
        if (found := ExhaustivePlanner().plan(problem)) and found.steps:
            assert not Reachability(problem).rules_out_goal(found.goal)


def test_astar_keeps_the_contract():
    flat, lifted = (problems(conditional_effects=True, entities=each) for each in (False, True))
    check_planner(AStarPlanner, problems=flat | lifted, examples=60)
