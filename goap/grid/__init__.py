"""Maps of square cells: sight and vision, paths between corners, and routes for bodies."""

from goap.grid.geometry import Cell, centre
from goap.grid.grid import Grid
from goap.grid.map_text import MapText
from goap.grid.pathfinders import ALGORITHMS
from goap.grid.paths import Path, find_path
from goap.grid.regions import region_of
from goap.grid.sight import centres_see, line_of_sight
from goap.grid.vision import visible_cells
from goap.grid.walkways import Walkways

__all__ = [
    "ALGORITHMS",
    "Cell",
    "Grid",
    "MapText",
    "Path",
    "Walkways",
    "centre",
    "centres_see",
    "find_path",
    "line_of_sight",
    "region_of",
    "visible_cells",
]
