"""Finding the tasks that could serve some goals from here, so that the rest need not be bound.

This is backward relevance analysis. A condition that holds, on a fact that no relevant action
changes, needs no achiever. A cheapest plan has only relevant steps, unless a need forces more.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from goap.agents.actions.task import Task
from goap.agents.actions.task_writers import TaskWriters
from goap.model import Action, Goal, State
from goap.model.conditions import Condition
from goap.model.places import AT
from goap.model.values import kind_of

_shape_of = attrgetter("shape")


class TaskRelevance:
    """`bind(task)` gives a task's actions, or None if it is lifted.

    The `claimed` facts may have less in them than `state` shows.
    """

    def __init__(
        self,
        writers: TaskWriters,
        bind: Callable[[Task], list[Action] | None],
        state: State,
        claimed: Container[str],
    ) -> None:
        self._writers, self._bind, self._state, self._claimed = writers, bind, state, claimed
        self._wanted: set[str] = set()
        self._held: set[str] = set()
        self._changed: set[str] = set()

    def tasks_for(self, goals: Sequence[Goal], needs: Iterable[str]) -> set[Task] | None:
        """None if any task might matter, or if the goals or their tasks involve one of `needs`."""
        for goal in goals:
            for conditions in goal.alternatives:
                self._require(conditions)
        relevant: set[Task] = set()
        followed: set[str] = set()
        beyond = {AT, *needs}
        while beyond.isdisjoint(self._wanted) and beyond.isdisjoint(self._held):
            # Sorted, as `targets` may draw random numbers. Setting `at` can spare a walk.
            facts = sorted({AT, *self._wanted, *self._held & self._changed} - followed)
            if not facts:
                return relevant if beyond.isdisjoint(self._changed - {AT}) else None
            followed.update(facts)
            for fact in facts:
                for task in self._writers.of(fact):
                    if task in relevant:
                        continue
                    if (actions := self._bind(task)) is None:
                        return None
                    if _any_sets(actions, fact):
                        relevant.add(task)
                        if not self._follow(actions):
                            return None
        return None

    def _follow(self, actions: list[Action]) -> bool:
        """Note what they need and change. False if that cannot be told."""
        for action in dict(zip(map(_shape_of, actions), actions, strict=True)).values():
            if action.template is not None or (reads := action.function_reads) is None:
                return False
            self._require(action.pre)
            self._wanted.update(reads)
            self._changed.update(action.effects)
        return True

    def _require(self, conditions: Mapping[str, Condition]) -> None:
        for fact, condition in conditions.items():
            value: Any = self._state[fact]
            holds = kind_of(value) is condition.kind and condition.holds(value)
            (self._held if holds and fact not in self._claimed else self._wanted).add(fact)


def _any_sets(actions: list[Action], fact: str) -> bool:
    """Other than by walking. A lifted action might set anything."""
    for action in actions:
        if action.template or (fact in action.effects and (fact != AT or action.place is None)):
            return True
    return False
