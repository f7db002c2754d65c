"""Random games that keep all their state where a save finds it."""

import json
from enum import Enum
from functools import partial
from itertools import product
from random import Random

from benchmarks.games import random_games
from benchmarks.games.outside_events import disturb
from benchmarks.games.random_games import RandomGame
from goap import Agent, Entity, Goal, GridNavigator, Need, Task, World, add, at_least, same_as
from goap.agents import Experience, MemoryList, Sensor, Sight
from goap.cli import PLANNERS
from goap.grid import Grid


def through_json(data):
    return json.loads(json.dumps(data, allow_nan=False, sort_keys=True))


def trace_of(world, ticks):
    """The events of the next ticks, and then how everything stands."""
    events = []
    world.trace.listen(events.append)
    world.update(ticks / 60)
    states = [(each.name, each.position, dict(each.facts)) for each in world.entities]
    return [*events, *states, dict(world.facts), world.random.getstate()[1][-3:]]


class Disturbed(RandomGame):
    """The benchmark's game. What joins later depends only on its name, so can be spawned."""

    saved = ("_made", "random", "walls", "_disturb")
    _made = 0

    def __init__(self, seed):
        self._seed = seed
        super().__init__(Random(seed))
        self.world.keep("game", self)
        self.world.keep("drift", random_games._drift)
        self.world.every(0.4, self._disturb)
        self._is_built = True

    def _disturb(self):
        disturb(self)

    @property
    def walls(self):
        cells = product(range(random_games.SIZE), repeat=2)
        return [] if self.grid is None else [c for c in cells if self.grid.is_blocked(*c)]

    @walls.setter
    def walls(self, walls):
        for cell in set(walls) ^ set(self.walls):
            (self.grid.block if cell in walls else self.grid.unblock)(*cell)

    def _identity(self, kind):
        return {**super()._identity(kind), "saved": ("is_open", "is_locked", "worth")}

    def add_thing(self):
        self._add("thing")

    def add_agent(self):
        self._add("agent")

    def _add(self, kind):
        if hasattr(self, "_is_built"):
            self._add_numbered(kind, self._made)
        else:
            getattr(super(), f"add_{kind}")()

    def _add_numbered(self, kind, made):
        dice, self.random, self._made = self.random, Random(f"{self._seed} {made}"), made
        self.place = partial(tuple, (made % 10 + 0.5, 0.5))
        getattr(super(), f"add_{kind}")()
        self.random = dice
        del self.place

    def spawn(self, name, tags):
        self._add_numbered("thing" if tags else "agent", int(name.split()[-1]) - 1)
        return self.world[name]


class Mood(Enum):
    CALM = 1
    KEEN = 2


def _note(thing):
    return {"ripe": thing.ripe}


def _is_ripe(agent):
    return [bush for bush in agent.known("bush") if bush.ripe]


def _pick(agent, bush):
    bush.subject.ripe = False
    bush.revise(ripe=False)
    agent.world.after(3, bush.subject.ripen)


def _wander(agent):
    x, y = agent.dice.randrange(1, 7), agent.dice.randrange(1, 15)
    return [Entity(f"spot {x} {y}", (x + 0.5, y + 0.5))]


def _mood(agent):
    return {"mood": Mood.KEEN if agent.dice.random() < 0.7 else Mood.CALM}


class Bush(Entity):
    saved = ("ripe", "ripen")
    ripe = True

    def ripen(self):
        self.ripe = True


