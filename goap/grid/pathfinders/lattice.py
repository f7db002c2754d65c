"""The graph that the pathfinders search: corners, each joined to up to eight neighbours."""

from goap.grid.corners import NE, NW, PINCHES, SE, SW, corner_shapes
from goap.grid.geometry import Corner
from goap.grid.grid import Grid

# Whole-number costs make equally short paths tie exactly. The ratio is √2 to nine places.
STRAIGHT, DIAGONAL = 33461, 47321

# A step is barred when all the cells named beside it are blocked.
_STEPS = (
    (1, 0, NE | SE),
    (0, 1, SW | SE),
    (-1, 0, NW | SW),
    (0, -1, NW | NE),
    (1, 1, SE),
    (-1, 1, SW),
    (-1, -1, NW),
    (1, -1, NE),
)


class Lattice:
    """`steps[shapes[index]]` lists the (change of index, cost) of each step out of a corner.

    A pinch has no steps, so no path leads through one. A search leaves its start by `first_steps`.
    """

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.shapes = grid.table(corner_shapes)
        self.first_steps = [
            tuple(
                (dy * grid.row_stride + dx, DIAGONAL if dx and dy else STRAIGHT)
                for dx, dy, beside in _STEPS
                if shape & beside != beside
            )
            for shape in range(16)
        ]
        self.steps = [
            () if shape in PINCHES else steps for shape, steps in enumerate(self.first_steps)
        ]

    def neighbours(self, corner: int, source: int, target: int) -> list[int]:
        """The corners one step away, leaving out any pinch that is not an end of the path."""
        shapes = self.shapes
        return [
            neighbour
            for offset, _ in self.first_steps[shapes[corner]]
            if shapes[neighbour := corner + offset] not in PINCHES or neighbour in (source, target)
        ]

    def trace(self, parents: dict[int, int], end: int) -> list[Corner]:
        """The corners that lead to `end` from the one that has no parent."""
        indices = [end]
        while indices[-1] in parents:
            indices.append(parents[indices[-1]])
        return [self._grid.position_of(index) for index in reversed(indices)]
