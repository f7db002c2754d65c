"""Hard searches in a domain that counts nothing."""

from __future__ import annotations

from goap.planners.astar.compiled import Compiled
from goap.planners.astar.search import Searching
from goap.planners.astar.space import Space


def press_on(search: Searching, space: Space, compiled: Compiled, weight: float) -> Searching:
    return search
