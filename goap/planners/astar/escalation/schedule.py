"""When a search gets each proof and each stronger heuristic. Most end before they get any.

The constants were set by hand, with no recorded sweep. Each names the part of `benchmarks.speed`,
or the `benchmarks.memory` case, by which to judge a change.
"""

from collections.abc import Generator
from functools import partial
from typing import NamedTuple

from goap.planners.astar.cache import Compiled
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.resources import Resource, resources_in_steps
from goap.planners.astar.compile.successor_generator import FEW_OPERATORS
from goap.planners.astar.escalation.lazy_astar import lazy_astar
from goap.planners.astar.escalation.portfolio import Member, interleave
from goap.planners.astar.escalation.race import race
from goap.planners.astar.heuristics.critical_path import CriticalPath, applies_to
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.astar.heuristics.errands import NO_ERRANDS, ErrandBounds, errand_bounds
from goap.planners.astar.heuristics.lm_cut import LandmarkCut
from goap.planners.astar.heuristics.numeric import numeric_in_steps
from goap.planners.astar.heuristics.operator_counting import counted_plan, order_adds_cost
from goap.planners.astar.heuristics.perimeter import Perimeter, ShortPerimeter
from goap.planners.astar.heuristics.straight_line import with_straight_line
from goap.planners.astar.lazy_walks import astar_with_lazy_walks, has_least_walks
from goap.planners.astar.search import Heuristic, Searching, astar
from goap.planners.astar.state_space import StateSpace
from goap.planners.astar.unsolvability.intervals import prove_out_of_reach
from goap.planners.astar.unsolvability.projection import is_unsolvable_without, unbounded_facts
from goap.planners.astar.unsolvability.state_equation import prove_infeasible
from goap.planners.pausing import Pausable, when_ready

MAX_TABLE_SIZE = 200_000_000  # conditions × operators, for the perimeter and LM-cut: chain
MAX_NUMERIC_SIZE = 200_000  # the same, for the numeric heuristic and proofs: thresholds
MAX_RESOURCE_SIZE = 2_000_000  # conditions × resources, for the numeric heuristic: wide
NODES_PER_PROOF_STEP = 8  # crafting
ERRANDS_RAMP = 500  # nodes: the shop's slowest decisions, against `benchmarks.frames`, gather
LM_CUT_SHARE = 0.6  # of the search's bound, for LM-cut to be run among numbers: `benchmarks.pddl`


class EscalationPoints(NamedTuple):
    """The nodes expanded after which each technique starts."""

    proof: float = 24  # the interval proof: crafting
    escalation: float = 200  # LM-cut, or the numeric heuristic and proofs: competition, crafting
    perimeter: float = 150  # the perimeter, by the nodes of all the query's searches: combat
    short_perimeter: float = 10  # one that stops at the start state, and is not kept: first-plan
    numeric_lm_cut: float = 500  # LM-cut among numbers, counted from `escalation`: crafting


class WorkRates:
    """Estimates a search's work, in the units of `MAX_WORK`: branching, chain, thresholds."""

    def __init__(self, domain: Domain) -> None:
        on_conditions, on_operators = domain.width / 8_000, len(domain.operators) / 40_000
        row = 0 if domain.plain else 1 + len(domain.slotted) / 20
        self._per_expansion = domain.width / 8 * (0.05 + on_operators)
        self._per_move = 0.3 + on_conditions + on_operators + row
        self._per_landmark = 0.1 + on_conditions

    def work(self, expanded: int, moves: int, stored: int, landmarks: int) -> float:
        per_state = landmarks * self._per_landmark
        return expanded * self._per_expansion + moves * self._per_move + stored * per_state


def scheduled_search(
    space: StateSpace, compiled: Compiled, weight: float, thresholds: EscalationPoints
) -> Searching:
    """A* with the landmark heuristic, which is replaced or joined at each of the `thresholds`."""
    perimeter = compiled.tables.get(Perimeter)
    descent = perimeter and perimeter.exact_descent(space.start)
    return descent or _escalating(space, compiled, weight, thresholds)


