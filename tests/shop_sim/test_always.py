"""What always holds, over random shops."""

from functools import partial

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from goap import AStarPlanner, NeedsPlanner
from goap.files import structure
from shop_sim.invariants import violations
from shop_sim.settings import ShopSettings
from shop_sim.shop import Shop

SYMBOLS = "abcd"
LONGEST_VISIT = 40 * 60
LONGEST_PAUSE = 10


def floor_plan(products, tills, tools, pillars):
    rows = [
        "##################",
        "#,S,S,,,,,#R,R,,,#",
        "#,,,,,,,,,#,,,,,,#",
        "####,,#######,,###",
        "#................#",
        "#................#",
        "#................#",
        "#................#",
        "#.......Q+++.....#",
        "#................#",
        "#................#",
        "##############DD##",
    ]
    cells = [list(row) for row in rows]
    for index in range(products):
        cells[5][2 + 4 * index] = cells[5][3 + 4 * index] = SYMBOLS[index]
    for index in range(tills):
        cells[10][1 + 4 * index : 3 + 4 * index] = "CT"
    for index, tool in enumerate(tools):
        cells[1][7 + index] = tool
    for x in pillars:
        cells[7][x] = "="
    return "\n".join(map("".join, cells))


@st.composite
def shop_data(draw):
    count = draw(st.integers(1, 4))
    products = {}
    for index in range(count):
        room = draw(st.integers(1, 30))
        products[f"product {index}"] = {
            "symbol": SYMBOLS[index],
            "price": draw(st.integers(1, 999)) / 100,
            "cost": draw(st.integers(0, 500)) / 100,
            "room": room,
            "on_shelf": draw(st.integers(0, room)),
            "in_store": draw(st.sampled_from([0, 7, 500])),
            "crate": draw(st.integers(1, 12)),
            **({"substitute": "product 0"} if index and draw(st.booleans()) else {}),
        }
    tools = draw(st.lists(st.sampled_from("YMB"), max_size=3))
    pillars = draw(st.lists(st.integers(2, 15), max_size=5))
    return {
        "map": floor_plan(count, draw(st.integers(1, 3)), tools, pillars),
        "products": products,
        "minutes": draw(st.integers(1, 7)),
        "staff": {"employees": draw(st.integers(1, 4))},
        "manager": {"on": draw(st.booleans())},
        "customers": {
            "arrivals": [draw(st.sampled_from([0, 60, 200, 400]))],
            "patience": draw(st.sampled_from([5, 90, 600])),
            "longest_queue": draw(st.integers(1, 15)),
        },
        "dirt": {"walk_per_spill": draw(st.sampled_from([20, 260]))},
    }


def small_shop(employees=2, arrivals=200, in_store=500, tools="YMB", managed=True):
    product = {"symbol": "a", "price": 1.99, "cost": 1, "room": 20, "in_store": in_store}
    return {
        "map": floor_plan(1, 2, tools, []),
        "products": {"milk": product},
        "minutes": 6,
        "staff": {"employees": employees},
        "customers": {"arrivals": [arrivals]},
        "manager": {"on": managed},
    }


UPSETS = {
    "hire": lambda shop: shop.hire(),
    "dismiss": lambda shop: shop.employees and shop.dismiss(shop.employees[0]),
    "switch": lambda shop: shop.manager.switch(not shop.manager.is_on),
}


