"""The legend under the world, and the hint that opens the help."""

from collections.abc import Sequence
from typing import NamedTuple

from goap.view.hud.overlays import draw_key_cap
from goap.view.render import theme
from goap.view.render.canvas import Canvas, Paragraph
from goap.view.render.layout import Rect
from goap.view.render.sketch import Picture
from goap.view.scene.scene import LegendEntry
from goap.view.session.viewer import Viewer

_INDENT, _GAP, _ROW = 32, 16, 32
_ROOMS = (140, 180, 220)  # the first in which two lines hold the words is taken
_MORE = 24  # the width of the count of entries that do not fit
_MOST_ENTRIES = 60


class _Entry(NamedTuple):
    picture: Picture
    words: Paragraph

    @property
    def width(self) -> float:
        return _INDENT + self.words.width


def draw_footer(canvas: Canvas, viewer: Viewer, replan_badge: Picture) -> None:
    """The entries that do not fit are counted, and listed while the pointer is on the count."""
    footer = canvas.from_pixels(viewer.layout.footer)
    canvas.box(footer, theme.BACKDROP)
    y = footer.centre[1] - 2
    right = footer.right - 14
    right -= canvas.text("keys", right, y, 12, theme.MUTED, align="right") + 26
    draw_key_cap(canvas, Rect(right, y - 10, 20, 20), "H")
    legend = viewer.scene.legend
    legend = (*legend[:2], LegendEntry(replan_badge, "new plan"), *legend[2:])
    x = footer.left + 14
    for index, given in enumerate(legend):
        entry, is_last = _lay_out(canvas, given), index == len(legend) - 1
        if x + entry.width > right - (10 if is_last else _GAP + _MORE + 4):
            more = Rect(right - _MORE - 10, y - 10, _MORE, 20)
            canvas.box(more, theme.CARD, radius=10)
            canvas.text(f"+{len(legend) - index}", *more.centre, 11, theme.MUTED, align="centre")
            if viewer.pointer and canvas.to_pixels(more.inset(-6)).contains(viewer.pointer):
                _draw_rest(canvas, canvas.from_pixels(viewer.layout.world), legend[index:])
            return
        _draw_entry(canvas, entry, x, y)
        x += entry.width + _GAP


def _lay_out(canvas: Canvas, entry: LegendEntry) -> _Entry:
    for room in _ROOMS:
        words = canvas.caption(entry.text, 12, room)
        if not words.is_cut:
            break
    return _Entry(entry.picture, words)


def _draw_entry(canvas: Canvas, entry: _Entry, x: float, y: float) -> None:
    tile = Rect(x, y - 13, 26, 26)
    canvas.box(tile, theme.TEXT, radius=7)
    canvas.icon(entry.picture, tile.inset(2))
    canvas.write(entry.words, x + _INDENT, y - entry.words.overhang / 2, theme.MUTED)


def _draw_rest(canvas: Canvas, world: Rect, legend: Sequence[LegendEntry]) -> None:
    """In columns, on a card in the corner of the world."""
    entries = [_lay_out(canvas, entry) for entry in legend[:_MOST_ENTRIES]]
    area, pitch = world.inset(18), max(entry.width for entry in entries) + _GAP
    rows = min(len(entries), int(area.height // _ROW))
    entries = entries[: rows * int(area.width // pitch)]
    width, height = -(-len(entries) // rows) * pitch - _GAP, rows * _ROW
    area = Rect(area.right - width, area.bottom - height, width, height)
    canvas.box(area.inset(-10), theme.PANEL, radius=10)
    for index, entry in enumerate(entries):
        column, row = divmod(index, rows)
        _draw_entry(canvas, entry, area.left + column * pitch, area.top + (row + 0.5) * _ROW)
