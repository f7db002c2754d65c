"""`Sight` takes short cuts, and remembers just what looking at everything would."""

import copy
from random import Random

import pytest

from goap import Agent, Entity, World
from goap.agents import MemoryList, Sight
from goap.grid import Grid

SIDE = 24


def is_ripe(_agent, thing):
    return thing.ripe


def ripeness(thing):
    return {"ripe": thing.ripe}


def look_at_everything(agent, sight):
    cells = sight.cells(agent)

    def is_in_view(place):
        return (int(place[0]), int(place[1])) in cells

    things = [e for e in agent.world.entities if not {*e.tags} & {*sight.ignoring}]
    agent.memory.observe([e for e in things if is_in_view(e.position)], is_in_view)


def look(agent, sight):
    sight.look(agent)


def remembered(agent):
    known = [each for things in agent.memory.values() for each in things]
    return [(e.name, e.tags, e.position, e.ripe, e.in_sight, e.seen_at) for e in known]


def play(seed, look):
    """What two agents remember after each look, as everything changes around them."""
    dice, world, grid = Random(seed), World(), Grid(SIDE, SIDE)

    def somewhere():
        return dice.uniform(0, SIDE), dice.uniform(0, SIDE)

    def add(name):
        tags = dice.sample(["food", "tree", "bird", "stone"], dice.choice([1, 1, 2]))
        world.add((Agent if "bird" in tags else Entity)(name, somewhere(), tags, ripe=True))

    lists = [
        MemoryList("food", size=4, note=ripeness, accepts=is_ripe),
        *(MemoryList(tag, size=4, note=ripeness) for tag in ("tree", "bird")),
    ]
    for name in ("ann", "bob"):
        world.add(Agent(name, somewhere(), memory=lists))
    for number in range(30):
        add(f"thing {number}")
    sights = [Sight(grid, radius=9), Sight(grid, radius=30, cone=250, ignoring="tree")]
    for number in range(400):
        agent, other = dice.sample([world["ann"], world["bob"]], 2)
        thing = dice.choice(world.entities[2:])
        known = [each for things in other.memory.values() for each in things]
        match dice.randrange(30):
            case 0:
                world.remove(thing)
                add(thing.name if number % 2 else f"newcomer {number}")
            case 1:
                thing.position = somewhere()
            case 2 if known:
                dice.choice(known).position = somewhere()
            case 3:
                world, sights, grid = copy.deepcopy((world, sights, grid))
                continue
            case 4 | 5:
                cell = dice.randrange(SIDE), dice.randrange(SIDE)
                (grid.unblock if grid.is_blocked(*cell) else grid.block)(*cell)
            case 6 | 7 | 8:
                agent.memory.notice(thing)
            case 9 | 10 | 11 if known:
                agent.memory.hear(dice.choice(known))
            case 12 | 13 | 14 | 15:
                thing.ripe = not thing.ripe
            case 16 | 17 | 18:
                dice.choice(world.agents).walk_to(somewhere())
            case _:
                agent.facing = dice.uniform(0, 360)
        world.update(0.5)
        look(agent, sights[dice.random() < 0.05])
        yield remembered(agent)


@pytest.mark.parametrize("seed", range(12))
def test_sight_agrees_with_looking_at_everything(seed):
    for quick, plain in zip(play(seed, look), play(seed, look_at_everything), strict=True):
        assert quick == plain


def test_sight_asks_a_world_that_has_its_own_near():
    class Foggy(World):
        def near(self, point, radius, **options):
            return super().near(point, min(radius, 3), **options)

    world = Foggy()
    ann = world.add(Agent("ann", (0.5, 0.5), memory=[MemoryList("food")]))
    for x in (2, 6):
        world.add(Entity(f"food {x}", (x, 0.5), "food"))
    Sight(Grid(9, 1)).look(ann)
    assert [each.name for each in ann.memory["food"]] == ["food 2"]


class Puppet(Entity):
    """The game keeps its position."""

    place = 1.5, 0.5

    @property
    def position(self):
        return self.place


class Fruit(Entity):
    """The game keeps its tags."""

    state = "food"

    @property
    def tags(self):
        return (self.state,)


def watcher_of(thing):
    world = World()
    world.add(thing)
    return world.add(Agent("ann", (4.5, 0.5), memory=[MemoryList("food")])), Sight(Grid(9, 1))


def test_a_thing_with_its_own_position_is_seen_where_it_now_is():
    ann, sight = watcher_of(puppet := Puppet("puppet", tags="food"))
    for x, remembered_at in [(1.5, []), (7.5, [7.5]), (1.5, [])]:
        puppet.place = x, 0.5
        sight.look(ann)
        assert [each.position[0] for each in ann.memory["food"]] == remembered_at


def test_a_thing_with_its_own_tags_is_forgotten_when_seen_without_one():
    ann, sight = watcher_of(fruit := Fruit("fruit", (7.5, 0.5)))
    for ann.facing in (0, 180):
        sight.look(ann)
    assert ann.memory["food"]
    fruit.state, ann.facing = "husk", 0
    sight.look(ann)
    assert not ann.memory["food"]
