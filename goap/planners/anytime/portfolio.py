"""The restarting search and A* take turns. One lowers the cost, and the other raises the bound."""

import math
from collections.abc import Callable
from contextlib import suppress

from goap.model import Reason
from goap.planners.anytime.restarts import restarting_search
from goap.planners.anytime.task import ROUNDING, Node, SearchTask, Working
from goap.planners.astar.any_of import BudgetedSearch
from goap.planners.budget import BudgetExceeded
from goap.planners.pausing import STRIDE, Pausable
from goap.planners.sliced_search import WORK_PER_NODE

# In the units of `MAX_WORK`. Set by hand: see `benchmarks.anytime`.
TURN = 1_000
TURN_PER_STEP = 60  # so that pricing each turn's best plan is a small part of the work
HEAD_START = 5_000  # of the greedy search, and then of A* when there is a plan to prove
FAVOUR, LATER_FAVOUR = 12, 2  # how many times A*'s work the other gets, before a plan and after
IMPROVING_PER_NODE = 100
"""Once there is a plan this much work counts as a node too, so `max_nodes` bounds the wait."""
FREED_AT_ONCE = 20_000  # the work of a proof that is too small to free in steps


class Portfolio:
    """All the work on one query. `path` is the numbers of the best plan's actions."""

    def __init__(
        self,
        task: SearchTask,
        proof: BudgetedSearch,
        max_bytes: int,
        max_nodes: int,
        is_spent: Callable[[float], bool],
    ) -> None:
        """`is_spent` is asked, with the work done, whether the rest of the budget has ended."""
        self._task, self._max_nodes, self._is_spent = task, max_nodes, is_spent
        self._proof = proof
        self.bytes = max_bytes
        """The most that the task and the proof may hold."""
        self._members = {"search": self._search(), "proof": self._prove()}
        self._due = {"search": 0.0, "proof": HEAD_START}
        self._best: Node | None = None
        self._uncounted = self._proof_work = 0.0
        self.path: list[int] | None = None
        self.bound = task.floor(task.root.state)
        """No plan costs less. Infinite if there is none."""
        self.is_proved = False
        """Whether `path` is that of A*."""
        self.work = 0.0
        self.expanded = 0

    @property
    def is_running(self) -> bool:
        return bool(self._members) and self.bound < self._task.cost - ROUNDING

    def turn(self) -> Working[None]:
        """Let the member that is furthest behind work for a while."""
        name = min(self._members, key=self._due.__getitem__)
        had_plan, began = self.path is not None, self.work
        length = TURN + TURN_PER_STEP * len(self.path or ())
        try:
            while self.work < began + length and self.is_running:
                yield from self._count(next(self._members[name]))
                if not had_plan and self._task.best is not None:
                    break
        except (StopIteration, BudgetExceeded):
            self._members.pop(name, None)
        favour = LATER_FAVOUR if had_plan else FAVOUR
        self._due[name] += (self.work - began) * (favour if name == "proof" else 1)
        if (best := self._task.best) is not None and best is not self._best:
            self._best, operators = best, self._task.operators
            count = len(self._task.space.problem.bound_actions)  # see `Domain` for the others
            self.path = [n for index in best.path() if (n := operators[index].number) < count]
            if not had_plan:
                self._due = {"search": HEAD_START, "proof": 0}

    def _count(self, work: float | None) -> Working[None]:
        """Pass on a member's pause or node, unless that is past the budget."""
        is_node = work is None
        self.work += WORK_PER_NODE if work is None else work
        if work is not None:
            yield work
            self._uncounted += work if self.path is not None else 0
        if self._is_spent(self.work):
            self._members = {}
        while self._members and (is_node or self._uncounted >= IMPROVING_PER_NODE):
            if self.expanded == self._max_nodes:
                self._members = {}
                break
            yield None
            self.expanded += 1
            self._uncounted -= 0 if is_node else IMPROVING_PER_NODE
            is_node = False

    def _search(self) -> Working[None]:
        yield from restarting_search(self._task)
        self.bound = self._task.cost

    def _prove(self) -> Working[None]:
        stored_before = 0
        try:
            while True:
                before = self._proof_work
                while not isinstance(progress := next(self._proof), tuple):
                    self._proof_work += progress
                    yield progress
                bound, _, stored, space = progress
                self.bound = max(self.bound, bound)
                # An expansion that is too short to pause has told of no work.
                work = space.work_per_move * (1 + max(0, stored - stored_before))
                work = min(work, STRIDE) if self._proof_work == before else 0
                self._proof_work, stored_before = self._proof_work + work, stored
                yield work
                yield None
        except StopIteration as end:
            self._conclude(end.value[0])

    def _conclude(self, found: list[int] | Reason) -> None:
        if found is Reason.UNREACHABLE:
            self.bound = math.inf
        elif not isinstance(found, Reason):
            self.path, self._best = found, self._task.best
            self.is_proved, self._members = True, {}

    def close(self) -> Pausable[None]:
        """Free what was stored. A* may still prove, as it stops, that there is no plan."""
        self._members = {}
        if self.path is None or self._proof_work > FREED_AT_ONCE:
            with suppress(BudgetExceeded):
                try:
                    progress = self._proof.throw(BudgetExceeded())
                    while not isinstance(progress, tuple):
                        yield progress
                        progress = next(self._proof)
                except StopIteration as end:
                    self._conclude(end.value[0])
        self._proof.close()
        yield from self._task.space.free()
