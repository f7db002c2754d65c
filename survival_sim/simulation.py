"""A survival world, built from a scenario."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TextIO

from goap import NeedsPlanner, Planner, World
from goap.agents import GridNavigator, Trace
from survival_sim.actions import survivor_actions
from survival_sim.combat import Fighting
from survival_sim.exploring import landmarks
from survival_sim.scenario import Scenario
from survival_sim.survivor import Survivor
from survival_sim.terrain import Terrain
from survival_sim.things import Thing

MAX_NODES = 300
"""A budget for each search that keeps a hopeless one from stalling a frame."""


class Survival:
    """Call `update(dt)` until `is_over`, or `run()`. The planner is by default `NeedsPlanner`."""

    def __init__(
        self,
        scenario: Scenario,
        *,
        seed: int = 0,
        planner: Planner | None = None,
        trace_stream: TextIO | None = None,
    ) -> None:
        self.scenario, self.terrain = scenario, Terrain(scenario.map)
        self.world = World(
            seed,
            planner=NeedsPlanner() if planner is None else planner,
            navigator=GridNavigator(self.terrain.walking),
            trace=Trace(trace_stream, demo="survival", scenario=scenario.as_data()),
        )
        self.world.trace.listen(self._follow)
        self.plans = 0
        """How many plans the survivors have taken up."""
        self.landmarks = landmarks(self.terrain)
        self.actions = survivor_actions(scenario.kinds)
        self.things = tuple(
            self.world.add(Thing(name, spec.point, spec.kind, scenario.kinds[spec.kind]))
            for name, spec in zip(scenario.object_names(), scenario.objects, strict=True)
        )
        self.combat = Fighting(self)
        self._by_name = {
            spec.name: self.world.add(Survivor(self, spec)) for spec in scenario.agents
        }
        self.predators = tuple(self.combat.spawn_predator(spec) for spec in scenario.predators)

    @property
    def survivors(self) -> tuple[Survivor, ...]:
        """In the scenario's order, the dead included."""
        return tuple(self._by_name.values())

    @property
    def is_over(self) -> bool:
        return self._seconds_left < 1 / 120

    @property
    def _seconds_left(self) -> float:
        return self.scenario.seconds - self.world.time

    def update(self, dt: float) -> None:
        """Advance by `dt` seconds, but not past the scenario's end."""
        while dt > 0 and not self.is_over:
            # The clock carries part of a tick over, so the last tick is crept up on.
            stride = min(dt, max(self._seconds_left - 1 / 60, 1 / 240))
            self.world.update(stride)
            dt -= stride

    def run(self) -> dict[str, Any]:
        """Run to the end, and return the report."""
        while not self.is_over:
            self.update(10)
        return self.report()

    def _follow(self, event: Mapping[str, Any]) -> None:
        if event["event"] in ("plan", "finish") and event["agent"] in self._by_name:
            if event["event"] == "plan":
                self.plans += 1
            else:
                self._by_name[event["agent"]].action_counts[event["action"]] += 1

    def report(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario.name,
            "seed": self.world.seed,
            "seconds": round(self.world.time, 2),
            "plans": self.plans,
            "agents": [_report_on(survivor) for survivor in self.survivors],
        }


def _report_on(survivor: Survivor) -> dict[str, Any]:
    levels = ("hunger", "thirst", "tiredness", "health")
    return {
        "name": survivor.name,
        "team": survivor.team,
        "alive": survivor.alive,
        "died_at": None if survivor.died_at is None else round(survivor.died_at, 2),
        "cause_of_death": survivor.cause_of_death,
        **{level: round(float(survivor.facts[level]), 1) for level in levels},
        "consumed": [dict(entry) for entry in survivor.consumed],
        "actions": dict(sorted(survivor.action_counts.items())),
    }
