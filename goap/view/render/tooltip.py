"""The whole of a text that had to be cut, while the pointer rests on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from goap.model import Point
from goap.view.render import theme
from goap.view.render.canvas import Canvas, Paragraph, Tip
from goap.view.render.layout import Rect

_ROOM, _MOST_LINES, _PADDING, _GAP = 320, 8, 6, 8


class Tooltip(NamedTuple):
    card: Rect
    words: Paragraph

    @classmethod
    def at(
        cls, pointer: Point | None, tips: Sequence[Tip], canvas: Canvas, bounds: Rect
    ) -> Tooltip | None:
        """For the foremost tip under the pointer: over it, or else under it. Takes pixels."""
        tip = next((tip for tip in reversed(tips) if pointer and tip.area.contains(pointer)), None)
        if tip is None:
            return None
        area, bounds = canvas.from_pixels(tip.area), canvas.from_pixels(bounds).inset(4)
        words = canvas.paragraph(tip.text, 13, _ROOM, most=_MOST_LINES)
        width, height = words.width + 3 * _PADDING, words.height + 2 * _PADDING
        top = area.top - _GAP - height
        top = top if top >= bounds.top else area.bottom + _GAP
        return cls(Rect(area.centre[0] - width / 2, top, width, height).moved_into(bounds), words)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.card.inset(-1.5), theme.WHITE, radius=8)
        canvas.box(self.card, theme.BACKDROP, radius=7)
        canvas.write_in(self.words, self.card)
