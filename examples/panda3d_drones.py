"""A Panda3D scene that flies its own drones: `pip install panda3d`.

Two drones hover over one spot, and each needs a pad to charge on. Seen from above, the pad on the
tower is the nearer for both. Height makes the low drone choose the one on the ground.
"""

from typing import Any

from direct.interval.IntervalGlobal import Func, Sequence
from direct.showbase.ShowBase import ShowBase
from panda3d.core import ClockObject, DirectionalLight, Point3

from goap import Agent, EngineNavigator, Entity, Goal, Point, Task, World


class Charge(Task):
    target = "pad"
    effects = {"is_charged": True}
    duration = 2

    def on_finish(self, agent: Agent, pad: Entity) -> None:
        print(f"the {agent.name} has charged at the {pad.name}")


class Yard:
    def __init__(self, base: Any) -> None:
        self.base = base
        self.nodes: dict[Agent, Any] = {}
        self.flights: dict[Agent, Any] = {}
        self.world = World(navigator=EngineNavigator(move=self.move, stop=self.stop))
        self.box((0, 0, -0.2), (18, 12, 0.2), (0.6, 0.85, 0.6))
        self.box((-2, 0, 0), (2, 2, 8.8), (0.7, 0.7, 0.75))
        for name, spot in {"tower": Point3(-2, 0, 9), "ground pad": Point3(-7, -4, 0.2)}.items():
            self.box(spot - (0, 0, 0.2), (2.4, 2.4, 0.2), (1, 0.85, 0.2))
            self.world.add(Entity(name, spot, "pad"))
        for name, height in {"low drone": 1, "high drone": 11}.items():
            goal, spot = Goal("charge", {"is_charged": True}), Point3(2, -4, height)
            drone = self.world.add(Agent(name, spot, actions=[Charge], goals=goal, speed=2))
            self.nodes[drone] = self.box(spot, (1, 1, 0.4), (0.9, 0.2, 0.2))
        sun = base.render.attach_new_node(DirectionalLight("sun"))
        sun.set_hpr(-25, -50, 0)
        base.render.set_light(sun)
        base.set_background_color(0.65, 0.8, 0.95, 1)
        base.disable_mouse()
        base.camera.set_pos(-10, -34, 17)
        base.camera.look_at(-1, 0, 4.5)
        base.task_mgr.add(self.update, "goap")

    def box(self, foot: Point, size: Point, colour: Point) -> Any:
        node = self.base.render.attach_new_node("box")
        model = self.base.loader.load_model("models/box")
        model.reparent_to(node)
        model.set_pos(-0.5, -0.5, 0)
        node.set_pos_hpr_scale(foot, (0, 0, 0), size)
        node.set_texture_off(1)
        node.set_color_scale(*colour, 1)
        return node

    def move(self, drone: Agent, goal: Point, reach: float) -> None:
        self.stop(drone)
        node = self.nodes[drone]
        flight = node.posInterval((Point3(goal) - node.get_pos()).length() / drone.speed, goal)
        self.flights[drone] = Sequence(flight, Func(self.land, drone))
        self.flights[drone].start()

    def stop(self, drone: Agent) -> None:
        if drone in self.flights:
            self.flights.pop(drone).pause()

    def land(self, drone: Agent) -> None:
        drone.position = self.nodes[drone].get_pos()
        drone.arrived()

    def update(self, task: Any) -> Any:
        for drone, node in self.nodes.items():
            drone.position = node.get_pos()
        self.world.update(ClockObject.get_global_clock().dt)
        return task.cont


if __name__ == "__main__":
    Yard(ShowBase()).base.run()
