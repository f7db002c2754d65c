"""Both demos with every name that a user can give at its longest, forty characters."""

import attrs

from goap import Goal, Task
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from shop_sim.view import ShopScene
from survival_sim.config.scenario import load_scenario
from survival_sim.simulation import Survival
from survival_sim.view import SurvivalScene


def long(start):
    return f"{start} of the L{'o' * (11 - len(start))}ng Wandering Meadows"


def widest(start):
    return start[:3].ljust(40, "W")


def long_shop(long=long):
    settings = load_shop().overridden(arrivals=240)
    products = {
        long(name): attrs.evolve(product, substitute=None)
        for name, product in settings.products.items()
    }
    shop = Shop(attrs.evolve(settings, products=products), seed=1)
    for name, cell in (("statue", (22, 18)), ("bust", (23, 18)), ("urn", (32, 15))):
        shop.add_object(long("brass"), cell, name=long(name))
    shop.add_job(Task(name=long("shine"), target=long("brass"), duration=200), priority=500)
    return ShopScene(shop)


def long_war(long=long, teams=2):
    war = load_scenario("war")
    sides = [long(colour) for colour in ("red", "blue", "green", "yellow", "purple")[:teams]]
    scenario = attrs.evolve(
        war,
        name=long("war"),
        agents=tuple(
            attrs.evolve(agent, name=long(agent.name), team=sides[index * teams // len(war.agents)])
            for index, agent in enumerate(war.agents)
        ),
        objects=tuple(attrs.evolve(thing, kind=long(thing.kind)) for thing in war.objects),
        kinds={long(name): kind for name, kind in war.kinds.items()},
    )
    sim = Survival(scenario, seed=1)
    for name, cell in (("beacon", (25, 20)), ("pyre", (26, 20))):
        sim.add_object(long("signal"), cell, name=long(name))
    light = Task(name=long("light"), target=long("signal"), effects={long("lit"): True}, duration=9)
    sim.add_action(light)
    sim.add_goal(Goal(long("be_seen"), {long("lit"): True}, priority=0.1))
    return SurvivalScene(sim)
