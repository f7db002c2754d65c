"""What the shop's people say of themselves."""

import re

from goap.analysis import why
from tests.shop_sim.building import doing
from tests.shop_sim.test_shifts import either_way, queue_up, shift, staffed


@either_way
def test_a_cashier_says_how_many_are_queueing(managed):
    shop = staffed(shift("Ann", 3, 20), managed=managed)
    queue_up(shop, 3, patience=1000)
    shop.run_until(lambda: shop.employees and doing(shop.employees[0]) == "take_till", step=0.5)
    assert re.fullmatch(
        r"Going to till \d: three people are queueing\.", why(shop.employees[0]).now
    )


@either_way
def test_a_whole_shift_is_told_with_no_name_from_the_code(managed):
    shop = staffed(shift("Ann", 1, 12, (4, 6)), shift("Bob", 0, 9), managed=managed)
    queue_up(shop, 6)
    said = set()
    for _ in range(260):
        shop.update(3)
        said.update(line for agent in shop.world.agents for line in str(why(agent)).splitlines())
    assert {"Taking a break: the rota has a break now.", "Going home: the shift is over."} <= said
    assert [line for line in sorted(said) if re.search(r"[_“{(=]|\d,\d", line)] == []
