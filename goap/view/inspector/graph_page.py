"""The action graph with the plan highlighted, drawn large."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

from goap.agents import Agent, Snapshot
from goap.analysis.outline import Node, Outline, action_node, outline
from goap.model import Point
from goap.view.inspector.formatting import plain, step_numbers
from goap.view.inspector.graph_layout import Placed, place
from goap.view.inspector.rows import draw_scroll_bar, draw_tick
from goap.view.inspector.state import InspectorState
from goap.view.render import theme
from goap.view.render.canvas import Canvas, Paragraph
from goap.view.render.layout import Rect
from goap.view.render.theme import Colour

Status = Literal["done", "running", "to come", "pursued", "no plan", "unused"]

_SIZE, _LINE, _NAME_ROOM = 12, 14, 132
_LEAST_ZOOM, _MOST_ZOOM = 0.82, 1.25
_NOTCH = 60
_DIM_LINK = theme.mix(theme.RULE, theme.FAINT, 0.4)
_LIT = theme.mix(theme.BACKDROP, theme.ACCENT, 0.16)
_LOOKS: Mapping[Status, tuple[Colour, Colour, Colour]] = {  # fill, edge, text
    "done": (theme.mix(theme.BACKDROP, theme.GOOD, 0.16), theme.GOOD, theme.TEXT),
    "running": (theme.ACCENT, theme.ACCENT, theme.INK),
    "to come": (_LIT, theme.ACCENT, theme.TEXT),
    "pursued": (_LIT, theme.ACCENT, theme.ACCENT),
    "no plan": (theme.mix(theme.BACKDROP, theme.BAD, 0.16), theme.BAD, theme.TEXT),
    "unused": (theme.CARD, theme.RULE, theme.MUTED),
}
_KEY: Mapping[str, Status] = {
    "done": "done",
    "running": "running",
    "to come": "to come",
    "unused": "unused",
    "goal": "pursued",
    "no plan": "no plan",
}


class _NodeStyle(NamedTuple):
    label: Paragraph
    status: Status
    is_goal: bool = False
    steps: str = ""


def outline_of(state: InspectorState, agent: Agent) -> Outline:
    key = (
        agent.plan,
        tuple(agent.actions.binding.actions),
        tuple(agent.actions.usable()),
        tuple(agent.goals),
    )
    return state.keep("outline", key, partial(outline, agent))


def node_in_focus(state: InspectorState, graph: Outline, snapshot: Snapshot) -> Node | None:
    """The node that was clicked, or else the running step's."""
    running = [action_node(step.name) for step in snapshot.steps[snapshot.done :][:1]]
    return next((node for node in (state.node, *running) if node in graph.nodes), None)


def draw_graph(
    canvas: Canvas, state: InspectorState, stage: Rect, graph: Outline, snapshot: Snapshot
) -> None:
    canvas.box(stage, theme.BACKDROP)
    state.cover(canvas.to_pixels(stage))
    area = stage.inset(16)
    _draw_key(canvas, area._replace(height=24))
    view = area.below(area.top + 36)
    labels = {node: _label(canvas, node.names) for node in graph.nodes}
    sizes = {node: _size(label) for node, label in labels.items()}
    room = view.width - 20, view.height - 20
    key = sizes, graph.links, room
    layout = state.keep("layout", key, partial(place, sizes, graph.links, room))
    if layout is None:
        why = "Too many actions and links to draw" if graph.nodes else "No actions and no goals"
        canvas.text(why, *view.centre, 13, theme.MUTED, align="centre", room=view.width)
        return

    # The zoom goes in steps that keep the letters a whole number of pixels high.
    fit = min(room[0] / layout.width, room[1] / layout.height, _MOST_ZOOM)
    pixels = max(math.floor(_SIZE * canvas.scale * fit), round(_SIZE * canvas.scale * _LEAST_ZOOM))
    paper = canvas.at_scale(pixels / _SIZE)
    window = paper.from_pixels(canvas.to_pixels(view))
    running = snapshot.steps[snapshot.done :][:1]
    followed = layout.boxes.get(action_node(running[0].name)) if running else None
    centre = (0.0, 0.0) if followed is None else followed.centre
    dx, dy = _scroll(paper, state, window, layout, centre)

    for link in sorted(layout.routes, key=graph.used.__contains__):
        route = [(x + dx, y + dy) for x, y in layout.routes[link]]
        if link in graph.used:
            is_done = _status(link[0], snapshot) == "done"
            _draw_link(paper, window, route, theme.GOOD if is_done else theme.ACCENT, 2.6)
        else:
            is_near = state.node in link
            _draw_link(paper, window, route, theme.TEXT if is_near else _DIM_LINK, 1.2)
    for node, box in layout.boxes.items():
        rect = box._replace(left=box.left + dx, top=box.top + dy)
        if not rect.overlaps(window):
            continue
        steps = steps_of(node, snapshot)
        numbers = step_numbers(steps) if steps else ""
        look = _NodeStyle(labels[node], _status(node, snapshot), node.kind == "goal", numbers)
        _draw_node(paper, window, rect, look)
        if node == state.node:
            paper.box(_within(rect.inset(-3), window), theme.TEXT, radius=8, outline=1)
        state.on_click(paper.to_pixels(_within(rect, window)), partial(_choose, state, node))


def steps_of(node: Node, snapshot: Snapshot) -> list[int]:
    return [i for i, step in enumerate(snapshot.steps) if action_node(step.name) == node]


def _choose(state: InspectorState, node: Node, _: Point) -> None:
    state.node = None if node == state.node else node
    state.scrolled.pop("Graph", None)


