"""An entity that senses, plans and acts. It only wires its parts together and forwards to them."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from inspect import getattr_static
from typing import Any

from goap.agents.actions.definitions import Definitions
from goap.agents.actions.task import Task, as_task
from goap.agents.deciding.context import StepContext
from goap.agents.deciding.controller import Controller
from goap.agents.deciding.goal_set import GoalSet
from goap.agents.deciding.step_runner import StepHandle, StepRunner
from goap.agents.deciding.task_set import TaskSet
from goap.agents.entity import Entity
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.knowledge.inventory import Inventory
from goap.agents.knowledge.memory import Memory, MemoryList, Recollection
from goap.agents.knowledge.sensors import Sensing, Sensor, SensorSchedule
from goap.agents.movement.body import Body
from goap.agents.movement.door_watch import DoorWatch
from goap.agents.movement.engine import EngineNavigator
from goap.agents.movement.navigation import GridNavigator, Navigator, door_map_of
from goap.agents.runtime.blackboard import OwnBlackboard
from goap.agents.runtime.clock import Timer
from goap.agents.runtime.events import OWN_ACTIONS, Topic
from goap.agents.services import Runtime
from goap.agents.snapshot import Introspection, Snapshot
from goap.agents.world import World
from goap.errors import ModelError
from goap.model import Action, Goal, Need, Plan, Point, Step
from goap.model.bounds import Bounds, BoundsGiven, as_bounds
from goap.model.callbacks import blame
from goap.model.places import ORIGIN, as_point
from goap.model.values import as_amount, as_extent, as_number
from goap.planners import Planner

NEEDS_PERIOD = 1.0
"""Seconds between updates of the needs' facts, apart from the start and end of each step."""
_LEEWAY = 2  # for the size of a change in the ground, and of the agent


class _Default:
    """A subclass's plain value for a property, which would otherwise hide the property's setter."""

    def __init__(self, live: property, value: object) -> None:
        self._live, self._value = live, value

    def __get__(self, agent: object, owner: object = None) -> object:
        try:
            return self._value if agent is None else self._live.__get__(agent)
        except AttributeError:  # it has not been set yet
            return self._value

    def __set__(self, agent: object, value: object) -> None:
        self._live.__set__(agent, value)


class _EngineReport:
    """A method that only agents under an `EngineNavigator` have, as other games use its name."""

    def __init__(self, method: Callable[..., None]) -> None:
        self._method = method

    def __get__(self, agent: Any, owner: object = None) -> Any:
        if agent is None:
            return self._method
        name = self._method.__name__
        with suppress(ModelError):  # it is in no world yet
            if isinstance(agent.navigator, EngineNavigator):
                return partial(self._method, agent)
        with suppress(AttributeError):
            return getattr(super(Agent, agent), name)
        raise AttributeError(f"only an agent with an EngineNavigator has {name!r}")


