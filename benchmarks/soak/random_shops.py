"""A random shop, as the data of a shop file, and random things to do to it."""

from __future__ import annotations

from typing import Any

from benchmarks.soak.dice import Dice, as_text
from goap import InputError
from goap.grid import Cell
from shop_sim import Shop
from shop_sim.floor_plan import FloorPlan


def random_shop(dice: Dice) -> dict[str, Any]:
    names = [f"product {symbol}" for symbol in "abcdefgh"[: dice.number(1, 8)]]
    products = {name: _product(dice, name, names) for name in names}
    products[names[0]]["popularity"] += 1
    median, fewest, filthy = dice.number(1.0, 5.0), dice.number(0, 2), dice.number(0.0, 1.0)
    work = "open_till close_till fetch_crate take_trolley take_mop take_scrubber put_away pick"
    durations = {
        **dice.table(0.5, **dict.fromkeys(work.split(), (0.0, 15.0))),
        **dice.table(0.7, scan_item=(0, 4), payment=(0, 40), fill_shelf=(0, 25)),
        **dice.table(0.5, mop=(0, 12), scrub=(0, 12)),
    }
    ranks = "clean restock goods_in_hand idle_till serve bare_shelf long_queue filthy_floor"
    return {
        "map": _floor(dice, {name: name[-1] for name in names}),
        "products": products,
        "minutes": dice.randint(2, 9),
        "staff": {
            "employees": dice.randint(0, 6),
            **dice.table(0.4, wage=(0, 40), speed=(0.5, 6.0), trolley_crates=(1, 8)),
        },
        "customers": {
            "arrivals": [dice.randint(0, 240)],
            "early": dice.number(0, 200),
            "median_items": median,
            "mean_items": median + dice.number(0, 3),
            **dice.table(0.5, speed=(0.5, 5.0), patience=(0, 400), longest_queue=(1, 15)),
            **dice.table(0.5, shelf_patience=(0, 90), substitute_share=(0.0, 1.0)),
            **dice.table(0.5, wait_share=(0.0, 1.0), dirt_aversion=(0.0, 1.0)),
        },
        "dirt": dice.table(
            0.5,
            walk_per_spill=(10, 300),
            largest_spill=(1, 8),
            saturation=(0.01, 0.3),
            opening_spills=(0, 12),
        ),
        "durations": {
            **(dict.fromkeys(durations, 0) if dice.chance(0.1) else durations),
            "payment_spread": dice.choice(("fixed", "exponential")),
            "rest": dice.randint(5, 120),
            "last_orders": dice.number(0, 300),
        },
        "thresholds": {
            "min_cashiers": fewest,
            "filthy_below": filthy,
            "filthy_until": min(1, filthy + dice.number(0.0, 0.3)),
            **dice.table(0.3, max_cashiers=(max(1, fewest), 4), queue_per_cashier=(0.1, 6.0)),
            **dice.table(0.3, till_linger=(0, 90), spills_per_round=(1, 5)),
            **dice.table(0.3, restock_below=(0.0, 1.0), nearly_bare=(0.0, 1.0)),
            **dice.table(0.3, clean_below=(0.0, 1.0)),
        },
        "self_checkouts": {
            **dice.table(0.5, scan_item=(0, 8), payment=(0, 40), max_items=(1, 15)),
            **dice.table(0.5, liking=(0.0, 1.0), preference=(0, 200), switching=(0, 40)),
            **dice.table(0.7, help_chance=(0.0, 1.0), help_time=(0, 40), help_patience=(0, 200)),
            **dice.table(0.2, help_priority=(1, 150), max_helpers=(1, 3)),
        },
        "priorities": dice.table(0.1, **dict.fromkeys(ranks.split(), (1, 150))),
        "manager": {
            "on": dice.chance(0.5),
            **dice.table(0.2, period=(3, 60), stint=(1, 200), till_linger=(0, 200)),
        },
    }


def _product(dice: Dice, name: str, names: list[str]) -> dict[str, Any]:
    room, substitute = dice.number(1, dice.choice((4, 40))), dice.choice(names)
    return {
        "symbol": name[-1],
        "price": dice.number(0, 900) / 100,
        "cost": dice.number(0, 400) / 100,
        "room": room,
        "on_shelf": dice.number(0, room),
        "in_store": dice.number(0, dice.choice((10, 300))),
        "crate": dice.number(1, 16),
        "popularity": dice.number(0, 20),
        **({} if substitute == name else {"substitute": substitute}),
    }


def _floor(dice: Dice, symbols: dict[str, str]) -> str:
    """Halls side by side, with everything strewn anywhere, until it makes a floor that loads."""
    halls = dice.choice((1, 1, 1, 2, 3))
    while True:
        across, height = dice.randint(9, 22), dice.randint(8, 16)
        width = halls * (across + 1) - 1
        marks = {(x, y): "|" for x in range(width) for y in range(height)}
        for number in range(halls):
            sold = [
                s for i, s in enumerate(symbols.values()) if i % halls == number or dice.chance(0.6)
            ]
            for (x, y), mark in _hall(dice, across, height, sold).items():
                marks[number * (across + 1) + x, y] = mark
        text = as_text(marks, width, height)
        try:
            FloorPlan(text, symbols)
        except InputError:
            continue
        return text


def _hall(dice: Dice, width: int, height: int, symbols: list[str]) -> dict[Cell, str]:
    marks = {(x, y): "." for x in range(width) for y in range(height)}
    for _ in range(dice.randint(0, width * height // 20)):
        mark = dice.choice("##=,")
        marks.update((cell, mark) for cell in dice.patch(width, height, 7) if cell in marks)
    fittings = ["Q" + "+" * dice.randint(0, 4), *(s * dice.randint(1, 3) for s in symbols)]
    fittings += dice.choices(("CT.", ".TC"), k=dice.randint(1, 3))
    fittings += [mark for mark in "DSR" for _ in range(dice.randint(1, 2))]
    fittings += [tool for tool in "YMB" for _ in range(dice.choice((0, 1, 1, 2)))]
    if dice.chance(0.4):
        fittings += ["W" + "+" * dice.randint(0, 2), *"K" * dice.randint(1, 3)]
    taken: set[Cell] = set()
    for fitting in fittings:
        for _ in range(20):
            (x, y), (dx, dy) = dice.cell(width, height), dice.choice(((1, 0), (0, 1)))
            cells = [(x + i * dx, y + i * dy) for i in range(len(fitting))]
            if all(cell in marks and cell not in taken for cell in cells):
                marks.update(zip(cells, fitting, strict=True))
                taken.update(cells)
                break
    return marks


def random_meddling(dice: Dice, shop: Shop) -> dict[str, Any]:
    at = dice.cell(shop.floor.width, shop.floor.height)
    ways: list[dict[str, Any]] = [
        {"what": "spill", "at": at},
        {"what": "empty_shelf", "at": at},
        {"what": "crowd", "count": dice.randint(1, 6)},
        {"what": "hire"},
        {"what": "dismiss", "name": dice.choice([each.name for each in shop.employees] or [None])},
        {"what": "manager", "on": dice.chance(0.5)},
    ]
    return dice.choice(ways)
