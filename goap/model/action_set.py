"""An immutable collection of actions, checked once and shared between problems."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, overload

from goap.errors import ModelError
from goap.model.action import Action
from goap.model.effects import Effect
from goap.model.places import AT, Place
from goap.model.result import Step
from goap.model.values import Kind, Kinds

_MOST_RELIANCES = 64


class Reliance(NamedTuple):
    """The facts that can matter to a goal. With `on_everything`, a function may read others."""

    facts: frozenset[str]
    on_everything: bool


class ActionSet(Sequence[Action]):
    """Actions in a fixed order. Keep one and reuse it: a planner knows it again by identity."""

    def __init__(self, actions: Iterable[Action] = ()) -> None:
        self._in_order = tuple(actions)
        self._kinds = Kinds()
        self._fixed_steps: dict[int, Step] = {}
        self._places: dict[str, Place] = {}
        self._reliances: dict[tuple[str, ...], Reliance] = {}
        self._needs_binding = False
        noted: dict[str, Kind] = {}  # most uses repeat one, and need no words for an error
        for action in self._in_order:
            if not isinstance(action, Action):
                raise ModelError(f"actions must be Action objects, not {action!r}")
            for part, table in (("preconditions", action.pre), ("effects", action.effects)):
                for fact, entry in table.items():
                    if (kind := entry.kind) is not noted.get(fact) and kind is not None:
                        self._kinds.note(fact, kind, f"the {part} of action {action.label!r}")
                        noted[fact] = kind
            if isinstance(action.target, str):
                self._needs_binding = True
            elif action.target is not None:
                self._note_place(action.target)

    def _note_place(self, place: Place) -> None:
        known = self._places.setdefault(place.name, place)
        if known is not place and known != place:
            raise ModelError(f"two targets are named {place.name!r}")

    def _bound_to(self, targets: Sequence[Place], distance: Callable[[Place], float]) -> ActionSet:
        """These actions, with each tagged one bound to its nearest targets."""
        if not self._needs_binding:
            return self
        bound: list[Action] = []
        for action in self._in_order:
            if action.tag is None:
                bound.append(action)
            else:
                aimed = [action.bind(target) for target in targets if action.tag in target.tags]
                bound += nearest_few(aimed, distance)
        return ActionSet(bound)

    @cached_property
    def _facts(self) -> frozenset[str] | None:
        """Every fact that these actions touch, or None if a function may read any."""
        facts: set[str] = set()
        for action in self._in_order:
            reads = action._function_reads
            if reads is None:
                return None
            facts.update(action.pre, action.effects, reads)
        return frozenset(facts)

    @cached_property
    def _writers(self) -> dict[str, list[tuple[int, Effect]]]:
        """For each fact, the index of every action that changes it, with the effect."""
        writers: dict[str, list[tuple[int, Effect]]] = {}
        for index, action in enumerate(self._in_order):
            for fact, effect in action.effects.items():
                writers.setdefault(fact, []).append((index, effect))
        return writers

    def _reliance(self, wanted: tuple[str, ...]) -> Reliance:
        """What a plan to change the `wanted` facts can rest on."""
        if wanted not in self._reliances:
            if len(self._reliances) >= _MOST_RELIANCES:
                self._reliances.clear()
            self._reliances[wanted] = self._work_back(wanted)
        return self._reliances[wanted]

    def _work_back(self, wanted: Iterable[str]) -> Reliance:
        facts, writers, used = set(wanted), self._writers, set[int]()
        while helpful := {index for fact in facts for index, _ in writers.get(fact, ())} - used:
            used |= helpful
            for index in sorted(helpful):
                action = self._in_order[index]
                reads = action._function_reads
                if reads is None:
                    return Reliance(frozenset(facts), on_everything=True)
                facts.update(action.pre, reads)
        return Reliance(frozenset(facts), on_everything=False)

    def _fixed_step(self, number: int) -> Step | None:
        """The step that this action always makes, or None if its price depends on the state."""
        if number not in self._fixed_steps:
            action = self._in_order[number]
            cost, duration = action.cost, action.duration
            if action.target is not None or callable(cost) or callable(duration):
                return None
            self._fixed_steps[number] = Step(action, cost, duration)
        return self._fixed_steps[number]

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | Sequence[Action]:
        return self._in_order[index]

    def __iter__(self) -> Iterator[Action]:
        return iter(self._in_order)

    def __len__(self) -> int:
        return len(self._in_order)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ActionSet):
            return NotImplemented
        return self is other or self._in_order == other._in_order

    @cached_property
    def _hash(self) -> int:
        return hash(self._in_order)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type[ActionSet], tuple[tuple[Action, ...]]]:
        return ActionSet, (self._in_order,)  # a cached hash is only good in this process

    def __repr__(self) -> str:
        return f"ActionSet({list(self._in_order)!r})"


def nearest_few(aimed: list[Action], distance: Callable[[Place], float]) -> list[Action]:
    """Thin out one action's bindings, keeping their order.

    Only interchangeable targets compete, so the one shelf that a goal needs is never dropped
    for being far away. A `when=` check may refuse any target, so with one they all stay.
    """
    limit = aimed[0].nearest if aimed and aimed[0].when is None else None
    if limit is None or len(aimed) <= limit:
        return aimed
    alike: dict[object, list[tuple[int, Place]]] = {}
    for index, action in enumerate(aimed):
        assert action.place is not None
        # The effect on `at` differs for every target, so it is left out of the comparison.
        effects = tuple(item for item in action.effects.items() if item[0] != AT)
        alike.setdefault((action.pre, effects), []).append((index, action.place))
    kept: list[int] = []
    for group in alike.values():
        if len(group) > limit:
            group.sort(key=lambda entry: distance(entry[1]))
        kept += (index for index, _ in group[:limit])
    return [aimed[index] for index in sorted(kept)]
