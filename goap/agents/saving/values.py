"""The shape of a game's own values: its attributes, its notes, and what its timers call.

JSON's own values stand for themselves. Any other is an object with one key, which says its kind.
"""

from __future__ import annotations

import math
from array import array
from base64 import b64decode, b64encode
from collections import deque
from enum import Enum
from functools import partial
from inspect import getattr_static, isfunction, ismethod
from random import Random
from struct import Struct
from struct import error as StructError
from typing import Any

from goap.agents.actions.task import Task
from goap.agents.agent import Agent
from goap.agents.deciding.step_runner import StepHandle
from goap.agents.entity import Entity
from goap.agents.knowledge.experience import _Record
from goap.agents.runtime.clock import Timer
from goap.agents.runtime.level import saved_names
from goap.agents.saving.packing import BYTES
from goap.agents.saving.shapes import (
    AMOUNT,
    COUNT,
    FLAG,
    NAME,
    NUMBER,
    TEXT,
    ByName,
    Choice,
    Field,
    Links,
    ListOf,
    Maybe,
    Pairs,
    Record,
    Row,
    RowOf,
    Shape,
    Unfit,
    at,
    expected,
)
from goap.agents.saving.terms import ENTITY, FACT, GOAL, TASK, in_fixed_order, only_entry
from goap.agents.world import World
from goap.model import Goal
from goap.model.values import plain

_TOOLKITS_METHODS = {
    Agent: ("pause", "resume", "finish_step", "interrupt", "reconsider", "set_fact"),
    Entity: ("touch",),
    StepHandle: ("finish", "fail"),
    World: ("add", "remove", "ground_changed"),
}
"""All that a save can have called, but for what the game lists in `saved` or gives to `keep`."""


class Lacking(Exception):
    """The data is sound, but refers to something that this version of the game does not have."""


def is_method(thing: object, name: str) -> bool:
    return isfunction(getattr_static(type(thing), name, None))


def _may_call(owner: object, name: str) -> bool:
    is_toolkits = any(isinstance(owner, c) and name in ns for c, ns in _TOOLKITS_METHODS.items())
    return is_toolkits or (name in saved_names(owner) and is_method(owner, name))


class _RandomState(Shape):
    """The generator's words in Base64, and the spare value that `gauss` keeps."""

    _WORDS, _PARTS = Struct("<625I"), Row(TEXT, Maybe(NUMBER))

    def write(self, value: Any, links: Links) -> Any:
        return [b64encode(self._WORDS.pack(*value[1])).decode(), value[2]]

    def read(self, data: Any, links: Links) -> Any:
        text, spare = self._PARTS.read(data, links)
        try:
            state = 3, self._WORDS.unpack(b64decode(text, validate=True)), spare
            Random(0).setstate(state)
        except (ValueError, StructError):
            raise expected("the state of a random stream", text) from None
        return state


class _Tries(Shape):
    _SUMS = Record(
        at=Field("at", AMOUNT),
        tries=Field("tries", COUNT),
        failures=Field("failures", COUNT),
        weight=Field("weight", AMOUNT),
        successes=Field("successes", AMOUNT),
        expected_successes=Field("expected_successes", AMOUNT),
        extra_cost=Field("extra_cost", NUMBER),
        extra_seconds=Field("extra_seconds", NUMBER),
    )

    def write(self, value: Any, links: Links) -> Any:
        return self._SUMS.write(self._SUMS.take(value), links)

    def read(self, data: Any, links: Links) -> Any:
        sums = self._SUMS.read(data, links)
        return _Record(**{field.attribute: sums[k] for k, field in self._SUMS.fields.items()})


RANDOM_STATE = _RandomState()
EXPERIENCE = Record(
    records=Field("_records", Pairs(Row(NAME, Maybe(TEXT)), _Tries())),
    tried=Field("_tried", ListOf(NAME, dict.fromkeys)),
)
STEP_OF = Row(ENTITY, FLAG)
"""An agent, and whether it is the step under way that is meant, or one that has ended."""


