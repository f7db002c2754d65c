"""The tasks that would meet a condition, had the planner been given them, and why it was not."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Protocol

from goap.agents.actions.grounding import GroundingCache, without_target
from goap.agents.actions.task import Task, overrides
from goap.agents.deciding.task_set import TaskSet, may_set
from goap.agents.entity import Entity
from goap.agents.runtime.entity_index import Group
from goap.agents.runtime.reservations import Reservations
from goap.errors import MixedKindsError
from goap.model import Action, Goal, Need
from goap.model.bounds import Bounds
from goap.model.conditions import Condition
from goap.model.lost_bindings import Choices, Loss, LostBindings, Schema, narrowed
from goap.model.places import AT
from goap.model.reachability import helps
from goap.model.wording import listed, phrase

_SAMPLES = 32  # a limit on the work, not measured


class Knower(Protocol):
    """What an agent knows of."""

    @property
    def name(self) -> str: ...
    @property
    def memory(self) -> Container[str]: ...
    @property
    def needs(self) -> Sequence[Need]: ...
    def known(self, tag: str) -> Sequence[Entity]: ...


class WithheldTasks:
    """Asking never changes the run: it calls no `targets`, and grounds in a cache of its own."""

    def __init__(
        self,
        agent: Knower,
        tasks: TaskSet,
        reservations: Reservations,
        bounds: Bounds,
        values: Mapping[str, Any],
    ) -> None:
        self._agent, self._tasks, self._values = agent, tasks, values
        self._reservations, self._bounds = reservations, bounds
        self._grounding = GroundingCache()

    def helping(self, fact: str, condition: Condition) -> Iterator[str]:
        """For each such task, words like "take would help, but axe is reserved by ann"."""

        def is_helpful(action: Action) -> bool:
            effect = action.effects.get(fact)
            return effect is not None and helps(self._bounds, fact, effect, condition)

        for task in self._tasks.usable():
            is_lifted = task in self._tasks.binding.lifted
            if not is_lifted and not may_set(task, frozenset([fact])):
                continue
            given = [a for a in self._tasks.binding.actions if a.name == task.name]
            if is_lifted:
                with suppress(MixedKindsError):  # for the run to report, if it ever meets them
                    if why := self._of_lifted(task, fact, condition, any(map(is_helpful, given))):
                        yield f"{task.name} would help, but {why}"
                continue
            reasons = self._why_barred(task, given, is_helpful, may_differ=fact == AT)
            if reasons:
                yield f"{task.name} would help, but {listed(reasons)}"
            elif (
                task in self._tasks and task.target is not None and not any(map(is_helpful, given))
            ):
                known = self._agent.known(task.target)
                if any(map(is_helpful, samples(task, self._agent))):
                    yield f"{task.name} would help, but {self._lack(task, task.target)}"
                elif not known and callable(task.effects):
                    yield f"{task.name} might help, but {self._lack(task, task.target)}"

    def of_goal(self, goal: Goal) -> str | None:
        """For a `for_any` goal, words like "no item has, or can be given, kind = 'wood'"."""
        with suppress(MixedKindsError):
            loss = self._lost.of_goal(goal, self._chosen)
            return None if loss is None else loss.text
        return None

    def _of_lifted(self, task: Task, fact: str, condition: Condition, is_given: bool) -> str | None:
        for schema in self._schemas[task]:
            for choices in schema.bindings_for(fact, condition, self._bounds):
                left = narrowed(schema, choices, self._lost.as_written)
                if not isinstance(left, Loss) and (barred := self._barred_among(task, left)):
                    return listed(barred)
                if is_given:
                    continue
                loss, tag = self._lost.loss(schema, choices), task.target
                if tag and overrides(task, "targets") and (loss is None or loss.empty_tag == tag):
                    return self._lack(task, tag)
                if loss is not None:
                    return self._withheld_below(loss) or loss.text
        return None

    def _withheld_below(self, loss: Loss) -> str | None:
        """Where what a task lacks would come from another that is barred."""
        for task, schemas in self._schemas.items() if loss.wanted else ():
            assert loss.wanted is not None
            for choices in (c for s in schemas for c in s.bindings_for(*loss.wanted, self._bounds)):
                if barred := self._barred_among(task, choices):
                    needs = f"it needs {phrase(*loss.wanted)}"
                    return f"{needs}; {task.name} would help, but {listed(barred)}"
        return None

    def _barred_among(self, task: Task, choices: Choices) -> list[str]:
        names = {name for each in choices.values() for name in each}
        given = [a for a in self._tasks.binding.actions if a.name == task.name]
        barred = self._barred(task, given)
        return list(dict.fromkeys(why for e, why in barred if e is None or e.name in names))

    def _chosen(self, group: Group) -> list[Entity]:
        """These stand for the whole group, so the work does not grow with the world."""
        targets = self._tasks.targets
        chosen = self._tasks.binding.chosen
        return [e for e in chosen if e is not targets.actor and targets.is_in(group, e)]

    @cached_property
    def _schemas(self) -> dict[Task, list[Schema]]:
        group_of = self._tasks.targets.group_of
        return {
            task: [Schema.of_action(a, self._chosen, self._chosen(group_of(task))) for a in actions]
            for task, actions in self._tasks.binding.lifted.items()
        }

    @cached_property
    def _lost(self) -> LostBindings:
        schemas = [schema for each in self._schemas.values() for schema in each]
        drifting = {*self._bounds, *(need.fact for need in self._agent.needs)}
        actions = self._tasks.binding.actions
        return LostBindings(schemas, actions, self._values, drifting, self._bounds, self._absence)

    def _knows_any(self, tag: str) -> bool:
        return any(each is not self._tasks.targets.actor for each in self._agent.known(tag))

    def _absence(self, tag: str) -> str:
        agent = self._agent
        if self._knows_any(tag):
            return f"no {tag} was to be had when it last planned"
        return f"{agent.name} knows of no {tag}" if tag in agent.memory else f"there is no {tag}"

    def _why_barred(
        self, task: Task, given: list[Action], helps: Callable[[Action], bool], *, may_differ: bool
    ) -> list[str]:
        """For each barred target that would help. With fixed effects, one answers for all."""
        barred = list(self._barred(task, given))

        def would_help(target: Entity | None) -> bool:
            return any(map(helps, _grounded(task, [target], self._grounding)))

        if may_differ or any(map(callable, (task.pre, task.effects, task.hopes, task.until))):
            return [reason for target, reason in barred if would_help(target)]
        return [reason for _, reason in barred] if barred and would_help(barred[0][0]) else []

    def _barred(self, task: Task, given: list[Action]) -> Iterator[tuple[Entity | None, str]]:
        bound = [each for action in given for each in action.entities if isinstance(each, Entity)]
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
        if overrides(task, "targets") and self._knows_any(tag):
            return f"its targets() offers no {tag} for that"
        return self._absence(tag)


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
