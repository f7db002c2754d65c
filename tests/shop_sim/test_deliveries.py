"""Deliveries: when they come, how much, who puts them away, and what runs out."""

from functools import partial

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import AnytimePlanner, AStarPlanner, InputError, NeedsPlanner
from shop_sim import Shop, load_shop
from shop_sim.config.footfall import Footfall
from shop_sim.config.shifts import Shift
from shop_sim.config.units import DAY, HOUR
from shop_sim.deliveries.schedule import delivery_times
from shop_sim.invariants import violations
from shop_sim.reports import day_report
from shop_sim.reports.text import print_report
from tests.shop_sim.building import SMALL_MAP, WatchedShop, doing, small_settings

PLANNERS = [AStarPlanner, AnytimePlanner, NeedsPlanner]
OPENS = 9 * HOUR
NEAR_MAP = SMALL_MAP.replace("#" * 22, "#####G" + "#" * 16, 1)
FAR_MAP = SMALL_MAP.replace("#################DD###", "#################DD#G#")
TWO_HALLS = """
###G#####################
#,S,S,Y,R,,,#,S,S,,R,,,,#
#,,,,,,,,,,,#,,,,,,,,,,,#
####,###########,########
#...........|...........#
#.mm..jj....|.mm..bb....#
#....Q++....|....Q++....#
#CT.........|.CT........#
#########D###########D###
"""


def milk_delivery(crates=4, *, map=NEAR_MAP, planner=AStarPlanner, **changes):
    """A shop with full shelves, at which only so many crates of milk arrive as it opens."""
    levels = {"milk": 48 + 1000 + 12 * crates, "juice": 0, "bread": 0}
    deliveries = {"times": ["09:00"], "order_up_to": levels}
    chosen = small_settings(map=map, deliveries=deliveries, **changes)
    return WatchedShop(chosen, planner=planner())


def test_a_single_day_has_no_delivery_unless_a_time_is_given():
    assert delivery_times(load_shop()) == []
    assert delivery_times(load_shop().overridden(minutes=5000)) == []
    assert delivery_times(small_settings(deliveries={"times": ["10:30"]})) == [1.5 * HOUR]


def test_several_days_have_one_as_the_doors_open():
    assert delivery_times(load_shop().overridden(days=3)) == [0, DAY, 2 * DAY]


def test_they_keep_to_their_times_and_weekdays():
    deliveries = {"times": ["12:00", "6:00"], "weekdays": ["mon", "wed"]}
    chosen = small_settings(days=3, minutes=60, deliveries=deliveries)
    assert delivery_times(chosen) == [0, 3 * HOUR, 2 * DAY - 3 * HOUR]
    assert delivery_times(small_settings(days=3, deliveries={"weekdays": []})) == []


def test_none_comes_on_a_day_that_the_shop_is_shut():
    hours = tuple((day * DAY + OPENS, day * DAY + OPENS + HOUR, 5) for day in (0, 2))
    chosen = small_settings().overridden(footfall=Footfall(intervals=hours))
    assert delivery_times(chosen) == [0, 2 * DAY]


def test_an_order_covers_what_should_sell_until_the_next_delivery():
    chosen = small_settings(
        employees=0,
        days=4,
        customers={"arrivals": [100], "mean_items": 6},
        deliveries={"weekdays": ["mon", "thu"], "cover": 1.5},
        milk={"in_store": 0},
        bread={"in_store": 5000},
    )
    shop = Shop(chosen, arrivals=[])
    shop.update(1)
    stock, demand = shop.report()["stock"], 3 * 200 * 6 / 3
    assert stock["milk"]["delivered"] == 1.5 * (48 + demand) - 48
    assert stock["bread"]["delivered"] == 0
    shop.update(3 * DAY)
    assert shop.report()["deliveries"] == 1  # the crates that still wait count as stock


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("managed", [True, False])
def test_a_delivery_is_put_away(planner, managed):
    shop = milk_delivery(9, map=FAR_MAP, planner=planner, employees=2, manager={"on": managed})
    shop.run_until(lambda: shop.shelf_of["milk"].pallet.stock == 1000 + 9 * 12)
    report = shop.report()
    assert (report["deliveries"], report["crates_delivered"], report["crates_waiting"]) == (1, 9, 0)
    assert 10 < report["mean_crate_wait"] < shop.world.time


