"""The tables of a domain file: a problem's, with the settings that only agents use."""

from functools import partial
from typing import Annotated, Any, Literal

from attrs import Factory, asdict, frozen

from goap.files.converter import ReadBy, reader
from goap.files.facts import read_awaited
from goap.files.problem_schema import (
    ActionTable,
    Amount,
    Conditions,
    Effects,
    GoalTable,
    Name,
    Positive,
    ProblemFile,
    read_action,
    read_goal,
)
from goap.model import Wording


@frozen
class TaskWordingTable:
    phrase: Name | None = None
    reason: Name | None = None
    going: Name | None = None


@frozen
class GoalWordingTable:
    phrase: Name | None = None
    reason: Name | None = None
    otherwise: Name | None = None


def _wording(table: type, raw: object) -> Wording:
    return Wording(**asdict(reader(table)({"phrase": raw} if isinstance(raw, str) else raw)))


@frozen
class TaskTable(ActionTable):
    """Only the keys that a file gives are used, so these defaults never hide a behaviour's."""

    when: Conditions = Factory(dict)
    hopes: Effects = Factory(dict)
    until: dict[Name, Annotated[Any, ReadBy(read_awaited)]] = Factory(dict)
    on_failure: Effects = Factory(dict)
    reserves: bool = False
    keeps: Name | None = None
    patience: Amount = 0
    interruptible: Literal[True, False, "while_walking"] = True
    retry_after: Amount = 0
    reach_by: Literal["walk", "line", "sight"] = "walk"
    update_period: Positive = 1
    wording: Annotated[Any, ReadBy(partial(_wording, TaskWordingTable))] = None


@frozen
class AgentGoalTable(GoalTable):
    repeat: bool = False
    when: Conditions = Factory(dict)
    wording: Annotated[Any, ReadBy(partial(_wording, GoalWordingTable))] = None


@frozen
class DomainFile(ProblemFile):
    goals: dict[Name, Annotated[Any, ReadBy(partial(read_goal, AgentGoalTable))]] = Factory(dict)
    actions: dict[Name, Annotated[Any, ReadBy(partial(read_action, TaskTable))]] = Factory(dict)
