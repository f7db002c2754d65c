"""A spatial hash: finding what is near a point without looking at everything."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from heapq import heappop, heappush
from itertools import chain, product
from math import ceil, dist, floor, inf
from typing import Any, Protocol

import attrs

from goap.agents.runtime.clock import Clock
from goap.model.places import Point, as_tags

SIDE = 8.0
"""Of a bucket. A plain choice, near the range of sight; `benchmarks.crowds` exercises it."""
_SLACK = SIDE / 2  # how far a walker may be from where it is filed
_TO_THE_CORNER = {2: 0.71 * SIDE, 3: 0.87 * SIDE}  # from the middle of a bucket, rounded up
# Plain choices, which limit memory, and the neighbourhoods that a move has to update.
_SPARE_NEIGHBOURHOODS = 4096  # beyond one for each entity
_RADIUS_STEP = 2  # radii are rounded up to a multiple of this
_MOST_RADII = 4  # for which neighbourhoods are kept
_WIDEST = {2: 3.5 * SIDE, 3: 1.5 * SIDE}  # of those radii
_Bucket = tuple[int, ...]


class Located(Protocol):
    @property
    def reports_every_change(self) -> bool: ...
    @property
    def position(self) -> Point: ...
    @property
    def tags(self) -> tuple[str, ...]: ...


class View(Protocol):
    def __contains__(self, point: Point) -> bool: ...
    def among(self, places: Mapping[Located, Point]) -> list[Located]: ...


@attrs.define(eq=False)
class _Entry:
    """Where an entity is filed."""

    entity: Located
    position: Point
    bucket: _Bucket
    is_still: bool
    """Whether it has never moved, and cannot change unannounced."""
    due: float = inf
    """When a walker must be filed again."""


@attrs.define(eq=False)
class _Neighbourhood:
    """The still things within `reach` of `middle`, and the movers in the buckets around it."""

    middle: Point
    reach: float
    still: dict[Located, Point] = attrs.Factory(dict)
    movers: dict[Located, _Entry] = attrs.Factory(dict)

    def add(self, entries: Iterable[_Entry]) -> None:
        for entry in entries:
            if not entry.is_still:
                self.movers[entry.entity] = entry
            elif dist(self.middle, entry.position) <= self.reach:
                self.still[entry.entity] = entry.position

    def remove(self, entry: _Entry) -> None:
        (self.still if entry.is_still else self.movers).pop(entry.entity, None)


class SpatialHash:
    """Entities by the square or cubic bucket that they were last seen in.

    A walker reports no moves, so it is updated only when it may have gone `SIDE / 2`, and a
    search looks that much further. Those with any of the tags in `ignoring` are left out.
    Where searches come again, what is around their bucket is kept, and follows every change.
    """

    def __init__(self, clock: Clock, ignoring: Iterable[str] = ()) -> None:
        self._clock = clock
        self._ignoring = frozenset(ignoring)
        self._entries: dict[Located, _Entry] = {}
        self._buckets: dict[_Bucket, dict[Located, _Entry]] = {}
        self._order: dict[Located, int] = {}
        self._serials = 0
        self._refresh_queue: list[tuple[float, int, _Entry]] = []  # a heap of when each is due
        self._neighbourhoods: dict[tuple[_Bucket, int], _Neighbourhood | None] = {}
        self._radii: set[int] = set()
        self._watchers: dict[_Bucket, list[_Neighbourhood]] = {}
        self.stillness = object()
        """Replaced whenever an answer of `is_still_at` may have turned false."""

    def update(self, entity: Located) -> None:
        if (entry := self._entries.get(entity)) is not None:
            self._refile(entry)
        elif self._ignoring.isdisjoint(entity.tags):
            position, is_still = entity.position, entity.reports_every_change
            entry = self._entries[entity] = _Entry(entity, position, _bucket_of(position), is_still)
            self._order[entity] = self._next_serial()
            self._file(entry)
            self._plan_refresh(entry)

    def remove(self, entity: Located) -> None:
        if (entry := self._entries.pop(entity, None)) is not None:
            del self._order[entity]
            entry.due = inf
            self._unfile(entry)

    def _refile(self, entry: _Entry) -> None:
        position = entry.position = entry.entity.position
        if (bucket := _bucket_of(position)) != entry.bucket or entry.is_still:
            self._unfile(entry)
            entry.bucket, entry.is_still = bucket, False
            self._file(entry)
        self._plan_refresh(entry)

    def _file(self, entry: _Entry) -> None:
        self._buckets.setdefault(entry.bucket, {})[entry.entity] = entry
        for neighbourhood in self._watchers.get(entry.bucket, ()):
            neighbourhood.add((entry,))

    def _unfile(self, entry: _Entry) -> None:
        members = self._buckets[entry.bucket]
        del members[entry.entity]
        if not members:
            del self._buckets[entry.bucket]
        for neighbourhood in self._watchers.get(entry.bucket, ()):
            neighbourhood.remove(entry)
        if entry.is_still:
            self.stillness = object()

    def _plan_refresh(self, entry: _Entry) -> None:
        entity = entry.entity
        if getattr(entity, "is_walking", False):
            speed = getattr(entity, "_top_speed", None) or getattr(entity, "speed", inf)
            if (due := self._clock.time + _SLACK / speed) < entry.due:
                entry.due = due
                heappush(self._refresh_queue, (due, self._next_serial(), entry))

    def _next_serial(self) -> int:
        self._serials += 1
        return self._serials

    def _refresh_walkers(self) -> None:
        queue, now = self._refresh_queue, self._clock.time
        while queue and queue[0][0] < now:
            due, _, entry = heappop(queue)
            if entry.due == due:
                entry.due = inf
                self._refile(entry)

    def is_still_at(self, entity: Located, place: Point) -> bool:
        """Whether it is here, at that place, and has never moved."""
        entry = self._entries.get(entity)
        return entry is not None and entry.is_still and entry.position == place

    def near(
        self, point: Point, radius: float, where: Callable[[Located], object] | None
    ) -> list[Any]:
        """In the order first added, so that the timing of updates does not matter."""
        around, reach = self._around(point, radius), radius + _SLACK
        close = [
            entity
            for entity, place in around.still.items()
            if dist(point, place) <= radius and (where is None or where(entity))
        ]
        close += [
            entity
            for entity, entry in around.movers.items()
            if dist(point, entry.position) <= reach
            and (where is None or where(entity))
            and dist(point, entity.position) <= radius
        ]
        close.sort(key=self._order.__getitem__)
        return close

    def in_view(self, view: View, eye: Point, radius: float) -> list[Any]:
        """As `near`, for a view that reaches no further than `radius`."""
        around, reach = self._around(eye, radius), radius + _SLACK
        seen = view.among(around.still)
        for entity, entry in around.movers.items():
            if dist(eye, entry.position) <= reach and entity.position in view:
                seen.append(entity)
        if len(seen) > 1:
            seen.sort(key=self._order.__getitem__)
        return seen

    def _around(self, point: Point, radius: float) -> _Neighbourhood:
        """It has all that are within `radius`, and is kept from the second time of asking."""
        self._refresh_walkers()
        if 0 <= radius <= _WIDEST[len(point)]:
            key = _bucket_of(point), ceil(radius / _RADIUS_STEP) * _RADIUS_STEP
            if (kept := self._neighbourhoods.get(key)) is not None:
                return kept
            if key in self._neighbourhoods:
                kept = self._neighbourhoods[key] = self._watch(*key)
                return kept
            self._note_first_search(*key)
        across = 2 * (radius + _SLACK) / SIDE
        is_narrow = across * across * (1 if len(point) == 2 else across) <= len(self._buckets)
        buckets = _buckets_around(point, radius + _SLACK) if is_narrow else self._buckets
        return self._gather(point, radius, buckets)

    def _note_first_search(self, bucket: _Bucket, radius: int) -> None:
        if len(self._neighbourhoods) >= _SPARE_NEIGHBOURHOODS + len(self._entries):
            self._neighbourhoods, self._watchers, self._radii = {}, {}, set()
        if radius in self._radii or len(self._radii) < _MOST_RADII:
            self._radii.add(radius)
            self._neighbourhoods[bucket, radius] = None

    def _watch(self, bucket: _Bucket, radius: float) -> _Neighbourhood:
        """A neighbourhood that serves any point of the bucket, from now on."""
        middle = tuple([(index + 0.5) * SIDE for index in bucket])
        spread = ceil((radius + _SLACK) / SIDE)
        buckets = list(product(*[range(index - spread, index + spread + 1) for index in bucket]))
        neighbourhood = self._gather(middle, radius + _TO_THE_CORNER[len(bucket)], buckets)
        for each in buckets:
            self._watchers.setdefault(each, []).append(neighbourhood)
        return neighbourhood

    def _gather(self, middle: Point, reach: float, buckets: Iterable[_Bucket]) -> _Neighbourhood:
        neighbourhood = _Neighbourhood(middle, reach)
        filled = filter(None, map(self._buckets.get, buckets))
        neighbourhood.add(chain.from_iterable(map(dict.values, filled)))
        return neighbourhood


class SpatialIndex:
    """A world's spatial hashes: one for each set of ignored tags, built when first asked for."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._entities: dict[Located, None] = {}
        self._hashes: dict[tuple[str, ...], SpatialHash] = {}

    def ignoring(self, tags: tuple[str, ...]) -> SpatialHash:
        if (spatial_hash := self._hashes.get(tags)) is None:
            spatial_hash = self._hashes[tags] = SpatialHash(self._clock, as_tags(tags))
            for entity in self._entities:
                spatial_hash.update(entity)
        return spatial_hash

    def add(self, entity: Located) -> None:
        self._entities[entity] = None
        self.moved(entity)

    def moved(self, entity: Located) -> None:
        is_member = entity in self._entities
        for spatial_hash in self._hashes.values():
            if is_member:
                spatial_hash.update(entity)
            else:  # it may be a recollection, which is then no longer where its subject is
                spatial_hash.stillness = object()

    def remove(self, entity: Located) -> None:
        del self._entities[entity]
        for spatial_hash in self._hashes.values():
            spatial_hash.remove(entity)


def _bucket_of(point: Point) -> _Bucket:
    bucket = floor(point[0] / SIDE), floor(point[1] / SIDE)
    return bucket if len(point) == 2 else (*bucket, floor(point[2] / SIDE))


def _buckets_around(point: Point, reach: float) -> Iterable[_Bucket]:
    """All that are within `reach`, and some that are not."""
    spans = [range(floor((at - reach) / SIDE), floor((at + reach) / SIDE) + 1) for at in point]
    return product(*spans)
