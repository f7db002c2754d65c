from heapq import heapreplace

import pytest

from benchmarks.erlang import TILLS, erlang_c_wait, textbook_shop
from shop_sim.shop import Shop


def test_the_formula_gives_the_textbook_values():
    assert erlang_c_wait(3, 2 / 3) == pytest.approx(4 / 9)
    assert erlang_c_wait(1, 0.8) == pytest.approx(4)


def test_each_customer_waits_as_long_as_in_an_ideal_queue_with_the_same_arrivals():
    shop, customers = Shop(textbook_shop(180), seed=3), []
    admit = shop.admit
    shop.admit = lambda shopper: customers.append(admit(shopper))
    shop.run()
    free_at, ideal = [0.0] * TILLS, []
    for customer in customers:
        start = max(customer.arrived_at, free_at[0])
        heapreplace(free_at, start + customer.paying_time)
        ideal.append(start - customer.arrived_at)
    assert len(customers) > 300 and max(ideal) > 60
    # The first few meet tills that are still opening. Later ones lose only ticks in handing over.
    assert [c.waited for c in customers][10:] == pytest.approx(ideal[10:], abs=2)
