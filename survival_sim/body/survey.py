"""Which cells a survivor has ever seen, so that a search misses no dead end of a maze."""

from collections.abc import Iterable
from typing import NamedTuple

from goap import Point
from goap.grid import Cell
from survival_sim.land.waypoints import SPACING, Waypoints, most_central


class Unseen(NamedTuple):
    """The cells of a waypoint's square that have never been seen."""

    middle: Cell
    share: float


class Survey:
    saved = ("_seen", "_complete")

    def __init__(self, waypoints: Waypoints) -> None:
        self._waypoints = waypoints
        self._seen: dict[Cell, int] = {}  # by square, with a bit for each of its cells
        self._complete: set[Cell] = set()

    def see(self, view: Iterable[Cell], here: Point, radius: float) -> None:
        """For speed, the `view` is not worked out where all is known."""
        if not self._complete.issuperset(self._waypoints.around(here, radius)):
            seen = self._seen
            for x, y in view:
                square = x // SPACING, y // SPACING
                seen[square] = seen.get(square, 0) | _bit(x, y)

    def has_seen(self, cell: Cell) -> bool:
        x, y = cell
        return bool(self._seen.get((x // SPACING, y // SPACING), 0) & _bit(x, y))

    def unseen_by(self, waypoint: Cell) -> Unseen | None:
        if waypoint in self._complete:
            return None
        seen = self._seen.get((waypoint[0] // SPACING, waypoint[1] // SPACING), 0)
        if not seen:
            return Unseen(waypoint, 1)
        cells = self._waypoints.cells_of(waypoint)
        if unseen := [cell for cell in cells if not seen & _bit(*cell)]:
            return Unseen(most_central(unseen), len(unseen) / len(cells))
        self._complete.add(waypoint)
        return None


def _bit(x: int, y: int) -> int:
    return 1 << x % SPACING * SPACING + y % SPACING
