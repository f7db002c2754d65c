"""Maps of square cells: sight and vision, paths between corners, and routes for bodies."""

from goap.grid.geometry import Cell, Corner, Point
from goap.grid.grid import Grid
from goap.grid.pathfinders import ALGORITHMS, DEFAULT_ALGORITHM
from goap.grid.paths import Path, find_path
from goap.grid.sight import line_of_sight
from goap.grid.vision import visible_among, visible_cells
from goap.grid.walkways import Walkways

__all__ = [
    "ALGORITHMS",
    "DEFAULT_ALGORITHM",
    "Cell",
    "Corner",
    "Grid",
    "Path",
    "Point",
    "Walkways",
    "find_path",
    "line_of_sight",
    "visible_among",
    "visible_cells",
]
