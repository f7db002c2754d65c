"""How a survivor rates the dangers that it remembers."""

from __future__ import annotations

import math
from typing import Any

from goap.model import Point


def risk(survivor: Any, point: Point) -> float:
    """The extra seconds of cost of going to `point`, given remembered dangers and traits."""
    dangers = survivor.memory.get("creature", ())
    return sum(max(0.0, 8 - math.dist(danger.position, point)) * 10 for danger in dangers)
