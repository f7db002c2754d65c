"""Execution monitoring: the plan that an agent is following, and whether it still works."""

from __future__ import annotations

import math
from itertools import takewhile

from goap.agents.deciding.step_runner import StepRunner
from goap.agents.deciding.task_set import TaskSet
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.runtime.events import ANY_FACT, OWN_ACTIONS, Topic
from goap.model import Goal, Plan, Step
from goap.model.problem import changes_made


class PlanMonitor:
    def __init__(self, goal: Goal, plan: Plan, beliefs: Beliefs, tasks: TaskSet) -> None:
        self._beliefs, self._tasks = beliefs, tasks
        self.goal, self.plan = goal, plan
        self._planned_tasks = tasks.binding.tasks
        self.done = 0
        """How many steps have finished."""
        self.is_in_doubt = False
        """Whether a step has only hoped, or the plan was long in coming, so it needs checking."""
        self.rests_on: set[Topic] = {OWN_ACTIONS, *goal.conditions}
        for step in plan.steps:
            reads = step.action.function_reads
            self.rests_on.update(step.action.pre, {ANY_FACT} if reads is None else reads)
            if step.target is not None:
                self.rests_on.add(step.target)

    @property
    def steps_left(self) -> tuple[Step, ...]:
        return self.plan.steps[self.done :]

    @property
    def last_set(self) -> tuple[str, ...]:
        """The facts that the last finished step set."""
        return tuple(self.plan.steps[self.done - 1].action.effects) if self.done else ()

    def is_broken_by(self, changes: set[Topic], running: StepRunner | None) -> bool:
        """Replay the rest of the plan, if it is in doubt or rests on something that changed."""
        in_doubt, self.is_in_doubt = self.is_in_doubt, False
        if not in_doubt and changes.isdisjoint(self.rests_on):
            return False
        return self.cost_left(running) == math.inf

    def is_beaten_by(self, other: Plan, running: StepRunner | None, margin: float) -> bool:
        """Whether `other` meets the same goal, and saves the share `margin` of the cost left."""
        if other.goal is None or other.goal.name != self.goal.name:
            return False
        if [step.action for step in other.steps] == [step.action for step in self.steps_left]:
            return False
        cost = PlanMonitor(self.goal, other, self._beliefs, self._tasks).cost_left(None)
        return cost < self.cost_left(running) * (1 - margin)

    def cost_left(self, running: StepRunner | None) -> float:
        """What meeting the goal would now cost. Infinite if the plan can no longer do it.

        A plan may go on to serve other goals. Those steps are neither counted nor required.
        """
        steps, cost = tuple(takewhile(self._is_available, self.steps_left)), 0.0
        if not steps:
            return math.inf
        problem = self._beliefs.problem([self.goal], self._tasks.actions_of(steps))
        state = problem.state
        if running is not None:
            action, steps = running.step.action, steps[1:]
            if not running.has_arrived:
                cost = action.cost_in(state) + problem.walk_time(None, action)
            else:
                cost = (running.step.cost - running.step.walk) * running.share_left
            state = state.updated(changes_made(action, state, problem.bounds, {}))
        for step in steps:
            if self.goal.is_met(state):
                break
            outcome = problem.successor(state, step.action)
            if outcome is None:
                return math.inf
            cost, state = cost + outcome[0].cost, outcome[1]
        return cost if self.goal.is_met(state) else math.inf

    def may_take(self, step: Step) -> bool:
        return self._is_available(step) and step.action.allows(self._beliefs.state)

    def _is_available(self, step: Step) -> bool:
        task = self._planned_tasks[step.name]
        return task in self._tasks and self._tasks.is_open(task, step.target)
