"""An immutable collection of actions, checked once and shared between problems."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import overload

from goap.model.action import Action
from goap.model.action_index import ActionIndex
from goap.model.places import AT, Place


class ActionSet(Sequence[Action]):
    """Actions in a fixed order. Keep one and reuse it: a planner knows it again by identity."""

    def __init__(self, actions: Iterable[Action] = ()) -> None:
        self._in_order = tuple(actions)
        self.lookup = ActionIndex(self._in_order)

    def bound_to(self, targets: Sequence[Place], distance: Callable[[Place], float]) -> ActionSet:
        """These actions, with each tagged one bound to its nearest targets."""
        bound: list[Action] = []
        for action in self._in_order:
            if action.tag is None:
                bound.append(action)
            else:
                aimed = [action.bind(target) for target in targets if action.tag in target.tags]
                bound += nearest_few(aimed, distance)
        return ActionSet(bound)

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
    """Keep the nearest few of one action's bindings, in their order.

    Only targets with the same preconditions and effects are compared, so the only one that meets a
    goal is never dropped. A `when=` check may refuse any target, so with one they all stay.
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
