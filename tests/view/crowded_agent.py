"""An agent with too much of everything, all under names of forty characters."""

from goap import Goal
from goap.agents import Agent, Entity, Task


def long(kind, number):
    return f"{kind}_{number:02}_of_the_Wonderfully_Wide_Wandering_Way"[:40]


def add_crowded_agent(world):
    """It has 30 goals, of which the first six have no plan, 60 facts and a plan of 20 steps."""
    world.add(Entity(long("target", 0), (3, 3), "place"))
    actions = [
        Task(
            name=long("action", n),
            target="place",
            pre={long("fact", n): True},
            effects={long("fact", n + 1): True},
            duration=1,
        )
        for n in range(20)
    ]
    goals = [Goal(long("goal", n), {long("fact", 30 + n): True}, 99 - n) for n in range(6)]
    goals += [Goal(long("goal", n), {long("fact", 20): True}, 99 - n) for n in range(6, 30)]
    facts = {long("fact", n): n == 0 if n < 50 else long("value", n) for n in range(60)}
    inventory = {long("product", 0): 3}
    return world.add(
        Agent(
            long("agent", 0), (3, 3), actions=actions, goals=goals, facts=facts, inventory=inventory
        )
    )
