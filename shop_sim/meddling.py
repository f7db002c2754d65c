"""The changes that a user can make to a running shop."""

import math
from typing import Any

from goap import ModelError
from goap.agents import Deed, Meddler
from goap.grid import centre
from shop_sim.floor_plan import PUBLIC
from shop_sim.settings import MAX_EMPLOYEES, MAX_INSIDE
from shop_sim.shop import Shop
from shop_sim.store.spills import MAX_SPILL

MAX_CROWD = 200


def meddle(shop: Shop, /, what: str, **details: Any) -> str:
    """Record and make a change, and say what was done.

    Raises `ModelError`, having changed and recorded nothing, if it cannot be done.

    `empty_shelf` returns the nearest shelf's goods to the storeroom. A `crowd` is ten customers by
    default, and needs the doors open and the shop not full. `dismiss` by default takes the last
    hired.
    """
    meddler = Meddler(
        spill=_spill,
        empty_shelf=_empty_shelf,
        crowd=_crowd,
        hire=_hire,
        dismiss=_dismiss,
        manager=_manager,
    )
    return meddler.apply(shop, what, details)


def _spill(shop: Shop, *, at: object) -> Deed:
    floor = shop.floor
    cell = Meddler.cell(at, floor.width, floor.height)
    if cell not in floor.reachable or floor.tiles[cell] not in PUBLIC:
        raise ModelError("a spill must be on the sales floor")
    dirt = shop.hall_at(centre(cell)).sales_floor
    if cell in dirt.spills and dirt.spills[cell].size >= MAX_SPILL:
        raise ModelError("the floor there can get no dirtier")

    def deed() -> str:
        # Big enough to be worth cleaning by itself, where one cell can hold that much.
        tolerated = (1 - shop.settings.thresholds.clean_below) * dirt.saturation
        shop.spill(centre(cell), max(shop.settings.dirt.largest_spill, math.floor(tolerated) + 1))
        return f"Spilled something at {cell[0]},{cell[1]}"

    return deed


def _empty_shelf(shop: Shop, *, at: object) -> Deed:
    cell = Meddler.cell(at, shop.floor.width, shop.floor.height)
    shelf = min(shop.shelves, key=lambda each: min(math.dist(cell, part) for part in each.cells))
    if not shelf.stock:
        raise ModelError(f"the {shelf.name} is already empty")

    def deed() -> str:
        items, shelf.stock = shelf.stock, 0
        shelf.pallet.add(items)  # in one go, so that the restocking job counts these too
        return f"Emptied the {shelf.name} into the storeroom"

    return deed


def _crowd(shop: Shop, *, count: object = 10) -> Deed:
    if type(count) is not int or not 1 <= count <= MAX_CROWD:
        raise Meddler.misfit("count", f"a whole number from 1 to {MAX_CROWD}", count)
    if not shop.is_open:
        raise ModelError("the doors have closed")
    if len(shop.customers) + count > MAX_INSIDE:
        raise ModelError(f"there is no room for more than {MAX_INSIDE:,} customers")

    def deed() -> str:
        for _ in range(count):
            shop.admit()
        return "Sent in a customer" if count == 1 else f"Sent in {count} customers"

    return deed


def _hire(shop: Shop) -> Deed:
    if shop.headcount >= MAX_EMPLOYEES:
        raise ModelError(f"there can be at most {MAX_EMPLOYEES:,} employees")
    return lambda: f"Hired {shop.hire().name}"


def _dismiss(shop: Shop, *, name: object = None) -> Deed:
    if not isinstance(name, str | None):
        raise Meddler.misfit("name", "an employee's name", name)
    inside = {employee.name: employee for employee in shop.employees}
    at_home = [each for each in shop.roster.people if each not in inside and shop.roster.has_shifts]
    names = [*at_home, *inside]
    if not names:
        raise ModelError("there is nobody left to dismiss")
    chosen = names[-1] if name is None else name
    if chosen not in names:
        raise Meddler.misfit("name", "an employee's name", name)

    def deed() -> str:
        if chosen in inside:
            shop.dismiss(inside[chosen])
        else:
            shop.roster.dismiss(chosen)
        return f"Dismissed {chosen}"

    return deed


def _manager(shop: Shop, *, on: object) -> Deed:
    if not isinstance(on, bool):
        raise Meddler.misfit("on", "true or false", on)

    def deed() -> str:
        shop.manager.switch(on)
        return "The manager is in charge" if on else "The employees choose their own work"

    return deed
