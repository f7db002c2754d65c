"""The tables of a problem file, as attrs classes. A new key is a new field with a default."""

from typing import Annotated, Any

from attrs import Factory, frozen

from goap.files.converter import ReadBy, reader
from goap.files.facts import FactValue, Number, read_condition, read_effect
from goap.files.validation import ValidationError, number, unexpected
from goap.model.conditions import Condition
from goap.model.effects import Effect

MAX_ALTERNATIVES = 1_000


def _name(key: str) -> str:
    if not key:
        raise ValidationError("a name may not be empty")
    return key


def _amount(raw: object) -> float:
    if (amount := number(raw)) < 0:
        raise unexpected(raw, "zero or more")
    return amount


def _ways(raw: object) -> object:
    if not isinstance(raw, list) or not raw or not all(isinstance(n, str) and n for n in raw):
        raise unexpected(raw, "a list of one or more names of actions")
    return raw


def _goal(raw: object) -> object:
    if not isinstance(raw, dict):
        raise ValidationError(
            "expected a goal's table; the facts of a single goal go in goal instead"
        )
    return reader(GoalTable)(raw)


def _action(raw: object) -> object:
    if isinstance(raw, dict) and "preconditions" in raw:
        raise ValidationError("unknown key; did you mean 'pre'?", "preconditions")
    return _read_action(raw)


def _bounds(raw: object) -> object:
    if isinstance(raw, list):
        raw = dict(zip(("min", "max"), reader(tuple[Any, Any])(raw), strict=True))
    return reader(BoundsTable)(raw)


Name = Annotated[str, ReadBy(_name)]
Amount = Annotated[float, ReadBy(_amount)]
Conditions = dict[Name, Annotated[Condition, ReadBy(read_condition)]]
Effects = dict[Name, Annotated[Effect, ReadBy(read_effect)]]


@frozen
class GoalTable:
    conditions: Conditions | None = None
    any_of: list[Conditions] | None = None
    priority: Number = 0
    ways: Annotated[list[str] | None, ReadBy(_ways)] = None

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


_read_action = reader(ActionTable)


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
    goals: dict[Name, Annotated[GoalTable, ReadBy(_goal)]] = Factory(dict)
    actions: dict[Name, Annotated[ActionTable, ReadBy(_action)]] = Factory(dict)
    bounds: dict[Name, Annotated[BoundsTable, ReadBy(_bounds)]] = Factory(dict)
    needs: dict[Name, NeedTable] = Factory(dict)
    format: int = 1
