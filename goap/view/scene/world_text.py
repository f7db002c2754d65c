"""Text that stands in the world: fitted to its room, and kept clear of other text."""

import math

from goap.model import Point
from goap.view.render import theme
from goap.view.render.canvas import Canvas, Paragraph
from goap.view.render.layout import Rect
from goap.view.render.theme import Colour

_SMALLEST_TEXT = 6
_SMALLEST_SHRUNK_TEXT = 11
LINE, _WIDEST_TAG = 1.15, 12  # times the height of the text
_MOST_TAG_LINES = 4
_SHRINK = 0.92  # from one size that is tried to the next


class WorldText:
    """Writes one frame's signs and tags. All lengths are in pixels."""

    def __init__(self, canvas: Canvas, viewport: Rect) -> None:
        self._canvas, self._viewport = canvas, viewport.inset(3)
        self.boxes: list[Rect] = []
        """Where text was written."""
        self.front = Canvas(canvas.fonts)
        """Tags of several lines, which are drawn in front as agents would often cover them."""

    def write(self, text: str, room: Rect, size: float, colour: Colour) -> bool:
        """Write all of `text` in the middle of `room`. If it is small or left out, it has a tip."""
        words = self._largest_whole(text, room, size)
        if words is None or words.size < min(size, _SMALLEST_SHRUNK_TEXT):
            width = min(room.width, self._canvas.measure(text, size, bold=True))
            self._canvas.tip(Rect.around(room.centre, width, room.height), text)
        if words is None:
            return False
        box = Rect.around(room.centre, words.width, words.size + words.overhang)
        self._canvas.write_in(words, box, colour)
        self.boxes.append(box)
        return True

    def _largest_whole(self, text: str, room: Rect, size: float) -> Paragraph | None:
        """It would rather be smaller than break a word."""
        broken = None
        while size >= _SMALLEST_TEXT:
            most = max(1, int(room.height / (LINE * size) + 1e-6))
            words = self._paragraph(text, size, room.width, most)
            if not words.is_cut:
                if len(words.lines) == 1 or " ".join(words.lines).split() == text.split():
                    return words
                broken = broken or words
            size = min(math.ceil(size) - 1, round(_SHRINK * size))
        return broken

    def tag(self, text: str, at: Point, radius: float, size: float, colour: Colour) -> None:
        if size >= _SMALLEST_TEXT:
            room = _WIDEST_TAG * size
            words = self._paragraph(text, self._fitting(text, size, room), room, _MOST_TAG_LINES)
            if words.overhang:  # it wraps in any case, so need not be so small
                words = self._paragraph(text, max(words.size, 0.85 * size), room, _MOST_TAG_LINES)
            if plate := self._place_plate(words, at, radius):
                canvas = self.front if words.overhang else self._canvas
                canvas.box(plate, colour, radius=0.4 * words.size)
                canvas.write_in(words, plate, theme.readable_on(colour))
                self.boxes.append(plate)
                return
        self._canvas.tip(Rect.around(at, 2 * radius, 2 * radius), text)

    def _place_plate(self, words: Paragraph, at: Point, radius: float) -> Rect | None:
        width, height = words.width + 0.8 * words.size, words.overhang + 1.4 * words.size
        across, down = radius + width / 2, radius + height / 2
        thing = Rect.around(at, radius, radius)
        for dx, dy in ((0, down), (0, -down), (across, 0), (-across, 0)):
            plate = Rect.around((at[0] + dx, at[1] + dy), width, height).moved_into(self._viewport)
            clearance = plate.inset(-0.3 * words.size)
            if not plate.overlaps(thing) and not any(map(clearance.overlaps, self.boxes)):
                return plate
        return None

    def _paragraph(self, text: str, size: float, room: float, most: int) -> Paragraph:
        return self._canvas.paragraph(text, size, room, bold=True, most=most, pitch=LINE * size)

    def _fitting(self, text: str, size: float, room: float) -> float:
        """The size at which `text` fits on one line, or else the least that is easy to read."""
        if size <= _SMALLEST_SHRUNK_TEXT:
            return size
        width = self._canvas.measure(text, size, bold=True)
        if width <= room:
            return size
        return max(_SMALLEST_SHRUNK_TEXT, math.floor(0.97 * round(size) * room / width))
