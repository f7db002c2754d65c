"""Reading a save against a world, which it does not change, and resolving its names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from goap.agents.actions.task import Task
from goap.agents.deciding.step_runner import Phase, StepHandle, StepRunner
from goap.agents.entity import Entity
from goap.agents.knowledge.memory import Recollection, _tell_nobody
from goap.agents.runtime.clock import GameTimer, Timer
from goap.agents.runtime.entity_facts import EntityFacts
from goap.agents.runtime.level import Level, name_of_call, saved_names
from goap.agents.saving.attributes import attributes_of, defaults_of, field_names
from goap.agents.saving.catalogue import Catalogue, goal_as_saved
from goap.agents.saving.enums import Enums
from goap.agents.saving.format import RECOLLECTION, TABLES, WORLD
from goap.agents.saving.shapes import Unfit, Values, expected
from goap.agents.saving.values import Lacking
from goap.agents.world import World
from goap.model import Goal


class Reader:
    """`found` has the world's entity for each of the save's names and absent rows, if it has one.

    Any other gets a stand-in that counts as removed. So do the tasks and goals that the game lacks.
    """

    def __init__(
        self, world: World, level: Level, data: Any, outline: Values, found: dict[str | int, Entity]
    ) -> None:
        self.world, self.level, self._data, self._found = world, level, data, found
        self._runtime = world._runtime
        self.now, self.dimensions = outline["tick"], outline["dimensions"] or 2
        self.notes: dict[str, None] = {}
        """What did not fit."""
        self.turns: dict[Timer, Values] = {}
        self.enums = Enums(self._values_in_use)
        self._changed: dict[int, object] = {}
        self.absent: list[tuple[Entity, Values]] = []
        self.streams: dict[tuple[str, int], Random] = dict(self._runtime.streams.live)
        self.streams_in_use: set[tuple[str, int]] = set()
        self.steps: dict[object, StepRunner] = {}
        """The steps that the game refers to, by agent. Each is blank until it is restored."""
        self.handled: set[object] = set()
        self._stand_ins: dict[int, object] = {}
        self._makeshift: set[Entity] = set()
        self._catalogue = Catalogue(self._runtime, level)
        self._rows: dict[tuple[str, int], Any] = {}
        self.agents = {each["name"] for each in outline["entities"] if each["agent"] is not None}
        self.entities = {
            each["name"]: found[each["name"]] if each["name"] in found else self._stand_in_for(each)
            for each in outline["entities"]
        }
        self._absent_outline = outline["absent"]
        self.timers = self._match_timers(outline["timers"])

    def read(self) -> Values:
        values: Values = WORLD.read(self._data, self)
        for table in TABLES:
            for number in range(len(self._data[table])):
                with suppress(Lacking):
                    self.row(table, number)
        return values

    def note(self, text: str) -> None:
        self.notes[text] = None

    def is_stand_in(self, thing: object) -> bool:
        return id(thing) in self._stand_ins

    def is_changed(self, thing: Task | Goal) -> bool:
        """Whether the game now defines it otherwise."""
        return id(thing) in self._changed

    def is_makeshift(self, entity: Entity) -> bool:
        """Whether it was made from the save alone, be it as good as the original or not."""
        return entity in self._makeshift

    def _as_stand_in(self, thing: Any) -> Any:
        self._stand_ins[id(thing)] = thing
        return thing

    def _stand_in_for(self, outline: Values, *, is_removed: bool = True) -> Entity:
        entity = Entity(outline["name"], (0,) * self.dimensions, outline["tags"])
        entity.removed = is_removed
        self._makeshift.add(entity)
        return self._as_stand_in(entity)  # type: ignore[no-any-return]

    def _values_in_use(self) -> Iterator[object]:
        yield self.level.facts
        yield self.world.facts
        for thing in (self.world, *self._runtime.kept.values(), *self.level.given):
            yield thing
            yield None if isinstance(thing, type) else attributes_of(thing, {})
        for given in self.level.given.values():
            yield given.facts
            yield [goal.alternatives for goal in given.goals]
            yield [(task.pre, task.effects) for task in (*given.tasks, *given.offers)]

    # What the shapes ask for

    def kept(self, name: str) -> Any:
        if name not in self._runtime.kept:
            raise Lacking(f"{name!r} among what it keeps")
        return self._runtime.kept[name]

    def stream(self, key: tuple[str, int]) -> Random:
        self.streams_in_use.add(key)
        return self.streams.setdefault(key, Random(0))

    def game_timer(self, number: int) -> Timer:
        if number >= len(self.timers):
            raise expected(f"one of the {len(self.timers)} timers", number)
        return self.timers[number][0]

    def step(self, agent: Entity, is_under_way: bool) -> StepRunner:
        ended = StepRunner.__new__(StepRunner)
        ended.actor, ended.phase = agent, Phase.OVER
        return self.steps.setdefault(agent, ended) if is_under_way else ended

    def handle_for(self, agent: Entity, is_under_way: bool) -> StepHandle:
        if is_under_way:
            self.handled.add(agent)
        return StepHandle(self.step(agent, is_under_way), self._runtime.clock.after)

    def _match_timers(self, outline: list[Values]) -> list[tuple[Timer, Any]]:
        """For each, the world's own like timer or else a new one, and a call of that name."""
        in_level = {entry.timer for entries in self.level.timers.values() for entry in entries}
        later: dict[str, list[Timer]] = {}
        for timer in self._runtime.clock.game_timers():
            if timer not in in_level:
                later.setdefault(name_of_call(timer.callback), []).append(timer)
        matched: dict[Timer, Any] = {}
        for each in outline:
            entries, nth = self.level.timers.get(each["name"], []), each["nth_in_level"]
            if nth is not None and nth < len(entries) and entries[nth].timer not in matched:
                matched[entries[nth].timer] = entries[nth].callback
            elif later.get(each["name"]):
                timer = later[each["name"]].pop(0)
                matched[timer] = timer.callback
            else:  # as when a function of the level's sets a timer for itself
                matched[GameTimer(None)] = entries[0].callback if entries and nth is None else None
        return [*matched.items()]

    # The tables

    def row(self, table: str, number: int) -> Any:
        if number >= len(self._data[table]):
            raise expected(f"one of the {len(self._data[table])} rows of {table!r}", number)
        if (table, number) not in self._rows:
            try:
                # In a circle of references, reading the row may already have made it.
                self._rows.setdefault((table, number), getattr(self, f"_of_{table}")(number))
            except Unfit as unfit:
                unfit.within(table, number).is_placed = True
                raise
        return self._rows[table, number]

    def _read_row(self, table: str, number: int, blank: object = None) -> Values:
        """A `blank` is given to those who refer back to the row while it is being read."""
        if blank is not None:
            self._rows[table, number] = blank
        return TABLES[table].read(self._data[table][number], self)  # type: ignore[no-any-return]

    def _of_absent(self, number: int) -> Entity:
        outline = self._absent_outline[number]
        kept = self._runtime.kept.get(outline["kept_as"])
        entity = kept if isinstance(kept, Entity) else self._found.get(number)
        if entity is None and isinstance(kept, type) and issubclass(kept, Entity):
            entity = kept.__new__(kept)
            Entity.__init__(entity, outline["name"], (0,) * self.dimensions, outline["tags"])
        if entity is None:
            entity = self._stand_in_for(outline, is_removed=outline["was_removed"])
        self.absent.append((entity, values := self._read_row("absent", number, entity)))
        if self.is_stand_in(entity):
            vars(entity)["saved"] = tuple(name for name in values["attributes"] if name[0] != "_")
            if values["is_plain"]:
                del self._stand_ins[id(entity)]
        return entity

    def _of_recollections(self, number: int) -> Recollection:
        recollection = Recollection.__new__(Recollection)
        Entity.__init__(recollection, "recollection")
        values = self._read_row("recollections", number, recollection)
        own = dict(vars(recollection))
        vars(recollection).update({**values["notes"], **values["attributes"], **own})
        RECOLLECTION.put(recollection, values)
        if type(facts := vars(recollection).get("facts")) is dict:
            recollection.facts = EntityFacts(facts)
        recollection._tags, recollection._is_unplaced = (values["tag"],), False
        recollection._world, recollection._world_runtime = self.world, self._runtime
        recollection._on_change = getattr(values["owner"], "_notice", _tell_nobody)
        return recollection

    def _of_tasks(self, number: int) -> Task:
        row = self._read_row("tasks", number)
        task, is_unchanged = self._catalogue.task(row)
        if task is not None and not is_unchanged:
            self._changed[id(task)] = task
        return task or self._as_stand_in(Task(name=row["name"]))

    def _of_goals(self, number: int) -> Goal:
        row = self._read_row("goals", number)
        as_saved = goal_as_saved(row)
        goal, is_unchanged = self._catalogue.goal(row)
        if goal is not None and not is_unchanged:
            self._changed[id(goal)] = goal
        return goal or self._as_stand_in(as_saved)

    def _of_actions(self, number: int) -> Values:
        return self._read_row("actions", number)

    def _of_objects(self, number: int) -> object:
        name = self._data["objects"][number].get("kept_class")
        if not isinstance(name, str):
            raise expected("a name", name).within("kept_class")
        cls = self.kept(name)
        try:
            thing = object.__new__(cls)
        except TypeError:
            raise Lacking(f"plain class {name!r}") from None
        fields = defaults_of(cls) | self._read_row("objects", number, thing)["fields"]
        for field in saved_names(thing) or field_names(cls) or fields:
            if field in fields and not field.startswith("__"):
                with suppress(AttributeError):  # a property with no setter
                    object.__setattr__(thing, field, fields[field])
        return thing
