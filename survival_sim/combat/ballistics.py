"""Where a shot flies, and what low cover does to it."""

import math
from collections.abc import Container
from enum import StrEnum

import attrs

from goap import Point
from goap.grid import Cell

# Plain choices, in cells. `test_war.py` checks from which side cover stops a shot.
LEAN = 1.5  # a shooter leans over cover that is this near
COVER_RANGE = 1.6  # a survivor counts as behind cover that is this near
_STRIDE = 0.2


class ShotOutcome(StrEnum):
    HIT = "hit"
    MISS = "miss"
    COVER = "cover"


@attrs.frozen
class Shot:
    """`end` is where it came to rest: at its mark, or in the cover that stopped it."""

    start: Point
    end: Point
    time: float
    outcome: ShotOutcome
    team: str


def cover_between(
    cover: Container[Cell], shooter: Point, mark: Point, *, within: float = math.inf
) -> Point | None:
    """Where a shot meets low cover, looking back from its `mark` no farther than `within`."""
    length = math.dist(shooter, mark)
    for stride in range(1, int(min(within, length - LEAN) / _STRIDE) + 1):
        share = stride * _STRIDE / length
        x, y = mark[0] + (shooter[0] - mark[0]) * share, mark[1] + (shooter[1] - mark[1]) * share
        if (math.floor(x), math.floor(y)) in cover:
            return x, y
    return None


def bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def nearest_approach(start: Point, end: Point, point: Point) -> float:
    """How near a straight walk comes to `point`."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    along = (point[0] - start[0]) * dx + (point[1] - start[1]) * dy
    if along <= 0:
        return math.dist(start, point)
    share = min(1.0, along / (dx * dx + dy * dy))
    return math.dist((start[0] + dx * share, start[1] + dy * share), point)
