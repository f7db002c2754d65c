"""Places behind low cover, which survivors see, remember and rate like any other object."""

import math
from collections.abc import Iterator

from goap import Entity
from goap.agents import Recollection
from goap.grid import centre
from survival_sim.body.survivor import Survivor
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.estimates import Danger
from survival_sim.combat.threat import Assessments
from survival_sim.config.combat import COVER
from survival_sim.config.terrain import SIDES, Terrain

_USELESS = 1000.0  # more than any distance on a map


class CoverSpot(Entity):
    """An open cell beside low cover. `holder` is the last survivor to have set off for it."""

    saved = ("holder",)

    holder: Survivor | None = None

    @property
    def occupant(self) -> str | None:
        holder = self.holder
        if holder is None or not holder.alive:
            return None
        heading_for = holder.path[-1] if holder.path else holder.position
        return holder.name if math.dist(heading_for, self.position) < 0.5 else None


class KnownCover(Recollection):
    """For type checkers: a recollection of a `CoverSpot`, with its notes."""

    subject: CoverSpot
    occupant: str | None


def cover_spots(terrain: Terrain) -> Iterator[CoverSpot]:
    for x, y in sorted({(x + dx, y + dy) for x, y in terrain.cover for dx, dy in SIDES}):
        if not terrain.walking.is_blocked(x, y):
            yield CoverSpot(f"cover {x},{y}", centre((x, y)), COVER)


def is_useful(field: Battlefield, survivor: Survivor, spot: KnownCover, foe: Danger) -> bool:
    """Whether it is free, hides the survivor from `foe`, and has `foe` in range."""
    is_free = spot.occupant in (None, survivor.name)
    return is_free and field.can_shoot_from_cover(spot.position, foe.position)


def rate_cover(
    field: Battlefield, assessments: Assessments, survivor: Survivor, spot: KnownCover
) -> float:
    """The nearer the better, and any that is useful against the foe beats the rest."""
    foe = assessments[survivor].foe
    serves = foe is None or is_useful(field, survivor, spot, foe)
    return -math.dist(survivor.position, spot.position) - (0 if serves else _USELESS)
