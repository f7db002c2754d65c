"""Finding the game's tasks and goals that a save names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

import attrs

from goap.agents.actions.definitions import definitions_of
from goap.agents.actions.task import Task
from goap.agents.runtime.level import Given, Level
from goap.agents.saving.parts import definition_of, digest_of
from goap.agents.saving.shapes import Unfit, Values
from goap.agents.services import Runtime
from goap.errors import ModelError
from goap.model import Goal
from goap.model.game_wording import Wording


class Catalogue:
    """Of several with one name it prefers one that is unchanged, and then its holder's own."""

    def __init__(self, runtime: Runtime, level: Level) -> None:
        self._level, self._kept, self._digest_of = level, runtime.kept, cache(digest_of)
        self._now = {each: runtime.given_to(each) for each in runtime.entities.by_name.values()}
        self._anywhere: dict[str, dict[int, Any]] = {}
        kept = [thing for thing in runtime.kept.values() if isinstance(thing, Task | Goal)]
        for things in (kept, *map(_all_of, (*self._now.values(), *level.given.values()))):
            for thing in things:
                self._anywhere.setdefault(thing.name, {})[id(thing)] = thing

    def _candidates(self, row: Values, kind: str) -> Iterator[Any]:
        name, holder = row["name"], row["holder"]
        own = [getattr(g.get(holder) or Given({}), kind) for g in (self._level.given, self._now)]
        things = [thing for each in (own if row["is_given"] else own[::-1]) for thing in each]
        # What an agent began with and no longer has is lost to it, whoever else has one.
        if not row["is_given"] or holder not in self._now:
            things += self._anywhere.get(name, {}).values()
        if isinstance(kept := self._kept.get(row["kept_as"]), Task | Goal):
            things = [kept]
        for thing in things:
            is_alike = thing.name == name and isinstance(thing, Goal) == (kind == "goals")
            if is_alike and (found := latest(thing)) is not None:
                yield found

    def task(self, row: Values) -> tuple[Task | None, bool]:
        """With whether it is unchanged."""
        found = [*self._candidates(row, "offers" if row["is_offered"] else "tasks")]
        for task in found:
            if self._digest_of(task) == row["digest"]:
                return task, True
        return next(iter(found), None), False

    def goal(self, row: Values) -> tuple[Goal | None, bool]:
        """One that was given in play is made from the save, if that has all of it."""
        if isinstance(row["functions"], dict):
            return goal_as_saved(row), True
        found = [*self._candidates(row, "goals")]
        for goal in found:
            if definition_of(goal).items() <= row.items():
                return goal, True
        if row["is_given"] or row["has_function"]:
            return next(iter(found), None), False
        return goal_as_saved(row), True


def latest(thing: Any) -> Any:
    """A domain file may have been reloaded since. None if that withdrew it."""
    source = definitions_of(thing)
    return thing if source is None else source.get(thing.name)


def goal_as_saved(row: Values) -> Goal:
    options = {key: row[key] for key in ("repeat", "ways", "lead_only", "for_any", "for_all")}
    options["priority"] = row["priority"] or 0
    if isinstance(functions := row["functions"], dict):
        options.update(functions)
    try:
        if isinstance(parts := row["wording"], dict):
            options["wording"] = Wording(**{k: parts.get(k) for k in attrs.fields_dict(Wording)})
        return Goal.any_of(row["name"], row["alternatives"], **options)
    except ModelError as error:
        raise Unfit(str(error)) from None


def _all_of(given: Given) -> tuple[Any, ...]:
    return *given.tasks, *given.offers, *given.goals
