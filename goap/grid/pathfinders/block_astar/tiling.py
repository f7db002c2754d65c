"""How a map is cut into blocks. A block is named by the index of its top-left corner."""

from goap.errors import InputError
from goap.grid.corners import PINCHES, corner_shapes
from goap.grid.geometry import Point
from goap.grid.grid import Grid
from goap.grid.pathfinders.block_astar.patterns import Pattern, PatternDatabase, Walls

BlockSize = tuple[int, int]

DEFAULT_BLOCK = 8, 8  # in `benchmarks.block_sizes`, larger ones gain little and start slowly
MAX_BLOCK_SIDE = 32

_MAX_GATES = 200_000  # a plain choice, to bound memory


def checked_block(block: BlockSize) -> BlockSize:
    sides = tuple(block) if isinstance(block, tuple | list) else ()
    if len(sides) != 2 or not all(type(s) is int and 1 <= s <= MAX_BLOCK_SIDE for s in sides):
        raise InputError(
            "a block must be a width and a height, "
            f"whole numbers from 1 to {MAX_BLOCK_SIDE}, not {block!r}"
        )
    return block[0], block[1]


class Tiling(dict[int, tuple[Point, tuple[int, ...]]]):
    """For a gate's index: its position, and the blocks that a path may go on into from there."""

    def __init__(self, grid: Grid, size: BlockSize) -> None:
        self._grid = grid
        self._width, self._height = size
        self._shapes = grid.table(corner_shapes)
        self._database = grid.table(PatternDatabase)
        self._walls: dict[int, Walls] = {}

    def __missing__(self, gate: int) -> tuple[Point, tuple[int, ...]]:
        if len(self) >= _MAX_GATES:
            self.clear()
            self._walls.clear()
        # No pattern holds a pinch on its border, as half of it is in the next block.
        onward = () if self._shapes[gate] in PINCHES else self.blocks_at(gate)
        x, y = self._grid.position_of(gate)
        entry = self[gate] = (float(x), float(y)), onward
        return entry

    def blocks_at(self, corner: int) -> tuple[int, ...]:
        """The blocks that have an open cell at the corner."""
        grid = self._grid
        blocks: list[int] = []
        for cell in (corner, corner - 1, corner - grid.row_stride, corner - grid.row_stride - 1):
            if not grid.wall_flags[cell]:
                y, x = divmod(cell, grid.row_stride)
                block = cell - (y - 1) % self._height * grid.row_stride - (x - 1) % self._width
                if block not in blocks:
                    blocks.append(block)
        return tuple(blocks)

    def pattern(self, block: int) -> Pattern:
        return self._database.pattern(self._walls.get(block) or self._read_walls(block))

    def _read_walls(self, block: int) -> Walls:
        """The block's cells. Those beyond the edge of the map count as blocked."""
        grid, width, height = self._grid, self._width, self._height
        x, y = grid.position_of(block)
        columns, rows = min(width, grid.width - x), min(height, grid.height - y)
        firsts = range(block, block + rows * grid.row_stride, grid.row_stride)
        cells = b"".join(grid.wall_flags[i : i + columns].ljust(width, b"\1") for i in firsts)
        walls = self._walls[block] = width, height, cells.ljust(width * height, b"\1")
        return walls


class Tilings(dict[BlockSize, Tiling]):
    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def __missing__(self, size: BlockSize) -> Tiling:
        tiling = self[size] = Tiling(self._grid, size)
        return tiling
