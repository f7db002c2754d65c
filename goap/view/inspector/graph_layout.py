"""Where the graph's nodes go: each connected part in layers, and the parts packed in rows."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from goap.analysis.outline import Link, Node
from goap.errors import InputError
from goap.model import Point
from goap.view.render.layout import Rect

_MOST_PARTS = 500  # nodes and links: more would freeze the window while they were laid out
_GAP = 30

Size = tuple[float, float]


class Placed(NamedTuple):
    boxes: dict[Node, Rect]
    routes: dict[Link, list[Point]]
    width: float
    height: float


def place(sizes: Mapping[Node, Size], links: Sequence[Link], room: Size) -> Placed | None:
    """Arrange the nodes to suit the shape of `room`. None if there are none, or too many."""
    import networkx as nx  # slow to import, and only this page needs it

    from goap.analysis.drawing.layout import lay_out

    if not sizes or len(sizes) + len(links) > _MOST_PARTS:
        return None
    whole: nx.Graph[Node] = nx.Graph()
    whole.add_nodes_from(sizes)
    whole.add_edges_from(links)
    layouts = []
    for members in nx.connected_components(whole):
        part: nx.DiGraph[Node] = nx.DiGraph()  # built afresh, as a subgraph has a set's order
        part.add_nodes_from((node, {"kind": node.kind}) for node in sizes if node in members)
        part.add_edges_from(link for link in links if link[0] in members)
        try:
            layouts.append(lay_out(part, sizes))
        except InputError:
            return None
    layouts.sort(key=lambda layout: -len(layout.boxes))
    parts = [(layout.width, layout.height) for layout in layouts]
    widths = [room[0], *accumulate(width + _GAP for width, _ in parts)]
    corners, (width, height) = min(
        (_pack(parts, limit) for limit in widths),
        key=lambda packed: max(packed[1][0] / room[0], packed[1][1] / room[1]),
    )
    placed = Placed({}, {}, width, height)
    for layout, (dx, dy) in zip(layouts, corners, strict=True):
        for node, box in layout.boxes.items():
            placed.boxes[node] = Rect.around((box.x + dx, box.y + dy), box.width, box.height)
        for link, route in layout.routes.items():
            placed.routes[link] = [(x + dx, y + dy) for x, y in route]
    return placed


def _pack(parts: Sequence[Size], limit: float) -> tuple[list[Point], Size]:
    """Each part's corner, in rows up to `limit` wide, and the size of them all."""
    corners: list[Point] = []
    x = y = right = bottom = 0.0
    for width, height in parts:
        if x and x + width > limit:
            x, y = 0, bottom + _GAP
        corners.append((x, y))
        right, bottom = max(right, x + width), max(bottom, y + height)
        x += width + _GAP
    return corners, (right, bottom)
