"""The plan that an agent is following, and whether it still works."""

from __future__ import annotations

import math
from itertools import takewhile
from typing import TYPE_CHECKING

from goap.agents.deciding.step_runner import RunningStep
from goap.agents.runtime.events import Occasion, Topic
from goap.model import Goal, Plan, Step
from goap.model.problem import changes_made

if TYPE_CHECKING:
    from goap.agents.agent import Agent


class Intention:
    def __init__(self, agent: Agent, goal: Goal, plan: Plan) -> None:
        self._agent = agent
        self.goal, self.plan = goal, plan
        self._tasks = agent.actions._bound_tasks
        self.done = 0
        """How many steps have finished."""
        self.is_in_doubt = False
        """Whether a step has only hoped, or the plan was long in coming, so it needs checking."""
        self.rests_on: set[Topic] = {Occasion.ACTIONS, *goal.conditions}
        for step in plan.steps:
            reads = step.action.function_reads
            self.rests_on.update(step.action.pre, {Occasion.ANY_FACT} if reads is None else reads)
            if step.target is not None:
                self.rests_on.add(step.target)

    @property
    def steps_left(self) -> tuple[Step, ...]:
        return self.plan.steps[self.done :]

    @property
    def last_set(self) -> tuple[str, ...]:
        """The facts that the last finished step set."""
        return tuple(self.plan.steps[self.done - 1].action.effects) if self.done else ()

    def cost_left(self, running: RunningStep | None) -> float:
        """What meeting the goal would now cost. Infinite if the plan can no longer do it.

        A plan may go on to serve other goals. Those steps are neither counted nor required.
        """
        agent, steps, cost = self._agent, self.steps_left, 0.0
        steps = tuple(takewhile(self._is_available, steps))
        if not steps:
            return math.inf
        problem = agent._beliefs.problem(
            [self.goal], agent.world._catalogue.action_set([s.action for s in steps])
        )
        state = problem.state
        if running is not None:
            action, steps = running.step.action, steps[1:]
            if running.arrived_at is None:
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
        return self._is_available(step) and step.action.allows(self._agent._beliefs.state)

    def _is_available(self, step: Step) -> bool:
        actions, task = self._agent.actions, self._tasks[step.name]
        return task in actions and actions._is_open(task, step.target)
