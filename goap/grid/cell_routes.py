"""Routes by way of cells' centres, for bodies on weighted ground or that move four ways."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from math import dist, floor

from goap.grid.clearance import has_room
from goap.grid.corners import PINCHES, corner_shapes
from goap.grid.geometry import Point, centre, turning_points
from goap.grid.grid import Grid
from goap.grid.pathfinders.weighted import cheapest_chain, estimate_to
from goap.grid.sight import line_of_sight
from goap.grid.smoothing import is_no_dearer

_Way = tuple[Point, ...]
_Steps = tuple[tuple[int, float], ...]

_STRAIGHT = (1, 0), (0, 1), (-1, 0), (0, -1)
_DIAGONAL = (1, 1), (-1, 1), (-1, -1), (1, -1)
_OCTILE_EXCESS = 0.12  # the most by which octile distance overstates a link to a centre nearby


def direct_ways(grid: Grid, a: Point, b: Point, moves: int) -> Iterator[_Way]:
    """The straight line if it is legal or, with four moves, the legal ways with one bend."""
    if moves == 8 or a[0] == b[0] or a[1] == b[1]:
        if line_of_sight(grid, a, b):
            yield a, b
        return
    for x, y in (b[0], a[1]), (a[0], b[1]):
        if not (line_of_sight(grid, a, (x, y)) and line_of_sight(grid, (x, y), b)):
            continue
        if (
            x % 1
            or y % 1
            or grid.table(corner_shapes)[grid.index_of(int(x), int(y))] not in PINCHES
        ):
            yield a, (x, y), b


class CellRoutes:
    """Cheapest routes on a grid as it is now. No `price` is below `least_factor` for each cell."""

    def __init__(
        self,
        grid: Grid,
        price: Callable[[Sequence[Point]], float],
        *,
        least_factor: float,
        clearance: float,
        moves: int,
    ) -> None:
        self._grid, self._price, self._least_factor = grid, price, least_factor
        self._clearance, self._moves = clearance, moves
        self._steps: dict[int, _Steps] = {}
        self._shared: dict[_Steps, _Steps] = {}

    def between(self, start: Point, goal: Point) -> _Way:
        """For two different points that connect."""
        ways = list(self._links(start, goal))
        across, down = abs(goal[0] - start[0]), abs(goal[1] - start[1])
        least = self._least_factor * (across + down if self._moves == 4 else dist(start, goal))
        if not any(is_no_dearer(self._price(way), least) for way in ways):
            ways.append(self._search(start, goal))
        return min(ways, key=self._price)

    def _links(self, a: Point, b: Point) -> Iterator[_Way]:
        for way in direct_ways(self._grid, a, b, self._moves):
            if has_room(self._grid, way, self._clearance):
                yield way

    def _links_to_centres(self, point: Point) -> dict[int, _Way]:
        """By a cell's index, the way to the centre of each of the four around that has one."""
        left, top = floor(point[0] - 0.5), floor(point[1] - 0.5)
        return {
            self._grid.index_of(*cell): min(ways, key=self._price)
            for cell in product((left, left + 1), (top, top + 1))
            if (ways := list(self._links(point, centre(cell))))
        }

    def _search(self, start: Point, goal: Point) -> _Way:
        grid, moves = self._grid, self._moves
        firsts, lasts = self._links_to_centres(start), self._links_to_centres(goal)
        aim, slack = (goal[0] - 0.5, goal[1] - 0.5), _OCTILE_EXCESS if moves == 8 else 0
        chain = cheapest_chain(
            {index: self._price(way) for index, way in firsts.items()},
            {index: self._price(way) for index, way in lasts.items()},
            self._steps_from,
            estimate_to(aim, grid.row_stride, moves, self._least_factor, slack),
        )
        centres = [centre(grid.position_of(index)) for index in chain]
        points = [*firsts[chain[0]][:-1], *centres, *reversed(lasts[chain[-1]][:-1])]
        return tuple(turning_points(points) if moves == 4 else self._smoothed(points))

    def _steps_from(self, index: int) -> _Steps:
        """A step cuts no corner, so it stays half a cell from every wall."""
        if index not in self._steps:
            walls, stride = self._grid.wall_flags, self._grid.row_stride
            x, y = centre(self._grid.position_of(index))
            steps = tuple(
                (down + dx, self._price(((x, y), (x + dx, y + dy))))
                for dx, dy in (_STRAIGHT if self._moves == 4 else _STRAIGHT + _DIAGONAL)
                if not (walls[index + (down := dy * stride)] or walls[index + dx])
                and not walls[index + down + dx]
            )
            self._steps[index] = self._shared.setdefault(steps, steps)
        return self._steps[index]

    def _smoothed(self, points: list[Point]) -> list[Point]:
        """Without each bend that a straight line with room can replace at no more cost."""
        kept, costs = [points[0]], list[float]()
        for before, point in pairwise(points):
            cost = self._price((before, point))
            while costs and any(self._links(kept[-2], point)):
                straight = self._price((kept[-2], point))
                if not is_no_dearer(straight, costs[-1] + cost):
                    break
                del kept[-1], costs[-1]
                cost = straight
            kept.append(point)
            costs.append(cost)
        return kept
