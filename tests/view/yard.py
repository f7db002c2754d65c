"""A small scene for the window's tests: porters who carry wood across a yard."""

from goap import Goal
from goap.agents import Agent, Entity, Task, World
from goap.view import Chart, Figure, LegendEntry, Scene, Sketch

GRASS = (90, 150, 90)
PORTER = (200, 40, 160)


class Fetch(Task):
    target = "pile"
    pre = {"loaded": False}
    effects = {"loaded": True}
    duration = 2


class Deliver(Task):
    target = "shed"
    pre = {"loaded": True}
    effects = {"loaded": False, "delivered": True}
    duration = 1

    def on_finish(self, agent, target):
        target.logs += agent.world.random.randint(1, 5)


class Yard(Scene):
    size = (20, 12)
    title = "Test yard"

    def __init__(self, names=("ann", "bob", "cy"), *, seconds=float("inf"), trace=None):
        self.seconds = seconds
        self.world = World(seed=1, trace=trace)
        self.world.add(Entity("pile", (2, 2), "pile"))
        self.shed = self.world.add(Entity("shed", (18, 10), "shed", logs=0))
        for index, name in enumerate(names):
            goals = [Goal(f"work_of_{name}", {"delivered": True}, repeat=True)]
            position = (4 + 3 * (index % 5), 6 + index // 5 % 5)
            self.world.add(Agent(name, position, actions=[Fetch, Deliver], goals=goals, speed=2))
        sketch = Sketch.centred(1, 1)
        sketch.disc(0, 0, 0.4, PORTER)
        self.porter = sketch.picture()
        self.charts = [Chart(names[0], lambda: self.shed.logs)]
        self.legend = [LegendEntry(self.porter, name) for name in names]

    def draw(self, pen, selected):
        pen.box(0, 0, *self.size, GRASS)
        for agent in self.world.agents:
            pen.picture(self.porter, agent.position, angle=agent.facing)

    def is_over(self):
        return self.world.time >= self.seconds

    def figures(self):
        return [Figure(agent.name, agent.name) for agent in self.world.agents]
