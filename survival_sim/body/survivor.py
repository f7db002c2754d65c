"""An agent with needs, traits, sight and a short memory."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, Protocol, TypeVar

import attrs

from goap import Entity, Goal, Point, Sensor, Task, Wording
from goap.agents import MemoryList, Sight
from goap.grid import Cell, Grid
from survival_sim.body import needs
from survival_sim.body.creature import CREATURE, SCENERY, Creature
from survival_sim.body.exploring import Explorer
from survival_sim.body.knowledge import TeamKnowledge, Untried
from survival_sim.config.combat import COVER, RANGED
from survival_sim.config.levels import FULL, HEALTH, NEEDS, RESOURCE_TAGS
from survival_sim.config.needs import Drive
from survival_sim.config.scenario import AgentSpec, Scenario
from survival_sim.land.resources import ResourceNode
from survival_sim.land.waypoints import Waypoints

T = TypeVar("T")

BODY_PERIOD = 1.0  # a plain choice: seconds between updates of feelings and health
_CROWD_HEALTH_PERIOD = 4.0  # for speed: a crowd's health changes as much, but in fewer steps
MEALS_KEPT = 1_000  # the most entries in `consumed`: on the island, those of about half a day
TURN_AT = "turn_at"
"""The fact that names the object, if any, in whose queue the survivor's turn has come."""
CAN_SEARCH = "can_search"
"""The fact that it has a lookout, and a safe enough way there."""
SAFETY = "safety"
"""The goal of getting away from a threat, or beating it."""
_IN_SIGHT = attrgetter("in_sight")


@attrs.frozen(kw_only=True)
class SurvivorTemplate:
    """What all the survivors of one world are given."""

    saved = ("added_objects",)

    scenario: Scenario
    drives: Mapping[str, Drive]
    sight_grid: Grid
    waypoints: Waypoints
    connects: Callable[[Point, Point], bool]
    actions: Sequence[Task]
    goals: Sequence[Goal]
    sensors: Sequence[Sensor]
    memory: Sequence[MemoryList]
    resource_memory: Callable[[TeamKnowledge], Sequence[MemoryList]]
    knowledge: dict[str, TeamKnowledge] = attrs.Factory(dict)  # by team
    untried: dict[str, Untried] = attrs.Factory(dict)  # by kind
    assess_threats: Callable[[Survivor, bool], dict[str, Any]]
    risk_to: Callable[..., float]
    risk_along: Callable[[Survivor, Sequence[Point]], float]
    survivable: Callable[[Survivor, tuple[Any, ...]], tuple[Any, ...]]
    has_rival_teams: bool
    is_crowded: bool
    # From plugins, which can add more at any time.
    added_tags: Container[str]
    added_objects: list[Entity] = attrs.Factory(list)
    added_actions: dict[str, Task] = attrs.Factory(dict)
    added_goals: dict[str, Goal] = attrs.Factory(dict)
    _shared: dict[Hashable, Any] = attrs.field(factory=dict, init=False)

    @property
    def health_period(self) -> float:
        return _CROWD_HEALTH_PERIOD if self.is_crowded else BODY_PERIOD

    def shared(self, key: Hashable, part: T) -> T:
        """The first part that was given with this key. A crowd runs faster for sharing parts."""
        first: T = self._shared.setdefault(key, part)
        return first


class HasTemplate(Protocol):
    survivor_template: SurvivorTemplate


