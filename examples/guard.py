"""A guard patrols again and again, until an intruder makes it fetch a sword and give chase.

There is no window and no grid: `world.update(dt)` in a plain loop is all that it takes.
"""

import math
from typing import Any

from goap import Agent, Entity, Goal, Task, World, add, at_least, sensor


class Intruder(Entity):
    health = 30


class Patrol(Task):
    target = "post"
    duration = 1

    def pre(self, post: Any) -> dict[str, Any]:
        return {"posts_checked": post.order}

    effects = {"posts_checked": add(1)}


class FetchSword(Task):
    target = "sword"
    keeps = "sword"  # the sword goes into the inventory, which shows as the fact has_sword
    duration = 0.5


class Attack(Task):
    target = "intruder"
    pre = {"has_sword": True}
    hopes = {"intruder_seen": False}  # only the eyes can say so; until then the guard strikes again
    reach = 1
    duration = 0.5

    def on_finish(self, agent: Agent, target: Intruder) -> None:
        target.health -= 10
        if target.health <= 0:
            agent.world.remove(target)


@sensor(period=0.25)
def eyes(guard: Agent) -> dict[str, bool]:
    intruders = guard.world.tagged("intruder")
    return {"intruder_seen": any(math.dist(guard.position, i.position) < 20 for i in intruders)}


def tell(event: dict[str, Any]) -> None:
    if event["event"] == "plan":
        print(
            f"{event['t']:5.1f} s  {event['goal']}: {', '.join(event['steps'])}  [{event['why']}]"
        )


def make_world() -> World:
    world = World(seed=1, nodes_per_tick=200)  # about a quarter of a frame
    world.add(Entity("gate", (0, 0), "post", order=0))
    world.add(Entity("tower", (10, 0), "post", order=1))
    world.add(Entity("sword", (5, -4), "sword"))
    goals = [
        Goal("safe", {"intruder_seen": False}, priority=10),
        Goal("patrol", {"posts_checked": at_least(2)}, repeat=True),
    ]
    actions = [Patrol(), FetchSword(), Attack()]
    world.add(Agent("guard", actions=actions, goals=goals, sensors=[eyes], speed=3))
    return world


def main() -> None:
    world = make_world()
    world.trace.listen(tell)
    intruder = Intruder("intruder", (12, 5), "intruder")
    world.after(20, lambda: world.add(intruder))
    for _ in range(45 * 60):
        world.update(1 / 60)
        angle = world.time / 5
        intruder.position = (5 + 7 * math.cos(angle), 5 + 7 * math.sin(angle))
    print("The intruder was", "driven off." if intruder.removed else "never caught.")


if __name__ == "__main__":
    main()
