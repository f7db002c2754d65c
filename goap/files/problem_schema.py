"""The tables of a problem file, as attrs classes. A new key is a new field with a default."""

from functools import partial
from typing import Annotated, Any

from attrs import Factory, evolve, frozen

from goap.files.converter import ReadBy, reader
from goap.files.facts import FactValue, Number, read_condition, read_effect, read_value
from goap.files.validation import ValidationError, number, text, unexpected, whole_number
from goap.model.action import NEAREST
from goap.model.chance import as_chance
from goap.model.conditions import Condition
from goap.model.effects import Effect
from goap.model.parameters import TARGET, parameter_of
from goap.model.places import ORIGIN, Point

MAX_ALTERNATIVES = 1_000


def _name(raw: object) -> str:
    if not (name := text(raw)):
        raise ValidationError("a name may not be empty")
    return name


def _parameter(key: str) -> str:
    if parameter_of(f"{{{key}}}") is None:
        raise ValidationError("a parameter's name is one word, with no braces")
    return key


def _entity_name(key: str) -> str:
    if "{" in key or "}" in key:
        raise ValidationError("braces are for parameters, so an entity's name may not have them")
    return _name(key)


def _tags(raw: object) -> object:
    return reader(list[Name])([raw] if isinstance(raw, str) else raw)


def _positive(raw: object) -> float:
    if (amount := number(raw)) <= 0:
        raise unexpected(raw, "more than zero")
    return amount


def _nearest(raw: object) -> int | None:
    if read_value(raw) is None:
        return None
    if (count := whole_number(raw)) < 1:
        raise unexpected(raw, "1 or more")
    return count


def _amount(raw: object) -> float:
    if (amount := number(raw)) < 0:
        raise unexpected(raw, "zero or more")
    return amount


def _position(raw: object) -> object:
    if not isinstance(raw, list | tuple):
        raise unexpected(raw, "a list, [x, y] or [x, y, z]")
    if len(raw) not in (2, 3):
        raise ValidationError(f"expected a list of 2 or 3 values, not of {len(raw)}")
    return reader(tuple[Number, ...])(raw)


def _start(raw: object) -> object:
    return None if raw is None else _position(raw)


def _ways(raw: object) -> object:
    if not isinstance(raw, list) or not raw or not all(isinstance(n, str) and n for n in raw):
        raise unexpected(raw, "a list of one or more names of actions")
    return raw


def read_goal(table: type, raw: object) -> object:
    if not isinstance(raw, dict):
        raise ValidationError(
            "expected a goal's table; the facts of a single goal go in goal instead"
        )
    return reader(table)(raw)


def read_action(table: type, raw: object) -> object:
    if isinstance(raw, dict) and "preconditions" in raw:
        raise ValidationError("unknown key; did you mean 'pre'?", "preconditions")
    return reader(table)(raw)


def _bounds(raw: object) -> object:
    if isinstance(raw, list):
        raw = dict(zip(("min", "max"), reader(tuple[Any, Any])(raw), strict=True))
    return reader(BoundsTable)(raw)


Name = Annotated[str, ReadBy(_name)]
EntityName = Annotated[str, ReadBy(_entity_name)]
Tags = Annotated[list[str], ReadBy(_tags)]
Amount = Annotated[float, ReadBy(_amount)]
Positive = Annotated[float, ReadBy(_positive)]
Chance = Annotated[float, ReadBy(lambda raw: as_chance(number(raw), "a chance"))]
Params = dict[Annotated[str, ReadBy(_parameter)], Name]
Conditions = dict[Name, Annotated[Condition, ReadBy(read_condition)]]
Effects = dict[Name, Annotated[Effect, ReadBy(read_effect)]]


@frozen
class GoalTable:
    conditions: Conditions | None = None
    any_of: list[Conditions] | None = None
    priority: Number = 0
    ways: Annotated[list[str] | None, ReadBy(_ways)] = None
    for_any: Params = Factory(dict)
    for_all: Params = Factory(dict)

    def __attrs_post_init__(self) -> None:
        if self.conditions is None and self.any_of is None:
            raise ValidationError("this key is required but missing", "conditions")
        if self.conditions is not None and self.any_of is not None:
            raise ValidationError("give either conditions or any_of, not both", "any_of")
        if self.any_of is not None and not 1 <= len(self.any_of) <= MAX_ALTERNATIVES:
            cause = f"expected from 1 to {MAX_ALTERNATIVES:,} tables of conditions"
            raise ValidationError(f"{cause}, not {len(self.any_of):,}", "any_of")

    @property
    def alternatives(self) -> list[dict[str, Condition]]:
        return self.any_of or [self.conditions or {}]


@frozen
class ActionTable:
    pre: Conditions = Factory(dict)
    effects: Effects = Factory(dict)
    cost: Amount = 1
    duration: Amount = 0
    target: Name | None = None
    params: Params = Factory(dict)
    reach: Amount = 0
    nearest: Annotated[int | None, ReadBy(_nearest)] = NEAREST
    chance: Chance = 1

    def __attrs_post_init__(self) -> None:
        if TARGET in self.params:
            raise ValidationError('give this beside params, as target = "TAG"', "params", TARGET)


@frozen
class EntityTable:
    tags: Tags = Factory(list)
    position: Annotated[Point, ReadBy(_position)] = ORIGIN
    facts: dict[Name, FactValue] = Factory(dict)


@frozen
class BoundsTable:
    min: Number | None = None
    max: Number | None = None

    def __attrs_post_init__(self) -> None:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"min, {self.min}, is above max, {self.max}")


@frozen
class NeedTable:
    rate: Number
    critical: Number


@frozen
class ProblemFile:
    start: dict[Name, FactValue] = Factory(dict)
    goal: Conditions = Factory(dict)
    goals: dict[Name, Annotated[GoalTable, ReadBy(partial(read_goal, GoalTable))]] = Factory(dict)
    actions: dict[Name, Annotated[ActionTable, ReadBy(partial(read_action, ActionTable))]] = (
        Factory(dict)
    )
    bounds: dict[Name, Annotated[BoundsTable, ReadBy(_bounds)]] = Factory(dict)
    needs: dict[Name, NeedTable] = Factory(dict)
    entities: dict[EntityName, EntityTable] = Factory(dict)
    position: Annotated[Point | None, ReadBy(_start)] = None
    speed: Positive = 1
    format: int = 1

    def __attrs_post_init__(self) -> None:
        """Points are all of one length, which an entity with no position then takes too."""
        points: list[tuple[tuple[str, ...], Point | None]] = [(("position",), self.position)]
        points += [(("entities", n, "position"), e.position) for n, e in self.entities.items()]
        placed = [(place, point) for place, point in points if point and point is not ORIGIN]
        for place, point in placed:
            if len(point) != len(placed[0][1]):
                cause = f"this has {len(point)} numbers, but {'.'.join(placed[0][0])} has"
                advice = "use [x, y] throughout, or [x, y, z]"
                raise ValidationError(f"{cause} {len(placed[0][1])}; {advice}", *place)
        if placed and len(placed[0][1]) == 3:
            for name, entity in self.entities.items():
                if entity.position is ORIGIN:
                    self.entities[name] = evolve(entity, position=(0, 0, 0))
