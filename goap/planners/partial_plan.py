"""A plan in the making."""

from __future__ import annotations

from typing import NamedTuple

from goap.model import State, Step


class Route(NamedTuple):
    """Steps already tried out, with the state that they lead to. Routes share their beginnings."""

    state: State
    cost: float = 0
    last: Step | None = None
    before: Route | None = None

    def then(self, step: Step, state: State) -> Route:
        return Route(state, self.cost + step.cost, step, self)

    def legs(self) -> list[tuple[Route, Step, Route]]:
        """Each step in order, between the routes that end before it and with it."""
        legs, route = [], self
        while route.before is not None and route.last is not None:
            legs.append((route.before, route.last, route))
            route = route.before
        return legs[::-1]

    def steps(self) -> list[Step]:
        return [step for _, step, _ in self.legs()]
