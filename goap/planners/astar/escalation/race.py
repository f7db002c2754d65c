"""A search goes on while something better is prepared, as it may well end first."""

from collections.abc import Callable
from typing import TypeVar

from goap.planners.astar.search import Searching
from goap.planners.pausing import Pausable

T = TypeVar("T")

WORK_PER_NODE = 600
"""The other work that is done for each node of the search. Set by hand: see `benchmarks.slices`."""


def race(search: Searching, work: Pausable[T], then: Callable[[T], Searching]) -> Searching:
    """The result of `search` if it ends before `work`, and otherwise that of `then`."""
    lead = 0.0
    while True:
        try:
            while lead < WORK_PER_NODE:
                yield (done := next(work))
                lead += done
        except StopIteration as end:
            result = end.value
            break
        try:
            while lead > 0:
                yield (progress := next(search))
                lead -= WORK_PER_NODE if isinstance(progress, tuple) else 4 * progress
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
    return (yield from then(result))
