"""Every planner honours conditional effects."""

import attrs
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import (
    Action,
    AnytimePlanner,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    NeedsPlanner,
    Problem,
    only_if,
)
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
    # The actions of a repeatable problem are not split.
    return [attrs.evolve(each, repeatable=n % 2 == 1) for n, each in enumerate(made)]


RELATED = st.randoms(use_true_random=True).map(related)


@settings(max_examples=40)
@given(RELATED)
def test_astar_finds_the_cheapest_plan_with_each_speed_up_on_and_off(related):
    planners = [tuned(thresholds) for thresholds in SWITCHES.values()]
    for problem in related:
        best = ExhaustivePlanner().plan(problem)
        for planner in planners:
            assert_as_good(problem, planner.plan(problem), best)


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


def test_a_lift_with_many_riders_needs_few_nodes():
    floors, trips = range(16), [(n, 15 - n) for n in range(8)]
    actions = [Action(f"go{floor}", {}, {"floor": f"f{floor}"}) for floor in floors]
    for floor in floors:
        effects = {f"in{n}": True for n, (start, _) in enumerate(trips) if start == floor}
        leaving = [n for n, (_, end) in enumerate(trips) if end == floor]
        effects |= {f"out{n}": only_if({f"in{n}": True}, True) for n in leaving}
        actions.append(Action(f"stop{floor}", {"floor": f"f{floor}"}, effects))
    goal = Goal("served", {f"out{n}": True for n in range(len(trips))})
    found = AStarPlanner(max_nodes=1000).plan(Problem({}, goal, actions))
    assert found.cost == 2 * len({floor for trip in trips for floor in trip})
