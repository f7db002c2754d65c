"""A problem whose walks stay as they were, so that its search can be run again to the same end."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from copy import copy
from typing import Any, Generic, TypeVar

from goap.model import Action, Point, Problem, State
from goap.model.doors import Doors

T = TypeVar("T")


def frozen(problem: Problem) -> Problem:
    """Targets stay where they now are, and each question about a walk keeps its first answer."""
    places = problem.bound_actions.lookup.places
    changes: dict[str, Any] = {"positions": {n: problem.locate(p) for n, p in places.items()}}
    for name in ("distance", "least_distance"):
        if (measure := getattr(problem, name)) not in (None, math.dist):
            changes[name] = _Answers(measure)
    if problem.walk_seconds is not None:
        changes["walk_seconds"] = _Answers(problem.walk_seconds)
    if problem.doors is not None:
        changes["doors"] = _FrozenDoors(problem.doors)
    changes["state"] = State.trusting(problem.state.stored, copy(problem.state.kinds))
    problem = copy(problem)  # `attrs.evolve` would ground it again
    for name, value in changes.items():
        object.__setattr__(problem, name, value)
    return problem


class _Answers(Generic[T]):
    def __init__(self, function: Callable[..., T]) -> None:
        self._function = function
        self._given: dict[Hashable, T] = {}

    def __call__(self, *question: Any) -> T:
        key = tuple([_walk_of(each) if isinstance(each, Action) else each for each in question])
        if key not in self._given:
            self._given[key] = self._function(*question)
        return self._given[key]


def _walk_of(action: Action) -> Hashable:
    """All of an action that an agent's walk to it depends on."""
    return getattr(action.place, "name", None), action.reach, action.reach_by


class _FrozenDoors:
    def __init__(self, doors: Doors) -> None:
        self.conditions, self.least_pace = doors.conditions, doors.least_pace
        self.leeway: Callable[[Action], tuple[float, float]] = _Answers(doors.leeway)
        self.walk: Callable[..., tuple[float, Point | None]] = _Answers(doors.walk)
        self.on_the_way: Callable[[Point, Action], int] = _Answers(doors.on_the_way)
