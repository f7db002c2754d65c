"""Which of some tasks may set a fact, as far as can be told with no target bound."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from operator import attrgetter
from typing import Any, NamedTuple

from goap.agents.actions.grounding import (
    check_claims_without_target,
    declared_effects,
    lifted_action,
    without_target,
)
from goap.agents.actions.recent import Recent
from goap.agents.actions.task import Task, holding_fact
from goap.memoised import memoised
from goap.model import Action, ActionSet
from goap.model.parameters import ends_of, placeholders
from goap.model.values import Kinds

_MOST_FACTS = 256  # a limit on memory, not measured
_ANY_FACT = "{any}"
_tables_of = attrgetter("pre", "effects", "hopes", "until", "sets_only", "keeps")


class _Summary(NamedTuple):
    """What can be told of one task with no target bound."""

    tables: tuple[object, ...]
    """Copies of those that the rest was read from."""
    facts: list[str]
    ends: list[tuple[str, str]]
    """Of the facts with placeholders, the text before and after those."""
    action: Action | None
    """None if it is lifted."""


class TaskWriters:
    """`of(fact)` gives the tasks. Raises `ModelError` if they disagree on a fact's kind."""

    def __init__(self, tasks: Sequence[Task], summaries: Sequence[_Summary]) -> None:
        self._tasks = tasks
        self._by_fact: dict[str, list[int]] = {}
        self._by_ends: dict[tuple[str, str], list[int]] = {}
        for number, summary in enumerate(summaries):
            for fact in summary.facts:
                self._by_fact.setdefault(fact, []).append(number)
            for ends in summary.ends:
                self._by_ends.setdefault(ends, []).append(number)
        self.tables = [summary.tables for summary in summaries]
        self.of = memoised(self._find, _MOST_FACTS)
        kinds = self._kinds = ActionSet(s.action for s in summaries if s.action).lookup.kinds
        self.nullable = frozenset(fact for fact in kinds.uses if kinds.default(fact) is None)
        """The facts that read as None when absent, but only if a task that names them is bound."""

    def check_kinds(self, facts: Mapping[str, Any]) -> None:
        """Raise `ModelError` if a fact is not of the kind that the tasks take it for."""
        used = {fact: facts[fact] for fact in self._kinds.uses if fact in facts}
        Kinds(self._kinds).note_values(used, "the facts")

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
        self._summaries: Recent[_Summary] = Recent(1024)  # so that one new task costs little

    def make_room_for(self, agents: int) -> None:
        """Each may have tasks of its own."""
        self._known.size = max(self._known.size, agents)

    def of(self, tasks: tuple[Task, ...]) -> TaskWriters:
        known = self._known[tasks]
        if known is None or known.tables != list(map(_tables_of, tasks)):
            known = self._known.put(tasks, TaskWriters(tasks, [*map(self._summary_of, tasks)]))
        return known

    def _summary_of(self, task: Task) -> _Summary:
        known = self._summaries[task]
        if known is None or known.tables != _tables_of(task):
            known = self._summaries.put(task, _summarised(task))
        return known


def _summarised(task: Task) -> _Summary:
    facts, ends = [], []
    for name in _names_written(task):
        if placeholders(name):
            ends.append(ends_of(name))
        else:
            facts.append(name)
    action = None if lifted_action(task, has_target=True) else without_target(task)
    is_known_in_full = not any(map(callable, _tables_of(task)))
    if action and is_known_in_full and task.target is None and (task.reserves or task.keeps):
        check_claims_without_target(task, action)
    return _Summary(tuple(map(_copied, _tables_of(task))), facts, ends, action)


def _copied(table: object) -> object:
    return table if callable(table) else copy(table)


def _names_written(task: Task) -> Iterator[str]:
    if task.keeps is not None:
        yield holding_fact(task.keeps)
    effects = task.effects if (declared := declared_effects(task)) is None else declared
    for table in (effects, task.hopes, task.until):
        yield from (_ANY_FACT,) if callable(table) else table
