"""Shapes: each writes one kind of value as JSON data, and checks such data as it reads it back."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

Links: TypeAlias = Any
"""The `Writer` or the `Reader`, for the shapes that refer to other things in a save."""
Values: TypeAlias = dict[str, Any]
"""A record's values by key."""

_LARGEST, _LARGEST_WHOLE = 1e300, 2**53
_INFINITIES = {"inf": math.inf, "-inf": -math.inf}


class Unfit(Exception):
    """What cannot be written, or cannot be read. It gains its place as it rises."""

    def __init__(self, cause: str, *path: str | int) -> None:
        super().__init__(cause)
        self.cause, self._path = cause, list(path)
        self.is_placed = False

    def within(self, *keys: str | int) -> Unfit:
        if not self.is_placed:
            self._path[:0] = keys
        return self

    @property
    def place(self) -> str:
        """Such as `entities[2].agent.plan`."""
        return "".join(
            f".{key}" if str(key).isidentifier() else f"[{reprlib.repr(key)}]" for key in self._path
        ).removeprefix(".")


def expected(what: str, data: object) -> Unfit:
    is_huge = type(data) is int and abs(data) > _LARGEST
    return Unfit(f"expected {what}, not {'a huge number' if is_huge else reprlib.repr(data)}")


def at(key: str | int, convert: Callable[[Any, Links], Any], value: Any, links: Links) -> Any:
    try:
        return convert(value, links)
    except Unfit as unfit:
        unfit.within(key)
        raise


class Shape:
    def write(self, value: Any, links: Links) -> Any:
        return value

    def read(self, data: Any, links: Links) -> Any:
        raise NotImplementedError


class _Text(Shape):
    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, str):
            raise expected("text", data)
        return data


class _Name(Shape):
    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, str) or not data:
            raise expected("a name", data)
        return data


class _Flag(Shape):
    def write(self, value: Any, links: Links) -> Any:
        return bool(value)

    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, bool):
            raise expected("true or false", data)
        return data


TEXT, NAME, FLAG = _Text(), _Name(), _Flag()


class Number(Shape):
    """An infinite limit is itself allowed, and written as text. JSON may turn 3 into 3.0."""

    def __init__(self, low: float = -_LARGEST, high: float = _LARGEST, *, whole: bool = False):
        self._low, self._high, self._is_whole = low, high, whole

    def write(self, value: Any, links: Links) -> Any:
        if not isinstance(value, int | float | Real) or value != value:
            raise expected("a number", value)
        if value in (math.inf, -math.inf):
            return str(float(value))
        return int(value) if isinstance(value, int) else float(value)

    def read(self, data: Any, links: Links) -> Any:
        if isinstance(data, str) and _INFINITIES.get(data) in (self._low, self._high):
            return _INFINITIES[data]
        largest = _LARGEST_WHOLE if self._is_whole else _LARGEST
        is_number = type(data) in (int, float) and abs(data) < largest
        if not is_number or (self._is_whole and data % 1):
            raise expected("a whole number" if self._is_whole else "a number", data)
        if data < self._low:
            raise expected(f"{self._low:g} or more", data)
        if data > self._high:
            raise expected(f"{self._high:g} or less", data)
        return int(data) if self._is_whole else data


class Choice(Shape):
    def __init__(self, **options: Any) -> None:
        self._options = options

    def write(self, value: Any, links: Links) -> Any:
        return next(word for word, option in self._options.items() if option == value)

    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, str) or data not in self._options:
            raise expected(f"one of {', '.join(self._options)}", data)
        return self._options[data]


class Maybe(Shape):
    def __init__(self, shape: Shape) -> None:
        self._shape = shape

    def write(self, value: Any, links: Links) -> Any:
        return None if value is None else self._shape.write(value, links)

    def read(self, data: Any, links: Links) -> Any:
        return None if data is None else self._shape.read(data, links)


class Optional(Maybe):
    """For a key that a record may lack."""


