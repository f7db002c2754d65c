from functools import partial

import pytest
from click.testing import CliRunner

from benchmarks.crowds import __main__ as crowds
from benchmarks.crowds.demos import DEMOS, FILLING
from benchmarks.crowds.measuring import pace
from benchmarks.crowds.shops import EMPLOYEES, shop_for
from benchmarks.crowds.turns import in_turns
from goap import InputError
from shop_sim.invariants import violations


def test_both_tables_are_printed():
    options = "--demo survival --agents 1 --seeds 1 --length 1 --no-draw"
    result = CliRunner().invoke(crowds.main, options.split())
    assert result.exit_code == 0, result.output
    rows = [line.split(" | ") for line in result.output.splitlines() if "| survival" in line]
    few, many, long_run = rows
    assert int(many[1]) >= 10 > int(few[1])
    assert "×" in many[4] and "×" in long_run[4]


def test_a_run_that_fails_ends_those_that_wait_for_it():
    no_crowd, crowd = (partial(pace, DEMOS["survival"], agents, 0, draw=False) for agents in (0, 1))
    with pytest.raises(InputError, match="not 0"):
        in_turns([crowd, no_crowd])


@pytest.mark.parametrize(("people", "halls"), [(1, 2), (150, 3), (350, 7)])
def test_a_shop_of_any_size_has_staff_in_proportion(people, halls):
    settings = shop_for(people)
    assert (len(settings.floor().halls), settings.staff.employees) == (halls, halls * EMPLOYEES)


def test_the_crowd_is_held_at_its_size():
    shop = DEMOS["shop"].build(100, 1, 400)
    shop.update(FILLING + 0.5)
    served = shop.ledger.served
    for _ in range(6):
        shop.update(10)
        assert 99 <= len(shop.world.agents) <= 100
    assert shop.ledger.served > served


def test_a_generated_shop_serves_everyone_and_empties():
    shop = DEMOS["shop"].build(100, 1, 30)
    while not shop.is_over:
        shop.update(30)
        assert violations(shop) == []
    assert shop.ledger.served == shop.ledger.arrived > 5
