"""What holds for any rota. Each run is judged from its trace, against the rota as written."""

import json
from collections import defaultdict
from itertools import pairwise

import attrs
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import AStarPlanner, NeedsPlanner
from goap.planners import AnytimePlanner
from shop_sim.cli import main
from shop_sim.config.shifts import ROLES
from shop_sim.config.units import HOUR, MINUTE
from shop_sim.invariants import violations
from shop_sim.staffing.handover import WAIT_FOR_RELIEF
from tests.shop_sim.building import SMALL_MAP, WatchedShop, small_settings
from tests.shop_sim.test_halls import TWO_HALLS
from tests.shop_sim.test_shifts import ONE_TILL, shift

OVERRUN = 120
LONGEST_SALE, LONGEST_TIDYING = 180, 180
ROLE_OF = {
    **dict.fromkeys(("take_till", "take_over_till", "call_customer"), "serve"),
    **dict.fromkeys(("fetch_crate", "load_trolley", "fill_shelf", "lift_crate"), "restock"),
    **dict.fromkeys(("load_delivery", "stack_crate", "take_trolley"), "restock"),
    **dict.fromkeys(("take_mop", "take_scrubber", "mop", "scrub"), "clean"),
}


@st.composite
def rotas(draw, days=("",), most_shifts=2):
    """Up to four people, whose shifts may meet."""
    rota = []
    for name in ("Ann", "Bo", "Cy", "Di")[: draw(st.integers(1, 4))]:
        end, day = 0, draw(st.sampled_from(days)) if rota else ""
        for _ in range(draw(st.integers(1, most_shifts))):
            start = end + draw(st.integers(0, 4))
            end = start + draw(st.integers(1, 9))
            pause = st.lists(st.integers(start, end), min_size=2, max_size=2, unique=True)
            roles = st.lists(st.sampled_from(ROLES), min_size=1, unique=True).map(tuple)
            details = {"wage": draw(st.integers(10, 90)), "roles": draw(st.just(ROLES) | roles)}
            rota.append(shift(name, start, end, draw(st.none() | pause.map(sorted)), **details))
            rota[-1] = attrs.evolve(rota[-1], day=day)
    return tuple(rota)


@st.composite
def shops(draw, rotas, **changes):
    chosen = small_settings(
        map=draw(st.sampled_from([SMALL_MAP, ONE_TILL, TWO_HALLS])),
        manager={"on": draw(st.booleans())},
        customers={"arrivals": [draw(st.sampled_from([120, 40, 0]))], "mean_items": 3.2},
        thresholds={"min_cashiers": draw(st.integers(0, 1))},
        dirt={"walk_per_spill": 60},
        staff={"overrun": OVERRUN},
        milk={"on_shelf": 5, "in_store": 30},
        **changes,
    )
    planner = draw(st.sampled_from([AStarPlanner, NeedsPlanner, AnytimePlanner]))
    return attrs.evolve(chosen, rota=draw(rotas)), planner, draw(st.integers(0, 99))


def run(case):
    chosen, planner, seed = case
    shop = WatchedShop(chosen, planner=planner(), seed=seed)
    while not shop.is_over:
        shop.update(15 if shop.employees or shop.customers else 10 * MINUTE)
        assert violations(shop) == []
    return shop


def events_by_person(shop):
    events = defaultdict(list)
    for event in shop.events:
        if event.get("agent") in shop.roster.people:
            events[event["agent"]].append(event)
    return events


def check_hours_and_roles(shop):
    late = OVERRUN + WAIT_FOR_RELIEF + LONGEST_SALE
    for name, events in events_by_person(shop).items():
        duties = [duty for duty in shop.timetable.duties if duty.shift.name == name]
        for event in events:
            if event["event"] == "start" and (role := ROLE_OF.get(event["action"])):
                over = late if role == "serve" else 0
                now = [d for d in duties if d.start <= event["t"] <= d.end + over]
                assert any(role in duty.shift.roles for duty in now), event
                is_on_break = [d.pause and d.pause.start < event["t"] < d.pause.end for d in now]
                assert role == "serve" or not all(is_on_break), event
        assert (events[-1]["event"], events[-1]["action"]) == ("finish", "go_home")
        assert duties[-1].end <= events[-1]["t"] <= duties[-1].end + late + LONGEST_TIDYING


