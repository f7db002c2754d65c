"""Lists that scroll, and the rows that they are made of."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from goap.model import Point
from goap.view.inspector.state import InspectorState
from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect
from goap.view.render.theme import Colour

HEADING = 28
LINE = 16
_ROWS_PER_NOTCH = 2


class Row(NamedTuple):
    height: float
    draw: Callable[[Rect], object]


def height_of(rows: Sequence[Row]) -> float:
    return sum(row.height for row in rows)


def draw_heading(canvas: Canvas, title: str, note: str, area: Rect) -> None:
    y = area.top + 16
    used = canvas.text(title, area.left, y, 11, theme.MUTED, bold=True, room=area.width) + 8
    noted = canvas.text(note, area.right, y, 11, theme.FAINT, align="right", room=area.width - used)
    canvas.box(Rect(area.left + used, y, area.width - used - noted - 8 * bool(note), 1), theme.RULE)


def draw_tick(canvas: Canvas, x: float, y: float) -> None:
    canvas.line((x - 5, y), (x - 1, y + 4), theme.GOOD, 2)
    canvas.line((x - 2, y + 4), (x + 5, y - 4), theme.GOOD, 2)


class Sheet:
    """Gathers the rows of a page of text."""

    def __init__(self, canvas: Canvas, width: float) -> None:
        self.rows: list[Row] = []
        self._canvas, self._width = canvas, width

    def heading(self, title: str, note: str = "") -> None:
        self.rows.append(Row(HEADING, partial(draw_heading, self._canvas, title, note)))

    def gap(self, height: float = 6) -> None:
        self.rows.append(Row(height, lambda _: None))

    def paragraph(
        self, text: str, colour: Colour = theme.TEXT, *, size: int = 13, bold: bool = False
    ) -> None:
        def draw(line: str, row: Rect) -> None:
            self._canvas.text(line, row.left, row.centre[1], size, colour, bold=bold)

        lines = self._canvas.paragraph(text, size, self._width, bold=bold).lines
        self.rows += [Row(size + 5, partial(draw, line)) for line in lines]

    def pair(self, name: str, value: str, colour: Colour = theme.TEXT) -> None:
        """A name on the left and its value on the right, or under it if they are long."""
        canvas = self._canvas

        def draw(left: str, right: str, row: Rect) -> None:
            canvas.text(left, row.left, row.centre[1], 12, theme.MUTED)
            canvas.text(right, row.right, row.centre[1], 12, colour, align="right")

        *names, last = canvas.paragraph(name, 12, self._width).lines or ("",)
        first, *values = canvas.paragraph(value, 12, self._width).lines or ("",)
        shares = canvas.measure(last, 12) + canvas.measure(first, 12) + 12 <= self._width
        lines = [(line, "") for line in names]
        lines += [(last, first)] if shares else [(last, ""), ("", first)]
        lines += [("", line) for line in values]
        self.rows += [Row(LINE, partial(draw, *line)) for line in lines]
        self.gap(4)


def draw_list(
    canvas: Canvas, state: InspectorState, name: str, area: Rect, rows: Sequence[Row], at: int = 0
) -> range:
    """Draw the rows that fit whole, and give their indices. Until scrolled, row `at` is one."""
    last = _first_to_show(rows, len(rows) - 1, area.height)
    following = max(at - 1, _first_to_show(rows, at, area.height))
    position = min(state.scrolled.get(name, following), last)
    first = end = round(position)
    top = area.top
    while end < len(rows) and top + rows[end].height <= area.bottom + 0.01:
        rows[end].draw(Rect(area.left, top, area.width, rows[end].height))
        top += rows[end].height
        end += 1

    def turn(notches: float) -> None:
        stride = _ROWS_PER_NOTCH if end - first > 3 else 1
        moved = min(state.scrolled.get(name, position), last) - notches * stride
        state.scrolled[name] = max(0, min(moved, last))

    if last:
        state.on_wheel(canvas.to_pixels(area._replace(width=area.width + 16)), turn)
        track = Rect(area.right + 8, area.top + 2, 4, area.height - 4)
        draw_scroll_bar(canvas, state, name, track, first, last, area.height / height_of(rows))
    return range(first, end)


def draw_scroll_bar(
    canvas: Canvas,
    state: InspectorState,
    name: str,
    track: Rect,
    position: float,
    last: float,
    share: float,
) -> None:
    """`share` of the whole is in view. A click on the track goes to that place."""
    axis = int(track.height > track.width)
    length = track[2 + axis]
    thumb = list(track)
    thumb[2 + axis] = min(length, max(14, length * share))
    thumb[axis] += (length - thumb[2 + axis]) * position / last
    canvas.box(track, theme.CARD, radius=2)
    canvas.box(Rect(*thumb), theme.FAINT, radius=2)

    def jump(pixel: Point) -> None:
        along = pixel[axis] / canvas.scale - track[axis] - thumb[2 + axis] / 2
        state.scrolled[name] = last * max(0, min(along / max(1, length - thumb[2 + axis]), 1))

    state.on_click(canvas.to_pixels(track.inset(-4)), jump)


def _first_to_show(rows: Sequence[Row], last: int, height: float) -> int:
    """The earliest row from which the list still reaches row `last`."""
    for index in range(min(last, len(rows) - 1), -1, -1):
        height -= rows[index].height
        if height < -0.01:
            return min(index + 1, last)
    return 0
