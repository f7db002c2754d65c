"""Things that stand still, given nearest first, at a cost that does not grow with their number."""

import math
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any

from goap.model import Point

_PER_BUCKET = 4  # things, on average; `benchmarks.colony` judges a change to it
_Bucket = tuple[int, int]


class NearestIndex:
    """Square buckets, searched in rings. They are sized afresh as the things grow or dwindle.

    In 3D they are columns across the two axes along which the things are most spread out.
    """

    def __init__(self) -> None:
        self._bucket_of: dict[Any, _Bucket] = {}
        self._buckets: dict[_Bucket, dict[Any, None]] = {}
        self._side, self._sized_for = math.inf, _PER_BUCKET
        self._axes = 0, 1

    def __len__(self) -> int:
        return len(self._bucket_of)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._bucket_of)

    def add(self, entity: Any) -> None:
        bucket = self._bucket_of[entity] = self._bucket_at(entity.position)
        self._buckets.setdefault(bucket, {})[entity] = None

    def remove(self, entity: Any) -> None:
        bucket = self._bucket_of.pop(entity)
        del self._buckets[bucket][entity]
        if not self._buckets[bucket]:
            del self._buckets[bucket]

    def _bucket_at(self, point: Point) -> _Bucket:
        across, along = self._axes
        return math.floor(point[across] / self._side), math.floor(point[along] / self._side)

    def _resize(self) -> None:
        entities = list(self._bucket_of)
        by_axis = zip(*(entity.position for entity in entities), strict=True)
        spans = [max(values) - min(values) for values in by_axis]
        if len(spans) == 3:
            _, across, along = sorted(range(3), key=spans.__getitem__)
            self._axes = across, along
        width, height = (spans[axis] for axis in self._axes)
        share = _PER_BUCKET / len(entities)
        self._side = max(math.sqrt(width * height * share), max(width, height) * share) or math.inf
        self._sized_for, self._buckets = len(entities), {}
        for entity in entities:
            self.add(entity)

    def outward_from(self, point: Point) -> Iterator[tuple[float, str, Any]]:
        """Each thing's straight distance and name, and the thing, in that order."""
        if len(self) > _PER_BUCKET and not self._sized_for / 4 <= len(self) <= 2 * self._sized_for:
            self._resize()
        (x, y), buckets, ring = self._bucket_at(point), self._buckets, 0
        found: list[tuple[float, str, Any]] = []

        def take(bucket: _Bucket) -> None:
            for entity in buckets.get(bucket, ()):
                heappush(found, (math.dist(point, entity.position), entity.name, entity))

        while (2 * ring + 1) ** 2 <= len(buckets):
            for dx in range(-ring, ring + 1):
                for dy in range(-ring, ring + 1) if abs(dx) == ring else (-ring, ring):
                    take((x + dx, y + dy))
            while found and found[0][0] < ring * self._side:
                yield heappop(found)
            ring += 1
        for bucket in buckets:  # fewer are left than another ring would have
            if max(abs(bucket[0] - x), abs(bucket[1] - y)) >= ring:
                take(bucket)
        while found:
            yield heappop(found)
