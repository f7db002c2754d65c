"""A small game drawn from a seed, with any of the features that a task or an agent can have."""

from __future__ import annotations

import math
from functools import partial
from random import Random
from typing import Any

from goap import Agent, Entity, Goal, Need, Task, World, add, at_least, at_most
from goap.agents import ActionFailed, GridNavigator
from goap.grid import Grid
from goap.model import Point, State
from goap.planners import AStarPlanner

SIZE = 10
TAGS = ("ore", "bench", "prey")
FLAGS = ("a", "b", "c")
SHARED_FLAG = "daylight"


class RandomGame:
    def __init__(self, random: Random, nodes_per_tick: int | None = None) -> None:
        self.random = random
        self.grid = Grid(SIZE, SIZE) if self.chance(0.3) else None
        for _ in range(0 if self.grid is None else random.randint(0, 25)):
            self.grid.block(random.randrange(SIZE), random.randrange(SIZE))
        self.world = World(
            random.randrange(1000),
            facts={SHARED_FLAG: self.chance(0.7)},
            bounds={"gold": (0, 6), "hunger": (0, 20)},
            navigator=None if self.grid is None else GridNavigator(self.grid),
            planner=AStarPlanner(max_nodes=200),
            nodes_per_tick=random.choice([None, None, None, 2, 20]) or nodes_per_tick,
            wakes_per_tick=random.choice([None, None, None, 1]),
        )
        self._made = 0
        self._tags = TAGS[: random.randint(1, 3)]
        for _ in range(random.randint(1, 5)):
            self.add_thing()
        self._tasks = [self._task(number) for number in range(random.randint(2, 5))]
        for _ in range(random.randint(1, 3)):
            self.add_agent()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def place(self) -> Point:
        while True:
            x, y = self.random.randrange(SIZE), self.random.randrange(SIZE)
            if self.grid is None or not self.grid.is_blocked(x, y):
                return x + 0.5, y + 0.5

    def _identity(self, kind: str) -> dict[str, Any]:
        self._made += 1
        return {
            "name": f"{kind} {self._made}",
            "position": self.place(),
            "capacity": self.random.choice([1, 1, 2]),
            "is_open": self.chance(0.85),
            "is_locked": self.chance(0.2),
            "worth": self.random.randint(1, 3),
        }

    def add_thing(self) -> None:
        tag = self.random.choice(self._tags)
        if self.chance(0.15):
            roam = Task(name="roam", effects={"roamed": True}, destination=self._anywhere)
            goal = Goal("roam", {"roamed": True}, repeat=True)
            speed = self.random.choice([1, 3])
            walker = Agent(**self._identity(tag), tags=tag, actions=[roam], goals=goal, speed=speed)
            self.world.add(walker)
            return
        thing = self.world.add(Entity(**self._identity(tag), tags=tag))
        if self.grid is None and self.chance(0.2):
            pace = self.random.choice([0.05, 0.3, 1])
            self.world.every(0.2, partial(_drift, thing, pace))

    def _anywhere(self, agent: Agent, target: None) -> Point:
        return self.place()

    def add_agent(self) -> None:
        random, tasks = self.random, list(self._tasks)
        wishes = [{"gold": at_least(random.randint(1, 4))}, *({flag: True} for flag in FLAGS)]
        goals = [
            Goal(f"goal {n}", wish, priority=random.randint(0, 2), repeat=self.chance(0.7))
            for n, wish in enumerate(random.sample(wishes, random.randint(1, 3)))
        ]
        needs = [Need("hunger", rate=1, critical=12)] if self.chance(0.25) else []
        if needs:
            tasks.append(Task(name="eat", target=self._tags[0], effects={"hunger": 0}, duration=1))
            goals.append(Goal("fed", {"hunger": at_most(8)}, priority=1))
        agent = Agent(
            **self._identity("agent"),
            actions=tasks,
            goals=goals,
            needs=needs,
            facts={"gold": 0, "hunger": 0, **{flag: self.chance(0.2) for flag in FLAGS}},
            speed=random.choice([0, 1, 2, 4, 4, 8]),
        )
        self.world.add(agent)

    def _task(self, number: int) -> Task:
        random = self.random
        gives, needs = random.sample(FLAGS, 2)
        pre = random.choice(
            [{}, {}, {}, {needs: True}, {gives: False}, {SHARED_FLAG: True}, {"hunger": at_most(9)}]
        )
        effects = random.choice(
            [{gives: True}, {gives: True, needs: False}, {gives: True, "gold": add(1)}]
        )
        settings: dict[str, Any] = {
            "name": f"task {number}",
            "pre": pre,
            "effects": effects,
            "cost": random.randint(1, 5),
            "duration": 0 if self.chance(0.02) else random.choice([0.4, 1, 1, 3]),
            "retry_after": random.choice([0, 1, 5]),
            "interruptible": random.choice([True, True, True, False, "while_walking"]),
        }
        if self.chance(0.8):
            settings.update(self._aim(pre, gives, needs))
        if self.chance(0.15):
            settings.update(when=_is_daylight, reads=random.choice([None, [SHARED_FLAG]]))
        if self.chance(0.05):
            settings["hopes"] = {needs: True}
        return Task(**{**settings, **self._life()})

    def _aim(self, pre: dict[str, Any], gives: str, needs: str) -> dict[str, Any]:
        random, tag = self.random, self.random.choice(self._tags)
        settings: dict[str, Any] = {
            "target": tag,
            "reach": random.choice([0, 0, 1, 3]),
            "reach_by": random.choice(["walk", "walk", "line", "sight"]),
            "reserves": self.chance(0.4),
            "nearest": random.choice([1, 4]),
        }
        if self.chance(0.4):
            settings["targets"] = partial(random.choice([_open, _open, _nearby, _unheld]), tag)
        if self.chance(0.3):
            settings["pre"] = partial(_more_if_locked, pre, needs)
        if self.chance(0.3):
            settings["effects"] = partial(_gold_by_worth, gives)
        elif self.chance(0.15):
            settings["keeps"] = "tool"
        elif self.chance(0.15):
            settings["effects"] = {gives: True, "has_tool": False}
        if self.chance(0.2):
            hook = random.choice(["on_start", "on_arrive", "on_finish"])
            settings[hook] = random.choice([_close, _lock, _use_up])
        if self.chance(0.1):
            settings["on_abort"] = _close_all
        return settings

    def _life(self) -> dict[str, Any]:
        """How a step spends its time, if not by waiting out its duration."""
        return self.random.choice(
            [
                {"until": {"bell": True}, "patience": 3, "on_start": self._ring_later},
                {"on_arrive": self._hold, "patience": 3},
                {"on_start": self._animate},
                {"on_update": self._fumble},
                {"on_update": self._toggle},
                {"on_arrive": self._teleport},
                {"patience": 2},
                *[{}] * 10,
            ]
        )

    def _hold(self, agent: Agent, target: Any) -> None:
        handle = agent.hold_step()
        self.world.after(
            self.random.uniform(0, 4), handle.finish if self.chance(0.8) else handle.fail
        )

    def _ring_later(self, agent: Agent, target: Any) -> None:
        agent.facts["bell"] = False
        self.world.after(self.random.uniform(0, 4), partial(agent.set_fact, "bell", True))

    def _animate(self, agent: Agent, target: Any) -> None:
        self.world.after(self.random.uniform(0, 4), agent.finish_step)

    def _fumble(self, agent: Agent, target: Any, dt: float) -> None:
        if self.chance(0.1):
            raise ActionFailed("it fumbled")

    def _toggle(self, agent: Agent, target: Any, dt: float) -> None:
        if self.chance(0.2):
            flag = self.random.choice(FLAGS)
            agent.facts[flag] = not agent.facts[flag]

    def _teleport(self, agent: Agent, target: Any) -> None:
        agent.position = self.place()


