"""What fighting adds to a survival world."""

from __future__ import annotations

from collections import deque
from typing import Any

from goap import Agent, Goal, Sensor, Task
from goap.agents import MemoryList


class Fighting:
    def __init__(self, sim: Any) -> None:
        self.sim = sim
        self.actions: tuple[Task, ...] = ()
        self.goals: tuple[Goal, ...] = ()
        self.sensors: tuple[Sensor, ...] = ()
        self.memory_lists = (
            MemoryList("creature", accepts=lambda me, other: other.team != me.team, alarm=True),
            MemoryList("cover"),
        )
        self.shots: deque[Any] = deque(maxlen=32)

    def spawn_predator(self, spec: Any) -> Agent:
        predator = Agent(spec.name, spec.position, ("creature", "predator"), team=None, alive=True)
        return self.sim.world.add(predator)  # type: ignore[no-any-return]
