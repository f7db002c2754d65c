"""Games to copy, and ways to tell a copy from its original. Another process imports this too."""

import copy
import gc
import json
import pickle
import re
import sys
from enum import Enum
from itertools import product
from pathlib import Path, PurePath
from random import Random
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, ModuleType

from benchmarks.games.outside_events import disturb
from benchmarks.games.random_games import RandomGame
from benchmarks.soak.cases import Case
from examples.colony import Colony
from goap import Agent, Entity, Goal, GridNavigator, Task, World
from goap.agents import Experience
from goap.cli import PLANNERS
from goap.grid import Grid

_ATOMS = (type(None), int, float, str, bytes, range, Enum, re.Pattern, PurePath)
_CODE = (type, ModuleType, MethodDescriptorType)


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


WAYS = copy.deepcopy, pickled


class Run:
    """A game with the lines of its trace, which a copy takes along."""

    def __init__(self, game):
        self.game, self.world, self.lines = game, getattr(game, "world", game), []
        self.world.trace.listen(self._note)

    def _note(self, event):
        self.lines.append(json.dumps(event, default=str))

    def go(self, ticks):
        """The trace of the next ticks, and then where everything is."""
        self.lines.clear()
        getattr(self.game, "update", self.world.update)(ticks / 60)
        places = [f"{each.name} {each.position}" for each in self.world.entities]
        return [*self.lines, *places, str(hash(self.world.random.getstate()[1]))]


def random_game(seed, planner="astar", nodes=None):
    game = RandomGame(Random(seed), nodes_per_tick=nodes)
    game.world.planner = PLANNERS[planner](max_nodes=200)
    game.world.every(0.4, Disturbance(game))
    return Run(game)


class Disturbance:
    def __init__(self, game):
        self.game = game

    def __call__(self):
        disturb(self.game)


def demo(name, seed, planner="astar"):
    return Run(Case(name, seed, planner).build())


def colony(seed, planner="astar"):
    world = Colony(seed, colonists=3)
    world.planner = PLANNERS[planner]()
    return Run(world)


class Errand(Task):
    duration, min_cost = 0.1, 1

    def cost(self, state, target):
        return target.price


class Errands(World):
    """Searches last many ticks, while targets move, prices change and walls come and go."""

    def __init__(self, seed, planner="astar", ground="open", nodes=25):
        side = 70 if ground.startswith("large") else 16
        dice, self.side = Random(seed), side
        rocks = [cell for cell in product(range(side), repeat=2) if dice.random() < 0.04]
        self.grid = Grid(side, side, [*rocks, *((side // 2, y) for y in range(side - 3))])
        options = {"large wide": {"clearance": 0.8}, "large four": {"moves": 4}}.get(ground, {})
        navigator = None if ground == "open" else GridNavigator(self.grid, **options)
        if "mud" in ground:
            for cell in product(range(2, 7), range(side // 2)):
                self.grid.set_cost(*cell, 3)
        if "door" in ground:
            navigator.door([(side // 2, 2), (side // 2, 3)], {"done 0": True})
        planner = PLANNERS[planner](max_nodes=400)
        super().__init__(seed, planner=planner, navigator=navigator, nodes_per_tick=nodes)
        names = [f"done {n}" for n in range(3 if side > 16 else 5)]
        tasks = [Errand(name=n, target=n, effects={n: True}) for n in names]
        for n, name in enumerate(names * 2):
            self.add(Entity(f"spot {n}", self._somewhere(), name, price=1))
        goal = Goal("all", dict.fromkeys(names, True), repeat=True)
        for n in range(2):
            walker = Agent(f"walker {n}", self._somewhere(), actions=tasks, goals=goal, speed=side)
            self.add(walker).experience = Experience() if n else None
        self.every(0.05, self._change)

    def _somewhere(self):
        while self.grid.is_blocked(*(cell := self._cell())):
            pass
        return cell[0] + 0.5, cell[1] + 0.5

    def _cell(self):
        return self.random.randrange(self.side), self.random.randrange(self.side)

    def _reprice(self, spot):
        spot.price = self.random.choice([1, 2, 3])

    def _change(self):
        spot, draw = self[f"spot {self.random.randrange(6)}"], self.random.random()
        if draw < 0.2:
            spot.position = self._somewhere()
        elif draw < 0.7:
            self._reprice(spot)
        else:
            cell = self._cell()
            (self.grid.unblock if self.grid.is_blocked(*cell) else self.grid.block)(*cell)


def errands(*args, **options):
    return Run(Errands(*args, **options))


def reachable(root):
    """Every object that `root` holds, by id, but for code and for what cannot change."""
    found, seen, stack = {}, set(), [root]
    while stack:
        thing = stack.pop()
        if id(thing) in seen or isinstance(thing, _ATOMS + _CODE):
            continue
        seen.add(id(thing))
        if isinstance(thing, FunctionType):
            stack += [cell.cell_contents for cell in thing.__closure__ or ()]
            continue
        if not isinstance(thing, tuple | frozenset | BuiltinFunctionType):
            found[id(thing)] = thing
        # A cache also holds the annotations of its function, which are code.
        stack += [thing.__wrapped__] if hasattr(thing, "cache_info") else gc.get_referents(thing)
    return found


def shared_by(one, other):
    ours = reachable(one)
    return [thing for key, thing in reachable(other).items() if key in ours]


if __name__ == "__main__":
    runs = pickle.loads(Path(sys.argv[1]).read_bytes())
    print(json.dumps([run.go(ticks) for run, ticks in runs]))
