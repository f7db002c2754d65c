"""An agent's tasks, and the binding of each to the targets that are open to it right now."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from goap.agents.actions.task import Task, as_task, holding_fact
from goap.agents.entity import Entity
from goap.agents.runtime.events import ANY_FACT, OWN_ACTIONS, Topic
from goap.agents.services import Runtime
from goap.errors import ModelError, did_you_mean
from goap.model import Action, ActionSet, Goal, Point, Step
from goap.model.action_set import nearest_few
from goap.model.callbacks import blame
from goap.model.places import AT
from goap.model.values import as_extent


class Binding(NamedTuple):
    """An agent's tasks as they were bound to targets for one search."""

    actions: ActionSet
    tasks: dict[str, Task]
    denied: dict[Task, list[Entity]]
    """The targets that were left out because others had reserved them."""


class TaskSet:
    """`agent.actions`: tasks by name, which can be added, replaced and removed at any time."""

    def __init__(
        self,
        actor: Entity,
        *,
        distance_to: Callable[[Point], float],
        on_change: Callable[[Topic], None],
    ) -> None:
        self._actor, self._distance_to, self._on_change = actor, distance_to, on_change
        self._tasks: dict[str, Task] = {}
        self.cooldowns: set[tuple[Task, Entity | None]] = set()
        """The tasks, with their targets, that have failed too lately to be tried again."""
        self.binding = Binding(ActionSet(), {}, {})
        """What the planner was last given."""

    def attach(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def add(self, task: Task | type[Task] | Action) -> Task:
        """Add a task, in place of any with the same name."""
        task = as_task(task)
        self._tasks[task.name] = task
        self._on_change(OWN_ACTIONS)
        return task

    def remove(self, task: Task | Action | str) -> None:
        del self._tasks[self[task if isinstance(task, str) else task.name].name]
        self._on_change(OWN_ACTIONS)

    def forget(self, target: Entity) -> None:
        """Free what was kept for a target that a task's `targets` made up and has done with."""
        self._runtime.grounding.forget(target)

    def __getitem__(self, name: str) -> Task:
        if name not in self._tasks:
            hint = did_you_mean(name, self._tasks)
            raise ModelError(f"agent {self._actor.name!r} has no action {name!r}{hint}")
        return self._tasks[name]

    def __contains__(self, task: object) -> bool:
        return task in self._tasks if isinstance(task, str) else task in self._tasks.values()

    def __iter__(self) -> Iterator[Task]:
        return iter(tuple(self._tasks.values()))

    def __len__(self) -> int:
        return len(self._tasks)

    def cool_down(self, task: Task, target: Entity | None) -> None:
        if task.retry_after:
            seconds = as_extent(task.retry_after, "retry_after")
            self._runtime.clock.after(seconds, partial(self._end_cooldown, task, target))
            self.cooldowns.add((task, target))

    def _end_cooldown(self, task: Task, target: Entity | None) -> None:
        self.cooldowns.discard((task, target))
        self._on_change(OWN_ACTIONS)

    def is_open(self, task: Task, target: Entity | None) -> bool:
        if target is None:
            return True
        if target.removed:
            return False
        claims = task.reserves or task.keeps is not None
        return not claims or self._runtime.reservations.is_open_to(target, self._actor)

    def bind(self) -> Binding:
        """Bind every task to its targets, which gives the actions to plan with."""
        actions: list[Action] = []
        denied: dict[Task, list[Entity]] = {}
        for task in self._tasks.values():
            try:
                actions += self._bind_task(task, denied)
            except Exception as error:
                raise blame(error, f"action {task.name!r}") from error
        return Binding(self._runtime.grounding.action_set(actions), dict(self._tasks), denied)

    def _bind_task(self, task: Task, denied: dict[Task, list[Entity]]) -> list[Action]:
        grounding = self._runtime.grounding
        if task.target is None:
            if task.reserves or task.keeps is not None:
                raise ModelError("it has no target to reserve or keep")
            return [] if (task, None) in self.cooldowns else [grounding.action(task, None)]
        bound, targets = [], task.targets(self._actor)
        if not hasattr(targets, "__iter__"):
            raise ModelError(f"targets must return a list of entities, not {targets!r}")
        for target in targets:
            if not isinstance(target, Entity):
                raise ModelError(f"targets must return only entities, not {target!r}")
            if target is self._actor or (task, target) in self.cooldowns:
                continue
            if self.is_open(task, target):
                bound.append(grounding.action(task, target))
            else:
                denied.setdefault(task, []).append(target)
        if len(bound) < 2:
            return bound
        return nearest_few(bound, lambda place: self._distance_to(place.position))

    def bound_actions(self) -> ActionSet:
        return self.binding.actions

    def actions_of(self, steps: Iterable[Step]) -> ActionSet:
        return self._runtime.grounding.action_set([step.action for step in steps])

    def topics(self, goal: Goal) -> set[Topic]:
        """The changes that could open a way to `goal`, or a cheaper one."""
        reliance = self.binding.actions.lookup.reliance(tuple(goal.conditions))
        topics: set[Topic] = {OWN_ACTIONS, *reliance.facts}
        if reliance.on_everything:
            topics.add(ANY_FACT)
        for task in self._tasks.values():
            if task.target is not None and (
                reliance.on_everything or _may_set(task, reliance.facts)
            ):
                topics.add(("tag", task.target))
                topics.update(self.binding.denied.get(task, ()))
        return topics


def _may_set(task: Task, facts: frozenset[str]) -> bool:
    if task.keeps is not None and holding_fact(task.keeps) in facts:
        return True
    if AT in facts and task.writes is None:
        return True
    tables = (task.effects if task.writes is None else task.writes, task.hopes, task.until)
    return any(callable(table) or not facts.isdisjoint(table) for table in tables)
