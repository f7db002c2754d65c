"""Which cells a survivor has ever seen, so that a search misses no dead end of a maze."""

import math
from collections.abc import Container, Iterable
from itertools import filterfalse
from typing import NamedTuple

from goap import Point
from goap.agents import memoised
from goap.grid import Cell
from survival_sim.land.waypoints import SPACING, Waypoints, most_central

_NEAR = 8  # cells within which a square is noted however little of it shows: `benchmarks.worlds`
_SQUARES_KEPT = 512  # a plain choice: more than are in view, or near enough to be a lookout


class Unseen(NamedTuple):
    """The cells of a waypoint's square that have never been seen."""

    bits: dict[Cell, int]
    middle: Cell
    share: float


class Survey:
    saved = ("_seen", "_complete")

    def __init__(self, waypoints: Waypoints) -> None:
        self._waypoints = waypoints
        self._seen: dict[Cell, int] = {}  # by square, with a bit for each of its cells
        self._complete: set[Cell] = set()
        self._unseen = memoised(self._find_unseen, _SQUARES_KEPT)

    def see(self, view: Container[Cell], here: Point, waypoints: Iterable[Cell]) -> None:
        """Note what is in view of these waypoints' squares.

        For speed, a distant square is passed over unless the middle of its unseen part is in view.
        """
        for waypoint, unseen in self.unseen_among(waypoints).items():
            if math.dist(here, waypoint) < _NEAR or unseen.middle in view:
                square = _square_of(waypoint)
                in_view = sum([bit for cell, bit in unseen.bits.items() if cell in view])
                self._seen[square] = self._seen.get(square, 0) | in_view

    def has_seen(self, cell: Cell) -> bool:
        return bool(self._seen.get(_square_of(cell), 0) & _bit(*cell))

    def unseen_among(self, waypoints: Iterable[Cell]) -> dict[Cell, Unseen]:
        """By waypoint, for those whose squares are not known to the last cell."""
        found, revision = {}, self._waypoints.ground.revision
        for waypoint in filterfalse(self._complete.__contains__, waypoints):
            seen = self._seen.get(_square_of(waypoint), 0)
            if unseen := self._unseen(waypoint, seen, revision):
                found[waypoint] = unseen
            else:
                self._complete.add(waypoint)
        return found

    def _find_unseen(self, waypoint: Cell, seen: int, _revision: int) -> Unseen | None:
        cells = self._waypoints.cells_of(waypoint)
        bits = {cell: bit for cell in cells if not seen & (bit := _bit(*cell))}
        if not seen:
            return Unseen(bits, waypoint, 1)
        return Unseen(bits, most_central([*bits]), len(bits) / len(cells)) if bits else None


def _square_of(cell: Cell) -> Cell:
    return cell[0] // SPACING, cell[1] // SPACING


def _bit(x: int, y: int) -> int:
    return 1 << x % SPACING * SPACING + y % SPACING
