import itertools
import math
from unittest.mock import Mock

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.manager import StintLog
from goap import Action, NeedsPlanner
from goap.view.session.controls import type_text
from goap.view.session.viewer import Viewer
from shop_sim.config.shifts import ROLES
from shop_sim.config.units import DAY, HOUR
from shop_sim.manager import dispatcher, plan_costs
from shop_sim.manager.job_value import ValuedJob
from shop_sim.manager.roles import best_staffable
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from shop_sim.view.scene import ShopScene
from tests.shop_sim.building import WatchedShop, small_shop
from tests.shop_sim.test_shifts import shift, staffed

ON = {"on": True}


def rush(minutes, **options):
    settings = load_shop().overridden(minutes=minutes, employees=4, arrivals=180, manager=True)
    return WatchedShop(settings, **options)


def orders(shop):
    return [event for event in shop.events if event["event"] == "order"]


@pytest.mark.parametrize("planner", [None, NeedsPlanner()], ids=["astar", "needs"])
def test_the_rules_hold_while_the_manager_comes_and_goes(planner):
    shop = rush(10, planner=planner)
    for on in (True, False, True, False, True):
        shop.manager.switch(on)
        served, told = shop.ledger.served, len(orders(shop))
        shop.run_for(150)
        assert on or len(orders(shop)) == told
    assert shop.ledger.served > served
    shop.run_until(lambda: shop.is_over, step=2)
    assert all(order["why"] for order in orders(shop))


def test_a_seed_gives_one_run_however_time_is_cut():
    whole, cut = rush(5), rush(5)
    whole.run()
    while not cut.is_over:
        cut.update(0.7)
    assert orders(whole) and whole.events == cut.events


def test_a_second_till_opens_before_anyone_queues():
    shop = small_shop(employees=3, manager=ON)
    shop.run_for(30)
    assert shop.tills_open == 1
    for _ in range(10):
        shop.send_in("milk", "juice", "bread")
    shop.run_until(lambda: shop.tills_open > 1)
    assert shop.halls[0].queue.tickets_issued == 0


def test_a_shelf_is_refilled_before_it_is_bare():
    shop = small_shop(employees=3, manager=ON, customers={"arrivals": [60]}, milk={"on_shelf": 9})
    shop.run_until(lambda: shop.shelf_of["milk"].stock > 9)
    assert shop.ledger.bare_shelves.highest == 0
    assert "restock milk" in [order["goal"] for order in orders(shop)]


def test_a_cashier_is_sent_to_a_bare_shelf_between_sales_though_the_queue_never_empties():
    shop = small_shop(employees=2, manager=ON, customers={"arrivals": [100]})
    for _ in range(12):
        shop.send_in("bread")
    shop.run_until(lambda: shop.tills_open == 2 and len(shop.queue) > 6)
    milk = shop.shelf_of["milk"]
    milk.pallet.add(milk.take(milk.stock))
    shop.run_until(lambda: shop.halls[0].restocking[milk].workers, within=70)
    assert len(shop.queue) and len(shop.halls[0].serving.workers) == 1


def test_private_patience_does_not_change_the_orders():
    def told(patience):
        shop = small_shop(employees=3, manager=ON)
        for _ in range(6):
            shop.send_in("milk", patience=patience)
        shop.run_for(150)
        return orders(shop)

    assert told(200) == told(2000) != []


def test_a_dismissed_cashier_is_replaced():
    shop = small_shop(employees=2, manager=ON)
    shop.run_until(lambda: shop.tills_open)
    shop.dismiss(next(iter(shop.halls[0].serving.workers)))
    shop.send_in("milk")
    shop.run_until(lambda: shop.ledger.served == 1)


def test_m_switches_the_manager_and_the_window_gives_its_reasons():
    shop = small_shop(manager={"on": False})
    scene = ShopScene(shop)
    viewer = Viewer(scene, (1280, 720))
    type_text(viewer, "m")
    shop.run_for(5)
    assert scene.describe(shop.employees[0]) == "Told by the manager to serve"
    type_text(viewer, "M")
    assert not shop.manager.is_on
    assert "Told" not in scene.describe(shop.employees[0])


@pytest.mark.parametrize(("linger", "tills_in_the_lull"), [(0, 1), (200, 2)])
def test_a_spare_cashier_lingers_through_a_lull(linger, tills_in_the_lull):
    shop = small_shop(employees=2, manager={**ON, "till_linger": linger})
    for _ in range(6):
        shop.send_in("milk")
    shop.run_until(lambda: shop.tills_open == 2)
    shop.run_until(lambda: not shop.customers)
    shop.run_for(30)
    assert shop.tills_open == tills_in_the_lull
    shop.run_until(lambda: shop.tills_open == 1, within=240)


def count_prices(monkeypatch):
    asked, plan_cost = [], plan_costs.plan_cost

    def counted(employee, goal):
        asked.append((employee, goal.name))
        return plan_cost(employee, goal)

    monkeypatch.setattr(plan_costs, "plan_cost", counted)
    return asked


def test_a_plan_cost_is_reused_until_the_employee_learns_something(monkeypatch):
    shop, asked = small_shop(employees=1, manager=ON), count_prices(monkeypatch)
    (hall,), (employee,) = shop.halls, shop.employees
    costs, serve = plan_costs.PlanCosts(hall), ValuedJob(hall.serving, 1, 0, "")
    assert costs.preparation(employee, serve) == costs.preparation(employee, serve) < math.inf
    assert len(asked) == 1
    shop.add_employee_action(Action("whistle", effects={"cheerful": True}))
    costs.preparation(employee, serve)
    assert len(asked) == 2