def _status(node: Node, snapshot: Snapshot) -> Status:
    if node.kind == "goal":
        statuses = {goal.status for goal in snapshot.goals if goal.name in node.names}
        return (
            "pursued" if "active" in statuses else "no plan" if "no plan" in statuses else "unused"
        )
    steps = steps_of(node, snapshot)
    if not steps:
        return "unused"
    if snapshot.done in steps:
        return "running"
    return "done" if steps[-1] < snapshot.done else "to come"


def _label(canvas: Canvas, names: Sequence[str]) -> Paragraph:
    label = canvas.paragraph(plain(names[0]), _SIZE, _NAME_ROOM, most=5, pitch=_LINE)
    if len(names) == 1:
        return label
    more = f"and {len(names) - 1} more"
    width = max(label.width, canvas.measure(more, _SIZE))
    return label._replace(lines=(*label.lines, more), width=width)


def _size(label: Paragraph) -> tuple[float, float]:
    return label.width + 34, label.height + 10


def _scroll(
    canvas: Canvas, state: InspectorState, window: Rect, layout: Placed, centre: Point
) -> Point:
    """Where the graph's corner goes. A side that does not fit gets a bar, and follows `centre`."""
    tracks = (
        Rect(window.left, window.bottom + 6, window.width, 5),
        Rect(window.right + 6, window.top, 5, window.height),
    )
    corner = []
    for axis, (name, length) in enumerate((("across", layout.width), ("down", layout.height))):
        room = window[2 + axis]
        last = length + 20 - room
        if last <= 4:
            corner.append(window[axis] + (room - length) / 2)
            continue
        position = max(0, min(state.scrolled.get(name, centre[axis] - room / 2), last))
        corner.append(window[axis] + 10 - position)
        turn = partial(_turn, state, name, position, last)
        state.on_wheel(canvas.to_pixels(window), turn)
        state.on_wheel(canvas.to_pixels(tracks[axis].inset(-5)), turn)
        draw_scroll_bar(canvas, state, name, tracks[axis], position, last, room / (last + room))
    return corner[0], corner[1]


def _turn(state: InspectorState, name: str, position: float, last: float, notches: float) -> None:
    state.scrolled[name] = max(0, min(state.scrolled.get(name, position) - notches * _NOTCH, last))


def _draw_link(
    canvas: Canvas, window: Rect, route: Sequence[Point], colour: Colour, width: float
) -> None:
    for start, end in pairwise(_corners(route)):
        if start[1] == end[1]:  # only these are long enough to be worth cutting at the edge
            start, end = ((max(window.left, min(x, window.right)), y) for x, y in (start, end))
        if start != end and window.contains(start) and window.contains(end):
            canvas.line(start, end, colour, width)
    x, y = route[-1]
    back = math.copysign(6, route[0][0] - x)
    if window.inset(6).contains((x, y)):
        for side in (-3.5, 3.5):
            canvas.line((x + back, y + side), (x, y), colour, width)


def _corners(route: Sequence[Point]) -> Iterator[Point]:
    """The route without the points in the midst of its level stretches."""
    yield route[0]
    for before, point, after in zip(route, route[1:], route[2:], strict=False):
        if not before[1] == point[1] == after[1]:
            yield point
    yield route[-1]


def _draw_node(canvas: Canvas, window: Rect, rect: Rect, look: _NodeStyle) -> None:
    fill, edge, ink = _LOOKS[look.status]
    shown, radius = _within(rect, window), 12 if look.is_goal else 4
    canvas.box(shown, fill, radius=radius)
    canvas.box(shown, edge, radius=radius, outline=0.6 if look.status == "unused" else 1.4)
    if shown != rect:
        canvas.text("…", *shown.centre, _SIZE, ink, align="centre", room=min(shown[2:]) - 4)
        canvas.tip(shown, look.label.text)
        return
    x, y = rect.left + 12, rect.centre[1]
    sign = {"running": "►", "pursued": "►", "no plan": "×", "to come": "○"}.get(look.status, "")
    if look.status == "done":
        draw_tick(canvas, x, y)
    canvas.text(sign, x, y, 10 if sign == "►" else 14, ink, bold=True, align="centre")
    shift = 0 if look.status == "unused" else 7
    canvas.write_in(look.label, rect._replace(left=rect.left + shift), ink)
    if look.steps:
        width = canvas.measure(look.steps, 10, bold=True) + 8
        tag = Rect(rect.right - width - 3, rect.top - 10, width, 13)
        canvas.box(tag, edge, radius=5)
        canvas.text(look.steps, *tag.centre, 10, theme.INK, bold=True, align="centre")


def _within(rect: Rect, window: Rect) -> Rect:
    if rect.moved_into(window) == rect:
        return rect
    left, top = max(rect.left, window.left), max(rect.top, window.top)
    right, bottom = min(rect.right, window.right), min(rect.bottom, window.bottom)
    return Rect(left, top, right - left, bottom - top)


def _draw_key(canvas: Canvas, area: Rect) -> None:
    canvas.text("Action graph", area.left, area.centre[1], 17, bold=True)
    looks = [
        _NodeStyle(_label(canvas, [name]), status, is_goal=status in ("pursued", "no plan"))
        for name, status in _KEY.items()
    ]
    widths = [_size(look.label)[0] for look in looks]
    while widths and sum(widths) + 8 * len(widths) > area.width - 110:
        widths.pop()
    left = area.right - sum(widths) - 8 * (len(widths) - 1)
    for look, width in zip(looks, widths, strict=False):
        _draw_node(canvas, area.inset(-1), Rect(left, area.top, width, area.height), look)
        left += width + 8
