"""An immutable collection of actions, checked once and shared between problems."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import overload

from goap.model.action import Action
from goap.model.action_index import ActionIndex
from goap.model.places import Place
from goap.model.state import State
from goap.model.thinning import best_few


class ActionSet(Sequence[Action]):
    """Actions in a fixed order. Keep one and reuse it: a planner knows it again by identity."""

    def __init__(self, actions: Iterable[Action] = ()) -> None:
        self._in_order = tuple(actions)
        self.lookup = ActionIndex(self._in_order)

    def of_same_shapes(self, actions: Iterable[Action]) -> ActionSet:
        """A set that shares this one's tables. `actions` must have its shapes, and no others."""
        other = _unindexed(tuple(actions))
        other.lookup = ActionIndex(other._in_order, like=self.lookup)  # noqa: SLF001
        return other

    @cached_property
    def lookup(self) -> ActionIndex:
        """For a copy, which is made while its actions may be only half copied."""
        return ActionIndex(self._in_order)

    def bound_to(
        self, targets: Sequence[Place], seconds_to: Callable[[Place], float], state: State
    ) -> ActionSet:
        """These actions, with each tagged one bound to its best few targets.

        A lifted action stays lifted, for `Grounder` to bind its other parameters.
        """
        bound: list[Action] = []
        tagged: dict[str, list[Place]] = {}
        for action in self._in_order:
            if action.tag is None:
                bound.append(action)
            else:
                if action.tag not in tagged:
                    tagged[action.tag] = [target for target in targets if action.tag in target.tags]
                aimed = [action.bind(target) for target in tagged[action.tag]]
                bound += best_few(aimed, seconds_to, state)[0]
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

    def __reduce__(self) -> tuple[Callable[..., ActionSet], tuple[tuple[Action, ...]]]:
        return _unindexed, (self._in_order,)  # a cached hash is only good in this process

    def __repr__(self) -> str:
        return f"ActionSet({list(self._in_order)!r})"


def _unindexed(actions: tuple[Action, ...]) -> ActionSet:
    made = object.__new__(ActionSet)
    vars(made)["_in_order"] = actions
    return made
