import pytest

from goap import Goal, Task
from tests.shop_sim.building import doing, small_shop

STAGES = ["call_customer", "scan", "take_payment"]


def sale_at(stage, *, employees=1):
    """A shop with one till in use, its cashier at `stage`, and a second customer queuing."""
    shop = small_shop(employees=0, thresholds={"max_cashiers": 1})
    first, second = shop.send_in("bread"), shop.send_in("milk")
    shop.run_until(lambda: len(shop.queue) == 2)
    for _ in range(employees):
        shop.hire()
    shop.run_until(lambda: "till" in first.inventory)
    cashier = first.inventory["till"].cashier
    shop.run_until(lambda: doing(cashier) == stage)
    return shop, cashier, first, second


def receipts(shop):
    shop.run_until(lambda: not shop.customers)
    return [(e["agent"], e["cents"]) for e in shop.events if e["event"] == "receipt"]


def test_the_cashier_holds_till_and_customer_and_the_customer_holds_the_till():
    _, cashier, first, second = sale_at("scan")
    assert cashier.inventory["customer"] is first
    assert first.inventory["till"] is cashier.inventory["till"]
    assert first.position == cashier.till.customer_spot
    assert (doing(first), doing(second)) == ("pay", "wait_in_line")


def test_one_payment_meets_both_goals():
    shop, cashier, first, _ = sale_at("take_payment")
    met = []
    cashier.on_goal_met = first.on_goal_met = lambda goal: met.append((shop.world.time, goal.name))
    shop.run_until(lambda: shop.ledger.revenue)
    assert sorted(name for _, name in met) == ["pay", "serve"]
    assert met[0][0] == met[1][0]


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("side", ["cashier", "customer"])
def test_after_either_side_is_interrupted_the_customer_keeps_their_turn_and_pays_once(side, stage):
    shop, cashier, first, second = sale_at(stage)
    (cashier if side == "cashier" else first).interrupt()
    assert receipts(shop) == [(first.name, 250), (second.name, 200)]


@pytest.mark.parametrize("stage", STAGES)
def test_a_dismissed_cashiers_customer_is_served_first_by_a_colleague(stage):
    shop, cashier, first, second = sale_at(stage, employees=2)
    shop.dismiss(cashier)
    assert (shop.tills_open, list(shop.queue)) == (0, [first, second])
    assert receipts(shop) == [(first.name, 250), (second.name, 200)]


@pytest.mark.parametrize("stage", STAGES)
def test_a_dismissed_cashiers_customer_walks_to_a_till_that_is_already_calling(stage):
    shop = small_shop(employees=2, thresholds={"min_cashiers": 2})
    customer = shop.send_in("bread")
    shop.run_until(lambda: doing(customer) == "pay")
    cashier = customer.inventory["till"].cashier
    shop.run_until(lambda: doing(cashier) == stage and shop.tills_open == 2)
    shop.dismiss(cashier)
    other = customer.inventory["till"]
    shop.update(5)
    assert customer.position == other.customer_spot
    assert receipts(shop) == [(customer.name, 250)]


def test_with_the_last_cashier_dismissed_everyone_leaves_in_the_end():
    shop, cashier, *_ = sale_at("take_payment")
    shop.dismiss(cashier)
    report = shop.run()
    assert (report["served"], report["lost"], report["revenue"]) == (0, 2, 0)


@pytest.mark.parametrize("stage", STAGES)
def test_when_the_customer_is_removed_the_goods_go_back_and_the_next_is_called(stage):
    shop, _, first, second = sale_at(stage)
    shop.world.remove(first)
    assert receipts(shop) == [(second.name, 200)]
    assert (shop.ledger.lost, shop.shelf_of["bread"].pallet.stock) == (1, 1001)


@pytest.mark.parametrize("stage", STAGES)
def test_a_customer_who_is_distracted_for_long_does_not_hold_the_till_up(stage):
    shop, _, first, second = sale_at(stage)
    first.actions.add(Task(name="phone", effects={"phoned": True}, duration=400))
    first.goals.add(Goal("phone home", {"phoned": True}, priority=99))
    assert receipts(shop) == [(second.name, 200), (first.name, 250)]


def test_a_sale_is_finished_before_more_urgent_work():
    shop, cashier, first, _ = sale_at("scan")
    cashier.actions.add(Task(name="phone", effects={"phoned": True}, duration=5))
    cashier.goals.add(Goal("phone home", {"phoned": True}, priority=999))
    assert receipts(shop)[0] == (first.name, 250)
    assert "phone" in shop.done_by(cashier)


def test_a_cashier_who_is_called_away_for_long_does_not_hold_the_customer():
    shop, cashier, first, _ = sale_at("scan")
    cashier.actions.add(Task(name="phone", effects={"phoned": True}, duration=1e6))
    cashier.goals.add(Goal("phone home", {"phoned": True}, priority=999))
    shop.run_until(lambda: doing(cashier) == "phone")
    shop.hire()
    shop.run_until(lambda: first.facts["paid"])
