"""An entity that senses, plans and acts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any

from goap.agents.actions.task import Task, as_task
from goap.agents.deciding.controller import Mind
from goap.agents.deciding.goal_set import Agenda
from goap.agents.deciding.task_set import Repertoire
from goap.agents.entity import Entity
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.knowledge.inventory import Inventory
from goap.agents.knowledge.memory import Memory, MemoryList
from goap.agents.knowledge.sensors import Sensing, Sensor
from goap.agents.movement.body import Body
from goap.agents.movement.navigation import Navigator
from goap.agents.runtime.blackboard import Facts
from goap.agents.runtime.clock import Timer
from goap.agents.runtime.events import Occasion
from goap.agents.snapshot import Snapshot, take_snapshot
from goap.errors import ModelError
from goap.model import Action, Goal, Need, Plan, Point, Step
from goap.model.bounds import BoundsGiven, as_bounds
from goap.model.callbacks import blame
from goap.model.places import as_point
from goap.model.values import as_amount
from goap.planners import Planner

if TYPE_CHECKING:
    from goap.agents.world import World

NEEDS_PERIOD = 1.0
"""Seconds between updates of the needs' facts, apart from the start and end of each step."""


class Agent(Entity):
    """Pursues its most urgent goal that has a plan, once it has been added to a `World`.

    A rival goal must be more urgent, and a rival plan cheaper, by the fraction `margin`.
    Changes that only might open a better way are looked into at most once a `rethink_period`.
    `planner` and `navigator` default to the world's. Other keywords become attributes.
    """

    _walks = True
    _beliefs: Beliefs
    _last_walk: tuple[Point, float]

    def __init__(
        self,
        name: str,
        position: Point = (0, 0),
        tags: str | Iterable[str] = (),
        *,
        actions: Iterable[Task | type[Task] | Action] = (),
        goals: Goal | Iterable[Goal] = (),
        sensors: Iterable[Sensor | Sensing] = (),
        memory: Iterable[MemoryList] = (),
        facts: Mapping[str, Any] | None = None,
        inventory: Mapping[str, float] | None = None,
        needs: Iterable[Need] = (),
        bounds: BoundsGiven | None = None,
        speed: float = 1,
        planner: Planner | None = None,
        navigator: Navigator | None = None,
        margin: float = 0.15,
        rethink_period: float = 1,
        **attributes: Any,
    ) -> None:
        super().__init__(name, position, tags, **attributes)
        if as_amount(speed, f"the speed of {name!r}") == 0:
            raise ModelError(f"the speed of {name!r} must be more than zero")
        self.speed = speed
        self.margin = as_amount(margin, f"the margin of {name!r}")
        self.rethink_period = as_amount(rethink_period, f"the rethink_period of {name!r}")
        self.needs = tuple(needs)
        self.bounds = as_bounds(bounds)
        self.sensors = tuple(s if isinstance(s, Sensor) else Sensor(s) for s in sensors)
        self._planner, self._navigator = planner, navigator
        self._body = Body(self._position)
        self._mind = Mind(self)
        self._timers: list[Timer] = []
        self.facts = Facts(on_new=self._claim, on_gone=self._disclaim, on_change=self._notice)
        self.inventory = Inventory(self)
        self.memory = Memory(self, memory)
        self.facts.update({**{need.fact: 0 for need in self.needs}, **(facts or {})})
        for goods, amount in (inventory or {}).items():
            self.inventory.add(goods, amount)
        self.actions, self.goals = Repertoire(self), Agenda(self)
        for task in map(as_task, actions):
            self._require_new("actions", task.name, self.actions)
            self.actions.add(task)
        for goal in (goals,) if isinstance(goals, Goal) else goals:
            self._require_new("goals", getattr(goal, "name", ""), self.goals)
            self.goals.add(goal)

    def _require_new(self, what: str, name: str, known: Repertoire | Agenda) -> None:
        if name in known:
            raise ModelError(f"agent {self.name!r} has two {what} named {name!r}")

    # Deciding

    @property
    def planner(self) -> Planner:
        return self.world.planner if self._planner is None else self._planner

    @planner.setter
    def planner(self, planner: Planner) -> None:
        self._planner = planner

    @property
    def goal(self) -> Goal | None:
        """The goal being pursued."""
        return None if self._mind.intention is None else self._mind.intention.goal

    @property
    def plan(self) -> Plan | None:
        """The plan being followed, finished steps included."""
        return None if self._mind.intention is None else self._mind.intention.plan

    @property
    def step(self) -> Step | None:
        """The step under way."""
        return None if self._mind.running is None else self._mind.running.step

    def known(self, tag: str) -> tuple[Any, ...]:
        """What it remembers with this tag or, if it has no such memory list, all there is."""
        return self.memory[tag] if tag in self.memory else self.world.tagged(tag)

    def set_fact(self, fact: str, value: Any) -> None:
        """Set a fact where it belongs: in the world if it has one of that name, else here."""
        (self._beliefs.holder_of(fact) if self.in_world else self.facts)[fact] = value

    def reconsider(self, why: str = "asked to reconsider") -> None:
        """Plan afresh, with no margin. The step under way goes on if the plan starts with it."""
        self._mind.alarm(why)

    def interrupt(self, cause: str = "interrupted") -> None:
        """Abort the step under way, even one that refuses interruption, and plan again."""
        if self._mind.running is not None:
            self.world.after(0, partial(self._mind.running.abort, cause))

    def finish_step(self) -> None:
        """End the step under way as a success, without waiting for the rest of its time."""
        if self._mind.running is not None:
            self._mind.running.finish_soon()

    def on_plan(self, goal: Goal) -> None:
        """Called when it takes up a new plan for `goal`, before the plan's first step."""

    def on_goal_met(self, goal: Goal) -> None:
        """Called when the goal being pursued is met, before the next is chosen."""

    def snapshot(self) -> Snapshot:
        """What the agent wants, plans and knows. Taking it never changes the run."""
        return take_snapshot(self)

    def record(self, event: str, **details: Any) -> None:
        """Add an event to the world's trace, in this agent's name."""
        self.world.record(event, agent=self.name, **details)

    # Moving

    @property
    def navigator(self) -> Navigator:
        return self.world.navigator if self._navigator is None else self._navigator

    @property
    def position(self) -> Point:
        return self._body.position

    @position.setter
    def position(self, position: Point) -> None:
        self._body.place(as_point(position))
        if self.in_world:
            self._beliefs.leave_place()
            self.world._moved(self)
            self._reroute()
            self._mind.notice(Occasion.ACTIONS)  # other targets may now be near, or within reach

    @property
    def facing(self) -> float:
        """Degrees from +x towards +y. A walking agent faces the way that it goes."""
        return self._body.facing

    @facing.setter
    def facing(self, degrees: float) -> None:
        self._body.turn(degrees)

    @property
    def is_walking(self) -> bool:
        return self._body.is_walking

    @property
    def path(self) -> tuple[Point, ...]:
        """The rest of the current walk, from where the agent is."""
        return self._body.path

    def distance_to(self, point: Point) -> float:
        """The walking distance, which is infinite if there is no way."""
        return self.navigator.distance(self.position, point)

    def walk_to(self, point: Point, *, reach: float = 0) -> bool:
        """Set off, or return False if there is no way.

        Steps do their own walking. This is for moving during one, such as up a queue.
        """
        self._body.stop()
        self._last_walk = point, reach
        journey = self.navigator.depart(self, point, reach)
        if journey is not None:
            if not hasattr(journey, "has_arrived"):
                cause = f"must return a Journey or None, not {journey!r}"
                raise ModelError(f"the navigator's depart {cause}")
            self._body.follow(journey, self.world._clock)
            self.world._moved(self)
        if journey is None or self._body.is_walking:  # cut off, it is no longer `at` its target
            self._beliefs.leave_place()
        return journey is not None

    def _reroute(self) -> None:
        if self._mind.running is not None:
            self._mind.running.reroute()

    def _ground_changed(self) -> None:
        running = self._mind.running
        try:
            if self.is_walking and (running is None or running.arrived_at is not None):
                point, reach = self._last_walk  # not a step's own walk, so no step will see to it
                self.walk_to(point, reach=reach)
        except Exception as error:  # the other agents must still hear of the change
            self.world._clock.raise_later(blame(error, f"{self._culprit}, its navigator"), error)
        self._reroute()
        self.reconsider("the ground changed")

    # Joining and leaving the world

    def _notice(self, fact: str) -> None:
        self._mind.notice(fact)
        if not self.facts._values_by_name.get(fact) and self.inventory._shows_slot_as(fact):
            self._mind.wake()  # to empty the slot, whether or not a goal cares

    def _claim(self, fact: str) -> None:
        if self.in_world:
            self.world._claim_for_agent(fact, self)

    def _disclaim(self, fact: str) -> None:
        if self.in_world:
            self.world._disclaim_for_agent(fact)

    def _enter(self, world: World) -> None:
        for fact in self.facts:
            world._require_not_shared(fact, self)
        super()._enter(world)
        for fact in self.facts:
            self._claim(fact)
        self._beliefs = Beliefs(self)
        world._wake_in_turn(self, self._start)

    def _start(self) -> None:
        world = self.world
        phase = world._next_phase()
        for sensor in self.sensors:
            sense = partial(self._sense, sensor)
            # Once before the first plan, and from then on out of step with the other agents.
            self._timers += [
                world.after(0, sense),
                world.every(sensor.period, sense, phase=phase),
            ]
        if self.needs:
            catch_up = self._beliefs.catch_up_needs
            self._timers.append(world.every(NEEDS_PERIOD, catch_up, phase=phase))
        self._mind.alarm("start")

    def _sense(self, sensor: Sensor) -> None:
        try:
            sensor._run(self)
        except Exception as error:
            self._mind.recover_from(error)
            raise blame(error, f"{self._culprit}, sensor {sensor.name!r}") from error

    def _leave(self) -> None:
        for timer in self._timers:
            timer.cancel()
        self._timers.clear()
        for fact in self.facts:
            self.world._disclaim_for_agent(fact)
        self._beliefs.leave_place()
        with ExitStack() as last_first:  # each is done even if the user's code raises in another
            last_first.callback(self._let_go)
            last_first.callback(self._body.stop)
            last_first.callback(super()._leave)
            self._mind.stop(f"{self.name} was removed")

    def _let_go(self) -> None:
        for entity in self.world.reservations.held_by(self):
            self.world._free(entity, self)
        self._mind.wake()  # does nothing, unless a hook has just put the agent back

    @property
    def _culprit(self) -> str:
        return f"agent {self.name!r}"
