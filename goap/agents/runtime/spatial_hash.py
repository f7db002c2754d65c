"""A spatial hash: finding what is near a point without looking at everything."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import chain, product
from math import dist, inf
from typing import Protocol

from goap.agents.runtime.clock import Clock
from goap.model.places import Point, as_tags

SIDE = 8.0
"""Of a bucket. A plain choice, near the range of sight; `benchmarks.crowds` exercises it."""
_TO_THE_CORNER = {2: 0.71 * SIDE, 3: 0.87 * SIDE}  # from the middle of a bucket, rounded up
_MOST_NEIGHBOURHOODS = 4096  # a limit on memory, not measured
_Bucket = tuple[int, ...]


class Located(Protocol):
    moves_by_itself: bool

    @property
    def position(self) -> Point: ...
    @property
    def tags(self) -> tuple[str, ...]: ...


_Entry = tuple[int, Located, Point]  # a serial, the entity and where it was
_Buckets = dict[_Bucket, dict[Located, _Entry]]


class SpatialHash:
    """Entities by the square or cubic bucket that they were last seen in.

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
        self._walkers: _Buckets = {}
        self._still: _Buckets = {}
        self._neighbourhoods: dict[tuple[float, ...], list[_Entry] | None] = {}
        self._bucket_of: dict[Located, tuple[_Buckets, _Bucket, int]] = {}
        self._serial = 0

    def update(self, entity: Located) -> None:
        if not self._ignoring.isdisjoint(entity.tags):
            return
        position = entity.position
        bucket: _Bucket = int(position[0] // SIDE), int(position[1] // SIDE)
        if len(position) == 3:
            bucket += (int(position[2] // SIDE),)
        buckets = self._walkers if entity.moves_by_itself else self._still
        was_in, before, serial = self._bucket_of.get(entity) or (None, None, self._next_serial())
        if bucket != before or buckets is not was_in:
            self.remove(entity)
            self._bucket_of[entity] = buckets, bucket, serial
        buckets.setdefault(bucket, {})[entity] = serial, entity, position
        if buckets is self._still:
            self._neighbourhoods.clear()
        if getattr(entity, "is_walking", False):
            speed = getattr(entity, "_top_speed", None) or getattr(entity, "speed", inf)
            due = self._clock.time + SIDE / 2 / speed
            if due < self._due.get(entity, inf):
                self._due[entity] = due
                heappush(self._refresh_queue, (due, self._next_serial(), entity))

    def _next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def _refresh_walkers(self) -> None:
        while self._refresh_queue and self._refresh_queue[0][0] < self._clock.time:
            due, _, entity = heappop(self._refresh_queue)
            if self._due.get(entity) == due:
                del self._due[entity]
                if entity in self._bucket_of:
                    self.update(entity)

    def remove(self, entity: Located) -> None:
        if entity in self._bucket_of:
            buckets, bucket, _ = self._bucket_of.pop(entity)
            del buckets[bucket][entity]
            if not buckets[bucket]:
                del buckets[bucket]
            if buckets is self._still:
                self._neighbourhoods.clear()

    def near(
        self, point: Point, radius: float, where: Callable[[Located], object] | None
    ) -> list[Located]:
        """In the order first added, so that the timing of updates does not matter."""
        self._refresh_walkers()
        close = [
            entry
            for entry in self._still_around(point, radius)
            if dist(point, entry[2]) <= radius and (where is None or where(entry[1]))
        ]
        reach = radius + SIDE / 2
        close += [
            entry
            for entry in _entries_around(self._walkers, point, reach)
            if dist(point, entry[2]) <= reach
            and (where is None or where(entry[1]))
            and dist(point, entry[1].position) <= radius
        ]
        close.sort()
        return [entry[1] for entry in close]

    def _still_around(self, point: Point, radius: float) -> Iterable[_Entry]:
        """Those within `radius` of the point's bucket, kept from the second time of asking."""
        layer = 0 if len(point) == 2 else point[2] // SIDE
        key = point[0] // SIDE, point[1] // SIDE, layer, radius
        if (kept := self._neighbourhoods.get(key)) is not None:
            return kept
        if key not in self._neighbourhoods:
            if len(self._neighbourhoods) >= _MOST_NEIGHBOURHOODS:
                self._neighbourhoods.clear()
            self._neighbourhoods[key] = None
            return _entries_around(self._still, point, radius)
        middle = tuple([(index + 0.5) * SIDE for index in key[: len(point)]])
        reach = radius + _TO_THE_CORNER[len(point)]
        around = _entries_around(self._still, middle, reach)
        kept = self._neighbourhoods[key] = [e for e in around if dist(middle, e[2]) <= reach]
        return kept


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


def _entries_around(buckets: _Buckets, point: Point, reach: float) -> Iterable[_Entry]:
    """All that are within `reach`, and some that are not."""
    chosen: Iterable[dict[Located, _Entry]] = buckets.values()
    across, is_flat = 2 * reach / SIDE, len(point) == 2
    if across * across * (1 if is_flat else across) <= len(buckets):
        x, y = point[0], point[1]
        columns = range(int((x - reach) // SIDE), int((x + reach) // SIDE) + 1)
        rows = range(int((y - reach) // SIDE), int((y + reach) // SIDE) + 1)
        if is_flat:
            chosen = filter(None, map(buckets.get, product(columns, rows)))
        else:
            layers = range(int((point[2] - reach) // SIDE), int((point[2] + reach) // SIDE) + 1)
            chosen = filter(None, map(buckets.get, product(columns, rows, layers)))
    return chain.from_iterable(map(dict.values, chosen))