def _escalating(
    space: StateSpace, compiled: Compiled, weight: float, thresholds: EscalationPoints
) -> Searching:
    proof_at, escalate_at, perimeter_at, short_perimeter_at, lm_cut_after = thresholds
    floor: Heuristic = compiled.estimate
    if space.domain.walks and applies_to(space.problem):
        critical_path = yield from CriticalPath.in_steps(space)
        floor = partial(_higher, critical_path.estimate, compiled.estimate)
        search = _best_first(space, compiled, floor, weight)
    elif compiled.expanded < perimeter_at or _size(space) > MAX_TABLE_SIZE:
        search = _astar(space, compiled, compiled.landmarks.estimate, weight)
    else:
        perimeter = compiled.tables.get(Perimeter) or (
            yield from compiled.table_in_steps(Perimeter)
        )
        estimate = perimeter.estimate if perimeter.is_whole else compiled.estimate
        search = perimeter.exact_descent(space.start) or _astar(space, compiled, estimate, weight)
    expanded = 0
    try:
        while True:
            while not isinstance(progress := next(search), tuple):
                yield progress
            if expanded == proof_at and (
                yield from prove_out_of_reach(space.domain, space.problem.state)
            ):
                return None
            yield progress
            if expanded == short_perimeter_at:
                search = (yield from _short_perimeter(space, compiled)) or search
            if expanded == perimeter_at and compiled.is_cold_view:
                search = (yield from _whole_perimeter(space, compiled)) or search
            if expanded == escalate_at:
                escalate = partial(_escalate, search, space, compiled, floor, weight)
                errands = errand_bounds(space, compiled.landmarks)
                search = race(search, errands, escalate, ramp_nodes=ERRANDS_RAMP)
            if expanded == escalate_at + lm_cut_after and (
                yield from _suits_lm_cut(space, compiled, progress[1] / weight)
            ):
                search = _escalate_propositional(search, space, compiled, weight)
            expanded += 1
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def _astar(
    space: StateSpace,
    compiled: Compiled,
    estimate: Heuristic,
    weight: float,
    errands: ErrandBounds = NO_ERRANDS,
) -> Searching:
    estimate = yield from with_straight_line(space, compiled.landmarks, estimate)
    return (yield from _best_first(space, compiled, errands.raising(estimate), weight))


def _best_first(
    space: StateSpace, compiled: Compiled, estimate: Heuristic, weight: float
) -> Searching:
    if space.domain.walks and has_least_walks(space.problem):
        return astar_with_lazy_walks(space, compiled.landmarks, estimate, weight)
    return astar(space, estimate, weight)


def _higher(one: Heuristic, other: Heuristic, state: int) -> float:
    return max(one(state), other(state))


def _size(space: StateSpace) -> int:
    return space.domain.width * len(space.domain.operators)


def _short_perimeter(space: StateSpace, compiled: Compiled) -> Pausable[Searching | None]:
    """The plan, if the domain is small and a short backward search reaches the start."""
    domain = space.domain
    if not domain.plain or len(domain.operators) > FEW_OPERATORS or Perimeter in compiled.tables:
        return None
    if compiled.is_cold_view:  # it never gets the whole one at once, so this one is worth keeping
        return (yield from compiled.table_in_steps(ShortPerimeter)).exact_descent(space.start)
    perimeter = yield from Perimeter.in_steps(domain, until=space.start)
    compiled.expanded += perimeter.size
    return perimeter.exact_descent(space.start)


def _whole_perimeter(space: StateSpace, compiled: Compiled) -> Pausable[Searching | None]:
    """The plan, if the perimeter is exact and reaches the start."""
    if not space.domain.plain or _size(space) > MAX_TABLE_SIZE:
        return None
    return (yield from compiled.table_in_steps(Perimeter)).exact_descent(space.start)


def _escalate(
    search: Searching,
    space: StateSpace,
    compiled: Compiled,
    floor: Heuristic,
    weight: float,
    errands: ErrandBounds,
) -> Searching:
    """Restart with any bounds on errands, and add the heuristics that suit the domain."""
    of_actions = compiled.estimate(space.start)
    with_walks = errands.raising(compiled.estimate)(space.start)
    if with_walks < (yield from when_ready(floor, space.start)):
        errands = errands._replace(tree=None)
    elif any(errands):
        floor = compiled.estimate  # a tree is added to it, so it must count no walks
    if any(errands):
        search.close()
        search = _astar(space, compiled, floor, weight, errands)
    if any(operator.adds for operator in space.domain.operators):
        search = _escalate_numeric(search, space, compiled, floor, weight, errands)
    elif with_walks <= 2 * of_actions:  # or walks are most of the cost, and LM-cut counts none
        search = _escalate_propositional(search, space, compiled, weight)
    return (yield from search)


