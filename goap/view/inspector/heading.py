"""Who is being inspected: a portrait, a name and some levels."""

from __future__ import annotations

from collections.abc import Sequence

from goap.view import theme
from goap.view.canvas import Canvas
from goap.view.layout import Rect
from goap.view.scene import Gauge
from goap.view.sketch import Picture

_GAUGE = 30


def draw_name(
    canvas: Canvas, area: Rect, name: str, description: str, portrait: Picture | None = None
) -> float:
    """Returns the height at which it ends."""
    left, top = area.left, area.top
    if portrait is not None:
        frame = Rect(left, top, 40, 40)
        canvas.box(frame, theme.TEXT, radius=20)
        canvas.icon(portrait, frame)
        canvas.box(frame, theme.ACCENT, radius=20, outline=2)
        left += 50
    room = area.right - left
    size = 17 if canvas.measure(name, 17, bold=True) <= room else 14
    for line in canvas.wrap(name, size, room, bold=True, most=2):
        canvas.text(line, left, top + 11, size, bold=True)
        top += size + 3
    for line in canvas.wrap(description, 12, room, most=2):
        canvas.text(line, left, top + 11, 12, theme.MUTED)
        top += 15
    return max(top + 7, area.top + 42)


def draw_gauges(canvas: Canvas, area: Rect, gauges: Sequence[Gauge]) -> float:
    """Two to a row. Returns the height at which they end."""
    width = (area.width - 16) / 2
    for index, gauge in enumerate(gauges):
        row, column = divmod(index, 2)
        bar = Rect(area.left + column * (width + 16), area.top + 23 + row * _GAUGE, width, 6)
        critical = gauge.limit is not None and gauge.level > gauge.limit
        level = f"critical {gauge.level:.0f}" if critical else f"{gauge.level:.0f}"
        colour, y = theme.BAD if critical else theme.TEXT, bar.top - 10
        used = canvas.text(level, bar.right, y, 12, colour, bold=True, align="right", room=width)
        canvas.text(gauge.title, bar.left, y, 12, theme.MUTED, room=width - used - 6)
        canvas.bar(bar, gauge.level / gauge.top, gauge.colour)
        if gauge.limit is not None and gauge.limit < gauge.top:
            x = bar.left + width * gauge.limit / gauge.top
            canvas.box(Rect(x - 1, bar.top - 2, 2, 10), theme.TEXT)
    return area.top + (len(gauges) + 1) // 2 * (_GAUGE + 2)
