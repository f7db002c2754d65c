"""The shapes of the runtime's own terms: points, times, facts, conditions, entities and topics."""

from __future__ import annotations

import math
from enum import Enum
from typing import Any

from goap.agents.entity import Entity
from goap.agents.knowledge.memory import Recollection
from goap.agents.runtime.clock import TICKS_PER_SECOND, Timer
from goap.agents.runtime.events import ANY_FACT, OFFERS, OWN_ACTIONS
from goap.agents.saving.shapes import (
    AMOUNT,
    COUNT,
    NAME,
    NUMBER,
    TEXT,
    Checked,
    Links,
    ListOf,
    Maybe,
    Number,
    Pairs,
    Record,
    Row,
    RowOf,
    Shape,
    Unfit,
    Values,
    at,
    expected,
)
from goap.model.conditions import Condition, SameAs
from goap.model.effects import Add, Assign
from goap.model.values import common_kind, kind_of

TASK, GOAL, ACTION = RowOf("tasks"), RowOf("goals"), RowOf("actions")


def only_entry(data: Any, keys: Any, what: str) -> tuple[str, Any]:
    """The key and the value of an object that must have just one of `keys`."""
    if not isinstance(data, dict) or len(data) != 1 or next(iter(data)) not in keys:
        raise expected(what, data)
    return next(iter(data.items()))


def _check_point(point: tuple[float, ...], links: Links) -> None:
    if len(point) != links.dimensions:
        raise expected(f"a point of {links.dimensions} numbers", list(point))


def _check_any_point(point: tuple[float, ...], links: Links) -> None:
    if len(point) not in (2, 3):
        raise expected("a point of 2 or 3 numbers", list(point))


def _check_past(tick: float, links: Links) -> None:
    if tick > links.now:
        raise Unfit("it is later than the time of the save")


POINT = Checked(ListOf(NUMBER, tuple), _check_point)
ANY_POINT = Checked(ListOf(NUMBER, tuple), _check_any_point)
"""For an entity that is in no world, so may have the default position."""
PAST_TICK = Checked(COUNT, _check_past)
PAST_TIME = Checked(AMOUNT, lambda time, links: _check_past(time * TICKS_PER_SECOND - 0.5, links))


def _check_turn(turn: Values, links: Links) -> None:
    if turn["tick"] < links.now:
        raise Unfit("it is earlier than the time of the save", "tick")
    if turn["period"] and (turn["period"] < 1 or abs(turn["due"] - turn["tick"]) > 1):
        raise Unfit("its tick, due and period do not go together")


TURN = Checked(Record(tick=COUNT, order=COUNT, due=AMOUNT, period=AMOUNT), _check_turn)
"""When a timer runs, in ticks. `order` is its place in that tick, and `due` has the fraction."""


class _Timer(Shape):
    """One of the runtime's timers. Its place in the save says what it calls."""

    def write(self, value: Timer, links: Links) -> Any:
        return links.turns.get(value, "never")

    def read(self, data: Any, links: Links) -> Any:
        timer = Timer(None)
        if data != "never":
            links.turns[timer] = TURN.read(data, links)
        return timer


TIMER = Maybe(_Timer())


class _Fact(Shape):
    """A fact's value. An enum's member is `{"enum": [CLASS, MEMBER]}`."""

    _ENUM = Row(NAME, TEXT)

    def write(self, value: Any, links: Links) -> Any:
        if isinstance(value, Enum):
            return {"enum": [type(value).__name__, value.name or ""]}
        return value

    def read(self, data: Any, links: Links) -> Any:
        if data is None or isinstance(data, bool | str):
            return data
        if isinstance(data, int | float):
            return NUMBER.read(data, links)
        key, names = only_entry(data, ["enum"], "the value of a fact")
        return links.enums.member(*at(key, self._ENUM.read, names, links))


FACT = _Fact()


class _Condition(Shape):
    """An object with the tests that it has, of those below."""

    _TESTS: dict[str, Shape] = {
        "same_as": NAME,
        "one_of": ListOf(FACT, tuple),
        "none_of": ListOf(FACT, tuple),
        "low": NUMBER,
        "high": NUMBER,
    }

    def write(self, value: Condition, links: Links) -> Any:
        tests = {
            "same_as": value.fact if isinstance(value, SameAs) else None,
            "one_of": value.allowed,
            "none_of": value.excluded or None,
            "low": None if value.low == -math.inf else value.low,
            "high": None if value.high == math.inf else value.high,
        }
        return {k: self._TESTS[k].write(v, links) for k, v in tests.items() if v is not None}

    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, dict) or not data or not data.keys() <= self._TESTS.keys():
            raise expected("a condition", data)
        tests = {key: at(key, self._TESTS[key].read, each, links) for key, each in data.items()}
        if "same_as" in tests:
            return SameAs(tests["same_as"])
        allowed, excluded = tests.get("one_of"), tests.get("none_of", ())
        limits = [tests[key] for key in ("low", "high") if key in tests]
        kind, *others = [kind_of(v) for v in (*(allowed or ()), *excluded, *limits)] or [float]
        for other in others:
            if (common := common_kind(kind, other)) is None:
                raise Unfit("its values are of different kinds")
            kind = common
        low, high = tests.get("low", -math.inf), tests.get("high", math.inf)
        return Condition(kind, allowed, excluded, low, high)


