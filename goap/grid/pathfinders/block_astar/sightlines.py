"""Line of sight inside a block, as one AND of two bit sets.

Each corner has four bits, for the things that can stop a line there. A block's walls set some of
them, a line needs some of them clear, and what it needs depends only on its direction and length.
"""

from math import gcd, hypot

BITS = 4
CELL = 1  # the cell to the south-east is blocked
EAST_EDGE = 2  # the edge going east has blocked cells on both sides
SOUTH_EDGE = 4
PINCH = 8


class Sightlines(dict[int, tuple[int, float]]):
    """For the difference of two spots: the bits that the line needs clear, and its length.

    A spot is a corner of a block, numbered `y * stride + x`. The stride is wide enough for a
    difference of spots to tell its x from its y.
    """

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.stride = 2 * width + 1
        self._centre = height * self.stride + width

    def seen_from(self, spot: int, obstacles: int) -> int:
        """A block's bits, shifted to line up with those of the lines that start at `spot`."""
        return obstacles << BITS * (self._centre - spot)

    def __missing__(self, difference: int) -> tuple[int, float]:
        row, column = divmod(difference + self._centre, self.stride)
        dx, dy = column - self.width, row - self.height
        steps = gcd(dx, dy)
        needs = [(dx * n // steps, dy * n // steps, PINCH) for n in range(1, steps)]
        if dx == 0:
            needs += [(0, y, SOUTH_EDGE) for y in range(min(dy, 0), max(dy, 0))]
        elif dy == 0:
            needs += [(x, 0, EAST_EDGE) for x in range(min(dx, 0), max(dx, 0))]
        else:
            for x in range(min(dx, 0), max(dx, 0)):
                top = min(x * dy // dx, (x + 1) * dy // dx)
                bottom = -min(-x * dy // dx, -(x + 1) * dy // dx)
                needs += [(x, y, CELL) for y in range(top, bottom)]
        bits = sum(bit << BITS * (self._centre + y * self.stride + x) for x, y, bit in needs)
        line = self[difference] = bits, hypot(dx, dy)
        return line
