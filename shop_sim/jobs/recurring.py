"""A plugin's job: one action, which each of its targets needs now, and again after a while."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any

from goap import Entity, Goal, ModelError, Task, Wording, World
from shop_sim.config.shifts import ROLES, Role
from shop_sim.jobs.job import Job, Worker

REVIEW_PERIOD = 5
"""Seconds between checks for targets that have come or gone. A plain choice."""


class RecurringJob(Job):
    """`action` is the task, limited to the targets that are due. `goal` is to do it once more."""

    saved = ("_due", "_done", "review", "_fall_due")

    def __init__(
        self,
        world: World,
        staff: Sequence[Worker],
        task: Task,
        *,
        priority: float,
        every: float | None,
        workers: int,
        role: Role | None = None,
    ) -> None:
        of = f"of the job {task.name!r}"
        if task.target is None:
            raise ModelError(f"the action {of} needs a target: the tag of what it is done to")
        if not isinstance(priority, int | float) or not priority > 0:
            raise ModelError(f"the priority {of} must be above 0, which is rest, not {priority!r}")
        if every is not None and not (isinstance(every, int | float) and 0 <= every < 1e9):
            raise ModelError(f"every= {of} must be a number of seconds, not {every!r}")
        if not isinstance(workers, int) or workers < 1:
            raise ModelError(f"workers= {of} must be a whole number from 1, not {workers!r}")
        if role is not None and role not in ROLES:
            raise ModelError(f"role= {of} must be one of {', '.join(ROLES)}, not {role!r}")
        super().__init__(world, staff, task.name, f"call to {task.name}")
        self.role = role
        self._task, self._priority, self._every, self._most = task, priority, every, workers
        self._done_fact = f"{task.name} done"
        self._due: dict[Entity, None] = {}
        self._done: set[Entity] = set()
        wording = Wording(
            task.name.replace("_", " "),
            reason="it is due",
            otherwise="it is not due, or someone else is seeing to it",
        )
        self.goal = Goal(
            task.name,
            {self._done_fact: True},
            priority,
            repeat=True,
            when=self.is_open,
            wording=wording,
        )
        self.action = copy(task)
        vars(self.action).update(
            reserves=True, targets=self._targets, effects=self._effects, on_finish=self._finish
        )
        world.after(0, self.review)
        world.every(REVIEW_PERIOD, self.review)

    @property
    def importance(self) -> float:
        return self._priority

    def distance_for(self, worker: Worker) -> float:
        return min((worker.distance_to(target.position) for target in self._due), default=0)

    def is_in_mid_task(self, worker: Worker) -> bool:
        return worker.step is not None and worker.step.target in self._due

    def review(self) -> None:
        before = self._due
        self._due = {target: None for worker in self.staff for target in self._targets(worker)}
        for target in self._due:
            if target not in before:
                target.touch()
        self.want(min(self._most, len(self._due)))

    def _targets(self, worker: Worker) -> list[Entity]:
        return [t for t in self._task.targets(worker) if t.in_world and t not in self._done]

    def _effects(self, target: Entity) -> Any:
        given = self._task.effects
        effects = given(target) if callable(given) else given
        # Anything else is passed on as it is, for the planner to say what is wrong with it.
        return {**effects, self._done_fact: True} if hasattr(effects, "keys") else effects

    def _finish(self, worker: Worker, target: Entity) -> None:
        self._task.on_finish(worker, target)
        self._done.add(target)
        if self._every is not None:
            self.world.after(self._every, partial(self._fall_due, target))
        self.review()

    def _fall_due(self, target: Entity) -> None:
        self._done.discard(target)
        self.review()
