import io
from random import Random
from statistics import mean, median
from types import SimpleNamespace

import pytest

from goap.grid import centre
from shop_sim.arrivals import Shopper, arrival_times, draw_shopper
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from tests.shop_sim.building import doing, small_settings, small_shop

SOLD_OUT = {"on_shelf": 0, "in_store": 0}
BUSY = {"minutes": 6, "customers": {"arrivals": [150]}, "dirt": {"walk_per_spill": 60}}


def visit_of(shop, customer):
    shop.run_until(lambda: customer.removed)
    return next(visit for visit in shop.visits if visit.customer == customer.name)


def test_a_customer_collects_the_nearest_shelf_first_then_queues_pays_and_leaves():
    shop = small_shop()
    customer = shop.send_in("milk", "bread", "juice", "milk")
    visit = visit_of(shop, customer)
    picks = [
        e["target"] for e in shop.events if (e["event"], e.get("action")) == ("finish", "pick")
    ]
    assert picks == ["bread shelf", "juice shelf", "milk shelf"]
    assert shop.done_by(customer)[3:] == ["join_queue", "wait_in_line", "pay", "leave"]
    assert (visit.outcome, visit.spent, shop.shelf_of["milk"].stock) == ("served", 950, 46)


def test_facing_a_bare_shelf_one_takes_a_substitute():
    shop = small_shop(milk=SOLD_OUT)
    visit_of(shop, shop.send_in("milk", "milk", substitute_cost=0))
    assert (shop.shelf_of["juice"].sold, shop.ledger.lost_sales.total()) == (2, 0)


def test_facing_a_bare_shelf_one_waits_until_it_is_filled():
    shop = small_shop(employees=0, milk={"on_shelf": 0}, customers={"shelf_patience": 300})
    customer = shop.send_in("milk", wait_cost=0)
    shop.run_until(lambda: doing(customer) == "wait_for_stock")
    shop.hire()
    assert visit_of(shop, customer).spent == 200


@pytest.mark.parametrize("traits", [{}, {"wait_cost": 0}, {"substitute_cost": 0, "wait_cost": 50}])
def test_facing_bare_shelves_one_goes_without_in_the_end(traits):
    shop = small_shop(milk=SOLD_OUT, juice=SOLD_OUT)
    customer = shop.send_in("milk", **traits)
    assert visit_of(shop, customer).outcome == "bare shelf"
    assert shop.done_by(customer)[-2:] == ["go_without", "leave"]
    assert shop.ledger.lost_sales == {"bare shelf": 200}


@pytest.mark.parametrize(("dirt", "bought"), [(0, 2), (12, 1)])
def test_a_dirty_shop_sells_less(dirt, bought):
    shop = small_shop(employees=0)
    shop.spill((3.5, 4.5), dirt)
    customer = shop.admit(Shopper(items=(("milk", 0.1), ("milk", 0.9))))
    shop.run_until(lambda: len(shop.queue))
    assert customer.basket.total() == bought


def test_customers_dirty_the_floor_where_they_walk():
    shop = small_shop(employees=0, dirt={"walk_per_spill": 3})
    walked = set()

    def is_in_line():
        walked.update(tuple(map(int, customer.position)) for customer in shop.customers)
        return len(shop.queue) == 3

    for product in ("milk", "juice", "bread"):
        shop.send_in(product)
    shop.run_until(is_in_line, step=0.05)
    assert shop.cleanliness < 1
    assert {spill.cell for spill in shop.spills} <= walked


def test_a_long_queue_is_refused_and_the_goods_go_back_to_stock():
    shop = small_shop(employees=0)
    shop.send_in("bread"), shop.send_in("bread")
    assert visit_of(shop, shop.send_in("milk", longest_queue=2)).outcome == "long queue"
    assert (len(shop.queue), shop.shelf_of["milk"].pallet.stock) == (2, 1001)


def test_the_queue_is_a_line_that_shuffles_up_when_someone_gives_up():
    shop = small_shop(employees=0)
    impatient = shop.send_in("bread", patience=60)
    others = [shop.send_in("milk") for _ in range(8)]
    shop.run_for(75)
    places = [centre(cell) for cell in shop.floor.queue_lines[0]]
    assert [customer.position for customer in shop.queue] == places[:9]
    visit = visit_of(shop, impatient)
    assert (visit.outcome, visit.waited) == ("long wait", pytest.approx(60, abs=0.1))
    assert set(shop.queue) == set(others)
    assert [customer.position for customer in shop.queue] == places[:8]


def test_customers_at_one_shelf_stand_apart():
    shop = small_shop(durations={"pick": 100})
    customers = [shop.send_in("milk") for _ in range(12)]
    shop.run_for(40)
    assert len({customer.position for customer in customers}) == 12


@pytest.mark.parametrize("employees", [0, 1])
def test_after_closing_the_shop_empties_even_of_the_endlessly_patient(employees):
    endless = {"arrivals": [300], "patience": 1e9, "longest_queue": 1000}
    shop = small_shop(
        employees=employees, minutes=3, customers=endless, durations={"last_orders": 120}
    )
    shop.run_until(lambda: shop.is_over, step=5)
    report = shop.report()
    assert report["inside"] == 0 < report["lost_by_cause"]["closing time"]
    assert (report["served"] > 0) == (employees > 0)


def test_one_seed_meets_the_same_customers_whatever_the_staff():
    def visitors(employees):
        shop = small_shop(employees=employees, seed=3, **BUSY)
        shop.run()
        return sorted((v.customer, v.arrived_at, v.items_wanted) for v in shop.visits)

    assert visitors(0) == visitors(3) != []


def test_the_report_and_trace_do_not_depend_on_how_time_is_cut():
    def day(dt):
        trace = io.StringIO()
        shop = Shop(small_settings(employees=3, **BUSY), seed=1, trace_stream=trace)
        while not shop.is_over:
            shop.update(dt)
        shop.update(dt)
        return shop.report(), trace.getvalue()

    assert day(1 / 60) == day(0.37) == day(1e6)


def test_baskets_are_skewed():
    settings, random = load_shop(), Random(0)
    sizes = [len(draw_shopper(settings, random).items) for _ in range(3000)]
    assert (median(sizes), mean(sizes)) == (3, pytest.approx(4.5, abs=0.3))


def test_a_few_wait_for_the_doors_to_open_unless_the_rate_is_constant():
    def mean_in_first_20_seconds(settings):
        days = (arrival_times(settings, Random(seed)) for seed in range(300))
        return sum(time < 20 for day in days for time in day) / 300

    usual = small_settings(minutes=1, customers={"arrivals": [90], "early": 240})
    assert mean_in_first_20_seconds(usual) == pytest.approx(6.5, rel=0.1)
    assert mean_in_first_20_seconds(usual.overridden(arrivals=90)) == pytest.approx(0.5, rel=0.3)


def test_being_called_to_a_till_as_planned_starts_no_new_search():
    shop = small_shop(thresholds={"min_cashiers": 1})
    shop.send_in("milk")
    shop.run_for(10)
    customer = shop.send_in("milk")
    shop.run_until(lambda: doing(customer) == "wait_in_line")
    searches, planner = [], shop.world.planner
    customer.planner = SimpleNamespace(plan=lambda p: searches.append(p) or planner.plan(p))
    shop.run_until(lambda: doing(customer) == "pay")
    assert searches == []
