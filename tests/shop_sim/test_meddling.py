import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import ModelError
from shop_sim import meddling
from shop_sim.invariants import violations
from shop_sim.meddling import meddle
from tests.shop_sim.building import small_shop

cells = st.tuples(st.integers(0, 21), st.integers(0, 12))
meddlings = st.one_of(
    st.tuples(st.sampled_from(["spill", "empty_shelf"]), st.fixed_dictionaries({"at": cells})),
    st.tuples(st.just("crowd"), st.fixed_dictionaries({"count": st.integers(1, 4)})),
    st.tuples(st.sampled_from(["hire", "dismiss"]), st.just({})),
    st.tuples(st.just("dismiss"), st.just({"name": "employee 1"})),
    st.tuples(st.just("manager"), st.fixed_dictionaries({"on": st.booleans()})),
)
pauses = st.sampled_from([0, 0, 0.02, 1, 7, 20, 45])


@settings(max_examples=20)
@given(st.booleans(), st.lists(st.tuples(pauses, meddlings), min_size=6, max_size=16))
def test_the_invariants_hold_through_any_meddling_and_the_day_ends(managed, script):
    shop = small_shop(employees=2, minutes=1.5, manager={"on": managed})
    shop.send_in("milk", "bread")
    for pause, (what, details) in script:
        shop.update(pause)
        assert violations(shop) == []
        events = len(shop.events)
        try:
            meddle(shop, what, **details)
        except ModelError:
            assert len(shop.events) == events
        else:
            assert (shop.events[events]["event"], shop.events[events]["what"]) == ("meddle", what)
        assert violations(shop) == []
    shop.run_until(lambda: shop.is_over, within=shop.last_orders + 120, step=20)


def goals_planned_after(shop, what, **details):
    before = len(shop.events)
    meddle(shop, what, **details)
    shop.run_for(20)
    return {(e["agent"], e["goal"]) for e in shop.events[before:] if e["event"] == "plan"}


@pytest.mark.parametrize("managed", [False, True])
@pytest.mark.parametrize(
    ("what", "details", "goal"),
    [("spill", {"at": [10, 7]}, "clean"), ("empty_shelf", {"at": [3, 4]}, "restock milk")],
)
def test_a_resting_employee_plans_to_put_things_right(managed, what, details, goal):
    shop = small_shop(manager={"on": managed}, customers={"arrivals": [20 * managed]})
    meddle(shop, "hire")
    shop.run_for(5)
    assert goal in {goal for _, goal in goals_planned_after(shop, what, **details)}


def test_a_crowd_plans_its_shopping_and_is_served():
    shop = small_shop()
    assert len({agent for agent, _ in goals_planned_after(shop, "crowd", count=3)}) >= 3
    shop.run_until(lambda: shop.ledger.served, step=5)


def test_someone_hired_takes_over_from_someone_dismissed():
    shop = small_shop()
    goals_planned_after(shop, "empty_shelf", at=[3, 5])
    assert meddle(shop, "hire") == "Hired employee 2"
    assert ("employee 2", "restock milk") in goals_planned_after(shop, "dismiss", name="employee 1")
    assert meddle(shop, "dismiss") == "Dismissed employee 2"
    with pytest.raises(ModelError, match="nobody left"):
        meddle(shop, "dismiss")


@pytest.mark.parametrize(
    ("what", "details", "message"),
    [
        ("spil", {}, "did you mean 'spill'"),
        (["spill"], {}, "no meddling called"),
        ("spill", {}, "needs 'at'"),
        ("spill", {"at": [0, 0]}, "sales floor"),
        ("spill", {"at": [1.5, 4]}, "must be a cell"),
        ("spill", {"at": [True, 4]}, "must be a cell"),
        ("empty_shelf", {"at": [10**400, 4]}, "off the map"),
        ("crowd", {"count": 10**9}, "from 1 to"),
        ("crowd", {"cuont": 3}, "did you mean 'count'"),
        ("hire", {"shop": 1}, "takes no 'shop'"),
        ("dismiss", {"name": "customer 1"}, "an employee's name"),
        ("dismiss", {"name": {}}, "an employee's name"),
        ("manager", {"on": "yes"}, "true or false"),
    ],
)
def test_bad_meddling_is_refused_and_leaves_no_mark(what, details, message):
    shop = small_shop()
    before = shop.report()
    with pytest.raises(ModelError, match=f"(?i){message}"):
        meddle(shop, what, **details)
    assert (shop.events, shop.report()) == ([], before)


def test_limits_and_opening_hours_are_kept(monkeypatch):
    monkeypatch.setattr(meddling, "MAX_INSIDE", 3)
    monkeypatch.setattr(meddling, "MAX_EMPLOYEES", 1)
    shop = small_shop(minutes=0.1)
    meddle(shop, "crowd", count=3)
    with pytest.raises(ModelError, match="no room"):
        meddle(shop, "crowd", count=1)
    with pytest.raises(ModelError, match="at most 1 "):
        meddle(shop, "hire")
    shop.update(7)
    with pytest.raises(ModelError, match="doors have closed"):
        meddle(shop, "crowd", count=1)
    shop.run()
    with pytest.raises(ModelError, match="over"):
        meddle(shop, "dismiss")
