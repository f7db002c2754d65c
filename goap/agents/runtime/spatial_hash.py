"""Finding what is near a point without looking at everything."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import count, product
from math import dist, inf
from typing import TYPE_CHECKING

from goap.agents.runtime.clock import Clock
from goap.model import Point

if TYPE_CHECKING:
    from goap.agents.entity import Entity

SIDE = 8.0
District = tuple[int, int]
_Filing = tuple[int, Point, float]  # a serial, where it was, and how far it may since have strayed


class Districts:
    """Entities by the square that they were last filed under.

    A walker reports no moves, so it is filed again only when it may have strayed by `SIDE / 2`,
    and a search looks that much further. Those with any of the tags in `ignoring` are left out.
    """

    def __init__(self, clock: Clock, ignoring: Iterable[str] = ()) -> None:
        self._clock = clock
        self._ignoring = frozenset(ignoring)
        self._strays: list[tuple[float, int, Entity]] = []  # a heap of when each is next due
        self._due: dict[Entity, float] = {}
        self._members: dict[District, dict[Entity, _Filing]] = {}
        self._filed: dict[Entity, tuple[District, int]] = {}
        self._serials = count()

    def file(self, entity: Entity) -> None:
        if not self._ignoring.isdisjoint(entity.tags):
            return
        x, y = position = entity.position
        district = int(x // SIDE), int(y // SIDE)
        before, serial = self._filed.get(entity) or (None, next(self._serials))
        if district != before:
            self.drop(entity)
            self._filed[entity] = district, serial
        filing = serial, position, SIDE / 2 if entity._walks else 0
        self._members.setdefault(district, {})[entity] = filing
        if getattr(entity, "is_walking", False):
            due = self._clock.time + SIDE / 2 / getattr(entity, "speed", inf)
            if due < self._due.get(entity, inf):
                self._due[entity] = due
                heappush(self._strays, (due, next(self._serials), entity))

    def _catch_up(self) -> None:
        while self._strays and self._strays[0][0] < self._clock.time:
            due, _, entity = heappop(self._strays)
            if self._due.get(entity) == due:
                del self._due[entity]
                if entity in self._filed:
                    self.file(entity)

    def drop(self, entity: Entity) -> None:
        if entity in self._filed:
            district, _ = self._filed.pop(entity)
            del self._members[district][entity]
            if not self._members[district]:
                del self._members[district]

    def near(
        self, point: Point, radius: float, where: Callable[[Entity], object] | None
    ) -> list[Entity]:
        """In the order that they were first filed, so that when they were filed again is moot."""
        self._catch_up()
        reach = radius + SIDE / 2
        districts: Iterable[dict[Entity, _Filing]] = self._members.values()
        if (2 * reach / SIDE) * (2 * reach / SIDE) <= len(self._members):
            x, y = point
            columns = range(int((x - reach) // SIDE), int((x + reach) // SIDE) + 1)
            rows = range(int((y - reach) // SIDE), int((y + reach) // SIDE) + 1)
            districts = filter(None, map(self._members.get, product(columns, rows)))
        close = [
            (serial, entity)
            for members in districts
            for entity, (serial, filed_at, stray) in members.items()
            if dist(point, filed_at) <= radius + stray
            and (where is None or where(entity))
            and (not stray or dist(point, entity.position) <= radius)
        ]
        close.sort()
        return [entity for _, entity in close]