@pytest.mark.parametrize(
    ("map", "steps"),
    [
        (NEAR_MAP, ["lift_crate", "stack_crate"] * 4),
        (FAR_MAP, ["take_trolley", *["load_delivery"] * 4, *["stack_crate"] * 4, "put_away"]),
        (SMALL_MAP, ["take_trolley", *["load_delivery"] * 4, *["stack_crate"] * 4, "put_away"]),
        (FAR_MAP.replace("Y", ","), ["lift_crate", "stack_crate"] * 4),
    ],
    ids=["near", "far", "by the front door", "no trolley"],
)
def test_the_trolley_is_taken_when_it_saves_time(map, steps):
    shop = milk_delivery(map=map)
    shop.run_for(300)
    assert shop.done_by(shop.employees[0]) == steps


@pytest.mark.parametrize("managed", [True, False])
def test_a_customer_is_served_before_the_rest_is_put_away(managed):
    deliveries = {"times": ["09:00"], "cover": 28}
    shop = WatchedShop(small_settings(map=FAR_MAP, deliveries=deliveries))
    shop.run_until(lambda: doing(shop.employees[0]) == "load_delivery")
    shop.manager.switch(managed)
    shop.send_in("bread")
    shop.run_until(lambda: shop.ledger.served == 1, within=240)
    assert shop.report()["crates_waiting"] > 40


def test_each_load_meets_its_goal_before_the_next_is_ordered():
    shop = milk_delivery(12, map=FAR_MAP)
    shop.run_until(lambda: shop.shelf_of["milk"].pallet.stock == 1000 + 12 * 12)
    shop.run_for(1)
    causes = [event["why"] for event in shop.events if event["event"] == "plan"]
    assert causes.count("put away milk is met") == 3
    assert shop.done_by(shop.employees[0]).count("take_trolley") == 1


def test_goods_that_have_run_out_come_first_and_reach_the_shelf():
    deliveries = {"times": ["09:00"], "order_up_to": {"milk": 2000, "bread": 48}}
    chosen = small_settings(deliveries=deliveries, bread={"on_shelf": 0, "in_store": 0})
    shop = WatchedShop(chosen)
    shop.run_until(lambda: shop.shelf_of["bread"].stock > 0, within=200)
    assert shop.shelf_of["milk"].pallet.stock == 1000


def test_only_those_who_restock_put_it_away():
    rota = [
        Shift(name="Ann", start=OPENS, end=OPENS + HOUR, roles=("serve", "clean")),
        Shift(name="Bo", start=OPENS + 600, end=OPENS + HOUR, roles=("restock",)),
    ]
    shop = WatchedShop(milk_delivery().settings.overridden(rota=rota))
    shop.update(590)
    assert shop.report()["crates_waiting"] == 4
    shop.run_until(lambda: shop.shelf_of["milk"].pallet.stock == 1048)


@pytest.mark.parametrize("planner", PLANNERS)
def test_someone_whose_shift_ends_in_mid_carry_stacks_the_load_first(planner):
    first = milk_delivery(8, map=FAR_MAP)
    rota = [Shift(name="Ann", start=OPENS, end=OPENS + HOUR)]
    trial = WatchedShop(first.settings.overridden(rota=rota), planner=planner())
    trial.run_until(lambda: any(len(each.load) == 2 for each in trial.employees))
    rota = [attrs.evolve(rota[0], end=OPENS + trial.world.time + 1)]
    shop = WatchedShop(first.settings.overridden(rota=rota), planner=planner())
    shop.run_until(lambda: shop.employees)
    ann = shop.employees[0]
    shop.run_until(lambda: not ann.in_world)
    assert shop.done_by(ann)[-3:] == ["stack_load", "put_away", "go_home"]
    assert (shop.shelf_of["milk"].pallet.stock, shop.report()["crates_waiting"]) == (1024, 6)


def test_the_load_of_someone_dismissed_goes_to_the_storeroom_and_another_carries_on():
    shop = milk_delivery(map=FAR_MAP)
    shop.run_until(lambda: len(shop.employees[0].load) == 3)
    shop.dismiss(shop.employees[0])
    assert (shop.shelf_of["milk"].pallet.stock, shop.report()["crates_waiting"]) == (1036, 1)
    shop.hire()
    shop.run_until(lambda: shop.shelf_of["milk"].pallet.stock == 1048)


