"""A layered layout (Sugiyama, Tagawa and Toda, 1981), left to right.

An edge gets a slot of its own in each column that it passes, and bends only between columns,
so it never runs over a node.
"""

from __future__ import annotations

from bisect import bisect_right, insort
from collections.abc import Mapping
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Any

import attrs
import networkx as nx

from goap.analysis.graphs import Graph
from goap.errors import InputError
from goap.model import Point

MAX_SLOTS = 6000
_GAP, _LANE, _SWEEPS, _CURVE_POINTS = 14, 7, 24, 16


@attrs.define(eq=False)
class Box:
    """A node's place, by its centre. One with no size carries an edge through a column."""

    column: int
    width: float = 0
    height: float = 0
    x: float = 0
    y: float = 0
    left: list[Box] = attrs.field(factory=list, repr=False)
    right: list[Box] = attrs.field(factory=list, repr=False)


@attrs.frozen
class GraphLayout:
    boxes: dict[Any, Box]
    routes: dict[tuple[Any, Any], list[Point]]
    width: float
    height: float


def lay_out(graph: Graph, sizes: Mapping[Any, tuple[float, float]]) -> GraphLayout:
    """Place nodes of the given widths and heights, and route the edges from tail to head."""
    _require_small(len(graph) + graph.number_of_edges())
    ranks = _ranks(graph)
    _require_small(len(graph) + sum(abs(ranks[a] - ranks[b]) for a, b in graph.edges))
    boxes = {node: Box(ranks[node], *sizes[node]) for node in graph}
    columns: list[list[Box]] = [[] for _ in range(max(ranks.values(), default=0) + 1)]
    for node in nx.dfs_preorder_nodes(graph.to_undirected()):
        columns[ranks[node]].append(boxes[node])
    chains = {}
    for edge in graph.edges:
        if edge[0] != edge[1]:
            first, last = sorted((boxes[node] for node in edge), key=lambda box: box.column)
            lanes = [Box(column) for column in range(first.column + 1, last.column)]
            for lane in lanes:
                columns[lane.column].append(lane)
            chains[edge] = [first, *lanes, last]
            for left, right in pairwise(chains[edge]):
                left.right.append(right)
                right.left.append(left)
    columns = _with_few_crossings(columns)
    height = _place_down(columns)
    spans = _place_across(columns)
    routes = {}
    for edge, chain in chains.items():
        backward = chain[0] is not boxes[edge[0]]
        points = _route(chain, spans, backward, doubled=edge[::-1] in chains)
        routes[edge] = points[::-1] if backward else points
    return GraphLayout(boxes, routes, spans[-1][1], height)


def _require_small(slots: int) -> None:
    if slots > MAX_SLOTS:
        raise InputError("this graph is too large for a picture; write DOT instead")


def _ranks(graph: Graph) -> dict[Any, int]:
    """Columns such that the plan, and most other edges, run to the right."""
    goals = [node for node, data in graph.nodes(data=True) if data.get("kind") == "goal"]
    far = dict(nx.multi_source_dijkstra_path_length(graph.reverse(), goals)) if goals else {}

    def urgency(edge: tuple[Any, Any]) -> tuple[bool, float, int]:
        nearest = far.get(edge[1], len(graph))
        return not graph.edges[edge].get("in_plan"), nearest, graph.in_degree(edge[0])

    forward: Graph = nx.DiGraph()
    forward.add_nodes_from(graph)
    for tail, head in sorted(graph.edges, key=urgency):
        if tail != head:
            forward.add_edge(*((head, tail) if nx.has_path(forward, head, tail) else (tail, head)))
    ranks = {n: rank for rank, row in enumerate(nx.topological_generations(forward)) for n in row}
    for node in reversed(list(nx.topological_sort(forward))):
        if forward.out_degree(node) >= max(1, forward.in_degree(node)):  # shortens its edges
            ranks[node] = min(ranks[head] for head in forward[node]) - 1
    return ranks


