"""The targets that an agent leaves alone for a while, because a task has failed on them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from goap.agents.actions.task import Task
from goap.agents.entity import Entity
from goap.agents.runtime.clock import Clock, Timer


class _Cooldown(NamedTuple):
    target: Entity | None
    timer: Timer
    has_no_way: bool


class Cooldowns:
    """Each bars one task from one target. `on_end` is called whenever one is lifted."""

    def __init__(self, clock: Clock, on_end: Callable[[], None]) -> None:
        self._clock, self._on_end = clock, on_end
        self._by_task: dict[Task, dict[str | None, _Cooldown]] = {}

    def start(
        self, task: Task, target: Entity | None, seconds: float, *, has_no_way: bool = False
    ) -> None:
        self.end(task, target)
        if seconds:
            timer = self._clock.after(seconds, partial(self.end, task, target))
            cooldown = _Cooldown(target, timer, has_no_way)
            self._by_task.setdefault(task, {})[_name_of(target)] = cooldown

    def end(self, task: Task, target: Entity | None) -> None:
        if cooldown := self._by_task.get(task, {}).pop(_name_of(target), None):
            cooldown.timer.cancel()
            if not self._by_task[task]:
                del self._by_task[task]
            self._on_end()

    def end_those_with_no_way(self) -> None:
        for task, cooldowns in tuple(self._by_task.items()):
            for cooldown in [each for each in cooldowns.values() if each.has_no_way]:
                self.end(task, cooldown.target)

    def targets_of(self, task: Task) -> Collection[str | None]:
        return self._by_task.get(task, ())

    def bars(self, task: Task, target: Entity) -> bool:
        """By name, as `targets` may make its own afresh. A new thing of that name is not barred."""
        cooldown = self._by_task.get(task, {}).get(target.name)
        if cooldown is None or cooldown.target is None:
            return False
        return cooldown.target is target or not (cooldown.target.removed and target.in_world)

    def __iter__(self) -> Iterator[tuple[Task, Entity | None]]:
        for task, cooldowns in self._by_task.items():
            yield from ((task, cooldown.target) for cooldown in cooldowns.values())


def _name_of(target: Entity | None) -> str | None:
    return None if target is None else target.name