def play(data, seed, dismiss_during=None, planner=AStarPlanner, upsets=()):
    """Run a whole day, checking the rules as it goes. Returns the shop and the dismissed."""
    shop = Shop(structure(data, ShopSettings, file="random"), seed=seed, planner=planner())
    for time, upset in upsets:
        shop.world.after(time, partial(UPSETS[upset], shop))
    last_busy, called, dismissed = {}, [], []
    while not shop.is_over:
        shop.update(2)
        now = shop.world.time
        assert violations(shop) == []
        for agent in shop.world.agents:
            if agent.step is not None or agent not in last_busy:
                last_busy[agent] = now
            assert now - last_busy[agent] < LONGEST_PAUSE, f"stuck: {agent.snapshot()}"
        for customer in shop.customers:
            assert now - customer.arrived_at < LONGEST_VISIT, f"stuck: {customer.snapshot()}"
        for till in shop.tills:
            if till.customer is not None and till.customer.ticket not in called:
                called.append(till.customer.ticket)
                assert all(till.customer.ticket < waiting.ticket for waiting in shop.queue)
        for employee in shop.employees:
            if not dismissed and employee.step and employee.step.name == dismiss_during:
                shop.dismiss(employee)
                dismissed.append(employee)
    report = shop.report()
    assert (report["inside"], report["arrived"]) == (0, report["served"] + report["lost"])
    return shop, dismissed


STEPS = ["take_payment", "scan", "call_customer", "fill_shelf", "load_trolley", "mop", "scrub"]


@settings(max_examples=25)
@given(shop_data(), st.integers(0, 10_000), st.none() | st.sampled_from(STEPS))
@example(small_shop(employees=1), 1, "take_payment")
def test_the_rules_hold_and_nobody_is_stuck(data, seed, dismiss_during):
    play(data, seed, dismiss_during)


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
@settings(max_examples=10)
@given(
    shop_data(),
    st.integers(0, 10_000),
    st.lists(st.tuples(st.integers(0, 400), st.sampled_from(list(UPSETS))), min_size=2, max_size=8),
)
def test_the_rules_hold_as_staff_and_manager_come_and_go(planner, data, seed, upsets):
    play(data, seed, planner=planner, upsets=upsets)


@pytest.mark.parametrize("managed", [True, False])
@pytest.mark.parametrize(
    ("lack", "trades"),
    [
        ({"employees": 0}, False),
        ({"arrivals": 0}, False),
        ({"employees": 1}, True),
        ({"tools": ""}, True),
        ({"in_store": 0}, True),
    ],
    ids=str,
)
def test_a_shop_short_of_something_sells_what_it_can(lack, trades, managed):
    shop, _ = play(small_shop(**lack, managed=managed), 1)
    assert (shop.ledger.served > 0) == trades


@pytest.mark.parametrize("managed", [True, False])
def test_the_shop_trades_on_after_losing_an_employee_in_mid_payment(managed):
    shop, dismissed = play({**small_shop(managed=managed), "minutes": 10}, 1, "take_payment")
    assert len(dismissed) == 1
    assert shop.report()["served"] >= 5


def test_broken_rules_are_noticed():
    shop = Shop(structure(small_shop(), ShopSettings, file="small"), seed=1)
    shop.update(300)
    shop.shelves[0].sold += 1
    shop.ledger.arrived += 1
    shop.employees[0].position = (0.5, 0.5)
    found = " ".join(violations(shop))
    for words in ("are found", "revenue is", "arrived:", "inside something solid"):
        assert words in found


@pytest.fixture(scope="module")
def short_day():
    chosen = structure({**small_shop(), "minutes": 3}, ShopSettings, file="small")
    report = Shop(chosen, seed=5).run()
    assert report["served"] > 3
    return chosen, report


@settings(max_examples=8)
@given(st.lists(st.floats(0.001, 90), min_size=1, max_size=6).filter(lambda cuts: sum(cuts) > 1))
def test_how_time_is_cut_does_not_change_the_report(short_day, cuts):
    chosen, uncut = short_day
    shop = Shop(chosen, seed=5)
    while not shop.is_over:
        for dt in cuts:
            shop.update(dt)
    assert shop.report() == uncut


def test_one_seed_brings_the_same_customers_whatever_the_staff_do():
    def visitors(employees):
        shop = Shop(structure(small_shop(employees), ShopSettings, file="small"), seed=9)
        visits = []
        shop.ledger.on_visit.append(visits.append)
        shop.run()
        return sorted((visit.arrived_at, visit.items_wanted) for visit in visits)

    assert visitors(1) == visitors(4) != []
