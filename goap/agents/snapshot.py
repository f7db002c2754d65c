"""An agent's mind as inspectors see it: a still picture, and a live view of the rest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, Literal

import attrs

from goap.agents.entity import Entity
from goap.errors import ModelError
from goap.model import NoPlan, Point, Reason, State, Step

if TYPE_CHECKING:
    from goap.agents.actions.task import Task
    from goap.agents.agent import Agent
    from goap.agents.deciding.plan_monitor import Intention
    from goap.model.bounds import Bounds


@attrs.frozen
class GoalSnapshot:
    """`priority` is None unless the goal is wanted and unmet; `reason` tells why no plan."""

    name: str
    status: Literal["active", "waiting", "no plan", "met", "not wanted"]
    priority: float | None = None
    reason: Reason | None = None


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


@attrs.frozen
class Insight:
    """What explaining an agent needs beyond a snapshot. It copies nothing, and changes nothing."""

    _agent: Agent

    @property
    def state(self) -> State:
        return self._agent._beliefs.state

    @property
    def bounds(self) -> Bounds:
        return self._agent._beliefs.bounds

    @property
    def intention(self) -> Intention | None:
        return self._agent._mind.intention

    @property
    def shunned(self) -> Set[tuple[Task, Entity | None]]:
        """The tasks, with their targets, that have failed too lately to be tried again."""
        return self._agent.actions._shunned

    @property
    def denied(self) -> Mapping[Task, Sequence[Entity]]:
        """The targets that were kept from the planner because others had reserved them."""
        return self._agent.actions._denied

    def failure(self, goal: str) -> NoPlan:
        """How the search ended, for a goal that the snapshot shows to have no plan."""
        return self._agent._mind.counsel.blocked[goal]

    def facts_that_rank_goals(self) -> set[str]:
        state, read = self._agent._beliefs.watched_state()
        self._agent.goals._ranked(state, self._agent.goal)
        return read

    def facts_behind_when(self, goal: str) -> dict[str, Any]:
        """The facts that the goal's `when=` check reads just now, with their values."""
        state, read = self._agent._beliefs.watched_state()
        self._agent.goals[goal].is_wanted(state)
        return {fact: self.state[fact] for fact in sorted(read)}


def take_snapshot(agent: Agent) -> Snapshot:
    if agent._world is None:
        raise ModelError(f"{agent.name!r} has not been added to a world")
    intention, running = agent._mind.intention, agent._mind.running
    phase: Literal["walking", "acting", "waiting", "idle"] = "idle"
    if running is not None and running.arrived_at is None:
        phase = "walking"
    elif running is not None:
        phase = "acting" if running.awaited is None else "waiting"
    return Snapshot(
        name=agent.name,
        position=agent.position,
        path=agent.path,
        goals=_goals(agent),
        goal=None if intention is None else intention.goal.name,
        steps=() if intention is None else intention.plan.steps,
        done=0 if intention is None else intention.done,
        phase=phase,
        progress=0 if running is None else 1 - running.share_left,
        why=agent._mind.why,
        facts=dict(agent.facts),
        inventory={
            name: item.name if isinstance(item, Entity) else item
            for name, item in agent.inventory.items()
        },
    )


def _goals(agent: Agent) -> tuple[GoalSnapshot, ...]:
    state, blocked = agent._beliefs.state, agent._mind.counsel.blocked
    shown: dict[str, GoalSnapshot] = {}
    for goal, priority, _ in agent.goals._ranked(state, agent.goal):
        if goal is agent.goal:
            shown[goal.name] = GoalSnapshot(goal.name, "active", priority)
        elif goal.name in blocked:
            reason = blocked[goal.name].reason
            shown[goal.name] = GoalSnapshot(goal.name, "no plan", priority, reason)
        else:
            shown[goal.name] = GoalSnapshot(goal.name, "waiting", priority)
    for goal in agent.goals:
        if goal.name not in shown:
            shown[goal.name] = GoalSnapshot(
                goal.name, "met" if goal.is_met(state) else "not wanted"
            )
    return tuple(shown.values())
