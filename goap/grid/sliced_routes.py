"""Routes that are found a piece at a time, and kept for as long as no change touches them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import pairwise, product
from math import dist
from typing import NamedTuple

from goap.grid.cell_routes import direct_ways
from goap.grid.erosion import ErodedGrid
from goap.grid.geometry import Cell, Point, centre, length_of, turning_points
from goap.grid.grid import Grid
from goap.grid.regions import Regions
from goap.grid.search_tree import SearchTree
from goap.grid.sight import line_of_sight
from goap.grid.sliced_smoothing import CELLS_PER_NODE_OF_LINE, SlicedSmoothing
from goap.grid.terrain import cost_of, least_factor

# Plain choices, to bound memory.
_ROUTES_KEPT, _TREES_KEPT, _CHANGES_KEPT = 2_048, 16, 256
_ROUNDING = 1e-9
WORTH_A_CHANGE = 0.1
"""The share of a route's cost that a short cut must save. A plain choice."""


class FoundRoute(NamedTuple):
    """`changes` counts the walls that had changed, and `version` is the ground's, when it held."""

    points: tuple[Point, ...]
    cost: float
    changes: int
    version: int


class RouteSearch:
    """Iterate it for the nodes that each piece spends. Unlike a generator, it can be copied.

    At its end, `route` holds at that moment, or is None if there is then no way.
    """

    def __init__(self, start: Point, goal: Point, stage: Callable[[RouteSearch], int]) -> None:
        self.start, self.goal = start, goal
        self.route: FoundRoute | None = None
        self.stage: Callable[[RouteSearch], int] | None = stage
        """Does the next piece, sets the stage after it, and gives the nodes spent."""
        self.changes = 0
        """The walls that had changed when it set out."""
        self.wide_ends: tuple[Sequence[Point], Point] | None = None
        """For a wide body, its way to where it fits, and where it stops."""
        self.waiting_at: tuple[SearchTree, int] | None = None

    def __iter__(self) -> RouteSearch:
        return self

    def __next__(self) -> int:
        while self.stage is not None:
            if nodes := self.stage(self):
                return nodes
        raise StopIteration

    def close(self) -> None:
        self.stage = None
        if self.waiting_at is not None:
            (tree, cell), self.waiting_at = self.waiting_at, None
            tree.leave(cell)


