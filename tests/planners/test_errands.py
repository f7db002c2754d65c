"""The bounds on walks: they never overshoot, and they settle orders that blind search cannot."""

import math
import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Action, AStarPlanner, ExhaustivePlanner, Goal, Need, Problem, Target, add, at_least
from goap.planners.astar.cache import Compiled
from goap.planners.astar.compile.need_constraints import need_constrained
from goap.planners.astar.escalation.race import WORK_PER_NODE, race
from goap.planners.astar.escalation.schedule import ERRANDS_RAMP, EscalationPoints
from goap.planners.astar.heuristics.errands import errand_bounds
from goap.planners.astar.planner import query_for
from goap.planners.astar.state_space import StateSpace
from goap.planners.pausing import finish
from tests.planners.strategies import IfEqual, related_problems, uneven_distance
from tests.planners.test_against_reference import assert_as_good
from tests.planners.test_numeric import true_costs

RELAXATION = "goap.planners.astar.heuristics.state_space_relaxation"
FEW_TOKENS = f"{RELAXATION}.FEW_TOKENS"
RACE = "goap.planners.astar.escalation.race"


def uphill(start, end):
    return math.dist(start, end) + 3 * max(0, end[1] - start[1])


def random_errands(dice):
    """Things to see, pick or carry home, with reaches, checks, needs and odd distances."""
    pick = dice.choice
    things = [Target(f"t{n}", (dice.randint(0, 6), dice.randint(0, 4)), "thing") for n in range(4)]
    homes = [Target(f"h{n}", (dice.randint(0, 6), 0), "home") for n in range(pick([1, 2]))]
    carries, is_hungry = pick([False, True]), pick([False, False, True])

    def action(name, pre, effects, target):
        cost = pick([0, 1, 2.5, IfEqual("count", 1, 4, 0)])
        when = pick([None] * 6 + [IfEqual("at", "t1", False, True)])
        options = {"reach": pick([0, 0, 1, 3]), "reads": pick([["at", "count"], None])}
        return Action(name, pre, effects, cost, target=target, when=when, **options)

    fresh = pick([{"{target}.done": False}] * 3 + [{}])
    done = {"{target}.done": True}
    actions = [action("rest", {}, pick([{}, {"t0.done": True}, {"t1.done": False}]), "home")]
    if carries:
        actions.append(action("take", fresh | {"full": False}, done | {"full": True}, "thing"))
        actions.append(action("store", {"full": True}, {"full": False, "count": add(1)}, "home"))
    else:
        actions.append(action("take", fresh, done | {"count": add(1)}, "thing"))
    if is_hungry:
        actions.append(action("eat", {}, {"hunger": 0}, None))
    seen = {f"{thing.name}.done": True for thing in dice.sample(things, pick([2, 3, 4]))}
    enough, end = {"count": at_least(pick([2, 3, 4]))}, pick([{}, {"at": "h0"}, {"at": "t2"}])
    goals = [Goal("run", each | end) for each in (seen, seen, enough, enough, seen | enough)]
    problem = Problem(
        {"count": 0, "at": pick([None, "t0"])},
        pick([*goals, Goal.any_of("run", [seen, enough | end])]),
        actions,
        needs=[Need("hunger", 1, 6)] * is_hungry,
        bounds={"count": (0, 4), "hunger": (0, 8)},
        targets=things + homes,
        position=(0, 0),
        distance=pick([uneven_distance] if is_hungry else [math.dist, uphill, uneven_distance]),
    )
    return [problem]


ERRANDS = st.randoms(use_true_random=True).map(random_errands)


def escalating_at_once(problem, **options):
    """Plan with every table built before the search can end by itself."""
    planner = AStarPlanner(**options)
    planner._thresholds = EscalationPoints(math.inf, 0, math.inf, math.inf)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FEW_TOKENS, 0)
        patch.setattr(f"{RACE}.WORK_PER_NODE", 100_000)
        patch.setattr(f"{RACE}.LONG_SHOT_WORK_PER_NODE", 100_000)
        patch.setattr(f"{RACE}.LONG_SHOT_AFTER", 0)
        patch.setattr("goap.planners.astar.heuristics.operator_counting.MAX_WORK", 30_000)
        return planner.plan(problem)


