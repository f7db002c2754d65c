"""Path clearance: offsetting a smoothed path from the walls by a body's radius."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist, hypot

from goap.grid.corners import ConvexCorners
from goap.grid.geometry import Point, turn
from goap.grid.grid import Grid
from goap.grid.sight import line_of_sight

# A point diagonally off a convex corner, and the sign of `turn` on the side of its wall.
_Waypoint = tuple[Point, int]

_ROUNDING = 1e-9


def keep_clear(grid: Grid, taut: Sequence[Point], clearance: float) -> tuple[Point, ...]:
    """The path, `clearance` off each corner that it wraps or grazes. Its ends stay put."""
    convex = grid.table(ConvexCorners)
    # An end that is itself tight against a wall may leave less room than was asked for.
    for gap in (clearance, clearance / 2) if clearance else ():
        stops = [taut[0], *(_offset_from(convex, bend, gap) for bend in taut[1:-1]), taut[-1]]
        route = [stops[0]]
        for (a, b), (p, q) in zip(pairwise(taut), pairwise(stops), strict=True):
            route += _detours(p, q, _waypoints_beside(convex, a, b, gap))
            if q != route[-1]:
                route.append(q)
        if route == [*taut] or all(line_of_sight(grid, p, q) for p, q in pairwise(route)):
            return tuple(route)
    return tuple(taut)


def has_room(grid: Grid, way: Sequence[Point], clearance: float) -> bool:
    """Whether a legal polyline keeps `clearance` off each corner, or as far off as its ends are."""
    convex = grid.table(ConvexCorners)
    for a, b in pairwise(way):
        dx, dy, length = b[0] - a[0], b[1] - a[1], dist(a, b)
        for vertex in convex.around(a, b, margin=clearance) if length else ():
            if (aside := abs(turn(a, b, vertex)) / length) < clearance:
                along = ((vertex[0] - a[0]) * dx + (vertex[1] - a[1]) * dy) / length
                gap = hypot(aside, max(0, -along, along - length))
                if gap + _ROUNDING < min(clearance, dist(vertex, way[0]), dist(vertex, way[-1])):
                    return False
    return True


def _offset_from(convex: ConvexCorners, vertex: Point, gap: float) -> Point:
    dx, dy = convex.outward.get(vertex, (0, 0))
    return vertex[0] + dx * gap, vertex[1] + dy * gap


def _waypoints_beside(convex: ConvexCorners, a: Point, b: Point, gap: float) -> list[_Waypoint]:
    """A waypoint for each convex corner that faces the legal segment from nearby."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    # The segment and a waypoint each move by at most `gap` in x and y. In the units of `turn`:
    reach = 2 * gap * (abs(dx) + abs(dy))
    waypoints = []
    for vertex in convex.around(a, b, margin=2 * gap):
        offset = turn(a, b, vertex)
        if abs(offset) <= reach:
            out_x, out_y = convex.outward[vertex]
            side = 1 if out_x * dy > out_y * dx else -1
            if side * offset >= -_ROUNDING:
                waypoints.append((_offset_from(convex, vertex, gap), side))
    return waypoints


def _detours(p: Point, q: Point, waypoints: list[_Waypoint]) -> list[Point]:
    """The waypoints to go by, between `p` and `q`, to pass each one on its proper side."""
    if not waypoints:
        return []
    span = dist(p, q)
    between = [(at, side) for at, side in waypoints if max(dist(p, at), dist(at, q)) < span]
    depth, worst = max(((-side * turn(p, q, at), at) for at, side in between), default=(0.0, p))
    if depth <= _ROUNDING:
        return []
    return [*_detours(p, worst, waypoints), worst, *_detours(worst, q, waypoints)]
