"""People come, take their breaks and go by the rota, one case at a time."""

import math

import attrs
import pytest

from goap import AStarPlanner, Goal, ModelError, NeedsPlanner, Task
from goap.planners import AnytimePlanner
from shop_sim.config.shifts import Shift
from shop_sim.config.units import DAY, HOUR, MINUTE
from shop_sim.meddling import meddle
from tests.shop_sim.building import SMALL_MAP, WatchedShop, doing, small_settings
from tests.shop_sim.test_halls import TWO_HALLS

OPENING = 9 * HOUR
ONE_TILL = SMALL_MAP.replace("CT..CT..CT", "CT........")
either_way = pytest.mark.parametrize("managed", [False, True])
any_planner = pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner, AnytimePlanner])


def shift(name, start, end, pause=None, **details):
    """In minutes from opening time. The wage is 60 unless given: one for each minute."""
    if pause is not None:
        details["break_start"], details["break_end"] = (OPENING + m * MINUTE for m in pause)
    start, end = OPENING + start * MINUTE, OPENING + end * MINUTE
    return Shift(name=name, start=start, end=end, **{"wage": 60, **details})


def staffed(*rota, managed=False, planner=AStarPlanner, minutes=30, **changes):
    settings = small_settings(manager={"on": managed}, minutes=minutes, **changes)
    return WatchedShop(attrs.evolve(settings, rota=rota), planner=planner())


def when(shop, name, action, event="finish"):
    wanted = {"agent": name, "action": action, "event": event}.items()
    return [each["t"] for each in shop.events if wanted <= each.items()]


def queue_up(shop, customers, **traits):
    for _ in range(customers):
        shop.send_in("milk", **traits)


def finish(shop):
    shop.run_until(lambda: shop.is_over, within=DAY, step=60)
    return shop.report()


@either_way
@any_planner
def test_a_shift_is_a_walk_in_a_break_and_a_walk_out(managed, planner):
    shop = staffed(shift("Ann", 5, 20, (10, 13)), managed=managed, planner=planner)
    shop.run_until(lambda: shop.employees, step=1)
    ann = shop.employees[0]
    assert math.dist(ann.position, shop.doors[0]) <= ann.speed
    shop.run_until(lambda: doing(ann) == "go_on_break" and not ann.is_walking, step=30)
    assert ann.position == ann.seat
    shop.run_until(lambda: not shop.employees, step=30)
    assert ann.position in shop.doors
    assert when(shop, "Ann", "clock_in") == [5 * MINUTE]
    assert finish(shop)["wages"] == 12


@either_way
@any_planner
@pytest.mark.parametrize("floor", [SMALL_MAP, ONE_TILL], ids=["a free till", "one till"])
def test_a_queue_always_has_a_cashier_through_a_change_of_shift(managed, planner, floor):
    rota = shift("Ann", 0, 3), shift("Bo", 3, 30)
    shop = staffed(*rota, managed=managed, planner=planner, map=floor)
    queue_up(shop, 10)
    shop.update(3 * MINUTE - 1)
    ann = shop.world["Ann"]
    shop.run_until(lambda: not (ann.in_world and shop.tills_open))
    assert shop.tills_open == 1 and len(shop.queue) > 3 and shop.world.time < 5 * MINUTE
    assert ("take_over_till" in shop.done_by(shop.world["Bo"])) == (floor == ONE_TILL)
    assert finish(shop)["served"] == 10


@either_way
def test_a_relief_is_called_away_from_the_shelves(managed):
    rota = shift("Ann", 0, 3, roles=("serve",)), shift("Bo", 2, 30)
    busy = {"bread": {"on_shelf": 0}, "customers": {"arrivals": [60]}}
    shop = staffed(*rota, managed=managed, **busy, durations={"fetch_crate": 90}, map=ONE_TILL)
    queue_up(shop, 10)
    shop.run_for(3 * MINUTE - 1)
    ann, bo = shop.employees
    assert bo.job.name.startswith("restock")
    shop.run_until(lambda: not (ann.in_world and shop.tills_open))
    assert shop.tills[0].cashier is bo and "fill_shelf" not in shop.done_by(bo)


@either_way
def test_with_no_relief_the_queue_is_served_out_and_the_overrun_is_paid(managed):
    shop = staffed(shift("Ann", 0, 2), shift("Bo", 0, 10, roles=("clean",)), managed=managed)
    queue_up(shop, 5)
    report = finish(shop)
    assert report["served"] == len(when(shop, "Ann", "take_payment")) == 5
    overrun_until = when(shop, "Ann", "take_payment")[-1] / MINUTE
    assert overrun_until > 4 and report["wages"] == pytest.approx(10 + overrun_until, abs=0.01)


def test_an_endless_queue_keeps_nobody_past_the_overrun_and_the_sale_in_hand():
    shop = staffed(shift("Ann", 0, 2), staff={"overrun": 180})
    queue_up(shop, 20)
    shop.run_until(lambda: not shop.employees)
    assert 300 <= when(shop, "Ann", "take_payment")[-1] < 360 and len(shop.queue) > 10
    assert len(when(shop, "Ann", "scan", "start")) == len(when(shop, "Ann", "take_payment"))


@either_way
def test_a_late_break_keeps_its_length(managed):
    shop = staffed(shift("Ann", 0, 20, (2, 7)), managed=managed)
    queue_up(shop, 5)
    ann = shop.employees[0]
    shop.run_until(lambda: doing(ann) == "go_on_break" and not ann.is_walking)
    sat_down = shop.world.time
    assert sat_down > 4 * MINUTE and not shop.queue
    assert finish(shop)["wages"] == 15
    assert when(shop, "Ann", "go_on_break") == [pytest.approx(sat_down + 5 * MINUTE, abs=0.5)]


