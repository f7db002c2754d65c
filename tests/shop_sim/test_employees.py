import pytest

from tests.shop_sim.building import SMALL_MAP, doing, small_shop

AISLE = [(7.5, 4.5), (12.5, 4.5), (15.5, 7.5), (5.5, 7.5)]
FAR_APART = (19.5, 11.5), (9.5, 2.5)


def goal_of(employee):
    return employee.goal and employee.goal.name


def until_at_rest(shop):
    shop.run_for(1)
    shop.run_until(lambda: all(doing(employee) == "rest" for employee in shop.employees))


def test_with_nothing_to_do_employees_rest_on_separate_spots():
    shop = small_shop(employees=7)
    shop.run_for(30)
    assert {doing(employee) for employee in shop.employees} == {"rest"}
    assert len({employee.position for employee in shop.employees}) == 7


def test_the_tool_stays_in_hand_from_spill_to_spill_and_at_rest():
    shop = small_shop(thresholds={"clean_below": 1})
    (employee,) = shop.employees
    for point in AISLE[:2]:
        shop.spill(point, 1)
        until_at_rest(shop)
    assert [name for name in shop.done_by(employee) if name != "check_floor"] == [
        "take_mop",
        "mop",
        "mop",
    ]
    assert employee.tool.holder is employee
    assert shop.cleanliness == 1


def test_the_tool_is_put_away_when_other_work_needs_the_hands():
    shop = small_shop(thresholds={"clean_below": 1})
    (employee,) = shop.employees
    shop.spill(AISLE[0], 1)
    until_at_rest(shop)
    mop = employee.tool
    shop.send_in("milk")
    shop.run_until(lambda: shop.tills_open)
    assert shop.done_by(employee)[-2:] == ["put_away", "take_till"]
    assert mop.holder is None


def test_goods_are_fetched_anew_for_each_trip():
    shop = small_shop(map=SMALL_MAP.replace("Y", ","), milk={"room": 36, "on_shelf": 0})
    until_at_rest(shop)
    assert shop.done_by(shop.employees[0]) == ["fetch_crate", "fill_shelf"] * 3
    assert (shop.shelf_of["milk"].stock, shop.shelf_of["milk"].pallet.stock) == (36, 964)


@pytest.mark.parametrize(
    ("room", "errand"),
    [
        (12, ["fetch_crate", "fill_shelf"]),
        (48, ["take_trolley", *["load_trolley"] * 4, *["fill_shelf"] * 4, "put_away"]),
    ],
)
def test_the_crate_wins_a_small_order_and_the_trolley_a_large_one(room, errand):
    shop = small_shop(bread={"room": room, "on_shelf": 0})
    until_at_rest(shop)
    assert shop.done_by(shop.employees[0]) == errand


def test_a_large_order_goes_by_hand_while_the_trolley_is_taken():
    bare = {"on_shelf": 0}
    shop = small_shop(employees=2, bread=bare, juice=bare)
    shop.run_until(lambda: all(employee.load for employee in shop.employees))
    assert {shop.done_by(employee)[0] for employee in shop.employees} == {
        "take_trolley",
        "fetch_crate",
    }


@pytest.mark.parametrize(("size", "tool"), [(1, "take_mop"), (8, "take_scrubber")])
def test_the_mop_wins_a_small_mess_and_the_scrubber_a_large_one(size, tool):
    shop = small_shop(thresholds={"clean_below": 1})
    shop.spill(AISLE[1], size)
    until_at_rest(shop)
    assert shop.done_by(shop.employees[0])[0] == tool
    assert not shop.spills


def test_a_longer_queue_opens_tills_and_a_short_one_closes_them():
    shop = small_shop(employees=3, thresholds={"min_cashiers": 1})
    shop.send_in("milk")
    shop.run_until(lambda: shop.ledger.served == 1)
    assert shop.ledger.actions["take_till"] == 1
    for _ in range(9):
        shop.send_in("milk")
    shop.run_until(lambda: shop.tills_open == 3)
    shop.run_until(lambda: shop.tills_open == 1 and not shop.customers)
    shop.run_for(300)
    assert (shop.ledger.served, shop.tills_open, shop.ledger.actions["close_till"]) == (10, 1, 2)


@pytest.mark.parametrize(("dirt", "first"), [(3, "restock milk"), (12, "clean")])
def test_only_a_filthy_floor_outranks_restocking(dirt, first):
    shop = small_shop(milk={"on_shelf": 0})
    shop.spill(AISLE[0], dirt)
    shop.run_for(5)
    assert goal_of(shop.employees[0]) == first


def test_a_floor_turning_filthy_interrupts_restocking_and_the_goods_go_back():
    shop = small_shop(milk={"room": 24, "on_shelf": 12})
    (employee,) = shop.employees
    shop.run_until(lambda: employee.load)
    shop.spill(AISLE[0], 12)
    shop.run_until(lambda: not shop.spills)
    assert shop.done_by(employee)[:2] == ["fetch_crate", "return_goods"]
    shop.run_until(lambda: shop.shelf_of["milk"].stock == 24)


