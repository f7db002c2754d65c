"""The configuration space of a body a cell wide or more: the map with its walls grown.

The body is a square. Growing the walls by all but the last half cell of its radius leaves a grid on
which it is a narrow body, for which every search already works.
"""

from collections.abc import Sequence
from itertools import product
from math import ceil, dist, floor

from goap.grid.cell_routes import direct_ways
from goap.grid.geometry import Point
from goap.grid.grid import Grid
from goap.grid.regions import Regions

_ROUNDING = 1e-9
_ARM = 1  # the cells beyond its own edge within which a body counts as having got to a point


class ErodedGrid:
    """`grid` has an open cell for each open square of the map that is wide enough for the body.

    There, the body's radius is `clearance`, and a point is `shift` less in x and y than on the map.
    """

    def __init__(self, ground: Grid, radius: float, moves: int) -> None:
        self._ground, self._moves = ground, moves
        self._radius = radius = min(radius, max(ground.width, ground.height))
        side = ceil(2 * radius)
        self.shift = (side - 1) / 2
        self.clearance = min(radius - self.shift, 0.5 - _ROUNDING)
        self.grid = Grid(ground.width, ground.height)
        # As one long number, the whole map is shifted onto its neighbours in a few operations.
        walls = int.from_bytes(ground.wall_flags, "little")
        for stride in 1, ground.row_stride:
            covered = 1
            while covered < side:
                more = min(covered, side - covered)
                walls |= walls >> 8 * stride * more
                covered += more
        self.grid.wall_flags[:] = walls.to_bytes(len(ground.wall_flags), "little")

    def from_map(self, point: Point) -> Point:
        return point[0] - self.shift, point[1] - self.shift

    def to_map(self, points: Sequence[Point]) -> list[Point]:
        return [(x + self.shift, y + self.shift) for x, y in points]

    def ends(self, start: Point, goal: Point) -> tuple[tuple[Point, ...], Point] | None:
        """The way from `start` to where the body fits, and where it stops for `goal`, on the map.

        None if it fits near neither, or cannot get from the one to the other.
        """
        regions = self.grid.table(Regions)
        for out, back in product(self._ways_out(start), self._ways_out(goal)):
            if regions.connect(self.from_map(out[-1]), self.from_map(back[-1])):
                return out, back[-1]
        return None

    def _ways_out(self, point: Point) -> list[tuple[Point, ...]]:
        """To the nearest place where the body fits, or to each of several that are as near."""
        if not self._ground.open_cells_at(point):
            return []
        if self._fits(point):
            return [(point,)]
        xs, ys = map(self._coordinates_near, point)
        places = [place for place in product(xs, ys) if self._fits(place)]
        ways: list[tuple[Point, ...]] = []
        for distance, place in sorted((dist(point, place), place) for place in places):
            if ways and distance > dist(point, ways[0][-1]) + _ROUNDING:
                break
            if way := next(direct_ways(self._ground, point, place, self._moves), None):
                ways.append(way)
        return ways

    def _coordinates_near(self, value: float) -> list[float]:
        """The value itself, and those at which an edge of the body is on a grid line."""
        radius, most = self._radius, self._radius + _ARM
        lines = range(floor(value - most - radius), ceil(value + most + radius) + 1)
        touching = {line + side for line in lines for side in (radius, -radius)}
        return [near for near in sorted({value, *touching}) if abs(near - value) < most]

    def _fits(self, point: Point) -> bool:
        (x, y), reach = self.from_map(point), max(0, self.clearance - _ROUNDING)
        corners = product((x - reach, x + reach), (y - reach, y + reach))
        return not any(self.grid.is_blocked(floor(cx), floor(cy)) for cx, cy in corners)
