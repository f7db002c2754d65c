"""Where a survivor looks next. It knows the lie of the land, but not what is on it."""

from __future__ import annotations

import math
from collections.abc import Set
from typing import TYPE_CHECKING

from goap import Entity, Point
from goap.grid import Cell
from survival_sim.combat import risk
from survival_sim.terrain import Terrain, Tile, centre

if TYPE_CHECKING:
    from survival_sim.survivor import Survivor

SPACING = 4
"""There is one landmark in each square of this many cells a side."""
FRESH_FOR = 60
"""Seconds for which a landmark that has been seen is not worth another look."""
STALE_AFTER = 400
"""Seconds after which it is as good as never seen."""
NOVELTY = 30
"""The seconds of walking that it is worth to see somewhere new."""
SHORTLIST = 32
ALARMING = 10
"""A rise in the risk of the way, in seconds, that is reason to choose again."""


def landmarks(terrain: Terrain) -> tuple[Cell, ...]:
    """Open cells spread evenly over the map. To have seen them all is to have seen the map."""
    squares: dict[Cell, list[Cell]] = {}
    for x, y in terrain.cells(Tile.GRASS, Tile.SAND):
        squares.setdefault((x // SPACING, y // SPACING), []).append((x, y))
    return tuple(_most_central(cells) for cells in squares.values())


def _most_central(cells: list[Cell]) -> Cell:
    middle = [sum(axis) / len(cells) for axis in zip(*cells, strict=True)]
    return min(cells, key=lambda cell: math.dist(cell, middle))


class Lookout(Entity):
    """A place that one survivor, its `owner`, means to look round from."""

    def __init__(self, owner: Survivor, cell: Cell) -> None:
        super().__init__(f"lookout {cell[0]},{cell[1]}", centre(cell), "lookout")
        self.owner, self.cell = owner, cell


class Explorer:
    """Keeps to one `lookout` until it is reached or turns risky. None if all is freshly seen."""

    def __init__(self, survivor: Survivor) -> None:
        self._survivor = survivor
        self._random = survivor.world.stream(f"exploring/{survivor.name}")
        self._seen_at = dict.fromkeys(survivor.sim.landmarks, -math.inf)
        self._lookouts: dict[Cell, Lookout] = {}
        self._accepted_risk = 0.0
        self.lookout: Lookout | None = None

    def take_in(self, cells: Set[Cell]) -> None:
        survivor, before = self._survivor, self.lookout
        for cell in self._seen_at.keys() & cells:
            self._seen_at[cell] = survivor.world.time
        if before is None or risk(survivor, before.position) > self._accepted_risk + ALARMING:
            self.move_on()
            if self.lookout is not before and self._is_affected(before):
                survivor.reconsider("there is a better place to look")

    def _is_affected(self, abandoned: Lookout | None) -> bool:
        plan = self._survivor.plan
        return plan is not None and any(step.target is abandoned for step in plan.steps)

    def move_on(self) -> None:
        """Choose the next lookout: near, long unseen, ahead and safe."""
        survivor, now = self._survivor, self._survivor.world.time
        here, facing = survivor.position, survivor.facing
        tedium = {
            cell: self._tedium(here, facing, centre(cell), now - seen_at)
            for cell, seen_at in self._seen_at.items()
            if now - seen_at >= FRESH_FOR
        }
        best: tuple[float, float, Cell] | None = None
        for rank, cell in enumerate(sorted(tedium, key=tedium.__getitem__)):
            if best is not None and (tedium[cell] >= best[0] or rank >= SHORTLIST):
                break
            detour = survivor.distance_to(centre(cell)) - math.dist(here, centre(cell))
            if detour == math.inf:
                del self._seen_at[cell]
                continue
            danger = risk(survivor, centre(cell))
            rated = (tedium[cell] + detour / survivor.speed + danger, danger, cell)
            best = rated if best is None else min(best, rated)
        self.lookout = None
        if best is not None:
            _, self._accepted_risk, cell = best
            self.lookout = self._lookouts.setdefault(cell, Lookout(survivor, cell))

    def _tedium(self, here: Point, facing: float, there: Point, age: float) -> float:
        """In seconds, leaving out walls and dangers, which are dearer to work out."""
        bearing = math.atan2(there[1] - here[1], there[0] - here[0])
        turn = 1 - math.cos(bearing - math.radians(facing))
        familiarity = 1 - min(age, STALE_AFTER) / STALE_AFTER
        walk = math.dist(here, there) / self._survivor.speed
        return walk + 2 * turn + NOVELTY * familiarity + self._random.uniform(0, 4)
