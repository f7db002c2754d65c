"""Grounding: a task and one target make one action for the planner, kept until it changes."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from operator import attrgetter
from typing import Any, NamedTuple

from goap.agents.actions.own_settings import chance_of, params_of
from goap.agents.actions.recent import Recent
from goap.agents.actions.task import Task, holding_fact
from goap.errors import ModelError
from goap.model import Action, ActionSet, Goal
from goap.model.action import REACH_BY
from goap.model.callbacks import as_reads
from goap.model.chance import with_chance
from goap.model.conditions import Condition
from goap.model.effects import cases_of
from goap.model.grounding import Binding, Pinned, instantiated
from goap.model.parameters import TARGET, in_fact, taking_params
from goap.model.places import Place

_SETTINGS = "name", "cost", "duration", "when", "reads", "min_cost", "nearest", "reach"
_settings_of = attrgetter(*_SETTINGS, "reach_by", "params", "chance", "keeps")
_tables_of = attrgetter("pre", "effects", "hopes", "until")
_shape_of = attrgetter("shape")
_DEFINITIONS_KEPT = 8  # of each task, as for kinds of target; a plain choice


class _Entry(NamedTuple):
    definition: object
    """The settings, preconditions and effects that the action was made from."""
    fixed: object
    """A copy of the task's settings and tables, or None if a table is a function."""
    action: Action


class GroundingCache:
    """Shared by a world's agents, so that the planner meets the same `ActionSet` again."""

    def __init__(self) -> None:
        # The sizes hold the demos' working sets; `benchmarks.crowds` set their growth below.
        self._actions: Recent[dict[Task, _Entry]] = Recent(1024)  # by target
        self._latest: Recent[deque[_Entry]] = Recent(64)  # by task, to copy from
        self._instances: Recent[Action] = Recent(8192)  # `benchmarks.colony` uses about half
        self._sets: Recent[ActionSet] = Recent(512)
        self._sets_by_shapes: Recent[ActionSet] = Recent(512)
        self._schemas: Recent[tuple[object, Action | None]] = Recent(256)
        self._awaited: Recent[tuple[dict[str, Any], Goal]] = Recent(64)  # by task

    def make_room_for(self, agents: int) -> None:
        """Each agent has targets of its own, so a crowd would push out what is still in use."""
        self._actions.size = max(self._actions.size, 12 * agents)
        self._sets.size = max(self._sets.size, agents)

    def action(self, task: Task, target: Place | None) -> Action:
        return self.actions(task, (target,))[0]

    def actions(self, task: Task, targets: Iterable[Place | None]) -> list[Action]:
        """The task as it is now defined, bound to each target."""
        given, actions = (_settings_of(task), _tables_of(task)), []
        for target in targets:
            by_task = self._actions[task if target is None else target]
            known = None if by_task is None else by_task.get(task)
            if known is None or known.fixed != given:
                settings, tables = given
                pre, effects = facts_of(task, "pre", target), _planned_effects(task, target)
                if known is None or known.definition != (settings, pre, effects):
                    known = self._entry(task, target, settings, tables, dict(pre), dict(effects))
                    # A target gathers too many tasks when each agent has its own.
                    if by_task is None or len(by_task) > self._actions.size:
                        by_task = self._actions.put(task if target is None else target, {})
                    by_task[task] = known
            actions.append(known.action)
        return actions

    def _entry(
        self, task: Task, target: Place | None, settings: Any, tables: Any, pre: Any, effects: Any
    ) -> _Entry:
        """Targets that the task treats alike share all but the action, which is a quick copy."""
        definition = settings, pre, effects
        fixed = None if any(map(callable, tables)) else (settings, tables)
        latest = self._latest[task] or self._latest.put(task, deque(maxlen=_DEFINITIONS_KEPT))
        if target is not None:
            for like in latest:
                if like.definition == definition and like.fixed == fixed:
                    return _Entry(like.definition, like.fixed, like.action.rebound(target))
        _check_declared_effects(task, target)
        fixed = fixed and (settings, tuple(map(copy, tables)))
        entry = _Entry(definition, fixed, _action(task, pre, effects, target))
        if target is not None:
            latest.appendleft(entry)
        return entry

    def instance(self, lifted: Action, binding: Binding, pinned: Pinned) -> Action:
        # The ids are safe, as the action that is stored keeps all of these alive.
        key = id(lifted), *map(id, binding.values()), pinned
        return self._instances[key] or self._instances.put(
            key, instantiated(lifted, binding, pinned)
        )

    def schema(self, task: Task, *, has_target: bool) -> Action | None:
        """Its `lifted_action`, which is slow to find for each agent that joins."""
        settings, tables = (_settings_of(task), task.target), _tables_of(task)
        if any(map(callable, tables)):
            return None
        known = self._schemas[task, has_target]
        if known is None or known[0] != (settings, tables):
            schema = lifted_action(task, has_target=has_target)
            fixed = settings, tuple(map(copy, tables))
            known = self._schemas.put((task, has_target), (fixed, schema))
        return known[1]

    def awaited(self, task: Task, until: Mapping[str, Any]) -> Goal:
        """What a step waits for, as a goal."""
        known = self._awaited[task]
        if known is None or known[0] != until:
            known = self._awaited.put(task, (dict(until), Goal(task.name, until)))
        return known[1]

    def forget(self, target: Place) -> None:
        """Let go of the actions bound to something that is gone."""
        self._actions.drop(target)

    def action_set(self, actions: Sequence[Action]) -> ActionSet:
        key = tuple(map(id, actions))  # safe, as the set that is stored keeps its actions alive
        if (known := self._sets[key]) is not None:
            return known
        shapes = frozenset(map(_shape_of, actions))
        if (like := self._sets_by_shapes[shapes]) is not None:
            return self._sets.put(key, like.of_same_shapes(actions))
        return self._sets.put(key, self._sets_by_shapes.put(shapes, ActionSet(actions)))

    def forget_set(self, actions: ActionSet) -> None:
        self._sets.drop(tuple(map(id, actions)))


