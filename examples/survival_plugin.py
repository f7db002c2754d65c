"""Castaways build a signal fire: survival-sim --plugin examples/survival_plugin.py"""

from functools import partial

from goap import Goal, Task, World, add, at_least, less_than, subtract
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


def burn_out(world: World) -> None:
    world.facts["beacon_lit"] = False  # a fact of the world, so one fire does for all


def setup(sim: Survival) -> None:
    sim.add_object("beacon", (38, 24), name="beacon")
    sim.add_object("driftwood", (25, 20))
    sim.add_object("driftwood", (43, 28))
    sim.add_action(GatherWood())
    sim.add_action(FeedBeacon())
    # Above idle curiosity, which is 0, and below any need that is felt.
    sim.add_goal(Goal("signal", {"beacon_lit": True}, priority=0.1))
    burn_out(sim.world)
    sim.world.every(120, partial(burn_out, sim.world))
