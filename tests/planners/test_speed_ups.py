"""Every speed-up gives the reference's cost, and a search can be cut into slices."""

import math

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import (
    Action,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    ModelError,
    Need,
    Problem,
    add,
    at_least,
    at_most,
)
from goap.planners.astar.cache import Compiled
from goap.planners.astar.compile.bitsets import MaskList
from goap.planners.astar.escalation.schedule import EscalationPoints
from goap.planners.astar.heuristics.perimeter import Perimeter
from goap.planners.astar.planner import query_for
from goap.planners.astar.state_space import StateSpace
from tests.planners.strategies import related_problems
from tests.planners.test_against_reference import assert_as_good

NEVER = EscalationPoints(*[math.inf] * len(EscalationPoints._fields))
SWITCHES = {
    "none": NEVER,
    **{name: NEVER._replace(**{name: 0}) for name in EscalationPoints._fields},
    "all": EscalationPoints(*[0] * len(EscalationPoints._fields)),
}


@st.composite
def switch_problems(draw):
    """Bools only, where the perimeter is exact."""
    facts = st.dictionaries(st.sampled_from("abcdef"), st.booleans(), min_size=1, max_size=3)
    costs = st.sampled_from([0, 0.1, 0.2, 1, 3])
    parts = draw(st.lists(st.tuples(facts | st.just({}), facts, costs), min_size=3, max_size=12))
    actions = [Action(f"a{n}", *part) for n, part in enumerate(parts)]
    goal = Goal("goal", draw(facts))
    return [
        Problem(start, goal, actions) for start in draw(st.lists(facts, min_size=3, max_size=3))
    ]


ANY_PROBLEMS = st.one_of(
    switch_problems(),
    related_problems(),
    related_problems(functions=True, targets=True),
    related_problems(errands=True, targets=True, needs=True),
)


def tuned(thresholds, **options):
    planner = AStarPlanner(**options)
    planner._thresholds = thresholds
    return planner


@given(ANY_PROBLEMS)
def test_costs_are_equal_with_each_speed_up_on_and_off(problems):
    planners = [tuned(thresholds) for thresholds in SWITCHES.values()]
    for problem in problems:
        best = ExhaustivePlanner().plan(problem)
        for planner in planners:
            assert_as_good(problem, planner.plan(problem), best)


@given(ANY_PROBLEMS)
def test_the_perimeter_never_overestimates_and_is_exact_where_it_says_so(problems):
    for problem in problems:
        problem = attrs.evolve(problem, goals=problem.goals[:1])
        best = ExhaustivePlanner().plan(problem)
        if best and best.goal:
            compiled = Compiled(query_for(best.goal, problem))
            start = StateSpace(
                compiled.domain, compiled.applicable, problem, mind_needs=False
            ).start
            perimeter = Perimeter(compiled.domain)
            assert perimeter.estimate(start) <= best.cost + 1e-9
            if perimeter.exact_descent(start) and not problem.needs:
                assert perimeter.estimate(start) == pytest.approx(best.cost)


@settings(max_examples=40)
@given(switch_problems())
def test_a_perimeter_that_is_cut_short_still_gives_cheapest_plans(problems):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("goap.planners.astar.heuristics.perimeter.MAX_ENTRIES", 2)
        planner = tuned(SWITCHES["perimeter"])
        for problem in problems:
            assert_as_good(problem, planner.plan(problem), ExhaustivePlanner().plan(problem))


def test_a_changed_cost_or_check_counts_however_warm_the_planner_is():
    world = {"toll": 1, "open": True}
    actions = [
        Action("bridge", {}, {"over": True}, lambda _: world["toll"], when=lambda _: world["open"]),
        Action("ford", {}, {"over": True}, 5),
    ]
    problem, planner = Problem({}, Goal("cross", {"over": True}), actions), tuned(SWITCHES["all"])
    costs = []
    for change in ({}, {"toll": 9}, {"toll": 2}, {"open": False}):
        world.update(change)
        costs.append(planner.plan(problem).cost)
    assert costs == [1, 5, 2, 5]


