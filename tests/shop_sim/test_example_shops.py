from pathlib import Path

import pytest

from shop_sim.invariants import violations
from shop_sim.settings import load_shop
from shop_sim.shop import Shop

SHOPS = Path(__file__).parents[2] / "examples" / "shops"


@pytest.mark.parametrize(
    ("name", "minutes"), [("corner", 60), ("self_checkouts", 30), ("supermarket", 20)]
)
def test_an_example_shop_serves_its_customers(name, minutes):
    shop = Shop(load_shop(SHOPS / f"{name}.toml").overridden(minutes=minutes), seed=1)
    while not shop.is_over:
        shop.update(30)
        assert violations(shop) == []
    report = shop.report()
    assert report["served"] >= 0.9 * report["arrived"] > 30
