"""The parameters of each method, as attrs classes. A new key is a new field with a default."""

from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from attrs import Factory, frozen

from goap.files.checks import require, within
from goap.files.converter import ReadBy, Reader, reader
from goap.files.document import cleaned
from goap.files.facts import FactValue
from goap.files.problem_schema import Amount, EntityName, Name, Positive, Tags
from goap.files.syntax import RepeatedKey
from goap.files.validation import ValidationError, number, under, unexpected
from goap.model import Point
from goap.text import composed

MAX_DT = 60
_HUGE = 1e150  # a coordinate, so that no distance overflows
_NUMBERS = int, float

T = TypeVar("T")


def read(cls: type[T], params: dict[str, Any], *apart: str) -> T:
    """Held to the rules of a file. The keys `apart` are left to their own readers, which do so."""
    kept = {key: params[key] for key in apart if key in params}
    rest = params if isinstance(params, RepeatedKey) else params | dict.fromkeys(kept)
    made: T = reader(cls)(cleaned(rest) | kept)
    return made


def _point(raw: Any) -> Point:
    if type(raw) is not list or not 2 <= len(raw) <= 3:
        raise unexpected(raw, "[x, y] or [x, y, z]")
    for each in raw:
        if not (type(each) in _NUMBERS and -_HUGE < each < _HUGE):
            number(each)
            raise ValidationError("the number is too large")
    return tuple(raw)


def _by_name(read_item: Reader, raw: object) -> dict[str, Any]:
    """These tables are most of a frame, so they are read in one pass."""
    if type(raw) is not dict:
        raise unexpected(cleaned(raw), "a table")
    return {composed(name): under(name, read_item, item) for name, item in raw.items()}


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


def _update(raw: object) -> object:
    """Plain facts alone, which a game may send for each agent in each frame, need no cleaning."""
    if type(raw) is dict and len(raw) == 1 and type(facts := raw.get("facts")) is dict:
        for fact, value in facts.items():
            kind = type(value)
            is_plain = -_HUGE < value < _HUGE if kind in _NUMBERS else kind is bool
            if not (fact and fact.isascii() and (is_plain or (kind is str and value.isascii()))):
                break
        else:
            return Update(facts)
    return reader(Update)(cleaned(raw))


@frozen
class Report:
    id: int
    status: Literal["done", "failed"]
    why: str = ""


@frozen
class Frame:
    remove: list[Name] = Factory(list)
    add: list[Addition] = Factory(list)
    positions: Annotated[dict[str, Point], ReadBy(partial(_by_name, _point))] = Factory(dict)
    facts: Facts = Factory(dict)
    update: Annotated[dict[str, Update], ReadBy(partial(_by_name, _update))] = Factory(dict)
    reports: list[Report] = Factory(list)
    dt: float = within(0, MAX_DT, 0)


@frozen
class Why:
    agent: Name


@frozen
class Inspect:
    name: Name | None = None


@frozen
class SavedOrder:
    """A walk, or an action that has `started`, with any report that no tick has yet acted on."""

    agent: Name
    started: Amount | None = None
    report: Report | None = None


@frozen
class Restore:
    save: Any