class _Value(Shape):
    def write(self, value: Any, links: Links) -> Any:
        value = plain(value)
        if value is None or isinstance(value, Enum | bool):
            return FACT.write(value, links)
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else {"float": str(float(value))}
        if isinstance(value, str | int):
            return str(value) if isinstance(value, str) else int(value)
        kind, content = self._kind_of(value, links)
        if kind == "list":
            return _LIST.write(content, links)
        return {kind: at(kind, _KINDS[kind].write, content, links)}

    @staticmethod
    def _kind_of(value: Any, links: Links) -> tuple[str, Any]:
        if isinstance(value, Entity) and value in links.world:
            return "entity", value
        if (name := links.kept_name(value)) is not None:
            return "kept", name
        if isinstance(value, Entity):
            return "entity", value
        if (name := links.kept_name(type(value))) is not None:
            if isinstance(value, tuple):
                return "named_tuple", (name, value)
            return "object", value
        for container in (list, tuple, dict, set, frozenset):
            if isinstance(value, container) and not hasattr(value, "_fields"):
                return container.__name__, value
        match value:
            case deque():
                return "deque", (value, value.maxlen)
            case bytes() | bytearray():
                return "bytes" if isinstance(value, bytes) else "bytearray", value
            case array():
                return "array", (value.typecode, value)
            case Random():
                key = links.key_of_stream(value)
                return ("random", value.getstate()) if key is None else ("stream", key)
            case Timer():
                return "timer", links.game_timers.get(value)
            case StepHandle():
                return "step", links.step_of(value._step)
            case Task() | Goal():
                return "task" if isinstance(value, Task) else "goal", value
            case partial():
                return "call", (value.func, value.args, value.keywords)
            case World() if value is links.world:
                return "world", True
        if ismethod(value) and _may_call(value.__self__, value.__name__):
            return "method", (value.__self__, value.__name__)
        raise Unfit(f"a save cannot hold {_noun_for(value)}")

    def read(self, data: Any, links: Links) -> Any:
        if isinstance(data, float) and not math.isfinite(data):
            raise expected("a finite number", data)
        if data is None or isinstance(data, str | int | float):
            return data
        if isinstance(data, list):
            return _LIST.read(data, links)
        if isinstance(data, dict) and "enum" in data:
            return FACT.read(data, links)
        kind, content = only_entry(data, _KINDS, "a value")
        return self._made(kind, at(kind, _KINDS[kind].read, content, links), links)

    @staticmethod
    def _made(kind: str, content: Any, links: Links) -> Any:
        match kind:
            case "kept":
                return links.kept(content)
            case "named_tuple":
                cls, items = links.kept(content[0]), content[1]
                if not isinstance(cls, type) or len(getattr(cls, "_fields", ())) != len(items):
                    raise Lacking(f"named tuple {content[0]!r} with {len(items)} fields")
                return tuple.__new__(cls, items)
            case "bytes":
                return bytes(content)
            case "deque":
                return deque(*content)
            case "array":
                try:
                    return array(*content)
                except (TypeError, ValueError, OverflowError):
                    raise expected("an array's type and items", content) from None
            case "random":
                (stream := Random(0)).setstate(content)
                return stream
            case "stream":
                return links.stream(content)
            case "timer":
                return Timer(None) if content is None else links.game_timer(content)
            case "step":
                return links.handle_for(*content)
            case "task" | "goal" if links.is_stand_in(content):
                raise Lacking(f"{'action' if kind == 'task' else kind} {content.name!r}")
            case "call":
                if not callable(content[0]):
                    raise expected("something to call", content[0])
                return partial(content[0], *content[1], **content[2])
            case "world":
                return links.world
            case "method":
                if not _may_call(*content):
                    raise Lacking(f"saved method {content[1]!r}")
                return getattr(*content)
        return content


def _noun_for(value: object) -> str:
    if ismethod(value):
        return f"the method {value.__name__!r}; list it in `saved`"
    if isfunction(value):
        return f"the function {value.__name__!r}; give it to world.keep"
    return f"an instance of {type(value).__name__}; give it, or its class, to world.keep"


VALUE = _Value()
_LIST, _TUPLE = ListOf(VALUE), ListOf(VALUE, tuple)
_KINDS: dict[str, Shape] = {
    "float": Choice(**{text: float(text) for text in ("inf", "-inf", "nan")}),
    "tuple": _TUPLE,
    "dict": Pairs(VALUE, VALUE),
    "set": ListOf(VALUE, set, sort_by=in_fixed_order),
    "frozenset": ListOf(VALUE, frozenset, sort_by=in_fixed_order),
    "deque": Row(_LIST, Maybe(COUNT)),
    "array": Row(NAME, _LIST),
    "bytes": BYTES,
    "bytearray": BYTES,
    "entity": ENTITY,
    "kept": NAME,
    "object": RowOf("objects"),
    "named_tuple": Row(NAME, _TUPLE),
    "random": RANDOM_STATE,
    "stream": Row(TEXT, COUNT),
    "timer": Maybe(COUNT),
    "step": STEP_OF,
    "task": TASK,
    "goal": GOAL,
    "method": Row(VALUE, NAME),
    "call": Row(VALUE, _TUPLE, ByName(VALUE)),
    "world": FLAG,
}

LACKING: Any = object()


def can_be_written(value: object, links: Links) -> bool:
    with links.trying():
        try:
            VALUE.write(value, links)
        except Unfit:
            return False
    return True


class Lenient(Shape):
    """Read as `LACKING`, and noted, if the game no longer has what the value refers to."""

    def __init__(self, shape: Shape) -> None:
        self._shape = shape

    def write(self, value: Any, links: Links) -> Any:
        return self._shape.write(value, links)

    def read(self, data: Any, links: Links) -> Any:
        try:
            return self._shape.read(data, links)
        except Lacking as lack:
            links.note(f"the game has no {lack}")
            return LACKING
