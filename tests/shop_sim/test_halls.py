from pathlib import Path

import pytest

from benchmarks.crowds.shops import shop_file
from goap import InputError
from goap.agents import assign
from shop_sim.meddling import meddle
from tests.shop_sim.building import small_settings, small_shop

# Milk is sold in both halls, juice only on the left and bread only on the right.
TWO_HALLS = """
#########################
#S,M,Y,R,R,,#S,M,Y,R,R,,#
######,###########,######
#...........|...........#
#..mm..jj...|..mm..bb...#
#...........|...........#
#....Q+++...|....Q+++...#
#.CT........|.CT........#
#########D###########D###
"""


def two_halls(**changes):
    return small_shop(map=TWO_HALLS, employees=4, **changes)


@pytest.mark.parametrize("managed", [False, True])
def test_a_customer_crosses_only_for_what_their_hall_lacks_and_pays_where_they_came_in(managed):
    shop = two_halls(manager={"on": managed})
    left, right = shop.halls
    shop.send_in("milk", "juice", door=1)
    shop.run_until(lambda: shop.ledger.served == 1)
    sold = [shelf.name for shelf in shop.shelves if shelf.sold]
    assert sold == ["juice shelf (hall 1)", "milk shelf (hall 2)"]
    assert (left.tills[0].takings, right.tills[0].takings) == (0, 500)


@pytest.mark.parametrize("managed", [False, True])
def test_work_is_done_by_the_staff_of_its_own_hall(managed):
    shop = two_halls(manager={"on": managed}, customers={"arrivals": [60]})
    left, right = shop.halls
    assert len(left.employees) == len(right.employees) == 2
    meddle(shop, "empty_shelf", at=[19, 4])
    spill = shop.spill((14.5, 3.5), 4)
    shop.run_until(lambda: right.shelf_of["bread"].stock and not spill.in_world)
    done_on_the_left = {action for each in left.employees for action in shop.done_by(each)}
    assert done_on_the_left.isdisjoint({"mop", "fill_shelf"})


def test_the_facts_of_the_whole_shop_add_the_halls_up():
    shop = small_shop(map=TWO_HALLS, employees=0)
    for door in (0, 1, 1):
        shop.send_in("milk", door=door)
    shop.spill((2.5, 3.5)), shop.spill((12.5, 3.5)), shop.spill((20.5, 3.5))
    shop.run_until(lambda: len(shop.queue) == 3)
    facts = shop.world.facts
    assert [facts["queuing (hall 1)"], facts["queuing (hall 2)"], facts["queuing"]] == [1, 2, 3]
    assert facts["spills"] == len(shop.spills) == 3


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("|.CT", "..CT", "line 8, column 18.*second 'Q'; divide halls with"),
        ("|.CT", "|...", "line 8, column 18.*this queue's hall has no till"),
        ("D###\n", "####\n", "line 8, column 18.*this queue's hall has no door"),
        ("#S,M,Y,R,R,,#\n", "#,,M,Y,R,R,,#\n", "this queue's hall has no rack"),
        ("jj...|", "jj.m.|", "line 6, column 11.*already has a shelf in this hall"),
    ],
)
def test_a_hall_that_could_not_work_is_refused(old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        small_settings(map=TWO_HALLS.replace(old, new)).floor()


def test_the_large_shop_is_what_its_generator_makes():
    shipped = Path(__file__).parents[2] / "examples" / "shops" / "large.toml"
    assert shipped.read_text(encoding="utf-8") == shop_file(1000)


def one_long_hall():
    """Two rows of 14 tills and mops. A wall parts them, with a gap at its left end."""
    row = ["#." + bay * 14 + "#" for bay in (".M.R.", ".....", ".CT..", ".....")]
    wall = "#" * 73
    front = "#.S.Y..mm..jj..bb..Q+++".ljust(71, ".") + "D#"
    return "\n".join([wall, front, *row, "#." + wall[2:], *row, wall])


def test_of_many_tills_an_employee_is_offered_the_free_ones_nearest_on_foot():
    shop = small_shop(map=one_long_hall(), employees=0)
    hall, employee = shop.halls[0], shop.hire((68.5, 5.5))
    offered = hall.worth_taking(employee, hall.tills)
    assert [till.position for till in offered] == [(68.5, 4.5), (63.5, 4.5)]
    shop.world.reservations.reserve(offered[0], shop.hire())
    offered = hall.worth_taking(employee, hall.tills)
    assert [till.position for till in offered] == [(63.5, 4.5), (58.5, 4.5)]


def test_a_large_staff_in_one_hall_serves_with_no_large_matching(monkeypatch):
    sizes = []

    def counting(agents, offers, *, cost):
        sizes.append(len(agents))
        return assign(agents, offers, cost=cost)

    monkeypatch.setattr("shop_sim.manager.matching.assign", counting)
    shop = small_shop(map=one_long_hall(), employees=30, manager={"on": True})
    for _ in range(10):
        shop.admit()
    shop.update(400)
    assert shop.ledger.served >= 8
    assert max(sizes) == 2
