"""Smart objects: the tasks that entities offer to anyone who knows of them."""

from typing import Any

from goap.agents.actions.definitions import Definitions, definitions_of
from goap.agents.actions.task import Task, as_task, require_plain_hooks
from goap.model import Action


class Offers:
    def __init__(self) -> None:
        self._tasks: dict[object, Task] = {}  # so that entities that offer one class share a task
        self.tags_of: dict[Task, dict[str, None]] = {}
        """Each task that has been on offer, with the tags of those that have offered it."""

    def read(self, entity: Any) -> tuple[Task, ...]:
        """The tasks in `entity.offers`. Anything else under that name is the game's own."""
        given = getattr(entity, "offers", ())
        given = list(given) if isinstance(given, Definitions) else given
        if not isinstance(given, list | tuple) or not all(map(_is_a_task, given)):
            return ()
        tasks = []
        for each in given:
            source = definitions_of(each)
            if source is not None and (each := source.offered_by(entity, each)) is None:
                continue
            if not isinstance(each, Task) and each not in self._tasks:
                self._tasks[each] = as_task(each)
            task = each if isinstance(each, Task) else self._tasks[each]
            require_plain_hooks(task)
            self.tags_of.setdefault(task, {}).update(dict.fromkeys(entity.tags))
            tasks.append(task)
        return tuple(dict.fromkeys(tasks))


def _is_a_task(given: object) -> bool:
    return isinstance(given, Task | Action) or (isinstance(given, type) and issubclass(given, Task))
