"""Everything that never moves, painted once."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise, product

from goap.grid import Cell, centre
from goap.view import Colour, Mosaic, Picture, Sketch, darker, lighter
from shop_sim.floor_plan import FloorPlan, Tile, blocks
from shop_sim.view import rooms
from shop_sim.view.palette import GREEN, INK, STEEL, UNIFORM, WHITE, WOOD

_DETAIL = 128  # pixels to a cell, before shrinking
_LONGEST_SIDE = 3600  # pixels: a large shop's overview gets less detail
_TILES = ((250, 241, 223), (245, 233, 211))
_ROOM_TILES = {
    rooms.STOREROOM: ((214, 211, 203), (209, 206, 198)),
    rooms.CUPBOARD: ((208, 229, 230), (195, 220, 223)),
    rooms.BREAK_ROOM: ((232, 199, 152), (226, 191, 142)),
    rooms.BACK_ROOM: ((214, 211, 203), (209, 206, 198)),
}
_WALL, _WALL_FACE = (84, 66, 66), (190, 116, 90)
_SHADE = (90, 55, 25, 38)
_BOARD = (120, 82, 56)
_CARPET = (208, 226, 210)
_CLAY = (204, 112, 78)


def backdrop(floor: FloorPlan) -> Mosaic:
    painter = _FloorPainter(floor)
    detail = min(_DETAIL, _LONGEST_SIDE // max(floor.width, floor.height)) // 2
    return Mosaic(painter.paint(range(floor.width), range(floor.height), detail), painter.paint)


class _FloorPainter:
    def __init__(self, floor: FloorPlan) -> None:
        self._floor = floor
        staff_rooms = rooms.find_rooms(floor)
        self._shades = {cell: _ROOM_TILES[room.name] for room in staff_rooms for cell in room.cells}
        self._counters = rooms.find_counters(floor)
        taken = {cell for cells in self._counters.values() for cell in cells}
        furniture = (cell for cell in floor.cells(Tile.FURNITURE) if cell not in taken)
        self._furniture = list(blocks(furniture))
        self._doors = list(blocks(floor.cells(Tile.DOOR)))

    def paint(self, columns: range, rows: range, detail: int) -> Picture:
        floor = self._floor
        origin = -columns.start, -rows.start
        sketch = Sketch(len(columns), len(rows), origin=origin, detail=2 * detail)
        # One more cell on each side, because shapes overlap their neighbours.
        across, down = (range(span.start - 1, span.stop + 1) for span in (columns, rows))
        tiles = {(x, y): floor.tiles[x, y] for y in down for x in across if (x, y) in floor.tiles}

        def cells_of(*kinds: Tile) -> list[Cell]:
            return [cell for cell, tile in tiles.items() if tile in kinds]

        def in_patch(blocks: Iterable[Sequence[Cell]]) -> list[Sequence[Cell]]:
            return [cells for cells in blocks if not tiles.keys().isdisjoint(cells)]

        for x, y in tiles:
            sketch.box(x, y, 1, 1, self._shades.get((x, y), _TILES)[(x + y) % 2])
        for line in in_patch((*floor.queue_lines, *floor.self_checkout_lines)):
            _queue_lane(sketch, [cell for cell in line if floor.tiles[cell] is not Tile.FLOOR])
        for cells in in_patch(self._doors):
            _door(sketch, cells)
        _walls(sketch, floor, cells_of(Tile.WALL))
        for cells in in_patch(floor.shelves.values()):
            _shelf(sketch, cells)
        for cell in cells_of(Tile.RACK):
            _rack(sketch, *cell)
        for cell in cells_of(Tile.TROLLEY, Tile.MOP, Tile.SCRUBBER):
            _parking_bay(sketch, *cell)
        for cell in cells_of(Tile.SEAT):
            _seat(sketch, *centre(cell))
        for cells in in_patch(self._counters.values()):
            _counter(sketch, cells[0], cells)
        for cells in in_patch(self._furniture):
            if cells[0] in self._shades:
                _table(sketch, cells)
            else:
                for cell in cells:
                    _plant(sketch, *centre(cell))
        return sketch.picture()


def _walls(sketch: Sketch, floor: FloorPlan, cells: Sequence[Cell]) -> None:
    for x, y in cells:
        if floor.tiles.get((x + 1, y), Tile.WALL) is not Tile.WALL:
            sketch.box(x + 1, y, 0.12, 1, _SHADE)
        sketch.box(x, y, 1, 1, _WALL)
        if floor.tiles.get((x, y + 1)) is not Tile.WALL:
            sketch.box(x, y + 0.72, 1, 0.28, _WALL_FACE)
            sketch.box(x, y + 0.94, 1, 0.06, darker(_WALL_FACE))
            sketch.box(x, y + 1, 1, 0.16, _SHADE)


def _queue_lane(sketch: Sketch, lane: Sequence[Cell]) -> None:
    _slab(sketch, lane, 0.02, darker(_CARPET, 0.1), radius=0.3)
    _slab(sketch, lane, 0.07, _CARPET, radius=0.26)
    for (ahead_x, ahead_y), (x, y) in pairwise(map(centre, lane)):
        dx, dy = 0.09 * (ahead_x - x), 0.09 * (ahead_y - y)
        wings = [(x - dx + 2 * dy * side, y - dy + 2 * dx * side) for side in (-1, 1)]
        sketch.line([wings[0], (x + dx, y + dy), wings[1]], WHITE, 0.08)
    sketch.disc(*centre(lane[0]), 0.24, WHITE)
    sketch.disc(*centre(lane[0]), 0.16, _CARPET)


def _door(sketch: Sketch, cells: Sequence[Cell]) -> None:
    _slab(sketch, cells, 0.06, UNIFORM, radius=0.1)
    _slab(sketch, cells, 0.13, lighter(UNIFORM, 0.5), radius=0.06)
    _slab(sketch, cells, 0.16, UNIFORM, radius=0.05)


def _slab(
    sketch: Sketch,
    cells: Collection[Cell],
    inset: float,
    colour: Colour,
    *,
    radius: float = 0.14,
    drop: float = 0,
) -> None:
    """One rounded shape over touching cells."""
    block, size = set(cells), 1 - 2 * inset
    for x, y in cells:
        across, down = (x + 1, y) in block, (x, y + 1) in block
        left, top = x + inset, y + inset + drop
        if across and down and (x + 1, y + 1) in block:
            sketch.box(left, top, size + 1, size + 1, colour, radius)
        else:
            sketch.box(left, top, size + across, size, colour, radius)
            sketch.box(left, top, size, size + down, colour, radius)


def _furniture(sketch: Sketch, cells: Collection[Cell], colour: Colour) -> None:
    """A piece of furniture, with a front edge to give it height."""
    _slab(sketch, cells, 0.02, darker(colour, 0.35), drop=0.12)
    _slab(sketch, cells, 0.02, colour)


def _shelf(sketch: Sketch, cells: Sequence[Cell]) -> None:
    _furniture(sketch, cells, WOOD)
    _slab(sketch, cells, 0.11, _BOARD, radius=0.06)
    for x, y in rooms.shelf_slots(cells):
        sketch.box(x - 0.34, y + 0.27, 0.68, 0.08, WOOD)


def _rack(sketch: Sketch, x: int, y: int) -> None:
    sketch.box(x - 0.04, y + 0.04, 1.08, 0.98, darker(STEEL, 0.45), 0.06)
    sketch.box(x + 0.03, y + 0.09, 0.94, 0.8, darker(STEEL, 0.1), 0.03)


def _parking_bay(sketch: Sketch, x: int, y: int) -> None:
    for dx, dy in product((-1, 1), repeat=2):
        cx, cy = x + 0.5 + 0.42 * dx, y + 0.5 + 0.42 * dy
        sketch.line([(cx - 0.2 * dx, cy), (cx, cy), (cx, cy - 0.2 * dy)], (226, 170, 48), 0.06)


def _seat(sketch: Sketch, x: float, y: float) -> None:
    sketch.disc(x, y + 0.16, 0.33, darker(_CLAY))
    sketch.disc(x, y + 0.08, 0.33, _CLAY)
    sketch.disc(x, y + 0.08, 0.22, lighter(_CLAY, 0.18))


def _table(sketch: Sketch, cells: Sequence[Cell]) -> None:
    _furniture(sketch, cells, (250, 246, 236))
    for x, y in map(centre, cells[::2]):
        sketch.disc(x, y, 0.23, (226, 222, 212))
        sketch.line([(x, y), (x + 0.22, y)], UNIFORM, 0.07)
        sketch.disc(x, y, 0.16, UNIFORM)
        sketch.disc(x, y, 0.11, _BOARD)


def _counter(sketch: Sketch, till: Cell, cells: Sequence[Cell]) -> None:
    _furniture(sketch, cells, lighter(STEEL, 0.55))
    belt = min(cells)
    if belt != till:
        _slab(sketch, [belt], 0.15, (74, 78, 88), radius=0.06)
        for y in (0.32, 0.5, 0.68):
            sketch.box(belt[0] + 0.2, belt[1] + y, 0.6, 0.025, (112, 118, 130))
    x, y = centre(till)
    sketch.box(x - 0.33, y - 0.33, 0.66, 0.7, INK, 0.08)
    sketch.box(x - 0.25, y - 0.26, 0.5, 0.25, (104, 108, 118), 0.03)
    for column, row in product(range(3), range(2)):
        sketch.box(x - 0.24 + 0.18 * column, y + 0.06 + 0.13 * row, 0.12, 0.08, WHITE, 0.02)


def _plant(sketch: Sketch, x: float, y: float) -> None:
    sketch.oval(x, y + 0.4, 0.34, 0.1, _SHADE)
    pot = [(x - 0.26, y + 0.05), (x + 0.26, y + 0.05), (x + 0.19, y + 0.43), (x - 0.19, y + 0.43)]
    sketch.polygon(pot, _CLAY)
    for dx, dy, shade in ((-0.2, -0.08, 0.25), (0.2, -0.08, 0.15), (0, -0.24, 0)):
        sketch.disc(x + dx, y + dy, 0.24, darker(GREEN, shade))
    sketch.disc(x - 0.06, y - 0.3, 0.08, lighter(GREEN, 0.3))