class SlicedRoutes:
    """For one size of body. `ground` gives the map as it now is, which may be a new `Grid`.

    It searches its own copy of the walls, so no other question alters the work that it counts.
    Only `find` searches. Call `catch_up` before anything else. `key` is its owner's name for it.
    """

    def __init__(
        self, ground: Callable[[], Grid], clearance: float, moves: int, key: Hashable = None
    ) -> None:
        self.key = key
        self._ground_now, self._radius, self._moves = ground, clearance, moves
        self.ground = grid = ground()
        self._revision, self._version = grid.revision, 0
        self._has_costs, self._costs_changed_at = bool(grid.factors), 0
        self._eroded = eroded = ErodedGrid(grid, clearance, moves) if clearance >= 0.5 else None
        self._space = Grid(grid.width, grid.height) if eroded is None else eroded.grid
        if eroded is None:
            self._space.wall_flags[:] = grid.wall_flags
        self._clearance = clearance if eroded is None else eroded.clearance
        self._shift = 0 if eroded is None else eroded.shift
        self._regions = self._space.table(Regions)
        self._changed: deque[Cell] = deque(maxlen=_CHANGES_KEPT)
        self._routes: dict[tuple[Point, Point], FoundRoute] = {}
        self._trees: dict[Cell, SearchTree] = {}

    def catch_up(self) -> None:
        grid = self._ground_now()
        if grid is self.ground and grid.revision == self._revision:
            return
        old, changes = self.ground, grid.revision - self._revision if grid is self.ground else None
        self.ground, self._revision = grid, grid.revision
        if grid is not old and (grid.wall_flags, grid.factors) == (old.wall_flags, old.factors):
            return  # a cache has made it again, which must decide nothing
        had_costs, self._has_costs = self._has_costs, bool(grid.factors)
        if self._eroded is None:
            changed = self._space.match_walls(grid)
        else:
            self._eroded = ErodedGrid(grid, self._radius, self._moves)
            changed = self._space.match_walls(self._eroded.grid)
            self._eroded.grid = self._space
        self._changed.extend(changed)
        self._version += 1
        is_walls_only = changes == len(changed) and self._eroded is None
        if (had_costs or self._has_costs) and not is_walls_only:
            self._costs_changed_at = self._version
        if self._costs_changed_at == self._version or not all(
            self._space.is_blocked(*c) for c in changed
        ):
            self._trees.clear()  # they may miss a cheaper way, which checking a chain cannot show

    # What is known without a search

    def is_cut_off(self, start: Point, goal: Point) -> bool:
        """False if that is not yet known."""
        if not (self.ground.open_cells_at(start) and self.ground.open_cells_at(goal)):
            return True
        if not self._regions.is_ready:
            return False
        if self._eroded is None:
            return not self._regions.connect(start, goal)
        return self._eroded.ends(start, goal) is None

    def least_cost(self, start: Point, goal: Point) -> float:
        return dist(start, goal) * self.ground.table(least_factor)

    def known(self, start: Point, goal: Point) -> FoundRoute | None:
        """A straight line that nothing can beat, or a route found earlier that is as good now."""
        if route := self._routes.get((start, goal)):
            rest = self.rest_of(route, route.points)
            if rest and not self.may_be_beaten(route, rest):
                self._routes[start, goal] = rest
                return rest
            del self._routes[start, goal]
        is_plain = self._moves == 8 and self._eroded is None and not self.ground.factors
        if is_plain and start != goal and self._has_room(start, goal):
            return self._as_found((start, goal))
        return None

    def rest_of(self, route: FoundRoute, ahead: Sequence[Point]) -> FoundRoute | None:
        """What is `ahead` on a route, unless a wall now touches that or the route costs more."""
        to_pass, passed = set(ahead[1:]), len(route.points)
        while passed > 1 and route.points[passed - 1] in to_pass:
            passed -= 1
        points, cost = (ahead[0], *route.points[passed:]), route.cost
        if route.version != self._version and self._is_touched(points, route.changes):
            return None
        if route.version < self._costs_changed_at:
            cost = self._price(route.points)
            if cost > route.cost * (1 + _ROUNDING):
                return None
        if points != route.points:
            cost = max(0, cost - self._price((*route.points[:passed], ahead[0])))
        return FoundRoute(points, cost, self._space.revision, self._version)

    def may_be_beaten(self, route: FoundRoute, rest: FoundRoute) -> bool:
        """Whether a cell has opened since `route` held that might be a short cut for its `rest`."""
        if (changed := self._changed_since(route.changes)) is None:
            return True
        start, goal = rest.points[0], rest.points[-1]
        return any(
            self.least_cost(start, by) + self.least_cost(by, goal)
            < rest.cost * (1 - WORTH_A_CHANGE)
            for by in self._on_map([centre(c) for c in changed if not self._space.is_blocked(*c)])
        )

    def _changed_since(self, changes: int) -> list[Cell] | None:
        """None if there are too many to tell."""
        count = self._space.revision - changes
        return None if count > len(self._changed) else [self._changed[~n] for n in range(count)]

    def _is_touched(self, points: Sequence[Point], changes: int) -> bool:
        if self._eroded is not None:  # its ends may be where the body does not fit
            ends = *pairwise(points[:3]), *pairwise(points[-2:])
            if not all(line_of_sight(self.ground, *leg) for leg in ends):
                return True
        changed, legs = self._changed_since(changes), pairwise(self._in_space(points))
        if changed is None:
            return not all(self._has_room(*leg) for leg in legs)
        walls = [centre(cell) for cell in changed if self._space.is_blocked(*cell)]
        for a, b in legs if walls else ():
            left, right = min(a[0], b[0]) - 1, max(a[0], b[0]) + 1
            top, bottom = min(a[1], b[1]) - 1, max(a[1], b[1]) + 1
            is_near = any(left <= x <= right and top <= y <= bottom for x, y in walls)
            if is_near and not self._has_room(a, b):
                return True
        return False

    # Searching

    def find(self, start: Point, goal: Point) -> RouteSearch:
        """A search, whose stages are the methods below."""
        return RouteSearch(start, goal, self._begin)

    def _begin(self, search: RouteSearch) -> int:
        self.catch_up()
        search.stage = self._set_out
        return 0

    def _set_out(self, search: RouteSearch) -> int:
        if nodes := next(self._regions.update(), 0):
            return nodes
        start, goal, search.stage = search.start, search.goal, None
        if self.is_cut_off(start, goal):
            return 0
        if route := self.known(start, goal):
            search.route = route
            return 0
        search.changes, search.wide_ends = self._space.revision, None
        if start == goal:
            return self._end((start,), search)
        if self._eroded is not None:
            ends = self._eroded.ends(start, goal)
            assert ends is not None
            out, stop = ends
            if out[-1] == stop:
                return self._end(out, search)
            search.wide_ends, (start, goal) = ends, self._in_space((out[-1], stop))
        self._join_a_tree(start, goal, search)
        return 0

    def _join_a_tree(self, start: Point, goal: Point, search: RouteSearch) -> None:
        """For two points of the space that connect."""
        space, region = self._space, self._regions.of
        pairs = product(space.open_cells_at(start), space.open_cells_at(goal))
        first, last = next((a, b) for a, b in pairs if region(a) == region(b))
        way_in = next(direct_ways(space, start, centre(first), self._moves))
        way_out = next(direct_ways(space, centre(last), goal, self._moves))
        tree = self._trees.pop(last, None) or self._new_tree(last)
        self._trees[last] = tree
        if len(self._trees) > _TREES_KEPT:
            del self._trees[next(iter(self._trees))]
        search.waiting_at = tree, space.index_of(*first)
        tree.join(space.index_of(*first))
        search.stage = partial(self._grow, last, way_in, way_out)

    def _grow(
        self, root: Cell, way_in: Sequence[Point], way_out: Sequence[Point], search: RouteSearch
    ) -> int:
        assert search.waiting_at is not None
        tree, cell = search.waiting_at
        if nodes := tree.grow_for(cell):
            return nodes
        search.close()
        chain = tree.chain_from(cell)
        if chain is None or not self._is_open(chain):  # a change has spoilt the search
            if self._trees.get(root) is tree:
                del self._trees[root]
            return self._end(None, search)
        bends = [b for a, b, c in zip(chain, chain[1:], chain[2:], strict=False) if b - a != c - b]
        points = [*way_in, *(centre(self._space.position_of(bend)) for bend in bends), *way_out]
        if self._moves == 4:
            search.stage = partial(self._end, turning_points(points))
        else:
            price = self._price_in_space if self.ground.factors else None
            search.stage = partial(self._smooth, SlicedSmoothing(points, self._has_room, price))
        return 1 + len(chain) // (4 * CELLS_PER_NODE_OF_LINE)

    def _smooth(self, smoothing: SlicedSmoothing, search: RouteSearch) -> int:
        return smoothing.advance() or self._end(smoothing.kept, search)

    def _end(self, points: Sequence[Point] | None, search: RouteSearch) -> int:
        """Keep the route if it still holds, and else begin again."""
        if points is not None and search.wide_ends is not None:
            out, stop = search.wide_ends
            points = *out, *self._on_map(points[1:-1]), stop
        self.catch_up()
        if points is None or self._is_touched(points, search.changes):
            search.stage = self._begin
            return 1
        search.route = self._routes[search.start, search.goal] = self._as_found(points)
        search.stage = None
        if len(self._routes) > _ROUTES_KEPT:
            del self._routes[next(iter(self._routes))]
        return 0

    def _new_tree(self, root: Cell) -> SearchTree:
        # A wide body's costs are those of a cell under its centre.
        grid, corner = self.ground, int(self._shift) * (self._space.row_stride + 1)
        index, least = self._space.index_of(*root), grid.table(least_factor)
        return SearchTree(self._space, index, grid.factors, least, self._moves, corner)

    def _is_open(self, chain: list[int]) -> bool:
        walls, stride = self._space.wall_flags, self._space.row_stride
        for a, b in pairwise(chain):
            across = b % stride - a % stride
            if walls[b] or walls[a + across] or walls[b - across]:
                return False
        return True

    def _price_in_space(self, a: Point, b: Point) -> float:
        return self._price(self._on_map((a, b)))

    def _has_room(self, a: Point, b: Point) -> bool:
        """Whether the lines swept by a square body's centre and outermost corners are all clear."""
        (ax, ay), (bx, by), dx = a, b, self._clearance
        dy = -dx if (bx - ax) * (by - ay) > 0 else dx
        return (
            line_of_sight(self._space, a, b)
            and line_of_sight(self._space, (ax + dx, ay + dy), (bx + dx, by + dy))
            and line_of_sight(self._space, (ax - dx, ay - dy), (bx - dx, by - dy))
        )

    def _as_found(self, points: Sequence[Point]) -> FoundRoute:
        return FoundRoute(tuple(points), self._price(points), self._space.revision, self._version)

    def _price(self, points: Sequence[Point]) -> float:
        return cost_of(self.ground, points) if self.ground.factors else length_of(points)

    def _on_map(self, points: Sequence[Point]) -> Sequence[Point]:
        return points if self._eroded is None else self._eroded.to_map(points)

    def _in_space(self, points: Sequence[Point]) -> Sequence[Point]:
        return points if self._eroded is None else [*map(self._eroded.from_map, points)]
