"""The read-only tables that hold an action's or a goal's conditions and effects."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NoReturn, TypeVar

from goap.errors import ModelError
from goap.model.values import as_name

T = TypeVar("T")


class Table(dict[str, T]):
    """A dict from fact names that can be hashed and cannot be changed."""

    __slots__ = ("_hash",)
    _hash: int

    def __hash__(self) -> int:  # type: ignore[override]
        try:
            return self._hash
        except AttributeError:
            self._hash = hash(frozenset(self.items()))
            return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("this table is read-only; build a new action or goal instead")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


def as_table(raw: object, convert: Callable[[object, str], T], what: str) -> Table[T]:
    """Check a user's mapping, converting each entry. `what` names it in errors."""
    if not isinstance(raw, (dict, Mapping)):
        raise ModelError(f"{what} must be a dict of facts, not {raw!r}")
    return Table(
        {
            as_name(fact, f"a fact's name in {what}"): convert(entry, f"{fact!r} in {what}")
            for fact, entry in raw.items()
        }
    )
