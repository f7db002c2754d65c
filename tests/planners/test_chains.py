"""Plans that are proved cheapest with no compiling."""

import math
from collections import Counter
from copy import copy
from itertools import combinations
from random import Random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap import Action, AStarPlanner, ExhaustivePlanner, Goal, Need, Problem, Reason, Target, add
from goap.planners.astar.pruning.chains import cheapest_chain, may_be_chain
from goap.planners.pausing import finish
from goap.testing import PlannerContract
from tests.planners.strategies import Maker
from tests.planners.test_against_reference import assert_as_good

DONE = Goal("done", {"done": True})
POINTS = st.tuples(st.integers(0, 9), st.integers(0, 9))
OTHERS = [
    Action("unlock", effects={"open": True}),
    Action("slip in", pre={"open": True}, effects={"done": True}, target="spot", cost=0),
    Action("phone", effects={"done": True}, cost=4),
    Action("teleport", effects={"at": "spot 0"}, cost=0.5),
    Action(
        "haggle", effects={"done": True}, target="spot", cost=lambda s, _: 0 if s["open"] else 9
    ),
    Action("sneak", effects={"done": True}, target="spot", cost=0, when=lambda s, _: s["open"]),
    Action("undo", effects={"done": False}, target="spot", cost=0),
]


def errand(points, others=(), start=(0, 0), detours=False):
    spots = [Target(f"spot {n}", point, "spot") for n, point in enumerate(points)]
    actions = [Action("visit", effects={"done": True}, target="spot", cost=3), *others]
    return Problem({}, DONE, actions, targets=spots, position=start, detours=detours)


def test_the_nearest_errand_is_found_without_compiling():
    planner = AStarPlanner()
    plan = planner.plan(errand([(9, 0), (0, 2), (2, 0)]))
    assert ([step.action.target.name for step in plan.steps], plan.cost) == (["spot 1"], 5)
    assert not planner._compiled


def test_with_detours_it_takes_a_search():
    planner = AStarPlanner()
    assert planner.plan(errand([(1, 0)], detours=True))
    assert planner._compiled


@given(
    st.lists(POINTS, min_size=1, max_size=4),
    st.lists(st.sampled_from(OTHERS), max_size=3, unique=True),
    POINTS,
)
def test_no_cheaper_plan_is_overlooked(points, others, start):
    problem = errand(points, others, start)
    best = ExhaustivePlanner().plan(problem)
    assert AStarPlanner().plan(problem).cost == pytest.approx(best.cost)


def chain_for(actions, state=None, goal=DONE, **options):
    steps = finish(cheapest_chain(goal, Problem(state or {}, goal, actions, **options)))
    return steps and [step.name for step in steps]


LADDER = [Action(f"climb {n}", {"rung": n}, {"rung": n + 1}) for n in range(3)]
LADDER.append(Action("finish", {"rung": 3}, {"done": True}))


def test_each_step_of_a_chain_counts_as_a_node():
    problem, planner = Problem({}, DONE, LADDER, detours=False), AStarPlanner()
    plan, search = planner.plan(problem), planner.start(problem)
    assert (len(plan.steps), plan.expanded, plan.bound) == (4, 4, 4)
    assert (search.run(3), search.run(3), search.expanded) == (None, plan, 4)
    assert not planner._compiled
    assert AStarPlanner(max_nodes=3).plan(problem).reason is Reason.BUDGET


@pytest.mark.parametrize(("bribe", "chain"), [(5, ["haggle"]), (4, None)])
def test_a_cost_in_code_is_trusted_unless_changing_it_could_pay(bribe, chain):
    actions = [
        Action("haggle", {}, {"done": True}, lambda s: 0 if s["open"] else 5, reads=["open"]),
        Action("bribe", effects={"open": True}, cost=bribe),
    ]
    assert chain_for(actions) == chain


@pytest.mark.parametrize(("hunger", "chain"), [(0, ["toil"]), (4, None)])
def test_a_chain_keeps_the_rule_on_needs(hunger, chain):
    actions = [Action("toil", effects={"done": True}, duration=3)]
    assert chain_for(actions, {"hunger": hunger}, needs=[Need("hunger", 1, 5)]) == chain


