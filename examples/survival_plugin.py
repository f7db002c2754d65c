"""Castaways build a signal fire: survival-sim --plugin examples/survival_plugin.py"""

from functools import partial

from goap import Goal, Task, World, add, at_least, less_than, subtract
from goap.view import Picture, Sketch
from survival_sim import Survival


class GatherWood(Task):
    target = "driftwood"  # a survivor plans only with the piles that it has seen
    pre = {"wood": less_than(2)}
    effects = {"wood": add(1)}
    cost = duration = 3
    reach = 1


class FeedBeacon(Task):
    target = "beacon"
    pre = {"wood": at_least(2)}
    effects = {"wood": subtract(2), "beacon_lit": True}
    cost = duration = 4
    reach = 1
    reserves = True


def logs() -> Picture:
    sketch = Sketch.centred(2, 2)  # in cells
    for side in (-1, 1):
        sketch.line([(-0.7 * side, 0.4), (0.7 * side, -0.2)], (122, 78, 48), 0.3)
    return sketch.picture(shadow=0.1)


def burn_out(world: World) -> None:
    world.facts["beacon_lit"] = False  # a fact of the world, so one fire does for all


def setup(sim: Survival) -> None:
    sim.add_object("beacon", (38, 24), name="beacon")
    for cell in ((25, 20), (43, 28)):
        sim.add_object("driftwood", cell, picture=logs())
    sim.add_action(GatherWood())
    sim.add_action(FeedBeacon())
    # Above idle curiosity, which is 0, and below any need that is felt.
    sim.add_goal(Goal("signal", {"beacon_lit": True}, priority=0.1))
    burn_out(sim.world)
    sim.world.every(120, partial(burn_out, sim.world))
