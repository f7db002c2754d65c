"""A survival world, built from a scenario."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from goap import Action, Entity, Goal, ModelError, NeedsPlanner, Planner, Task, World
from goap.agents import Trace, as_task
from goap.grid import Cell
from survival_sim.actions import survivor_actions
from survival_sim.combat import Fighting
from survival_sim.landmarks import Landmarks
from survival_sim.scenario import Scenario
from survival_sim.survivor import Survivor
from survival_sim.terrain import Terrain, centre
from survival_sim.things import Thing
from survival_sim.walking import Walking

if TYPE_CHECKING:
    from goap.cli import Plugin

MAX_NODES = 300
"""A budget for each search that keeps a hopeless one from stalling a frame."""
WAKES_PER_TICK = 2
"""How many of a crowd start in one tick, or plan again for a wall that is far from them."""
_FEW = 20
_OWN_TAGS = ("food", "drink", "shelter", "fire", "creature", "survivor", "predator", "lookout")


class Survival:
    """Call `update(dt)` until `is_over`, or `run()`. The planner is by default `NeedsPlanner`."""

    def __init__(
        self,
        scenario: Scenario,
        *,
        seed: int = 0,
        planner: Planner | None = None,
        trace_stream: TextIO | None = None,
        plugins: Sequence[Plugin] = (),
    ) -> None:
        self.scenario, self.terrain = scenario, Terrain(scenario.map)
        self.navigator = Walking(self.terrain.walking)
        self.is_crowded = len(scenario.agents) > _FEW
        self.world = World(
            seed,
            planner=NeedsPlanner() if planner is None else planner,
            navigator=self.navigator,
            wakes_per_tick=WAKES_PER_TICK if self.is_crowded else None,
            trace=Trace(
                trace_stream,
                demo="survival",
                scenario=scenario.as_data(),
                plugins=[plugin.name for plugin in plugins],
            ),
        )
        self.world.trace.listen(self._follow)
        self.plans = 0
        """How many plans the survivors have taken up."""
        self.landmarks = Landmarks(self.terrain)
        self.actions = survivor_actions(scenario.kinds, scenario.senses)
        self.added_actions: dict[str, Task] = {}
        self.added_goals: dict[str, Goal] = {}
        self.added_kinds: Counter[str] = Counter()
        self._added: list[Entity] = []
        self.things = tuple(
            self.world.add(Thing(name, spec.point, spec.kind, scenario.kinds[spec.kind]))
            for name, spec in zip(scenario.object_names(), scenario.objects, strict=True)
        )
        self.has_rival_teams = len({spec.team for spec in scenario.agents}) > 1
        self.combat = Fighting(self)
        self._by_name = {
            spec.name: self.world.add(Survivor(self, spec)) for spec in scenario.agents
        }
        self.predators = tuple(self.combat.spawn_predator(spec) for spec in scenario.predators)
        for plugin in plugins:
            plugin.setup(self)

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

    # For plugins. An action or a goal replaces any of its name, now and for those yet to come.

    def add_action(self, action: Task | type[Task] | Action) -> None:
        task = as_task(action)
        self.added_actions[task.name] = task
        for survivor in self.survivors:
            survivor.learn(task)

    def add_goal(self, goal: Goal) -> None:
        if not isinstance(goal, Goal):
            raise ModelError(f"expected a Goal, not {goal!r}")
        self.added_goals[goal.name] = goal
        for survivor in self.survivors:
            survivor.goals.add(goal)

    def add_object(
        self, tag: str, cell: Cell, *, name: str | None = None, **attributes: Any
    ) -> Entity:
        """Put something at (column, row), for survivors to plan with once they have seen it.

        If `tag` is one of the scenario's kinds, such as "berries", it is one more of those.
        """
        kinds = self.scenario.kinds
        if tag not in kinds and (tag in _OWN_TAGS or any(tag in s.memory for s in self.survivors)):
            cause = f"choose another, or one of the scenario's kinds: {', '.join(kinds)}"
            raise ModelError(f"the simulation uses the tag {tag!r} itself; {cause}")
        if objection := self._objection_to(cell):
            raise ModelError(f"cannot put {name or tag!r} there: {objection}")
        number = self.added_kinds[tag] + 1
        while f"{tag} {number}" in self.world:
            number += 1
        name = name or f"{tag} {number}"
        thing: Entity
        if tag in kinds:
            if attributes:
                raise ModelError(f"the scenario says what {tag!r} is like, so give only a name")
            thing = self.world.add(Thing(name, centre(cell), tag, kinds[tag]))
            self.things += (thing,)
        else:
            thing = self.world.add(Entity(name, centre(cell), tag, **attributes))
            self._added.append(thing)
        self.added_kinds[tag] += 1
        return thing

    @property
    def objects(self) -> tuple[Entity, ...]:
        """Those from `add_object` that are still there, and not of the scenario's kinds."""
        return tuple(thing for thing in self._added if thing.in_world)

    def _objection_to(self, cell: object) -> str | None:
        match cell:
            case (int(x), int(y)):
                objection = self.terrain.objection_to((x, y))
            case _:
                return f"a cell is two whole numbers, (column, row), not {cell!r}"
        if objection is None and not any(s.can_reach(centre((x, y))) for s in self.survivors):
            return f"no survivor can walk to [{x}, {y}]"
        return objection

    # Figures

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
            "objects": dict(sorted(self.added_kinds.items())),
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
