"""`find_path`: the entry point of all the pathfinders."""

from functools import partial

from attrs import field, frozen

from goap.errors import InputError
from goap.grid.geometry import Corner, length_of, turning_points, whole_pair
from goap.grid.grid import Grid
from goap.grid.pathfinders import DEFAULT_ALGORITHM, pathfinder_named
from goap.grid.pathfinders.block_astar import block_astar, checked_block
from goap.grid.pathfinders.weighted import checked_moves, weighted_astar
from goap.grid.regions import Regions
from goap.grid.sight import line_of_sight
from goap.grid.smoothing import is_no_dearer, smooth_path
from goap.grid.terrain import cost_of


@frozen
class Path:
    """The start, each corner at which the path turns, and the goal."""

    points: tuple[Corner, ...]
    _cost: float | None = field(default=None, repr=False, eq=False)

    @property
    def length(self) -> float:
        return length_of(self.points)

    @property
    def cost(self) -> float:
        """Its length in each cell times that cell's factor, when it was found."""
        return self.length if self._cost is None else self._cost


def find_path(
    grid: Grid,
    start: Corner,
    goal: Corner,
    *,
    algorithm: str = DEFAULT_ALGORITHM,
    smooth: bool = True,
    block: tuple[int, int] | None = None,
    moves: int = 8,
) -> Path | None:
    """A legal path between two cell corners, or None if they are cut off from each other.

    `block` is the width and height, in cells, of the blocks that Block A* expands.
    On weighted ground, or with `moves=4`, every algorithm gives way to `weighted_astar`.
    Raises `InputError` for an end that is inside a wall or off the map.
    """
    search = pathfinder_named(algorithm)
    if block is not None:
        if search is not block_astar:
            raise InputError(f"only block_astar takes a block size, not {algorithm}")
        search = partial(block_astar, block=checked_block(block))
    checked_moves(moves)
    start, goal = _checked(grid, "start", start), _checked(grid, "goal", goal)
    if start == goal:
        return Path((start,))
    if grid.factors or moves == 4:
        return _cheapest_path(grid, start, goal, moves, smooth and moves == 8)
    if smooth and line_of_sight(grid, start, goal):
        return Path((start, goal))
    if not grid.table(Regions).connect(start, goal):
        return None
    points = turning_points(search(grid, start, goal))
    return Path(tuple(smooth_path(grid, points) if smooth else points))


def _cheapest_path(
    grid: Grid, start: Corner, goal: Corner, moves: int, smooth: bool
) -> Path | None:
    if not grid.table(Regions).connect(start, goal):
        return None
    points = weighted_astar(grid, start, goal, moves)
    if smooth:
        points = smooth_path(grid, points, weighted=True)
        straight = [start, goal]
        if line_of_sight(grid, *straight) and is_no_dearer(
            cost_of(grid, straight), cost_of(grid, points)
        ):
            points = straight
    # Rounded, so that a cost that should be a whole number is one.
    return Path(tuple(turning_points(points)), round(cost_of(grid, points), 11))


def _checked(grid: Grid, role: str, corner: Corner) -> Corner:
    corner = whole_pair(corner, f"the {role} must be a cell corner, two whole numbers")
    if not grid.contains(corner):
        raise InputError(
            f"the {role} {corner} is off the map, "
            f"whose corners run from (0, 0) to ({grid.width}, {grid.height})"
        )
    if not grid.open_cells_at(corner):
        raise InputError(f"the {role} {corner} is inside a wall")
    return corner
