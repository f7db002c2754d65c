from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from pathlib import Path
from typing import Literal, NewType

import attrs
import pytest

from goap import InputError
from goap.files import structure

Colour = StrEnum("Colour", "RED GREEN")
Size = IntEnum("Size", "SMALL LARGE")
Side = Enum("Side", {"LEFT": "left"})


def even(instance, field, value):
    if value % 2:
        raise ValueError("must be even")


@attrs.frozen
class Part:
    name: str
    weight: float = attrs.field(default=1.0, validator=attrs.validators.gt(0))
    legs: int = attrs.field(default=2, validator=even)
    low: int = 0

    def __attrs_post_init__(self):
        if self.low > self.legs:
            raise ValueError("low is above legs")
        if self.name == "taken":
            raise InputError("is in use", place="name")


@attrs.frozen
class Machine:
    count: int = 0
    on: bool = False
    parts: list[Part] = attrs.Factory(list)
    spares: Mapping[str, Part] = attrs.Factory(dict)
    main: Part | None = None
    at: tuple[int, int] = (0, 0)
    rates: float | tuple[float, ...] = 0
    by_hour: dict[int, float] = attrs.Factory(dict)
    mode: Literal["fast", "slow"] = "fast"
    colour: Colour = Colour.RED
    size: Size = Size.SMALL
    side: Side | None = None


def test_nested_settings_are_built():
    data = {
        "count": 3.0,
        "parts": [{"name": "a"}],
        "spares": {"b": {"name": "b", "weight": 2}},
        "main": None,
        "at": [1, 2],
        "rates": [1, 2.5],
        "by_hour": {"9": 4},
        "mode": "slow",
        "colour": "green",
        "size": "large",
        "side": "left",
    }
    made = structure(data, Machine, file="m.toml")
    parts = [Part("a")], {"b": Part("b", 2)}, None
    choices = "slow", Colour.GREEN, Size.LARGE, Side.LEFT
    assert made == Machine(3, False, *parts, (1, 2), (1, 2.5), {9: 4}, *choices)
    assert (type(made.count), type(made.colour), type(made.size)) == (int, Colour, Size)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"count": "3"}, 'count: expected a whole number, but "3" is text; write 3 without'),
        ({"on": "true"}, 'on: expected true or false, but "true" is text'),
        ({"on": 1}, "on: expected true or false, not 1"),
        ({"count": True}, "count: expected a whole number, not true"),
        ({"count": 2.5}, "count: expected a whole number, not 2.5"),
        ({"cuont": 1}, "cuont: unknown key; did you mean 'count'?"),
        ({"zzz": 1}, "zzz: unknown key; the keys here are count, on,"),
        ({"parts": "ab"}, 'parts: expected a list, not "ab"'),
        ({"parts": [{}]}, "parts[0].name: this key is required"),
        ({"main": {"name": 1}}, "main.name: expected text"),
        ({"spares": {"a b": {"name": "a", "weight": 0}}}, 'spares."a b".weight: must be > 0'),
        ({"main": {"name": "a", "legs": 3}}, "main.legs: must be even"),
        ({"main": {"name": "a", "low": 3}}, "main: low is above legs"),
        ({"main": {"name": "taken"}}, "main.name: is in use"),
        ({"at": [1]}, "at: expected a list of 2 values, not of 1"),
        ({"rates": [1, "x"]}, "rates[1]: expected a number"),
        ({"mode": "fats"}, 'mode: expected one of "fast", "slow", not "fats"; did you mean'),
        ({"colour": "blue"}, 'colour: expected one of "red", "green"'),
        ([], "expected a table"),
    ],
)
def test_a_misfit_is_named_with_its_place(data, message):
    with pytest.raises(InputError) as caught:
        structure(data, Machine, file="m.toml")
    assert str(caught.value).startswith(f"m.toml: {message}")


@dataclass
class Lamp:
    watts: int
    colour: Colour


@pytest.mark.parametrize(
    ("kind", "written", "read"),
    [
        (Path | None, "maps/a.map", Path("maps/a.map")),
        (NewType("Count", int), 3, 3),
        (deque[Size], ["small"], deque([Size.SMALL])),
        (Lamp, {"watts": 40, "colour": "red"}, Lamp(40, Colour.RED)),
    ],
)
def test_a_field_may_be_of_any_type_that_cattrs_reads(kind, written, read):
    holder = attrs.make_class("Holder", {"held": attrs.field(type=kind)})
    assert structure({"held": written}, holder).held == read


def test_what_such_a_type_holds_is_not_coerced():
    with pytest.raises(InputError, match="write 40 without quotes"):
        structure({"watts": "40", "colour": "red"}, Lamp)
