"""A colony, in the window. Its actions and goals are in colony.toml; here are its things and looks.

Click a colonist to see their plan, and press B to lay out a bed.
"""

from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from goap import Agent, Entity, GridNavigator, Need, Task, World, load_domain
from goap.grid import Grid, centre
from goap.view import Gauge, Key, LegendEntry, Pen, Picture, Scene, Sketch, darker, show

WIDTH, HEIGHT = 30, 20
STORE = set(product(range(1, 7), range(1, 6)))
GATE = (3, 5)
WALLS = STORE - set(product(range(2, 6), range(2, 5))) - {GATE}
NEEDS = [Need("hunger", 0.4, critical=90), Need("tiredness", 0.35, critical=95)]
KINDS = {"wood": (150, 100, 56), "stone": (132, 138, 150), "food": (238, 140, 44)}
COLOURS = KINDS | {"meal": (250, 244, 226), "tree": (52, 128, 76), "colonist": (132, 88, 200)}
COLOURS |= {"bed": (204, 84, 84), "blueprint": (132, 186, 240), "stove": (70, 70, 78)}
COLOURS |= {"key": (250, 204, 40), "lock": (250, 204, 40)}


class Sleep(Task):
    """No colonist is given this. Each bed offers it."""

    effects = {"tiredness": 0}
    cost = duration = 10
    reserves = True


class Fell(Task):
    def on_finish(self, agent: Any, tree: Entity) -> None:
        agent.world.remove(tree)
        agent.world.place("item", tree.position, kind="wood", loose=True)
        agent.world.after(60, partial(agent.world.place, "tree"))


class Store(Task):
    def on_finish(self, agent: Any, pile: Entity) -> None:
        agent.world.remove(agent.step.params["item"])
        if pile.facts["takes"] == "food":
            agent.world.after(90, partial(agent.world.place, "item", kind="food", loose=True))


class Build(Task):
    def on_finish(self, agent: Any, site: Entity) -> None:
        agent.world.remove(site)
        agent.world.place("bed", site.position)


class Colony(World):
    """`plots` is how many times the land, with all that is on it, repeats across and down."""

    def __init__(self, seed: int = 0, colonists: int = 5, plots: tuple[int, int] = (1, 1)) -> None:
        self.grid = Grid(WIDTH * plots[0], HEIGHT * plots[1], WALLS)
        navigator = GridNavigator(self.grid)
        navigator.door([GATE], open_when={"gate.open": True})
        super().__init__(seed, navigator=navigator, nodes_per_tick=400)  # half a frame
        self._placed = 0
        self.add(Entity("gate", centre(GATE), "lock", facts={"open": False}))
        self.add(Entity("key", (WIDTH - 1.5, HEIGHT - 1.5), "key", facts={"taken": False}))
        for spot in product((2.5, 3.5, 4.5, 5.5), (2.5, 3.5)):
            self.place("item", spot, kind="stone", loose=True)
        for _ in range(plots[0] * plots[1]):
            for goods in KINDS:
                self.place("pile", takes=goods, count=2)
            for tag in ["stove", "bed", "bed", *["tree"] * 20]:
                self.place(tag)
            for goods in ("wood", "wood", "stone", "stone"):
                self.place("blueprint", needs=goods)
            for goods in ["food"] * 8 + ["stone"] * 2:
                self.place("item", kind=goods, loose=True)
        domain = load_domain(Path(__file__).with_suffix(".toml"), behaviours=[Fell, Store, Build])
        for number in range(1, colonists + 1):
            levels = {need.fact: self.random.uniform(0, 50) for need in NEEDS}
            colonist = Agent(
                f"colonist {number}",
                self.free_spot(),
                "colonist",
                actions=domain.actions,
                goals=domain.goals,
                facts={"carrying": "nothing", "load": "nothing", **levels},
                needs=NEEDS,
                speed=2.5,
            )
            self.add(colonist)

    def place(self, tag: str, spot: tuple[float, float] | None = None, /, **facts: Any) -> None:
        self._placed += 1
        name, offers = f"{facts.get('kind', tag)} {self._placed}", [Sleep] * (tag == "bed")
        self.add(Entity(name, spot or self.free_spot(), tag, facts=facts, offers=offers))

    def free_spot(self) -> tuple[float, float]:
        gap = 1.5
        while True:
            x, y = (self.random.randrange(1, n - 1) for n in (self.grid.width, self.grid.height))
            if (x, y) not in STORE and (gap < 0 or not self.near(centre((x, y)), gap)):
                return centre((x, y))
            gap -= 0.01  # so that even a full map has room


