import gc
import pickle
import warnings
import weakref

import pytest

from goap import Agent, Entity, Goal, InputError, ModelError, Need, Task, World, load_domain

YARD = """
[entities.log]
tags = ["item"]
position = [2, 0]
facts = { kind = "wood", loose = true }
[entities.woodpile]
tags = ["pile"]
position = [4, 0]
facts = { takes = "wood", count = 0 }
[actions.pick_up]
target = "item"
reserves = true
pre = { "{target}.loose" = true, carrying = { none = true } }
effects = { "{target}.loose" = false, carrying = "{target}" }
[actions.store]
target = "pile"
params = { item = "item" }
pre = { carrying = "{item}", "{target}.takes" = { same_as = "{item}.kind" } }
effects = { carrying = { none = true }, "{target}.count" = { add = 1 } }
[goals.stocked]
conditions = { woodpile.count = { at_least = 1 } }
"""
NAP = "[actions.nap]\nduration = 10\neffects.rested = true\n"
EAT = "[actions.eat]\nduration = 1\neffects.fed = true\n"
RESTED = "[goals.rested]\nconditions.rested = true\n"
FED = "[goals.fed]\nconditions.fed = true\n"


class Store(Task):
    duration = 3
    cost = 7

    def on_finish(self, agent, target):
        agent.stored = agent.step.params["item"].name, self.duration, self.cost


def start(domain, **given):
    world = World()
    for entity in domain.entities:
        world.add(entity)
    agent = world.add(Agent("ann", **{"actions": domain.actions, "goals": domain.goals, **given}))
    world.update(0.5)
    return world, agent


def names(things):
    return [thing.name for thing in things]


def events(world, kind):
    return [event for event in world.trace.events if event["event"] == kind]


@pytest.mark.parametrize("behaviour", [Store, Store()])
def test_a_behaviour_supplies_the_hooks_and_what_the_file_leaves_out(saved, behaviour):
    text = YARD.replace('target = "pile"', 'target = "pile"\ncost = 2')
    world, ann = start(load_domain(saved(text), behaviours=[behaviour]))
    world.update(10)
    assert ann.stored == ("log", 3, 2)
    assert world["woodpile"].facts["count"] == 1
    assert behaviour.cost == 7
