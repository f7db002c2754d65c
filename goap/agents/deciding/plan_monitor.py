"""Execution monitoring: the plan that an agent is following, and whether it still works."""

from __future__ import annotations

import math
from collections.abc import Container
from typing import Any

import attrs

from goap.agents.deciding.context import StepContext
from goap.agents.deciding.step_runner import StepRunner
from goap.agents.runtime.events import ANY_FACT, OWN_ACTIONS, Topic
from goap.model import Action, Goal, Plan, Step
from goap.model.callbacks import blame
from goap.model.effects import Add, Assign
from goap.model.problem import changes_made


class PlanMonitor:
    def __init__(self, goal: Goal, plan: Plan, context: StepContext) -> None:
        self._context, self._beliefs, self._tasks = context, context.beliefs, context.tasks
        self._start, self._speed = context.body.position, context.body.speed()
        self._mirror = context.runtime.mirror
        self.goal, self.plan = goal, plan
        self.task_of = self._tasks.binding.task_of
        self.aim = goal if goal.template is None or plan.goal is None else plan.goal
        """The goal or, if that is lifted, the ground part of it that this plan is for."""
        self.vanished: dict[str, Any] = {}
        """What its steps set on entities that their hooks then removed."""
        self.done = 0
        """How many steps have finished."""
        self.is_in_doubt = False
        """Whether a step has only hoped, or the plan was long in coming, so it needs checking."""
        self.rests_on: set[Topic] = {OWN_ACTIONS, *self.aim.facts}
        for step in plan.steps:
            reads = step.action.function_reads
            facts = (ANY_FACT,) if reads is None else reads
            self.rests_on.update(step.action.pre, facts, step.action.entities)
        door_facts = self._tasks.targets.door_facts
        if door_facts and any(step.target is not None for step in plan.steps):
            self.rests_on.update(door_facts)
        draws = [self._drawn_by(step) for step in plan.steps]
        self._draws = draws if any(draws) else []

    def _drawn_by(self, step: Step) -> dict[str, tuple[float, bool]]:
        """The step's change to each shared number, and whether it counts on what it takes."""
        action, draws = step.action, {}
        for fact, effect in action.effects.items():
            if isinstance(effect, Add) and self._beliefs.holder_of(fact) is self._beliefs.shared:
                is_shared_out = self.task_of(step).reserves or self._mirror.owner_of(fact)
                is_needed = fact in action.pre and action.pre[fact].low > -math.inf
                draws[fact] = effect.amount, bool(is_shared_out and is_needed)
        return draws

    @property
    def amounts_needed(self) -> dict[str, float]:
        """For each shared number, how far below its present value the rest of the plan takes it."""
        needed: dict[str, float] = {}
        taken: dict[str, float] = {}
        for draws in self._draws[self.done :]:
            for fact, (amount, is_counted_on) in draws.items():
                taken[fact] = taken.get(fact, 0) - amount
                if is_counted_on and taken[fact] > needed.get(fact, 0):
                    needed[fact] = taken[fact]
        return needed

    def is_met(self) -> bool:
        return self.aim.is_met(self._beliefs.state_with(self.vanished))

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
        return self.cost_left(running, asking_about=changes) == math.inf

    def still_works(self, running: StepRunner | None) -> bool:
        return self.cost_left(running, asking_about=self.rests_on) < math.inf

    def is_beaten_by(self, other: Plan, running: StepRunner | None, margin: float) -> bool:
        """Whether `other` meets the same goal, and saves the share `margin` of the cost left."""
        if other.goal is None or other.goal.name != self.goal.name:
            return False
        if [step.action for step in other.steps] == [step.action for step in self.steps_left]:
            return False
        cost = PlanMonitor(self.goal, other, self._context).cost_left(None)
        return cost < self.cost_left(running) * (1 - margin)

    def cost_left(
        self, running: StepRunner | None, *, asking_about: Container[Topic] = ()
    ) -> float:
        """What meeting the goal would now cost. Infinite if the plan can no longer do it.

        A plan may go on to serve other goals. Those steps are neither counted nor required.
        The tasks are asked whether they still offer the targets in `asking_about`.
        """
        actions = self._actions_left(running, asking_about)
        if not actions:
            return math.inf
        # A walk under way waits while the agent is rooted, so that does not break the plan.
        speed = self._context.body.speed() or (self._speed if running is not None else 0)
        problem = self._beliefs.problem(
            [self.aim], self._tasks.action_set(actions), speed=speed, may_guess=True
        )
        state, cost = problem.state, 0.0
        if running is not None:
            action = actions.pop(0)
            if running.has_arrived:
                cost = (running.step.cost - running.step.walk) * running.share_left
            elif problem.doors is not None:
                walk, moved = problem.walk_in(state, action)
                cost, state = action.cost_in(state) + walk, state.overlaid(moved)
            else:
                cost = action.cost_in(state) + problem.walk_time(None, action)
            state = state.updated(changes_made(action, state, problem.bounds, {}))
        for action in actions:
            if self.aim.is_met(state):
                break
            outcome = problem.successor(state, action)
            if outcome is None:
                return math.inf
            cost, state = cost + outcome[0].cost, outcome[1]
        return cost if self.aim.is_met(state) else math.inf

    def next_step(self) -> Step | None:
        """The next step as it is now computed, or None if it may not start."""
        step = self.plan.steps[self.done]
        # Even a new plan's offer may be stale: its search may have taken time, and hooks have run.
        action = self._action_now(step, asks=True)
        if action is None:
            return None
        if not action.allows(self._beliefs.state):
            if len(self.steps_left) == 1 or not self._is_a_wait_that_is_over(step, action):
                return None
            self.done += 1
            return self.next_step()
        if action is step.action or action == step.action:
            return step
        return None if self.cost_left(None) == math.inf else attrs.evolve(step, action=action)

    def _is_a_wait_that_is_over(self, step: Step, action: Action) -> bool:
        """All that it was to bring about has come early, so the rest of the plan stands."""
        if not (self.task_of(step).until and action.effects and action == step.action):
            return False
        return len(self.facts_as_set_by(action)) == len(action.effects)

    def facts_as_set_by(self, action: Action) -> list[str]:
        """The facts that now have just the value that the action assigns."""
        state, effects = self._beliefs.state, action.effects.items()
        return [fact for fact, e in effects if isinstance(e, Assign) and state[fact] == e.value]

    def _actions_left(self, running: StepRunner | None, asking: Container[Topic]) -> list[Action]:
        """As they are now computed, up to the first that is no longer available."""
        actions: list[Action] = []
        for step in self.steps_left:
            is_running = running is not None and not actions  # it checks its own target
            action = self._action_now(step, asks=not is_running and step.target in asking)
            if action is None:
                break
            actions.append(action)
        return actions

    def _action_now(self, step: Step, *, asks: bool) -> Action | None:
        tasks, task = self._tasks, self.task_of(step)
        targets, target = tasks.targets, step.target
        if not tasks.has(task):
            return None
        for entity in step.action.entities:
            is_claimed = task.reserves or entity is target
            if entity.removed or (is_claimed and not targets.is_open(task, entity)):
                return None
        try:
            if asks and not targets.offers(task, target, self._start):
                return None
            return tasks.as_now(task, step.action)
        except Exception as error:
            raise blame(error, f"action {task.name!r}") from error