class Village(World):
    """Lifted tasks, offers, doors, mud, memory, learning, orders and few beds."""

    saved = ("logs", "change")

    def __init__(self, seed):
        dice, grid = Random(seed), Grid(16, 16, [(8, y) for y in range(16) if y not in (2, 12)])
        navigator = GridNavigator(grid) if dice.random() < 0.6 else None
        for cell in product(range(3, 6), range(4, 9)) if dice.random() < 0.3 else ():
            grid.set_cost(*cell, 3)
        if navigator is not None and dice.random() < 0.6:
            navigator.door([(8, 2)], {"gate": True})
        super().__init__(
            seed,
            facts={"gate": True, "stock": 0},
            bounds={"sleep": (0, 20)},
            navigator=navigator,
            planner=PLANNERS[dice.choice(["astar", "astar", "anytime", "needs"])](max_nodes=150),
            nodes_per_tick=dice.choice([None, None, 30, 200]),
            wakes_per_tick=dice.choice([None, 1]),
        )
        self.logs, self.dice = 0, self.stream("village")
        for _ in range(dice.choice([3, 15])):
            self.add(self.spawn(f"log {self.logs}", ("log",)))
            self.logs += 1
        nap = Task(name="nap", effects={"sleep": 0}, duration=2, reserves=True)
        self.add(Entity("bed", self._somewhere(), "bed", offers=[nap]))
        self.add(Entity("pile", self._somewhere(), "pile", facts={"count": 2, "takes": "oak"}))
        for number in range(3):
            self.add(Bush(f"bush {number}", self._somewhere(), "bush"))
        tasks, shared = self._tasks(), Experience(half_life=20)
        for number in range(dice.randint(1, 3)):
            sleep = Need("sleep", rate=dice.choice([1, 2]), critical=15)
            goals = [
                sleep.goal("rested", below=6),
                Goal("fed", {"fed": True}, 0.3, repeat=True),
                Goal("tidy", {"{l}.stacked": True}, 0.4, for_any={"l": "log"}, repeat=True),
                Goal("roam", {"roamed": True}, 0, repeat=True),
            ]
            villager = Agent(
                f"villager {number}",
                self._somewhere(),
                actions=tasks,
                goals=[goal for goal in goals if dice.random() < 0.8],
                needs=[sleep],
                speed=6,
                memory=[MemoryList("bush", size=2, note=_note)],
                sensors=[Sensor(Sight(grid, radius=9, cone=200), period=0.5), _mood],
                experience=dice.choice([None, shared, Experience()]),
                dice=self.stream(f"villager {number}"),
            )
            self.add(villager)
        self.every(0.7, self.change)

    @staticmethod
    def _tasks():
        return [
            Task(
                name="lift",
                target="log",
                pre={"{target}.stacked": False, "carrying": None},
                effects={"carrying": "{target}"},
                reserves=True,
                duration=0.3,
            ),
            Task(
                name="stack",
                target="pile",
                params={"log": "log"},
                pre={"carrying": "{log}", "{log}.kind": same_as("{target}.takes")},
                effects={"{log}.stacked": True, "carrying": None, "{target}.count": add(1)},
            ),
            Task(
                name="sell",
                target="pile",
                pre={"{target}.count": at_least(1)},
                effects={"{target}.count": add(-1), "coins": add(1)},
            ),
            Task(
                name="pick",
                target="bush",
                pre={"mood": Mood.KEEN},
                effects={"fed": True},
                targets=_is_ripe,
                chance=0.7,
                duration=0.5,
                on_finish=_pick,
            ),
            Task(name="wander", target="spot", effects={"roamed": True}, targets=_wander),
        ]

    def _somewhere(self):
        return self.dice.choice([1, 3, 6, 10, 14]) + 0.5, self.dice.randrange(16) + 0.5

    def spawn(self, name, tags):
        facts = {"stacked": False, "kind": self.dice.choice(["oak", "oak", "ash"])}
        return Entity(name, self._somewhere(), tags, facts=facts)

    def change(self):
        dice, logs = self.dice, self.tagged("log")
        villager = dice.choice(self.agents)
        match dice.randrange(7):
            case 0:
                self.facts["gate"] = not self.facts["gate"]
            case 1:
                self.add(self.spawn(f"log {self.logs}", ("log",)))
                self.logs += 1
            case 2 if logs:
                self.remove(dice.choice(logs))
            case 3 if logs:
                dice.choice(logs).facts["stacked"] = False
            case 4 if "earn" not in villager.goals:
                coins = villager.facts["coins"] + dice.randint(1, 2)
                villager.goals.push(Goal("earn", {"coins": at_least(coins)}))
            case 5:
                for bush in villager.memory["bush"]:
                    dice.choice(self.agents).memory.hear(bush)
            case 6:
                villager.look_at(dice.choice([None, self["bed"], (3, 3)]))


def places_in(data, path=()):
    """The path to every value, however deep."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield (*path, key)
            yield from places_in(data[key], (*path, key))


GONE = object()
JUNK = (
    GONE,
    None,
    True,
    False,
    0,
    1,
    2,
    -1,
    0.5,
    1e9,
    10**400,
    float("nan"),
    "",
    "x",
    "inf",
    "bed",
)
JUNK += (
    "never",
    [],
    [[]],
    [1, 2],
    ["x", 1],
    {},
    {"x": 1},
    {"absent": 0},
    {"enum": ["os", "system"]},
)


def damaged(data, path, junk):
    """A copy with one value replaced, or left out."""
    copy, (key, *rest) = data.copy(), path
    if rest:
        copy[key] = damaged(data[key], rest, junk)
    elif junk is GONE:
        del copy[key]
    else:
        copy[key] = junk
    return copy


def build(kind, seed):
    """The world, and its `spawn`."""
    game = kind(seed)
    return getattr(game, "world", game), game.spawn
