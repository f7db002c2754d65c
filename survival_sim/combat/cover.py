"""Places behind low cover, which survivors see, remember and rate like any other object."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from typing import Any

from goap import Entity
from goap.grid import Cell, Grid

COVER = "cover"
_USELESS = 1000.0


class CoverSpot(Entity):
    """An open cell beside low cover. `holder` is the last survivor to have made for it."""

    holder: Any = None

    @property
    def occupant(self) -> str | None:
        holder = self.holder
        if holder is None or not holder.alive:
            return None
        heading_for = holder.path[-1] if holder.path else holder.position
        return str(holder.name) if math.dist(heading_for, self.position) < 0.5 else None


def cover_spots(cover: Collection[Cell], walking: Grid) -> Iterator[CoverSpot]:
    beside = {(x + dx, y + dy) for x, y in cover for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))}
    for x, y in sorted(beside):
        if not walking.is_blocked(x, y):
            yield CoverSpot(f"cover {x},{y}", (x + 0.5, y + 0.5), COVER)


def is_useful(survivor: Any, spot: Any, foe: Any) -> bool:
    """Whether it is free, hides the survivor from `foe`, and has `foe` within shot."""
    return bool(
        spot.occupant in (None, survivor.name)
        and survivor.sim.combat.commands(spot.position, foe.position)
    )


def rate_cover(survivor: Any, spot: Any) -> float:
    """The nearer the better, and any that serves against the greatest danger beats the rest."""
    foe = survivor.sim.combat.wits(survivor).foe
    serves = foe is None or is_useful(survivor, spot, foe)
    return -math.dist(survivor.position, spot.position) - (0 if serves else _USELESS)
