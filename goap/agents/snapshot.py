"""An agent as inspectors see it: a copy of one moment, and a live view of the rest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import attrs

from goap.agents.deciding.context import StepContext
from goap.agents.deciding.controller import Controller
from goap.agents.deciding.goal_set import GoalSet
from goap.agents.deciding.no_plan_causes import Blockage, NoPlanCauses
from goap.agents.deciding.plan_monitor import PlanMonitor
from goap.agents.entity import Entity
from goap.agents.knowledge.experience import Estimate
from goap.errors import GoapError
from goap.model import Goal, NoPlan, Point, Problem, Reason, State, Step
from goap.model.bounds import Bounds


@attrs.frozen
class GoalSnapshot:
    """`priority` is None unless the goal is wanted and unmet.

    With no plan, `reason` is how the search ended, and `cause` names the fact that blocks it now.
    """

    name: str
    status: Literal["active", "waiting", "no plan", "met", "not wanted"]
    priority: float | None = None
    reason: Reason | None = None
    cause: str | None = None


@attrs.frozen
class Snapshot:
    """`goals` are ranked. `steps` is the whole plan, of which `done` steps have finished."""

    name: str
    position: Point
    path: tuple[Point, ...]
    goals: tuple[GoalSnapshot, ...]
    goal: str | None
    steps: tuple[Step, ...]
    done: int
    phase: Literal["walking", "acting", "waiting", "idle"]
    progress: float
    why: str
    facts: Mapping[str, Any]
    inventory: Mapping[str, Any]
    is_paused: bool = False
    learned: Mapping[str, Estimate] = attrs.Factory(dict)


@attrs.frozen
class Introspection:
    """A live view of an agent's decisions, for explaining them. Nothing here changes the run."""

    _controller: Controller
    _goals: GoalSet
    _context: StepContext

    @property
    def state(self) -> State:
        return self._context.beliefs.state

    @property
    def bounds(self) -> Bounds:
        return self._context.beliefs.bounds

    @property
    def plan(self) -> PlanMonitor | None:
        return self._controller.plan

    def problem(self, goals: Sequence[Goal]) -> Problem:
        """What the planner would be asked, were the agent to plan for `goals` now."""
        binding = self._context.tasks.bind(self._context.beliefs, goals)
        return self._context.beliefs.problem(binding.goals, binding.actions)

    def last_problem(self, goals: Sequence[Goal]) -> Problem:
        """From here and now, with ground `goals` and the actions that it last planned with."""
        context = self._context
        return context.beliefs.problem_as_it_stands(goals, context.tasks.binding.actions)

    def failure(self, goal: str) -> NoPlan:
        """How the search ended, for a goal that the snapshot shows to have no plan."""
        return self._controller.requests.blocked[goal]

    def facts_that_rank_goals(self) -> set[str]:
        state, read = self._context.beliefs.watched_state()
        self._goals.ranked(state, self.plan.goal if self.plan else None)
        return read

    def facts_behind_when(self, goal: str) -> dict[str, Any]:
        """The facts that the goal's `when=` check reads just now, with their values."""
        state, read = self._context.beliefs.watched_state()
        self._goals[goal].is_wanted(state)
        return {fact: self.state[fact] for fact in sorted(read)}

    def facts_behind_priority(self, goal: str) -> dict[str, Any]:
        state, read = self._context.beliefs.watched_state()
        self._goals[goal].priority_in(state)
        return {fact: self.state[fact] for fact in sorted(read)}

    def snapshot(self, name: str) -> Snapshot:
        plan, step, context = self.plan, self._controller.step, self._context
        phase: Literal["walking", "acting", "waiting", "idle"] = "idle"
        if step is not None and not step.has_arrived:
            phase = "walking"
        elif step is not None:
            phase = "acting" if step.awaited is None and not step.is_held else "waiting"
        return Snapshot(
            name=name,
            position=context.body.position,
            path=context.body.path,
            goals=self._goal_snapshots(),
            goal=None if plan is None else plan.goal.name,
            steps=() if plan is None else plan.plan.steps,
            done=0 if plan is None else plan.done,
            phase=phase,
            progress=0 if step is None else 1 - step.share_left,
            why=self._controller.why,
            facts=dict(context.beliefs.own),
            inventory={
                slot: item.name if isinstance(item, Entity) else item
                for slot, item in context.inventory.items()
            },
            is_paused=context.body.is_paused,
            learned=context.tasks.learner.estimates(),
        )

    def _goal_snapshots(self) -> tuple[GoalSnapshot, ...]:
        state, blocked = self.state, self._controller.requests.blocked
        current = self.plan.goal if self.plan else None
        shown: dict[str, GoalSnapshot] = {}
        for goal, priority, _ in self._goals.ranked(state, current):
            if goal is current:
                shown[goal.name] = GoalSnapshot(goal.name, "active", priority)
            elif goal.name in blocked:
                reason = blocked[goal.name].reason
                cause = " ".join(self.blockage(goal).text.splitlines())
                shown[goal.name] = GoalSnapshot(goal.name, "no plan", priority, reason, cause)
            else:
                shown[goal.name] = GoalSnapshot(goal.name, "waiting", priority)
        for goal in self._goals:
            if goal.name not in shown:
                shown[goal.name] = GoalSnapshot(
                    goal.name, "met" if self._goals.is_met(goal, state) else "not wanted"
                )
        return tuple(shown.values())

    def blockage(self, goal: Goal) -> Blockage:
        """What blocks a goal that the snapshot shows to have no plan."""
        context, reason = self._context, self.failure(goal.name).reason
        goal = (
            next((g for g in context.tasks.binding.goals if g.name == goal.name), goal)
            if goal.template
            else goal
        )
        try:
            problem = self.last_problem([goal])
        except GoapError as error:  # the agent reports it when it next plans
            return Blockage(str(error), excuse=str(error))
        return NoPlanCauses(problem, context).blockage(goal, reason)
