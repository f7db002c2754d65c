"""Whether a world's points are `(x, y)` or `(x, y, z)`."""

from collections.abc import Callable

from goap.agents.runtime.clock import Clock
from goap.model.places import Point, mixed_points


class Dimensions:
    """The first point decides. Entities that were given none wait for that, until time starts."""

    def __init__(self, clock: Clock) -> None:
        self.count = 0
        """2 or 3, once decided. A caller may skip `require` for a point of this length."""
        self._clock = clock
        self._first: tuple[str, Point] = ("", ())
        self._unplaced: list[tuple[str, Callable[[], None]]] = []

    def require(self, what: str, point: Point) -> None:
        if not self.count:
            unplaced, self._unplaced = self._unplaced, []
            self._first = (
                (unplaced[0][0], (0, 0)) if unplaced and self._clock.tick else (what, point)
            )
            self.count = len(self._first[1])
            for _, add_z in unplaced if self.count == 3 else ():
                add_z()
        if len(point) != self.count:
            raise mixed_points((what, point), self._first)

    def admit_unplaced(self, what: str, add_z: Callable[[], None]) -> None:
        if self.count == 3:
            add_z()
        elif not self.count:
            self._unplaced.append((what, add_z))
