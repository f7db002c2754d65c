"""What the window lays over a scene: the selection, labels and the keys."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from zlib import crc32

from goap.agents import Agent
from goap.model import Point
from goap.view.hud.label_placement import LabelPlacer, LabelRequest
from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect
from goap.view.scene.pen import Pen
from goap.view.scene.scene import Label, Scene
from goap.view.session.controls import CONTROLS, extra_controls
from goap.view.session.viewer import Viewer

MOST_LABELS = 60  # more could not be read, and a crowd must stay quick to draw
FEW_LABELS = 12  # in a crowd, where more would hide the agents
_CROWD = 80  # agents in view
_LEAST_LABELLED = 4  # pixels of radius, under which only the selected agent has a label
_LABEL_SIZE, _LABEL_ROOM, _LABEL_LINES = 11, 150, 4
_ROUTE = (236, 128, 20)
_MOST_SIGNS = 120  # that labels keep off
_MOST_DOTS = 200  # on one leg of a route


def draw_selection(pen: Pen, scene: Scene, agent: Agent) -> None:
    """A ring round the agent, and dots along the rest of its walk."""
    spot, radius = scene.spot(agent), max(scene.agent_radius, 8 / pen.scale)
    route = [point[:2] for point in agent.path[::-1]]  # from the far end, so the dots stay put
    for (x0, y0), (x1, y1) in pairwise(route):
        length = math.hypot(x1 - x0, y1 - y0)
        spacing = max(0.7 * radius, length / _MOST_DOTS)
        for index in range(math.ceil(length / spacing)):
            share = index * spacing / length
            dot = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
            if math.dist(dot, spot) > 1.3 * radius:
                pen.disc(dot, 0.22 * radius, theme.WHITE)
                pen.disc(dot, 0.16 * radius, _ROUTE)
    if route:
        pen.disc(route[0], 0.55 * radius, _ROUTE, outline=0.14 * radius)
    pen.disc(spot, 1.3 * radius, theme.faded(theme.ACCENT, 0.35))
    pen.disc(spot, 1.34 * radius, _ROUTE, outline=0.22 * radius)
    pen.disc(spot, 1.28 * radius, theme.ACCENT, outline=0.12 * radius)


def draw_labels(
    canvas: Canvas,
    viewer: Viewer,
    placer: LabelPlacer,
    spots: Mapping[Agent, Point],
    bounds: Rect,
    *,
    badges: Sequence[Rect],
    signs: Sequence[Rect],
) -> None:
    """`spots`, and the `badges` and `signs` that labels keep off, are in pixels."""
    selected = viewer.selected
    radius = viewer.scene.agent_radius * viewer.camera.scale / canvas.scale
    is_crowd = len(spots) > _CROWD
    agents = list(spots)
    if is_crowd and radius < _LEAST_LABELLED:
        agents = [selected] if selected is not None and selected in spots else []
    elif is_crowd:  # a sample from all over the view, and the same one in each frame
        agents.sort(key=lambda agent: crc32(agent.name.encode(errors="replace")))
    radius = max(6, radius)
    labels = dict(_ranked_labels(viewer, agents)[: FEW_LABELS if is_crowd else MOST_LABELS])
    anchors = {
        agent: (spots[agent][0] / canvas.scale, spots[agent][1] / canvas.scale)
        for agent in (labels if is_crowd else agents)
    }
    words = {
        agent: canvas.paragraph(
            label.text, _LABEL_SIZE, _LABEL_ROOM, bold=label.rank > 0, most=_LABEL_LINES
        )
        for agent, label in labels.items()
    }
    boxes = placer.place(
        [
            LabelRequest(a.name, anchors[a], text.width + 12, text.height + 4)
            for a, text in words.items()
        ],
        bounds.inset(3),
        radius=1.2 * radius + 5,
        avoid=[
            *(Rect.around(anchor, 1.5 * radius, 1.5 * radius) for anchor in anchors.values()),
            *map(canvas.from_pixels, badges[:_MOST_SIGNS]),
        ],
        signs=[*map(canvas.from_pixels, signs[:_MOST_SIGNS])],
    )
    shown = [(a, label, boxes[a.name]) for a, label in labels.items() if a.name in boxes]
    for agent, label, box in shown:
        x, y = anchors[agent]
        edge = Rect(x, y, 0, 0).moved_into(box.inset(4))
        share = min(1, 1.15 * radius / max(1, math.hypot(edge.left - x, edge.top - y)))
        tip = x + (edge.left - x) * share, y + (edge.top - y) * share
        canvas.line(tip, (edge.left, edge.top), label.colour, 2)
    for agent, label, box in shown:
        canvas.box(box._replace(top=box.top + 1), (30, 20, 10, 70), radius=6)
        canvas.box(box, label.colour, radius=6)
        canvas.write_in(words[agent], box, theme.readable_on(label.colour))


def _ranked_labels(viewer: Viewer, agents: Sequence[Agent]) -> list[tuple[Agent, Label]]:
    selected, labels = viewer.selected, []
    for agent in agents:
        label = viewer.scene.label(agent)
        if label is not None and agent is selected:
            labels.append((agent, Label(label.text, colour=theme.ACCENT, rank=1)))
        elif label is not None and viewer.shows_labels:
            labels.append((agent, label))
    return sorted(labels, key=lambda pair: (pair[0] is not selected, -pair[1].rank))


def draw_help(canvas: Canvas, viewer: Viewer) -> None:
    world = canvas.from_pixels(viewer.layout.world)
    canvas.box(world, theme.faded(theme.BACKDROP, 0.6))
    columns = [("Keys", list(CONTROLS))]
    if extra := extra_controls(viewer):
        title = "In this world" if viewer.playback is None else "In a replay"
        columns.append((title, extra[: int(world.height - 90) // 30]))
    rows = max(len(controls) for _, controls in columns)
    card = Rect.around(world.centre, 380 * len(columns), 76 + 30 * rows)
    canvas.box(card, theme.PANEL, radius=12)
    for column, (title, controls) in enumerate(columns):
        left = card.left + 24 + 360 * column
        canvas.text(title, left, card.top + 32, 18, bold=True)
        for index, control in enumerate(controls):
            y = card.top + 70 + 30 * index
            draw_key_cap(canvas, Rect(left, y - 11, 62, 22), control.name)
            words = canvas.caption(control.meaning, 14, 272)
            canvas.write(words, left + 78, y - words.overhang / 2)


def draw_key_cap(canvas: Canvas, cap: Rect, name: str) -> None:
    canvas.box(cap, theme.RULE, radius=5)
    canvas.text(name, *cap.centre, 12, bold=True, align="centre")
