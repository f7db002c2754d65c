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
    ramp_nodes: int = 1,
) -> Searching:
    """The result of `search` if it ends before `work`, and otherwise that of `then`.

    Work that is a long shot begins late, and gets a smaller share. The share rises from next to
    nothing over `ramp_nodes`, so that a search that was about to end loses little.
    """
    full_share = LONG_SHOT_WORK_PER_NODE if is_long_shot else WORK_PER_NODE
    lead: float = LONG_SHOT_AFTER * full_share * is_long_shot
    nodes: float = 1
    while True:
        per_node = full_share * min(1, nodes / ramp_nodes)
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
                searched = 1 if isinstance(progress, tuple) else progress / NODE_WORK
                lead, nodes = lead - per_node * searched, nodes + searched
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
    return (yield from then(result))
