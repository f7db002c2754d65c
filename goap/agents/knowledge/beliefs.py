"""The facts that an agent plans with: its own and its world's, with needs brought up to date."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from goap.agents.entity import Entity
from goap.agents.runtime.blackboard import Facts, JoinedFacts
from goap.model import ActionSet, Goal, Point, Problem, State
from goap.model.bounds import Bounds
from goap.model.places import AT
from goap.model.values import Kinds

if TYPE_CHECKING:
    from goap.agents.agent import Agent


class Beliefs:
    def __init__(self, agent: Agent) -> None:
        self._agent, self._world = agent, agent.world
        self.bounds = Bounds({**agent.world.bounds, **agent.bounds})
        self._joined = JoinedFacts(agent.facts, agent.world.facts, self.bounds)
        self._state: State | None = None
        self._state_actions: ActionSet | None = None
        self._needs_time = agent.world.time
        self._stands_at: tuple[Entity, Point] | None = None

    def holder_of(self, fact: str) -> Facts:
        shared = self._world.facts
        return shared if fact in shared else self._agent.facts

    def goals_changed(self) -> None:
        self._state = None

    @property
    def state(self) -> State:
        """A live view of the facts, in which an absent one reads as its kind demands."""
        actions = self._agent.actions._bound
        if self._state is None or self._state_actions is not actions:
            kinds = Kinds(actions.lookup.kinds)
            for goal in self._agent.goals:
                for fact, condition in goal.conditions.items():
                    kinds.note(fact, condition.kind, f"goal {goal.name!r}")
            self._state, self._state_actions = State.trusting(self._joined, kinds), actions
        return self._state

    def watched_state(self) -> tuple[State, set[str]]:
        """The live state, and a set that gathers the facts that are read through it."""
        read: set[str] = set()
        joined = JoinedFacts(self._agent.facts, self._world.facts, self.bounds, read)
        return State.trusting(joined, self.state.kinds), read

    def problem(self, goals: Sequence[Goal], actions: ActionSet) -> Problem:
        agent, shared = self._agent, self._world.facts._values_by_name
        if self._stands_at is not None and self._stands_at[0].position != self._stands_at[1]:
            self.leave_place()
        facts = dict(agent.facts._values_by_name)
        if not shared or actions.lookup.facts is None or len(shared) <= len(actions.lookup.facts):
            facts.update(shared)
        else:  # a large world's other facts would only slow every plan down
            wanted = actions.lookup.facts.union(*(goal.conditions for goal in goals))
            facts.update((fact, shared[fact]) for fact in sorted(wanted) if fact in shared)
        return Problem(
            facts,
            goals,
            actions,
            needs=agent.needs,
            bounds=self.bounds,
            position=agent.position,
            speed=agent.speed,
            distance=agent.navigator.distance,
            detours=False,
            least_distance=getattr(agent.navigator, "least_distance", None),
        )

    def reach_place(self, place: Entity) -> None:
        self._stands_at = (place, place.position)

    def leave_place(self) -> None:
        if self._stands_at is not None:
            self._stands_at = None
            with self._world.acting_as(self._agent):
                self._agent.facts[AT] = None

    def catch_up_needs(self) -> None:
        agent, now = self._agent, self._world.time
        elapsed, self._needs_time = now - self._needs_time, now
        if not elapsed or not agent.needs:
            return
        levels: Mapping[str, Any] = agent.facts._values_by_name
        with self._world.acting_as(agent):  # the plan has allowed for this, so it is no surprise
            for need in agent.needs:
                fact = need.fact
                before = levels.get(fact, False)
                agent.facts[fact] = self.bounds.clamp(fact, before + need.rate * elapsed)
                if need.turns_critical(before, levels[fact]):
                    agent.reconsider(f"{fact} turned critical")

    @contextmanager
    def changing(self, changes: Mapping[str, Any]) -> Iterator[None]:
        """Apply `changes`, and undo them all if the block raises."""
        holders = [(fact, self.holder_of(fact)) for fact in changes]
        before = {fact: holder[fact] for fact, holder in holders if fact in holder}
        try:
            for fact, holder in holders:
                holder[fact] = changes[fact]
            yield
        except BaseException:
            for fact, holder in holders:
                if fact in before:
                    holder[fact] = before[fact]
                else:
                    holder.pop(fact)
            raise
