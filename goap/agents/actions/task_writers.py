"""Which of some tasks may set a fact, as far as can be told with no target bound."""

from collections.abc import Iterator, Sequence
from copy import copy
from operator import attrgetter

from goap.agents.actions.grounding import lifted_action, without_target
from goap.agents.actions.recent import Recent
from goap.agents.actions.task import Task, holding_fact
from goap.memoised import memoised
from goap.model import ActionSet
from goap.model.parameters import placeholders

_MOST_FACTS = 256  # a limit on memory, not measured
_ANY_FACT = "{any}"
_tables_of = attrgetter("pre", "effects", "hopes", "until", "writes", "keeps")


class TaskWriters:
    """`of(fact)` gives the tasks. Raises `ModelError` if they disagree on a fact's kind."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self._tasks = tasks
        self._by_fact: dict[str, list[int]] = {}
        self._by_ends: dict[tuple[str, str], list[int]] = {}  # round the placeholders of a fact
        for number, task in enumerate(tasks):
            for name in _names_written(task):
                if placeholders(name):
                    ends = name[: name.index("{")], name[name.rindex("}") + 1 :]
                    self._by_ends.setdefault(ends, []).append(number)
                else:
                    self._by_fact.setdefault(name, []).append(number)
        self.tables = [tuple(map(_copied, _tables_of(task))) for task in tasks]
        self.of = memoised(self._find, _MOST_FACTS)
        plain = [task for task in tasks if lifted_action(task, has_target=True) is None]
        kinds = ActionSet(map(without_target, plain)).lookup.kinds
        self.nullable = frozenset(fact for fact in kinds.uses if kinds.default(fact) is None)
        """The facts that read as None when absent, but only if a task that names them is bound."""

    def _find(self, fact: str) -> list[Task]:
        numbers = set(self._by_fact.get(fact, ()))
        for (start, end), lifted in self._by_ends.items():
            if fact.startswith(start) and fact.endswith(end):
                numbers.update(lifted)
        return [self._tasks[number] for number in sorted(numbers)]


class WritersCache:
    """Shared by a world's agents, as many have the same tasks."""

    def __init__(self) -> None:
        self._known: Recent[TaskWriters] = Recent(64)  # a plain choice: sorts of agent

    def make_room_for(self, agents: int) -> None:
        """Each may have tasks of its own."""
        self._known.size = max(self._known.size, agents)

    def of(self, tasks: tuple[Task, ...]) -> TaskWriters:
        known = self._known[tasks]
        if known is None or known.tables != list(map(_tables_of, tasks)):
            known = self._known.put(tasks, TaskWriters(tasks))
        return known


def _copied(table: object) -> object:
    return table if callable(table) else copy(table)


def _names_written(task: Task) -> Iterator[str]:
    if task.keeps is not None:
        yield holding_fact(task.keeps)
    effects = task.writes if callable(task.effects) and task.writes is not None else task.effects
    for table in (effects, task.hopes, task.until):
        yield from (_ANY_FACT,) if callable(table) else table
