"""`find_path`: the entry point of all the pathfinders."""

from functools import partial

from attrs import frozen

from goap.errors import InputError
from goap.grid.geometry import Corner, length_of, turning_points, whole_pair
from goap.grid.grid import Grid
from goap.grid.pathfinders import DEFAULT_ALGORITHM, pathfinder_named
from goap.grid.pathfinders.block_astar import block_astar, checked_block
from goap.grid.regions import Regions
from goap.grid.sight import line_of_sight
from goap.grid.smoothing import smooth_path


@frozen
class Path:
    """The start, each corner at which the path turns, and the goal."""

    points: tuple[Corner, ...]

    @property
    def length(self) -> float:
        return length_of(self.points)


def find_path(
    grid: Grid,
    start: Corner,
    goal: Corner,
    *,
    algorithm: str = DEFAULT_ALGORITHM,
    smooth: bool = True,
    block: tuple[int, int] | None = None,
) -> Path | None:
    """A legal path between two cell corners, or None if they are cut off from each other.

    `block` is the width and height, in cells, of the blocks that Block A* expands.
    Raises `InputError` for an end that is inside a wall or off the map.
    """
    search = pathfinder_named(algorithm)
    if block is not None:
        if search is not block_astar:
            raise InputError(f"only block_astar takes a block size, not {algorithm}")
        search = partial(block_astar, block=checked_block(block))
    start, goal = _checked(grid, "start", start), _checked(grid, "goal", goal)
    if start == goal:
        return Path((start,))
    if smooth and line_of_sight(grid, start, goal):
        return Path((start, goal))
    if not grid.table(Regions).connect(start, goal):
        return None
    points = turning_points(search(grid, start, goal))
    return Path(tuple(smooth_path(grid, points) if smooth else points))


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
