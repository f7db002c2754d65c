"""A new job in the shop: shop-sim --plugin examples/shop_plugin.py"""

from pathlib import Path

from goap import Task
from shop_sim import FREE_HANDS, Shop

PICTURES = Path(__file__).parent / "pictures"


class FillCan(Task):
    target = "tap"
    pre = FREE_HANDS  # whoever has a till, a mop or a crate must first get rid of it
    effects = {"has_water": True}
    cost = duration = 4


class WaterPlant(Task):
    target = "plant"
    pre = {**FREE_HANDS, "has_water": True}
    effects = {"has_water": False}
    cost = duration = 10
    reach = 1


def setup(shop: Shop) -> None:
    shop.add_object("tap", (21, 2), name="tap", picture=PICTURES / "tap.png")
    shop.add_object("plant", (22, 18), name="fern", picture=PICTURES / "fern.png")
    shop.add_object("plant", (30, 15), name="palm")  # with no picture, a marker
    shop.add_employee_action(FillCan())
    shop.add_job(WaterPlant(), priority=35, every=600)
