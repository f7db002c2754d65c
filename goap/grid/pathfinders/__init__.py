"""The searches behind `find_path`, by name."""

from collections.abc import Callable, Mapping

from goap.errors import InputError, did_you_mean
from goap.grid.geometry import Corner
from goap.grid.grid import Grid
from goap.grid.pathfinders.astar import astar
from goap.grid.pathfinders.block_astar import block_astar
from goap.grid.pathfinders.dijkstra import dijkstra
from goap.grid.pathfinders.theta import lazy_theta, theta

# Gets two corners that are known to be connected, and returns a legal path with both its ends.
Pathfinder = Callable[[Grid, Corner, Corner], list[Corner]]

_PATHFINDERS: Mapping[str, Pathfinder] = {
    "dijkstra": dijkstra,
    "astar": astar,
    "theta": theta,
    "lazy_theta": lazy_theta,
    "block_astar": block_astar,
}

ALGORITHMS = tuple(_PATHFINDERS)
DEFAULT_ALGORITHM = "block_astar"


def pathfinder_named(name: str) -> Pathfinder:
    if name not in _PATHFINDERS:
        raise InputError(
            f"unknown algorithm {name!r} (known: {', '.join(ALGORITHMS)})"
            + did_you_mean(str(name), ALGORITHMS)
        )
    return _PATHFINDERS[name]
