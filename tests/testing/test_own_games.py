"""Both demos, and every example that has a world, under `check_world`."""

import io
import math
import runpy
from functools import partial
from pathlib import Path

import pytest

from goap.testing import LawChecker, check_world
from shop_sim import Shop, load_shop
from survival_sim import Survival, load_scenario

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def busy_shop(setup=None, **options):
    shop = Shop(load_shop(), seed=1, **options)
    if setup:
        setup(shop)
    shop.update(120)
    return shop


def survival(scenario, setup=None, **options):
    simulation = Survival(load_scenario(scenario), seed=1, **options)
    if setup:
        setup(simulation)
    return simulation


def test_the_shop():
    check_world(busy_shop, examples=8)


@pytest.mark.parametrize(
    ("scenario", "examples"), [("island", 4), ("danger", 8), ("foresight", 8), ("war", 2)]
)
def test_the_survival_world(scenario, examples):
    check_world(partial(survival, scenario), seconds=15, examples=examples)


def test_the_plugins():
    check_world(partial(busy_shop, example("shop_plugin")["setup"]), examples=4)
    check_world(partial(survival, "island", example("survival_plugin")["setup"]), examples=3)


def test_the_guard():
    guard = example("guard")

    def intrude(world):
        if "intruder" not in world:
            intruder = world.add(guard["Intruder"]("intruder", (12, 5), "intruder"))
            world.every(0.1, lambda: setattr(intruder, "position", (12, 5 * math.sin(world.time))))

    check_world(guard["make_world"], changes=[intrude], examples=12)


def test_the_woodcutters():
    pytest.importorskip("arcade")

    def one_axe(world):
        return sum("axe" in agent.inventory for agent in world.agents) <= 1

    check_world(example("own_game")["make_world"], one_axe, examples=12)


@pytest.mark.parametrize("build", [busy_shop, partial(survival, "danger")])
def test_watching_a_demo_does_not_change_its_run(build):
    plain, watched = io.StringIO(), io.StringIO()
    build(trace_stream=plain).update(60)
    with LawChecker(build(trace_stream=watched)) as checker:
        checker.update(60)
    assert watched.getvalue() == plain.getvalue()
