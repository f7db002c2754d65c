"""The values that a fact can hold, and the rule that a fact keeps to one kind."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from enum import Enum
from fractions import Fraction
from numbers import Integral, Real
from types import NoneType
from typing import Any, TypeAlias

from goap.errors import MixedKindsError, ModelError
from goap.model.recording import Recording

Value: TypeAlias = bool | int | float | str | Enum | None
Kind: TypeAlias = type
"""`bool`, `float` (any number), `str`, an enum class, or `NoneType` (a string or enum unset)."""

Use: TypeAlias = tuple[Kind, object]
"""A fact's kind, and what prints as the place that decided it."""

NEEDS_NO_CHECK = frozenset({bool, int, str, NoneType})
"""The types whose values can be stored without `as_value`."""

DECIMALS = 9
_SCALE = 10.0**DECIMALS
_NO_FRACTIONS = 1.5 * 2.0**52  # floats near this are all whole, so adding it rounds
_PLAIN_KINDS: dict[type, Kind] = {bool: bool, int: float, float: float, str: str}
_KIND_NAMES = {bool: "a bool", float: "a number", str: "a string", NoneType: "None"}


def tidy(number: float) -> float:
    """Round away floating-point error, so that ten steps of 0.1 come to exactly 1."""
    if type(number) is int:
        return number
    if not -1e6 < number < 1e6:  # the float no longer has nine decimals to round to
        return float(f"{number:.15g}")
    if type(number) is float:  # as `round` gives, at a quarter of its cost
        scaled = number * _SCALE
        whole = scaled + _NO_FRACTIONS - _NO_FRACTIONS
        if whole and -0.5 < scaled - whole < 0.5:  # not a tie, nor a zero that may have a sign
            return whole / _SCALE
    return round(number, DECIMALS)


def as_fraction(number: float) -> Fraction:
    """The number as it is written in decimal, so that 0.1 is exactly a tenth."""
    return Fraction(number if isinstance(number, int) else str(number))


def plain(raw: Any) -> Any:
    """A NumPy scalar as the Python value that it stands for, and anything else as it is."""
    if type(raw).__module__ != "numpy" or getattr(raw, "shape", None) != ():
        return raw
    if raw.dtype.kind == "f" and raw.itemsize < 8:
        return float(str(raw))  # so that a 32-bit 0.1 is 0.1, and not 0.10000000149
    return raw.item() if raw.dtype.kind in "biufU" else raw


def as_value(raw: object, what: str) -> Value:
    """Check and tidy something offered as a fact's value. `what` names it in the error."""
    if type(raw) is float and -1e300 < raw < 1e300:
        return tidy(raw)
    if type(raw) is bool or type(raw) is str:  # the checks below are slow
        return raw
    raw = plain(raw)
    if raw is None or isinstance(raw, bool | Enum):
        return raw
    if isinstance(raw, str):
        return str(raw)
    if isinstance(raw, Real):
        return tidy(as_number(raw, what))
    raise ModelError(f"{what} must be a bool, a number, a string or an enum member, not {raw!r}")


def as_number(raw: object, what: str) -> float:
    """Check that `raw` is a finite number, and return it as a plain int or float."""
    if (type(raw) is float or type(raw) is int) and -1e299 < raw < 1e299:
        return raw  # the usual case, for which the checks below are slow
    raw = plain(raw)
    if isinstance(raw, bool | Enum) or not isinstance(raw, int | float | Real):
        raise ModelError(f"{what} must be a number, not {raw!r}")
    if not -1e300 < float_or_inf(raw) < 1e300:
        raise ModelError(f"{what} must be a finite number, not {float_or_inf(raw)!r}")
    return int(raw) if isinstance(raw, int | Integral) else float(raw)


def float_or_inf(number: float | Real) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf


def as_amount(raw: object, what: str) -> float:
    """Check that `raw` is a finite number, zero or more: a cost, a duration, a distance."""
    if (type(raw) is float or type(raw) is int) and 0 <= raw < 1e299:
        return raw
    number = as_number(raw, what)
    if number < 0:
        raise ModelError(f"{what} must be zero or more, not {number!r}")
    return number


