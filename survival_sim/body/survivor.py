"""An agent with needs, traits, sight and a short memory."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Callable, Container, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, Protocol

import attrs

from goap import Entity, Goal, Point, Sensor, Task, Wording
from goap.agents import MemoryList, Recollection, Sight
from goap.grid import Grid
from survival_sim.body import costs, needs
from survival_sim.body.creature import CREATURE, Creature
from survival_sim.body.exploring import Explorer
from survival_sim.config.combat import COVER, RANGED
from survival_sim.config.levels import FULL, LEVELS, NEEDS, RESOURCE_TAGS
from survival_sim.config.scenario import AgentSpec, Kind, Scenario, Use
from survival_sim.land.resources import ResourceNode
from survival_sim.land.waypoints import Waypoints

BODY_PERIOD = 1.0  # a plain choice: seconds between updates of feelings and health
MEALS_KEPT = 1_000  # the most entries in `consumed`: on the island, those of about half a day
_QUANTISED_FACTS = frozenset(needs.QUANTISED.values())


@attrs.frozen(kw_only=True)
class SurvivorTemplate:
    """What all the survivors of one world are given, besides the needs that each makes."""

    scenario: Scenario
    sight_grid: Grid
    waypoints: Waypoints
    connects: Callable[[Point, Point], bool]
    actions: Sequence[Task]
    goals: Sequence[Goal]
    sensors: Sequence[Sensor]
    memory: Sequence[MemoryList]
    risk_to: Callable[..., float]
    risk_along: Callable[[Survivor, Sequence[Point]], float]
    has_rival_teams: bool
    is_crowded: bool
    # From plugins, which can add more at any time.
    added_tags: Container[str]
    added_objects: list[Entity] = attrs.Factory(list)
    added_actions: dict[str, Task] = attrs.Factory(dict)
    added_goals: dict[str, Goal] = attrs.Factory(dict)


class HasTemplate(Protocol):
    survivor_template: SurvivorTemplate


class Survivor(Creature):
    """Its facts `hunger`, `thirst`, `tiredness` and `health` run from 0 to 100."""

    team: str
    explorer: Explorer

    def __init__(self, sim: HasTemplate, spec: AgentSpec) -> None:
        template = self._template = sim.survivor_template
        self.spec, self.team = spec, spec.team
        self.bravery, self.strength, self.aim = spec.bravery, spec.strength, spec.aim
        self.weapons, self.uses_cover = spec.weapons, spec.uses_cover
        self.risk_to = partial(template.risk_to, self)
        """`risk_to(point, state=None)`: the seconds that known dangers add to a trip's cost."""
        senses, body = template.scenario.senses, template.scenario.body
        is_of_interest = {"survivor": template.has_rival_teams, COVER: self.shoots_from_cover}
        self.sight = Sight(
            template.sight_grid,
            radius=min(spec.sight, senses.radius),
            ignoring=[tag for tag, matters in is_of_interest.items() if not matters],
        )
        self.consumed: deque[dict[str, Any]] = deque(maxlen=MEALS_KEPT)
        self.consumed_counts: Counter[str] = Counter()  # "food" and "drink", in the whole run
        self.action_counts: Counter[str] = Counter()
        self.gathered_from: dict[str, str] = {}  # where each kind of raw food last came from
        self._discovered: dict[Entity, None] = {}
        own_needs = needs.make_needs(spec.rates, body)
        super().__init__(
            spec.name,
            spec.point,
            (CREATURE, "survivor"),
            actions=template.actions,
            goals=(*(needs.goal_for(n, body) for n in own_needs), _CURIOSITY, *template.goals),
            sensors=(
                Sensor(Survivor._look, period=senses.period),
                Sensor(Survivor._feel, period=BODY_PERIOD),
                *template.sensors,
            ),
            memory=(*_MEMORY_LISTS, *template.memory),
            facts={fact: float(getattr(spec, fact)) for fact in LEVELS},  # as a replay reads them
            needs=own_needs,
            bounds=dict.fromkeys(LEVELS, (0, FULL)),
            speed=spec.speed,
            rethink_period=2 * senses.period,
        )
        self.facing = spec.facing
        for task in template.added_actions.values():
            self.add_reported_action(task)
        for goal in template.added_goals.values():
            self.goals.add(goal)

    def add_reported_action(self, task: Task) -> None:
        """Add a plugin's action, which the report lists even if it is never done."""
        self.actions.add(task)
        self.action_counts[task.name] += 0

    def known(self, tag: str) -> tuple[Any, ...]:
        """A plugin's objects are known from when they are first seen, and never forgotten."""
        if tag in self.memory or tag not in self._template.added_tags:
            return super().known(tag)
        return tuple(thing for thing in self._discovered if tag in thing.tags and thing.in_world)

    @property
    def shoots_from_cover(self) -> bool:
        return self.uses_cover and RANGED in self.weapons

    def can_reach(self, point: Point) -> bool:
        return self._template.connects(self.position, point)

    def is_heading_for(self, *tags: str) -> bool:
        """Whether the current step's target has one of these tags."""
        target = None if self.step is None else self.step.target
        return target is not None and any(tag in tags for tag in target.tags)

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
        self._health_timer = self.world.every(BODY_PERIOD, self._update_health, phase=phase)

    def on_removed(self) -> None:
        self._health_timer.cancel()

    def on_goal_met(self, goal: Goal) -> None:
        self._feel()
        if goal.name in needs.GOAL_NAMES.values():  # meeting the need has taken it somewhere else
            self.choose_lookout()

    # Sight and exploring

    def choose_lookout(self) -> None:
        before = self.explorer.lookout
        self.explorer.choose(self.world.time, self.position, self.facing, self.speed)
        if before is not None and before is not self.explorer.lookout:
            self.actions.forget(before)  # or the actions bound to old lookouts pile up

    def _look(self) -> None:
        cells, explorer = self.sight.look(self), self.explorer
        explorer.see(cells, self.world.time, self.position, self.facing, self.sight.radius)
        before = explorer.lookout
        if before is None or (self._should_recheck_risk() and explorer.has_turned_risky(before)):
            self.choose_lookout()
            steps = () if self.plan is None else self.plan.steps
            if explorer.lookout is not before and any(step.target is before for step in steps):
                self.reconsider("there is a better place to look")
        for thing in self._template.added_objects:
            x, y = thing.position
            if thing.in_world and thing not in self._discovered and (int(x), int(y)) in cells:
                self._discovered[thing] = None
                self.record("see", target=thing.name, tag=thing.tags[0])
                thing.touch()

    def _should_recheck_risk(self) -> bool:
        """A lookout's risk allows for unseen dangers, and a new one is chosen after each meal."""
        is_alert = self.facts["wary"] or any(danger.in_sight for danger in self.memory[CREATURE])
        return is_alert and not self.is_heading_for(*RESOURCE_TAGS)

    # Needs and health

    def _feel(self) -> None:
        changes = needs.update_feelings(self.facts, self._template.scenario.body)
        if not changes:
            return
        # A quantised need raises the cost of searching, and at its top forbids poor sleep.
        # Any other change is marked as the survivor's own, so that it does not plan again.
        starts_starving = any(changes.get(needs.QUANTISED[need]) == FULL for need in needs.DEADLY)
        affects_plan = starts_starving or not self.in_world or self._may_be_searching()
        with nullcontext() if affects_plan else self.world.acting_as(self):
            for fact, level in changes.items():
                self.facts[fact] = level

    def _may_be_searching(self) -> bool:
        return self.plan is None or any(
            not _QUANTISED_FACTS.isdisjoint(step.action.reads or ()) for step in self.plan.steps
        )

    def _update_health(self) -> None:
        facts, body = self.facts, self._template.scenario.body
        for need in needs.DEADLY:
            if facts[need] >= FULL:
                self.hurt(body.starving * BODY_PERIOD, need)
        if facts["health"] != FULL and all(facts[need] <= body.critical for need in NEEDS):
            self.mend(body.mending * BODY_PERIOD)

    def use(self, use: Use, kind: str, source: str) -> None:
        """Record a use and apply it to health. The step's effects have changed the needs."""
        if kind != "shelter":
            self.consumed.append({"t": round(self.world.time, 2), "kind": kind, "object": source})
            self.consumed_counts[kind] += 1
        self._feel()
        change = use.benefits.health - use.harms.health
        if change < 0:
            self.hurt(-change, source)
        else:
            self.mend(change)

    def relieve_need(self, need: str, amount: float) -> None:
        self.facts[need] = max(0, self.facts[need] - amount)
        self._feel()

    def mend(self, amount: float) -> None:
        if self.alive and self.facts["health"] != FULL:
            self.facts["health"] = min(FULL, self.facts["health"] + amount)


class KnownResource(Recollection):
    """For type checkers: a recollection of a `ResourceNode`, with its notes."""

    owner: Survivor
    subject: ResourceNode
    kind: Kind
    kind_name: str


def _usefulness(survivor: Survivor, place: KnownResource) -> float:
    """The cheaper and the nearer a resource is, the more it is worth remembering."""
    if not survivor.can_reach(place.position):
        return -math.inf
    walk = math.dist(survivor.position, place.position) / survivor.speed
    return -costs.of_best_use(place.kind) - walk


def _notes(resource: ResourceNode) -> dict[str, Any]:
    return {"kind": resource.kind, "kind_name": resource.kind_name}


def _why_explore(survivor: Survivor) -> str | None:
    is_exploring = survivor.goal is not None and survivor.goal.name == _CURIOSITY.name
    return "there is nothing more pressing to do" if is_exploring else None


_MEMORY_LISTS = tuple(
    MemoryList(tag, rate=_usefulness, note=_notes, accepts=lambda _, found: not found.is_spent)
    for tag in RESOURCE_TAGS
)
_CURIOSITY = Goal(
    "curious",
    {"looked_about": True},
    repeat=True,
    wording=Wording("get to know the land", reason=_why_explore),
)
