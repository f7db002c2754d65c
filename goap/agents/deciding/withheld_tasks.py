"""The tasks that would meet a condition, had the planner been given them, and why it was not."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from typing import Protocol

from goap.agents.actions.grounding import GroundingCache, without_target
from goap.agents.actions.task import Task, overrides
from goap.agents.deciding.task_set import TaskSet, may_set
from goap.agents.entity import Entity
from goap.agents.runtime.reservations import Reservations
from goap.model import Action
from goap.model.bounds import Bounds
from goap.model.conditions import Condition
from goap.model.reachability import helps
from goap.model.wording import listed

_SAMPLES = 32  # a limit on the work, not measured


class Knower(Protocol):
    """What an agent knows of."""

    @property
    def name(self) -> str: ...
    @property
    def memory(self) -> Container[str]: ...
    def known(self, tag: str) -> Sequence[Entity]: ...


class WithheldTasks:
    """Asking never changes the run: it calls no `targets`, and grounds in a cache of its own."""

    def __init__(
        self, agent: Knower, tasks: TaskSet, reservations: Reservations, bounds: Bounds
    ) -> None:
        self._agent, self._tasks = agent, tasks
        self._reservations, self._bounds = reservations, bounds
        self._grounding = GroundingCache()

    def helping(self, fact: str, condition: Condition) -> Iterator[str]:
        """For each such task, words like "take would help, but axe is reserved by ann"."""

        def is_helpful(action: Action) -> bool:
            effect = action.effects.get(fact)
            return effect is not None and helps(self._bounds, fact, effect, condition)

        for task in self._tasks:
            if not may_set(task, frozenset([fact])):
                continue
            given = [a for a in self._tasks.binding.actions if a.name == task.name]
            reasons = [
                reason
                for target, reason in self._barred(task, given)
                if any(map(is_helpful, _grounded(task, [target], self._grounding)))
            ]
            if reasons:
                yield f"{task.name} would help, but {listed(reasons)}"
            elif task.target is not None and not any(map(is_helpful, given)):
                known = self._agent.known(task.target)
                if any(map(is_helpful, samples(task, self._agent))):
                    yield f"{task.name} would help, but {self._lack(task, task.target)}"
                elif not known and callable(task.effects):
                    yield f"{task.name} might help, but {self._lack(task, task.target)}"

    def _barred(self, task: Task, given: list[Action]) -> Iterator[tuple[Entity | None, str]]:
        bound = [action.place for action in given if isinstance(action.place, Entity)]
        for target in (*self._tasks.binding.denied.get(task, ()), *bound):
            if target.removed:
                yield target, f"{target.name} is gone"
            elif not self._tasks.targets.is_open(task, target):
                holders = listed(holder.name for holder in self._reservations.holders(target))
                whose = f"by {holders}" if holders else "for whoever is next in turn"
                yield target, f"{target.name} is reserved {whose}"
        failed = [target for cooling, target in self._tasks.cooldowns if cooling is task]
        for place in sorted(failed, key=lambda place: "" if place is None else place.name):
            at = "" if place is None else f" at {place.name}"
            yield place, f"it is cooling down after a failure{at}"

    def _lack(self, task: Task, tag: str) -> str:
        agent = self._agent
        if not any(target is not agent for target in agent.known(tag)):  # type: ignore[comparison-overlap]
            return (
                f"{agent.name} knows of no {tag}" if tag in agent.memory else f"there is no {tag}"
            )
        if overrides(task, "targets"):
            return f"its targets() offers no {tag} for that"
        return f"no {tag} was to be had when it last planned"


def samples(task: Task, agent: Knower) -> list[Action]:
    """What a task does to a few things with its tag, without asking it which it would choose."""
    known = () if task.target is None else agent.known(task.target)[:_SAMPLES]
    with suppress(Exception):  # a faulty task is for the run to report
        return list(_grounded(task, known, GroundingCache())) or [without_target(task)]
    return []


def _grounded(
    task: Task, targets: Sequence[Entity | None], grounding: GroundingCache
) -> Iterator[Action]:
    for target in targets:
        # A task's functions need not cope with a target that it would never choose.
        with suppress(Exception):
            yield grounding.action(task, target)
