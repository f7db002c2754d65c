"""The anytime planner: for each goal, run the searches and hand on each better plan."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial

from goap.model import Goal, NoPlan, Problem, Reason, Step
from goap.planners.anytime.memory import BudgetShare, shares_of
from goap.planners.anytime.operators import OperatorTables
from goap.planners.anytime.portfolio import Portfolio
from goap.planners.anytime.task import SearchTask
from goap.planners.astar import planner as astar
from goap.planners.astar.any_of import BudgetedSearch
from goap.planners.astar.cache import Cache
from goap.planners.astar.compile.need_constraints import need_constrained
from goap.planners.astar.compile.relevance import Query
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.astar.replay import actions_of, replayed
from goap.planners.astar.state_space import StateSpace
from goap.planners.budget import Budget, BudgetExceeded
from goap.planners.goal_order import GoalResult, Planning, plan_of, try_goals
from goap.planners.pausing import Pausable

MAX_NODES = 20_000  # a second or two of improving: see `benchmarks.anytime`
FAVOUR = 4  # how many times as much work the search that keeps the rule on needs gets
_ROUNDING = 1e-8


class AnytimePlanner(astar.AStarPlanner):
    """Finds some plan early, and improves it until it is proved cheapest or the budget ends.

    A search from `start` has the best plan so far as `best`. Each search may take `max_nodes`
    nodes, and each call `timeout` seconds. Threads may share one.
    """

    def __init__(self, *, max_nodes: int = MAX_NODES, timeout: float | None = None) -> None:
        super().__init__(max_nodes=max_nodes, timeout=timeout)

    def _planning(self, problem: Problem, elapsed: Callable[[], float], cache: Cache) -> Planning:
        failures: list[NoPlan] = []

        def search(goal: Goal) -> Generator[object, None, GoalResult]:
            planning = self._plan_for(problem, elapsed, cache, goal)
            try:
                while True:
                    if isinstance(yielded := next(planning), GoalResult):
                        yielded = plan_of(yielded, goal, failures, elapsed())
                    yield yielded
            except StopIteration as end:
                result: GoalResult = end.value
            if isinstance(result.found, Reason):
                failures.append(NoPlan(result.found, goal, expanded=result.expanded))
            return result

        return try_goals(problem, search, elapsed)

    def _solve(
        self, query: Query, problem: Problem, elapsed: Callable[[], float], cache: Cache
    ) -> Generator[object, None, GoalResult]:
        """Yields a `GoalResult` whenever the plan or its bound is better.

        As in A*, the search ignores needs unless its plan breaks the rule on them. A second then
        runs beside it, and the first one's plan is used only if that finds none.
        """
        begin = partial(self._portfolio, problem, elapsed, cache)
        free = yield from self._in_budget(begin(query, mind_needs=False), elapsed)
        if free is None:
            if cache.get(query) is None:
                return GoalResult(Reason.BUDGET, 0)
            # There was no room or no time for the tables, and A* needs none.
            found, expanded, _ = yield from super()._solve(query, problem, elapsed, cache)
            return GoalResult(found, expanded, math.inf)
        portfolios, may_constrain = [free], bool(problem.needs)
        best = GoalResult(Reason.BUDGET, 0)
        while running := [each for each in portfolios if each.is_running]:
            active = min(running, key=lambda each: each.work * (FAVOUR if each is free else 1))
            before = active.path
            yield from active.turn()
            steps, breaks_rule = best.found, False
            if active.path is not None and active.path is not before:
                fresh = yield from _keeping_rule(active.path, problem)
                breaks_rule = fresh is None
                if fresh is not None and _cost(fresh) < _cost(steps):
                    steps = fresh
                if fresh is not None and active.is_proved:
                    active.bound = _cost(fresh)
            if may_constrain and (breaks_rule or not (free.is_running or free.path)):
                may_constrain = False
                if free.bound < math.inf:
                    work = begin(query, mind_needs=True, taken=free.bytes)
                    if second := (yield from self._in_budget(work, elapsed)):
                        portfolios.append(second)
            bound = max(each.bound for each in portfolios)
            if not isinstance(steps, Reason) and (steps is not best.found or bound > best.bound):
                bound = math.inf if bound >= _cost(steps) - _ROUNDING else bound
                best = GoalResult(steps, sum(each.expanded for each in portfolios), bound)
                yield best
            if best.bound == math.inf or free.bound == math.inf:
                break
        for each in portfolios:
            yield from each.close()
        if isinstance(best.found, Reason):
            best = yield from _ignoring_rule(free, problem)
        return best._replace(expanded=sum(each.expanded for each in portfolios))

    def _in_budget(
        self, work: Pausable[Portfolio], elapsed: Callable[[], float]
    ) -> Pausable[Portfolio | None]:
        with suppress(BudgetExceeded):
            return (yield from self.budget.in_time(work, elapsed))
        return None

    def _portfolio(
        self,
        problem: Problem,
        elapsed: Callable[[], float],
        cache: Cache,
        query: Query,
        *,
        mind_needs: bool,
        taken: int = 0,
    ) -> Pausable[Portfolio]:
        """`taken` is the bytes that an earlier portfolio may hold."""
        timeout = self.budget.timeout
        max_bytes = self.budget.max_bytes(astar.MAX_NODES)
        max_work = self.budget.max_work(astar.MAX_NODES)
        if mind_needs:
            query = yield from need_constrained(query, problem)
        compiled = yield from cache.compiled(query, max_bytes - taken, max_work)
        domain = compiled.domain
        keep_half = bool(problem.needs) and not mind_needs
        if (shares := shares_of(domain, max_bytes, taken, keep_half=keep_half)) is None:
            raise BudgetExceeded
        room = domain.bytes + shares.search
        task = SearchTask(
            StateSpace(domain, compiled.applicable, problem, mind_needs, room),
            (yield from compiled.table_in_steps(OperatorTables)),
            (yield from compiled.table_in_steps(DeleteRelaxation)),
            compiled.landmarks.estimate,
            mind_needs=mind_needs,
        )
        # The searches for a goal's alternatives have domains of their own, to fit in their share.
        is_split = self._search_for(query, problem) != self._search
        room = shares.proof + (0 if is_split else domain.bytes)
        prover = _Prover(BudgetShare(self.budget.max_nodes, timeout, bytes=room))
        return Portfolio(
            task,
            prover.search(query, problem, elapsed, cache, mind_needs=mind_needs),
            domain.bytes + sum(shares),
            self.budget.max_nodes,
            lambda work: work > max_work or (timeout is not None and elapsed() > timeout),
        )


class _Prover(astar.AStarPlanner):
    """A*, on its share of another planner's budget, and with that planner's cache."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self.weight = budget, 1

    def search(
        self,
        query: Query,
        problem: Problem,
        elapsed: Callable[[], float],
        cache: Cache,
        *,
        mind_needs: bool,
    ) -> BudgetedSearch:
        search = self._search_for(query, problem)
        return search(query, problem, elapsed, cache, mind_needs=mind_needs)


def _keeping_rule(path: list[int], problem: Problem) -> Pausable[Sequence[Step] | Reason | None]:
    if problem.needs:
        return (yield from replayed(actions_of(path, problem), problem, mind_needs=True))
    return (yield from astar.priced(path, problem))


def _ignoring_rule(free: Portfolio, problem: Problem) -> Pausable[GoalResult]:
    if free.path is None:
        return GoalResult(Reason.UNREACHABLE if free.bound == math.inf else Reason.BUDGET, 0)
    steps = yield from astar.priced(free.path, problem)
    is_proved = free.is_proved or free.bound >= _cost(steps) - _ROUNDING
    return GoalResult(steps, 0, math.inf if is_proved else free.bound)


def _cost(steps: Sequence[Step] | Reason) -> float:
    return math.inf if isinstance(steps, Reason) else sum(step.cost for step in steps)
