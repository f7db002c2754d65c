"""A planning problem, and the one successor function that gives every step its meaning."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any, TypeVar

import attrs

from goap.errors import ModelError
from goap.model.action import Action
from goap.model.action_set import ActionSet
from goap.model.bounds import Bounds, BoundsGiven, as_bounds
from goap.model.callbacks import blame
from goap.model.doors import STANDS_AT, Doors, doors_where, point_as_value, value_as_point
from goap.model.effects import Add, Assign, Conditional
from goap.model.goal import Goal
from goap.model.grounding import entities_by_tag, grounded
from goap.model.need import Need
from goap.model.places import AT, Place, Point, Target, as_point, mixed_points
from goap.model.result import Step
from goap.model.state import State, checked_facts
from goap.model.values import Kinds, Value, as_amount, as_extent, plain, tidy

T = TypeVar("T")
_template_of = attrgetter("template")


@attrs.frozen(init=False)
class Problem:
    """A start `state`, `goals` and `actions`, with optional needs, bounds and targets.

    A walk takes `distance(from, to) / speed` seconds, and each of them adds 1 to its step's
    cost. It starts at the target that `at` names, or else at `position`.

    `detours=False` lets a planner ignore steps whose only use would be to shorten the next
    walk. Those exist only where `distance` is not the shortest way, or by an action's `reach`.
    """

    state: State
    given_goals: tuple[Goal, ...] = attrs.field(alias="goals", eq=False, repr=False)
    """The argument `goals`, which `attrs.evolve` therefore grounds afresh."""
    goals: tuple[Goal, ...] = attrs.field(init=False)
    """As given, but ground."""
    actions: ActionSet
    needs: tuple[Need, ...]
    bounds: Bounds
    targets: tuple[Place, ...]
    position: Point | None
    speed: float
    distance: Callable[[Point, Point], float]
    detours: bool
    least_distance: Callable[[Point, Point], float] | None
    """A quick figure that `distance` never goes below, which spares it for far targets."""
    walk_seconds: Callable[[Point, Action], float] | None
    """Prices the walk from a point to an action, in place of `distance` and `speed`."""
    doors: Doors | None
    """Prices every walk instead, by the doors that are open in the state where it begins."""
    top_speed: float | None
    """If known, a speed that no walk beats in a straight line. It lets A* estimate the walks."""
    repeatable: bool
    """Whether the plan chosen, and the work counted, must owe nothing to earlier searches."""
    positions: Mapping[str, Point] | None = attrs.field(eq=False, repr=False)
    """By name, where the actions' targets are taken to be, wherever they have gone since."""
    bound_actions: ActionSet = attrs.field(init=False, eq=False, repr=False)
    """What planners choose from: `actions`, with each tagged one bound to its targets."""

    def __init__(
        self,
        state: Mapping[str, Any],
        goals: Goal | Iterable[Goal],
        actions: Iterable[Action] = (),
        *,
        needs: Iterable[Need] = (),
        bounds: BoundsGiven | None = None,
        targets: Iterable[Place] = (),
        position: Point | None = None,
        speed: float = 1,
        distance: Callable[[Point, Point], float] = math.dist,
        detours: bool = True,
        least_distance: Callable[[Point, Point], float] | None = None,
        walk_seconds: Callable[[Point, Action], float] | None = None,
        doors: Doors | None = None,
        top_speed: float | None = None,
        repeatable: bool = False,
        positions: Mapping[str, Point] | None = None,
    ) -> None:
        if not isinstance(state, (dict, Mapping)):
            raise ModelError(f"the state must be a dict of facts, not {state!r}")
        speed = speed if type(speed) is int else plain(speed)
        if speed != 1 and as_amount(speed, "the speed") == 0 and not (walk_seconds or doors):
            raise ModelError("the speed must be more than zero")
        values = checked_facts(state)
        self.__attrs_init__(
            state,  # type: ignore[arg-type]  # replaced below, once the kinds are known
            (goals,) if isinstance(goals, Goal) else _all_of(Goal, goals, "goals"),
            actions if isinstance(actions, ActionSet) else ActionSet(actions),
            _all_of(Need, needs, "needs"),
            as_bounds(bounds),
            tuple(targets),
            None if position is None else as_point(position),
            speed,
            distance,
            detours,
            least_distance,
            walk_seconds,
            doors,
            top_speed,
            repeatable,
            positions,
        )
        if doors is not None:
            values.setdefault(STANDS_AT, point_as_value(self.position))
        for target in self.targets:
            if isinstance(target, Target):
                for fact, value in target.facts.items():
                    values.setdefault(f"{target.name}.{fact}", value)
        if self.targets or self.actions.lookup.places:
            self._refuse_mixed_points()
        bound, ground = self.aimed_actions(values), self.given_goals
        if bound.lookup.needs_binding or any(map(_template_of, ground)):
            entities = entities_by_tag(self.targets)
            bound, ground = grounded(bound, ground, entities, values, self.drifting)
        object.__setattr__(self, "goals", ground)
        object.__setattr__(self, "bound_actions", bound)
        kinds = self._kinds(values)
        for fact in self.bounds:
            values[fact] = self.bounds.clamp(fact, values.get(fact, 0))
        object.__setattr__(self, "state", State.trusting(values, kinds))

    def _refuse_mixed_points(self) -> None:
        places = *self.targets, *self.actions.lookup.places.values()
        first = self.position or places[0].position
        for place in places:
            if len(place.position) != len(first):
                whose = "the start" if self.position else f"target {places[0].name!r}"
                raise mixed_points((f"target {place.name!r}", place.position), (whose, first))

    def aimed_actions(self, values: Mapping[str, Value]) -> ActionSet:
        """`actions`, each bound to its targets from this start, but with no parameter bound."""
        if not self.actions.lookup.needs_binding:
            return self.actions
        start = next((t.position for t in self.targets if t.name == values.get(AT)), self.position)

        def seconds_to(place: Place) -> float:
            return 0 if start is None else self.distance(start, place.position) / (self.speed or 1)

        state = State.trusting(values, self.actions.lookup.kinds)
        return self.actions.bound_to(self.targets, seconds_to, state)

    @property
    def drifting(self) -> set[str]:
        """The facts that may change with no action: needs, and those that bounds clamp."""
        return {*self.bounds, *(need.fact for need in self.needs)}

    def _kinds(self, values: Mapping[str, Value]) -> Kinds:
        kinds = Kinds(self.bound_actions.lookup.kinds)
        kinds.note_values(values, "the start state")
        for goal in self.goals:
            goal.note_kinds(kinds)
        for need in self.needs:
            kinds.note(need.fact, float, "the needs")
        if self.needs and len({need.fact for need in self.needs}) < len(self.needs):
            raise ModelError("a fact is given as a need twice")
        for fact in self.bounds:
            kinds.note(fact, float, "the bounds")
        for conditions in () if self.doors is None else self.doors.conditions:
            for fact, condition in conditions.items():
                kinds.note(fact, condition.kind, "a door's open_when")
        return kinds

    def unmet_goals(self) -> list[Goal]:
        """The goals to plan for, most urgent first. Equal priorities keep their order."""
        state = self.state
        unmet = [goal for goal in self.goals if goal.is_wanted(state) and not goal.is_met(state)]
        if len(unmet) == 1 and not callable(unmet[0].priority):
            return unmet
        return sorted(unmet, key=lambda goal: -goal.priority_in(state))

    def walk_time(self, at: Value, action: Action, *, at_least: bool = False) -> float:
        """Seconds from the place named `at` to the action's target. Infinite if cut off.

        With `at_least`, by `least_distance` if there is one. Every door is taken to be open.
        """
        place = action.place
        if self.doors is not None:
            return self.walk_among_doors(at, None, (1 << len(self.doors.conditions)) - 1, action)[0]
        if place is None or (place.name == at and self.walk_seconds is None):
            return 0
        start = self.position if at is None else self.position_of(at)
        if start is None:
            return 0
        measure = self.least_distance if at_least and self.least_distance else self.distance
        try:
            if self.walk_seconds is not None:
                return self.walk_seconds(start, action)
            distance = as_extent(measure(start, self.locate(place)), "the distance")
        except Exception as error:
            raise blame(error, f"the walk of action {action.label!r}") from error
        return (distance - action.reach if distance > action.reach else 0) / self.speed

    def walk_in(self, state: State, action: Action) -> tuple[float, dict[str, Value]]:
        """The seconds of the action's walk from `state`, and the fact of where it ends."""
        if self.doors is None:
            return self.walk_time(state[AT], action), {}
        opened = self.doors_open_in(state)
        seconds, end = self.walk_among_doors(state[AT], state[STANDS_AT], opened, action)
        return seconds, {STANDS_AT: end}

    def doors_open_in(self, state: State) -> int:
        conditions = () if self.doors is None else self.doors.conditions
        return doors_where(conditions, lambda fact, condition: condition.holds(state[fact]))

    def walk_among_doors(
        self, at: Value, stands_at: Value, opened: int, action: Action
    ) -> tuple[float, Value]:
        """The seconds of the action's walk, and the value of `STANDS_AT` after it."""
        assert self.doors is not None
        if action.place is None or (start := self.start_of_walk(at, stands_at)) is None:
            return 0, None if AT in action.effects else stands_at
        try:
            seconds, end = self.doors.walk(start, action, opened)
        except Exception as error:
            raise blame(error, f"the walk of action {action.label!r}") from error
        return seconds, point_as_value(end)

    def start_of_walk(self, at: Value, stands_at: Value) -> Point | None:
        return value_as_point(stands_at) if isinstance(stands_at, str) else self.position_of(at)

    def position_of(self, at: Value) -> Point | None:
        if not isinstance(at, str):
            return self.position
        place = self.bound_actions.lookup.places.get(at)
        if place is not None:
            return self.locate(place)
        for target in self.targets:
            if target.name == at:
                return target.position
        return self.position

    def locate(self, place: Place) -> Point:
        """Where an action's target is. Planners ask this, as a live one may move mid-search."""
        return place.position if self.positions is None else self.positions[place.name]

    def successor(
        self, state: State, action: Action, *, mind_needs: bool = False
    ) -> tuple[Step, State] | None:
        """Take one step, or return None if it cannot be taken.

        With `mind_needs`, a step may not turn a need critical unless it relieves that need.
        """
        if not action.allows(state):
            return None
        if self.doors is None:
            walk = 0 if action.target is None else self.walk_time(state[AT], action)
        else:
            walk, moved = self.walk_in(state, action)
        if walk == math.inf:
            return None
        duration = action.duration_in(state)
        drifted = {}
        for need in self.needs:
            level = tidy(state[need.fact] + need.rate * (walk + duration))
            drifted[need.fact] = self.bounds.clamp(need.fact, level)
        after = changes_made(action, state, self.bounds, drifted)
        if drifted:
            after = drifted | after
        if self.doors is not None:
            after.update(moved)
        if mind_needs:
            for need in self.needs:
                if need.forbids(state[need.fact], drifted[need.fact], after[need.fact]):
                    return None
        return Step(action, action.cost_in(state) + walk, duration, walk), state.overlaid(after)

    def successors(self, state: State, *, mind_needs: bool = False) -> Iterator[tuple[Step, State]]:
        """Every step that can be taken from `state`, with the state that it leads to."""
        for action in self.bound_actions:
            outcome = self.successor(state, action, mind_needs=mind_needs)
            if outcome is not None:
                yield outcome

    def replay(
        self, steps: Iterable[Step], *, mind_needs: bool = False
    ) -> list[tuple[Step, State]] | None:
        """Take `steps` from the start, pricing them afresh. None if one cannot be taken."""
        state, taken = self.state, []
        for step in steps:
            outcome = self.successor(state, step.action, mind_needs=mind_needs)
            if outcome is None:
                return None
            taken.append(outcome)
            state = outcome[1]
        return taken


def changes_made(
    action: Action, state: State, bounds: Bounds, drifted: Mapping[str, float]
) -> dict[str, Any]:
    """The facts that `action` sets when begun in `state`.

    `drifted` holds the needs' levels at the step's end, which is when effects apply.
    """
    changes = {}
    for fact, given in action.effects.items():
        effect = given.outcome_in(state) if isinstance(given, Conditional) else given
        if effect is None:
            continue
        if isinstance(effect, Assign):
            value = effect.value
        elif isinstance(effect, Add):
            value = tidy((drifted[fact] if fact in drifted else state[fact]) + effect.amount)
        else:
            value = action.compute(fact, effect, state)
        changes[fact] = bounds.clamp(fact, value) if fact in bounds else value
    return changes


def _all_of(expected: type[T], items: Iterable[T], what: str) -> tuple[T, ...]:
    given = tuple(items)
    for item in given:
        if not isinstance(item, expected):
            raise ModelError(f"{what} must be {expected.__name__} objects, not {item!r}")
    return given
