"""A demo that is saved at any tick, and loaded, runs on as the original does."""

import json
import math
from contextlib import suppress
from functools import partial

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.soak.cases import DEMOS, Case
from benchmarks.soak.dice import Dice
from goap import ModelError
from goap.cli.plugins import loaded_plugins
from shop_sim import Shop, load_shop
from survival_sim import Survival, load_scenario
from survival_sim.crowd import with_agents
from tests.agents.copying import Run
from tests.shop_sim.building import small_settings
from tests.shop_sim.test_any_rota import rotas
from tests.shop_sim.test_halls import TWO_HALLS
from tests.survival_sim.test_leader import KINDS, ada, field, person
from tests.view.screens import ROOT

seeds, planners = st.integers(0, 10**6), st.sampled_from(["astar", "needs", "anytime"])


def meddle_with(sim, seed):
    demo = DEMOS["shop" if isinstance(sim, Shop) else "survival"]
    with suppress(ModelError):
        demo.meddle(sim, **demo.random_meddling(Dice(str(seed)), sim))


def check(build, waits, *, meddling=False, then=0):
    """Save after each wait, in ticks. Each load is held to the original until the next."""
    original, loaded = Run(build()), None
    for number, ticks in enumerate([*waits, then]):
        if meddling:
            for run in filter(None, (original, loaded)):
                meddle_with(run.game, (number, ticks))
        lines = original.go(ticks)
        if loaded is not None:
            assert loaded.go(ticks) == lines
            assert loaded.game.report() == original.game.report()
            assert loaded.game.is_over == original.game.is_over
        if number < len(waits):
            loaded = Run(build())
            text = json.dumps(original.game.save(), allow_nan=False)
            assert loaded.game.restore(json.loads(text)) == []
    return loaded.game


def waits(seconds):
    return st.randoms(use_true_random=True).map(lambda r: r.choices(range(60 * seconds), k=3))


def busy_shop(rota, seed):
    """Two halls, shifts, a manager, self-checkouts and a delivery."""
    chosen = small_settings(
        map=TWO_HALLS.replace("#...........|", "#..W+..K.K..|", 1),
        minutes=8,
        manager={"on": seed % 3 > 0},
        customers={"arrivals": [200], "mean_items": 3.2},
        dirt={"walk_per_spill": 60},
        deliveries={"times": ["00:00"]},
        self_checkouts={"help_chance": 0.5},
        milk={"on_shelf": 5, "in_store": 10},
    )
    return Shop(attrs.evolve(chosen, rota=rota), seed=seed)


def led_teams(seed):
    """Scouting, fetching, guarding and attacking, with things to carry and to learn."""
    kinds = {
        **KINDS,
        "well": {**KINDS["well"], "carry": 2, "capacity": 1},
        "berries": {**KINDS["berries"], "known": False, "portions": 2, "regrow_seconds": 20},
    }
    armed = {"weapons": ["melee", "ranged"]}
    scenario = field(
        ada(6, 5, thirst=70, **armed),
        person("Bram", 8, 3, tiredness=85, **armed),
        person("Cleo", 30, 9, thirst=75, hunger=70, speed=0.5),
        person("Dov", 58, 2, team="raiders", leader=True, hunger=70, **armed),
        objects=[("well", 4, 5), ("berries", 20, 2), ("hut", 9, 3)],
        predators=[{"name": "wolf", "position": [22, 2], "range": 0}],
        size=(60, 12),
        kinds=kinds,
    )
    return Survival(scenario, seed=seed)


@settings(max_examples=4)
@given(st.sampled_from(["shop", "survival"]), seeds, planners, waits(30))
def test_a_random_demo_that_is_meddled_with(name, seed, planner, waits):
    check(Case(name, seed, planner).build, waits, meddling=True, then=1200)


@settings(max_examples=3)
@given(rotas(), seeds, waits(240), st.booleans())
def test_a_shop_with_every_feature_to_the_end_of_its_day(rota, seed, waits, meddling):
    shop = check(partial(busy_shop, rota, seed), waits, meddling=meddling, then=10**6)
    assert shop.is_over
    assert shop.self_checkouts
    assert shop.report()["deliveries"]


@settings(max_examples=2)
@given(seeds, waits(25), st.booleans())
def test_teams_with_leaders(seed, waits, meddling):
    check(partial(led_teams, seed), waits, meddling=meddling, then=1200)


@pytest.mark.parametrize("name", ["island", "war"])
@settings(max_examples=1)
@given(seeds, waits(10))
def test_a_scenario_to_its_end(name, seed, waits):
    scenario = attrs.evolve(load_scenario(name), seconds=35)
    assert check(partial(Survival, scenario, seed=seed), waits, then=10**6).is_over


def test_a_crowd_that_shares_a_budget():
    check(partial(Survival, with_agents(load_scenario("island"), 30)), [5, 100], then=120)


@pytest.mark.parametrize(
    ("file", "kind", "load", "wait"),
    [
        ("shop", Shop, load_shop, 5000),
        ("survival", Survival, partial(load_scenario, "island"), 400),
    ],
)
def test_the_example_plugins(file, kind, load, wait):
    with loaded_plugins([str(ROOT / "examples" / f"{file}_plugin.py")]) as plugins:
        check(
            partial(kind, load(), plugins=plugins),
            [wait, wait],
            then=wait,
        )


def test_a_simulation_that_has_run_is_not_restored_onto():
    shop = Shop(small_settings())
    shop.update(1)
    with pytest.raises(ModelError, match="has yet to run"):
        shop.restore(shop.save())


def test_a_field_that_the_save_lacks_takes_its_default():
    original, loaded = (Survival(load_scenario("war")) for _ in range(2))
    original.update(1)
    data = original.save()
    for row in data["objects"]:
        row["fields"].pop("rushes_until", None)
    loaded.restore(data)
    assert {each.rushes_until for each in loaded.combat.assessments.values()} == {-math.inf}
