"""The local distance database (LDDB): exact any-angle distances across each pattern of walls.

A way across a block keeps to the block's own open cells, so it is legal whatever lies outside.
Where only the neighbour's side of a border is open, the neighbour's pattern has the way along it.
"""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush
from math import inf

from goap.grid.corners import NE, NW, PINCHES, SE, SW
from goap.grid.grid import Grid, PersistentTable
from goap.grid.pathfinders.block_astar.sightlines import (
    BITS,
    CELL,
    EAST_EDGE,
    PINCH,
    SOUTH_EDGE,
    Sightlines,
)
from goap.memoised import memoised

# A block's width, its height, and a byte for each of its cells, row by row.
Walls = tuple[int, int, bytes]
_Tree = tuple[list[float], dict[int, int]]

_MAX_DISTANCES = 2_000_000  # a plain choice, to bound memory
_TREES_KEPT = 1024  # enough for the corners at which the shop's walks start and end
_PATTERN_OVERHEAD = 100  # the memory of an empty pattern, in distances

_SOLID = NW | NE | SW | SE
_BARE_BORDER = NW | NE, SW | SE, NW | SW, NE | SE
_OBSTACLES = tuple(
    CELL * (shape & SE == SE)
    + EAST_EDGE * (shape & (NE | SE) == NE | SE)
    + SOUTH_EDGE * (shape & (SW | SE) == SW | SE)
    + PINCH * (shape in PINCHES)
    for shape in range(_SOLID + 1)
)


class Pattern:
    """The shortest ways inside any block that has these walls.

    Corners are given as offsets: their index in the grid less that of the block's top left.
    `gates`, the paper's ingress and egress vertices, are the border corners that touch an open
    cell of the block. Away from walls only every second one is used: that quarters the work of a
    crossing, every opening still has a gate, and smoothing takes out the slight bends.
    """

    def __init__(
        self, cells: bytes, lines: Sightlines, grid_stride: int, search: Callable[..., _Tree]
    ) -> None:
        """`search(pattern, spot)` is `dijkstra`, or a cache of it."""
        self._lines, self._grid_stride, self._search = lines, grid_stride, search
        self._obstacles = 0
        width, height = lines.width, lines.height
        outside = b"\1" * (width + 2)
        rows = [b"\1" + cells[y * width : (y + 1) * width] + b"\1" for y in range(height)]
        gates, convex = [], []
        for y, (up, down) in enumerate(zip([outside, *rows], [*rows, outside], strict=True)):
            for x in range(width + 1):
                shape = up[x] * NW + up[x + 1] * NE + down[x] * SW + down[x + 1] * SE
                if shape:
                    spot = y * lines.stride + x
                    self._obstacles |= _OBSTACLES[shape] << BITS * spot
                    if shape in (NW, NE, SW, SE):
                        convex.append(spot)
                    elif shape != _SOLID and (x in (0, width) or y in (0, height)):
                        along = y if x in (0, width) else x
                        if along % 2 == 0 or shape not in _BARE_BORDER:
                            gates.append(spot)
        self.gates = tuple(map(self._offset, gates))
        # The nodes of a visibility graph. Shortest ways turn only at convex corners.
        self._nodes = gates + convex
        self._convex = range(len(gates), len(self._nodes))
        self._edges: dict[int, list[tuple[int, float]]] = {}
        self._rows: dict[int, Sequence[float]] = {}
        self.weight = len(self._nodes) * (len(self._nodes) + width + height) + _PATTERN_OVERHEAD

    def to_gates(self, source: int) -> Sequence[float]:
        """The distance from a corner to each of `gates`; `inf` where the block has no way."""
        row = self._rows.get(source)
        if row is None:
            row = self._search(self, self._spot(source))[0][: len(self.gates)]
            y, x = divmod(source, self._grid_stride)
            if x in (0, self._lines.width) or y in (0, self._lines.height):
                self._rows[source] = row
        return row

    def way(self, source: int, target: int) -> tuple[float, list[int]]:
        """The length of the shortest way, or `inf`, and its bends from the target backwards."""
        first, last = self._spot(source), self._spot(target)
        [length] = self._straight(first, [last])
        if length < inf:
            return length, []
        distances, parents = self._search(self, first)
        last_legs = self._straight(last, self._nodes)
        length, vertex = min(
            ((distances[vertex] + last_legs[vertex], vertex) for vertex in self._convex),
            default=(inf, -1),
        )
        bends = []
        while vertex >= 0:
            bends.append(self._offset(self._nodes[vertex]))
            vertex = parents.get(vertex, -1)
        return length, bends

    def dijkstra(self, spot: int) -> _Tree:
        """Each node's distance, and the node before it if it is out of sight."""
        distances = self._straight(spot, self._nodes)
        parents: dict[int, int] = {}
        first_vertex = self._convex.start
        queue = [(distances[vertex], vertex) for vertex in self._convex if distances[vertex] < inf]
        heapify(queue)
        while queue:
            so_far, vertex = heappop(queue)
            if so_far > distances[vertex]:
                continue
            for node, length in self._edges.get(vertex) or self._find_edges(vertex):
                if so_far + length < distances[node]:
                    distances[node] = so_far + length
                    parents[node] = vertex
                    if node >= first_vertex:
                        heappush(queue, (so_far + length, node))
        return distances, parents

    def _find_edges(self, vertex: int) -> list[tuple[int, float]]:
        lengths = self._straight(self._nodes[vertex], self._nodes)
        edges = self._edges[vertex] = [edge for edge in enumerate(lengths) if 0 < edge[1] < inf]
        return edges

    def _straight(self, spot: int, others: list[int]) -> list[float]:
        """The length of the line to each of the other spots; `inf` for those out of sight."""
        lines = self._lines
        view = lines.seen_from(spot, self._obstacles)
        return [inf if (line := lines[other - spot])[0] & view else line[1] for other in others]

    def _spot(self, offset: int) -> int:
        y, x = divmod(offset, self._grid_stride)
        return y * self._lines.stride + x

    def _offset(self, spot: int) -> int:
        y, x = divmod(spot, self._lines.stride)
        return y * self._grid_stride + x


class PatternDatabase(PersistentTable):
    """The patterns most recently used, bounded by the distances that they could come to hold."""

    def __init__(self, grid: Grid, *, max_distances: int = _MAX_DISTANCES) -> None:
        self._grid_stride = grid.row_stride
        self._max_distances = max_distances
        self._patterns: OrderedDict[Walls, Pattern] = OrderedDict()
        self._lines: dict[tuple[int, int], Sightlines] = {}
        self._trees = memoised(Pattern.dijkstra, _TREES_KEPT)
        self.weight = 0

    def pattern(self, walls: Walls) -> Pattern:
        pattern = self._patterns.get(walls)
        if pattern is not None:
            self._patterns.move_to_end(walls)
            return pattern
        width, height, cells = walls
        lines = self._lines.setdefault((width, height), Sightlines(width, height))
        pattern = self._patterns[walls] = Pattern(cells, lines, self._grid_stride, self._trees)
        self.weight += pattern.weight
        while self.weight > self._max_distances:
            self.weight -= self._patterns.popitem(last=False)[1].weight
        return pattern
