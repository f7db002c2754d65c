"""A goal with a few alternatives: one search for each, and the lowest bound goes next.

That is A* over the union of their frontiers, but each keeps its own heuristics, pruning and proofs.
"""

import math
from collections.abc import Callable, Generator, Iterable

from goap.model import Reason
from goap.planners.astar.state_space import StateSpace
from goap.planners.budget import BudgetExceeded
from goap.planners.pausing import Pausable

Progress = tuple[float, float, int, StateSpace]
"""Before an expansion: a bound on the plan's cost, the work done, the nodes stored, and where."""
Found = tuple[list[int] | Reason, int]
"""The numbers of a plan's actions, or the reason for none, and the nodes expanded."""
BudgetedSearch = Generator[Progress | float, None, Found]

TURN = 64  # expansions before a search gives way to one with an equal bound; a plain choice
_ROUNDING = 1e-9


class _Alternative:
    def __init__(self, search: BudgetedSearch) -> None:
        self.search = search
        self.bound = self.work = 0.0
        self.bytes = self.expanded = 0
        self.progress: Progress | None = None  # None until it has begun

    def rank(self) -> tuple[float, int]:
        return self.bound, self.expanded // TURN

    def advance(self, *, stop: bool = False) -> Pausable[Found | None]:
        """Go on to its next expansion, or give its result. Told to stop, it may give a proof."""
        try:
            progress = self.search.throw(BudgetExceeded()) if stop else next(self.search)
            while not isinstance(progress, tuple):
                yield progress
                progress = next(self.search)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        self.progress = bound, self.work, stored, space = progress
        self.bound, self.bytes = max(self.bound, bound), space.bytes_held(stored)
        return None


def cheapest_of(
    searches: Iterable[BudgetedSearch],
    cost_of: Callable[[list[int]], Pausable[float]],
    *,
    max_nodes: int,
    max_work: float,
    max_bytes: int,
) -> BudgetedSearch:
    """The cheapest of their plans. They share one budget, and none goes past the best so far."""
    running = [_Alternative(search) for search in searches]
    best: list[int] | Reason = Reason.UNREACHABLE
    least, expanded, work_of_ended = math.inf, 0, 0.0
    while running := [each for each in running if each.bound < least - _ROUNDING]:
        chosen = min(running, key=_Alternative.rank)
        if chosen.progress is None:
            found = yield from chosen.advance()
        elif (
            expanded == max_nodes
            or work_of_ended + sum(each.work for each in running) > max_work
            or sum(each.bytes for each in running) > max_bytes
        ):
            found = yield from chosen.advance(stop=True)
        else:
            yield chosen.progress
            expanded += 1
            chosen.expanded += 1
            found = yield from chosen.advance()
        if found is not None:
            path, _ = found
            if path is Reason.BUDGET:  # it might have beaten the best
                return path, expanded
            running.remove(chosen)
            work_of_ended += chosen.work
            if not isinstance(path, Reason) and (cost := (yield from cost_of(path))) < least:
                best, least = path, cost
    return best, expanded
