"""The work of measuring walks. A user's function may search a map, so a pause follows each."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from goap.model import Problem
from goap.planners.pausing import Pausable, mapped

T = TypeVar("T")

STRAIGHT_WALK, OTHER_WALK = 2, 10  # in the units of `MAX_WORK`; plain choices


def walks_are_straight(problem: Problem) -> bool:
    return problem.distance is math.dist and problem.walk_seconds is None and problem.doors is None


def measured(
    measure: Callable[..., T], items: Sequence[object], problem: Problem
) -> Pausable[list[T]]:
    """`measure` of each item, where a call measures one of the problem's walks."""
    if walks_are_straight(problem):
        return (yield from mapped(measure, items, STRAIGHT_WALK))
    results = []
    for item in items:
        results.append(measure(item))
        yield OTHER_WALK
    return results
