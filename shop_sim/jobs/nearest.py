"""Finding the shortest of many walks while measuring few of them."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
MOST_MEASURED = 12
"""Of the nearest in a straight line, how many walks are measured. A plain choice."""


def nearest(things: Sequence[T], straight: Callable[[T], float], walk: Callable[[T], float]) -> T:
    """The first with the shortest walk, given that none is shorter than its `straight` line."""
    by_line = sorted((straight(thing), index) for index, thing in enumerate(things))
    best = math.inf, 0
    for line, index in by_line[:MOST_MEASURED]:
        if (line, index) >= best:
            break
        best = min(best, (walk(things[index]), index))
    return things[best[1]]