def check_breaks(shop):
    """One that ends by itself is whole, and one with time to spare is had."""
    for name, events in events_by_person(shop).items():
        steps = [event for event in events if event.get("action") == "go_on_break"]
        had = [(a["t"], b["t"]) for a, b in pairwise(steps) if b["event"] == "finish"]
        for duty in shop.timetable.duties:
            if duty.shift.name == name and duty.pause:
                these = [(a, b) for a, b in had if duty.start <= a and b <= duty.end]
                assert all(a >= duty.pause.start and b - a >= duty.break_length for a, b in these)
                is_quiet = not shop.ledger.arrived
                assert these or not (is_quiet and duty.end - duty.pause.end > LONGEST_TIDYING)


def check_sales_are_finished(shop):
    for events in events_by_person(shop).values():
        finished = [event["action"] for event in events if event["event"] == "finish"]
        assert finished.count("call_customer") == finished.count("take_payment")


def written_wages(shop):
    paid = ((d.end - d.start - d.break_length) * d.shift.wage for d in shop.timetable.duties)
    return sum(paid) / HOUR


def check_wages(shop):
    """What the rota comes to, and more only for as long as customers can have kept someone."""
    extra = shop.report()["wages"] - written_wages(shop)
    most = 2 * (OVERRUN + WAIT_FOR_RELIEF + LONGEST_SALE) * 90 / HOUR
    cashiers = sum("serve" in duty.shift.roles for duty in shop.timetable.duties)
    assert -0.011 < extra < 0.011 + (most * cashiers if shop.ledger.arrived else 0)


@settings(max_examples=20)
@given(shops(rotas(), minutes=12))
def test_everyone_keeps_to_their_hours_breaks_and_roles_and_is_paid_for_them(case):
    shop = run(case)
    check_hours_and_roles(shop)
    check_breaks(shop)
    check_sales_are_finished(shop)
    check_wages(shop)


@settings(max_examples=12)
@given(shops(rotas(most_shifts=1), minutes=10))
def test_wages_equal_the_time_until_each_was_free_to_go_less_their_break(case):
    shop, due = run(case), 0
    for duty in shop.timetable.duties:
        plans = [e for e in events_by_person(shop)[duty.shift.name] if e["event"] == "plan"]
        first = {plan["goal"]: plan["t"] for plan in reversed(plans)}
        unpaid = min(duty.break_length, duty.end - first.get("go on break", duty.end))
        due += (first["go home"] - duty.start - unpaid) * duty.shift.wage / HOUR
    assert shop.report()["wages"] == pytest.approx(due, abs=0.011)


@settings(max_examples=3)
@given(shops(rotas(days=("", "tue", "6")), minutes=6, days=7))
def test_the_books_balance_over_a_week(case):
    shop = run(case)
    check_hours_and_roles(shop)
    check_wages(shop)
    report = shop.report()
    assert report["arrived"] == report["served"] + report["lost"] and not shop.employees
    for key in ("arrived", "served", "lost", "wages", "revenue", "profit"):
        assert sum(day[key] for day in report["days"]) == pytest.approx(report[key])
    costs = report["cost_of_goods"] + report["wages"]
    assert report["profit"] == pytest.approx(report["revenue"] - costs)
    assert all(day["wages"] >= 0 for day in report["days"]) and len(report["days"]) == 7


def test_a_run_with_a_rota_replays_from_its_trace_alone(tmp_path):
    rota, trace = tmp_path / "rota.csv", tmp_path / "trace.jsonl"
    rota.write_text(
        "name,day,start,end,break_start,break_end,wage,roles\n"
        "Zoë,,09:00,09:08,09:02,09:04,20,\nBo,,09:03,09:10,,,,serve\n",
        encoding="utf-8",
    )
    options = ["--rota", rota, "--minutes", 8, "--days", 2, "--trace", trace]
    first = CliRunner().invoke(main, ["--json", *map(str, options)])
    rota.unlink()
    again = CliRunner().invoke(main, ["--json", "--replay", str(trace)])
    assert (first.exit_code, again.exit_code, again.stdout) == (0, 0, first.stdout)
    assert json.loads(first.stdout)["actions"]["go_home"] == 4