@cache
def picture(tag: str, kind: str | None = None) -> Picture:
    sketch, colour = Sketch.centred(1.6, 1.6), COLOURS[kind or tag]
    if tag == "tree":
        sketch.box(-0.12, 0.1, 0.24, 0.6, COLOURS["wood"])
        sketch.polygon([(-0.6, 0.4), (0, -0.8), (0.6, 0.4)], colour)
    elif tag == "key":
        sketch.line([(-0.3, 0), (0.5, 0), (0.5, 0.25)], colour, 0.16)
        sketch.disc(-0.3, 0, 0.26, colour)
    elif tag in ("item", "colonist"):
        radius = 0.28 if tag == "item" else 0.45
        sketch.disc(0, 0, radius, darker(colour))
        sketch.disc(0, 0, radius - 0.07, colour)
    else:
        sketch.box(-0.6, -0.5, 1.2, 1, darker(colour), 0.15)
        sketch.box(-0.5, -0.4, 1, 0.8, colour, 0.1)
    if tag in ("bed", "blueprint"):
        sketch.box(-0.42, -0.3, 0.28, 0.6, COLOURS["meal"], 0.1)
    elif tag == "stove":
        sketch.disc(0, 0, 0.26, COLOURS["food"])
    return sketch.picture(shadow=0.06)


class ColonyScene(Scene):
    title, size, speed = "Colony", (WIDTH, HEIGHT), 2

    def __init__(self, seed: int = 0) -> None:
        self.world = colony = Colony(seed)
        self.keys = [Key("B", "Lay out a bed", partial(colony.place, "blueprint", needs="wood"))]
        self.legend = [
            *(LegendEntry(picture("item", kind).trimmed(), kind) for kind in KINDS),
            LegendEntry(picture("pile", "wood").trimmed(), "stockpile"),
            *(LegendEntry(picture(tag).trimmed(), tag) for tag in ("blueprint", "bed", "stove")),
        ]

    def draw(self, pen: Pen, selected: Agent | None) -> None:
        pen.box(0, 0, WIDTH, HEIGHT, (184, 212, 150))
        pen.box(1, 1, 6, 5, (104, 92, 84), 0.2)
        for floor in ((2, 2, 4, 3), (*GATE, 1, 1)):
            pen.box(*floor, (222, 204, 168))
        for thing in self.world.entities:
            facts, tag = thing.facts, thing.tags[0]
            is_gone = facts.get("taken") or facts.get("open") or not facts.get("loose", True)
            if tag not in ("colonist", "pile") and not is_gone:
                pen.picture(picture(tag, facts.get("kind")), thing.position)

    def draw_front(self, pen: Pen, selected: Agent | None) -> None:
        for pile in self.world.tagged("pile"):
            pen.picture(picture("pile", pile.facts["takes"]), pile.position)
            pen.text(str(pile.facts["count"]), pile.position, 0.55, (255, 255, 255))
        for agent in self.world.agents:
            (x, y), item, held = agent.position, agent.facts["carrying"], agent.facts["load"]
            pen.picture(picture("colonist"), (x, y))
            if (held := self.world[item].facts["kind"] if item in self.world else held) in COLOURS:
                pen.picture(picture("item", held), (x + 0.35, y + 0.25))

    def gauges(self, agent: Agent) -> list[Gauge]:
        return [Gauge(need.fact, agent.facts[need.fact], limit=need.critical) for need in NEEDS]


if __name__ == "__main__":
    show(ColonyScene)