class ListOf(Shape):
    """It is read `into` a collection, and written in the order of `sort_by` if there is one."""

    def __init__(
        self,
        shape: Shape,
        into: Callable[[Any], Any] = list,
        *,
        sort_by: Callable[[Any], Any] | None = None,
        least: int = 0,
    ) -> None:
        self._shape, self._into, self._sort_by, self._least = shape, into, sort_by, least

    def write(self, value: Iterable[Any], links: Links) -> Any:
        items = value if self._sort_by is None else sorted(value, key=self._sort_by)
        return [at(index, self._shape.write, item, links) for index, item in enumerate(items)]

    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, list) or len(data) < self._least:
            raise expected(f"a list of {self._least} or more" if self._least else "a list", data)
        items = [at(index, self._shape.read, item, links) for index, item in enumerate(data)]
        try:
            return self._into(items)
        except TypeError:
            raise Unfit("a list or a dict cannot be a key, or be in a set") from None


class Row(Shape):
    """A tuple with a shape for each place."""

    def __init__(self, *shapes: Shape) -> None:
        self._shapes = shapes

    def write(self, value: Any, links: Links) -> Any:
        return [at(i, shape.write, value[i], links) for i, shape in enumerate(self._shapes)]

    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, list) or len(data) != len(self._shapes):
            raise expected(f"a list of {len(self._shapes)}", data)
        return tuple([at(i, shape.read, data[i], links) for i, shape in enumerate(self._shapes)])


class Pairs(ListOf):
    """A dict as a list, since JSON's objects have no order and only text for keys."""

    def __init__(self, key: Shape, value: Shape) -> None:
        super().__init__(Row(key, value), dict)

    def write(self, value: Any, links: Links) -> Any:
        return super().write(value.items(), links)


class ByName(Shape):
    def __init__(self, shape: Shape) -> None:
        self._shape = shape

    def write(self, value: Mapping[str, Any], links: Links) -> Any:
        return {name: at(name, self._shape.write, item, links) for name, item in value.items()}

    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, dict) or not all(isinstance(key, str) and key for key in data):
            raise expected("an object with names for keys", data)
        return {name: at(name, self._shape.read, item, links) for name, item in data.items()}


class Field(NamedTuple):
    """A key whose value is one attribute of a part of the runtime."""

    attribute: str
    shape: Shape


class Record(Shape):
    """Named values. Keys that it does not know are ignored, so a later version may add some."""

    def __init__(self, **keys: Shape | Field) -> None:
        self.fields = {key: each for key, each in keys.items() if isinstance(each, Field)}
        self._shapes = {
            k: each.shape if isinstance(each, Field) else each for k, each in keys.items()
        }

    def take(self, part: object, /, **others: Any) -> Values:
        """The values of the part's fields, with those of the other keys."""
        for key, (attribute, shape) in self.fields.items():
            value = getattr(part, attribute)
            others[key] = shape.take(value) if isinstance(shape, Record) else value
        return others

    def put(self, part: object, values: Values) -> None:
        for key, (attribute, shape) in self.fields.items():
            if isinstance(shape, Record):
                shape.put(getattr(part, attribute), values[key])
            else:
                setattr(part, attribute, values[key])

    def write(self, value: Values, links: Links) -> Any:
        return {key: at(key, shape.write, value[key], links) for key, shape in self._shapes.items()}

    def read(self, data: Any, links: Links) -> Any:
        if not isinstance(data, dict):
            raise expected("an object", data)
        for key, shape in self._shapes.items():
            if key not in data and not isinstance(shape, Optional):
                raise Unfit("it is missing", key)
        return {k: at(k, shape.read, data.get(k), links) for k, shape in self._shapes.items()}


class Checked(Shape):
    """`check(values, links)` raises if values that are each sound do not go together."""

    def __init__(self, shape: Shape, check: Callable[[Any, Links], None]) -> None:
        self._shape, self._check = shape, check

    def write(self, value: Any, links: Links) -> Any:
        return self._shape.write(value, links)

    def read(self, data: Any, links: Links) -> Any:
        self._check(values := self._shape.read(data, links), links)
        return values


class RowOf(Shape):
    """Something that is shared, as the number of its row in one of the save's tables."""

    def __init__(self, table: str) -> None:
        self._table = table

    def write(self, value: Any, links: Links) -> Any:
        return links.number_in(self._table, value)

    def read(self, data: Any, links: Links) -> Any:
        return links.row(self._table, COUNT.read(data, links))


NUMBER, AMOUNT, EXTENT = Number(), Number(0), Number(0, math.inf)
UNBOUNDED, SHARE = Number(-math.inf, math.inf), Number(0, 1)
WHOLE, COUNT = Number(whole=True), Number(0, whole=True)
NAMES = ListOf(NAME)
