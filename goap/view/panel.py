"""The right-hand panel: clock, key figures, charts, and the selected agent."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from goap.view import theme
from goap.view.canvas import Canvas
from goap.view.history import POINTS
from goap.view.inspector.heading import draw_gauges, draw_name
from goap.view.inspector.pages import draw_pages
from goap.view.layout import Rect
from goap.view.notices import room_under_banners
from goap.view.scene import Chart, Figure
from goap.view.viewer import Viewer

MOST_FIGURES = 6
MOST_CHARTS = 4
MOST_GAUGES = 4
_MARGIN = 16
_GAP = 8


def draw_panel(canvas: Canvas, viewer: Viewer) -> None:
    panel = canvas.from_pixels(viewer.layout.panel)
    canvas.box(panel, theme.PANEL)
    area = panel.inset(_MARGIN)
    area = _below(area, _draw_clock(canvas, area, viewer))
    scene, agent, state = viewer.scene, viewer.selected, viewer.inspector
    state.begin(agent)
    if agent is None or state.page == "Plan":  # the other pages need the room
        area = _below(area, _draw_figures(canvas, area, scene.figures()[:MOST_FIGURES]))
        area = _below(area, _draw_charts(canvas, area, viewer))
    if agent is None:
        x, y = area.centre
        canvas.text("Click an agent to see its plan", x, y, 13, theme.MUTED, align="centre")
        return
    top = draw_name(canvas, area, agent.name, scene.describe(agent), scene.portrait(agent))
    top = draw_gauges(canvas, area._replace(top=top), scene.gauges(agent)[:MOST_GAUGES])
    stage = room_under_banners(canvas, viewer)
    if state.page == "Graph":  # it hides the world behind the banners too
        canvas.box(canvas.from_pixels(viewer.layout.world), theme.BACKDROP)
        state.cover(viewer.layout.world)
    draw_pages(canvas, state, _below(area, top - area.top), stage, agent)


def _draw_charts(canvas: Canvas, area: Rect, viewer: Viewer) -> float:
    charts = viewer.history.series[:MOST_CHARTS]
    height = 52 if area.height < 600 else 72
    for (chart, series), card in zip(charts, _grid(area, len(charts), 2, height), strict=True):
        _draw_chart(canvas, card, chart, series.points)
    return (len(charts) + 1) // 2 * (height + _GAP) + 4


def _below(area: Rect, height: float) -> Rect:
    return Rect(area.left, area.top + height, area.width, area.height - height)


def _grid(area: Rect, count: int, columns: int, height: float) -> list[Rect]:
    width = (area.width + _GAP) / columns - _GAP
    places = (divmod(index, columns) for index in range(count))
    return [
        Rect(area.left + column * (width + _GAP), area.top + row * (height + _GAP), width, height)
        for row, column in places
    ]


def _draw_clock(canvas: Canvas, area: Rect, viewer: Viewer) -> float:
    scene, y = viewer.scene, area.top + 15
    if viewer.is_over:
        state, colour = "Finished", theme.GOOD
    elif viewer.paused:
        state, colour = f"Paused · {viewer.speed:g}×", theme.ACCENT
    else:
        state, colour = f"► {viewer.speed:g}×", theme.CARD
    width = canvas.measure(state, 12, bold=True) + 20
    pill = Rect(area.right - width, y - 11, width, 22)
    canvas.box(pill, colour, radius=11)
    canvas.text(state, *pill.centre, 12, theme.readable_on(colour), bold=True, align="centre")
    room = pill.left - _GAP - area.left
    used = canvas.text(scene.clock_text(), area.left, y, 30, bold=True, room=room) + 10
    lines = canvas.wrap(scene.status_text(), 12, room - used, most=2) if room - used > 24 else ()
    for index, line in enumerate(reversed(lines)):
        canvas.text(line, area.left + used, y + 5 - 14 * index, 12, theme.MUTED)
    return 44


def _draw_figures(canvas: Canvas, area: Rect, figures: Sequence[Figure]) -> float:
    height = 34
    for figure, cell in zip(figures, _grid(area, len(figures), 3, height), strict=True):
        canvas.text(figure.title, cell.left, cell.top + 6, 11, theme.MUTED, room=cell.width)
        canvas.text(figure.text, cell.left, cell.top + 24, 17, bold=True, room=cell.width)
    return (len(figures) + 2) // 3 * (height + _GAP) + 2


def _draw_chart(canvas: Canvas, card: Rect, chart: Chart, points: Sequence[float]) -> None:
    canvas.box(card, theme.CARD, radius=7)
    inner, now = card.inset(8), chart.format.format(chart.read())
    y, half = inner.top + 5, inner.width / 2
    used = canvas.text(now, inner.right, y, 12, chart.colour, bold=True, align="right", room=half)
    canvas.text(chart.title, inner.left, y, 11, theme.MUTED, room=inner.width - used - 6)
    plot = _below(inner, 17)
    canvas.box(Rect(plot.left, plot.bottom, plot.width, 1), theme.RULE)
    if len(points) < 2:
        return
    low, high = min(0, *points), max(chart.top, *points)
    spacing = plot.width / (max(len(points), POINTS // 2) - 1)
    line = [
        (plot.left + index * spacing, plot.bottom - plot.height * (value - low) / (high - low))
        for index, value in enumerate(points)
    ]
    shade = theme.mix(theme.CARD, chart.colour, 0.2)
    for (x, y0), (_, y1) in pairwise(line):
        top = (y0 + y1) / 2
        canvas.box(Rect(x, top, spacing, plot.bottom - top), shade)
    for start, end in pairwise(line):
        canvas.line(start, end, chart.colour, 1.6)