@settings(max_examples=50)
@given(ANY_PROBLEMS, st.sampled_from([1.1, 2, 5]), st.sampled_from(["none", "all"]))
def test_a_weighted_plan_costs_at_most_that_many_times_the_cheapest(problems, weight, switches):
    planner = tuned(SWITCHES[switches], weight=weight)
    for problem in problems:
        best, found = ExhaustivePlanner().plan(problem), planner.plan(problem)
        assert (bool(found), found.goal) == (bool(best), best.goal)
        if best:
            assert problem.replay(found.steps) is not None
            assert found.cost <= weight * best.cost + 1e-9


def chores(count):
    actions = [Action(f"do{n}", {}, {f"done{n}": True}, 2) for n in range(count)]
    actions += [Action(f"dear{n}", {}, {f"done{n}": True, "done0": True}, 3) for n in range(count)]
    return Problem({}, Goal("all", {f"done{n}": True for n in range(count)}), actions)


def test_a_weight_saves_nodes():
    assert AStarPlanner(weight=2).plan(chores(7)).expanded < AStarPlanner().plan(chores(7)).expanded


@pytest.mark.parametrize("weight", [0.5, math.nan, math.inf, "2"])
def test_a_senseless_weight_is_refused(weight):
    with pytest.raises(ModelError, match="weight"):
        AStarPlanner(weight=weight)


@settings(max_examples=50)
@given(ANY_PROBLEMS, st.integers(1, 5))
def test_slices_keep_to_their_size_and_give_the_same_result(problems, size):
    search, whole = AStarPlanner().start(problems[0]), AStarPlanner().plan(problems[0])
    while search.is_running:
        before = search.expanded
        search.run(size)
        assert search.expanded - before <= size
    assert search.result == whole
    assert search.expanded == search.result.expanded == whole.expanded


def counting(limit):
    actions = [Action("count", {}, {"n": add(1)}, lambda _: 1, reads=["n"])]
    return Problem({}, Goal("many", {"n": at_least(limit)}), actions)


def test_searches_of_one_planner_can_take_turns():
    planner = AStarPlanner()
    searches = [planner.start(counting(limit)) for limit in (30, 30, 50)]
    while any(search.is_running for search in searches):
        for search in searches:
            search.run(7)
    assert [search.result.cost for search in searches] == [30, 30, 50]


def test_a_slice_of_no_time_still_makes_progress():
    search = AStarPlanner().start(counting(3))
    assert search.run(seconds=0) is None
    assert any(search.run(seconds=0) for _ in range(100))
    assert search.run().cost == 3


def test_a_cancelled_search_stays_stopped():
    search = AStarPlanner().start(counting(100))
    search.run(5)
    search.cancel()
    assert (search.is_running, search.result) == (False, None)
    with pytest.raises(ModelError, match="cancelled"):
        search.run(5)


@pytest.mark.parametrize("switch", SWITCHES)
@pytest.mark.parametrize("hunger", [1, 5])
@pytest.mark.parametrize("also", [{}, {"hunger": at_most(3)}])
def test_a_need_that_no_step_changes_is_still_tested(switch, hunger, also):
    actions = [
        Action("sprint", {"hunger": at_most(3)}, {"home": True}, 1, duration=0),
        Action("ride", {}, {"home": True}, 5, duration=0),
    ]
    goal = Goal("rest", {"home": True, **also})
    problem = Problem({"hunger": hunger}, goal, actions, needs=[Need("hunger", 1, 9)])
    found = tuned(SWITCHES[switch]).plan(problem)
    assert_as_good(problem, found, ExhaustivePlanner().plan(problem))


@pytest.mark.parametrize("width", [0, 6, 90, 200])
@given(st.randoms(use_true_random=False))
def test_a_mask_list_finds_a_subset_whatever_its_width(width, rng):
    listed = MaskList(width)
    for _ in range(8):
        bits = rng.getrandbits(width) | rng.choice([0, *listed.masks])
        assert listed.any_within(bits) == any(mask & bits == mask for mask in listed.masks)
        listed.add(rng.getrandbits(width))
