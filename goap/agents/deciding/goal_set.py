"""An agent's goals, and the order in which it wants them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from goap.agents.actions.definitions import definitions_of, is_withdrawn
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.knowledge.inventory import Inventory
from goap.agents.runtime.events import Topic
from goap.errors import ModelError, did_you_mean
from goap.model import Goal, State

_priority_of, _goal_of = attrgetter("priority"), itemgetter(0)


class Ranked(NamedTuple):
    """A goal and its priority now. A sub-goal has that of `root`, the goal that it serves."""

    goal: Goal
    priority: float
    root: Goal | None

    def outranks(self, current: Ranked, margin: float) -> bool:
        """Whether this goal, which ranks ahead of `current`, is worth dropping it for."""
        if self.root is None or current.root is None or self.root is current.root:
            return True
        # Fixed priorities cannot oscillate, so they need no margin.
        varies = callable(self.root.priority) or callable(current.root.priority)
        return self.priority > current.priority + (margin * abs(current.priority) if varies else 0)


class GoalSet:
    """`agent.goals`: goals by name, which can be added, replaced and removed at any time."""

    def __init__(
        self,
        owner: str,
        *,
        current: Callable[[], Goal | None],
        on_change: Callable[[str], None],
        judge: Callable[[Goal], tuple[bool, set[Topic]]],
    ) -> None:
        self._owner, self._current, self._on_change = owner, current, on_change
        self._judge = judge  # of a lifted goal: whether it is met, and what could change that
        self._goals: dict[str, Goal] = {}
        self._pushed: dict[str, tuple[Goal, str | None]] = {}
        self._before: dict[str, dict[str, Any]] = {}

    def add(self, goal: Goal) -> Goal:
        """Add a goal, in place of any with the same name."""
        if (source := definitions_of(goal)) is not None:
            goal = _checked(source.give_to(self, goal))
            if is_withdrawn(goal):
                return goal
        if self._goals.get(_checked(goal).name) == goal:
            return self._goals[goal.name]
        self._pushed.pop(goal.name, None)
        self._goals[goal.name] = goal
        self._on_change(goal.name)
        return goal

    def push(self, goal: Goal, *, ahead_of: Goal | str | None = None) -> Goal:
        """Put a sub-goal ahead of another goal until it is met, sharing that goal's priority.

        By default that is the current goal, or every goal if there is no current one.
        """
        if _checked(goal).name in self._goals:
            raise ModelError(f"agent {self._owner!r} already has a goal {goal.name!r}")
        current = self._current()
        if ahead_of is None and current is not None and current.name in self:
            ahead_of = current
        root = None if ahead_of is None else self[_name_of(ahead_of)].name
        if root in self._pushed:
            root = self._pushed[root][1]
        self._pushed[goal.name] = (goal, root)
        self._on_change(goal.name)
        return goal

    def remove(self, goal: Goal | str) -> None:
        """Remove a goal, and any sub-goals pushed ahead of it."""
        name = self[_name_of(goal)].name
        self._goals.pop(name, None)
        self._before.pop(name, None)
        self._forget_pushed(name)
        self._on_change(name)

    def __getitem__(self, name: str) -> Goal:
        if name in self._pushed:
            return self._pushed[name][0]
        if name not in self._goals:
            hint = did_you_mean(name, self._goals)
            raise ModelError(f"agent {self._owner!r} has no goal {name!r}{hint}")
        return self._goals[name]

    def __contains__(self, goal: object) -> bool:
        name = goal.name if isinstance(goal, Goal) else goal
        return name in self._goals or name in self._pushed

    def __iter__(self) -> Iterator[Goal]:
        return iter((*map(_goal_of, self._pushed.values()), *self._goals.values()))

    def __len__(self) -> int:
        return len(self._goals) + len(self._pushed)

    def _forget_pushed(self, name: str) -> None:
        self._pushed = {
            key: entry for key, entry in self._pushed.items() if name not in (key, entry[1])
        }

    def is_met(self, goal: Goal, state: State) -> bool:
        return goal.is_met(state) if goal.template is None else self._judge(goal)[0]

    def ranked(
        self,
        state: State,
        current: Goal | None,
        read: set[Any] | None = None,
        judged: State | None = None,
    ) -> list[Ranked]:
        """The wanted goals that are unmet or `current`, most urgent first. Changes nothing.

        What a lifted goal rests on is added to `read`. Other goals' conditions are tested on
        `judged`, which may be a second view of `state`.
        """
        judged = state if judged is None else judged

        def is_due(goal: Goal) -> bool:
            if goal.template is None:
                return goal is current or not goal.is_met(judged)
            is_met, topics = self._judge(goal)
            if read is not None:
                read.update(topics)
            return goal is current or not is_met

        roots = [
            Ranked(goal, goal.priority_in(state), goal)
            for goal in self._goals.values()
            if goal.is_wanted(state) and is_due(goal)
        ]
        roots.sort(key=_priority_of, reverse=True)
        if not self._pushed:
            return roots
        pushed = [
            (goal, root)
            for goal, root in reversed(self._pushed.values())
            if goal.is_wanted(state) and is_due(goal)
        ]
        ranked = [Ranked(goal, math.inf, None) for goal, root in pushed if root is None]
        for entry in roots:
            ranked += [
                entry._replace(goal=goal) for goal, root in pushed if root == entry.goal.name
            ]
            ranked.append(entry)
        return ranked

    def take_up(self, goal: Goal, beliefs: Beliefs) -> None:
        """Note what a repeating goal's facts were, for `close` to put back."""
        if goal.repeat and goal.name not in self._before:
            self._before[goal.name] = {f: beliefs.holder_of(f).get(f) for f in goal.facts}

    def met_in_passing(self, state: State, current: Goal | None) -> list[Goal]:
        """Sub-goals and repeating goals that are met, though the agent was not pursuing them."""
        met = []
        for goal, _ in self._pushed.values():
            if goal is not current and self.is_met(goal, state):
                met.append(goal)
        for goal in self._goals.values():
            if goal.repeat and goal is not current and not goal.template and goal.is_met(state):
                met.append(goal)
        return met

    def close(
        self,
        goal: Goal,
        last_set: Iterable[str],
        beliefs: Beliefs,
        inventory: Inventory,
        *,
        was_lifted: bool = False,
    ) -> None:
        """Put a met goal away. A repeating one is made unmet, by undoing what last met it.

        One that `was_lifted` repeats by going on to another entity, so undoes no shared fact.
        """
        if self._pushed:
            self._forget_pushed(goal.name)
            beliefs.goals_changed()
        if not goal.repeat or goal.template:
            return
        before = self._before.pop(goal.name, {})
        last_set = tuple(last_set)
        for met in [each for each in goal.split() if each is goal or each.is_met(beliefs.state)]:
            for fact in [fact for fact in last_set if fact in met.conditions] or met.conditions:
                is_kept = was_lifted and fact not in beliefs.own
                if not is_kept and not _is_quantity(fact, met, beliefs, inventory):
                    cleared = beliefs.state.kinds.default(fact)
                    beliefs.holder_of(fact)[fact] = (
                        cleared if before.get(fact) is None else before[fact]
                    )


def _is_quantity(fact: str, goal: Goal, beliefs: Beliefs, inventory: Inventory) -> bool:
    """Whether `fact` counts something real, which repeating a goal must not take away."""
    return (
        inventory.shows_as(fact)
        or any(need.fact == fact for need in beliefs.needs())
        or (fact in beliefs.shared and goal.conditions[fact].kind is float)
    )


def _name_of(goal: Goal | str) -> str:
    return goal if isinstance(goal, str) else goal.name


def _checked(goal: Goal) -> Goal:
    if not isinstance(goal, Goal):
        raise ModelError(f"an agent's goals must be Goal objects, not {goal!r}")
    return goal
