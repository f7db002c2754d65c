"""The shop's queue beside queueing theory: `python -m benchmarks.erlang`.

Three fixed cashiers, Poisson arrivals, exponential service, no walking and endless patience make
an M/M/3 queue, whose mean wait is given by Erlang's C formula.
"""

from __future__ import annotations

import math
from statistics import fmean

import click

from goap.cli import FiniteFloat
from goap.files import structure
from shop_sim.experiment.summary import estimate
from shop_sim.settings import MAX_MINUTES, ShopSettings
from shop_sim.shop import Shop
from shop_sim.store.ledger import CustomerVisit

TILLS, LOAD, SERVICE = 3, 2 / 3, 60
RUNS = 10
WARM_UP = 20 * SERVICE
"""The shop opens empty, so those who come before this are left out."""

_MAP = """
##############
#S,R,........#
#..a..Q+++...#
#CT.CT.CT....#
###########D##
"""


def erlang_c_wait(tills: int, load: float) -> float:
    """The mean wait, in service times."""
    offered = tills * load
    all_busy = offered**tills / math.factorial(tills) / (1 - load)
    some_free = sum(offered**busy / math.factorial(busy) for busy in range(tills))
    return all_busy / (all_busy + some_free) / (tills - offered)


def textbook_shop(minutes: float) -> ShopSettings:
    instant, endless = 1_000_000, 1_000_000
    data = {
        "map": _MAP,
        "minutes": minutes,
        "products": {"apples": {"symbol": "a", "price": 1, "cost": 0, "room": endless}},
        "staff": {"employees": TILLS, "speed": instant},
        "customers": {
            "arrivals": [TILLS * LOAD * 3600 / SERVICE],
            "early": 0,
            "speed": instant,
            "median_items": 1,
            "mean_items": 1,
            "patience": endless,
            "longest_queue": endless,
            "dirt_aversion": 0,
        },
        "dirt": {"opening_spills": 0, "walk_per_spill": 1e9},
        "durations": {
            "pick": 0,
            "scan_item": 0,
            "payment": SERVICE,
            "payment_spread": "exponential",
        },
        "thresholds": {"min_cashiers": TILLS},
        "manager": {"on": False},
    }
    return structure(data, ShopSettings)


def mean_wait(minutes: float, seed: int) -> float:
    """Of one day's real agents, in service times."""
    shop = Shop(textbook_shop(minutes), seed=seed)
    visits: list[CustomerVisit] = []
    shop.ledger.on_visit.append(visits.append)
    shop.run()
    return fmean(visit.waited for visit in visits if visit.arrived_at > WARM_UP) / SERVICE


@click.command()
@click.option(
    "--minutes", type=FiniteFloat(60, MAX_MINUTES), default=720, help="The length of each run."
)
def main(minutes: float) -> None:
    wait = estimate([mean_wait(minutes, seed) for seed in range(RUNS)])
    mean, reach = wait.mean, wait.margin or 0.0
    theory = erlang_c_wait(TILLS, LOAD)
    print(f"Mean wait {mean:.3f} ± {reach:.3f} service times; Erlang C gives {theory:.3f}.")
    if abs(mean - theory) > reach:
        raise click.ClickException("the theory lies outside the 95% interval")


if __name__ == "__main__":
    main()
