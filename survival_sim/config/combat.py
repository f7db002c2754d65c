"""The `[combat]` table of a scenario. Distances are cells, times seconds, and damage health."""

import attrs

from goap.files import within

MELEE, RANGED = "melee", "ranged"
MELEE_REACH = 1.0
CHASE_SECONDS = 10.0  # a plain choice: for which a predator hunts before it must rest
COVER = "cover"
"""The tag of a place behind low cover."""


@attrs.frozen(kw_only=True)
class CombatRules:
    melee_damage: float = within(0.1, 1000, 12)
    """Of one blow or bite, at a strength of 1."""
    melee_seconds: float = within(0.1, 60, 1)
    shot_damage: float = within(0.1, 1000, 12)
    shot_seconds: float = within(0.1, 60, 1.5)
    shot_range: float = within(2, 64, 9)
    cover_protection: float = within(0, 1, 0.75)
    """The share of shots that low cover stops for whoever stands right behind it."""
    predator_sight: float = within(1, 64, 5)
    """How near a predator notices prey."""
