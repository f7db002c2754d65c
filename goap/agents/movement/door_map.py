"""A grid's doors: where they are, when they are open, and the layouts that they give."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import dist
from typing import Any

from goap.agents.movement.layout import Layout, cell_of, with_doors
from goap.agents.movement.rooms import Rooms
from goap.errors import InputError, MixedKindsError, ModelError
from goap.grid import Cell, Grid, Walkways, centre
from goap.grid.geometry import whole_pair
from goap.model.conditions import Condition, SameAs, as_condition
from goap.model.doors import DoorConditions, doors_where, facts_of_doors
from goap.model.parameters import placeholders
from goap.model.places import AT, Point
from goap.model.static_facts import StaticFacts
from goap.model.table import Table, as_table
from goap.model.values import Kinds

# The layouts kept: as many as make up these cells, within limits. Plain choices, to bound memory.
_CELLS_KEPT, _FEWEST_LAYOUTS, MOST_LAYOUTS = 1_000_000, 4, 64


class DoorMap:
    """`walkways` makes those of a grid. A set of doors is an integer, as in `goap.model.doors`."""

    def __init__(
        self, grid: Grid, sight: Grid, walkways: Callable[[Grid], Walkways], *, is_wide: bool
    ) -> None:
        self._grid, self._sight, self._walkways, self.is_wide = grid, sight, walkways, is_wide
        self.conditions: DoorConditions = ()
        self.facts: tuple[str, ...] = ()
        self.door_at: dict[Cell, int] = {}
        fitting = _CELLS_KEPT // (grid.width * grid.height)
        self._room = min(MOST_LAYOUTS, max(_FEWEST_LAYOUTS, fitting))
        self._layouts: dict[int, Layout] = {}  # least recently used first
        self._rooms: Rooms | None = None
        self._shut: Grid | None = None  # outlasts the layouts, so that its regions are repaired
        self._version = -1, -1, -1

    @property
    def every_door(self) -> int:
        return (1 << len(self.conditions)) - 1

    def add(self, cells: Iterable[Cell], open_when: Mapping[str, Any]) -> None:
        checked, conditions = self._checked_cells(cells), _checked_conditions(open_when)
        kinds = Kinds()
        for door, table in enumerate((*self.conditions, conditions), 1):
            for fact, condition in table.items():
                kinds.note(fact, condition.kind, f"the open_when of door {door}")
        self.door_at = self.door_at | dict.fromkeys(checked, len(self.conditions))
        self.conditions += (conditions,)
        self.facts = facts_of_doors(self.conditions)

    def _checked_cells(self, cells: Iterable[Cell]) -> list[Cell]:
        wanted = "a door's cells must be a list of pairs of whole numbers, such as [(5, 2)]"
        try:
            checked = [whole_pair(cell, wanted) for cell in cells]
        except (InputError, TypeError):
            checked = []
        if not checked:
            raise ModelError(f"{wanted}, not {cells!r}")
        width, height = self._grid.width, self._grid.height
        for cell in checked:
            if not (0 <= cell[0] < width and 0 <= cell[1] < height):
                raise ModelError(f"the door's cell {cell} is off the {width} x {height} map")
            if cell in self.door_at:
                raise ModelError(f"the cell {cell} already belongs to a door")
        return checked

    def opened(self, values: Mapping[str, Any]) -> int:
        """The doors that are open to one who has these facts."""
        return doors_where(self.conditions, partial(_holds, StaticFacts((), values)))

    def layout(self, opened: int) -> Layout:
        self._drop_outdated()
        layout = self._layouts.pop(opened, None)
        if layout is None:
            walkways = self._walkways(with_doors(self._grid, self.door_at, opened))
            layout = Layout(walkways, self._sight, self.door_at, opened)
            if len(self._layouts) == self._room:
                del self._layouts[next(iter(self._layouts))]
        self._layouts[opened] = layout
        return layout

    def grid_with(self, opened: int) -> Grid:
        return self.layout(opened).grid

    @property
    def rooms(self) -> Rooms:
        self._drop_outdated()
        if self._rooms is None:
            shut = self.layout(0).grid
            if self._shut is None:
                self._shut = shut.copy()
            self._shut.match_walls(shut)
            self._shut.factors = shut.factors
            self._rooms = Rooms(self._shut, self.door_at)
        return self._rooms

    def _drop_outdated(self) -> None:
        version = self._grid.revision, self._sight.revision, len(self.conditions)
        if version != self._version:
            self._version, self._layouts, self._rooms = version, {}, None

    def between(self, start: Point, goal: Point) -> int:
        """At least those doors that can make a difference to a walk."""
        # Any doorway may give a wide body the room to get past.
        return self.every_door if self.is_wide else self.rooms.doors_between(start, goal)

    def is_near(self, point: Point, radius: float) -> bool:
        return any(dist(centre(cell), point) <= radius + 1 for cell in self.door_at)

    def extent_from(self, point: Point) -> float:
        """How far off the doorsteps may be of a door at the point. Zero if there is none."""
        if not self._grid.contains(point) or (door := self.door_at.get(cell_of(point))) is None:
            return 0
        return 1 + max(
            dist(centre(cell), point) for cell, its in self.door_at.items() if its == door
        )

    def sees(self, start: Point, goal: Point, opened: int) -> bool:
        """A shut door hides neither itself, nor the view of one who is caught in it."""
        layout = self.layout(opened)
        if (door := layout.shut_door_at(goal)) is not None:
            opened |= 1 << door
        if (cell := layout.caught_in(start)) is not None:
            opened |= 1 << self.door_at[cell]
        return self.layout(opened).is_in_view(start, goal)


def _holds(facts: StaticFacts, fact: str, condition: Condition) -> bool:
    try:
        return facts.holds_now(fact, condition)
    except MixedKindsError:
        return False  # the next plan reports it, and names the agent


def _checked_conditions(open_when: Mapping[str, Any]) -> Table[Condition]:
    conditions = as_table(open_when, as_condition, "a door's open_when")
    if not conditions:
        raise ModelError("a door's open_when needs at least one condition")
    for fact, condition in conditions.items():
        if placeholders(fact) or isinstance(condition, SameAs):
            cause = "can have neither a parameter nor same_as"
            raise ModelError(f"a door's open_when {cause}, but {fact!r} in it does")
        if fact == AT:
            raise ModelError(f"a door's open_when cannot use {AT!r}, which every walk clears")
    return conditions
