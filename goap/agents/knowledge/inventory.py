"""What an agent carries, shown to the planner as facts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from goap.agents.actions.task import HOLDING, holding_fact
from goap.agents.entity import Entity
from goap.agents.runtime.blackboard import Blackboard
from goap.agents.runtime.reservations import Reservations
from goap.errors import ModelError
from goap.model.values import as_amount


class Inventory(Mapping[str, Any]):
    """Counted goods, and single things in named slots.

    Three `"wood"` show as the fact `wood = 3`, and a thing in the slot `"till"` as
    `has_till = True`. Effects on those facts change the count, or empty the slot.
    """

    def __init__(self, facts: Blackboard, holder: Entity) -> None:
        self._facts, self._holder = facts, holder
        self._attached: Reservations | None = None
        self._goods: dict[str, None] = {}
        self._things: dict[str, Any] = {}
        self._reserved: set[str] = set()

    def attach(self, reservations: Reservations) -> None:
        self._attached = reservations
        reservations.on_revoke[self._holder] = self._take_out

    @property
    def _reservations(self) -> Reservations:
        if self._attached is None:
            raise ModelError(f"{self._holder.name!r} has not been added to a world")
        return self._attached

    def count(self, goods: str) -> float:
        return self._facts[goods] or 0

    def add(self, goods: str, amount: float = 1) -> None:
        self._facts[goods] = self.count(goods) + as_amount(amount, f"the amount of {goods}")
        self._goods[goods] = None

    def remove(self, goods: str, amount: float = 1) -> None:
        held = self.count(goods)
        if as_amount(amount, f"the amount of {goods}") > held:
            raise ModelError(f"{self._holder.name!r} has {held} {goods}, so cannot give {amount}")
        self._facts[goods] = held - amount

    def put(self, slot: str, thing: Any, *, reserve: bool = False) -> None:
        """Fill a slot. With `reserve`, the entity is reserved for as long as it stays there."""
        if reserve and not self._reservations.reserve(thing, self._holder):
            raise ModelError(f"{thing.name!r} is reserved, so {self._holder.name!r} cannot keep it")
        self._let_go(slot)
        self._things[slot] = thing
        if reserve:
            self._reserved.add(slot)
        self._facts[holding_fact(slot)] = True

    def take(self, slot: str) -> Any:
        """Empty a slot, and return what was in it, or None."""
        if slot in self._things:
            self._facts[holding_fact(slot)] = False
        return self._let_go(slot)

    def _let_go(self, slot: str) -> Any:
        thing = self._things.pop(slot, None)
        if slot in self._reserved:
            self._reserved.remove(slot)
            self._reservations.release(thing, self._holder)
        return thing

    def _take_out(self, entity: Entity) -> None:
        """Empty whichever slots hold `entity`."""
        for slot in [slot for slot, thing in self._things.items() if thing is entity]:
            self.take(slot)

    def follow_facts(self) -> None:
        """Empty the slots whose fact has been set false."""
        for slot in tuple(self._things):
            if not self._facts[holding_fact(slot)]:
                self._let_go(slot)

    def shows_as(self, fact: str) -> bool:
        return fact in self._goods or self.shows_slot_as(fact)

    def shows_slot_as(self, fact: str) -> bool:
        return fact.startswith(HOLDING) and fact[len(HOLDING) :] in self._things

    def __getitem__(self, name: str) -> Any:
        return self.count(name) if name in self._goods else self._things[name]

    def __contains__(self, name: object) -> bool:
        return name in self._things or (name in self._goods and bool(self.count(str(name))))

    def __iter__(self) -> Iterator[str]:
        yield from (goods for goods in self._goods if self.count(goods))
        yield from self._things

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"Inventory({dict(self)!r})"
