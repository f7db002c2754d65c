"""The law that a step's reservation ends with the step, unless the thing is kept."""

from collections.abc import Callable, Iterator
from typing import Any

from goap.agents import Agent, World
from goap.testing.worlds.laws import BrokenLaw, Law


class ReservationLaw:
    """A reservation that the game makes for itself is the game's to end, so is not followed."""

    def __init__(self, world: World) -> None:
        self._reservations = world.reservations
        self._followed: dict[tuple[Any, Agent], None] = {}
        self._expected: tuple[Any, Agent] | None = None

    def expect(self, target: Any, agent: Agent) -> None:
        """The runtime is about to reserve this, for a step or for an inventory."""
        self._expected = target, agent

    def reserve(self, real: Callable[..., bool], entity: Any, agent: Any) -> bool:
        is_expected, self._expected = self._expected == (entity, agent), None
        if not is_expected:
            self._followed.pop((entity, agent), None)
        elif agent not in self._reservations.holders(entity):
            self._followed[entity, agent] = None
        return real(entity, agent)

    def check(self) -> Iterator[BrokenLaw]:
        for target, agent in tuple(self._followed):
            if agent not in self._reservations.holders(target):
                del self._followed[target, agent]
                continue
            is_kept = any(thing is target for thing in agent.inventory.values())
            is_in_use = agent.step is not None and agent.step.target is target
            if agent.removed or target.removed or not (is_kept or is_in_use):
                how = f"{agent.name} still holds {target.name}, though its step is over"
                yield BrokenLaw(Law.RESERVATIONS, how)
