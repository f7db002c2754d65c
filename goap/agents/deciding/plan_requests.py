"""Putting an agent's goals to its planner, and keeping what the answer showed."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from goap.agents.deciding.goal_set import Ranked
from goap.agents.runtime.events import Topic
from goap.agents.runtime.planning_budget import Request
from goap.errors import ModelError
from goap.model import Goal, NoPlan, Plan, Reason

if TYPE_CHECKING:
    from goap.agents.agent import Agent

Answered: TypeAlias = Callable[[Plan | NoPlan], None]

_ABOVE_ALL = 1e200  # the priority of a sub-goal pushed ahead of every goal, as a finite number


class Waiting(NamedTuple):
    """A plan that has been asked for under a shared budget, and what to do when it comes."""

    request: Request
    then: Answered
    why: str


class Consultation:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._tried: list[Goal] = []
        self.waiting: Waiting | None = None
        self.blocked: dict[str, NoPlan] = {}
        """The goals for which there was no plan."""
        self.cheaper_topics: set[Topic] = set()
        """The changes that could cheapen the goal that was planned for."""
        self.unblocking_topics: set[Topic] = set()
        """The changes that could open a way to a goal ahead of it."""

    def ask(self, line: list[Ranked], then: Answered, why: str) -> None:
        """Plan for the first goal in `line` that has a plan.

        `then` gets the result at once or, under a shared budget, is left `waiting` for it.
        """
        agent = self._agent
        goals = self._tried = []
        floor = -math.inf
        for entry in reversed(line):  # no priority may fall below a later one's, or order is lost
            floor = max(floor, min(entry.priority, _ABOVE_ALL))
            goals.insert(0, entry.goal.settled(floor))
        if not goals:
            self.deliver(Plan(()), then)
            return
        problem = agent._beliefs.problem(goals, agent.actions._bind())
        if agent.world._rationing is None:
            self.deliver(agent.planner.plan(problem), then)
        else:
            self.waiting = Waiting(Request(agent.planner, problem, agent._mind.wake), then, why)
            self._watch_for(None)  # any of the goals may turn out to have no plan
            agent.world._rationing.submit(self.waiting.request)

    def deliver(self, found: Plan | NoPlan, then: Answered) -> None:
        self.waiting = None
        if not isinstance(found, Plan | NoPlan):
            raise ModelError(f"its planner must return a Plan or a NoPlan, not {found!r}")
        self._watch_for(found.goal if found else None)
        self._record_blocked(found)
        then(found)

    def _watch_for(self, planned: Goal | None) -> None:
        self.cheaper_topics, self.unblocking_topics = set(), set()
        for goal in self._tried:
            if planned is not None and goal.name == planned.name:
                self.cheaper_topics = self._agent.actions._topics(goal)
                break
            self.unblocking_topics |= self._agent.actions._topics(goal)

    def _record_blocked(self, found: Plan | NoPlan) -> None:
        """Note the goals that the planner passed over, and trace those that are news."""
        before, self.blocked = self.blocked, {}
        reported = {failure.goal.name: failure for failure in found.failures if failure.goal}
        for goal in self._tried:
            if found and (found.goal is None or goal.name == found.goal.name):
                break
            reason = found.reason if isinstance(found, NoPlan) else Reason.GAVE_UP
            failure = self.blocked[goal.name] = reported.get(goal.name, NoPlan(reason, goal))
            if goal.name not in before:
                self._agent.record("no_plan", goal=goal.name, reason=failure.reason.value)
