"""A spatial hash: finding what is near a point without looking at everything."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import count, product
from math import dist, inf
from typing import Protocol

from goap.agents.runtime.clock import Clock
from goap.model.places import Point, as_tags

SIDE = 8.0
"""Of a bucket. A plain choice, near the range of sight; `benchmarks.crowds` exercises it."""
_Bucket = tuple[int, int]
_Entry = tuple[int, Point, float]  # a serial, where it was, and how far it may have moved


class Located(Protocol):
    moves_by_itself: bool

    @property
    def position(self) -> Point: ...
    @property
    def tags(self) -> tuple[str, ...]: ...


class SpatialHash:
    """Entities by the square bucket that they were last seen in.

    A walker reports no moves, so it is updated only when it may have gone `SIDE / 2`, and a
    search looks that much further. Those with any of the tags in `ignoring` are left out.
    """

    def __init__(self, clock: Clock, ignoring: Iterable[str] = ()) -> None:
        self._clock = clock
        self._ignoring = frozenset(ignoring)
        self._refresh_queue: list[
            tuple[float, int, Located]
        ] = []  # a heap of when each is next due
        self._due: dict[Located, float] = {}
        self._members: dict[_Bucket, dict[Located, _Entry]] = {}
        self._bucket_of: dict[Located, tuple[_Bucket, int]] = {}
        self._serials = count()

    def update(self, entity: Located) -> None:
        if not self._ignoring.isdisjoint(entity.tags):
            return
        x, y = position = entity.position
        bucket = int(x // SIDE), int(y // SIDE)
        before, serial = self._bucket_of.get(entity) or (None, next(self._serials))
        if bucket != before:
            self.remove(entity)
            self._bucket_of[entity] = bucket, serial
        entry = serial, position, SIDE / 2 if entity.moves_by_itself else 0
        self._members.setdefault(bucket, {})[entity] = entry
        if getattr(entity, "is_walking", False):
            speed = getattr(entity, "_top_speed", None) or getattr(entity, "speed", inf)
            due = self._clock.time + SIDE / 2 / speed
            if due < self._due.get(entity, inf):
                self._due[entity] = due
                heappush(self._refresh_queue, (due, next(self._serials), entity))

    def _refresh_walkers(self) -> None:
        while self._refresh_queue and self._refresh_queue[0][0] < self._clock.time:
            due, _, entity = heappop(self._refresh_queue)
            if self._due.get(entity) == due:
                del self._due[entity]
                if entity in self._bucket_of:
                    self.update(entity)

    def remove(self, entity: Located) -> None:
        if entity in self._bucket_of:
            bucket, _ = self._bucket_of.pop(entity)
            del self._members[bucket][entity]
            if not self._members[bucket]:
                del self._members[bucket]

    def near(
        self, point: Point, radius: float, where: Callable[[Located], object] | None
    ) -> list[Located]:
        """In the order first added, so that the timing of updates does not matter."""
        self._refresh_walkers()
        reach = radius + SIDE / 2
        buckets: Iterable[dict[Located, _Entry]] = self._members.values()
        if (2 * reach / SIDE) * (2 * reach / SIDE) <= len(self._members):
            x, y = point
            columns = range(int((x - reach) // SIDE), int((x + reach) // SIDE) + 1)
            rows = range(int((y - reach) // SIDE), int((y + reach) // SIDE) + 1)
            buckets = filter(None, map(self._members.get, product(columns, rows)))
        close = [
            (serial, entity)
            for members in buckets
            for entity, (serial, stored_at, slack) in members.items()
            if dist(point, stored_at) <= radius + slack
            and (where is None or where(entity))
            and (not slack or dist(point, entity.position) <= radius)
        ]
        close.sort()
        return [entity for _, entity in close]


class SpatialIndex:
    """A world's spatial hashes: one for each set of ignored tags, built when first asked for."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._entities: dict[Located, None] = {}
        self._hashes: dict[tuple[str, ...], SpatialHash] = {}

    def ignoring(self, tags: tuple[str, ...]) -> SpatialHash:
        if tags not in self._hashes:
            self._hashes[tags] = SpatialHash(self._clock, as_tags(tags))
            for entity in self._entities:
                self._hashes[tags].update(entity)
        return self._hashes[tags]

    def add(self, entity: Located) -> None:
        self._entities[entity] = None
        self.moved(entity)

    def moved(self, entity: Located) -> None:
        if entity in self._entities:
            for spatial_hash in self._hashes.values():
                spatial_hash.update(entity)

    def remove(self, entity: Located) -> None:
        del self._entities[entity]
        for spatial_hash in self._hashes.values():
            spatial_hash.remove(entity)
