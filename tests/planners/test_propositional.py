"""Landmark cuts never overestimate, and the search that they guide finds cheapest plans."""

import itertools
import math
from contextlib import contextmanager

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Action, AStarPlanner, ExhaustivePlanner, Goal, Problem
from goap.planners.astar.cache import Compiled
from goap.planners.astar.escalation import lazy_astar, schedule
from goap.planners.astar.escalation.portfolio import Member, interleave
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.astar.heuristics.lm_cut import LandmarkCut, inherited
from goap.planners.astar.planner import query_for
from goap.planners.astar.state_space import StateSpace
from goap.planners.pausing import finish
from tests.planners.test_against_reference import assert_as_good
from tests.planners.test_speed_ups import ANY_PROBLEMS, NEVER, SWITCHES, tuned


@st.composite
def tangles(draw):
    """Switches that mostly turn on, so that plans are long and there are many ways to each."""
    random = draw(st.randoms(use_true_random=True))  # far quicker than drawing each choice
    costs = [0, 0.1, 0.2, 1, 1, 3, 1e-300, 1e6]

    def names(fewest, most):
        return random.sample("abcdefg", random.randint(fewest, most))

    def switches(fewest, most):
        return {name: random.random() < 0.75 for name in names(fewest, most)}

    actions = [
        Action(f"a{n}", switches(0, 2), switches(1, 3), random.choice(costs))
        for n in range(random.randint(10, 20))
    ]
    return Problem({}, Goal("goal", dict.fromkeys(names(3, 7), True)), actions)


@st.composite
def triplets(draw):
    """Three things with the same actions, which share a hand. One action may break the likeness."""
    names = st.sampled_from(["up{}", "wet{}", "hand"])
    facts = st.dictionaries(names, st.booleans(), min_size=1, max_size=2)
    parts = draw(st.lists(st.tuples(facts | st.just({}), facts, st.integers(0, 3)), max_size=5))
    parts.append(({"hand": False}, {"up{}": True, "hand": draw(st.booleans())}, 4))

    def of(thing, facts):
        return {name.format(thing): value for name, value in facts.items()}

    actions = [
        Action(f"a{n}{thing}", of(thing, pre), of(thing, effects), cost)
        for thing, (n, (pre, effects, cost)) in itertools.product("xyz", enumerate(parts))
    ]
    if draw(st.booleans()):
        actions.append(Action("odd", of("x", draw(facts)), of("y", draw(facts)), 1))
    start = {**of("x", draw(facts)), **of("z", draw(facts))}
    return Problem(start, Goal("goal", {f"up{thing}": True for thing in "xyz"}), actions)


def cuts_of(problem):
    compiled = Compiled(query_for(problem.goals[0], problem))
    space = StateSpace(compiled.domain, compiled.applicable, problem, mind_needs=False)
    relaxation = DeleteRelaxation(compiled.domain)
    return space, relaxation, LandmarkCut(compiled.domain, relaxation, space.start)


