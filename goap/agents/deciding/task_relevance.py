"""Finding the tasks that could serve some goals from here, so that the rest need not be bound.

This is backward relevance analysis. A condition that holds, on a fact that no relevant action
changes, needs no achiever. A cheapest plan has only relevant steps, unless a need forces more.
"""

from collections.abc import Callable, Container, Mapping, Sequence, Set

from goap.agents.actions.task import Task
from goap.agents.actions.task_writers import TaskWriters
from goap.model import Action, Goal, State
from goap.model.conditions import Condition
from goap.model.places import AT
from goap.model.values import kind_of

MOST_FACTS = 32
"""Of those to find writers for. With more, few tasks would be spared. A plain choice."""


class TaskRelevance:
    """`bind(task)` gives a task's actions, or None if they cannot be told.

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
        self._wanted = [AT]  # as setting it can spare a walk
        """The facts whose writers are relevant, in the order found."""
        self.considered: dict[Task, None] = {}
        """The tasks whose actions it has asked for."""
        self._required: set[str] = set()
        self._changed: set[str] = set()

    def tasks_for(self, goals: Sequence[Goal], levels: Set[str]) -> set[Task] | None:
        """None if any task might matter, or if the goals or their tasks involve a need's level."""
        for goal in goals:
            for conditions in goal.alternatives:
                self._require(conditions)
        relevant: set[Task] = set()
        for fact in self._wanted:  # which grows
            if fact in levels or len(self._wanted) > MOST_FACTS:
                return None
            for task in self._writers.of(fact):
                if task in relevant:
                    continue
                self.considered[task] = None
                if (actions := self._bind(task)) is None:
                    return None
                if _any_sets(actions, fact):
                    if fact == AT:  # only a task aimed at the place can tell where that is
                        return None
                    relevant.add(task)
                    if not self._follow(actions):
                        return None
        if AT in self._required or not levels.isdisjoint(self._required | self._changed):
            return None
        return relevant

    def _follow(self, actions: list[Action]) -> bool:
        """Note what they need and change. False if that cannot be told."""
        shape = None
        for action in actions:
            if action.shape is shape:
                continue
            shape, reads = action.shape, action.function_reads
            if action.template is not None or reads is None:
                return False
            self._changed.update(action.effects)
            self._require(action.pre)
            for fact in filter(self._required.__contains__, action.effects):
                self._want(fact)
            for fact in sorted(reads):
                self._required.add(fact)
                self._want(fact)
        return True

    def _require(self, conditions: Mapping[str, Condition]) -> None:
        for fact, condition in conditions.items():
            self._required.add(fact)
            if fact not in self._wanted and not self._stays_met(fact, condition):
                self._want(fact)

    def _want(self, fact: str) -> None:
        if len(self._wanted) <= MOST_FACTS and fact not in self._wanted:
            self._wanted.append(fact)

    def _stays_met(self, fact: str, condition: Condition) -> bool:
        if fact in self._changed or fact in self._claimed:
            return False
        value = self._state[fact]
        return kind_of(value) is condition.kind and condition.holds(value)


def _any_sets(actions: list[Action], fact: str) -> bool:
    """Other than by walking. A lifted action might set anything."""
    for action in actions:
        if action.template or (fact in action.effects and (fact != AT or action.place is None)):
            return True
    return False
