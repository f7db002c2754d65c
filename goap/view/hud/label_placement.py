"""Finding room for labels, so that none overlaps another or leaves the view."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from goap.model import Point
from goap.view.render.layout import Rect

_GAP = 2  # pixels
HOLD_FRAMES = 40
"""The frames for which a label keeps to a side before it looks for a better one."""


class LabelRequest(NamedTuple):
    """A label of some size that belongs to whatever is at `anchor`."""

    name: str
    anchor: Point
    width: float
    height: float


class LabelPlacer:
    """Remembers each label's side from frame to frame, so that labels do not flicker."""

    def __init__(self) -> None:
        self._sides: dict[str, tuple[int, int]] = {}  # each with the frames that it has left

    def place(
        self,
        requests: Iterable[LabelRequest],
        bounds: Rect,
        *,
        radius: float,
        avoid: Sequence[Rect] = (),
        signs: Sequence[Rect] = (),
    ) -> dict[str, Rect]:
        """Place labels `radius` off their anchors, in order, leaving out those with no room.

        A label covers one of `avoid` only if it has no other place, and never one of `signs`.
        """
        placed: dict[str, Rect] = {}
        sides: dict[str, tuple[int, int]] = {}
        for request in requests:
            if request.width > bounds.width or request.height > bounds.height:
                continue
            boxes = [box.moved_into(bounds) for box in _boxes_around(request, radius)]
            last, frames = self._sides.get(request.name, (0, 0))
            best = None
            for side in dict.fromkeys([last if frames else 0, *range(len(boxes))]):
                if any(map(boxes[side].inset(-_GAP).overlaps, placed.values())):
                    continue
                if any(map(boxes[side].overlaps, signs)):
                    continue
                if not any(map(boxes[side].overlaps, avoid)):
                    best = side
                    break
                best = side if best is None else best
            if best is not None:
                placed[request.name] = boxes[best]
                sides[request.name] = best, frames - 1 if frames and best == last else HOLD_FRAMES
        self._sides = sides
        return placed


def _boxes_around(request: LabelRequest, radius: float) -> Iterator[Rect]:
    """Above, below, right, left, the corners, then a row further off."""
    _, (x, y), width, height = request
    across, up = radius + width / 2, radius + height / 2
    further = up + height + 2 * _GAP
    for dx, dy in (
        *((0, -up), (0, up), (across, 0), (-across, 0)),
        *((width / 2, -up), (-width / 2, -up), (width / 2, up), (-width / 2, up)),
        *((0, -further), (0, further)),
    ):
        yield Rect.around((x + dx, y + dy), width, height)
