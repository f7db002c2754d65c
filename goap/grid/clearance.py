"""Easing a taut path off the walls, so that a body can follow it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from goap.grid.corners import Tips
from goap.grid.geometry import Point, turn
from goap.grid.grid import Grid
from goap.grid.sight import line_of_sight

# A point diagonally off a tip, and the sign of `turn` on the side where its wall must stay.
_Post = tuple[Point, int]

_ROUNDING = 1e-9


def keep_clear(grid: Grid, taut: Sequence[Point], clearance: float) -> tuple[Point, ...]:
    """The path, moved `clearance` off each tip that it wraps or grazes. Its ends stay put."""
    tips = grid.table(Tips)
    # An end that is itself tight against a wall may leave less room than was asked for.
    for gap in (clearance, clearance / 2) if clearance else ():
        stops = [taut[0], *(_off_tip(tips, bend, gap) for bend in taut[1:-1]), taut[-1]]
        route = [stops[0]]
        for (a, b), (p, q) in zip(pairwise(taut), pairwise(stops), strict=True):
            route += _weave(p, q, _posts_beside(tips, a, b, gap))
            if q != route[-1]:
                route.append(q)
        if all(line_of_sight(grid, p, q) for p, q in pairwise(route)):
            return tuple(route)
    return tuple(taut)


def _off_tip(tips: Tips, tip: Point, gap: float) -> Point:
    dx, dy = tips.outward.get(tip, (0, 0))
    return tip[0] + dx * gap, tip[1] + dy * gap


def _posts_beside(tips: Tips, a: Point, b: Point, gap: float) -> list[_Post]:
    """A post for each tip that faces the legal segment from nearby."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    # The segment and a post each move by `gap` in x and y at most; this is in the units of `turn`.
    reach = 2 * gap * (abs(dx) + abs(dy))
    posts = []
    for tip in tips.around(a, b, margin=2 * gap):
        offset = turn(a, b, tip)
        if abs(offset) <= reach:
            out_x, out_y = tips.outward[tip]
            side = 1 if out_x * dy > out_y * dx else -1
            if side * offset >= -_ROUNDING:
                posts.append((_off_tip(tips, tip, gap), side))
    return posts


def _weave(p: Point, q: Point, posts: list[_Post]) -> list[Point]:
    """The posts to go by, between `p` and `q`, to pass each one on its proper side."""
    if not posts:
        return []
    span = dist(p, q)
    between = [post for post in posts if max(dist(p, post[0]), dist(post[0], q)) < span]
    depth, worst = max(
        ((-side * turn(p, q, point), point) for point, side in between), default=(0.0, p)
    )
    if depth <= _ROUNDING:
        return []
    return [*_weave(p, worst, posts), worst, *_weave(worst, q, posts)]