@settings(max_examples=settings().max_examples // 2)
@given(
    ERRANDS | related_problems(functions=True, targets=True),
    st.sampled_from([0, 2, 8]),
    st.sampled_from([30, 3000]),
)
def test_no_state_is_overestimated(problems, neighbours, moves):
    problem = problems[0]
    compiled = Compiled(finish(need_constrained(query_for(problem.goals[0], problem), problem)))
    space = StateSpace(compiled.domain, compiled.applicable, problem, mind_needs=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FEW_TOKENS, 0)
        patch.setattr(f"{RELAXATION}.NEIGHBOURS", neighbours)
        patch.setattr(f"{RELAXATION}.MAX_MOVES_TRIED", moves)
        estimate = finish(errand_bounds(space, compiled.landmarks)).raising(compiled.estimate)
    assert all(estimate(state) <= cost + 1e-9 for state, cost in true_costs(space).items())


@settings(max_examples=settings().max_examples // 2)
@given(ERRANDS)
def test_the_plan_costs_what_the_reference_finds(problems):
    (problem,) = problems
    assert_as_good(problem, escalating_at_once(problem), ExhaustivePlanner().plan(problem))


def scattered(count, tag, **options):
    dice = random.Random(1)
    points = [(dice.uniform(0, 60), dice.uniform(0, 60)) for _ in range(count)]
    return [Target(f"{tag}{n}", point, tag, **options) for n, point in enumerate(points)]


def test_a_round_trip_through_many_rooms_follows_their_circle():
    angles = [2 * math.pi * n / 20 for n in range(20)]
    rooms = [Target(f"r{n}", (math.cos(a), math.sin(a)), "room") for n, a in enumerate(angles)]
    visit = Action("visit", effects={"{target}.seen": True}, target="room")
    goal = Goal("rounds", {f"{room.name}.seen": True for room in rooms} | {"at": "r0"})
    problem = Problem({}, goal, [visit], targets=rooms, position=(1, 0))
    found = AStarPlanner(max_nodes=2000).plan(problem)
    assert found.cost == pytest.approx(20 + 40 * math.sin(math.pi / 20))


def test_hauling_takes_the_logs_that_are_nearest_the_pile():
    logs, pile = scattered(20, "log"), Target("pile", (30, 30), "pile")
    take = {"{target}.taken": True, "carrying": True}
    actions = [
        Action("take", dict.fromkeys(take, False), take, target="log"),
        Action("store", {"carrying": True}, {"carrying": False, "count": add(1)}, target="pile"),
    ]
    goal = Goal("stocked", {"count": at_least(7)})
    problem = Problem({}, goal, actions, targets=[*logs, pile], position=pile.position)
    trips = sorted(2 + 2 * math.dist(log.position, pile.position) for log in logs)
    assert AStarPlanner(max_nodes=2000).plan(problem).cost == pytest.approx(sum(trips[:7]))


def test_a_few_of_many_berries_are_picked_in_the_best_order():
    berries = scattered(12, "berry")
    effects = {"{target}.gone": True, "berries": add(1)}
    pick = Action("pick", {"{target}.gone": False}, effects, target="berry")
    goal = Goal("basket", {"berries": at_least(4)})
    problem = Problem({}, goal, [pick], targets=berries, position=(0, 0))
    routes = permutations([berry.position for berry in berries], 4)
    least = min(sum(map(math.dist, [(0, 0), *route], route)) for route in routes)
    assert escalating_at_once(problem, max_nodes=30).cost == pytest.approx(least + 4)


@pytest.mark.parametrize(("nodes", "least", "most"), [(30, 0.01, 0.05), (5000, 0.9, 1)])
def test_a_search_that_is_about_to_end_waits_little_for_the_bounds(nodes, least, most):
    done = []

    def search():
        yield from [(0, 0.0)] * nodes
        return "plan"

    def endless_work():
        while True:
            done.append(10)
            yield 10

    assert finish(race(search(), endless_work(), None, ramp_nodes=ERRANDS_RAMP)) == "plan"
    assert least < sum(done) / (nodes * WORK_PER_NODE) < most