def test_a_job_is_not_passed_to_and_fro_on_the_strength_of_bad_estimates(monkeypatch):
    def dearer_for_whoever_has_it(self, employee, valued, most):
        return (2 if employee.job else 1) if valued.job.name == "clean" else math.inf

    monkeypatch.setattr(plan_costs.PlanCosts, "preparation", dearer_for_whoever_has_it)
    shop = small_shop(
        employees=2, manager=ON, dirt={"opening_spills": 9}, customers={"arrivals": [100]}
    )
    shop.run_for(25)
    assert [order["goal"] for order in orders(shop)] == ["clean"]


def test_given_arrivals_replace_the_random_ones():
    shop = Shop(load_shop().overridden(minutes=1), arrivals=[5, 20])
    for arrived in (1, 2, 2, 2):
        shop.update(12)
        assert shop.ledger.arrived == arrived


@pytest.mark.parametrize(("first_sale", "dithers"), [(0, True), (240, False)])
def test_an_order_to_a_till_stands_until_its_first_sale(first_sale, dithers):
    settings = load_shop().overridden(minutes=60, arrivals=150)
    policy = attrs.evolve(settings.manager, first_sale=first_sale)
    shop, log = Shop(attrs.evolve(settings, manager=policy), seed=2), StintLog()
    shop.world.trace.listen(log)
    shop.run()
    assert len(log.stints) > 10
    assert any(not stint.served for stint in log.stints) is dithers


def test_a_cashier_to_whom_nobody_comes_is_given_other_work_in_the_end():
    shop = small_shop(employees=1, manager={**ON, "first_sale": 100}, dirt={"saturation": 0.01})
    shop.run_until(lambda: shop.tills_open)
    for _ in range(20):
        shop.send_in()  # they buy nothing, but raise the footfall that dirt would put off
    shop.spill((5, 7), 3)
    shop.run_until(lambda: not shop.spills)
    assert [order["goal"] for order in orders(shop)[:2]] == ["serve", "clean"]
    assert 100 <= orders(shop)[1]["t"] < 115


def test_one_refill_follows_another_with_no_plan_to_rest_between():
    low = {"on_shelf": 0}
    shop = small_shop(manager=ON, customers={"arrivals": [20]}, milk=low, bread=low, juice=low)
    shop.run_until(lambda: sum(shelf.stock > 0 for shelf in shop.shelves) == 2)
    plans = (e for e in shop.events if e["event"] == "plan" and e["agent"] == "employee 1")
    assert "rest" not in [plan["goal"] for plan in plans if plan["t"] > 1]


def test_a_cleaner_is_released_at_the_last_spill_while_better_work_has_no_taker(monkeypatch):
    def only_cleaning(self, employee, valued, most):
        return 1 if valued.job.name == "clean" else math.inf

    monkeypatch.setattr(plan_costs.PlanCosts, "preparation", only_cleaning)
    shop = small_shop(manager=ON, customers={"arrivals": [100]}, dirt={"opening_spills": 2})
    shop.send_in("milk")
    shop.run_until(lambda: not shop.spills)
    shop.run_for(1)
    assert shop.queue and shop.employees[0].job is None


def test_a_cashier_is_moved_to_work_that_only_they_may_do():
    rota = shift("Ann", 0, 30), shift("Bo", 1, 30, roles=("serve",))
    shop = staffed(*rota, managed=True, customers={"arrivals": [20]})
    shop.send_in("milk")
    shop.run_until(lambda: shop.ledger.served and len(shop.employees) == 2)
    for x in range(3, 12):
        shop.spill((x, 7), 3)
    shop.run_until(lambda: not shop.spills)
    assert {order["goal"] for order in orders(shop) if order["agent"] == "Bo"} <= {"serve", "rest"}
    assert {order["agent"] for order in orders(shop) if order["goal"] == "clean"} == {"Ann"}


@given(
    st.lists(st.sets(st.sampled_from(ROLES)), max_size=4),
    st.lists(st.sampled_from(ROLES), max_size=5),
)
def test_the_best_staffable_work_is_worth_as_much_as_any_that_the_roles_allow(roles, jobs):
    staff = [Mock(may_do=own.__contains__) for own in roles]
    work = [ValuedJob(job, 2**-rank, 0, "") for rank, job in enumerate(jobs)]
    most = max(
        sum(v.worth for v, own in zip(way, roles, strict=True) if v and v.job in own)
        for way in itertools.permutations(work + [None] * len(staff), len(staff))
    )
    assert sum(valued.worth for valued in best_staffable(work, staff)) == most


def test_nothing_is_reviewed_in_the_night_and_the_till_is_open_in_the_morning(monkeypatch):
    shop, times = small_shop(manager=ON, minutes=10, days=2), []
    valued_jobs = dispatcher.valued_jobs

    def timed(*arguments):
        times.append(shop.world.time)
        return valued_jobs(*arguments)

    monkeypatch.setattr(dispatcher, "valued_jobs", timed)
    shop.update(HOUR)
    assert times and not shop.tills_open
    shop.update(DAY - HOUR + 30)
    assert not [time for time in times if HOUR < time < DAY - HOUR]
    assert shop.tills_open == 1


def test_a_cashiers_reason_follows_the_queue():
    shop = small_shop(manager=ON)
    shop.run_for(30)
    (cashier,), order_for = shop.employees, shop.manager.order_for
    assert order_for(cashier).reason == "one till is always kept open"
    for _ in range(7):
        shop.send_in("milk")
    assert order_for(cashier).reason == "seven shoppers are about to need a till"
    shop.run_until(lambda: len(shop.queue) == 6)
    assert order_for(cashier).reason == "six people are queueing"
    shop.manager.switch(False)
    assert order_for(cashier) is None
