"""When an agent plans again: one pure function, which reads like the table in the manual."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple, TypeAlias

from goap.agents.deciding.goal_set import Ranked
from goap.model import Goal


class CurrentPlan(NamedTuple):
    goal: Goal
    has_steps_left: bool = True
    is_broken: bool = False


class Changes(NamedTuple):
    """What is known since the agent last planned."""

    alarm: str | None = None
    """Why it must plan: a step failed, a need turned critical, or the game asked."""
    second_look: str | None = None
    """Why planning might help, once the `rethink_period` allows it."""
    blocked: Container[str] = ()
    """The names of the goals for which there was no plan."""


class Keep(NamedTuple):
    """Go on with the current plan, or with none."""


class Drop(NamedTuple):
    """Abort the current plan now, and then plan for `goals`."""

    why: str
    goals: list[Ranked]


class Replan(NamedTuple):
    """Plan for `goals`, and take whatever is found."""

    why: str
    goals: list[Ranked]
    is_second_look: bool = False


class Challenge(NamedTuple):
    """Plan for `goals`, and switch only to one of the `rivals`, or to a clearly cheaper plan."""

    why: str
    goals: list[Ranked]
    rivals: list[Ranked]
    is_second_look: bool = False


Decision: TypeAlias = Keep | Drop | Replan | Challenge


def decide(
    ranked: list[Ranked], current: CurrentPlan | None, changes: Changes, margin: float
) -> Decision:
    """`ranked` holds the goals that are wanted, and unmet or current, most urgent first."""
    if current is None:
        return _when_idle(ranked, changes)
    name = current.goal.name
    for pursued in ranked:
        if pursued.goal.name == name:
            break
    else:
        return Drop(f"{name} is no longer wanted", ranked)
    if pursued.goal is not current.goal:
        return Replan(f"{name} has changed", ranked)
    if not current.has_steps_left:
        return Drop(f"the plan did not meet {name}", ranked)
    if changes.alarm is not None:
        return Replan(changes.alarm, ranked)
    if pursued is ranked[0] and not current.is_broken and changes.second_look is None:
        return Keep()
    ahead = ranked[: ranked.index(pursued)]
    rivals = [entry for entry in ahead if entry.outranks(pursued, margin)]
    # Lesser goals are given too, as a planner may choose a way that suits them.
    goals = [*rivals, pursued, *(e for e in ranked if e is not pursued and e not in rivals)]
    if current.is_broken:
        return Replan("the plan no longer works", goals)
    if any(rival.goal.name not in changes.blocked for rival in rivals):
        return Challenge("a second look", goals, rivals)
    if changes.second_look is not None:
        return Challenge("a second look", goals, rivals, is_second_look=True)
    return Keep()


def _when_idle(ranked: list[Ranked], changes: Changes) -> Decision:
    if changes.alarm is not None:
        return Replan(changes.alarm, ranked)
    for entry in ranked:
        if entry.goal.name not in changes.blocked:
            return Replan(f"{entry.goal.name} is unmet", ranked)
    if changes.second_look is not None:
        return Replan(changes.second_look, ranked, is_second_look=True)
    return Keep()
