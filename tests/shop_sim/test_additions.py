from pathlib import Path

import pytest

from goap import AStarPlanner, Goal, NeedsPlanner, Task
from goap.cli import loaded_plugins
from shop_sim import FREE_HANDS, Customer, Employee, Shop
from shop_sim.arrivals import Shopper
from shop_sim.invariants import violations
from shop_sim.settings import load_shop
from tests.shop_sim.building import small_shop

either_planner = pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
managed_or_not = pytest.mark.parametrize("manager", [True, False], ids=["managed", "unmanaged"])


class Polish(Task):
    target = "statue"
    pre = FREE_HANDS
    duration = 20

    def on_finish(self, employee, statue):
        assert employee.tool is None and not employee.load and "till" not in employee.inventory
        statue.times.append(employee.world.time)


def shop_with_statues(count, planner=AStarPlanner, **settings):
    shop = Shop(load_shop().overridden(minutes=10, **settings), seed=2, planner=planner())
    return shop, [shop.add_object("statue", (3 + 5 * n, 13), times=[]) for n in range(count)]


@either_planner
@pytest.mark.parametrize("workers", [1, 2])
def test_each_target_is_seen_to_once_by_no_more_workers_than_asked(planner, workers):
    shop, statues = shop_with_statues(5, planner, employees=6)
    shop.add_job(Polish, priority=90, workers=workers)
    most = 0
    for _ in range(300):
        shop.update(1)
        aims = [e.step.target for e in shop.employees if e.step and e.step.name == "polish"]
        assert len(set(aims)) == len(aims)
        most = max(most, len(aims))
    assert most == workers
    assert [len(statue.times) for statue in statues] == [1] * 5
    assert violations(shop) == []


@either_planner
@managed_or_not
def test_a_job_falls_due_again_and_busy_hands_are_freed_for_it(planner, manager):
    shop, (statue,) = shop_with_statues(1, planner, employees=1, arrivals=0, manager=manager)
    shop.add_job(Polish, priority=500, every=70)
    report = shop.run()
    assert report["actions"]["polish"] == len(statue.times) >= 4
    assert all(b - a >= 70 + 20 for a, b in zip(statue.times, statue.times[1:], strict=False))
    assert report["actions"]["close_till"] >= 3


def test_a_job_reaches_later_employees_and_later_objects():
    shop, (gone,) = shop_with_statues(1, employees=0, arrivals=0)
    shop.add_job(Polish, priority=500)
    shop.update(20)
    shop.world.remove(gone)
    shop.hire()
    shop.update(20)
    late = shop.add_object("statue", (9, 5), times=[])
    shop.update(120)
    assert (len(gone.times), len(late.times), shop.objects) == (0, 1, (late,))


def test_customers_inside_and_yet_to_come_take_up_an_added_goal():
    shop, _ = shop_with_statues(1)
    shop.admit()
    shop.add_customer_action(Task(name="admire", target="statue", effects={"awed": True}))
    shop.add_customer_goal(Goal("culture", {"awed": True}, priority=5))
    report = shop.run()
    assert report["actions"]["admire"] == report["arrived"] > 1


def test_an_action_replaces_its_namesake_and_one_never_done_is_reported():
    shop, _ = shop_with_statues(0)
    nap = Task(name="rest", effects={"rested": True}, duration=9)
    shop.add_employee_action(nap)
    shop.add_job(Polish)
    assert shop.employees[0].actions["rest"] is shop.hire().actions["rest"] is nap
    assert shop.report()["actions"]["polish"] == 0


@either_planner
@managed_or_not
def test_the_example_plugin_keeps_its_plants_watered(planner, manager):
    shop = Shop(load_shop().overridden(minutes=30, manager=manager), planner=planner())
    with loaded_plugins([str(Path(__file__).parents[2] / "examples/shop_plugin.py")]) as (plugin,):
        plugin.setup(shop)
    assert shop.run()["actions"]["water_plant"] >= 6
    assert violations(shop) == []


def test_people_of_a_users_own_classes_join_the_shop():
    class Trainee(Employee):
        pass

    class Regular(Customer):
        pass

    shop = small_shop(employees=0)
    trainee = shop.world.add(Trainee(shop.halls[0], "trainee"))
    shop.world.add(Regular(shop, "regular", Shopper(items=(("milk", 0),))))
    assert shop.employees == [trainee] and shop.world.facts["employees"] == 1
    shop.run_until(lambda: trainee.job is shop.halls[0].serving)
    shop.run_until(lambda: shop.visits)
    assert (shop.visits[0].customer, shop.visits[0].spent) == ("regular", 200)


@either_planner
def test_a_job_may_test_the_facts_of_a_shelf(planner):
    shop = Shop(load_shop().overridden(minutes=10, arrivals=0, manager=False), planner=planner())
    low, labelled = shop.shelves[3], []
    low.pallet.stock = 0
    low.take(low.stock)
    label = Task(
        name="label",
        target="shelf",
        pre={"{target}.nearly_bare": True, "{target}.stock": 0},
        on_finish=lambda _, shelf: labelled.append(shelf),
    )
    shop.add_job(label, priority=90)
    shop.update(90)
    assert labelled == [low]
