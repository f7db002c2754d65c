"""An agent's tasks, and the binding of each to the targets that are open to it right now."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from goap.agents.actions.task import Task, as_task, holding_fact, overrides, require_plain_hooks
from goap.agents.deciding.cooldowns import Cooldowns
from goap.agents.entity import Entity
from goap.agents.movement.body import Body
from goap.agents.runtime.events import ANY_FACT, OWN_ACTIONS, Topic
from goap.agents.services import Runtime
from goap.errors import ModelError, did_you_mean
from goap.model import Action, ActionSet, Goal, Point, State
from goap.model.action_index import Reliance
from goap.model.callbacks import blame
from goap.model.places import AT, Place
from goap.model.thinning import best_few

_REPEATS = 5  # of `targets`; a fair choice between two passes for fixed once in 32 times


class Binding(NamedTuple):
    """An agent's tasks as they were bound to targets for one search."""

    actions: ActionSet
    tasks: dict[str, Task]
    denied: dict[Task, list[Entity]]
    """The targets that were left out because others had reserved them, or were next in turn."""
    thinned: list[list[Action]]
    """The groups of interchangeable actions of which only the best few were given."""


class TaskSet:
    """`agent.actions`: tasks by name, which can be added, replaced and removed at any time."""

    def __init__(
        self,
        actor: Entity,
        body: Body,
        *,
        distance_to: Callable[[Point], float],
        on_change: Callable[[Topic], None],
    ) -> None:
        self._actor, self._distance_to, self._on_change = actor, distance_to, on_change
        self._tasks: dict[str, Task] = {}
        self._body = body
        self.binding = Binding(ActionSet(), {}, {}, [])
        """What the planner was last given."""

    def attach(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.cooldowns = Cooldowns(runtime.clock, partial(self._on_change, OWN_ACTIONS))

    def add(self, task: Task | type[Task] | Action) -> Task:
        """Add a task, in place of any with the same name."""
        task = as_task(task)
        require_plain_hooks(task)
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

    def ground(self, task: Task, target: Entity | None) -> Action:
        """The task with its preconditions and effects as they are now computed for `target`."""
        return self._runtime.grounding.action(task, target)

    def offers(
        self, task: Task, target: Entity | None, *, walked_from: Point | None = None
    ) -> bool:
        """Whether the task's own `targets` still gives `target`, or one of its name."""
        if target is None or not overrides(task, "targets"):
            return True
        answer = self._names_offered(task)
        if target.name in answer:
            return True
        if walked_from is not None:  # walking to a target does not withdraw it
            with self._body.imagined_at(walked_from):
                if target.name in self._names_offered(task):
                    return True
        # Targets that are drawn at random cannot be held to their last answer.
        return any(self._names_offered(task) != answer for _ in range(_REPEATS))

    def _names_offered(self, task: Task) -> list[str]:
        return [target.name for target in self._targets_of(task)]

    def _targets_of(self, task: Task) -> Iterator[Entity]:
        targets = task.targets(self._actor)
        if not hasattr(targets, "__iter__"):
            raise ModelError(f"targets must return a list of entities, not {targets!r}")
        for target in targets:
            if not isinstance(target, Entity):
                raise ModelError(f"targets must return only entities, not {target!r}")
            yield target

    def is_open(self, task: Task, target: Entity | None) -> bool:
        if target is None:
            return True
        if target.removed:
            return False
        claims = task.reserves or task.keeps is not None
        return not claims or self._runtime.reservations.is_turn_of(target, self._actor)

    def bind(self, state: State) -> Binding:
        """Bind every task to its targets, which gives the actions to plan with."""
        actions: list[Action] = []
        denied: dict[Task, list[Entity]] = {}
        thinned: list[list[Action]] = []
        for task in self._tasks.values():
            try:
                bound = self._bind_task(task, denied)
                if len(bound) > 1:
                    bound, groups = best_few(bound, partial(self._seconds_to, task), state)
                    thinned += groups
            except Exception as error:
                raise blame(error, f"action {task.name!r}") from error
            actions += bound
        action_set = self._runtime.grounding.action_set(actions)
        return Binding(action_set, dict(self._tasks), denied, thinned)

    def _bind_task(self, task: Task, denied: dict[Task, list[Entity]]) -> list[Action]:
        ground, cooling = self._runtime.grounding.action, self.cooldowns.targets_of(task)
        if task.target is None:
            if task.reserves or task.keeps is not None:
                raise ModelError("it has no target to reserve or keep")
            return [] if cooling else [ground(task, None)]
        bound = []
        for target in self._targets_of(task):
            if target is self._actor or (cooling and self.cooldowns.bars(task, target)):
                continue
            if self.is_open(task, target):
                bound.append(ground(task, target))
            elif not target.removed:
                denied.setdefault(task, []).append(target)
        return bound

    def _seconds_to(self, task: Task, place: Place) -> float:
        if task.reach_by in ("line", "sight"):  # it may be in range, though there is no way to it
            distance = math.dist(self._body.position, place.position)
        else:
            distance = self._distance_to(place.position)
        return distance / (self._body.speed() or 1)

    def bound_actions(self) -> ActionSet:
        return self.binding.actions

    def action_set(self, actions: Sequence[Action]) -> ActionSet:
        return self._runtime.grounding.action_set(actions)

    def topics(self, goal: Goal) -> set[Topic]:
        """The changes that could open a way to `goal`, or a cheaper one."""
        reliance = self.binding.actions.lookup.reliance(goal.facts)
        topics: set[Topic] = {OWN_ACTIONS, *reliance.facts}
        if reliance.on_everything:
            topics.add(ANY_FACT)
        topics.update(("tag", task.target) for task in self._targeted_tasks(reliance))
        return topics

    def denied_for(self, goal: Goal) -> list[Entity]:
        """The targets that could serve `goal`, were it the agent's turn at them."""
        denied = self.binding.denied
        if not denied:
            return []
        tasks = self._targeted_tasks(self.binding.actions.lookup.reliance(goal.facts))
        return [target for task in tasks for target in denied.get(task, ())]

    def _targeted_tasks(self, reliance: Reliance) -> Iterator[Task]:
        for task in self._tasks.values():
            if task.target is not None and (
                reliance.on_everything or may_set(task, reliance.facts)
            ):
                yield task


def may_set(task: Task, facts: frozenset[str]) -> bool:
    if task.keeps is not None and holding_fact(task.keeps) in facts:
        return True
    if AT in facts and task.writes is None:
        return True
    tables = (task.effects if task.writes is None else task.writes, task.hopes, task.until)
    return any(callable(table) or not facts.isdisjoint(table) for table in tables)
