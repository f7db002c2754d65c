"""Tasks or goals that can be redefined while agents use them, as when a file is reloaded."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar, overload
from weakref import WeakValueDictionary

import attrs

from goap.agents.runtime.copying import Reduced
from goap.errors import ModelError, did_you_mean

T = TypeVar("T", bound="Named")


class Named(Protocol):
    @property
    def name(self) -> str: ...


class Holder(Protocol):
    """An agent's tasks, or its goals."""

    def add(self, item: Any, /) -> object: ...
    def remove(self, name: str, /) -> None: ...
    def __contains__(self, name: object, /) -> bool: ...
    def __getitem__(self, name: str, /) -> Any: ...


@attrs.define(eq=False, slots=False)
class _Share:
    """What one holder or offerer was given. The user keeps it, so a copy of the user has one."""

    source: Definitions[Any]
    user: Any
    is_holder: bool
    number: int
    names: set[str] = attrs.Factory(set)
    is_whole: bool = False

    def __getstate__(self) -> tuple[dict[str, Any], Reduced]:
        return vars(self), self.source.with_versions()

    def __setstate__(self, state: tuple[dict[str, Any], object]) -> None:
        vars(self).update(state[0])
        self.source.shares[self.number] = self


class Definitions(Sequence[T]):
    """The latest version of each, by position or by name. Those who use them are held weakly."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._latest: dict[str, T] = {}
        self.versions: WeakValueDictionary[int, T] = WeakValueDictionary()
        """Old and new, by `id`. A game's copy of one is not among them."""
        self.shares: WeakValueDictionary[int, _Share] = WeakValueDictionary()
        self._shares_given = 0

    def _shares_of(self, *, holders: bool) -> list[_Share]:
        return [share for _, share in sorted(self.shares.items()) if share.is_holder == holders]

    def _share_of(self, user: object, *, is_holder: bool) -> _Share:
        kept: tuple[_Share, ...] = vars(user).get("_shares_of_definitions", ())
        share = next((s for s in kept if s.source is self and s.user is user), None)
        if share is None:
            number = self._shares_given = self._shares_given + 1
            share = self.shares[number] = _Share(self, user, is_holder, number)
            vars(user)["_shares_of_definitions"] = (*kept, share)
        return share

    @property
    def holders(self) -> list[Any]:
        return [share.user for share in self._shares_of(holders=True)]

    def give_all_to(self, holder: Holder) -> None:
        """Have it gain those that are added later, even if there are none yet."""
        self._share_of(holder, is_holder=True).is_whole = True

    def give_to(self, holder: Holder, item: T) -> T:
        """Keep the holder's `item` up to date. Returns its latest version."""
        share = self._share_of(holder, is_holder=True)
        share.names.add(item.name)
        share.is_whole = share.is_whole or self._latest.keys() <= share.names
        return self._latest.get(item.name, item)

    def offered_by(self, entity: Any, item: T) -> T | None:
        """The latest version, if there still is one. The entity is touched when that changes."""
        self._share_of(entity, is_holder=False).names.add(item.name)
        return self._latest.get(item.name)

    def would_be_held(self, name: str) -> bool:
        """Whether a new version with this name would go to any holder."""
        return any(self._is_due(name, share) for share in self._shares_of(holders=True))

    def _is_due(self, name: str, share: _Share) -> bool:
        holder: Holder = share.user
        if name in holder:  # the game may have put one of its own in that place
            return definitions_of(holder[name]) is self
        return name not in self._latest and (share.is_whole or name in share.names)

    def redefine(self, items: Iterable[T]) -> None:
        """Put these in place of all the old ones. One that is the same object disturbs nobody."""
        new = {item.name: item for item in items}
        for item in new.values():
            object.__setattr__(item, "defined_in", self)
            self.versions[id(item)] = item
        changed = [n for n in self._latest | new if self._latest.get(n) is not new.get(n)]
        due = [
            (share.user, name)
            for share in self._shares_of(holders=True)
            for name in changed
            if self._is_due(name, share)
        ]
        self._latest = new
        for holder, name in due:
            if name in new:
                holder.add(new[name])
            elif name in holder:
                holder.remove(name)
        for share in self._shares_of(holders=False):
            entity, names = share.user, share.names
            is_affected = changed if entity.offers is self else names.intersection(changed)
            if is_affected and entity.in_world:
                entity.touch()

    def get(self, name: str) -> T | None:
        return self._latest.get(name)

    @overload
    def __getitem__(self, key: int | str) -> T: ...
    @overload
    def __getitem__(self, key: slice) -> list[T]: ...
    def __getitem__(self, key: int | str | slice) -> T | list[T]:
        if not isinstance(key, str):
            return list(self)[key]
        if key not in self._latest:
            raise ModelError(f"there is no {self._noun} {key!r}{did_you_mean(key, self._latest)}")
        return self._latest[key]

    def __contains__(self, item: object) -> bool:
        return item in self._latest if isinstance(item, str) else item in self._latest.values()

    def __iter__(self) -> Iterator[T]:
        return iter(self._latest.values())

    def __len__(self) -> int:
        return len(self._latest)

    def __add__(self, others: Iterable[Any]) -> list[Any]:
        return [*self, *others]

    def __radd__(self, others: Iterable[Any]) -> list[Any]:
        return [*others, *self]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy's only users are those that are copied with it."""
        state = {"_latest": self._latest, "_shares_given": self._shares_given}
        return Definitions, (self._noun,), state

    def with_versions(self) -> Reduced:
        """Copying this has the copy know its own versions, as a copy of one task must not."""
        return Reduced(_note_versions, (self, list(self.versions.values())))

    def __repr__(self) -> str:
        return repr(list(self))


def _note_versions(source: Definitions[T], versions: list[T]) -> Definitions[T]:
    source.versions.update({id(item): item for item in versions})
    return source


def definitions_of(item: object) -> Definitions[Any] | None:
    """Those that a task or a goal is one of, if any."""
    if (source := getattr(item, "defined_in", None)) is None:  # the next test is slow
        return None
    return source if isinstance(source, Definitions) and id(item) in source.versions else None


def is_withdrawn(item: object) -> bool:
    """Whether it was once one of some definitions, which now have none of its name."""
    source = definitions_of(item)
    return source is not None and getattr(item, "name", None) not in source
