"""Block A* (Yap, Burch, Holte and Schaeffer, 2011): A* that expands a block of cells at a time."""

from goap.grid.pathfinders.block_astar.search import block_astar
from goap.grid.pathfinders.block_astar.tiling import checked_block

__all__ = ["block_astar", "checked_block"]
