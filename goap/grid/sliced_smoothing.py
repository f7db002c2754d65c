"""Straightening a route, one line of sight at a time."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import groupby
from math import dist, inf

from goap.grid.geometry import Point
from goap.grid.smoothing import is_no_dearer

CELLS_PER_NODE_OF_LINE = 12  # along a line that is checked or priced


class SlicedSmoothing:
    """Drops each bend that a straight line with room can replace at no more cost.

    `price` is None where the ground has no costs.
    """

    def __init__(
        self,
        points: Sequence[Point],
        has_room: Callable[[Point, Point], bool],
        price: Callable[[Point, Point], float] | None,
    ) -> None:
        self._has_room, self._price = has_room, price
        self._ahead = deque(point for point, _ in groupby(points))
        self.kept = [self._ahead.popleft()]
        self._costs: list[float] = []  # of the legs between those kept
        self._cost: float | None = None  # of the leg from the last of them to the next point

    def advance(self) -> int:
        """Try the next line, and give the nodes spent. Zero means that there was none left."""
        kept, costs, price, nodes = self.kept, self._costs, self._price, 0
        while self._ahead and not nodes:
            point = self._ahead[0]
            if self._cost is None:
                self._cost = inf if price is None else price(kept[-1], point)
            if costs:
                nodes = 1 + int(dist(kept[-2], point)) // CELLS_PER_NODE_OF_LINE
                if self._has_room(kept[-2], point):
                    straight = inf if price is None else price(kept[-2], point)
                    if price is None or is_no_dearer(straight, costs[-1] + self._cost):
                        self._cost = straight
                        del kept[-1], costs[-1]
                        break
            kept.append(self._ahead.popleft())
            costs.append(self._cost)
            self._cost = None
        return nodes
