"""Choosing between a till and a machine, paying at one, and being helped there."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import AStarPlanner, Goal, InputError, NeedsPlanner, Task
from goap.planners import AnytimePlanner, ExhaustivePlanner
from shop_sim.invariants import violations
from shop_sim.shop import Shop
from tests.shop_sim.building import WatchedShop, doing, small_settings

MAP = """
######################
#B,,S,S,S,,Y#M,#,R,R,#
#,,,,,,,,,,,#,,#,R,R,#
#########,,###,###,###
#....................#
#..mm....jj......bb..#
#..mm....jj......bb..#
#....................#
#...Q+++++....W++++..#
#....................#
#.CT..CT....K..K.....#
#....................#
#################DD###
"""
ONE_MACHINE = MAP.replace("K..K", "K...")
PLANNERS = [AStarPlanner, NeedsPlanner, AnytimePlanner]
OPEN_TILL = {"min_cashiers": 1, "max_cashiers": 1}
NO_TILL = {"max_cashiers": 0}
KEEN, AVERSE = {"machine_aversion": -200}, {"machine_aversion": 200}
EIGHT = 8 * 3600

every_planner = pytest.mark.parametrize("planner", PLANNERS)
managed_or_not = pytest.mark.parametrize("manager", [{"on": True}, {"on": False}], ids=str)


def shop_with(planner=AStarPlanner, map=MAP, seed=0, **changes):
    return WatchedShop(small_settings(map=map, **changes), planner=planner(), seed=seed)


def paid_at(shop, customer):
    shop.run_until(lambda: not customer.in_world, within=3000, step=1)
    receipts = (e for e in shop.events if e["event"] == "receipt" and e["agent"] == customer.name)
    return [receipt["till"].rsplit(" ", 1)[0] for receipt in receipts]


def counts(shop):
    return [shop.report()[f"self_checkout_{what}"] for what in ("served", "needed_help", "helped")]


def in_mid_help(**changes):
    shop = shop_with(thresholds=NO_TILL, **changes)
    customer = shop.send_in("milk", needs_help=True)
    shop.run_until(lambda: any(machine.helper for machine in shop.self_checkouts))
    return shop, customer, customer.inventory["machine"].helper


# Choosing


@pytest.mark.parametrize("planner", [*PLANNERS, ExhaustivePlanner])
@pytest.mark.parametrize(("taste", "place"), [(KEEN, "self-checkout"), (AVERSE, "till")])
def test_with_no_queues_taste_decides(planner, taste, place):
    shop = shop_with(planner, thresholds=OPEN_TILL)
    assert paid_at(shop, shop.send_in("milk", **taste)) == [place]


@every_planner
@pytest.mark.parametrize(("items", "place"), [(1, "self-checkout"), (12, "till")])
def test_a_large_basket_is_quicker_at_a_till(planner, items, place):
    shop = shop_with(planner, thresholds=OPEN_TILL, self_checkouts={"scan_item": 10})
    assert paid_at(shop, shop.send_in(*["milk"] * items, machine_aversion=-30)) == [place]


@pytest.mark.parametrize(("items", "place"), [(3, "self-checkout"), (4, "till")])
def test_the_basket_limit_is_kept_whatever_the_taste(items, place):
    shop = shop_with(self_checkouts={"max_items": 3})
    assert paid_at(shop, shop.send_in(*["milk"] * items, **KEEN)) == [place]


def queue_of_large_baskets(shop, count):
    for _ in range(count):
        shop.send_in(*["juice"] * 3)
    shop.run_until(lambda: len(shop.queue) == count - 1)


@every_planner
@pytest.mark.parametrize(
    ("traits", "why"),
    [({}, "it is quicker"), ({"longest_queue": 3, "machine_aversion": 3000}, "they would leave")],
)
def test_a_long_queue_sends_even_the_averse_to_a_machine(planner, traits, why):
    shop = shop_with(planner, thresholds=OPEN_TILL, self_checkouts={"max_items": 2})
    queue_of_large_baskets(shop, 8)
    assert paid_at(shop, shop.send_in("milk", **AVERSE | traits)) == ["self-checkout"], why


@every_planner
def test_those_queuing_change_to_a_machine_when_the_till_closes(planner):
    shop = shop_with(planner, thresholds=OPEN_TILL, self_checkouts={"max_items": 2})
    queue_of_large_baskets(shop, 3)
    customer = shop.send_in("milk", machine_aversion=1000)
    shop.run_until(lambda: customer.facts["in_queue"])
    shop.run_for(20)
    shop.dismiss(shop.employees[0])
    assert paid_at(shop, customer) == ["self-checkout"]
    assert 20 <= customer.waited < 30, "the wait in the first queue counts"


@every_planner
@pytest.mark.parametrize(("switching", "place"), [(20, "till"), (1000, "self-checkout")])
def test_a_till_that_opens_draws_people_only_if_it_is_clearly_better(planner, switching, place):
    rules = {"switching": switching}
    shop = shop_with(planner, ONE_MACHINE, employees=0, thresholds=OPEN_TILL, self_checkouts=rules)
    for _ in range(6):
        shop.send_in("milk")
    queue = shop.halls[0].self_checkout_queue
    shop.run_until(lambda: len(queue) == 5)
    last = list(queue)[-1]
    shop.hire()
    assert paid_at(shop, last) == [place]


def test_a_customer_leaves_if_both_queues_are_too_long():
    shop = shop_with(map=ONE_MACHINE, employees=0)
    for _ in range(4):
        shop.send_in("milk")
    shop.run_until(lambda: len(shop.halls[0].self_checkout_queue) == 3)
    fussy = shop.send_in("milk", longest_queue=1, patience=30)
    assert (paid_at(shop, fussy), fussy.complaint) == ([], "long queue")


@pytest.mark.parametrize(
    ("items", "traits", "words"),
    [
        (1, KEEN, "they prefer a self-checkout"),
        (1, AVERSE, "they prefer a till"),
        (16, KEEN, "16 items are too many for a self-checkout"),
    ],
)
def test_a_customer_says_why_they_chose(items, traits, words):
    shop = shop_with(thresholds=OPEN_TILL)
    customer = shop.send_in(*["milk"] * items, **traits)
    shop.run_until(lambda: (doing(customer) or "").startswith("join"))
    assert customer.actions[doing(customer)].wording.reason(customer) == words


# Paying


@every_planner
def test_a_shop_with_no_staff_sells_in_turn_and_counts_the_waits(planner):
    shop = shop_with(planner, ONE_MACHINE, employees=0)
    first, second = shop.send_in("milk", "milk"), shop.send_in("milk", pace=0.8)
    assert paid_at(shop, second) == paid_at(shop, first) == ["self-checkout"]
    report = shop.report()
    assert (report["revenue"], report["items_sold"], counts(shop)) == (6, 3, [2, 0, 0])
    assert first.waited == 0 and 30 < second.waited < 60
    assert report["mean_wait"] == pytest.approx(second.waited / 2, abs=0.01)


def test_at_last_orders_the_one_at_the_machine_pays_and_the_queue_goes_home():
    late = {"minutes": 1, "durations": {"last_orders": 10}}
    shop = shop_with(map=ONE_MACHINE, employees=0, **late)
    for _ in range(3):
        shop.send_in("milk")
    shop.run_until(lambda: not shop.customers)
    assert sorted(visit.outcome for visit in shop.visits) == [*["closing time"] * 2, "served"]


def test_a_customer_who_is_drawn_away_gives_the_machine_up_and_pays_once():
    shop = shop_with(employees=0)
    customer = shop.send_in("milk")
    shop.run_until(lambda: doing(customer) == "pay_at_machine")
    shop.add_customer_action(Task(name="phone", effects={"phoned": True}, duration=30))
    shop.add_customer_goal(Goal("phone", {"phoned": True}, priority=9))
    shop.run_for(5)
    assert not any(machine.customer for machine in shop.self_checkouts)
    assert paid_at(shop, customer) == ["self-checkout"]


# Helping


@every_planner
@managed_or_not
def test_an_employee_comes_to_help_and_the_wait_for_them_counts(planner, manager):
    shop, customer, helper = in_mid_help(planner=planner, manager=manager)
    [called] = (
        e["t"] for e in shop.events if (e["event"], e.get("action")) == ("finish", "scan_goods")
    )
    came = shop.world.time
    assert paid_at(shop, customer) == ["self-checkout"]
    assert shop.done_by(customer)[-4:] == ["scan_goods", "wait_for_help", "pay_at_machine", "leave"]
    assert (shop.done_by(helper), counts(shop)) == (["help_customer"], [1, 1, 1])
    assert shop.report()["mean_wait"] == pytest.approx(came - called, abs=0.6) and came > called + 5


@managed_or_not
def test_an_idle_cashier_closes_the_till_to_help(manager):
    shop = shop_with(thresholds=OPEN_TILL, manager=manager)
    customer = shop.send_in("milk", needs_help=True, **KEEN)
    shop.run_until(lambda: shop.tills_open)
    assert paid_at(shop, customer) == ["self-checkout"]
    assert shop.done_by(shop.employees[0])[:3] == ["take_till", "close_till", "help_customer"]


def test_a_helper_does_not_try_to_stand_off_the_edge_of_the_map():
    rows = MAP.replace("#.CT..CT....K..K", "K=CT..CT........").splitlines()
    rows[-4] = "." + rows[-4][1:]
    shop = shop_with(map="\n".join(rows), thresholds=NO_TILL)
    assert paid_at(shop, shop.send_in("milk", needs_help=True)) == ["self-checkout"]


@pytest.mark.parametrize(("most", "at_once"), [(1, 1), (2, 2), (5, 2)])
def test_each_light_gets_one_helper_up_to_the_limit(most, at_once):
    shop = shop_with(employees=3, thresholds=NO_TILL, self_checkouts={"max_helpers": most})
    for _ in range(2):
        shop.send_in("milk", needs_help=True)
    helpers = []
    while shop.customers:
        shop.run_for(1)
        helpers.append(sum(doing(each) == "help_customer" for each in shop.employees))
    assert (max(helpers), counts(shop)) == (at_once, [2, 2, 2])


@managed_or_not
def test_another_takes_over_from_a_helper_who_is_dismissed(manager):
    shop, customer, helper = in_mid_help(employees=2, manager=manager)
    shop.dismiss(helper)
    assert (paid_at(shop, customer), counts(shop)) == (["self-checkout"], [1, 1, 1])


@managed_or_not
def test_a_helper_whose_shift_ends_finishes_before_going_home(manager):
    rota = [{"name": "Ann", "start": EIGHT, "end": EIGHT + 150}]
    changes = {"opening_hour": 8, "rota": rota, "self_checkouts": {"help_time": 200}}
    shop, customer, helper = in_mid_help(manager=manager, **changes)
    assert (paid_at(shop, customer), counts(shop)) == (["self-checkout"], [1, 1, 1])
    assert shop.done_by(helper)[-2:] == ["help_customer", "go_home"]


@managed_or_not
def test_only_those_who_may_serve_help(manager):
    rota = [{"name": "Ann", "start": EIGHT, "end": 2 * EIGHT, "roles": ["clean", "restock"]}]
    shop = shop_with(opening_hour=8, rota=rota, manager=manager)
    customer = shop.send_in("milk", needs_help=True, patience=100)
    assert (paid_at(shop, customer), counts(shop)) == ([], [0, 1, 0])
    assert (customer.complaint, customer.waited) == ("no help", pytest.approx(180, abs=0.1))
    assert shop.report()["lost_sales_by_cause"] == {"no help": 2}


@every_planner
def test_a_patient_customer_whom_nobody_helps_goes_to_a_till(planner):
    rules = {"help_priority": 1, "help_patience": 50}
    shop = shop_with(planner, thresholds=OPEN_TILL, self_checkouts=rules)
    customer = shop.send_in("milk", needs_help=True, **KEEN)
    assert (paid_at(shop, customer), counts(shop)) == (["till"], [0, 1, 0])
    assert customer.waited == pytest.approx(50, abs=1)


# What always holds

UPSETS = {
    "hire": lambda shop: shop.hire(),
    "dismiss": lambda shop: shop.employees and shop.dismiss(shop.employees[0]),
    "dismiss helpers": lambda shop: [
        shop.dismiss(m.helper) for m in shop.self_checkouts if m.helper
    ],
    "switch": lambda shop: shop.manager.switch(not shop.manager.is_on),
    "remove users": lambda shop: [
        shop.world.remove(m.customer) for m in shop.self_checkouts if m.customer
    ],
}
RULES = st.fixed_dictionaries(
    {
        "scan_item": st.sampled_from([0, 6]),
        "payment": st.sampled_from([0, 15, 90]),
        "max_items": st.sampled_from([2, 15]),
        "liking": st.sampled_from([0.5, 1]),
        "switching": st.sampled_from([0, 20]),
        "help_chance": st.sampled_from([0.3, 1]),
        "help_time": st.sampled_from([0, 20, 70]),
        "help_patience": st.sampled_from([0, 20, 180]),
        "max_helpers": st.integers(1, 3),
    }
)
SHIFTS = st.lists(st.integers(60, 400), max_size=3).map(
    lambda ends: [{"name": f"p{n}", "start": EIGHT, "end": EIGHT + s} for n, s in enumerate(ends)]
)
SHOPS = st.fixed_dictionaries(
    {
        "map": st.sampled_from([ONE_MACHINE, MAP, MAP.replace("K..K", "KKKK")]),
        "employees": st.integers(0, 3),
        "rota": SHIFTS,
        "manager": st.fixed_dictionaries({"on": st.booleans()}),
        "thresholds": st.sampled_from([{}, OPEN_TILL, NO_TILL]),
        "durations": st.fixed_dictionaries({"last_orders": st.sampled_from([0, 240])}),
        "customers": st.fixed_dictionaries(
            {
                "arrivals": st.sampled_from([[100], [250]]),
                "patience": st.sampled_from([20, 360]),
                "longest_queue": st.sampled_from([1, 14]),
            }
        ),
        "self_checkouts": RULES,
    }
)


@every_planner
@settings(max_examples=10)
@given(
    SHOPS,
    st.integers(0, 10_000),
    st.lists(st.tuples(st.integers(30, 400), st.sampled_from(list(UPSETS))), max_size=5),
)
def test_the_rules_hold_and_everyone_leaves(planner, changes, seed, upsets):
    shop = shop_with(planner, seed=seed, minutes=4, opening_hour=8, **changes)
    for time, upset in upsets:
        shop.world.after(time, partial(UPSETS[upset], shop))
    last_busy = {}
    while not shop.is_over:
        shop.update(2)
        now = shop.world.time
        assert violations(shop) == [] and now < shop.last_orders + 900
        for agent in shop.world.agents:
            if agent.step is not None or agent not in last_busy:
                last_busy[agent] = now
            assert now - last_busy[agent] < 10, f"stuck: {agent.snapshot()}"
    receipts = [event for event in shop.events if event["event"] == "receipt"]
    payers = sorted(receipt["agent"] for receipt in receipts)
    assert payers == sorted(visit.customer for visit in shop.visits if visit.outcome == "served")
    at_machines = [receipt for receipt in receipts if receipt["till"].startswith("self-checkout")]
    served, needed_help, helped = counts(shop)
    assert served == len(at_machines) and helped <= needed_help
    assert all(
        receipt["items"] <= changes["self_checkouts"]["max_items"] for receipt in at_machines
    )
    assert not any(machine.customer or machine.needs_help for machine in shop.self_checkouts)


def test_broken_rules_are_noticed():
    shop, customer, helper = in_mid_help()
    machine = customer.inventory["machine"]
    other = next(each for each in shop.self_checkouts if each is not machine)
    other.customer, other.helper, machine.takings = customer, helper, 1
    customer.facts["in_machine_queue"] = True
    found = " ".join(violations(shop))
    for words in ("is kept for", "disagree", "not helping", "more than one", "think", "receipts 1"):
        assert words in found


def test_adding_machines_brings_the_same_customers():
    def visitors(map):
        shop = shop_with(map=map, minutes=4, customers={"arrivals": [100]})
        shop.run()
        return sorted((visit.arrived_at, visit.items_wanted) for visit in shop.visits)

    assert visitors(MAP) == visitors(MAP.replace("K", ".").replace("W", ".")) != []


def test_each_hall_has_its_own_machines_and_helpers():
    rows = MAP.strip().splitlines()
    twins = [row[:-1] + ("|" if y == 7 else "#") + row[1:] for y, row in enumerate(rows)]
    shop = shop_with(map="\n".join(twins), employees=2, thresholds=NO_TILL)
    for door in (0, 2):
        shop.send_in("milk", door=door, needs_help=True)
    shop.run_until(lambda: not shop.customers)
    assert [sum(each.takings for each in hall.self_checkouts) for hall in shop.halls] == [200, 200]
    assert [shop.done_by(each) for each in shop.employees] == [["help_customer"]] * 2


# Bad shops


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"map": MAP.replace("W", ".")}, "mark its head with 'W'"),
        ({"map": MAP.replace("K", ".")}, "mark one with 'K'"),
        ({"map": MAP.replace("W++++", "W+++W")}, "a second 'W'"),
        ({"map": MAP.replace("#B,,S", "KB,,S")}, "needs a '.' of its own"),
        ({"thresholds": NO_TILL}, "the map has no self-checkouts"),
        ({"map": MAP, "self_checkouts": {"help_chance": 2}}, "help_chance"),
    ],
)
def test_a_bad_shop_is_refused(changes, words):
    with pytest.raises(InputError, match=words):
        Shop(small_settings(**changes))
