"""A survivor's drives as needs and goals, and the facts that are derived from their levels."""

from collections.abc import Iterable, Mapping, MutableMapping
from functools import partial
from operator import itemgetter
from typing import Any

from goap import Agent, Goal, Need, State, Wording, less_than, more_than
from survival_sim.config.levels import FULL, NEEDS
from survival_sim.config.needs import Drive

_QUANTUM = 2  # a plain choice: each change can trigger replanning
_AIMS = {
    "hunger": "get something to eat",
    "thirst": "get a drink",
    "tiredness": "get some sleep",
    "health": "get well",
}


def need_for(drive: Drive, rate: float) -> Need | None:
    """None for a level that is bad when low but does not fall with time, such as health."""
    if drive.falls and not rate:
        return None
    # Planners keep a need from turning critical, and must never put a higher one first for that.
    critical = FULL if drive.is_higher else drive.critical
    return Need(drive.name, rate, drive.level_at(critical), weight=drive.weight)


def goal_for(drive: Drive, drives: Mapping[str, Drive]) -> Goal:
    sated = (more_than if drive.falls else less_than)(drive.level_at(drive.sated))
    priority = partial(_urgency, drive, Need(drive.name, 0, drive.critical, weight=drive.weight))
    feels = partial(_how_it_feels, drive, drives)
    aim = _AIMS.get(drive.name, f"see to {drive.name.replace('_', ' ')}")
    return Goal(
        drive.goal,
        {drive.name: sated},
        priority,
        when=partial(_has_its_turn, drive, drives)
        if drive.is_higher
        else itemgetter(drive.feeling),
        wording=Wording(aim, reason=feels, otherwise=feels),
    )


def _has_its_turn(drive: Drive, drives: Mapping[str, Drive], facts: Mapping[str, Any]) -> bool:
    lower = (other for other in drives.values() if not other.is_higher)
    return bool(facts[drive.feeling]) and not any(facts[other.feeling] for other in lower)


def _how_it_feels(drive: Drive, drives: Mapping[str, Drive], survivor: Agent) -> str:
    is_critical = drive.severity(survivor.facts[drive.name]) > drive.critical
    is_felt = survivor.facts.get(drive.feeling)
    if not drive.is_own:
        how = "desperately " if is_critical else "" if is_felt else "not "
        return f"{survivor.name} is {how}{drive.feeling}"
    level = ("low" if drive.falls else "high") if is_felt else "fine"
    how = "critically " if is_critical and is_felt else ""
    waits = is_felt and drive.is_higher and not _has_its_turn(drive, drives, survivor.facts)
    but = ", but the body comes first" if waits else ""
    return f"{survivor.name}'s {drive.name.replace('_', ' ')} is {how}{level}{but}"


def _urgency(drive: Drive, curve: Need, state: State) -> float:
    """A need that does not kill, and may have no remedy, must not crowd out those that do."""
    # The quantised level changes seldom, and each change has the goals ranked again.
    severity = drive.severity(state[drive.name]) if drive.is_higher else state[drive.quantised]
    if not drive.kills and drive.name not in NEEDS:
        severity = min(severity, drive.critical)
    return curve.urgency(severity)


def update_feelings(facts: MutableMapping[str, Any], drives: Iterable[Drive]) -> dict[str, int]:
    """Set facts such as `hungry`. Returns the quantised levels that are out of date, corrected."""
    changes = {}
    for drive in drives:
        level, was_felt = facts[drive.name], facts.get(drive.feeling)
        severity = FULL - level if drive.falls else level
        is_felt = severity >= (drive.sated if was_felt else drive.wanting)
        if is_felt != was_felt:
            facts[drive.feeling] = is_felt
        if drive.is_higher:  # however great, it must not make a risk or a harm worth taking
            severity = 0
        if facts.get(drive.quantised) != (rounded := _QUANTUM * round(severity / _QUANTUM)):
            changes[drive.quantised] = rounded
    return changes
