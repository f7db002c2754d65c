"""The parameters of each method, as attrs classes. A new key is a new field with a default."""

from typing import Annotated, Any, Literal, TypeVar

from attrs import Factory, frozen

from goap.files.checks import require, within
from goap.files.converter import ReadBy, reader
from goap.files.document import cleaned
from goap.files.facts import FactValue
from goap.files.problem_schema import Amount, EntityName, Name, Positive, Tags
from goap.files.validation import ValidationError, number, under, unexpected
from goap.model import Point
from goap.text import composed

MAX_DT = 60
_HUGE = 1e150  # a coordinate, so that no distance overflows
_NUMBERS = int, float

T = TypeVar("T")


def read(cls: type[T], params: dict[str, Any], *, apart: str = "") -> T:
    """Held to the rules of a file. The key `apart` is left to its own reader, which does so."""
    kept = {key: value for key, value in params.items() if key == apart}
    made: T = reader(cls)(cleaned(params | dict.fromkeys(kept) if kept else params) | kept)
    return made


def _point(raw: Any) -> Point:
    if type(raw) is not list or not 2 <= len(raw) <= 3:
        raise unexpected(raw, "[x, y] or [x, y, z]")
    for each in raw:
        if not (type(each) in _NUMBERS and -_HUGE < each < _HUGE):
            number(each)
            raise ValidationError("the number is too large")
    return tuple(raw)


def _positions(raw: object) -> dict[str, Point]:
    """Most of a frame, so it is read in one pass."""
    if type(raw) is not dict:
        raise unexpected(cleaned(raw), "a table")
    return {composed(name): under(name, _point, point) for name, point in raw.items()}


Position = Annotated[Point, ReadBy(_point)]
Facts = dict[Name, FactValue]


@frozen
class Nothing:
    pass


@frozen
class Hello:
    protocol: int | None = None
    token: str = ""


@frozen
class PlanQuery:
    problem: Any
    planner: str = "astar"
    max_nodes: int | None = within(1, 10**9, None)
    timeout: Positive | None = None


@frozen
class Load:
    domain: Any
    seed: int = 0
    planner: str = "astar"
    nodes_per_tick: int | None = within(1, 10**9, None)
    timed: list[Name] = Factory(list)
    trace: bool = False


@frozen
class Addition:
    name: EntityName
    position: Position | None = None
    tags: Tags = Factory(list)
    facts: Facts = Factory(dict)
    capacity: int = within(0, 10**9, 1)
    agent: bool = False
    speed: Amount | None = None
    actions: list[Name] | None = None
    goals: list[Name] | None = None
    memory: dict[Name, int] | None = None

    def __attrs_post_init__(self) -> None:
        for key in () if self.agent else ("speed", "actions", "goals", "memory"):
            require(getattr(self, key) is None, key, 'this is for one with "agent": true')
        require(min((self.memory or {}).values(), default=1) >= 1, "memory", "a size is 1 or more")


@frozen
class Update:
    facts: Facts = Factory(dict)
    speed: Amount | None = None
    actions: list[Name] | None = None
    goals: list[Name] | None = None
    sees: list[Name] | None = None
    forgets: list[Name] | None = None
    paused: bool | None = None
    interrupt: Name | None = None


@frozen
class Report:
    id: int
    status: Literal["done", "failed"]
    why: str = ""


@frozen
class Frame:
    remove: list[Name] = Factory(list)
    add: list[Addition] = Factory(list)
    positions: Annotated[dict[str, Point], ReadBy(_positions)] = Factory(dict)
    facts: Facts = Factory(dict)
    update: dict[Name, Update] = Factory(dict)
    reports: list[Report] = Factory(list)
    dt: float = within(0, MAX_DT, 0)


@frozen
class Why:
    agent: Name


@frozen
class Inspect:
    name: Name | None = None


@frozen
class Restore:
    save: Any