def as_extent(raw: object, what: str) -> float:
    """Like `as_amount`, but it may be infinite: a wait with no end, a walk with no path."""
    if type(raw) is not float and type(raw) is not int:
        raw = plain(raw)
    return raw if isinstance(raw, float) and raw >= 0 else as_amount(raw, what)


def as_name(raw: object, what: str) -> str:
    if not isinstance(raw, str) or not raw:
        raise ModelError(f"{what} must be a string that is not empty, not {raw!r}")
    return raw if type(raw) is str else plain(raw)


def kind_of(value: Value) -> Kind:
    return _PLAIN_KINDS.get(type(value), type(value))


def kind_name(kind: Kind) -> str:
    return _KIND_NAMES.get(kind) or f"a member of {kind.__name__}"


def common_kind(first: Kind, second: Kind) -> Kind | None:
    """The kind that covers both, or None when they clash."""
    if first is second:
        return first
    if first is NoneType:
        first, second = second, first
    return first if second is NoneType and first not in (bool, float) else None


def as_code(value: object) -> str:
    """A value as it would be typed in Python."""
    return f"{type(value).__name__}.{value.name}" if isinstance(value, Enum) else repr(value)


def as_reading(value: object, holds: Callable[[Any], bool] = bool) -> str:
    """Like `as_code`, with a number rounded, but never to 0 nor so that `holds` changes."""
    if type(value) is float:
        for places in range(2, 16):
            if (near := round(value, places)) and holds(near) == holds(value):
                return as_code(near)
    return as_code(value)


class Kinds:
    """The kind of each fact, with the use that decided it.

    A table may extend a `base` that has none, and never changes it: a problem adds its few facts
    to the table of its actions without copying that.
    """

    __slots__ = ("_base", "recording", "uses")

    def __init__(self, base: Kinds | None = None) -> None:
        self.uses: dict[str, Use] = {}
        self._base = {} if base is None else base.uses
        self.recording: Recording | None = None
        """If set, actions' functions are called through it. A problem's states all share this."""

    def extending(self, base: Kinds) -> Kinds:
        """A table with these uses noted after those of `base`."""
        kinds = Kinds(base)
        kinds.uses = dict(self.uses)
        for fact in filter(base.uses.__contains__, self.uses):
            kinds.note(fact, *kinds.uses.pop(fact))
        return kinds

    def use_of(self, fact: str) -> Use | None:
        return self.uses.get(fact) or self._base.get(fact)

    def of(self, fact: str) -> Kind | None:
        use = self.uses.get(fact) or self._base.get(fact)
        return None if use is None else use[0]

    def default(self, fact: str) -> Value:
        """What the fact reads as when absent. With no known kind that is False, which equals 0."""
        use = self.uses.get(fact) or self._base.get(fact)
        if use is None or use[0] is bool:
            return False
        return 0 if use[0] is float else None

    def note(self, fact: str, kind: Kind, where: object) -> None:
        """Record a use of `fact`, or raise if an earlier use disagrees."""
        use = self.uses.get(fact) or self._base.get(fact)
        if use is not None and use[0] is kind:
            return
        if use is None or self._agreed(fact, use, kind, where) is not use[0]:
            self.uses[fact] = (kind, where)

    def note_values(self, values: Mapping[str, Any], where: str) -> None:
        known = self._base
        for fact, value in values.items():
            use = known.get(fact)
            if use is not None and use[0] is type(value):
                continue
            kind = _PLAIN_KINDS.get(type(value)) or type(value)
            if use is None and fact not in self.uses:
                self.uses[fact] = kind, where
            elif use is None or use[0] is not kind:
                self.note(fact, kind, where)

    def check(self, fact: str, kind: Kind, where: object) -> None:
        """Raise if this use of `fact` disagrees with a recorded one."""
        use = self.use_of(fact)
        if use is not None:
            self._agreed(fact, use, kind, where)

    @staticmethod
    def _agreed(fact: str, use: Use, kind: Kind, where: object) -> Kind:
        agreed = common_kind(use[0], kind)
        if agreed is None:
            raise MixedKindsError(
                f"the fact {fact!r} is {kind_name(use[0])} in {use[1]}"
                f" but {kind_name(kind)} in {where}",
                fact,
            )
        return agreed
