"""Searches and worlds that tend to stall a frame. They use only names that every version has."""

from functools import partial
from random import Random

from goap import (
    Action,
    Agent,
    Entity,
    Goal,
    GridNavigator,
    Problem,
    Target,
    Task,
    World,
    add,
    at_least,
    subtract,
)  # fmt: skip
from goap.grid import Grid

POTTERY = {
    # name: cost, what it uses up, what it makes, the tool that it needs
    "pull_reeds": (3, {}, {"fibre": 1}, None),
    "reap": (2, {}, {"fibre": 3}, "sickle"),
    "scrape_clay": (4, {}, {"clay": 1}, None),
    "dig_clay": (3, {}, {"clay": 3}, "spade"),
    "find_flint": (5, {}, {"flint": 1}, None),
    "cut_peat": (3, {}, {"fuel": 2}, "spade"),
    "bundle": (1, {"fibre": 3}, {"fuel": 1}, None),
    "twist": (1, {"fibre": 2}, {"cord": 3}, None),
    "make_sickle": (2, {"flint": 1, "cord": 1}, {"sickle": 1}, None),
    "make_spade": (3, {"flint": 2, "cord": 2}, {"spade": 1}, None),
    "build_kiln": (4, {"clay": 7}, {"kiln": 1}, None),
    "pit_fire": (6, {"clay": 2, "fuel": 3}, {"pot": 1}, None),
    "kiln_fire": (4, {"clay": 3, "fuel": 1}, {"pot": 2}, "kiln"),
    "make_lamp": (3, {"pot": 2, "cord": 1}, {"lamp": 1}, None),
}


def scattered(count, seed=1):
    dice = Random(seed)
    return [
        Target(f"site{n}", (80 * dice.random(), 80 * dice.random()), "site") for n in range(count)
    ]


def visit(count, seed=1):
    sites = scattered(count, seed)
    check = Action("check", effects=lambda site: {f"{site.name}.checked": True}, target="site")
    patrol = Goal("patrol", {f"{site.name}.checked": True for site in sites})
    return Problem({}, patrol, [check], targets=sites, position=(0, 40))


def gather(wanted, count, seed=1):
    raid = Action(
        "raid",
        lambda site: {f"{site.name}.empty": False},
        lambda site: {f"{site.name}.empty": True, "eggs": add(1)},
        target="site",
    )
    goal = Goal("clutch", {"eggs": at_least(wanted)})
    return Problem({}, goal, [raid], targets=scattered(count, seed), position=(40, 40))


def recipes():
    for name, (cost, inputs, outputs, tool) in POTTERY.items():
        pre = {item: at_least(n) for item, n in (inputs | ({tool: 1} if tool else {})).items()}
        effects = {item: subtract(n) for item, n in inputs.items()}
        effects |= {item: add(n) for item, n in outputs.items()}
        yield Action(name, pre, effects, cost, duration=cost)


def craft(lamps):
    return Problem({}, Goal("lit", {"lamp": at_least(lamps)}), recipes())


def shop(counters, seed=1):
    dice, actions = Random(seed), []
    for n in range(counters):
        actions.append(Action(f"queue_{n}", effects={"counter": f"c{n}"}, cost=dice.randint(1, 12)))
        actions.append(Action(f"order_{n}", {"counter": f"c{n}"}, {f"item_{n}": add(1)}))
    wanted = {f"item_{n}": at_least(3) for n in range(counters)}
    return Problem({}, Goal("stocked", wanted), actions)


def distracted(idle):
    """A ladder whose every cost may read any fact, among actions that do not matter."""
    rungs = [
        Action(f"climb_{n}", {"rung": n}, {"rung": n + 1}, lambda state: 2 + bool(state.get("wet")))
        for n in range(15)
    ]
    others = [Action(f"wave_{n}", effects={f"waved_{n}": True}) for n in range(idle)]
    return Problem({"rung": 0}, Goal("top", {"rung": 15}), [*others, *rungs])


def queue_for_pumps(count):
    world, dice = World(nodes_per_tick=500), Random(1)
    for site in scattered(count // 10):
        world.add(Entity(site.name, site.position, "pump"))
    fill = Task(name="fill", target="pump", effects={"full": True}, duration=1.5, reserves=True)
    goal = Goal("full", {"full": True})
    for number in range(count):
        start = 80 * dice.random(), 80 * dice.random()
        world.add(Agent(f"car{number}", start, speed=6, actions=[fill], goals=[goal]))
    return world


def forest(side):
    """Ten walkers cross a forest, in which a tree comes up each second."""
    dice = Random(1)
    inland = range(5, side - 5)
    grid = Grid(side, side, [(x, y) for y in inland for x in range(side) if dice.random() < 0.18])
    world = World(navigator=GridNavigator(grid), nodes_per_tick=500)
    world.add(Entity("ford", (side / 2 + 0.5, side - 1.5), "ford"))
    cross, goal = (
        Task(name="cross", target="ford", effects={"over": True}),
        Goal("over", {"over": True}),
    )
    for number in range(10):
        start = dice.randrange(side) + 0.5, 0.5
        world.add(Agent(f"scout{number}", start, speed=4, actions=[cross], goals=[goal]))

    def grow():
        grid.block(*(cell := (dice.randrange(side), dice.choice(inland))))
        world.ground_changed(cell)

    world.every(1, grow)
    return world


SEARCHES = {
    "visit-14": partial(visit, 14),
    "visit-100": partial(visit, 100),
    "gather-10-of-30": partial(gather, 10, 30),
    "gather-50-of-500": partial(gather, 50, 500),
    "craft-5": partial(craft, 5),
    "craft-50": partial(craft, 50),
    "shop-14": partial(shop, 14),
    "shop-100": partial(shop, 100),
    "distracted-500": partial(distracted, 500),
}
WORLDS = {"pumps-1000": partial(queue_for_pumps, 1000), "forest-512": partial(forest, 512)}
