"""A survival world, built from a scenario."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import TYPE_CHECKING, Any, TextIO

from goap import (
    Action,
    Entity,
    Goal,
    InputError,
    ModelError,
    NeedsPlanner,
    Planner,
    Sensor,
    Task,
    World,
)
from goap.agents import Simulation, Trace, as_task, keep_all
from goap.files import require, require_name, structure
from goap.grid import Cell, centre
from survival_sim.actions import survivor_actions
from survival_sim.body.creature import CREATURE
from survival_sim.body.exploring import Lookout
from survival_sim.body.knowledge import Untried
from survival_sim.body.leisure import Leisure
from survival_sim.body.provisions import Provisions, carried_by
from survival_sim.body.resource_memory import resource_memory
from survival_sim.body.sources import SOURCE_SENSOR, takes_steps
from survival_sim.body.survivor import Survivor, SurvivorTemplate
from survival_sim.combat.battlefield import Battlefield
from survival_sim.combat.system import CombatSystem
from survival_sim.config.kinds import Kind
from survival_sim.config.levels import RESOURCE_TAGS
from survival_sim.config.needs import MAX_NEEDS, NeedSpec, drives_of, own_drive, require_need_name
from survival_sim.config.scenario import (
    FEW,
    MAX_KINDS,
    PredatorSpec,
    Scenario,
    require_known_levels,
)
from survival_sim.config.terrain import Terrain
from survival_sim.land.navigator import ApproximateNavigator
from survival_sim.land.resources import ResourceNode
from survival_sim.land.waypoints import Waypoints
from survival_sim.team.fetching import give_hand_overs
from survival_sim.team.system import led_teams

if TYPE_CHECKING:
    from goap.cli import Plugin

MAX_NODES = 300
"""A budget for each search that keeps a hopeless one from stalling a frame. A plain choice."""
WAKES_PER_TICK = 2
"""How many of a crowd start in a tick, or replan for a far wall. For speed: `benchmarks.crowds`."""
CREATURES_PER_NODE = 5
"""A crowd decides within a node a tick for so many, so that bursts are spread over a few ticks."""
_LEAST_NODES = 200  # a plain choice: about three decisions
_OWN_TAGS = (*RESOURCE_TAGS, CREATURE, "survivor", "predator", "lookout")


class Survival(Simulation):
    """Over when the scenario's seconds have passed. The planner is by default `NeedsPlanner`."""

    saved = ("plans", "resources", "predators", "_by_name")

    def __init__(
        self,
        scenario: Scenario,
        *,
        seed: int = 0,
        planner: Planner | None = None,
        trace_stream: TextIO | None = None,
        plugins: Sequence[Plugin] = (),
    ) -> None:
        if not isinstance(scenario, Scenario):
            raise ModelError(
                f"Survival takes a scenario, not {type(scenario).__name__};"
                " write Survival(load_scenario(name_or_file))"
            )
        self.scenario, self.terrain = scenario, Terrain(scenario.map)
        self.kinds, self.drives = dict(scenario.kinds), drives_of(scenario.body, scenario.needs)
        """The scenario's, and those that plugins add."""
        self.navigator = ApproximateNavigator(self.terrain.walking, self.terrain.sight)
        is_crowded = len(scenario.agents) > FEW
        world = World(
            seed,
            planner=NeedsPlanner() if planner is None else planner,
            navigator=self.navigator,
            nodes_per_tick=_nodes_per_tick(scenario) if is_crowded else None,
            wakes_per_tick=WAKES_PER_TICK if is_crowded else None,
            trace=Trace(
                trace_stream,
                demo="survival",
                scenario=scenario.as_data(),
                plugins=[plugin.name for plugin in plugins],
            ),
        )
        super().__init__(world)
        self.is_over = self.earliest_end() == 0
        self.plans = 0  # that the survivors have taken up
        self.resources = tuple(
            world.add(ResourceNode(name, spec.point, spec.kind, scenario.kinds[spec.kind]))
            for name, spec in zip(scenario.object_names(), scenario.objects, strict=True)
        )
        field = Battlefield(scenario.combat, self.terrain, self.navigator)
        combat = self.combat = CombatSystem(world, scenario, field, is_crowded=is_crowded)
        self.navigator.way_round = combat.way_round
        self._actions = [*survivor_actions(scenario, self.kinds, self.drives), *combat.actions]
        self._sensors: list[Sensor] = []
        self.survivor_template = SurvivorTemplate(
            scenario=scenario,
            drives=self.drives,
            sight_grid=self.terrain.sight,
            waypoints=Waypoints(self.terrain),
            connects=self.navigator.walkways.connects,
            actions=self._actions,
            goals=combat.goals,
            sensors=self._sensors,
            memory=combat.memory,
            resource_memory=resource_memory,
            assess_threats=combat.assess_threats,
            risk_to=combat.risk_to,
            survivable=combat.survivable,
            risk_along=combat.risk_along,
            has_rival_teams=len({spec.team for spec in scenario.agents}) > 1,
            is_crowded=is_crowded,
            added_tags=self.object_counts,
        )
        keep_all(world, self.terrain, self.survivor_template, Lookout)
        for name, kind in self.kinds.items():
            self._enrol_kind(name, kind)
        self._by_name = {spec.name: world.add(Survivor(self, spec)) for spec in scenario.agents}
        self.predators = tuple(self.combat.spawn_predator(spec) for spec in scenario.predators)
        self._options = Leisure(self.drives), Provisions(self.kinds, self.drives)
        self._add_options()
        self.teams = led_teams(
            self.survivors, self.survivor_template, self.kinds, field, combat.assessments
        )
        """Those that have a leader, by name."""
        for plugin in plugins:
            plugin.setup(self)
        try:
            scenario.require_known_needs(self.drives)
        except InputError as error:
            raise InputError(error.cause, file=scenario.name, place=error.place) from None

    @property
    def survivors(self) -> tuple[Survivor, ...]:
        """In the scenario's order, the dead included."""
        return tuple(self._by_name.values())

    def earliest_end(self) -> float:
        return self.nearest_tick(self.scenario.seconds)

    # For plugins. An action or a goal replaces any of its name, now and for those yet to come.

    def add_action(self, action: Task | type[Task] | Action) -> None:
        task = as_task(action)
        self.survivor_template.added_actions[task.name] = task
        for survivor in self.survivors:
            survivor.add_reported_action(task)

    def add_goal(self, goal: Goal) -> None:
        self.require_goal(goal)
        self.survivor_template.added_goals[goal.name] = goal
        for survivor in self.survivors:
            survivor.goals.add(goal)

    def add_need(self, name: str, rate: float, critical: float | None = None, **keys: Any) -> None:
        """Give every survivor a need, with the keys of a scenario's `[needs.NAME]`."""
        with _blaming(f"add_need({name!r})"):
            require_need_name(name, "name")
            require(name not in self.drives, "name", "there is already a need of that name")
            is_within = sum(drive.is_own for drive in self.drives.values()) < MAX_NEEDS
            require(is_within, "name", f"there can be at most {MAX_NEEDS} needs of your own")
            spec = structure({"rate": rate, "critical": critical, **keys}, NeedSpec)
        drive = self.drives[name] = own_drive(name, spec, self.scenario.body)
        for survivor in self.survivors:
            survivor.add_drive(drive)
        self._rebuild_actions()

    def add_kind(self, name: str, **keys: Any) -> None:
        """Add a kind for `add_object` to place, with the keys of a scenario's `[kinds.NAME]`."""
        with _blaming(f"add_kind({name!r})"):
            require_name(name, "name")
            require(name not in self.kinds, "name", "there is already a kind of that name")
            require(len(self.kinds) < MAX_KINDS, "name", f"there can be at most {MAX_KINDS} kinds")
            require_known_levels(kind := structure(keys, Kind), self.drives)
        self.kinds[name] = kind
        self._enrol_kind(name, kind)
        self._rebuild_actions()
        for team in self.teams.values():
            give_hand_overs(team.members, self.kinds, team.orders)

    def _enrol_kind(self, name: str, kind: Kind) -> None:
        """Memories hold the kind, or what can be seen of it, so a save needs a name for each."""
        untried = Untried(kind=kind.kind, capacity=kind.capacity)
        self.survivor_template.untried[name] = untried
        self.world.keep(f"kind/{name}", kind)
        self.world.keep(f"untried/{name}", untried)

    def _rebuild_actions(self) -> None:
        rebuilt = survivor_actions(self.scenario, self.kinds, self.drives)
        self._actions[:] = *rebuilt, *self.combat.actions
        for survivor, task in product(self.survivors, rebuilt):
            if task.name not in self.survivor_template.added_actions:
                survivor.actions.add(task)
        self._add_options()

    def _add_options(self) -> None:
        """Goals and sensors that only some needs and kinds call for, so others pay nothing."""
        for option in self._options:
            for goal in (goals := option.goals()):
                self.add_goal(goal)
            if goals:
                self._add_sensor(option.sensor)
        if not self.survivor_template.is_crowded and any(map(takes_steps, self.kinds.values())):
            self._add_sensor(SOURCE_SENSOR)

    def _add_sensor(self, sensor: Sensor) -> None:
        if sensor not in self._sensors:
            self._sensors.append(sensor)
            for survivor in self.survivors:
                survivor.sensors = (*survivor.sensors, sensor)

    def add_object(
        self, tag: str, cell: Cell, *, name: str | None = None, **attributes: Any
    ) -> Entity:
        """Put something at (column, row), for survivors to plan with once they have seen it.

        If `tag` is one of the scenario's kinds, such as "berries", it is one more of those,
        and is among `resources` rather than `objects`.
        """
        kind = self.kinds.get(tag)
        if kind is None:
            added = super().add_object(tag, cell, name=name, **attributes)
            self.survivor_template.added_objects.append(added)
            return added
        if attributes:
            raise ModelError(f"the scenario says what {tag!r} is like, so give only a name")
        resource = self.place_entity(
            tag, cell, name, lambda name, point: ResourceNode(name, point, tag, kind)
        )
        self.resources += (resource,)
        return resource

    def require_free_tag(self, tag: str) -> None:
        if tag in _OWN_TAGS or any(tag in survivor.memory for survivor in self.survivors):
            kinds = ", ".join(self.kinds)
            cause = f"choose another, or one of the scenario's kinds: {kinds}"
            raise ModelError(f"the simulation uses the tag {tag!r} itself; {cause}")

    def objection_to(self, cell: Cell) -> str | None:
        objection = self.terrain.objection_to(cell)
        if objection is None and not any(s.can_reach(centre(cell)) for s in self.survivors):
            return f"no survivor can walk to {list(cell)}"
        return objection

    # Saving

    def restore(self, data: Mapping[str, Any]) -> list[str]:
        """The scenario may be longer or shorter than the saved run's."""
        misfits = super().restore(data)
        if self.world.time > self.earliest_end():
            cause = f"it was saved at {self.world.time:g} s, which is after this run's end"
            raise InputError(cause, place="tick")
        self.is_over = self.world.time == self.earliest_end()
        return misfits

    def spawn_saved(self, name: str, tags: tuple[str, ...], note: int) -> Entity | None:
        if "predator" in tags:
            return self.combat.spawn_predator(PredatorSpec(name=name, position=(0, 0)))
        for kind_name, kind in self.kinds.items():
            if kind.tag in tags:
                return ResourceNode(name, (0, 0), kind_name, kind)
        return None

    # The report

    def count_plan(self, agent: str, goal: str) -> None:
        self.plans += agent in self._by_name

    def count_action(self, agent: str, action: str) -> None:
        if agent in self._by_name:
            self._by_name[agent].action_counts[action] += 1

    def report(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario.name,
            "seed": self.world.seed,
            "seconds": round(self.world.time, 2),
            "plans": self.plans,
            "needs": [name for name, drive in self.drives.items() if drive.is_own],
            "agents": [_report_on(survivor, self.kinds) for survivor in self.survivors],
            "objects": dict(sorted(self.object_counts.items())),
        }


@contextmanager
def _blaming(call: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ModelError(f"{call}: {error}") from None


def _nodes_per_tick(scenario: Scenario) -> int:
    return max(_LEAST_NODES, (len(scenario.agents) + len(scenario.predators)) // CREATURES_PER_NODE)


def _report_on(survivor: Survivor, kinds: Mapping[str, Kind]) -> dict[str, Any]:
    return {
        "name": survivor.name,
        "team": survivor.team,
        "alive": survivor.alive,
        "died_at": None if survivor.died_at is None else round(survivor.died_at, 2),
        "cause_of_death": survivor.cause_of_death,
        **{level: round(float(survivor.facts[level]), 1) for level in survivor.drives},
        "carrying": carried_by(survivor, kinds),
        "consumed": [dict(entry) for entry in survivor.consumed],
        "actions": dict(sorted(survivor.action_counts.items())),
    }
