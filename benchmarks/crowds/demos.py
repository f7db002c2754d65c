"""The simulations that are measured, and for how long."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import attrs

from benchmarks.crowds.shops import PEOPLE, shop_for
from goap.cli.demo import GC_THRESHOLD
from goap.view import Scene
from shop_sim.shop import Shop
from shop_sim.view import ShopScene
from survival_sim import Survival
from survival_sim.config.scenario import load_scenario
from survival_sim.view import SurvivalScene

FILLING = 300
"""Seconds over which a shop fills, so that its customers are not all in step."""


class Demo(NamedTuple):
    """`build` takes the agents, the seed and the seconds to last. Times are simulated seconds."""

    build: Callable[[int, int, float], Any]
    scene: Callable[[Any], Scene]
    warm_up: float
    span: float
    long_run_agents: int
    long_run_span: float
    """A tenth of the long run."""
    gc_threshold: int = GC_THRESHOLD


def _shop(agents: int, seed: int, seconds: float, *, manager: bool) -> Shop:
    """Whoever leaves is replaced, as random arrivals would leave the crowd's size to chance."""
    settings = shop_for(agents).overridden(minutes=seconds / 60, manager=manager)
    shop = Shop(settings, seed=seed, arrivals=())
    room = len(shop.halls) * PEOPLE - len(shop.employees)

    def top_up() -> None:
        while shop.is_open and len(shop.customers) < room * min(1, shop.world.time / FILLING):
            shop.admit()

    shop.world.every(0.25, top_up)
    return shop


def _survival(agents: int, seed: int, seconds: float) -> Survival:
    from survival_sim.crowd import with_agents

    return Survival(attrs.evolve(with_agents(load_scenario(), agents), seconds=seconds), seed=seed)


DEMOS = {
    "shop": Demo(partial(_shop, manager=True), ShopScene, 330, 300, 100, 360),
    "unmanaged-shop": Demo(partial(_shop, manager=False), ShopScene, 330, 300, 100, 360),
    "survival": Demo(_survival, SurvivalScene, 80, 30, 10, 360),
}