def test_a_cost_that_reads_a_need_may_fall_with_any_step():
    actions = [Action("beg", {}, {"done": True}, lambda s: 9 - s["hunger"], reads=["hunger"])]
    assert chain_for(actions, needs=[Need("hunger", 1, 5)]) is None


@pytest.mark.parametrize(("wanted", "chain"), [(1, ["chop"]), (2, None)])
def test_a_step_that_must_be_repeated_takes_a_search(wanted, chain):
    actions = [Action("chop", {}, {"wood": add(1)}), Action("buy", {}, {"wood": 2}, cost=9)]
    assert chain_for(actions, goal=Goal("stocked", {"wood": wanted})) == chain


def test_many_alternatives_are_looked_through_with_pauses():
    goal = Goal.any_of("any", [{f"lit {n}": True} for n in range(2000)])
    actions = [Action(f"light {n}", effects={f"lit {n}": True}, cost=3000 - n) for n in range(2000)]
    pauses = list(cheapest_chain(goal, Problem({}, goal, actions)))
    assert len(pauses) > 20
    assert max(pauses) < 300
    assert chain_for(actions, goal=goal) == ["light 1999"]


class StagedMaker(Maker):
    """Many actions lead from one stage towards the next, so that chains are often long."""

    def action(self, name):
        action, stage = super().action(name), self.pick([0, 1, 2, 2, None])
        if stage is None:
            return action
        pre = {f"stage {stage - 1}": True} if stage and self.chance(0.8) else {}
        pre |= action.pre if self.chance(0.3) else {}
        return attrs.evolve(action, pre=pre, effects={**action.effects, f"stage {stage}": True})


def random_problems(features, seeds):
    options = {name: name in features for name in ("functions", "targets", "needs")}
    for seed in range(seeds):
        maker = StagedMaker(Random(seed), **options)
        staged, other = {"stage 2": True}, maker.conditions(1, 1)
        goal = Goal.any_of("goal", maker.pick([[staged], [staged], [other], [other, staged]]))
        for problem in maker.problems():
            yield attrs.evolve(problem, goals=goal, detours=False)


def chain_of(problem):
    goal = problem.goals[0]
    assert may_be_chain(goal, problem)
    return problem.unmet_goals() and finish(cheapest_chain(goal, problem))


@pytest.mark.parametrize(
    "features", ["", "functions", "needs", "targets", "functions targets needs"]
)
def test_a_chain_is_as_good_as_the_reference_where_no_detour_pays(features):
    lengths = Counter()
    for given_problem in random_problems(features, 250):
        actions = [attrs.evolve(action, reach=0) for action in given_problem.actions]
        problem = attrs.evolve(given_problem, actions=actions, distance=math.dist, position=(1, 0))
        if steps := chain_of(problem):
            lengths[len(steps)] += 1
            assert_as_good(problem, AStarPlanner().plan(problem), ExhaustivePlanner().plan(problem))
    assert lengths[1] >= 50
    assert lengths[2] + lengths[3] >= 5


def test_only_a_detour_can_beat_a_chain():
    """A cheaper plan must work without some of its steps, and cost no more but for its walks."""
    beaten = 0
    for problem in random_problems("functions targets", 400):
        if not (steps := chain_of(problem)):
            continue
        best = ExhaustivePlanner().plan(problem)
        if best.cost < sum(step.cost for step in steps) - 1e-9:
            beaten += 1
            parts = (
                part for n in range(1, len(best.steps)) for part in combinations(best.steps, n)
            )
            assert any(
                problem.goals[0].is_met(taken[-1][1])
                and sum(s.cost - s.walk for s, _ in taken)
                <= sum(s.cost - s.walk for s in best.steps)
                for taken in filter(None, (without_walks(problem).replay(part) for part in parts))
            )
    assert beaten


def without_walks(problem):
    """It binds the same actions, as a replay takes them from the steps."""
    return attrs.evolve(problem, distance=lambda start, end: 0)


class WithoutDetours(AStarPlanner):
    def plan(self, problem):
        problem = copy(problem)  # `attrs.evolve` would bind its actions again
        object.__setattr__(problem, "detours", False)
        return super().plan(problem)


class TestWithoutDetours(PlannerContract):
    planner = WithoutDetours
