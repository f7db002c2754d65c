"""The simulations that are measured, and for how long."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import attrs

from benchmarks.crowds.shops import shop_for
from goap.view import Scene
from shop_sim.shop import Shop
from shop_sim.view import ShopScene
from survival_sim import Survival
from survival_sim.scenario import load_scenario
from survival_sim.view import SurvivalScene


class Demo(NamedTuple):
    """`build` takes the agents, the seed and the seconds to last. Times are simulated seconds."""

    build: Callable[[int, int, float], Any]
    scene: Callable[[Any], Scene]
    warm_up: float
    span: float
    long_run_agents: int
    long_run_span: float
    """A tenth of the long run."""
    gc_threshold: int | None = None


def _shop(agents: int, seed: int, seconds: float, *, manager: bool) -> Shop:
    return Shop(shop_for(agents).overridden(minutes=seconds / 60, manager=manager), seed=seed)


def _survival(agents: int, seed: int, seconds: float) -> Survival:
    from survival_sim.crowd import with_agents

    return Survival(attrs.evolve(with_agents(load_scenario(), agents), seconds=seconds), seed=seed)


DEMOS = {
    "shop": Demo(partial(_shop, manager=True), ShopScene, 300, 120, 100, 360),
    "unmanaged-shop": Demo(partial(_shop, manager=False), ShopScene, 300, 120, 100, 360),
    "survival": Demo(_survival, SurvivalScene, 20, 30, 10, 360),
}