class Survivor(Creature):
    """Its facts `hunger`, `thirst`, `tiredness`, `health` and any other needs run from 0 to 100."""

    saved = (
        *("explorer", "consumed", "consumed_counts", "action_counts", "gathered_from"),
        *("knowledge", "_discovered", "_queue_at", "_health_timer", "_update_health"),
    )

    wakes_on_drift = False
    team: str
    explorer: Explorer

    def __init__(self, sim: HasTemplate, spec: AgentSpec) -> None:
        template = self._template = sim.survivor_template
        self.spec, self.team = spec, spec.team
        self.knowledge = template.knowledge.setdefault(spec.team, TeamKnowledge(template.untried))
        self.knowledge.members.append(self)
        self.bravery, self.strength, self.aim = spec.bravery, spec.strength, spec.aim
        self.weapons, self.uses_cover = spec.weapons, spec.uses_cover
        self.risk_to = partial(template.risk_to, self)
        """`risk_to(point, state=None)`: the seconds that known dangers add to a trip's cost."""
        senses, self.drives = template.scenario.senses, template.drives
        has_rivals = template.has_rival_teams  # only they shoot, and cover stops nothing else
        is_of_interest = {"survivor": has_rivals, COVER: has_rivals and self.shoots_from_cover}
        sight = Sight(
            template.sight_grid,
            radius=min(spec.sight, senses.radius),
            ignoring=[tag for tag, matters in is_of_interest.items() if not matters],
        )
        self.sight = template.shared(("sight", sight.radius, sight.ignoring), sight)
        resource_lists = template.resource_memory(self.knowledge)
        self.consumed: deque[dict[str, Any]] = deque(maxlen=MEALS_KEPT)
        self.consumed_counts: Counter[str] = Counter()  # "food" and "drink", in the whole run
        self.action_counts: Counter[str] = Counter()
        self.gathered_from: dict[str, str] = {}  # where each kind of raw food last came from
        self._discovered: dict[Entity, None] = {}
        self._queue_at: ResourceNode | None = None
        super().__init__(
            spec.name,
            spec.point,
            (CREATURE, "survivor"),
            actions=template.actions,
            sensors=(*template.shared("senses", self._senses()), *template.sensors),
            memory=(*template.shared(("memory", self.team), resource_lists), *template.memory),
            speed=spec.speed,
            rethink_period=2 * senses.period,
        )
        self.facing = spec.facing
        for drive in self.drives.values():
            self.add_drive(drive)
        for task in template.added_actions.values():
            self.add_reported_action(task)
        for goal in (_CURIOSITY, *template.goals, *template.added_goals.values()):
            self.goals.add(goal)

    def _senses(self) -> tuple[Sensor, ...]:
        """For speed, feeling and looking share a timer if their periods agree."""
        if (period := self._template.scenario.senses.period) == BODY_PERIOD:
            return (Sensor(Survivor._feel_and_look, period=period),)
        return Sensor(Survivor._feel, period=BODY_PERIOD), Sensor(Survivor._look, period=period)

    def add_drive(self, drive: Drive) -> None:
        self.facts[drive.name] = level = self.spec.level_of(drive)
        self.set_bounds(drive.name, 0, FULL)
        shared = self._template.shared
        if need := needs.need_for(drive, self.spec.rate_of(drive)):
            self.add_need(shared(need, need), level)
        self.goals.add(shared(("goal", drive.name), needs.goal_for(drive, self.drives)))

    def add_reported_action(self, task: Task) -> None:
        """Add a plugin's action, which the report lists even if it is never done."""
        self.actions.add(task)
        self.action_counts[task.name] += 0

    def known(self, tag: str) -> tuple[Any, ...]:
        """A plugin's objects are known from when they are first seen, and never forgotten.

        A resource is left out of plans while a predator would kill whoever went to use it.
        """
        # For speed, the healthy of a crowd leave that to the cost, which any search beats.
        is_careful = not self._template.is_crowded or self.facts.get("injured")
        if is_careful and tag in RESOURCE_TAGS and self.memory[CREATURE]:
            return self._template.survivable(self, self.memory[tag])
        if tag in self.memory or tag not in self._template.added_tags:
            return super().known(tag)
        return tuple(thing for thing in self._discovered if tag in thing.tags and thing.in_world)

    def remembered_resources(self) -> Iterator[Any]:
        """Of every sort, and unlike `known`, however dangerous the way there."""
        return chain.from_iterable(self.memory[tag] for tag in RESOURCE_TAGS)

    def teammates_within(self, radius: float) -> list[Survivor]:
        return [
            other
            for other in self.world.near(self.position, radius, ignoring=SCENERY)
            if isinstance(other, Survivor) and other.team == self.team and other is not self
        ]

    @property
    def shoots_from_cover(self) -> bool:
        return self.uses_cover and RANGED in self.weapons

    def can_reach(self, point: Point) -> bool:
        return self._template.connects(self.position, point)

    def is_heading_for(self, *tags: str) -> bool:
        """Whether the current step's target has one of these tags."""
        target = None if (step := self.step) is None else step.target
        return target is not None and any(map(tags.__contains__, target.tags))

    def on_added(self) -> None:
        template, stream = self._template, self.world.stream
        self.explorer = Explorer(
            template.waypoints,
            stream(f"exploring/{self.name}"),
            self.distance_to,
            self.risk_to,
            partial(template.risk_along, self),
            guesses=template.is_crowded,
        )
        # A crowd that all did this in one tick would stall it.
        phase = stream(f"body/{self.name}").random() if template.is_crowded else 1
        self._health_timer = self.world.every(
            template.health_period, self._update_health, phase=phase
        )

    def on_removed(self) -> None:
        self._health_timer.cancel()
        self.leave_queue()

    def on_plan(self, goal: Goal) -> None:
        if self._queue_at is not None and self.plan is not None:
            first = self.plan.steps[0].target if self.plan.steps else None
            if getattr(first, "subject", None) is not self._queue_at:
                self.leave_queue()

    def on_goal_met(self, goal: Goal) -> None:
        self._feel()
        if goal.name == SAFETY or any(goal.name == drive.goal for drive in self.drives.values()):
            self.choose_lookout()  # meeting the goal has taken it somewhere else

    # Taking turns

    def join_queue(self, resource: ResourceNode) -> None:
        if resource is not self._queue_at:
            self.leave_queue()
        self._queue_at = resource
        resource.queue.join(self, partial(self.set_fact, TURN_AT, resource.name))

    def leave_queue(self) -> None:
        if (resource := self._queue_at) is not None:
            self._queue_at = self.facts[TURN_AT] = None
            resource.queue.leave(self)

    # Sight and exploring

    def choose_lookout(self) -> None:
        before = self.explorer.lookout
        self.explorer.choose(self.world.time, self.position, self.facing, self.speed)
        self.facts[CAN_SEARCH] = self.explorer.is_safe
        if before is not None and before is not self.explorer.lookout:
            self.actions.forget(before)  # or the actions bound to old lookouts pile up

    def _feel_and_look(self) -> dict[str, Any]:
        self._feel()
        return self._look()

    def _look(self) -> dict[str, Any]:
        """For speed, one of a crowd takes in much the same view only if a creature is about."""
        template, explorer = self._template, self.explorer
        view = self.world.time, self.position, self.facing, self.sight.radius
        is_new = explorer.is_new_view(*view)
        if has_looked := is_new or not template.is_crowded or self._is_creature_about():
            cells = self.sight.look(self)
            if is_new:
                explorer.see(cells, *view)
            self._review_lookout()
            self._discover_objects(cells)
        return template.assess_threats(self, has_looked)

    def _sees_a_creature(self) -> bool:
        return any(map(_IN_SIGHT, self.memory[CREATURE]))

    def _is_creature_about(self) -> bool:
        if self._template.has_rival_teams or self._sees_a_creature():
            return True
        sight = self.sight
        return bool(
            self.world.near(self.position, sight.radius + 1, ignoring=sight.ignoring + SCENERY)
        )

    def _review_lookout(self) -> None:
        explorer = self.explorer
        before = explorer.lookout
        if before is None or (self._should_recheck_risk() and explorer.has_turned_risky(before)):
            self.choose_lookout()
            steps = () if self.plan is None else self.plan.steps
            if explorer.lookout is not before and any(step.target is before for step in steps):
                self.reconsider("there is a better place to look")

    def _discover_objects(self, cells: Container[Cell]) -> None:
        for thing in self._template.added_objects:
            x, y = thing.position
            if thing.in_world and thing not in self._discovered and (int(x), int(y)) in cells:
                self._discovered[thing] = None
                self.record("see", target=thing.name, tag=thing.tags[0])
                thing.touch()

    def _should_recheck_risk(self) -> bool:
        """A lookout's risk allows for unseen dangers, and a new one follows each meal or flight."""
        is_alert = self.facts["wary"] or self._sees_a_creature()
        return is_alert and not (self.is_heading_for(*RESOURCE_TAGS) or self._is_seeking_safety)

    @property
    def _is_seeking_safety(self) -> bool:
        return (goal := self.goal) is not None and goal.name == SAFETY

    # Needs and health

    def _feel(self) -> None:
        changes = needs.update_feelings(self.facts, self.drives.values())
        if not changes:
            return
        # A quantised need raises the cost of searching, and at its top forbids poor sleep.
        # Any other change is marked as the survivor's own, so that it does not plan again.
        starts_starving = FULL in changes.values() and any(
            drive.kills and changes.get(drive.quantised) == FULL for drive in self.drives.values()
        )
        affects_plan = starts_starving or not self.in_world or self._may_be_searching()
        with nullcontext() if affects_plan else self.world.acting_as(self):
            for fact, level in changes.items():
                self.facts[fact] = level
        if starts_starving and self.in_world:
            self.reconsider("a need has begun to cost health")

    def _may_be_searching(self) -> bool:
        if (plan := self.plan) is None:
            return True
        for drive in self.drives.values():
            if drive.name != HEALTH:
                for step in plan.steps:
                    if drive.quantised in (step.action.reads or ()):
                        return True
        return False

    def _update_health(self) -> None:
        facts, body = self.facts, self._template.scenario.body
        seconds = self._template.health_period
        for drive in self.drives.values():
            if drive.kills and facts[drive.name] == (0 if drive.falls else FULL):
                self.hurt(body.starving * seconds, drive.name)
        if facts[HEALTH] != FULL and not any(map(self._stops_mending, self.drives.values())):
            with self.world.acting_as(self):  # it neither breaks a plan nor cheapens one
                self.mend(body.mending * seconds)

    def _stops_mending(self, drive: Drive) -> bool:
        return (drive.kills or drive.name in NEEDS) and self.is_critical(drive)

    def is_critical(self, drive: Drive) -> bool:
        return drive.severity(self.facts[drive.name]) > drive.critical

    def has_used(self, sort: str, source: str) -> None:
        """Record a use, whose step's effects have changed the levels."""
        if sort in ("food", "drink"):
            self.consumed.append({"t": round(self.world.time, 2), "kind": sort, "object": source})
            self.consumed_counts[sort] += 1
        self._feel()

    def relieve_need(self, need: str, amount: float) -> None:
        drive = self.drives[need]
        severity = drive.severity(self.facts[need]) - amount
        self.facts[need] = drive.level_at(min(FULL, max(0, severity)))
        self._feel()

    def mend(self, amount: float) -> None:
        if self.alive and self.facts["health"] != FULL:
            self.facts["health"] = min(FULL, self.facts["health"] + amount)


def _why_explore(survivor: Survivor) -> str | None:
    is_exploring = survivor.goal is not None and survivor.goal.name == _CURIOSITY.name
    return "there is nothing more pressing to do" if is_exploring else None


_CURIOSITY = Goal(
    "curious",
    {"looked_about": True},
    repeat=True,
    lead_only=True,  # it will have another lookout by the time that any other goal is met
    wording=Wording("get to know the land", reason=_why_explore),
)
