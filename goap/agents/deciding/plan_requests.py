"""Putting an agent's goals to its planner, and keeping what the answer showed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from goap.agents.deciding.goal_set import Ranked
from goap.agents.deciding.task_set import TaskSet
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.runtime.events import Topic
from goap.agents.runtime.planning_budget import PlanningBudget, PlanRequest
from goap.errors import ModelError
from goap.model import Goal, NoPlan, Plan, Reason
from goap.planners import Planner

_ABOVE_ALL = 1e200  # the priority of a sub-goal pushed ahead of every goal, as a finite number


class PlanRequests:
    """`on_answer` is called when a search that had to wait for the shared `budget` ends."""

    def __init__(
        self,
        beliefs: Beliefs,
        tasks: TaskSet,
        budget: PlanningBudget | None,
        *,
        record: Callable[..., None],
        on_answer: Callable[[], None],
    ) -> None:
        self._beliefs, self._tasks, self._budget = beliefs, tasks, budget
        self._record, self._on_answer = record, on_answer
        self._tried: list[Goal] = []
        self.pending: PlanRequest | None = None
        self.blocked: dict[str, NoPlan] = {}
        """The goals for which there was no plan."""
        self.cheapening_topics: set[Topic] = set()
        """The changes that could cheapen the goal that was planned for."""
        self.unblocking_topics: set[Topic] = set()
        """The changes that could open a way to a goal ahead of it."""

    def ask(self, planner: Planner, ranked: Sequence[Ranked]) -> Plan | NoPlan | None:
        """Plan for the first goal that has a plan. None means that the search is `pending`."""
        goals = self._tried = []
        floor = -math.inf
        for entry in reversed(ranked):  # a priority below a later one's would lose the order
            floor = max(floor, min(entry.priority, _ABOVE_ALL))
            goals.insert(0, entry.goal.settled(floor))
        if not goals:
            return self._noted(Plan(()))
        self._tasks.binding = self._tasks.bind()
        problem = self._beliefs.problem(goals, self._tasks.binding.actions)
        if self._budget is None:
            return self._noted(planner.plan(problem))
        self.pending = PlanRequest(planner, problem, self._on_answer)
        self._watch_for(None)  # any of the goals may turn out to have no plan
        self._budget.submit(self.pending)
        return None

    def take_answer(self) -> Plan | NoPlan:
        """The result of the pending search, which must have ended."""
        assert self.pending is not None
        found, self.pending = self.pending.answer(), None
        return self._noted(found)

    def cancel(self) -> None:
        if self.pending is not None:
            self.pending.cancel()
            self.pending = None

    def _noted(self, found: Plan | NoPlan) -> Plan | NoPlan:
        if not isinstance(found, Plan | NoPlan):
            raise ModelError(f"its planner must return a Plan or a NoPlan, not {found!r}")
        self._watch_for(found.goal if found else None)
        self._record_blocked(found)
        return found

    def _watch_for(self, planned: Goal | None) -> None:
        self.cheapening_topics, self.unblocking_topics = set(), set()
        for goal in self._tried:
            if planned is not None and goal.name == planned.name:
                self.cheapening_topics = self._tasks.topics(goal)
                break
            self.unblocking_topics |= self._tasks.topics(goal)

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
                self._record("no_plan", goal=goal.name, reason=failure.reason.value)