class Agent(Entity):
    """Pursues its most urgent goal that has a plan, once it has been added to a `World`.

    A rival goal must be more urgent, and a rival plan cheaper, by the fraction `margin`.
    Changes that only might open a better way are looked into at most once a `rethink_period`.
    `planner` and `navigator` default to the world's. Other keywords become attributes.
    With an `Experience` as its attribute `experience`, it learns from its steps.
    With `wakes_on_drift` false, a need's drift wakes it only where a goal could turn on that.
    """

    moves_by_itself = True
    wakes_on_drift = True
    # Made as it joins a world. The names are mangled, as a subclass may well use them too.
    __controller: Controller | None = None
    __context: StepContext
    __doors: DoorWatch | None = None
    __speed: float
    __needs_timer: Timer | None = None
    __phase: float | None = None  # of its timers, once it has started

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for setting in ("speed", "sensors"):
            if not hasattr(value := getattr_static(cls, setting), "__get__"):
                setattr(cls, setting, _Default(vars(Agent)[setting], value))

    def __init__(
        self,
        name: str,
        position: Point = ORIGIN,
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
        self.speed = as_amount(speed, f"the speed of {name!r}")
        self.margin = as_amount(margin, f"the margin of {name!r}")
        self.rethink_period = as_amount(rethink_period, f"the rethink_period of {name!r}")
        self.needs = tuple(needs)
        self.bounds = as_bounds(bounds)
        self.sensors = tuple(s if isinstance(s, Sensor) else Sensor(s) for s in sensors)
        self._planner, self._navigator = planner, navigator
        live = map(self._reader_of, ("speed", "position"))
        self._body = Body(self._position, self, self._navigator_as_now, *live)
        self.__schedule = SensorSchedule(self._sense)
        self.facts = OwnBlackboard(self._on_own_fact_change)
        self.inventory = Inventory(self.facts, holder=self)
        self.memory = Memory(
            memory,
            self,
            in_use=self._target_in_use,
            on_change=self._notice,
            on_new=self._on_new_recollection,
        )
        self.facts.update({**{need.fact: 0 for need in self.needs}, **(facts or {})})
        for goods, amount in (inventory or {}).items():
            self.inventory.add(goods, amount)
        self.actions = TaskSet(
            self,
            self._body,
            known=partial(self._call_method, "known"),
            knows_all=self._knows_all_tagged,
            distance_to=self._distance_for_ranking,
            on_change=self._notice,
            experience=partial(getattr, self, "experience", None),
        )
        self.goals = GoalSet(
            name,
            current=self._reader_of("goal"),
            on_change=self._on_goal_set_change,
            judge=self._judge_lifted_goal,
        )
        for task in map(as_task, actions):
            self._require_new("actions", task.name, self.actions)
            self.actions.add(task)
        for goal in (goals,) if isinstance(goals, Goal) else goals:
            self._require_new("goals", getattr(goal, "name", ""), self.goals)
            self.goals.add(goal)
        if isinstance(actions, Definitions):
            actions.give_all_to(self.actions)
        if isinstance(goals, Definitions):
            goals.give_all_to(self.goals)

    def _reader_of(self, setting: str) -> Callable[[], Any]:
        """A reader of one attribute, for a part that must see the game's changes to it."""
        return partial(getattr, self, setting)

    def _call_method(self, name: str, /, *args: Any, **options: Any) -> Any:
        """Looked up at each call, as a game may replace a method on one agent."""
        return getattr(self, name)(*args, **options)

    def _require_new(self, what: str, name: str, known: TaskSet | GoalSet) -> None:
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
        return self.__controller.plan.goal if self.__controller and self.__controller.plan else None

    @property
    def plan(self) -> Plan | None:
        """The plan being followed, finished steps included."""
        return self.__controller.plan.plan if self.__controller and self.__controller.plan else None

    @property
    def step(self) -> Step | None:
        """The step under way."""
        runner = self.__controller and self.__controller.step
        return runner.step if runner else None

    @property
    def __runner(self) -> StepRunner | None:
        return self.__controller.step if self.__controller else None

    @property
    def sensors(self) -> Any:
        """As last set. New ones sense at once, and unchanged ones keep their timing."""
        return self.__sensors

    @sensors.setter
    def sensors(self, sensors: Iterable[Sensor | Sensing]) -> None:
        self.__sensors = given = tuple(sensors) if isinstance(sensors, Iterator) else sensors
        if self.__phase is None:
            return
        if isinstance(given, Iterable) and all(isinstance(s, Sensor) or callable(s) for s in given):
            self.__schedule.replace(given)
        else:  # no error, as a game may use the name for a value of its own
            cause = f"{given!r} is not a sequence of sensors"
            warnings.warn(f"{self.label_in_errors} senses as before, as {cause}", stacklevel=2)

    def known(self, tag: str) -> tuple[Any, ...]:
        """What it remembers with this tag or, if it has no such memory list, all there is."""
        return self.memory[tag] if tag in self.memory else self.world.tagged(tag)

    def set_fact(self, fact: str, value: Any) -> None:
        """Set a fact where it belongs: in the world if it has one of that name, else here."""
        (self.__context.beliefs.holder_of(fact) if self.in_world else self.facts)[fact] = value

    def reconsider(self, why: str = "asked to reconsider") -> None:
        """Plan afresh, with no margin. The step under way goes on if the plan starts with it."""
        if self.__controller:
            self.__controller.alarm(why)

    def interrupt(self, cause: str = "interrupted") -> None:
        """Abort the step under way, even one that refuses interruption, and plan again."""
        if self.__runner:
            self._world_runtime.clock.after(0, partial(self.__runner.abort, cause))

    def finish_step(self) -> None:
        """End the step under way as a success, without waiting for the rest of its time.

        It does nothing in a timer that an earlier step set. A step that is still walking, or is
        held, heeds only its own hooks and their timers.
        """
        if step := self.__runner:
            origin = self._world_runtime.clock.origin
            is_late = isinstance(origin, StepRunner) and origin.actor is self
            if origin is step or (step.has_begun_work and not step.is_held and not is_late):
                step.finish_soon()

    def hold_step(self) -> StepHandle:
        """In a hook: have the step last until the handle ends it, or its `patience` runs out."""
        if self.__runner is None or self.__runner.is_over:
            raise ModelError(f"agent {self.name!r} has no step under way to hold")
        self.__runner.hold()
        return StepHandle(self.__runner, self._world_runtime.clock.after)

    def charge_step(self, cost: float) -> None:
        """Tell an agent that learns that the step under way has cost this much more than it says.

        It is for what is not time, such as damage taken, and may be negative.
        """
        cost = as_number(cost, "the cost charged to a step")
        if self.__runner and self.__runner.trial:
            self.__runner.trial.charged += cost

    def pause(self) -> None:
        """Freeze its walk, step, sensors and thinking. It keeps its reservations."""
        if not self._body.is_paused:
            self._body.set_paused(True)
            self._body.pace_changed()
            self.__schedule.stop()
            if self.__controller:
                self.__controller.pause()

    def resume(self) -> None:
        """Carry on from where `pause` stopped it."""
        if self._body.is_paused:
            self._body.set_paused(False)
            self._start_sensing()
            if self.__controller:
                self.__controller.resume()
            self._body.pace_changed()

    def on_plan(self, goal: Goal) -> None:
        """Called when it takes up a new plan for `goal`, before the plan's first step."""

    def on_goal_met(self, goal: Goal) -> None:
        """Called when the goal being pursued is met, before the next is chosen."""

    def snapshot(self) -> Snapshot:
        """What the agent wants, plans and knows. Taking it never changes the run."""
        return self.introspect().snapshot(self.name)

    def introspect(self) -> Introspection:
        """For the toolkit's analysis and inspector."""
        if self.__controller is None:
            raise ModelError(f"{self.name!r} has not been added to a world")
        return Introspection(self.__controller, self.goals, self.__context)

    def record(self, event: str, **details: Any) -> None:
        """Add an event to the world's trace, in this agent's name."""
        self.world.record(event, agent=self.name, **details)

    # Moving

    @property
    def navigator(self) -> Navigator:
        return self.world.navigator if self._navigator is None else self._navigator

    @property
    def position(self) -> Point:
        return self._body.tracked_position

    @position.setter
    def position(self, position: Point) -> None:
        point = self._as_own_position(position)
        if point == self._body.tracked_position:
            return
        if self.in_world and self._body.follow_engine(point):
            self._world_runtime.spatial.moved(self)
            return
        if self.in_world:
            self.__context.beliefs.leave_place()
            self.actions.cooldowns.end_those_with_no_way()
            self._notice(OWN_ACTIONS)  # other targets may now be near, or within reach
            if self.__runner:
                self.__runner.displaced()
        self._body.place(point)
        if self.in_world:
            self._world_runtime.spatial.moved(self)

    def _navigator_in(self, world: World) -> object:
        return world.navigator if self._navigator is None else self._navigator

    def _add_z_to_origin(self) -> None:
        self._body.place((0, 0, 0))
        super()._add_z_to_origin()

    def check_before_joining(self, world: World, runtime: Runtime) -> None:
        self._position = self._body.tracked_position
        super().check_before_joining(world, runtime)

    def _as_point_here(self, what: str, point: Point) -> Point:
        """A plain tuple, of the same length as the other points in its world."""
        if type(point) is not tuple:
            point = as_point(point)
        if self._world is not None and len(point) != self._world_runtime.dimensions.count:
            self._world_runtime.dimensions.require(what, as_point(point))
        return point

    @property
    def speed(self) -> float:
        """A change applies at once. At 0 it does only what is within reach, and a walk waits."""
        return self.__speed

    @speed.setter
    def speed(self, speed: float) -> None:
        before = self.__speed if self.__controller else speed
        self.__speed = as_extent(speed, "the speed of an agent")
        if speed != before and self.in_world:
            if self.__runner:
                self.__runner.pace_changed()
            if not (before and speed):  # other things are now within reach
                self.actions.cooldowns.end_those_with_no_way()
                self._notice(OWN_ACTIONS)
            self._body.pace_changed()

    @property
    def _top_speed(self) -> float:
        """For the spatial hash."""
        return self._body.top_speed

    @property
    def facing(self) -> float:
        """Degrees from +x towards +y. A walking agent faces the way that it goes."""
        return self._body.facing

    @facing.setter
    def facing(self, degrees: float) -> None:
        self._body.turn(degrees)

    def look_at(self, what: Entity | Point | None) -> None:
        """Keep facing an entity or a point as it walks. None, or setting `facing`, ends that."""
        if what is not None and not isinstance(what, Entity):
            what = self._as_point_here("the point to look at", as_point(what))
        self._body.look_at(what)

    def spin(self, degrees_a_second: float) -> None:
        """Turn on the spot, at no cost a frame, until it walks or is told how to face. 0 stops."""
        self._body.spin(as_number(degrees_a_second, "the rate of a spin"))

    @property
    def is_walking(self) -> bool:
        return self._body.is_walking

    @property
    def path(self) -> tuple[Point, ...]:
        """The rest of the current walk, from where the agent is."""
        return self._body.path

    def distance_to(self, point: Point) -> float:
        """The walking distance, which is infinite if there is no way.

        Where only shut doors cut the point off, it is the distance with every door open.
        """
        navigator, here = self._navigator_as_now(), self.position
        if type(point) is not tuple or len(point) != len(here):
            point = self._as_point_here("the point", point)
        distance = navigator.distance(here, point)
        if distance == math.inf and door_map_of(navigator):
            return self.navigator.distance(self.position, point)
        return distance

    def _distance_for_ranking(self, point: Point) -> float:
        """`distance_to`, but with no search where the agent waits for its routes."""
        body, is_own = self._body, getattr(self.distance_to, "__func__", None) is Agent.distance_to
        if not (is_own and body.waits_for_routes):
            return self.distance_to(point)
        distance = body.distance_to(point)
        if distance == math.inf and door_map_of(self.navigator):
            return body.estimator(self.navigator).distance(self.position, point)
        return distance

    def _route_found(self) -> None:
        if self.__runner:
            self.__runner.pace_changed()

    def _navigator_as_now(self) -> Navigator:
        navigator = self.navigator
        if isinstance(navigator, GridNavigator) and navigator.door_map and self.__doors:
            return self.__doors.as_now(navigator, navigator.door_map)
        return navigator

    def walk_to(self, point: Point, *, reach: float = 0) -> bool:
        """Set off, or return False if there is no way.

        Each step calls this for its own walk. Call it to move during one, such as up a queue.

        Under a planning budget it may return True before a way is known.
        """
        if self.__controller is None:
            raise ModelError(f"{self.name!r} has not been added to a world")
        point = self._as_point_here("the destination", point)
        if step := self.__controller.step:
            step.sent_walking()
        return self._body.walk_to(point, reach)

    @_EngineReport
    def arrived(self) -> None:
        """Tell it that the engine has finished its walk. With none under way, nothing happens."""
        self._body.report_arrival()

    @_EngineReport
    def blocked(self, why: str = "the way is blocked") -> None:
        """Tell it that the engine has given its walk up, so that the step fails for this cause."""
        self._body.report_block(why)

    def _ground_changed(self, at: Point | None) -> None:
        throttle = self._world_runtime.throttle
        if throttle is not None and at is not None:
            stride = self.speed * throttle.seconds_for(len(self._world_runtime.agents))
            if math.dist(self.position, at) > stride + _LEEWAY:
                throttle.join(self, partial(self._ground_changed, None))
                return
        self._reroute()
        self.actions.cooldowns.end_those_with_no_way()
        self.reconsider("the ground changed")

    def _doors_changed(self, needs_route: bool) -> None:
        """Its plan and goals listen to the doors' facts for themselves."""
        self.actions.cooldowns.end_those_with_no_way()
        step, body = self.__runner, self._body
        if body.is_paused or not (needs_route and body.walk and body.is_under_way):
            return
        if step and not step.has_arrived and body.distance_to(body.walk.goal) == math.inf:
            step.abort("a door shut")  # which bans nothing, as the next plan may open it
        else:
            self._reroute()

    def _reroute(self) -> None:
        step, walk = self.__runner, self._body.walk
        try:
            if walk and self._body.is_under_way and (step is None or step.has_arrived):
                self.walk_to(walk.goal, reach=walk.reach)  # no step will reroute this walk
        except Exception as error:  # the other agents must still hear of the change
            fault = blame(error, f"{self.label_in_errors}, its navigator")
            self._world_runtime.clock.raise_later(fault, error)
        if step:
            step.ground_changed()

    # What its parts tell it

    def _notice(self, topic: Topic) -> None:
        if self.__controller:
            self.__controller.triggers.notice(topic)

    def _on_own_fact_change(self, fact: str) -> None:
        if self.__controller:
            self.__controller.triggers.notice(fact)
            if self.__doors and fact in self.__doors.facts:
                self.__doors.notice(fact)
            if self._world_runtime.mirror.is_publishing(self) and self.in_world:
                self._world_runtime.mirror.entity_changed(self, fact)
            if not self.facts.by_name.get(fact) and self.inventory.shows_slot_as(fact):
                self.__controller.wake()  # to empty the slot, whether or not a goal cares

    def _knows_all_tagged(self, tag: str) -> bool:
        return tag not in self.memory and getattr(self.known, "__func__", None) is Agent.known

    def _judge_lifted_goal(self, goal: Goal) -> tuple[bool, set[Topic]]:
        return self.actions.targets.is_met(goal, self.__context.beliefs.values)

    def _on_goal_set_change(self, name: str) -> None:
        if self.__controller:
            self.__controller.goal_changed(name)

    def _on_need_critical(self, need: Need) -> None:
        self.reconsider(f"{need.fact} turned critical")

    def _on_new_recollection(self, newcomer: Recollection, kept: MemoryList) -> None:
        if newcomer.in_sight:
            self.record("see", target=newcomer.name, tag=kept.tag)
        else:
            self.record("hear", target=newcomer.name, tag=kept.tag, teller=newcomer.told_by)
        if kept.alarm:
            self.reconsider(f"it {'saw' if newcomer.in_sight else 'heard of'} {newcomer.name}")

    def _target_in_use(self) -> object:
        return None if (step := self.step) is None else step.target

    def add_need(self, need: Need, level: float = 0) -> None:
        """Give it a need, in place of any on the same fact, which starts from `level` now."""
        if self.in_world:
            self.__context.beliefs.catch_up_needs()
        self.facts[need.fact] = as_number(level, f"the level of need {need.fact!r}")
        self.needs = (*(each for each in self.needs if each.fact != need.fact), need)
        self._start_needs()

    def set_bounds(self, fact: str, low: float | None, high: float | None) -> None:
        """Clamp a number from now on, as `bounds=` does from the start."""
        self.bounds = Bounds({**self.bounds, **as_bounds({fact: (low, high)})})
        if self.in_world:
            self.__context.beliefs.limit(fact, self.bounds[fact])

    # Joining and leaving the world

    def attach_to_runtime(self, world: World, runtime: Runtime) -> None:
        self.facts.join(runtime.facts, self.name)
        super().attach_to_runtime(world, runtime)
        runtime.enrol(self, self._ground_changed)
        self.inventory.attach(runtime.reservations)
        self.memory.attach(world, runtime)
        self.actions.attach(runtime)
        beliefs = Beliefs(
            self.facts,
            self._body,
            runtime,
            actor=self,
            bounds=Bounds({**world.bounds, **self.bounds}),
            needs=self._reader_of("needs"),
            goals=self.goals,
            kinds=self.actions.binding.actions.lookup.kinds,
            on_critical=self._on_need_critical,
        )
        self.__doors = DoorWatch(
            self._body, beliefs.values, runtime.events, runtime.clock, self._doors_changed
        )
        moved = partial(runtime.spatial.moved, self)
        self._body.attach(
            runtime.clock,
            runtime.new_wayfinder(),
            on_depart=moved,
            on_leave=beliefs.leave_place,
            on_route=self._route_found,
        )
        self.__context = StepContext(
            self,
            self.label_in_errors,
            runtime,
            beliefs,
            self.inventory,
            self._body,
            self.actions,
            partial(self._call_method, "record"),
            partial(self._call_method, "walk_to"),
            beliefs.acting,
        )
        is_back = self.__controller is not None
        self.__controller = Controller(self, self.goals, self.__context, is_back=is_back)
        if runtime.throttle is None:
            self._start()
        else:
            runtime.throttle.join(self, self._start)

    def _start(self) -> None:
        self.__phase = self._world_runtime.next_phase()
        self.__schedule.replace(self.sensors)
        self._start_sensing()
        self._start_needs()
        if self.__controller:
            self.__controller.alarm("start")

    def _start_needs(self) -> None:
        if self.needs and self.__phase is not None and self.__needs_timer is None:
            clock, catch_up = self._world_runtime.clock, self.__context.beliefs.catch_up_needs
            self.__needs_timer = clock.every(NEEDS_PERIOD, catch_up, phase=self.__phase)

    def _start_sensing(self) -> None:
        if self.__phase is not None and not self._body.is_paused:
            self.__schedule.start(self._world_runtime.clock, self.__phase)

    def _sense(self, sensor: Sensor) -> None:
        assert self.__controller is not None
        try:
            for fact, value in sensor.read(self).items():
                self.set_fact(fact, value)
        except Exception as error:
            self.__controller.recover_from(error)
            raise blame(error, f"{self.label_in_errors}, sensor {sensor.name!r}") from error

    def detach_from_runtime(self) -> None:
        assert self.__controller is not None
        self.__schedule.stop()
        self.__schedule.replace(())
        self.__phase = None
        if self.__needs_timer is not None:
            self.__needs_timer.cancel()
            self.__needs_timer = None
        if self.__doors:
            self.__doors.stop()
        self.facts.leave()
        self.__context.beliefs.leave_place()
        with ExitStack() as last_first:  # each is done even if the user's code raises in another
            last_first.callback(self._let_go, self._world_runtime)
            last_first.callback(self._body.stop)
            last_first.callback(super().detach_from_runtime)
            self.__controller.stop(f"{self.name} was removed")

    def _let_go(self, runtime: Runtime) -> None:
        for entity in runtime.reservations.held_by(self):
            runtime.reservations.revoke(entity, self)
        if self not in runtime.agents:  # a hook may have put it back
            runtime.reservations.on_revoke.pop(self, None)

    @property
    def label_in_errors(self) -> str:
        return f"agent {self.name!r}"
