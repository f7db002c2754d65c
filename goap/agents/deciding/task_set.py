"""An agent's actions, and which targets they are open to right now."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from goap.agents.actions.task import Task, as_task
from goap.agents.entity import Entity
from goap.agents.knowledge.inventory import holding_fact
from goap.agents.runtime.events import Occasion, Topic
from goap.errors import ModelError, did_you_mean
from goap.model import Action, ActionSet, Goal
from goap.model.action_set import nearest_few
from goap.model.callbacks import blame
from goap.model.places import AT
from goap.model.values import as_extent

if TYPE_CHECKING:
    from goap.agents.agent import Agent


class Repertoire:
    """`agent.actions`: tasks by name, which can be added, replaced and removed at any time."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._tasks: dict[str, Task] = {}
        self._shunned: set[tuple[Task, Entity | None]] = set()
        self._denied: dict[Task, list[Entity]] = {}
        self._bound_tasks: dict[str, Task] = {}
        self._bound = ActionSet()
        """The actions that the planner was last given."""

    def add(self, task: Task | type[Task] | Action) -> Task:
        """Add a task, in place of any with the same name."""
        task = as_task(task)
        self._tasks[task.name] = task
        self._agent._mind.notice(Occasion.ACTIONS)
        return task

    def remove(self, task: Task | Action | str) -> None:
        del self._tasks[self[task if isinstance(task, str) else task.name].name]
        self._agent._mind.notice(Occasion.ACTIONS)

    def forget(self, target: Entity) -> None:
        """Free what was kept for a target that a task's `targets` made up and has done with."""
        self._agent.world._catalogue.forget(target)

    def __getitem__(self, name: str) -> Task:
        if name not in self._tasks:
            hint = did_you_mean(name, self._tasks)
            raise ModelError(f"agent {self._agent.name!r} has no action {name!r}{hint}")
        return self._tasks[name]

    def __contains__(self, task: object) -> bool:
        return task in self._tasks if isinstance(task, str) else task in self._tasks.values()

    def __iter__(self) -> Iterator[Task]:
        return iter(tuple(self._tasks.values()))

    def __len__(self) -> int:
        return len(self._tasks)

    def _shun(self, task: Task, target: Entity | None) -> None:
        def forgive() -> None:
            self._shunned.discard((task, target))
            self._agent._mind.notice(Occasion.ACTIONS)

        if task.retry_after:
            self._agent.world.after(as_extent(task.retry_after, "retry_after"), forgive)
            self._shunned.add((task, target))

    def _is_open(self, task: Task, target: Entity | None) -> bool:
        if target is None:
            return True
        if target.removed:
            return False
        claims = task.reserves or task.keeps is not None
        return not claims or self._agent.world.reservations.is_open_to(target, self._agent)

    def _bind(self) -> ActionSet:
        self._denied, self._bound_tasks = {}, dict(self._tasks)
        actions: list[Action] = []
        for task in self._tasks.values():
            try:
                actions += self._aim(task)
            except Exception as error:
                raise blame(error, f"action {task.name!r}") from error
        self._bound = self._agent.world._catalogue.action_set(actions)
        return self._bound

    def _preview(self) -> ActionSet:
        """What `_bind` would give, with nothing kept."""
        kept = self._bound, self._denied, self._bound_tasks
        try:
            return self._bind()
        finally:
            self._bound, self._denied, self._bound_tasks = kept

    def _aim(self, task: Task) -> list[Action]:
        agent = self._agent
        catalogue = agent.world._catalogue
        if task.target is None:
            if task.reserves or task.keeps is not None:
                raise ModelError("it has no target to reserve or keep")
            return [] if (task, None) in self._shunned else [catalogue.action(task, None)]
        aimed, targets = [], task.targets(agent)
        if not hasattr(targets, "__iter__"):
            raise ModelError(f"targets must return a list of entities, not {targets!r}")
        for target in targets:
            if not isinstance(target, Entity):
                raise ModelError(f"targets must return only entities, not {target!r}")
            if target is agent or (task, target) in self._shunned:
                continue
            if self._is_open(task, target):
                aimed.append(catalogue.action(task, target))
            else:
                self._denied.setdefault(task, []).append(target)
        if len(aimed) < 2:
            return aimed
        return nearest_few(aimed, lambda place: agent.distance_to(place.position))

    def _topics(self, goal: Goal) -> set[Topic]:
        """The changes that could open a way to `goal`, or a cheaper one."""
        reliance = self._bound.lookup.reliance(tuple(goal.conditions))
        topics: set[Topic] = {Occasion.ACTIONS, *reliance.facts}
        if reliance.on_everything:
            topics.add(Occasion.ANY_FACT)
        for task in self._tasks.values():
            if task.target is not None and (
                reliance.on_everything or _may_set(task, reliance.facts)
            ):
                topics.add(("tag", task.target))
                topics.update(self._denied.get(task, ()))
        return topics


def _may_set(task: Task, facts: frozenset[str]) -> bool:
    if task.keeps is not None and holding_fact(task.keeps) in facts:
        return True
    if AT in facts and task.writes is None:
        return True
    tables = (task.effects if task.writes is None else task.writes, task.hopes, task.until)
    return any(callable(table) or not facts.isdisjoint(table) for table in tables)
