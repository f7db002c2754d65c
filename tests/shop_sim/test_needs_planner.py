"""The need-driven planner runs the shop with the same actions and goals as A*."""

from goap import AStarPlanner, NeedsPlanner
from tests.shop_sim.building import WatchedShop, small_settings


def trade(planner):
    settings = small_settings(
        employees=3,
        minutes=20,
        customers={"arrivals": [90]},
        dirt={"opening_spills": 3},
        milk={"on_shelf": 0},
    )
    shop = WatchedShop(settings, seed=1, planner=planner)
    shop.run_until(lambda: shop.is_over, within=3600, step=2)
    return [event["action"] for event in shop.events if event["event"] == "finish"]


def test_it_keeps_the_shop_trading_about_as_well_as_a_star():
    done, reference = trade(NeedsPlanner()), trade(AStarPlanner())
    assert done.count("take_payment") >= 0.9 * reference.count("take_payment") > 15
    assert "fill_shelf" in done
    assert {"mop", "scrub"} & set(done)
