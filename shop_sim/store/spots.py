"""Standing room, so that no two people stand on one spot."""

from collections import deque
from collections.abc import Iterator, Sequence, Sized
from itertools import islice
from typing import Protocol

from goap import Point
from goap.grid import Cell, centre
from shop_sim.floor_plan import PUBLIC, FloorPlan, HallSite, Tile

_MOST_TRIED = 120  # cells for one person, past which a crush is let be; a plain choice


class Person(Protocol):
    @property
    def in_world(self) -> bool: ...
    @property
    def position(self) -> Point: ...
    @property
    def path(self) -> tuple[Point, ...]: ...


class StandingRoom:
    """The cells of a hall, each for one person at a time.

    A cell is held for as long as its holder is on it or bound for it, so nobody gives one back.
    """

    saved = ("_holders", "set_aside")

    def __init__(self, floor: FloorPlan, site: HallSite) -> None:
        self._floor = floor
        self._holders: dict[Cell, Person] = {}
        self._lines: dict[Cell, tuple[Sized, int]] = {}
        self.set_aside = {
            *(cell for cell in site.queue_line if floor.tiles[cell] is not Tile.FLOOR),
            *(cell for till in site.tills for cell in (till.cashier, till.customer)),
            *(checkout.customer for checkout in site.self_checkouts),
            *(cell for cell in site.self_checkout_line if floor.tiles[cell] is not Tile.FLOOR),
            *site.marked[Tile.DOOR],
        }
        """The cells that have a use of their own, and are never handed out."""

    def add_queue(self, queue: Sized, cells: Sequence[Cell]) -> None:
        """It keeps as many of `cells` as it has people, and one more."""
        self._lines.update({cell: (queue, place) for place, cell in enumerate(cells)})

    def take(self, person: Person, cells: Sequence[Cell]) -> Point:
        """Where to walk now: the first of `cells` that is free, or else the nearest that is."""
        for cell in cells:
            if self._holders.get(cell) is person and self._is_held(cell):
                return centre(cell)
        cell = self.first_free(cells, person)
        self._holders[cell] = person
        return centre(cell)

    def first_free(self, cells: Sequence[Cell], person: Person) -> Cell:
        for cell in islice(self._outward_from(cells), _MOST_TRIED):
            queue, place = self._lines.get(cell, ((), 1))
            if cell in self.set_aside or place <= len(queue):
                continue
            if self._holders.get(cell, person) is person or not self._is_held(cell):
                return cell
        return cells[0]

    def _is_held(self, cell: Cell) -> bool:
        holder = self._holders[cell]
        return holder.in_world and (holder.path or (holder.position,))[-1] == centre(cell)

    def _outward_from(self, cells: Sequence[Cell]) -> Iterator[Cell]:
        """By the length of the walk. From the sales floor, it keeps to that."""
        yield from cells
        floor, seen, edge = self._floor, set(cells), deque(cells)
        is_public = floor.tiles[cells[0]] in PUBLIC
        while edge:
            x, y = edge.popleft()
            for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                is_new = cell in floor.reachable and cell not in seen
                if is_new and (floor.tiles[cell] in PUBLIC or not is_public):
                    seen.add(cell)
                    edge.append(cell)
                    yield cell


class Seats:
    """Each employee's own place in the break room: a seat or, when those run out, the floor."""

    saved = ("_taken",)

    def __init__(self, cells: Sequence[Cell], room: StandingRoom) -> None:
        self.first = centre(cells[0])
        self._cells, self._room = cells, room
        self._taken: dict[Person, Cell] = {}

    def take(self, person: Person) -> Point:
        if person not in self._taken:
            self._taken[person] = self._room.first_free(self._cells, person)
            self._room.set_aside.add(self._taken[person])
        return centre(self._taken[person])

    def leave(self, person: Person) -> None:
        cell = self._taken.pop(person, None)
        if cell is not None and cell not in self._taken.values():
            self._room.set_aside.discard(cell)