@either_way
def test_the_last_cashier_waits_for_those_inside_when_the_doors_close(managed):
    shop = staffed(shift("Ann", 0, 5), shift("Bo", 0, 5), managed=managed, minutes=5)
    shop.update(5 * MINUTE - 5)
    shop.send_in("milk", "juice", "bread")
    shop.run_for(40)
    assert len(shop.employees) == 1
    assert finish(shop)["served"] == 1 and not shop.employees


@any_planner
@pytest.mark.parametrize("rota", [shift("Ann", 0, 0.6), shift("Ann", 0, 20, (0.6, 10))])
def test_the_trolley_and_its_load_are_put_back_first(planner, rota):
    shop = staffed(rota, planner=planner, bread={"on_shelf": 0})
    ann = shop.employees[0]
    shop.run_for(35)
    assert ann.load and ann.tool.kind == "trolley"
    shop.run_until(lambda: doing(ann) in ("go_home", "go_on_break"))
    assert shop.done_by(ann)[-1] == "put_away" and not ann.load


@either_way
def test_work_waits_for_someone_with_its_role(managed):
    rota = shift("Ann", 0, 30, roles=("restock",)), shift("Bo", 10, 30, roles=("serve",))
    shop = staffed(*rota, managed=managed)
    queue_up(shop, 1)
    meddle(shop, "spill", at=[10, 7])
    shop.update(10 * MINUTE)
    assert len(shop.queue) == 1
    assert finish(shop)["served"] == 1 and shop.spills


def test_shifts_that_meet_are_worked_straight_through_at_each_ones_wage():
    shop = staffed(shift("Ann", 0, 10), shift("Ann", 10, 20, wage=120), shift("Ann", 25, 30))
    assert finish(shop)["wages"] == 10 + 20 + 5
    assert len(when(shop, "Ann", "go_home")) == 2 and len(when(shop, "Ann", "clock_in")) == 1


def test_the_run_and_the_wages_cover_a_night_shift_after_the_last_closing():
    shop = staffed(shift("Ann", 14 * 60, 16 * 60, (15 * 60, 15 * 60 + 30)), days=2)
    report = shop.run()
    assert report["wages"] == 2 * 90 and report["employees"] == 1
    assert [t // HOUR for t in when(shop, "Ann", "go_home")] == [16, 40]


@either_way
def test_flat_staff_are_paid_until_last_orders_and_nothing_happens_at_night(managed):
    shop = staffed(days=3, employees=2, managed=managed, staff={"wage": 60})
    report = shop.run()
    assert report["wages"] == 3 * 2 * (30 + 30) and report["employees"] == 2
    assert len(when(shop, "employee 2", "go_home")) == 3
    assert not [e for e in shop.events if HOUR + MINUTE < e["t"] % DAY < DAY - 3 * MINUTE]


def test_someone_hired_works_the_flat_hours_and_someone_dismissed_never_comes_back():
    shop = staffed(shift("employee 1", 0, 30), shift("Bo", 20, 30), days=2, staff={"wage": 60})
    shop.update(10 * MINUTE)
    assert meddle(shop, "hire") == "Hired employee 2"
    assert meddle(shop, "dismiss", name="employee 1") == "Dismissed employee 1"
    assert meddle(shop, "dismiss", name="Bo") == "Dismissed Bo"
    report = shop.run()
    assert (report["wages"], report["employees"]) == (10 + 50 + 60, 1)


def test_someone_hired_at_night_is_paid_from_the_morning():
    shop = staffed(days=2, employees=0, staff={"wage": 60})
    shop.update(5 * HOUR)
    shop.hire()
    assert shop.run()["wages"] == 60


@pytest.mark.parametrize("name", ["till 1", "customer 1", "anyone", "nobody"])
def test_a_rota_may_use_a_name_that_the_shop_does(name):
    shop = staffed(shift(name, 1, 10))
    queue_up(shop, 1)
    assert finish(shop)["served"] == 1


@either_way
@any_planner
def test_a_colleague_from_another_hall_covers_a_break(managed, planner):
    rota = shift("Ann", 0, 30), shift("Bo", 0, 30, (2, 25)), shift("Cy", 0, 30)
    shop = staffed(*rota, managed=managed, planner=planner, map=TWO_HALLS)
    assert [len(hall.employees) for hall in shop.halls] == [2, 1]
    queue_up(shop, 10, door=1)
    shop.run_until(lambda: doing(shop.world["Bo"]) == "go_on_break")
    assert shop.world.time < 4 * MINUTE and shop.halls[1].tills[0].is_open
    shop.run_until(lambda: shop.ledger.served == 10, step=10)
    assert doing(shop.world["Bo"]) == "go_on_break"


def test_a_plugins_job_goes_to_those_on_duty_with_its_role():
    shop = staffed(shift("Ann", 0, 30, roles=("serve",)), shift("Bo", 10, 30, roles=("clean",)))
    shop.add_object("plant", (5, 7))
    shop.add_job(Task(name="water", target="plant"), role="clean")
    finish(shop)
    assert not when(shop, "Ann", "water") and 600 < when(shop, "Bo", "water")[0] < 630
    with pytest.raises(ModelError, match="must be one of serve, restock, clean"):
        shop.add_job(Task(name="prune", target="plant"), role="garden")


def test_a_plugin_that_keeps_someone_inside_does_not_keep_the_run_going():
    shop = staffed(shift("Ann", 0, 30))
    shop.add_employee_action(Task(name="dawdle", effects={"done": True}, duration=10 * DAY))
    shop.add_employee_goal(Goal("dawdle", {"done": True}, priority=1e9))
    report = shop.run()
    assert report["minutes"] < 120 and report["wages"] == 30