def _drift(thing: Entity, pace: float) -> None:
    thing.position = (thing.position[0] + pace, thing.position[1])


def _more_if_locked(pre: dict[str, Any], needs: str, thing: Any) -> dict[str, Any]:
    return {**pre, needs: True} if thing.is_locked else pre


def _gold_by_worth(gives: str, thing: Any) -> dict[str, Any]:
    return {gives: True, "gold": add(thing.worth)}


def _is_daylight(state: State) -> bool:
    return bool(state[SHARED_FLAG])


def _open(tag: str, agent: Agent) -> list[Any]:
    return [thing for thing in agent.known(tag) if thing.is_open]


def _nearby(tag: str, agent: Agent) -> list[Any]:
    return [thing for thing in agent.known(tag) if math.dist(thing.position, agent.position) < 6]


def _unheld(tag: str, agent: Agent) -> list[Any]:
    return [thing for thing in agent.known(tag) if not agent.world.reservations.holders(thing)]


def _close(agent: Agent, thing: Any) -> None:
    thing.is_open = False
    thing.touch()


def _lock(agent: Agent, thing: Any) -> None:
    thing.is_locked = True


def _use_up(agent: Agent, thing: Any) -> None:
    if thing.in_world:
        agent.world.remove(thing)


def _close_all(agent: Agent, thing: Any, cause: str) -> None:
    for each in agent.world.entities:
        each.is_open = False
