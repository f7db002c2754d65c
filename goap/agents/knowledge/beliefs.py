"""The facts that an agent plans with: its own and its world's, with needs brought up to date."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from math import inf
from typing import Any

from goap.agents.entity import Entity
from goap.agents.movement.body import Body
from goap.agents.movement.door_walks import doors_for
from goap.agents.movement.reach import is_weighted, top_speed, walk_seconds
from goap.agents.runtime.blackboard import Blackboard, JoinedFacts, LiveState, OverlaidState
from goap.agents.services import Runtime
from goap.model import ActionSet, Goal, Need, Point, Problem, State
from goap.model.bounds import Bounds
from goap.model.conditions import Condition
from goap.model.doors import facts_of_doors
from goap.model.places import AT
from goap.model.values import Kinds, tidy

_ABSENT: Any = object()


class Beliefs:
    """`goals` and the actions' `kinds` say how absent facts read. `actor` marks its changes."""

    def __init__(
        self,
        own: Blackboard,
        body: Body,
        runtime: Runtime,
        *,
        actor: object,
        bounds: Bounds,
        needs: Callable[[], Sequence[Need]],
        goals: Iterable[Goal],
        kinds: Kinds,
        on_critical: Callable[[Need], None],
    ) -> None:
        self.own, self.shared, self.bounds, self.needs = own, runtime.facts, bounds, needs
        self._body, self._clock = body, runtime.clock
        self.acting = runtime.events.acting_as(actor)
        self._actor, self._goals, self._kinds = actor, goals, kinds
        self._on_critical, self._mirror, self._claims = on_critical, runtime.mirror, runtime.claims
        self.values = JoinedFacts(own, self.shared, bounds)
        self._state: State | None = None
        self._kinds_of_goals: Kinds | None = None
        self._thresholds: dict[str, list[float]] = {}
        self._needs_time = self._clock.time
        self.drift: dict[str, float] = {}
        """How far time alone has moved each need."""
        self._stands_at: tuple[Entity, Point] | None = None

    def holder_of(self, fact: str) -> Blackboard:
        if fact in self.shared.by_name:
            return self.shared
        is_an_entitys = "." in fact and fact not in self.own and self._mirror.owner_of(fact)
        return self.shared if is_an_entitys else self.own

    def limit(self, fact: str, limits: tuple[float, float]) -> None:
        self.bounds = self.values.bounds = Bounds({**self.bounds, fact: limits})

    def goals_changed(self) -> None:
        self._state = self._kinds_of_goals = None
        self._thresholds.clear()

    def deadbands(self) -> dict[str, tuple[float, float]]:
        """For some needs, two levels between which each goal's condition stays as it now is."""
        deadbands, levels = {}, self.own.by_name
        for need in self.needs():
            fact = need.fact
            if (thresholds := self._thresholds.get(fact)) is None:
                thresholds = self._thresholds[fact] = _thresholds_on(fact, self._goals)
            if thresholds and isinstance(level := levels.get(fact), int | float):
                above = bisect_left(thresholds, level)
                if thresholds[above] != level:
                    deadbands[fact] = thresholds[above - 1], thresholds[above]
        return deadbands

    def actions_changed(self, kinds: Kinds) -> None:
        if kinds is not self._kinds:
            self._kinds, self._state = kinds, None

    @property
    def state(self) -> State:
        """A live view of the facts, in which an absent one reads as its kind demands."""
        if self._state is None:
            if self._kinds_of_goals is None:
                kinds = Kinds()
                for goal in self._goals:
                    goal.note_kinds(kinds)
                self._kinds_of_goals = kinds
            self._state = LiveState(self.values, self._kinds_of_goals.extending(self._kinds))
        return self._state

    def state_with(self, changes: dict[str, Any]) -> State:
        """The live state but for `changes`. Unlike `State.updated`, it copies nothing."""
        return OverlaidState(changes, self.state) if changes else self.state

    def watched_state(self) -> tuple[State, set[str]]:
        """The live state, and a set that gathers the facts that are read through it."""
        read: set[str] = set()
        joined = JoinedFacts(self.own, self.shared, self.bounds, read)
        return LiveState(joined, self.state.kinds), read

    def problem(
        self,
        goals: Sequence[Goal],
        actions: ActionSet,
        *,
        speed: float | None = None,
        may_guess: bool = False,
        is_partial: bool = False,
    ) -> Problem:
        """The planning problem that starts from here and now, by default at the present speed.

        With `may_guess`, its walks are priced by the body's `estimator`. If it `is_partial`, it has
        no needs, and only the facts that the goals and actions use.
        """
        if self._stands_at is not None and self._stands_at[0].position != self._stands_at[1]:
            self.leave_place()
        return self.problem_as_it_stands(
            goals, actions, speed=speed, may_guess=may_guess, is_partial=is_partial
        )

    def problem_as_it_stands(
        self,
        goals: Sequence[Goal],
        actions: ActionSet,
        *,
        speed: float | None = None,
        may_guess: bool = False,
        is_partial: bool = False,
    ) -> Problem:
        """Like `problem`, but it changes nothing, so `at` may name a place that has moved."""
        navigator, here = self._body.navigator(), self._body.position
        navigator = self._body.estimator(navigator) if may_guess else navigator
        speed = self._body.speed() if speed is None else speed
        doors = doors_for(navigator, speed)
        own, shared, used = self.own.by_name, self.shared.by_name, actions.lookup
        if used.facts is None or not (is_partial or len(shared) > len(used.facts)):
            facts = own | shared
        else:  # a large world's other facts would only slow every plan down
            of_doors = () if doors is None else facts_of_doors(doors.conditions)
            facts = {} if is_partial else dict(own)
            for fact in chain(used.facts, of_doors, *[goal.facts for goal in goals]):
                if fact in own or fact in shared:
                    facts[fact] = own[fact] if fact in own else shared[fact]
        if self._claims.by_fact:
            self._deduct_claims(facts, goals)
        is_plain = speed and not used.reaches_from_afar and not is_weighted(navigator)
        return Problem(
            facts,
            goals,
            actions,
            needs=() if is_partial else self.needs(),
            bounds=self.bounds,
            position=here,
            speed=speed,
            distance=navigator.distance,
            detours=False,
            top_speed=top_speed(navigator, speed),
            least_distance=getattr(navigator, "least_distance", None),
            walk_seconds=None if is_plain else partial(walk_seconds, navigator, here, speed),
            doors=doors,
            repeatable=True,  # or a copy of the world, with no caches, might choose otherwise
        )

    def _deduct_claims(self, facts: dict[str, Any], goals: Sequence[Goal]) -> None:
        """Leave out what others' plans count on, unless that would make a goal seem met."""
        for fact in self._claims.by_fact.keys() & facts.keys():
            left = tidy(facts[fact] - self._claims.of_others(fact, self._actor))
            wanted = [each[fact] for goal in goals for each in goal.alternatives if fact in each]
            if not any(c.holds(left) and not c.holds(facts[fact]) for c in wanted):
                facts[fact] = left

    def reach_place(self, place: Entity) -> None:
        self._stands_at = (place, place.position)

    def leave_place(self) -> None:
        if self._stands_at is not None:
            self._stands_at = None
            with self.acting:
                self.own[AT] = None

    def catch_up_needs(self) -> None:
        now, needs = self._clock.time, self.needs()
        elapsed, self._needs_time = now - self._needs_time, now
        if not elapsed or not needs:
            return
        levels: Mapping[str, Any] = self.own.by_name
        with self.acting:  # the plan has allowed for this change
            for need in needs:
                fact = need.fact
                before = levels.get(fact, False)
                self.own[fact] = self.bounds.clamp(fact, before + need.rate * elapsed)
                self.drift[fact] = self.drift.get(fact, 0) + (levels[fact] - before)
                if need.turns_critical(before, levels[fact]):
                    self._on_critical(need)

    def change(self, changes: Mapping[str, Any], then: Callable[[], object]) -> None:
        """Apply `changes` as the agent's own, and call `then`. If that raises, all are undone."""
        before = []
        for fact in changes:
            holder = self.holder_of(fact)
            before.append((fact, holder, holder.by_name.get(fact, _ABSENT)))
        with self.acting:
            try:
                for fact, holder, _ in before:
                    holder[fact] = changes[fact]
                then()
            except BaseException:
                for fact, holder, value in before:
                    if value is _ABSENT:
                        holder.pop(fact)
                    else:
                        holder[fact] = value
                raise


def _thresholds_on(fact: str, goals: Iterable[Goal]) -> list[float]:
    """The levels at which a condition may turn, sorted. Empty if they cannot be told."""
    levels: set[Any] = {-inf, inf}
    for goal in goals:
        if type(goal).is_met is not Goal.is_met:
            return []
        for condition in [each[fact] for each in goal.alternatives if fact in each]:
            if goal.template or type(condition) is not Condition or condition.kind is not float:
                return []
            if goal.repeat and len(goal.facts) > 1:  # it may still be met once it has been closed
                return []
            levels.update(
                (condition.low, condition.high), condition.allowed or (), condition.excluded
            )
    return sorted(levels)