def _with_few_crossings(columns: list[list[Box]]) -> list[list[Box]]:
    """Sweep to and fro, sorting each column by its neighbours, and keep the fewest crossings."""
    row = {box: number for column in columns for number, box in enumerate(column)}
    best, fewest = columns, float("inf")
    for sweep in range(_SWEEPS):
        for column in columns[:: -1 if sweep % 2 else 1]:
            sides = {box: box.right if sweep % 2 else box.left for box in column}
            movers = [box for box in column if sides[box]]
            movers.sort(key=lambda box: -fmean(row[other] for other in sides[box]))
            column[:] = [movers.pop() if sides[box] else box for box in column]
            row.update((box, number) for number, box in enumerate(column))
        for column in columns * 2:
            _swap_neighbours(column, row)
        crossings = sum(_crossings(column, row) for column in columns)
        if crossings < fewest:
            best, fewest = [list(column) for column in columns], crossings
    return best


def _swap_neighbours(column: list[Box], row: dict[Box, int]) -> None:
    for at in range(len(column) - 1):
        upper, lower = column[at : at + 2]
        saved = sum(
            (row[a] > row[b]) - (row[a] < row[b])
            for ours, theirs in ((upper.left, lower.left), (upper.right, lower.right))
            for a in ours
            for b in theirs
        )
        if saved > 0:
            column[at : at + 2] = lower, upper
            row[lower], row[upper] = at, at + 1


def _crossings(column: list[Box], row: dict[Box, int]) -> int:
    ends: list[int] = []
    total = 0
    for box in column:
        for end in sorted(row[other] for other in box.right):
            total += len(ends) - bisect_right(ends, end)
            insort(ends, end)
    return total


def _place_down(columns: list[list[Box]]) -> float:
    """Bring boxes level with their neighbours, in order and apart. Gives the height."""
    for sweep in range(2 * _SWEEPS):
        for column in columns[:: -1 if sweep % 2 else 1]:
            steps = (
                (a.height + b.height) / 2 + (_GAP if a.height or b.height else _LANE)
                for a, b in pairwise(column)
            )
            offsets = list(accumulate(steps, initial=0.0))
            packs: list[tuple[float, int]] = []  # boxes that touch move as one
            for box, offset in zip(column, offsets, strict=False):
                total, size = fmean(b.y for b in box.left + box.right or [box]) - offset, 1
                while packs and packs[-1][0] / packs[-1][1] > total / size:
                    above = packs.pop()
                    total, size = total + above[0], size + above[1]
                packs.append((total, size))
            levels = (total / size for total, size in packs for _ in range(size))
            for box, offset, level in zip(column, offsets, levels, strict=False):
                box.y = level + offset
    boxes = [box for column in columns for box in column]
    top = min((box.y - box.height / 2 for box in boxes), default=0)
    for box in boxes:
        box.y -= top
    return max((box.y + box.height / 2 for box in boxes), default=0)


def _place_across(columns: list[list[Box]]) -> list[tuple[float, float]]:
    """Each column's left and right. Steep edges get a wider gap to bend in."""
    spans, left = [], 0.0
    for column in columns:
        width = max((box.width for box in column), default=0)
        spans.append((left, left + width))
        for box in column:
            box.x = left + width / 2
        climb = max((abs(box.y - other.y) for box in column for other in box.right), default=0)
        left += width + min(36 + climb / 6, 140)
    return spans


def _route(
    chain: list[Box], spans: list[tuple[float, float]], backward: bool, *, doubled: bool
) -> list[Point]:
    def port(box: Box, other: Box, side: list[Box]) -> float:
        """Edges fan out along a side, so that each arrow can be told from the next."""
        order = sorted(side, key=lambda each: each.y).index(other)
        order += doubled and backward and side.count(other) > 1
        return box.y + (order - (len(side) - 1) / 2) * min(8, box.height * 0.7 / len(side))

    points: list[Point] = []
    for left, right in pairwise(chain):
        x0, y0 = spans[left.column][1] + 6, port(left, right, left.right)
        x1, y1 = spans[right.column][0] - 6, port(right, left, right.left)
        points.append((left.x + left.width / 2, y0))
        for step in range(_CURVE_POINTS + 1):
            t = step / _CURVE_POINTS
            points.append((x0 + (x1 - x0) * t, y0 + (y1 - y0) * t * t * (3 - 2 * t)))
        points.append((right.x - right.width / 2, y1))
    return points
