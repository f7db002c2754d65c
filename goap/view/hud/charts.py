"""The panel's key figures and charts. Each function returns the height that it took."""

from collections.abc import Sequence
from itertools import pairwise

from goap.view.render import theme
from goap.view.render.canvas import Canvas, Paragraph
from goap.view.render.layout import Rect
from goap.view.scene.scene import Chart, Figure
from goap.view.session.chart_history import POINTS, Series

_GAP = 8
_FIGURE = 34
_LOW_CHART, _HIGH_CHART = 52, 72
_PADDING = 8
_MOST_GAPS = 14  # that are ruled off: more would hide the line
_USUAL_VALUE = 28  # the room kept for a value, so that its title does not wrap anew as it changes


def draw_figures(canvas: Canvas, area: Rect, figures: Sequence[Figure]) -> float:
    """Three to a row, or a row each if any is too long for that."""
    width = _column_width(area, 3)
    if any(
        max(canvas.measure(figure.title, 11), canvas.measure(figure.text, 17, bold=True)) > width
        for figure in figures
    ):
        return _list_figures(canvas, area, figures)
    for index, figure in enumerate(figures):
        row, column = divmod(index, 3)
        left, top = area.left + column * (width + _GAP), area.top + row * (_FIGURE + _GAP)
        canvas.text(figure.title, left, top + 6, 11, theme.MUTED)
        canvas.text(figure.text, left, top + 24, 17, bold=True)
    return (len(figures) + 2) // 3 * (_FIGURE + _GAP) + 2


def _list_figures(canvas: Canvas, area: Rect, figures: Sequence[Figure]) -> float:
    y = area.top + 6
    for figure in figures:
        value = canvas.paragraph(figure.text, 14, area.width, bold=True, most=2)
        is_beside = value.width <= area.width / 3
        room = area.width - is_beside * (value.width + _GAP)
        title = canvas.paragraph(figure.title, 11, room, most=3)
        canvas.write(title, area.left, y, theme.MUTED)
        y += title.overhang if is_beside else title.height + 2
        canvas.write(value, area.right, y, align="right")
        y += value.height + 3
    return y - area.top - 4


def draw_charts(canvas: Canvas, area: Rect, charts: Sequence[tuple[Chart, Series]]) -> float:
    """Two to a row, which grows with the lines of its titles."""
    width, top = _column_width(area, 2), area.top
    least = _LOW_CHART if area.height < 600 else _HIGH_CHART
    for first in range(0, len(charts), 2):
        row = charts[first : first + 2]
        headings = [_heading(canvas, chart, width - 2 * _PADDING) for chart, _ in row]
        overhang = max(words.overhang for heading in headings for words in heading)
        height = max(least, _LOW_CHART + overhang)
        for column, (chart, series) in enumerate(row):
            card = Rect(area.left + column * (width + _GAP), top, width, height)
            inner, (title, value) = card.inset(_PADDING), headings[column]
            canvas.box(card, theme.CARD, radius=7)
            canvas.write(value, inner.right, inner.top + 5, chart.colour, align="right")
            canvas.write(title, inner.left, inner.top + 5, theme.MUTED)
            _draw_plot(canvas, inner.below(inner.top + 17 + overhang), chart, series)
        top += height + _GAP
    return top - area.top + 4


def _heading(canvas: Canvas, chart: Chart, width: float) -> tuple[Paragraph, Paragraph]:
    value = canvas.paragraph(chart.format.format(chart.read()), 12, width / 2, bold=True, most=1)
    room = width - value.width - 6
    if canvas.measure(chart.title, 11) > room:
        room = min(room, width - _USUAL_VALUE - 6)
    return canvas.paragraph(chart.title, 11, room, most=6), value


def _draw_plot(canvas: Canvas, plot: Rect, chart: Chart, series: Series) -> None:
    points = series.points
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
    for gap in series.gaps if len(series.gaps) <= _MOST_GAPS else ():
        x = min(plot.left + max(0, gap - 0.5) * spacing, plot.right)
        canvas.box(Rect(x, plot.top, 1, plot.height), theme.faded(theme.MUTED, 0.45))
    for start, end in pairwise(line):
        canvas.line(start, end, chart.colour, 1.6)


def _column_width(area: Rect, columns: int) -> float:
    return (area.width + _GAP) / columns - _GAP
