"""Routes and walking distances for bodies, between any two points."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist, inf
from typing import Protocol

from goap.errors import InputError
from goap.grid.cell_routes import CellRoutes
from goap.grid.clearance import keep_clear
from goap.grid.corners import PINCHES, corner_shapes
from goap.grid.distances import CellDistances
from goap.grid.erosion import ErodedGrid
from goap.grid.geometry import Cell, Corner, Point, centre, turning_points
from goap.grid.grid import Grid
from goap.grid.pathfinders import DEFAULT_ALGORITHM, pathfinder_named
from goap.grid.pathfinders.weighted import checked_moves
from goap.grid.regions import Regions
from goap.grid.sight import line_of_sight
from goap.grid.smoothing import smooth_path
from goap.grid.terrain import cost_of, least_factor
from goap.memoised import memoised

# The limits of caches that grow with the map. Plain choices, which `benchmarks.crowds` exercises.
_ROUTES = 1_024, 8_192
_DISTANCES = 2_048, 65_536


class Ways(Protocol):
    """The questions about walks that `Walkways` answers, for whatever stands in for it."""

    @property
    def grid(self) -> Grid: ...
    def route(self, start: Point, goal: Point) -> tuple[Point, ...] | None: ...
    def distance(self, start: Point, goal: Point) -> float: ...
    def connects(self, start: Point, goal: Point) -> bool: ...


class Walkways:
    """Routes and distances on one grid. Answers are cached, and follow changes to the grid.

    `clearance` is the body's radius in cells. Below 0.5, every corridor is passable. From there
    up, the searches run on an `ErodedGrid`.
    """

    def __init__(
        self,
        grid: Grid,
        *,
        clearance: float = 0.3,
        algorithm: str = DEFAULT_ALGORITHM,
        moves: int = 8,
    ) -> None:
        if not 0 <= clearance < inf:
            raise InputError(f"clearance must be finite and at least 0, not {clearance!r}")
        self.grid = grid
        self._radius, self._moves = clearance, checked_moves(moves)
        self._search = pathfinder_named(algorithm)
        self._reset_caches()

    def route(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        """A legal polyline from exactly `start` to exactly `goal`, clear of the walls.

        A wide body that does not fit at `goal` stops as near as it does.
        None if either is inside a wall or off the map, or they are cut off from each other.
        """
        if self._revision != self.grid.revision:
            self._reset_caches()
        return self._routes(*start, *goal)

    def distance(self, start: Point, goal: Point) -> float:
        """The cost of the route or, on plain ground, a quick estimate; `inf` if there is none."""
        if self._revision != self.grid.revision:
            self._reset_caches()
        return self._distances(*start, *goal)

    def sketch(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        """Roughly the route, by way of cells' centres, for judging a walk and not for taking it.

        It is a walk of the length that `distance` gives, and the same whatever was asked before.
        """
        grid = self.grid
        if grid.factors or self._moves == 4 or self._radius >= 0.5:
            return self.route(start, goal)
        if line_of_sight(grid, start, goal):
            return start, goal
        if not self.connects(start, goal):
            return None
        firsts, lasts = grid.open_cells_at(start), grid.open_cells_at(goal)
        if len(firsts) > 1 or len(lasts) > 1:  # on an edge, which may be one between regions
            return self.route(start, goal)
        indices = grid.table(CellDistances).bends_between(
            grid.index_of(*firsts[0]), grid.index_of(*lasts[0])
        )
        points = [start, *(centre(grid.position_of(index)) for index in indices), goal]
        taut = [start]
        for bend, after in pairwise(points[1:]):
            if not line_of_sight(grid, taut[-1], after):
                taut.append(bend)
        return (*taut, goal)

    def connects(self, start: Point, goal: Point) -> bool:
        """Whether there is a route, which takes no search."""
        if self._radius < 0.5:
            return self.grid.table(Regions).connect(start, goal)
        if self._revision != self.grid.revision:
            self._reset_caches()
        assert self._eroded is not None
        return self._eroded.ends(start, goal) is not None

    def _reset_caches(self) -> None:
        self._revision = self.grid.revision
        cells = self.grid.width * self.grid.height
        self._routes = memoised(self._find_route, _clamped(*_ROUTES, cells // 2))
        self._bends = memoised(self._find_bends, _clamped(*_DISTANCES, cells))
        self._distances = memoised(self._find_distance, _clamped(*_DISTANCES, 2 * cells))
        grid, radius, moves = self.grid, self._radius, self._moves
        self._eroded = eroded = ErodedGrid(grid, radius, moves) if radius >= 0.5 else None
        self._space = grid if eroded is None else eroded.grid
        self._clearance = radius if eroded is None else eroded.clearance
        self._cell_routes = None
        if grid.factors or moves == 4:
            self._cell_routes = CellRoutes(
                self._space,
                self._price,
                least_factor=grid.table(least_factor),
                clearance=self._clearance,
                moves=moves,
            )

    def _price(self, way: Sequence[Point]) -> float:
        """Of a way in the space that is searched: by the ground under the body's centre."""
        return cost_of(self.grid, way if self._eroded is None else self._eroded.to_map(way))

    def _find_route(self, x0: float, y0: float, x1: float, y1: float) -> tuple[Point, ...] | None:
        eroded, start, goal = self._eroded, (float(x0), float(y0)), (float(x1), float(y1))
        if eroded is None:
            return self._cheapest_route(start, goal)
        if (ends := eroded.ends(start, goal)) is None:
            return None
        out, stop = ends
        if start == goal or out[-1] == stop:
            return (start,) if start == goal else out
        route = self._cheapest_route(eroded.from_map(out[-1]), eroded.from_map(stop))
        assert route is not None
        return (*out, *eroded.to_map(route[1:-1]), stop)

    def _cheapest_route(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        if self._cell_routes is None or start == goal:
            return self._taut_route(start, goal)
        if not self._space.table(Regions).connect(start, goal):
            return None
        route = self._cell_routes.between(start, goal)
        # Centres are half a cell from the walls, so a route that hugs them may still be cheaper.
        if self._moves == 8 and len(route) > 2 and (taut := self._taut_route(start, goal)):
            return min(taut, route, key=self._price)
        return route

    def _taut_route(self, start: Point, goal: Point) -> tuple[Point, ...] | None:
        grid = self._space
        if line_of_sight(grid, start, goal):
            return (start,) if start == goal else keep_clear(grid, (start, goal), self._clearance)
        if not grid.table(Regions).connect(start, goal):
            return None
        corners = self._bends(self._entry_corner(start, goal), self._entry_corner(goal, start))
        bends = [corner for corner in corners if corner not in (start, goal)]
        taut = [(float(x), float(y)) for x, y in smooth_path(grid, [start, *bends, goal])]
        return keep_clear(grid, taut, self._clearance)

    def _find_bends(self, first: Corner, last: Corner) -> Sequence[Corner]:
        """Kept apart from the routes, as walks that never repeat exactly still share corners."""
        return turning_points(self._search(self._space, first, last))

    def _entry_corner(self, point: Point, other_end: Point) -> Corner:
        """The corner at which a walk from `point` joins the pathfinder's lattice."""
        grid = self._space
        if point[0] % 1 == 0 and point[1] % 1 == 0:
            return int(point[0]), int(point[1])
        shapes = grid.table(corner_shapes)
        corners = [
            corner
            for x, y in grid.open_cells_at(point)
            for corner in ((x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1))
            if shapes[grid.index_of(*corner)] not in PINCHES
        ]
        return min(corners, key=lambda corner: dist(point, corner) + dist(corner, other_end))

    def _find_distance(self, x0: float, y0: float, x1: float, y1: float) -> float:
        if self._cell_routes is not None or self._eroded is not None:
            route = self._routes(x0, y0, x1, y1)
            return inf if route is None else cost_of(self.grid, route)
        grid, start, goal = self.grid, (x0, y0), (x1, y1)
        if line_of_sight(grid, start, goal):
            return dist(start, goal)
        regions, cells = grid.table(Regions), grid.table(CellDistances)
        walks = [
            dist(start, centre(first))
            + cells.between(grid.index_of(*first), grid.index_of(*last))
            + dist(centre(last), goal)
            for last in grid.open_cells_at(goal)
            for first in self._first_cells(start)
            if regions.of(first) == regions.of(last)
        ]
        return min(walks, default=inf)

    def _first_cells(self, point: Point) -> list[Cell]:
        """The cells whose centres a walk may head for: those in sight of the four around it."""
        x, y = point
        if (x % 1 == 0.5 and y % 1 == 0.5) or not self.grid.contains(point):
            return self.grid.open_cells_at(point)
        left, top = int(x + 0.5) - 1, int(y + 0.5) - 1
        around = (left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)
        return [cell for cell in around if line_of_sight(self.grid, point, centre(cell))]


def _clamped(least: int, most: int, number: int) -> int:
    return min(most, max(least, number))