def _escalate_propositional(
    search: Searching, space: StateSpace, compiled: Compiled, weight: float
) -> Searching:
    """Run A* with LM-cut beside `search`. The rates of work are judged by `competition`."""
    if space.domain.relief_is_better or _size(space) > MAX_TABLE_SIZE:
        return (yield from search)  # needs call for dominance pruning, which only it has
    operators = len(space.domain.operators)
    space.set_aside(operators * (operators // 2 + 3 * space.domain.width) // 7)
    relaxation = yield from compiled.table_in_steps(DeleteRelaxation)
    lm_cut = yield from LandmarkCut.in_steps(space.domain, relaxation, space.start)
    informed = lazy_astar(space, compiled, lm_cut, weight)
    per_pass = relaxation.work_per_pass
    portfolio = interleave(
        Member(informed, lambda nodes, stored: 6 * nodes + 2 * stored + per_pass * lm_cut.passes),
        Member(search, lambda nodes, stored: 6 * nodes + 2 * stored),
    )
    return (yield from portfolio)


def _suits_lm_cut(space: StateSpace, compiled: Compiled, bound: float) -> Pausable[bool]:
    """Whether numbers play a small part in a numeric problem, as fuel does in a delivery.

    LM-cut counts no amounts, so that is when it comes near the `bound` that the search has reached.
    """
    domain = space.domain
    if domain.walks or domain.needs or _size(space) > MAX_TABLE_SIZE:
        return False
    if domain.goal & ~domain.boolean_conditions() or not any(op.adds for op in domain.operators):
        return False
    relaxation = yield from compiled.table_in_steps(DeleteRelaxation)
    lm_cut = yield from LandmarkCut.in_steps(domain, relaxation, space.start)
    cuts = yield from lm_cut.extended(lm_cut.empty(), space.start)
    return cuts is None or cuts.total / relaxation.units_in_one >= LM_CUT_SHARE * bound


def _escalate_numeric(
    search: Searching,
    space: StateSpace,
    compiled: Compiled,
    floor: Heuristic,
    weight: float,
    errands: ErrandBounds,
) -> Searching:
    """Try the numeric proofs, and race the search against operator counting."""
    if _size(space) > MAX_NUMERIC_SIZE:
        return (yield from search)
    domain, start = space.domain, space.start
    resources = yield from resources_in_steps(domain, space.problem.state)
    landmarks = compiled.landmarks.unmet(start)
    if (yield from prove_infeasible(domain, resources, landmarks, start)):
        return None
    search = _with_numeric_heuristic(search, space, compiled, floor, weight, errands, resources)
    counting = counted_plan(space, resources, landmarks)
    then = partial(_unless_found, search)
    return (yield from race(search, counting, then, is_long_shot=order_adds_cost(domain)))


def _unless_found(search: Searching, path: list[int] | None) -> Searching:
    return (yield from search) if path is None else path


def _with_numeric_heuristic(
    search: Searching,
    space: StateSpace,
    compiled: Compiled,
    floor: Heuristic,
    weight: float,
    errands: ErrandBounds,
    resources: list[Resource],
) -> Searching:
    """Restart with the numeric heuristic, if its estimate is higher."""
    domain, start = space.domain, space.start
    # The relaxation already follows every number exactly.
    if errands.relaxation is None and len(resources) * domain.width <= MAX_RESOURCE_SIZE:
        estimate = yield from numeric_in_steps(space, resources, floor)
        if (yield from when_ready(estimate, start)) > floor(start):
            search.close()
            search = _astar(space, compiled, estimate, weight, errands)
    if unbounded := (yield from unbounded_facts(domain)):
        search = _alongside(search, is_unsolvable_without(space, unbounded))
    return (yield from search)


def _alongside(search: Searching, proof: Generator[float | None, None, bool]) -> Searching:
    """Give `proof` a small share of the work, and stop the search if it succeeds."""
    while True:
        try:
            for _ in range(NODES_PER_PROOF_STEP):
                while not isinstance(progress := next(search), tuple):
                    yield progress
                yield progress
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        try:
            while (work := next(proof)) is not None:
                yield work
        except StopIteration as end:
            return None if end.value else (yield from search)
