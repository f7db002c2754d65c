"""Where each shelf's sign hangs, so that none covers another sign or another shelf."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from goap.grid import Cell
from shop_sim.floor_plan import SOLID, FloorPlan, Tile
from shop_sim.store.shelves import Shelf
from shop_sim.view.rooms import Extent

_USUAL, _WIDEST = 2, 3  # cells
_SHORT_NAME = 12  # characters that suit the usual width
_OVERHANG = 1  # cells beyond either end of its shelf


class Sign(NamedTuple):
    """A part of one row of the map, in whole and half cells."""

    left: float
    row: int
    width: float

    @property
    def middle(self) -> float:
        return self.left + self.width / 2

    @property
    def halves(self) -> set[Cell]:
        """The half cells that it touches."""
        columns = range(math.floor(2 * self.left), math.ceil(2 * (self.left + self.width)))
        return {(column, self.row) for column in columns}


def place_signs(
    floor: FloorPlan, shelves: Sequence[Shelf], others: Iterable[Sign]
) -> dict[Shelf, Sign]:
    """Each gets the best place that is left, clear of the `others`. Its own shelf always is."""
    owners: dict[Cell, Shelf | None] = {half: None for sign in others for half in sign.halves}
    for shelf in shelves:
        owners.update({half: shelf for x, y in shelf.cells for half in Sign(x, y, 1).halves})
    signs = {}
    for shelf in shelves:
        signs[shelf] = sign = next(
            place
            for place in _places(floor, shelf)
            if all(owners.get(half, shelf) is shelf for half in place.halves)
        )
        owners.update(dict.fromkeys(sign.halves, shelf))
    return signs


def _places(floor: FloorPlan, shelf: Shelf) -> Iterator[Sign]:
    """Best first: wide before narrow, and on the shelf before on the floor above or below it."""
    runs = list(_runs(shelf.cells))
    first, last = runs[0], runs[-1]
    is_wide = first.width >= _WIDEST or len(shelf.product) > _SHORT_NAME
    for width in (_WIDEST, _USUAL, 1.5, 1)[not is_wide :]:
        for run in runs:
            yield from _along(floor, run, width)
        for run, row in ((first, first.top - 1), (last, last.top + 1)):
            sign = Sign(run.middle - width / 2, row, width)
            tiles = [floor.tiles.get((half // 2, row), Tile.WALL) for half, _ in sign.halves]
            if run.width < width <= _USUAL and SOLID.isdisjoint(tiles):
                yield sign


def _along(floor: FloorPlan, run: Extent, width: float) -> list[Sign]:
    """It overhangs a wall rather than an aisle, and otherwise both ends alike."""
    spare = width - run.width
    if spare <= 0:
        return [Sign(run.middle - width / 2, run.top, width)]
    is_wall_before, is_wall_after = (
        floor.tiles.get((x, run.top)) is Tile.WALL for x in (run.left - 1, run.left + run.width)
    )
    best = spare / 2 * (1 + is_wall_before - is_wall_after)
    overhangs = (left for left in (0, 0.5, 1) if 0 <= spare - left <= _OVERHANG)
    signs = (
        Sign(run.left - left, run.top, width)
        for left in sorted(overhangs, key=lambda left: abs(left - best))
    )
    return [sign for sign in signs if 0 <= sign.left <= floor.width - width]


def _runs(cells: Sequence[Cell]) -> Iterator[Extent]:
    """The unbroken stretches of a shelf's rows, from the top."""
    block = set(cells)
    for x, y in cells:
        if (x - 1, y) not in block:
            width = next(n for n in range(1, len(block) + 1) if (x + n, y) not in block)
            yield Extent(x, y, width, 1)
