"""The limits that stop every search."""

import math
from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

import attrs

from goap.errors import ModelError
from goap.model import State, Step
from goap.model.values import as_amount
from goap.planners.pausing import Pausable

T = TypeVar("T")

MAX_BYTES = 750_000_000
"""What a search may store, by a count that is the same on every machine. The rest of a gigabyte is
for Python, the problem and the caches. `benchmarks.memory` checks this limit and the next."""
MAX_WORK = 60_000_000
"""What a search may do. A unit is roughly a microsecond, but it is counted, never timed."""


class BudgetExceeded(Exception):  # a signal within the toolkit, not an error
    """The work or the memory allowed has been used."""


class Meter:
    """Counts work that the number of nodes does not bound. Raises `BudgetExceeded` at the limit."""

    def __init__(self, work: float = math.inf) -> None:
        self.left = work

    def spend(self, work: float) -> None:
        self.left -= work
        if self.left < 0:
            raise BudgetExceeded


@attrs.frozen
class Budget:
    """`max_nodes` expansions for each search, and `timeout` seconds for the whole call."""

    max_nodes: int
    timeout: float | None = None

    def __attrs_post_init__(self) -> None:
        as_count(self.max_nodes, "max_nodes")
        if self.timeout is not None:
            as_amount(self.timeout, "the timeout")

    def deadline(self, elapsed: float = 0) -> float:
        """The reading of `perf_counter` at which a call that has run for `elapsed` must stop."""
        return math.inf if self.timeout is None else perf_counter() + self.timeout - elapsed

    def in_time(self, work: Pausable[T], elapsed: Callable[[], float]) -> Pausable[T]:
        """`work`, which raises `BudgetExceeded` at a pause after the timeout.

        The first pause is let pass, so every call gets somewhere and short work always ends.
        """
        return work if self.timeout is None else _until(self.timeout, work, elapsed)

    def max_bytes(self, default_nodes: int) -> int:
        return (
            MAX_BYTES if self.max_nodes <= default_nodes else self._grown(MAX_BYTES, default_nodes)
        )

    def max_work(self, default_nodes: int) -> int:
        return MAX_WORK if self.max_nodes <= default_nodes else self._grown(MAX_WORK, default_nodes)

    def _grown(self, limit: int, default_nodes: int) -> int:
        """`limit`, grown in step with a `max_nodes` above the planner's default."""
        return limit * self.max_nodes // default_nodes


def _until(timeout: float, work: Pausable[T], elapsed: Callable[[], float]) -> Pausable[T]:
    try:
        yield next(work)
        while True:
            yield next(work)
            if elapsed() > timeout:
                raise BudgetExceeded
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def as_count(raw: object, what: str, least: int = 1) -> int:
    if type(raw) is not int or raw < least:
        raise ModelError(f"{what} must be a whole number, {least} or more, not {raw!r}")
    return raw


def work_of_step(step: Step, after: State) -> float:
    """The work of taking a step, and of copying and comparing the state that it leads to."""
    return 10 + len(after) / 2 + len(step.action.effects)


def bytes_of_step(step: Step, after: State) -> int:
    """The memory that a step holds, with its new values and a state that copies every fact."""
    table = 1 << (3 * len(after.stored) // 2).bit_length()  # a dict is at most two thirds full
    return 600 + 15 * table + 32 * len(step.action.effects)