def test_the_report_says_what_ran_out_while_the_doors_were_open(tmp_path, capsys):
    chosen = small_settings(
        employees=0,
        days=2,
        minutes=10,
        deliveries={"weekdays": ["tue"]},
        milk={"on_shelf": 0, "in_store": 0},
        juice={"on_shelf": 0},
    )
    shop = Shop(chosen)
    with day_report(shop, tmp_path / "week.html"):
        report = shop.run()
    minutes = {n: (s["bare_minutes"], s["sold_out_minutes"]) for n, s in report["stock"].items()}
    assert minutes == {"milk": (20, 20), "juice": (20, 0), "bread": (0, 0)}
    assert report["ran_out"] == ["milk"]
    assert report["on_shelf_availability"] == 0.3333
    print_report(report, is_managed=False)
    printed = " ".join(capsys.readouterr().out.split())
    assert "6 crates, 6 still to put away" in printed and "sold out: milk 20.0" in printed
    assert "<th>milk</th><td>0</td><td>72</td>" in (tmp_path / "week.html").read_text("utf-8")


def test_a_crate_that_vanishes_from_the_dock_is_noticed():
    shop = milk_delivery(employees=0)
    shop.run_for(1)
    shop.supply.consignments[shop.shelf_of["milk"]].crates -= 1
    assert violations(shop) == ["there were 1096 of milk, but 1084 are found"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('times = ["25:00"]', 'deliveries.times: expected a time of day such as "07:30", not \'25'),
        ('weekdays = ["monday"]', "deliveries.weekdays: expected one of mon, "),
        ("order_up_to = { mlik = 5 }", "deliveries.order_up_to: there is no product named 'mlik'"),
        ("order_up_to = { milk = -5 }", "deliveries.order_up_to.milk: must be from 0"),
    ],
)
def test_bad_settings_are_refused(tmp_path, line, message):
    (tmp_path / "shop.toml").write_text(f"[deliveries]\n{line}\n")
    with pytest.raises(InputError) as caught:
        load_shop(tmp_path / "shop.toml")
    assert message in str(caught.value)


UPSETS = {
    "dismiss carriers": lambda shop: [shop.dismiss(e) for e in list(shop.employees) if e.load],
    "hire": lambda shop: shop.hire(),
    "switch": lambda shop: shop.manager.switch(not shop.manager.is_on),
}


@pytest.mark.parametrize("planner", PLANNERS)
@settings(max_examples=8)
@given(
    map=st.sampled_from([TWO_HALLS, NEAR_MAP, FAR_MAP, SMALL_MAP]),
    managed=st.booleans(),
    crate=st.integers(1, 12),
    in_store=st.sampled_from([0, 7]),
    ends=st.lists(st.integers(20, 240), min_size=2, max_size=4),
    upsets=st.lists(st.tuples(st.integers(0, 240), st.sampled_from(list(UPSETS))), max_size=4),
    seed=st.integers(0, 10_000),
)
def test_stock_is_conserved(planner, map, managed, crate, in_store, ends, upsets, seed):
    goods = {"room": 12, "on_shelf": 3, "crate": crate, "in_store": in_store}
    chosen = small_settings(
        map=map,
        days=2,
        minutes=4,
        customers={"arrivals": [120]},
        durations={"last_orders": 60, "rest": HOUR},
        manager={"on": managed, "period": 60},
        deliveries={"times": ["09:00", "09:02"], "cover": 3},
        **dict.fromkeys(("milk", "juice", "bread"), goods),
    )
    rota = [Shift(name=f"worker {n}", start=OPENS, end=OPENS + end) for n, end in enumerate(ends)]
    shop = Shop(chosen.overridden(rota=rota), seed=seed, planner=planner())
    for time, upset in upsets:
        shop.world.after(time, partial(UPSETS[upset], shop))
    while not shop.is_over:
        shop.update(DAY - 600 if 600 <= shop.world.time < DAY else 3)
        assert violations(shop) == []
    report = shop.report()
    assert report["deliveries"] >= 1
    for product, figures in report["stock"].items():
        shelves = [shelf for shelf in shop.shelves if shelf.product == product]
        left = sum(s.stock + s.pallet.stock + shop.supply.consignments[s].stock for s in shelves)
        left += sum(n for each in shop.employees for shelf, n in each.load if shelf in shelves)
        assert figures["left"] == left
    assert sum(figures["sold"] for figures in report["stock"].values()) == report["items_sold"]
