"""An arcade game of your own, with the inspector attached by the three lines marked below.

Two woodcutters share one axe. Click one to see its mind, and press Tab to turn the page.
"""

import math

import arcade

from goap import Agent, Entity, Goal, Task, World, add, at_least
from goap.view import Inspector

COLOURS = {"axe": (170, 180, 195), "tree": (40, 110, 70), "store": (150, 100, 60)}


class TakeAxe(Task):
    target = "axe"
    keeps = "axe"
    duration = 0.5


class Chop(Task):
    target = "tree"
    pre = {"has_axe": True}
    effects = {"logs": add(1)}
    duration = 1.5


class Deliver(Task):
    target = "store"
    pre = {"logs": at_least(2)}
    effects = {"logs": 0, "has_axe": False, "delivered": True}
    duration = 1


class Nap(Task):
    effects = {"rested": True}
    duration = 3


def make_world() -> World:
    world = World(seed=1, nodes_per_tick=200)  # about a quarter of a frame
    for name, position in {"axe": (200, 160), "tree": (520, 440), "store": (500, 140)}.items():
        world.add(Entity(name, position, name))
    goals = [
        Goal("stock_up", {"delivered": True}, priority=5, repeat=True),
        Goal("rest", {"rested": True}, priority=1, repeat=True),
    ]
    for name, position in {"Ann": (120, 280), "Bob": (220, 440)}.items():
        actions = [TakeAxe, Chop, Deliver, Nap]
        world.add(Agent(name, position, actions=actions, goals=goals, speed=120))
    return world


class Game(arcade.Window):
    def __init__(self) -> None:
        super().__init__(1000, 600, "Woodcutters", resizable=True)
        self.background_color = (110, 160, 100)
        self.world = make_world()
        self.camera = arcade.Camera2D()
        self.things = [self.world[name] for name in COLOURS] + list(self.world.agents)
        self.labels = [arcade.Text(thing.name, 0, 0, anchor_x="center") for thing in self.things]
        self.inspector = Inspector(self, self.world.agents[0])  # 1. attach it

    def on_update(self, delta_time: float) -> None:
        self.world.update(delta_time)

    def on_draw(self) -> None:
        self.clear()
        self.camera.use()
        for thing, label in zip(self.things, self.labels, strict=True):
            x, y = thing.position
            radius = 26 if thing.name in COLOURS else 14
            arcade.draw_circle_filled(x, y, radius, COLOURS.get(thing.name, (250, 220, 150)))
            label.position = (x, y + 32 if thing.name in COLOURS else y - 44)
            label.draw()
        self.inspector.draw()  # 2. draw it last

    def on_resize(self, width: int, height: int) -> None:
        self.camera.match_window(position=True)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        point = self.camera.unproject((x, y)).xy
        near = (agent for agent in self.world.agents if math.dist(agent.position, point) < 30)
        self.inspector.agent = next(near, None)  # 3. tell it whom to show


if __name__ == "__main__":
    Game().run()
