"""Hard searches that count: the estimate never overshoots, and each proof is true."""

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
    Need,
    Problem,
    add,
    at_least,
    at_most,
    less_than,
    more_than,
)
from goap.model import Reason
from goap.planners.astar.cache import Compiled
from goap.planners.astar.compile.resources import resources_of
from goap.planners.astar.escalation.schedule import EscalationPoints
from goap.planners.astar.heuristics.landmarks import LandmarkHeuristic
from goap.planners.astar.heuristics.numeric import numeric_heuristic
from goap.planners.astar.planner import query_for
from goap.planners.astar.state_space import StateSpace
from goap.planners.astar.unsolvability.projection import is_unsolvable_without, unbounded_facts
from goap.planners.astar.unsolvability.state_equation import prove_infeasible
from goap.planners.budget import Meter
from goap.planners.pausing import finish
from tests.planners.strategies import related_problems
from tests.planners.test_against_reference import assert_as_good

GOODS = ["ore", "bar", "nail"]


def random_workshop(random):
    """Recipes with by-products, cycles, tools and places, in whole numbers or in tenths."""
    pick, unit = random.choice, random.choice([1, 1, 0.1])

    def amount(*options):
        return round(pick(options) * unit, 9)

    def recipe(name, product):
        pre = pick([{}, {"room": "a"}, {"room": "b"}, {"tool": True}])
        effects = {"tool": True} if product == "tool" else {product: add(amount(1, 1, 2, 3))}
        others = [good for good in GOODS if good != product]
        for good in random.sample(others, pick([0, 1, 1, 2])):
            size = amount(1, 1, 2)
            effects[good] = add(pick([-size] * 5 + [size, 0]))
            test = pick([at_least(size)] * 6 + [more_than(0), size, less_than(amount(3)), None])
            pre |= {} if test is None else {good: test}
        return Action(name, pre, effects, pick([0, 0.3, 1, 2, 5]))

    products = [*GOODS, "tool", *random.choices(GOODS, k=pick([0, 1, 3]))]
    actions = [recipe(f"make{n}", product) for n, product in enumerate(products)]
    actions += [Action(f"to_{b}", {"room": a}, {"room": b}, pick([1, 3])) for a, b in ("ab", "ba")]
    tests = [at_least, at_least, at_least, more_than, at_most, lambda value: value]
    goal = {good: pick(tests)(amount(1, 2, 4)) for good in random.sample(GOODS, pick([1, 2]))}
    goal |= pick([{}, {"room": "a"}, {"tool": True}])
    start = {good: amount(0, 0, 1, 3) for good in GOODS} | {"room": "a", "tool": False}
    bounds = {good: (amount(0, 0, -1), amount(4, 5, 4.5)) for good in GOODS}
    return [Problem(start, Goal("order", goal), actions, bounds=bounds)]


PROBLEMS = st.one_of(
    st.randoms(use_true_random=True).map(random_workshop),
    related_problems(functions=True, targets=True) | related_problems(needs=True),
)


def space_of(problem):
    compiled = Compiled(query_for(problem.goals[0], problem))
    return StateSpace(compiled.domain, compiled.applicable, problem, mind_needs=False)


def true_costs(space):
    """The cheapest cost to the goal from every state that can be reached."""
    states, ways_in = [space.start], {space.start: []}
    for state in states:
        for _, cost, after in space.successors(state):
            if after not in ways_in:
                states.append(after)
            ways_in.setdefault(after, []).append((state, cost))
    goal = space.domain.goal
    costs = {state: 0 if state & goal == goal else math.inf for state in states}
    changed = [state for state in states if not costs[state]]
    for state in changed:
        for before, cost in ways_in[state]:
            if costs[state] + cost < costs[before]:
                costs[before] = costs[state] + cost
                changed.append(before)
    return costs


@pytest.mark.parametrize("work", [None, 20])
@given(PROBLEMS)
def test_no_state_is_overestimated_and_no_proof_is_false(work, problems):
    space = space_of(problems[0])
    resources, costs = resources_of(space.domain, problems[0].state), true_costs(space)
    with pytest.MonkeyPatch.context() as patch:
        if work:
            patch.setattr("goap.planners.astar.heuristics.resource_abstraction.MAX_WORK", work)
        estimate = numeric_heuristic(space, resources, lambda _: 0)
        assert all(estimate(state) <= cost + 1e-9 for state, cost in costs.items())
    landmarks = LandmarkHeuristic(space.domain, Meter()).unmet(space.start)
    if finish(prove_infeasible(space.domain, resources, landmarks, space.start)):
        assert costs[space.start] == math.inf


