"""A backdrop that is too large to be one sharp picture."""

import math
from collections.abc import Callable
from itertools import product

from goap.view.render.sketch import Picture
from goap.view.scene.pen import Pen

_MOST_STRETCH = 1.5  # of the overview, past which patches are laid over it
_MOST_DETAIL = 64  # pixels to a cell
_PATCH_SIDE = 512  # pixels
_KEPT = 40  # patches, apart from those in view


class Mosaic:
    """Draws `overview`, which covers the world, and sharper patches over it when zoomed in.

    `paint(columns, rows, detail)` paints those cells at `detail` pixels to a cell. Only one
    patch is painted in a frame, so that zooming stays smooth.
    """

    def __init__(self, overview: Picture, paint: Callable[[range, range, int], Picture]) -> None:
        self._overview, self._paint = overview, paint
        self._patches: dict[tuple[range, range, int], Picture] = {}

    def draw(self, pen: Pen) -> None:
        overview, view = self._overview, pen.view
        pen.picture(overview, (overview.width / 2, overview.height / 2))
        if min(pen.scale, _MOST_DETAIL) <= _MOST_STRETCH * overview.image.width / overview.width:
            return
        detail = min(_MOST_DETAIL, 2 ** max(1, round(math.log2(pen.scale))))
        side = _PATCH_SIDE // detail
        across = _spans(view.left, view.right, side, math.ceil(overview.width))
        down = _spans(view.top, view.bottom, side, math.ceil(overview.height))
        wanted = [(columns, rows, detail) for rows, columns in product(down, across)]
        missing = next((key for key in wanted if key not in self._patches), None)
        if missing is not None:
            for key in [key for key in self._patches if key not in wanted][:-_KEPT]:
                del self._patches[key]
            self._patches[missing] = self._paint(*missing)
        for key in wanted:
            if key in self._patches:
                columns, rows, _ = key
                middle = columns.start + len(columns) / 2, rows.start + len(rows) / 2
                pen.picture(self._patches[key], middle)


def _spans(start: float, end: float, side: int, length: int) -> list[range]:
    """Each runs one cell under the next, so that no seam shows."""
    firsts = range(max(0, int(start)) // side * side, min(length, math.ceil(end)), side)
    return [range(first, min(length, first + side + 1)) for first in firsts]
