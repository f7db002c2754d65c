"""One use of something, as the preconditions and effects that a planner sees."""

from collections.abc import Mapping
from typing import Any

from goap import add, at_least, less_than, more_than, subtract
from survival_sim.body import costs
from survival_sim.config.kinds import Use
from survival_sim.config.levels import FULL, HEALTH
from survival_sim.config.needs import Drive

_NEARLY_FULL = 96  # a plain choice: the level of a need that is about to cost health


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


def last_resort(use: Use, need: str | None, drives: Mapping[str, Drive]) -> dict[str, Any]:
    """A grave harm waits until it costs less than a search.

    Its cost alone would not do, as planners pay any price to keep a need from turning critical.
    """
    level = costs.severity_worth(costs.of_use(use, need))
    if need is None or need not in drives or not survived(use) or level is None:
        return {}
    return {drives[need].quantised: at_least(min(level, _NEARLY_FULL))}


def others_can_wait(drive: Drive, drives: Mapping[str, Drive]) -> dict[str, Any]:
    """The precondition of a search. At its worst, a need outranks all that weigh less for good."""
    deadly = sorted((each for each in drives.values() if each.kills), key=lambda each: -each.weight)
    lighter = deadly[deadly.index(drive) + 1 :] if drive.kills else []
    return {
        other.name: (more_than if other.falls else less_than)(other.level_at(_NEARLY_FULL))
        for other in lighter
    }


def not_starving(drives: Mapping[str, Drive]) -> dict[str, Any]:
    """The precondition of poor sleep. Without it, repeated naps could put off a meal for ever."""
    return {drive.quantised: less_than(FULL) for drive in drives.values() if drive.kills}
