"""A survivor's needs, their goals, and the facts that are derived from their levels."""

from collections.abc import MutableMapping
from functools import partial
from typing import Any

from goap import Agent, Goal, Need, Wording
from survival_sim.config.levels import NEEDS
from survival_sim.config.scenario import BodySettings, Rates

DEADLY = ("hunger", "thirst")
"""The needs that harm health once they are full."""
GOAL_NAMES = {"hunger": "fed", "thirst": "watered", "tiredness": "rested"}
QUANTISED = {need: f"{need}_pang" for need in NEEDS}
"""For each need, the fact that holds its rounded level, which no step of a plan changes.

Costs read this. One that read the need itself would depend on the time taken by every earlier
step, and A* could then prune none of them.
"""
# Plain choices. `test_survivor.py` and `test_foresight.py` check what comes of them.
_QUANTUM = 2  # each change can trigger replanning
_FEELINGS = {"hunger": "hungry", "thirst": "thirsty", "tiredness": "tired"}
_AIMS = {"hunger": "get something to eat", "thirst": "get a drink", "tiredness": "get some sleep"}
_WEIGHTS = {"hunger": 1.0, "thirst": 1.1, "tiredness": 0.6}


def make_needs(rates: Rates, body: BodySettings) -> list[Need]:
    return [
        Need(need, getattr(rates, need), body.critical, weight=_WEIGHTS[need]) for need in NEEDS
    ]


def goal_for(need: Need, body: BodySettings) -> Goal:
    feeling = _FEELINGS[need.fact]
    feels = partial(_how_it_feels, need)
    return need.goal(
        GOAL_NAMES[need.fact],
        body.sated,
        when=lambda state: bool(state[feeling]),
        wording=Wording(_AIMS[need.fact], reason=feels, otherwise=feels),
    )


def _how_it_feels(need: Need, survivor: Agent) -> str:
    feeling = _FEELINGS[need.fact]
    if need.is_critical(survivor.facts[need.fact]):
        return f"{survivor.name} is desperately {feeling}"
    return f"{survivor.name} is {'' if survivor.facts.get(feeling) else 'not '}{feeling}"


def update_feelings(facts: MutableMapping[str, Any], body: BodySettings) -> dict[str, int]:
    """Set facts such as `hungry`, true from `wanting` until `sated`.

    Returns the quantised levels that are out of date, with their new values.
    """
    changes = {}
    for need, feeling in _FEELINGS.items():
        level, was_felt = facts[need], facts.get(feeling)
        is_felt = level >= (body.sated if was_felt else body.wanting)
        if is_felt != was_felt:
            facts[feeling] = is_felt
        if facts.get(QUANTISED[need]) != (rounded := _QUANTUM * round(level / _QUANTUM)):
            changes[QUANTISED[need]] = rounded
    return changes
