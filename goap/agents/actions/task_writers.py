"""Which of some tasks may set a fact, as far as can be told with no target bound."""

from collections.abc import Sequence
from copy import copy
from operator import attrgetter

from goap.agents.actions.grounding import lifted_action, without_target
from goap.agents.actions.recent import Recent
from goap.agents.actions.task import Task, holding_fact
from goap.memoised import memoised
from goap.model import ActionSet
from goap.model.parameters import placeholders

_MOST_FACTS = 256  # a limit on memory, not measured
_tables_of = attrgetter("pre", "effects", "hopes", "until", "writes", "keeps")


class TaskWriters:
    """`of(fact)` gives the tasks. Raises `ModelError` if they disagree on a fact's kind."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self._tasks = tasks
        self.tables = [tuple(map(_copied, _tables_of(task))) for task in tasks]
        self.of = memoised(self._find, _MOST_FACTS)
        plain = [task for task in tasks if lifted_action(task, has_target=True) is None]
        kinds = ActionSet(map(without_target, plain)).lookup.kinds
        self.nullable = frozenset(fact for fact in kinds.uses if kinds.default(fact) is None)
        """The facts that read as None when absent, but only if a task that names them is bound."""

    def _find(self, fact: str) -> list[Task]:
        return [task for task in self._tasks if _may_write(task, fact)]


class WritersCache:
    """Shared by a world's agents, as many have the same tasks."""

    def __init__(self) -> None:
        self._known: Recent[TaskWriters] = Recent(64)  # a plain choice: sorts of agent

    def of(self, tasks: tuple[Task, ...]) -> TaskWriters:
        known = self._known[tasks]
        if known is None or known.tables != list(map(_tables_of, tasks)):
            known = self._known.put(tasks, TaskWriters(tasks))
        return known


def _copied(table: object) -> object:
    return table if callable(table) else copy(table)


def _may_write(task: Task, fact: str) -> bool:
    if task.keeps is not None and fact == holding_fact(task.keeps):
        return True
    effects = task.writes if callable(task.effects) and task.writes is not None else task.effects
    return any(
        callable(table) or any(_may_stand_for(name, fact) for name in table)
        for table in (effects, task.hopes, task.until)
    )


def _may_stand_for(name: str, fact: str) -> bool:
    if not placeholders(name):
        return name == fact
    return fact.startswith(name[: name.index("{")]) and fact.endswith(name[name.rindex("}") + 1 :])