@settings(max_examples=settings().max_examples // 2)
@given(PROBLEMS, st.sampled_from([0, 2]))
def test_escalation_keeps_the_reference_cost_or_the_weighted_bound(problems, node):
    exact, hasty = AStarPlanner(), AStarPlanner(weight=2)
    exact._thresholds = hasty._thresholds = EscalationPoints(math.inf, node, math.inf, math.inf)
    for problem in problems[:2]:
        best, rough = ExhaustivePlanner().plan(problem), hasty.plan(problem)
        assert_as_good(problem, exact.plan(problem), best)
        assert bool(rough) == bool(best)
        if best and not problem.needs:
            assert rough.cost <= 2 * best.cost + 1e-9


def craft(name, place, cost, **changes):
    pre = {good: at_least(-change) for good, change in changes.items() if change < 0}
    effects = {good: add(change) for good, change in changes.items()}
    return Action(name, {"room": place, **pre}, effects, cost)


def boatyard(boats, **start):
    """Logs and sand never run out, so there is no end to the states."""
    actions = [
        *[Action(f"to_{room}", {}, {"room": room}, 4) for room in ("yard", "wood", "shore")],
        craft("fell", "wood", 2, logs=1),
        craft("saw", "yard", 1, logs=-1, boards=3),
        craft("dig", "shore", 1, sand=1),
        craft("salvage", "shore", 1, wrecks=-1, nails=2),
        craft("buy", "yard", 1, coins=-2, nails=1),
        craft("build", "yard", 5, boards=-7, nails=-3, sand=-2, boats=1),
    ]
    return Problem({"room": "yard", **start}, Goal("fleet", {"boats": at_least(boats)}), actions)


def test_the_estimate_counts_batches_ingredients_and_walks():
    problem = boatyard(4, wrecks=6)
    space = space_of(problem)
    cheapest = 4 * 5 + 10 * (2 + 1) + 8 + 6 + 3 * 4
    estimate = numeric_heuristic(space, resources_of(space.domain, problem.state), lambda _: 0)
    assert estimate(space.start) == cheapest
    plan = AStarPlanner(max_nodes=5000).plan(problem)
    assert plan.cost == cheapest


@pytest.mark.parametrize(("coins", "possible"), [(3, False), (4, True)])
def test_supplies_that_fall_just_short_are_proved_to(coins, possible):
    found = AStarPlanner(max_nodes=5000).plan(boatyard(2, wrecks=2, coins=coins))
    assert bool(found) == possible
    assert possible or found.reason == Reason.UNREACHABLE


def test_a_bound_that_forgives_a_debt_is_no_shortage():
    problem = boatyard(1, coins=0)
    on_credit = Action("borrow", {}, {"coins": add(-2), "nails": add(1)}, 1)
    problem = attrs.evolve(problem, actions=[*problem.actions, on_credit], bounds={"coins": (0, 9)})
    assert AStarPlanner().plan(problem)


def result_of(steps):
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


@given(PROBLEMS, st.sets(st.sampled_from([*GOODS, "wood", "water"])))
def test_a_proof_with_plenty_is_true_whichever_numbers_are_left_out(problems, names):
    space = space_of(problems[0])
    extra = {fact for name, fact in space.domain.facts.items() if name in names}
    if result_of(is_unsolvable_without(space, finish(unbounded_facts(space.domain)) | extra)):
        assert true_costs(space)[space.start] == math.inf


def test_only_what_never_runs_out_is_endless():
    problem = boatyard(1, wrecks=2, coins=5)
    assert {f.name for f in finish(unbounded_facts(space_of(problem).domain))} == {
        "logs",
        "boards",
        "sand",
    }


@pytest.mark.parametrize(("weight", "possible"), [(7, False), (8, True)])
def test_a_finite_puzzle_beside_an_endless_supply_is_settled(weight, possible):
    """Threes and fives make eight but not seven, although fractions of them would balance."""
    actions = [
        craft("fell", "yard", 1, logs=1),
        craft("dig", "yard", 1, sand=1),
        craft("small", "yard", 1, logs=-9, sand=-9, ballast=3),
        craft("large", "yard", 1, logs=-9, sand=-9, ballast=5),
    ]
    problem = Problem({"room": "yard"}, Goal("trim", {"ballast": weight}), actions)
    found = AStarPlanner(max_nodes=5000).plan(problem)
    assert bool(found) == possible
    assert possible or found.reason == Reason.UNREACHABLE


def test_even_steps_are_proved_never_to_reach_an_odd_number():
    actions = [Action("up", {}, {"n": add(2)}), Action("down", {}, {"n": add(-2)})]
    found = AStarPlanner().plan(Problem({}, Goal("odd", {"n": 1}), actions))
    assert found.reason == Reason.UNREACHABLE


def test_adding_to_a_need_in_no_time_still_comes_under_the_rule():
    actions = [
        Action("strain", {}, {"done": True, "hunger": add(2)}, 1, duration=0),
        Action("hire", {}, {"done": True}, 5, duration=0),
    ]
    goal = Goal("work", {"done": True, "hunger": at_least(1)})
    problem = Problem({"hunger": 3}, goal, actions, needs=[Need("hunger", 1, 4)])
    assert AStarPlanner().plan(problem).cost == ExhaustivePlanner().plan(problem).cost == 5


@pytest.mark.parametrize(("start", "wage", "shifts"), [(2e6, 0.099999996, 10), (1e13, 0.06, 10)])
def test_a_number_too_large_for_its_decimals_is_not_taken_as_exact(start, wage, shifts):
    """Rounding each sum up makes these wages come to more than they would on paper."""
    work = Action("work", {"shifts": at_least(1)}, {"shifts": add(-1), "gold": add(wage)})
    goal = Goal("save", {"gold": at_least(start + math.ceil(wage * shifts - 1e-9))})
    problem = Problem({"gold": start, "shifts": shifts}, goal, [work])
    planner = AStarPlanner()
    planner._thresholds = EscalationPoints(math.inf, 0, math.inf, math.inf)
    assert ExhaustivePlanner().plan(problem).cost == shifts
    assert planner.plan(problem)


def test_a_vast_supply_counted_in_tiny_steps_does_not_overflow():
    sip = Action("sip", {"sea": at_least(1)}, {"sea": add(-1e-9), "sips": add(1)})
    problem = Problem({"sea": 9e299}, Goal("drink", {"sips": at_least(300)}), [sip])
    assert AStarPlanner().plan(problem).cost == 300
