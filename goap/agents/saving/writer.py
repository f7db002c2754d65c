"""Numbering the things that a save refers to from several places, as it is written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any, NamedTuple

import attrs

from goap.agents.actions.definitions import definitions_of
from goap.agents.actions.task import Task
from goap.agents.agent import Agent
from goap.agents.deciding.step_runner import StepRunner
from goap.agents.entity import Entity
from goap.agents.knowledge.memory import Recollection
from goap.agents.runtime.clock import GameTimer, Timer, UnsavedTimer
from goap.agents.runtime.level import Given, Level
from goap.agents.saving.attributes import attributes_of, containers_in, fields_of
from goap.agents.saving.format import RECOLLECTION, TABLES
from goap.agents.saving.parts import definition_of, digest_of, facts_of
from goap.agents.saving.shapes import Unfit, Values
from goap.agents.saving.values import can_be_written
from goap.agents.world import World
from goap.model import Action, Goal

_OF_EVERY_ENTITY = {*vars(Entity("any")), "_world_runtime"} - {"facts"}
_OF_EVERY_RECOLLECTION = {
    *_OF_EVERY_ENTITY,
    *(field.attribute for field in RECOLLECTION.fields.values()),
    "_on_change",
}


class Held(NamedTuple):
    """A task or a goal, with an entity that has it, by which it is found again."""

    thing: Any
    holder: Entity | None


class Ground(NamedTuple):
    action: Action
    task: Held


class Writer:
    def __init__(self, world: World, level: Level) -> None:
        self.world, self.level, self._runtime = world, level, world._runtime
        self.containers = containers_in(level)
        self.turns: dict[Timer, Values] = {}
        for tick, timers in sorted(self._runtime.clock._due.items()):
            saved = [t for t in timers if t.callback is not None and type(t) is not UnsavedTimer]
            for order, timer in enumerate(saved):
                due = timer.due if timer.period or type(timer) is GameTimer else tick
                self.turns[timer] = {
                    "tick": tick,
                    "order": order,
                    "due": due,
                    "period": timer.period,
                }
        games = [timer for timer in self.turns if type(timer) is GameTimer]
        self.game_timers = {timer: number for number, timer in enumerate(games)}
        # The ids only look things up, while the world keeps them alive.
        self._kept_names = {id(thing): name for name, thing in self._runtime.kept.items()}
        self._streams = {id(stream): key for key, stream in self._runtime.streams.live.items()}
        self._numbers: dict[tuple[object, ...], int] = {}
        self._rows: dict[str, list[Any]] = {table: [] for table in TABLES}

    def kept_name(self, thing: object) -> str | None:
        return self._kept_names.get(id(thing))

    def key_of_stream(self, stream: Random) -> tuple[str, int] | None:
        return self._streams.get(id(stream))

    def step_of(self, step: StepRunner) -> tuple[object, bool]:
        return step.actor, not step.is_over

    def given_to(self, entity: Entity | None) -> Given:
        return self.level.given.get(entity) or Given({})

    def number_in(self, table: str, thing: Any) -> int:
        if table in ("tasks", "goals") and not isinstance(thing, Held):
            thing = Held(thing, self._holder_of(thing))
        key = table, *_identity(thing)
        if key not in self._numbers:
            self._numbers[key] = len(self._rows[table])
            self._rows[table].append(thing)
        return self._numbers[key]

    @contextmanager
    def trying(self) -> Iterator[None]:
        """What is written in this block adds no rows."""
        numbers, lengths = len(self._numbers), [*map(len, self._rows.values())]
        yield
        while len(self._numbers) > numbers:
            self._numbers.popitem()
        for rows, length in zip(self._rows.values(), lengths, strict=True):
            del rows[length:]

    def _holder_of(self, thing: Task | Goal) -> Entity | None:
        for offerer in (
            self._runtime.entities.members.get(thing, ()) if isinstance(thing, Task) else ()
        ):
            return offerer  # type: ignore[no-any-return]
        for agent in self.world.agents:
            held: Iterable[object] = agent.actions if isinstance(thing, Task) else agent.goals
            if any(each is thing for each in held):
                return agent  # type: ignore[no-any-return]
        return None

    def entities(self) -> dict[str | int, Entity]:
        """All that has been written, by name or else by its row among the absent."""
        return {**{e.name: e for e in self.world.entities}, **dict(enumerate(self._rows["absent"]))}

    def tables(self) -> dict[str, list[Any]]:
        """Writing one row may add others."""
        written: dict[str, list[Any]] = {table: [] for table in TABLES}
        while behind := [t for t in TABLES if len(written[t]) < len(self._rows[t])]:
            for table in behind:
                for thing in self._rows[table][len(written[table]) :]:
                    values = getattr(self, f"_row_of_{table}")(thing)
                    try:
                        written[table].append(TABLES[table].write(values, self))
                    except Unfit as unfit:
                        unfit.within(values.get("name") or values.get("kept_class") or table)
                        raise
        return written

    def _row_of_absent(self, entity: Entity) -> Values:
        attributes = attributes_of(entity, self.containers)
        extras = vars(entity).keys() - _OF_EVERY_ENTITY - attributes.keys() - {"facts", "saved"}
        return {
            "name": entity.name,
            "tags": entity.tags,
            "was_removed": entity.removed,
            "is_plain": type(entity) is Entity and not extras,
            "kept_as": self.kept_name(entity) or self.kept_name(type(entity)),
            "position": entity.position,
            "capacity": entity.capacity,
            "facts": facts_of(entity),
            "attributes": attributes,
        }

    def _row_of_recollections(self, recollection: Recollection) -> Values:
        notes = recollection._notes
        attributes = {
            name: value
            for name, value in vars(recollection).items()
            if name not in _OF_EVERY_RECOLLECTION and not (name in notes and notes[name] is value)
        }
        return RECOLLECTION.take(recollection, tag=recollection.tags[0], attributes=attributes)

    def _row_of_tasks(self, held: Held) -> Values:
        task, holder = held
        is_own = isinstance(holder, Agent) and task in holder.actions
        is_offered = not is_own and task in self._runtime.offers.tags_of
        given = self.given_to(holder)
        return {
            "name": task.name,
            "kept_as": self.kept_name(task),
            "holder": holder,
            "is_offered": is_offered,
            "is_given": task in (*given.tasks, *given.offers) or definitions_of(task) is not None,
            "digest": digest_of(task),
        }

    def _row_of_goals(self, held: Held) -> Values:
        goal, holder = held
        is_given = any(each is goal for each in self.given_to(holder).goals)
        is_given = is_given or definitions_of(goal) is not None
        row = {**definition_of(goal), "holder": holder, "is_given": is_given}
        row.update(kept_as=self.kept_name(goal), functions=None, wording=None)
        if not is_given and row["kept_as"] is None:
            functions = {"priority": goal.priority, "when": goal.when}
            if row["has_function"] and can_be_written(functions, self):
                row["functions"] = functions
            wording = goal.given_wording and attrs.asdict(goal.given_wording, recurse=False)
            if wording and can_be_written(wording, self):
                row["wording"] = wording
        return row

    def _row_of_actions(self, ground: Ground) -> Values:
        action = ground.action
        return {
            "task": ground.task,
            "target": action.place,
            "params": action.params,
            "pre": action.pre,
            "effects": action.effects,
            "cost": None if callable(action.cost) else action.cost,
            "duration": None if callable(action.duration) else action.duration,
        }

    def _row_of_objects(self, thing: object) -> Values:
        return {"kept_class": self.kept_name(type(thing)), "fields": fields_of(thing)}


def _identity(thing: object) -> tuple[object, ...]:
    if isinstance(thing, Ground):
        return thing.action, *_identity(thing.task)
    return (id(thing.thing), id(thing.holder)) if isinstance(thing, Held) else (id(thing),)