@pytest.mark.parametrize(("on_shelf", "goal"), [(20, "serve"), (2, "restock milk")])
def test_restocking_outranks_an_idle_till_only_when_the_shelf_is_nearly_bare(on_shelf, goal):
    shop = small_shop(thresholds={"min_cashiers": 1}, milk={"on_shelf": on_shelf})
    shop.run_for(10)
    assert goal_of(shop.employees[0]) == goal


def test_the_only_cashier_stays_with_a_queue_though_the_floor_is_filthy():
    shop = small_shop()
    for _ in range(3):
        shop.send_in("milk")
    shop.run_until(lambda: doing(shop.employees[0]) == "scan")
    shop.spill(AISLE[0], 12)
    shop.run_until(lambda: not shop.spills)
    assert shop.ledger.served == 3


@pytest.mark.parametrize("places", [FAR_APART, FAR_APART[::-1]])
def test_the_nearer_employee_takes_the_job_alone(places):
    shop = small_shop(employees=0, milk={"on_shelf": 25}, priorities={"restock": 200})
    hired = {place: shop.hire(place) for place in places}
    shop.send_in("milk").pick(shop.shelf_of["milk"])
    shop.run_until(lambda: shop.ledger.actions["fill_shelf"])
    far, near = (hired[place] for place in FAR_APART)
    assert "fill_shelf" in shop.done_by(near)
    assert {"fetch_crate", "take_trolley"}.isdisjoint(shop.done_by(far))


@pytest.mark.parametrize(("start", "mop"), [((13.5, 2.5), "mop 1"), ((3.5, 7.5), "mop 2")])
def test_the_nearer_tool_wins(start, mop):
    two_mops = SMALL_MAP.replace("#.......Q", "#M......Q")
    shop = small_shop(employees=0, map=two_mops, thresholds={"clean_below": 1})
    employee = shop.hire(start)
    shop.spill(AISLE[0], 1)
    shop.run_until(lambda: employee.tool)
    assert employee.tool.name == mop


def test_of_two_equally_low_shelves_the_nearer_is_filled_first():
    swapped = SMALL_MAP.replace("jj", "xx").replace("bb", "jj").replace("xx", "bb")
    firsts = []
    for floor in (SMALL_MAP, swapped):
        shop = small_shop(map=floor, juice={"on_shelf": 20}, bread={"on_shelf": 20})
        shop.run_for(5)
        firsts.append(goal_of(shop.employees[0]))
    assert firsts == ["restock juice", "restock bread"]


def test_an_empty_storeroom_sends_nobody_on_an_errand():
    shop = small_shop(milk={"on_shelf": 0, "in_store": 5})
    until_at_rest(shop)
    shop.run_for(60)
    assert shop.done_by(shop.employees[0]) == ["fetch_crate", "fill_shelf"]
    assert shop.shelf_of["milk"].stock == 5


def test_a_dismissed_employees_goods_and_trolley_go_back_and_a_colleague_takes_over():
    shop = small_shop(employees=2, bread={"on_shelf": 0})
    bread = shop.shelf_of["bread"]
    shop.run_until(lambda: any(len(employee.load) == 4 for employee in shop.employees))
    (carrier,) = (employee for employee in shop.employees if employee.load)
    trolley = carrier.tool
    shop.dismiss(carrier)
    assert (bread.pallet.stock, trolley.holder) == (1000, None)
    shop.run_until(lambda: bread.stock == 48)


def test_a_full_storeroom_does_not_make_the_search_for_other_work_larger():
    def nodes_expanded(in_store):
        instant = {"fetch_crate": 0}
        shop = small_shop(milk={"on_shelf": 0, "in_store": in_store}, durations=instant)
        (employee,) = shop.employees
        shop.run_until(lambda: employee.load, step=1 / 60)
        shop.spill(AISLE[0], 12)
        shop.run_until(lambda: goal_of(employee) == "clean")
        return employee.plan.expanded

    assert nodes_expanded(1200) == nodes_expanded(120)


def test_someone_called_away_beside_the_shelf_finishes_the_delivery():
    shop = small_shop(bread={"room": 24, "on_shelf": 12})
    (employee,), bread = shop.employees, shop.shelf_of["bread"]
    shop.run_until(lambda: employee.load and employee.distance_to(bread.position) < 4)
    shop.spill(AISLE[0], 12)
    shop.run_until(lambda: not shop.spills)
    assert shop.done_by(employee)[:2] == ["fetch_crate", "finish_delivery"]
    assert (bread.stock, bread.pallet.stock) == (24, 988)


def test_another_shelf_running_bare_does_not_break_off_a_delivery():
    shop = small_shop(bread={"room": 24, "on_shelf": 12})
    (employee,) = shop.employees
    shop.run_until(lambda: employee.load)
    shop.send_in(*["milk"] * 48).pick(shop.shelf_of["milk"])
    shop.run_for(5)
    assert goal_of(employee) == "restock bread"


@pytest.mark.parametrize("spills", [2, 3, 4])
def test_two_cleaners_share_the_last_spills(spills):
    shop = small_shop(employees=3, dirt={"saturation": 0.005})
    for number in range(spills):
        shop.spill((3.5 + 3 * number, 7.5), 30)
    shop.run_until(lambda: not shop.spills)
    assert shop.ledger.plans < 40
