"""People keep apart: in the run when they stand, and as drawn when they walk."""

import math
from itertools import combinations
from pathlib import Path

import attrs
import pytest

from goap.grid import centre
from shop_sim import Shop, load_shop
from shop_sim.meddling import meddle
from shop_sim.settings import Product
from shop_sim.view import ShopScene

TOUCHING = 0.6  # cells: the width of a customer's coat
EXAMPLES = Path(__file__).parents[2] / "examples/shops"
# Shelves share their fronts, pallets a rack and staff a seat, and the queue soon meets a wall.
CRAMPED = """
###########
#S,,,,,,,R#
####,######
#.........#
#.a.b.c...#
#.........#
#.........#
#.CT.=Q+=.#
######=.D##
"""


def cramped():
    products = {name: Product(symbol=name, price=1, cost=1) for name in "abc"}
    return attrs.evolve(load_shop(), map=CRAMPED, products=products)


def overlaps(points):
    return sum(math.dist(*pair) < TOUCHING for pair in combinations(points, 2))


@pytest.mark.parametrize(
    "settings", [load_shop, cramped, lambda: load_shop(EXAMPLES / "self_checkouts.toml")]
)
def test_in_a_rush_no_two_stay_on_one_spot(settings):
    shop = Shop(settings().overridden(minutes=5, arrivals=400, employees=8), seed=1)
    before, stood = {}, 0
    while shop.world.time < shop.closing_time:
        shop.update(2)
        now = {agent: agent.position for agent in shop.world.agents if not agent.is_walking}
        staying = [point for agent, point in now.items() if before.get(agent) == point]
        assert overlaps(staying) == 0, shop.world.time
        before, stood = now, stood + len(staying)
    assert stood > 1000


def test_a_spill_in_the_queue_is_cleaned_from_beside_it():
    shop = Shop(load_shop().overridden(arrivals=0))
    shop.manager.switch(False)
    spill = shop.spill(centre(shop.floor.queue_lines[0][3]), size=20)
    while spill.in_world:
        nearest = min(math.dist(each.position, spill.position) for each in shop.employees)
        shop.update(1)
        assert shop.world.time < 900
    assert nearest == 1


def test_in_a_rush_walkers_are_drawn_apart_smoothly_and_the_run_is_the_same():
    settings = load_shop().overridden(minutes=2, arrivals=900)
    shop = Shop(settings, seed=1)
    scene, before = ShopScene(shop), {}
    real = drawn = moves = jumps = 0
    while shop.world.time < shop.closing_time:
        shop.update(0.1)  # about a frame at the window's first speed
        spots = {agent: scene.spot(agent) for agent in shop.world.agents}
        real += overlaps(agent.position for agent in spots)
        drawn += overlaps(spots.values())
        steps = [math.dist(spot, before[a]) for a, spot in spots.items() if a in before]
        moves, jumps, before = moves + len(steps), jumps + sum(s > 0.6 for s in steps), spots
        for agent, (x, y) in spots.items():
            assert (x, y) == agent.position or (int(x), int(y)) in shop.floor.reachable
    print(f"overlaps: {real} in the run, {drawn} as drawn; {jumps} jumps in {moves} moves")
    assert real > 500 and drawn <= real / 200
    assert jumps < moves / 1000
    assert shop.run() == Shop(settings, seed=1).run()


def test_a_crowd_that_comes_in_during_a_pause_is_drawn_apart():
    shop = Shop(load_shop().overridden(arrivals=0))
    scene = ShopScene(shop)
    scene.spot(shop.employees[0])
    meddle(shop, "crowd")
    assert overlaps(each.position for each in shop.customers) > 5
    assert overlaps(map(scene.spot, shop.customers)) == 0
