"""The A* planner: for each goal, compile, search and check the budget."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import partial
from time import perf_counter

from goap.errors import ModelError
from goap.model import Goal, NoPlan, Plan, Problem, Reason, State, Step
from goap.model.doors import STANDS_AT
from goap.model.places import AT
from goap.model.reachability import is_shut_out
from goap.model.values import as_number
from goap.planners.astar.any_of import BudgetedSearch, cheapest_of
from goap.planners.astar.cache import Cache, ColdView, CompiledCache
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.need_constraints import need_constrained
from goap.planners.astar.compile.relevance import DoorQuery, Query
from goap.planners.astar.escalation.schedule import EscalationPoints, WorkRates, scheduled_search
from goap.planners.astar.heuristics import critical_path
from goap.planners.astar.pruning.chains import cheapest_chain, may_be_chain
from goap.planners.astar.pruning.watched_reads import MAX_RESTARTS, ReadsChanged, WatchingSpace
from goap.planners.astar.replay import actions_of, replayed
from goap.planners.astar.state_space import StateSpace
from goap.planners.astar.unsolvability.intervals import prove_out_of_reach
from goap.planners.astar.walks import OTHER_WALK
from goap.planners.budget import Budget, BudgetExceeded
from goap.planners.goal_order import GoalResult, Planning, try_goals
from goap.planners.pausing import STRIDE, Pausable, finish, mapped
from goap.planners.sliced_search import Outdated, Search

MAX_NODES = 500_000  # `benchmarks.memory` checks that this many stay under a gigabyte
FREED_AT_ONCE = 2_000  # the moves of a search that is too small to free in steps
FEW_ALTERNATIVES = 8
"""Up to here each of a goal's alternatives has its own search, and beyond they are compiled into
one, which has a weaker heuristic but shares its states. A plain choice."""


class AStarPlanner:
    """Finds a cheapest plan. Keep one and reuse it: it remembers what it has compiled.

    Each search may expand `max_nodes` states, and each call may take `timeout` seconds. With a
    `weight` above 1 it looks at fewer states, and a plan costs at most `weight` times the least.
    Threads may share one. If a timeout ends its compiling, the next call carries that on.
    """

    _thresholds = EscalationPoints()

    def __init__(
        self, *, max_nodes: int = MAX_NODES, timeout: float | None = None, weight: float = 1
    ) -> None:
        if as_number(weight, "the weight") < 1:
            raise ModelError(f"the weight must be 1 or more, not {weight!r}")
        self.budget = Budget(max_nodes, timeout)
        self.weight = weight
        self._compiled = CompiledCache()

    def plan(self, problem: Problem) -> Plan | NoPlan:
        """Plan for the most urgent unmet goal that has a plan."""
        began = perf_counter()
        return finish(self._begin(problem, lambda: perf_counter() - began))

    def start(self, problem: Problem) -> Search:
        """Begin what `plan` does, to be run a slice at a time. Only slices count as time."""
        return Search(partial(self._begin, problem))

    def _begin(self, problem: Problem, elapsed: Callable[[], float]) -> Planning:
        if problem.repeatable:  # its actions are seldom used again, so splitting would not pay
            return self._planning(problem, elapsed, ColdView(self._compiled))
        if problem.bound_actions.lookup.has_conditional_effects and problem.doors is None:
            return self._planning_split(problem, elapsed)
        return self._planning(problem, elapsed, self._compiled)

    def _planning_split(self, problem: Problem, elapsed: Callable[[], float]) -> Planning:
        split = yield from self._compiled.split(problem.bound_actions)
        with closing(self._planning(split.problem(problem), elapsed, self._compiled)) as planning:
            try:
                while True:
                    yielded = next(planning)
                    yield split.rejoined(yielded, problem) if isinstance(yielded, Plan) else yielded
            except StopIteration as end:
                result: Plan | NoPlan = end.value
        return split.rejoined(result, problem) if isinstance(result, Plan) else result

    def _planning(self, problem: Problem, elapsed: Callable[[], float], cache: Cache) -> Planning:
        search = partial(self._plan_for, problem, elapsed, cache)
        return try_goals(problem, search, elapsed, self.weight)

    def _plan_for(
        self, problem: Problem, elapsed: Callable[[], float], cache: Cache, goal: Goal
    ) -> Generator[object, None, GoalResult]:
        try:
            if may_be_chain(goal, problem):
                steps = yield from self.budget.in_time(cheapest_chain(goal, problem), elapsed)
                if steps and len(steps) <= self.budget.max_nodes:
                    for _ in steps:
                        yield None  # each counts as one node
                    return GoalResult(steps, len(steps), math.inf)
            doors = None
            if problem.doors is not None:
                if (yield from self.budget.in_time(is_shut_out(goal, problem), elapsed)):
                    return GoalResult(Reason.UNREACHABLE, 0)
                doors = yield from self.budget.in_time(_door_query(problem), elapsed)
        except BudgetExceeded:
            return GoalResult(Reason.BUDGET, 0)
        return (yield from self._solve(_query(goal, problem, doors), problem, elapsed, cache))

    def _solve(
        self, query: Query, problem: Problem, elapsed: Callable[[], float], cache: Cache
    ) -> Generator[object, None, GoalResult]:
        # The unconstrained search comes first, as it can mostly ignore needs. If its plan keeps
        # the rule on needs anyway, that is also the cheapest need-constrained plan.
        search = self._search_for(query, problem)
        path, expanded = yield from search(query, problem, elapsed, cache, mind_needs=False)
        if path is Reason.UNREACHABLE or not problem.needs:
            return GoalResult((yield from priced(path, problem)), expanded)
        if not isinstance(path, Reason) and (
            steps := (yield from replayed(actions_of(path, problem), problem, mind_needs=True))
        ):
            return GoalResult(steps, expanded)
        with suppress(BudgetExceeded):
            query = yield from self.budget.in_time(need_constrained(query, problem), elapsed)
            constrained, more = yield from search(query, problem, elapsed, cache, mind_needs=True)
            path = path if isinstance(constrained, Reason) else constrained
            expanded += more
        return GoalResult((yield from priced(path, problem)), expanded)

    def _search_for(self, query: Query, problem: Problem) -> Callable[..., BudgetedSearch]:
        return self._search_each if _is_best_split(query, problem) else self._search

    def _search_each(
        self,
        query: Query,
        problem: Problem,
        elapsed: Callable[[], float],
        cache: Cache,
        *,
        mind_needs: bool,
    ) -> BudgetedSearch:
        queries = [query._replace(goal=each, or_else=()) for each in (query.goal, *query.or_else)]
        search = partial(self._search, mind_needs=mind_needs, domains=len(queries))
        return cheapest_of(
            [search(each, problem, elapsed, cache) for each in queries],
            partial(_cost_of, problem),
            max_nodes=self.budget.max_nodes,
            max_work=self.budget.max_work(MAX_NODES),
            max_bytes=self.budget.max_bytes(MAX_NODES),
        )

    def _search(
        self,
        query: Query,
        problem: Problem,
        elapsed: Callable[[], float],
        cache: Cache,
        *,
        mind_needs: bool,
        domains: int = 1,
        restarts: int = 0,
        expanded: int = 0,
    ) -> BudgetedSearch:
        """Compile, then search within the budget. Gives the result and the nodes expanded.

        Its domain is one of so many `domains` that must fit in the memory together.
        """
        max_nodes, timeout = self.budget.max_nodes, self.budget.timeout
        max_bytes, max_work = self.budget.max_bytes(MAX_NODES), self.budget.max_work(MAX_NODES)
        room = max_bytes // domains
        try:
            compiled = cache.get(query) or (
                yield from self.budget.in_time(cache.compiled(query, room, max_work), elapsed)
            )
        except BudgetExceeded:
            return Reason.BUDGET, expanded
        domain, earlier, restart = compiled.domain, expanded, None
        watch_at = self._thresholds.escalation if domain.reads_everything and not restarts else -1
        rates, landmarks = compiled.table(WorkRates), compiled.landmarks.count
        if not compiled.expanded and len(domain.facts) > STRIDE:
            yield from _evaluate_start(domain, problem.state)
        parts = domain, compiled.applicable, problem, mind_needs, max_bytes
        assumed = query.assumed_reads
        space = StateSpace(*parts) if assumed is None else WatchingSpace(assumed, *parts)
        space.work_per_move += landmarks / 4
        search = scheduled_search(space, compiled, self.weight, self._thresholds)
        try:
            while True:
                while not isinstance(progress := next(search), tuple):
                    yield progress
                    if timeout is not None and elapsed() > timeout:
                        raise BudgetExceeded
                stored, bound = progress
                moves = space.moves_tried
                work = moves and rates.work(expanded, moves, stored, landmarks)
                if (
                    expanded == max_nodes
                    or stored > space.max_stored
                    or work > max_work
                    or (timeout is not None and elapsed() > timeout)
                ):
                    raise BudgetExceeded
                if expanded == watch_at:
                    raise ReadsChanged(frozenset())
                yield bound, work, stored, space
                expanded += 1
        except StopIteration as end:
            found: list[int] | Reason = Reason.UNREACHABLE
            if end.value is not None:
                found = end.value[:-1] if query.or_else else end.value  # see `Domain`
        except BudgetExceeded:  # a search that ends before its scheduled proof still gets it
            found = Reason.BUDGET
            with suppress(BudgetExceeded):
                proof = self.budget.in_time(prove_out_of_reach(domain, problem.state), elapsed)
                if expanded <= self._thresholds.proof and (yield from proof):
                    found = Reason.UNREACHABLE
        except ReadsChanged as signal:
            restart = query._replace(
                assumed_reads=signal.facts if restarts < MAX_RESTARTS else None
            )
        except BaseException:
            space.held.clear()
            raise
        finally:
            compiled.expanded += expanded - earlier
        if space.moves_tried > FREED_AT_ONCE:
            yield from space.free()
        space.held.clear()
        if restart is not None:
            again = partial(self._search, restart, problem, elapsed, cache, mind_needs=mind_needs)
            return (yield from again(domains=domains, restarts=restarts + 1, expanded=expanded))
        return found, expanded


def _is_best_split(query: Query, problem: Problem) -> bool:
    """The critical path tells alternatives apart within one search, unless they are of numbers."""
    if not 0 < len(query.or_else) < FEW_ALTERNATIVES:
        return False
    counts = any(c.kind is float for each in (query.goal, *query.or_else) for c in each.values())
    return counts or not critical_path.applies_to(problem)


def query_for(goal: Goal, problem: Problem) -> Query:
    """The query for reaching `goal`, with no constraints on needs."""
    return _query(goal, problem, None if problem.doors is None else finish(_door_query(problem)))


def _query(goal: Goal, problem: Problem, doors: DoorQuery | None) -> Query:
    direct_speed: float | None = math.inf
    if problem.detours:
        direct_speed = (
            problem.speed if problem.distance is math.dist and not problem.doors else None
        )
    needs = tuple([(need.fact, need.sign) for need in problem.needs]) if problem.needs else ()
    actions, bounds = problem.bound_actions, problem.bounds
    return Query(actions, goal.conditions, goal.or_else, bounds, needs, direct_speed, (), (), doors)


def _door_query(problem: Problem) -> Pausable[DoorQuery]:
    """A way between two targets needs no door that is not on a way from the start to one."""
    doors, actions = problem.doors, problem.bound_actions
    assert doors is not None
    start = problem.start_of_walk(problem.state[AT], problem.state[STANDS_AT])
    if start is None or actions.lookup.moves_without_walking:
        every_door = (1 << len(doors.conditions)) - 1
        return DoorQuery(doors.conditions, tuple(every_door if a.place else 0 for a in actions))
    on_the_way = []
    for action in actions:
        on_the_way.append(0 if action.place is None else doors.on_the_way(start, action))
        if action.place is not None:
            yield OTHER_WALK
    return DoorQuery(doors.conditions, tuple(on_the_way))


def _evaluate_start(domain: Domain, start: State) -> Pausable[list[int]]:
    """Fill the facts' memos, which packing a wide state for the first time would do at once."""
    return mapped(lambda fact: fact.bits_for[start[fact.name]], list(domain.facts.values()), 2)


def _cost_of(problem: Problem, path: list[int]) -> Pausable[float]:
    steps = yield from priced(path, problem)
    assert not isinstance(steps, Reason)
    return sum(step.cost for step in steps)


def priced(path: list[int] | Reason, problem: Problem) -> Pausable[Sequence[Step] | Reason]:
    """Turn the numbers of actions into steps."""
    if isinstance(path, Reason):
        return path
    fixed_step = problem.bound_actions.lookup.fixed_step
    fixed = (
        map(fixed_step, path) if len(path) < STRIDE else (yield from mapped(fixed_step, path, 1))
    )
    steps = list(filter(None, fixed))
    if len(steps) == len(path):
        return steps
    taken = yield from replayed(actions_of(path, problem), problem, mind_needs=False)
    if taken is None:
        raise Outdated(
            "a plan failed when taken again: a when= check, computed effect or distance"
            " gave two answers to one question, but these functions must be pure"
        )
    return taken
