"""The targets that an agent leaves alone for a while, because a task has failed on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from goap.agents.actions.task import Task
from goap.agents.entity import Entity
from goap.agents.runtime.clock import Clock, Timer

Bound = Sequence[Entity]
"""The entities that a step binds: none, its target, or that and its parameters."""


class _Cooldown(NamedTuple):
    entities: Bound
    timer: Timer
    has_no_way: bool


class Cooldowns:
    """Each bars one task from one binding. `on_end` is called whenever one is lifted."""

    def __init__(self, clock: Clock, on_end: Callable[[], None]) -> None:
        self._clock, self._on_end = clock, on_end
        self.by_task: dict[Task, dict[tuple[str, ...], _Cooldown]] = {}

    def start(self, task: Task, bound: Bound, seconds: float, *, has_no_way: bool = False) -> None:
        self.end(task, bound)
        if seconds:
            timer = self._clock.after(seconds, partial(self.end, task, bound))
            self.by_task.setdefault(task, {})[_names(bound)] = _Cooldown(bound, timer, has_no_way)

    def end(self, task: Task, bound: Bound) -> None:
        if cooldown := self.by_task.get(task, {}).pop(_names(bound), None):
            cooldown.timer.cancel()
            if not self.by_task[task]:
                del self.by_task[task]
            self._on_end()

    def end_those_with_no_way(self) -> None:
        for task, cooldowns in tuple(self.by_task.items()):
            for cooldown in [each for each in cooldowns.values() if each.has_no_way]:
                self.end(task, cooldown.entities)

    def bars(self, task: Task, bound: Bound) -> bool:
        """By name, as `targets` may make its own afresh. A new thing of that name is not barred."""
        cooldown = self.by_task[task].get(_names(bound)) if task in self.by_task else None
        return cooldown is not None and not any(
            old is not new and old.removed and new.in_world
            for old, new in zip(cooldown.entities, bound, strict=True)
        )

    def mentions(self, entity: Entity) -> bool:
        return any(entity.name in names for each in self.by_task.values() for names in each)

    def __iter__(self) -> Iterator[tuple[Task, Entity | None]]:
        """Each task with the first entity that it is barred from."""
        for task, cooldowns in self.by_task.items():
            yield from ((task, next(iter(each.entities), None)) for each in cooldowns.values())


def _names(bound: Bound) -> tuple[str, ...]:
    return tuple([entity.name for entity in bound])
