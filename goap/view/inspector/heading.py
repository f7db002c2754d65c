"""Who is being inspected: a portrait, a name and some levels."""

import math
from collections.abc import Sequence

from goap.view.render import theme
from goap.view.render.canvas import Canvas
from goap.view.render.layout import Rect
from goap.view.render.sketch import Picture
from goap.view.scene.scene import Gauge

_GAUGE, _GAP, _LEVEL_ROOM = 30, 16, 120


def draw_name(
    canvas: Canvas, area: Rect, name: str, description: str, portrait: Picture | None = None
) -> Rect:
    """Returns what is left of `area`."""
    left, top = area.left, area.top
    if portrait is not None:
        frame = Rect(left, top, 40, 40)
        canvas.box(frame, theme.TEXT, radius=20)
        canvas.icon(portrait, frame)
        canvas.box(frame, theme.ACCENT, radius=20, outline=2)
        left += 50
    room = area.right - left
    size = 17 if canvas.measure(name, 17, bold=True) <= room else 14
    title = canvas.paragraph(name, size, room, bold=True, most=3, pitch=size + 3)
    canvas.write(title, left, top + 11)
    about = canvas.paragraph(description, 12, room, most=4, pitch=15)
    canvas.write(about, left, top + title.height + 11, theme.MUTED)
    return area.below(top + max(title.height + about.height + 7, 42))


def draw_gauges(canvas: Canvas, area: Rect, gauges: Sequence[Gauge]) -> Rect:
    """Two to a row, or a row each if any title is too long. Returns what is left of `area`."""
    half = (area.width - _GAP) / 2
    is_narrow = all(canvas.measure(g.title, 12) <= _title_room(canvas, g, half) for g in gauges)
    columns, width = (2, half) if is_narrow else (1, area.width)
    top = area.top
    for index, gauge in enumerate(gauges):
        left = area.left + index % columns * (width + _GAP)
        title = canvas.paragraph(gauge.title, 12, _title_room(canvas, gauge, width), most=3)
        canvas.write(title, left, top + 13, theme.MUTED)
        _draw_level(canvas, Rect(left, top + 23 + title.overhang, width, 6), gauge)
        if (index + 1) % columns == 0 or index + 1 == len(gauges):
            top += _GAUGE + title.overhang
    return area.below(top + 2 * math.ceil(len(gauges) / columns))


def _is_critical(gauge: Gauge) -> bool:
    if gauge.limit is None:
        return False
    return gauge.level < gauge.limit if gauge.falls else gauge.level > gauge.limit


def _level_text(gauge: Gauge) -> str:
    return "critical " * _is_critical(gauge) + f"{gauge.level:.0f}"


def _title_room(canvas: Canvas, gauge: Gauge, width: float) -> float:
    return width - min(canvas.measure(_level_text(gauge), 12, bold=True), _LEVEL_ROOM) - 7


def _draw_level(canvas: Canvas, bar: Rect, gauge: Gauge) -> None:
    level, colour = _level_text(gauge), theme.BAD if _is_critical(gauge) else theme.TEXT
    y = bar.top - 10
    canvas.text(level, bar.right, y, 12, colour, bold=True, align="right", room=_LEVEL_ROOM)
    canvas.bar(bar, gauge.level / gauge.top, gauge.colour)
    if gauge.limit is not None and gauge.limit < gauge.top:
        x = bar.left + bar.width * gauge.limit / gauge.top
        canvas.box(Rect(x - 1, bar.top - 2, 2, 10), theme.TEXT)
