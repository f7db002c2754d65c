"""An agent's parts, which it keeps to itself but for saving, and its facts and tasks as saved."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from goap.agents.actions.own_settings import params_of
from goap.agents.actions.task import Task
from goap.agents.agent import Agent
from goap.agents.deciding.context import StepContext
from goap.agents.deciding.controller import Controller
from goap.agents.deciding.plan_requests import PlanRequests
from goap.agents.entity import Entity
from goap.agents.knowledge.sensors import Sensor, SensorSchedule
from goap.agents.movement.door_watch import DoorWatch
from goap.agents.movement.navigation import GridNavigator, Navigator
from goap.agents.runtime.blackboard import Blackboard
from goap.agents.runtime.entity_facts import _is_a_fact
from goap.agents.runtime.frozen_problem import _Answers
from goap.agents.runtime.planning_budget import PlanRequest
from goap.model import Goal, Problem
from goap.model.values import as_value

if TYPE_CHECKING:
    from goap.grid import Grid

_DIGESTED = "target", "pre", "effects", "hopes", "until", "cost", "duration", "reserves", "keeps"


class Parts(NamedTuple):
    controller: Controller
    context: StepContext
    doors: DoorWatch
    schedule: SensorSchedule


def parts_of(agent: Agent) -> Parts:
    return Parts(*[getattr(agent, f"_Agent__{part}") for part in Parts._fields])


def sensors_of(agent: Agent) -> tuple[Sensor, ...]:
    """Those in use or, if it has yet to start, those that will be."""
    entries = parts_of(agent).schedule._entries
    return tuple(e.sensor for e in entries) or as_sensors(
        agent._world_runtime.given_to(agent).sensors
    )


def as_sensors(given: tuple[Any, ...]) -> tuple[Sensor, ...]:
    sensing = [each for each in given if isinstance(each, Sensor) or callable(each)]
    return tuple(each if isinstance(each, Sensor) else Sensor(each) for each in sensing)


def facts_of(entity: Entity) -> dict[str, Any]:
    """Whatever else is in `entity.facts` is the game's own."""
    facts = vars(entity).get("facts")
    if isinstance(facts, Blackboard):
        return dict(facts.by_name)
    keys = (
        [key for key in facts if key and _is_a_fact(key, facts)] if isinstance(facts, dict) else []
    )
    return {key: as_value(facts[key], key) for key in keys}  # type: ignore[index]


def walks_asked_by(problem: Problem) -> dict[str, dict[Any, Any]]:
    """The tables in which a frozen problem keeps its answers, by their keys in a save."""
    askers = {
        "distance": problem.distance,
        "least_distance": problem.least_distance,
        "seconds": problem.walk_seconds,
        "door_leeway": problem.doors and problem.doors.leeway,
        "doors_on_the_way": problem.doors and problem.doors.on_the_way,
        "among_doors": problem.doors and problem.doors.walk,
    }
    return {key: each._given if isinstance(each, _Answers) else {} for key, each in askers.items()}


def estimator_of(requests: PlanRequests) -> GridNavigator | None:
    """The navigator that guesses walks for the search under way, if it is on a large map."""
    if isinstance(requests.pending or requests._improving, PlanRequest) and requests._problem:
        navigator = getattr(requests._problem.distance, "__self__", None)
        if isinstance(navigator, GridNavigator) and navigator._stand_in is not None:
            return navigator
    return None


def ground_of(navigator: Navigator) -> object:
    """What the keys of its routes begin with."""
    return navigator.door_map or navigator.grid if isinstance(navigator, GridNavigator) else None


def checksum_of(grid: Grid) -> int:
    return crc32(ascii((grid.width, sorted(grid.factors.items()))).encode(), crc32(grid.wall_flags))


def digest_of(task: Task) -> str:
    """It differs if the task's values have been changed. Its functions cannot be compared."""
    settings = [getattr(task, setting) for setting in _DIGESTED]
    values = [None if callable(s) else _sorted(s) for s in (*settings, params_of(task))]
    return f"{crc32(ascii(values).encode()):08x}"


def _sorted(setting: object) -> object:
    if isinstance(setting, Mapping):
        return sorted((key, repr(value).partition(" at 0x")[0]) for key, value in setting.items())
    return setting


def definition_of(goal: Goal) -> dict[str, Any]:
    """All of a goal that is not code."""
    return {
        "name": goal.name,
        "has_function": callable(goal.priority) or goal.when is not None,
        "alternatives": [dict(each) for each in goal.alternatives],
        "priority": None if callable(goal.priority) else goal.priority,
        "repeat": bool(goal.repeat),
        "ways": goal.ways,
        "lead_only": goal.lead_only or None,
        "for_any": dict(goal.for_any),
        "for_all": dict(goal.for_all),
    }