def lifted_action(task: Task, *, has_target: bool) -> Action | None:
    """The task with no target bound, if it is lifted whatever its target."""
    if any(map(callable, (task.pre, task.effects, task.hopes, task.until))):
        return None
    pre, effects = facts_of(task, "pre", None), _planned_effects(task, None)
    if not params_of(task) and "{" not in repr((*pre.items(), *effects.items(), task.reads)):
        return None
    action = _action(task, pre, effects, task.target or ("offered" if has_target else None))
    return action if action.template else None


def _planned_effects(task: Task, target: Place | None) -> Mapping[str, Any]:
    effects = facts_of(task, "effects", target)
    if task.until or task.hopes:
        effects = {**effects, **hopes_of(task, target)}
    if task.keeps is not None:
        effects = {**effects, holding_fact(task.keeps): True}
    return effects


def _action(task: Task, pre: Any, effects: Any, target: Place | str | None) -> Action:
    options = {setting: getattr(task, setting) for setting in _SETTINGS}
    params, chance = params_of(task), chance_of(task)
    if callable(chance) or chance != 1:
        cost, when = (taking_params(options[part], params) for part in ("cost", "when"))
        options.update(with_chance(taking_params(chance, params), cost, when, "its chance"))
    reach_by = task.reach_by if task.reach_by in REACH_BY else "walk"
    return Action(
        pre=pre, effects=effects, target=target, params=params, reach_by=reach_by, **options
    )


def facts_of(task: Task, setting: str, target: Place | None) -> Mapping[str, Any]:
    """One of a task's tables, which may be a function of the target."""
    given = getattr(task, setting)
    facts = given(target) if callable(given) else given
    if not isinstance(facts, (dict, Mapping)):
        raise ModelError(f"its {setting} must be a dict of facts, not {facts!r}")
    return facts


def hopes_of(task: Task, target: Place | None) -> Mapping[str, Any]:
    """The effects that the planner is told of but the step does not apply."""
    if not task.until and not task.hopes:
        return {}
    if not task.until:
        return dict(facts_of(task, "hopes", target))
    awaited = facts_of(task, "until", target).items()
    plain = {fact: value for fact, value in awaited if not isinstance(value, Condition)}
    return {**plain, **facts_of(task, "hopes", target)}


def declared_effects(task: Task) -> frozenset[str] | None:
    """The facts that its function of effects may set, if it has one and says."""
    return as_reads(task.sets_only) if callable(task.effects) else None


def _check_declared_effects(task: Task, target: Place | None) -> None:
    if (declared := declared_effects(task)) is not None:
        names = {} if target is None else {TARGET: target.name}
        allowed = declared.union([in_fact(fact, names) for fact in declared])
        for fact in facts_of(task, "effects", target):
            if fact not in allowed:
                raise ModelError(f"it sets {fact!r}, which is not in sets_only={sorted(declared)}")


def check_claims_without_target(task: Task, action: Action) -> None:
    """For a task with no target that `reserves` or `keeps`. It may reserve params or amounts."""
    outcomes = (each for effect in action.effects.values() for _, each in cases_of(effect))
    has_something = action.params or any(each.kind is float for each in outcomes)
    if task.keeps is not None or not has_something:
        raise ModelError("it has no target to reserve or keep")


def without_target(task: Task) -> Action:
    """As much of the task as can be known with no target."""

    def fixed(table: Any) -> Mapping[str, Any]:
        return {} if callable(table) else table

    awaited = {f: v for f, v in fixed(task.until).items() if not isinstance(v, Condition)}
    effects = {**fixed(task.effects), **awaited, **fixed(task.hopes)}
    if task.keeps is not None:
        effects[holding_fact(task.keeps)] = True
    return Action(task.name, fixed(task.pre), effects, reads=task.reads)
