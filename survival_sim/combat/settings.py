"""The `[combat]` table of a scenario. Distances are cells, times seconds, and damage health."""

from __future__ import annotations

import attrs
from attrs.validators import ge, gt, le


@attrs.frozen(kw_only=True)
class Combat:
    melee_damage: float = attrs.field(default=12, validator=gt(0))
    """Of one blow or bite, at a strength of 1."""
    melee_seconds: float = attrs.field(default=1, validator=ge(0.1))
    shot_damage: float = attrs.field(default=12, validator=gt(0))
    shot_seconds: float = attrs.field(default=1.5, validator=ge(0.1))
    shot_range: float = attrs.field(default=12, validator=[ge(2), le(100)])
    cover_protection: float = attrs.field(default=0.75, validator=[ge(0), le(1)])
    """The share of shots that low cover stops for whoever stands right behind it."""
    predator_sight: float = attrs.field(default=5, validator=[gt(0), le(100)])
    """How near a predator notices prey."""
