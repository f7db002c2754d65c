"""The searches behind `find_path`, by name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType

from goap.errors import InputError, did_you_mean
from goap.grid.geometry import Corner
from goap.grid.grid import Grid
from goap.grid.pathfinders.astar import astar

# Gets two corners that are known to be connected, and returns a legal path with both its ends.
Pathfinder = Callable[[Grid, Corner, Corner], list[Corner]]

_PATHFINDERS: Mapping[str, Pathfinder] = MappingProxyType({"astar": astar})

ALGORITHMS = tuple(_PATHFINDERS)
DEFAULT_ALGORITHM = "astar"


def pathfinder_named(name: str) -> Pathfinder:
    if name not in _PATHFINDERS:
        raise InputError(
            f"unknown algorithm {name!r} (known: {', '.join(ALGORITHMS)})"
            + did_you_mean(str(name), ALGORITHMS)
        )
    return _PATHFINDERS[name]
