"""Rectangles of the window, in pixels from its top-left corner."""

from __future__ import annotations

from typing import NamedTuple

from goap.model import Point

SMALLEST_WINDOW = (800, 450)
PANEL_WIDTH = 330
_DESIGN_WIDTH, _DESIGN_HEIGHT = 1280, 720
_FOOTER_HEIGHT, _BAR_HEIGHT = 40, 36
_MOST_BUTTONS, _BUTTON_WIDTH = 10, 132


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> Rect:
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def inset(self, margin: float) -> Rect:
        left, top, width, height = self
        return Rect(left + margin, top + margin, width - 2 * margin, height - 2 * margin)

    def below(self, top: float) -> Rect:
        """The part from this height down."""
        return Rect(self.left, top, self.width, self.bottom - top)

    def contains(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def overlaps(self, other: Rect) -> bool:
        left, top, width, height = other
        return (
            left - self.width < self.left < left + width
            and top - self.height < self.top < top + height
        )

    def moved_into(self, bounds: Rect) -> Rect:
        left = max(bounds.left, min(self.left, bounds.right - self.width))
        top = max(bounds.top, min(self.top, bounds.bottom - self.height))
        return Rect(left, top, self.width, self.height)


class WindowLayout(NamedTuple):
    """`scale` is the size of text and spacing, relative to a 1280 × 720 window."""

    window: Rect
    world: Rect
    bar: Rect
    footer: Rect
    panel: Rect
    scale: float

    @classmethod
    def of(cls, width: int, height: int, *, has_bar: bool = False) -> WindowLayout:
        # A minimised window can report no size at all.
        width, height = max(width, SMALLEST_WINDOW[0]), max(height, SMALLEST_WINDOW[1])
        ratio = min(width / _DESIGN_WIDTH, height / _DESIGN_HEIGHT)
        # Text grows more slowly than the window, so that a large one also shows more.
        scale = ratio if ratio < 1 else ratio**0.8
        left, top = width - round(PANEL_WIDTH * scale), height - round(_FOOTER_HEIGHT * scale)
        bar = round(_BAR_HEIGHT * scale) if has_bar else 0
        return cls(
            window=Rect(0, 0, width, height),
            world=Rect(0, 0, left, top - bar),
            bar=Rect(0, top - bar, left, bar),
            footer=Rect(0, top, left, height - top),
            panel=Rect(left, 0, width - left, height),
            scale=scale,
        )

    def buttons(self, count: int) -> list[Rect]:
        """Places in the bar for as many of `count` buttons as fit."""
        count, scale = min(count, _MOST_BUTTONS), self.scale
        pitch = min(_BUTTON_WIDTH * scale, (self.bar.width - 20 * scale) / max(1, count))
        top, size = self.bar.top + 5 * scale, (pitch - 8 * scale, 28 * scale)
        return [Rect(14 * scale + index * pitch, top, *size) for index in range(count)]

    @property
    def track(self) -> Rect:
        """A replay's timeline in the bar, between its state and its times."""
        bar, scale = self.bar, self.scale
        return Rect(112 * scale, bar.top + 15 * scale, bar.width - 256 * scale, 6 * scale)

    @property
    def grip(self) -> Rect:
        """Where a press takes hold of the timeline."""
        track = self.track.inset(-12 * self.scale)
        return track._replace(top=self.bar.top, height=self.bar.height)
