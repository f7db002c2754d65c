"""A search goes on while something better is prepared, as it may well end first."""

from collections.abc import Callable
from typing import TypeVar

from goap.planners.astar.search import Searching
from goap.planners.pausing import Pausable

T = TypeVar("T")

# Set by hand: see `benchmarks.frames`, and `benchmarks.speed`, crafting.
WORK_PER_NODE = 600  # the other work that is done for each node of the search
LONG_SHOT_WORK_PER_NODE = 40
LONG_SHOT_AFTER = 10_000  # nodes
NODE_WORK = 150  # this much of the search's own pauses counts as a node


def race(
    search: Searching,
    work: Pausable[T],
    then: Callable[[T], Searching],
    *,
    is_long_shot: bool = False,
) -> Searching:
    """The result of `search` if it ends before `work`, and otherwise that of `then`.

    Work that is a long shot begins late, and gets a smaller share.
    """
    per_node = LONG_SHOT_WORK_PER_NODE if is_long_shot else WORK_PER_NODE
    lead: float = LONG_SHOT_AFTER * per_node * is_long_shot
    while True:
        try:
            while lead < per_node:
                yield (done := next(work))
                lead += done
        except StopIteration as end:
            result = end.value
            break
        try:
            while lead > 0:
                yield (progress := next(search))
                lead -= per_node * (1 if isinstance(progress, tuple) else progress / NODE_WORK)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
    return (yield from then(result))
