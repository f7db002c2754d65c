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
        self._unplaced: dict[str, Callable[[], None]] = {}

    def require(self, what: str, point: Point) -> None:
        if not self.count:
            self._decide(what, point)
        if len(point) != self.count:
            raise mixed_points((what, point), self._first)

    def _decide(self, what: str, point: Point) -> None:
        unplaced, self._unplaced = self._unplaced, {}
        if unplaced and self._clock.tick:
            what, point = f"the default position of {next(iter(unplaced))!r}", (0, 0)
        self._first, self.count = (what, point), len(point)
        if self.count == 3:
            for add_z in unplaced.values():
                add_z()

    def admit_unplaced(self, name: str, add_z: Callable[[], None]) -> None:
        if self.count == 3:
            add_z()
        elif not self.count:
            self._unplaced[name] = add_z

    def forget(self, name: str) -> None:
        self._unplaced.pop(name, None)