@contextmanager
def cuts_alone():
    """The plain search would win most races on problems this small."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schedule, "interleave", lambda informed, _: informed.search)
        patch.setattr(lazy_astar, "SYMMETRY_AT", 0)
        yield


@given(tangles(), st.lists(st.integers(0, 99), max_size=4))
def test_cuts_never_overestimate_whether_fresh_or_handed_on(problem, walk):
    space, relaxation, cuts = cuts_of(problem)
    state, partition = space.start, cuts.empty()
    for choice in [*walk, 0]:
        best = ExhaustivePlanner().plan(problem)
        partition = finish(cuts.extended(partition, state))
        if partition is None:
            assert not best
            return
        assert partition.total / relaxation.units_in_one <= (best.cost + 1e-6 if best else math.inf)
        assert min(partition.unspent, default=0) >= 0
        if not (moves := space.successors(state)):
            return
        number, _, state = moves[choice % len(moves)]
        partition = inherited(partition, relaxation.bit_of[number])
        _, after = problem.successor(problem.state, problem.bound_actions[number])
        problem = attrs.evolve(problem, state=after)


def test_cuts_add_up_separate_chains_and_count_a_shared_step_once():
    actions = [
        Action("wake", {}, {"awake": True}, 0.5),
        Action("stretch", {"awake": True}, {"up": True}, 0),
        Action("cook", {"up": True}, {"fed": True}, 2),
        Action("order", {"awake": True}, {"fed": True}, 3),
        Action("wash", {"up": True}, {"clean": True}, 4),
    ]
    space, relaxation, cuts = cuts_of(Problem({}, Goal("g", {"fed": True, "clean": True}), actions))
    assert finish(cuts.extended(cuts.empty(), space.start)).total / relaxation.units_in_one == 6.5


@given(tangles().map(lambda problem: [problem]) | ANY_PROBLEMS)
def test_the_search_by_cuts_gives_the_cost_of_the_reference(problems):
    planner = tuned(SWITCHES["escalation"])
    with cuts_alone():
        for problem in problems:
            assert_as_good(problem, planner.plan(problem), ExhaustivePlanner().plan(problem))


@settings(max_examples=50)
@given(tangles(), st.sampled_from([1.1, 2, 5]))
def test_a_weighted_search_by_cuts_keeps_its_bound(problem, weight):
    best = ExhaustivePlanner().plan(problem)
    with cuts_alone():
        found = tuned(SWITCHES["escalation"], weight=weight).plan(problem)
    assert bool(found) == bool(best)
    assert not best or found.cost <= weight * best.cost + 1e-6


@given(triplets())
def test_passing_over_twin_states_loses_no_cheapest_plan(problem):
    with cuts_alone():
        found = tuned(SWITCHES["escalation"]).plan(problem)
    assert_as_good(problem, found, ExhaustivePlanner().plan(problem))


def test_interchangeable_things_are_not_tried_in_every_order():
    crates = [f"crate{n}" for n in range(16)]
    actions = [Action(f"row_{side}", {}, {"boat": side}) for side in ("here", "there")]
    for crate, side in itertools.product(crates, ("here", "there")):
        ashore, aboard = {crate: side, "full": False}, {crate: "aboard", "full": True}
        actions.append(Action(f"load_{crate}_{side}", {"boat": side, **ashore}, aboard))
        actions.append(Action(f"land_{crate}_{side}", {"boat": side, **aboard}, ashore))
    start = dict.fromkeys([*crates, "boat"], "here")
    problem = Problem(start, Goal("across", dict.fromkeys(crates, "there")), actions)
    assert AStarPlanner(max_nodes=10_000).plan(problem).cost == 16 * 4 - 1


def test_cuts_solve_what_the_plain_search_cannot():
    actions = []
    for job, tool in itertools.product(range(12), "ab"):
        actions.append(Action(f"fetch_{tool}{job}", {}, {f"{tool}{job}": True}))
        actions.append(Action(f"use_{tool}{job}", {f"{tool}{job}": True}, {f"done{job}": True}))
    problem = Problem({}, Goal("all", {f"done{job}": True for job in range(12)}), actions)
    assert not tuned(NEVER, max_nodes=2000).plan(problem)
    assert AStarPlanner(max_nodes=2000).plan(problem).cost == 24


@pytest.mark.parametrize("order", [1, -1])
def test_the_search_whose_bound_rises_gets_most_of_the_work_but_not_all(order):
    def runner(bound_at):
        return Member(((n, bound_at(n)) for n in itertools.count(1)), lambda nodes, _: 100 * nodes)

    rising, stuck = runner(math.sqrt), runner(lambda _: 3)
    list(itertools.islice(interleave(*[rising, stuck][::order]), 5000))
    assert 100 < stuck.expanded < rising.expanded / 4