CONDITION = _Condition()
CONDITIONS = Pairs(NAME, CONDITION)


def _check_ground(condition: Condition, links: Links) -> None:
    if isinstance(condition, SameAs):
        raise Unfit("same_as has no meaning here")


GROUND_CONDITION = Checked(CONDITION, _check_ground)
GROUND_CONDITIONS = Pairs(NAME, GROUND_CONDITION)


class _Effect(Shape):
    """`{"set": VALUE}`, `{"add": AMOUNT}`, or null for one that is computed."""

    def write(self, value: Any, links: Links) -> Any:
        if isinstance(value, Assign):
            return {"set": FACT.write(value.value, links)}
        return {"add": value.amount} if isinstance(value, Add) else None

    def read(self, data: Any, links: Links) -> Any:
        if data is None:
            return None
        key, given = only_entry(data, ["set", "add"], "an effect")
        value = at(key, (FACT if key == "set" else NUMBER).read, given, links)
        return Assign(value, kind_of(value)) if key == "set" else Add(value)


EFFECTS = Pairs(NAME, _Effect())


class _Entity(Shape):
    """The name of one in the world, or else `{"absent": ROW}` or `{"recollections": ROW}`."""

    def write(self, value: Any, links: Links) -> Any:
        if not isinstance(value, Entity):
            raise expected("an entity", value)
        if value in links.world:
            return value.name
        table = "recollections" if isinstance(value, Recollection) else "absent"
        return {table: links.number_in(table, value)}

    def read(self, data: Any, links: Links) -> Any:
        if isinstance(data, str):
            if data not in links.entities:
                raise expected("the name of one of the save's entities", data)
            return links.entities[data]
        table, number = only_entry(data, ["absent", "recollections"], "an entity")
        return at(table, RowOf(table).read, number, links)


def _check_agent(entity: Entity, links: Links) -> None:
    if entity.name not in links.agents or links.entities[entity.name] is not entity:
        raise expected("one of the save's agents", entity.name)


ENTITY = _Entity()
ENTITIES = ListOf(ENTITY)
AGENT_NAME = Checked(ENTITY, _check_agent)


class _Doors(Shape):
    """A set of doors, as a list of their numbers."""

    _NUMBERS = ListOf(Number(0, 100_000, whole=True), set)

    def write(self, value: int, links: Links) -> Any:
        return [door for door in range(value.bit_length()) if value >> door & 1]

    def read(self, data: Any, links: Links) -> Any:
        return sum(1 << door for door in self._NUMBERS.read(data, links))


DOOR_SET = _Doors()


class _Group(Shape):
    """A tag, or the row of a task for the entities that offer it."""

    def write(self, value: Any, links: Links) -> Any:
        return value if value is None or isinstance(value, str) else TASK.write(value, links)

    def read(self, data: Any, links: Links) -> Any:
        return data if data is None or isinstance(data, str) else TASK.read(data, links)


GROUP = _Group()


class _Topic(Shape):
    """A change to listen for: its kind, and what it is about."""

    _WHOLE = {"any_fact": ANY_FACT, "own_actions": OWN_ACTIONS, "new_offers": OFFERS}
    _ABOUT: dict[str, Shape] = {
        "fact": NAME,
        "entity": ENTITY,
        "moved": ENTITY,
        "tag": GROUP,
        "facts": GROUP,
        "classes": GROUP,
    }

    def write(self, value: Any, links: Links) -> Any:
        for word, topic in self._WHOLE.items():
            if value == topic:
                return word
        if not isinstance(value, tuple):
            value = "fact" if isinstance(value, str) else "entity", value
        return {value[0]: self._ABOUT[value[0]].write(value[1], links)}

    def read(self, data: Any, links: Links) -> Any:
        if isinstance(data, str) and data in self._WHOLE:
            return self._WHOLE[data]
        kind, about = only_entry(data, self._ABOUT, "a topic")
        about = at(kind, self._ABOUT[kind].read, about, links)
        return about if kind in ("fact", "entity") else (kind, about)


def in_fixed_order(value: Any) -> str:
    """A key to sort a set by, so that a save does not depend on hashing."""
    if isinstance(value, tuple):
        return "/".join(map(in_fixed_order, value))
    if isinstance(value, Recollection):
        return f"{value!r} {value.owner.name} {value.removed} {value.seen_at}"
    return f"{value!r} {value.removed}" if isinstance(value, Entity) else repr(value)


TOPIC = _Topic()
TOPICS = ListOf(TOPIC, set, sort_by=in_fixed_order)
NAME_SET = ListOf(TEXT, set, sort_by=str)
