"""One run of the soak, which its demo, seed and planner wholly decide."""

from __future__ import annotations

import json
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from benchmarks.soak import random_shops, random_worlds
from benchmarks.soak.dice import Dice
from benchmarks.soak.stuck import LOOK, ShopWatch, SurvivalWatch, Watch
from goap import ModelError
from goap.cli import PLANNERS
from goap.files import structure
from shop_sim import Shop
from shop_sim import invariants as shop_invariants
from shop_sim import meddling as shop_meddling
from shop_sim.settings import ShopSettings
from survival_sim import Survival
from survival_sim import invariants as survival_invariants
from survival_sim import meddling as survival_meddling
from survival_sim.config.scenario import Scenario
from survival_sim.simulation import MAX_NODES


class Demo(NamedTuple):
    random_data: Callable[[Dice], dict[str, Any]]
    settings: type[Any]
    simulation: Callable[..., Any]
    limits: dict[str, int]
    """For the planner, as the demo's command sets them."""
    violations: Callable[[Any], list[str]]
    watch: Callable[[Any], Watch]
    random_meddling: Callable[[Dice, Any], dict[str, Any]]
    meddle: Callable[..., str]


DEMOS = {
    "shop": Demo(
        random_shops.random_shop,
        ShopSettings,
        Shop,
        {},
        shop_invariants.violations,
        ShopWatch,
        random_shops.random_meddling,
        shop_meddling.meddle,
    ),
    "survival": Demo(
        random_worlds.random_world,
        Scenario,
        Survival,
        {"max_nodes": MAX_NODES},
        survival_invariants.violations,
        SurvivalWatch,
        random_worlds.random_meddling,
        survival_meddling.meddle,
    ),
}


class Case(NamedTuple):
    demo: str
    seed: int
    planner: str

    def data(self) -> dict[str, Any]:
        """What a shop file or a scenario file would hold."""
        return DEMOS[self.demo].random_data(Dice(f"{self.demo}/{self.seed}"))

    def build(self, trace: TextIO | None = None) -> Any:
        demo = DEMOS[self.demo]
        settings = structure(_as_read(self.data()), demo.settings, file=Path(self.name))
        planner = PLANNERS[self.planner](**demo.limits)
        return demo.simulation(settings, seed=self.seed, planner=planner, trace_stream=trace)

    @property
    def name(self) -> str:
        return f"{self.demo}-{self.seed}-{self.planner}"

    @property
    def command(self) -> str:
        which = f"--demo {self.demo} --planner {self.planner} --first-seed {self.seed} --count 1"
        return f"python -m benchmarks.soak {which}"


class Outcome(NamedTuple):
    case: Case
    fault: str | None
    simulated: float
    cpu: float


def run_case(case: Case, trace: TextIO | None = None) -> Outcome:
    started, sim = time.process_time(), None
    try:
        sim = case.build(trace)
        fault = first_fault(DEMOS[case.demo], sim, Dice(f"meddling/{case.seed}"))
    except Exception:
        fault = f"crashed\n{traceback.format_exc()}"
    return Outcome(case, fault, 0 if sim is None else sim.world.time, time.process_time() - started)


def first_fault(demo: Demo, sim: Any, dice: Dice | None = None) -> str | None:
    """Run to the end, or to a fault. With `dice`, two runs in three are meddled with."""
    watch, meddling = demo.watch(sim), dice.choice((0, 0.03, 0.12)) if dice else 0
    while not sim.is_over:
        if dice and dice.chance(meddling):
            with suppress(ModelError):  # refused, as a wall on top of somebody is
                demo.meddle(sim, **demo.random_meddling(dice, sim))
        sim.update(LOOK)
        for fault in (*demo.violations(sim), *watch.faults()):
            return fault
    sim.report()
    return None


def _as_read(data: Any) -> Any:
    return json.loads(json.dumps(data))
