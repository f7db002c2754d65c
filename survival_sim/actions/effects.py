"""One use of something, as the preconditions and effects that a planner sees."""

from collections.abc import Mapping
from typing import Any

from goap import add, less_than, more_than, subtract
from survival_sim.config.kinds import Use
from survival_sim.config.levels import FULL, HEALTH
from survival_sim.config.needs import Drive


def effects_of(use: Use, drives: Mapping[str, Drive]) -> dict[str, Any]:
    effects = {}
    for drive in filter(None, map(drives.get, use.levels)):
        rise = use.relief(drive.name) * (1 if drive.falls else -1)
        effects[drive.name] = add(rise) if rise > 0 else subtract(-rise)
    return effects


def survived(use: Use) -> dict[str, Any]:
    """With this precondition no plan passes through a death, however many helpings it has."""
    harm = -use.relief(HEALTH)
    return {HEALTH: more_than(harm)} if harm > 0 else {}


def not_starving(drives: Mapping[str, Drive]) -> dict[str, Any]:
    """The precondition of poor sleep. Without it, repeated naps could put off a meal for ever."""
    return {drive.quantised: less_than(FULL) for drive in drives.values() if drive.kills}
