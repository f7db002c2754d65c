"""Lay out a shop for any crowd: `python -m benchmarks.crowds.shops 1000 > large.toml`.

It is made of halls for about 50 people each, so every size has the same density.
"""

from __future__ import annotations

import math
import tomllib

import click

from goap.cli import Command, WholeNumber
from goap.files import structure
from shop_sim.settings import ShopSettings

PEOPLE, EMPLOYEES, ARRIVALS = 50, 12, 380
"""For each hall: those inside at once, the staff among them, and customers an hour."""
MOST_PEOPLE = 4_000

# The digits are shelves for the products that only every other hall sells.
HALL = """\
####################################
#,S,S,S,S,S,S,,,,,#M,B,M#,R,R,R,R,,#
#,,,,,,,,,,,,,,,,,#,,,,,#,=======,,#
#,S,S,S,S,S,S,,,YY#,,,,,#,R,R,R,R,,#
#######,,######,,####,,##########,,#
|..................................|
|..................................|
|..mm...ee...11...33....aaaaaaa....|
|..mm...ee...11...33....aaaaaaa....|
|..mm...ee...11...33...............|
|..mm...ee...11...33....ttttttt....|
|.......................ttttttt....|
|..................................|
|..jj...pp...22...44....bbbbbbb....|
|..jj...pp...22...44....bbbbbbb....|
|..jj...pp...22...44...............|
|..jj...pp...22...44....hhhhhhh....|
|..................................|
|..................................|
|.............Q++++++++++++++++....|
|..................................|
|..=..=..=..=..=..=..=..=..=.......|
|.CT.CT.CT.CT.CT.CT.CT.CT.CT.......|
|..=..=..=..=..=..=..=..=..=.......|
|..................................|
|=.............................DDD.|
""".splitlines()
RANGES = ("cxls", "wnuo")

# Name, symbol, price, cost, popularity, substitute.
PRODUCTS = (
    ("milk", "m", 1.89, 1.35, 20, "juice"),
    ("bread", "b", 2.79, 1.85, 18, "pasta"),
    ("apples", "a", 2.49, 1.6, 14, "tomatoes"),
    ("eggs", "e", 3.49, 2.6, 12, None),
    ("tomatoes", "t", 2.29, 1.5, 11, "apples"),
    ("pasta", "p", 1.59, 1.05, 10, "bread"),
    ("juice", "j", 3.29, 2.3, 9, "milk"),
    ("cheese", "h", 4.59, 3.1, 9, None),
    ("coffee", "c", 6.99, 4.9, 2, "tea"),
    ("tea", "x", 3.39, 2.1, 2, "coffee"),
    ("chocolate", "l", 2.19, 1.3, 2, None),
    ("soap", "s", 2.49, 1.3, 1, None),
    ("wine", "w", 8.49, 5.6, 2, None),
    ("beans", "n", 1.19, 0.7, 2, "soup"),
    ("soup", "u", 1.79, 1.1, 2, "beans"),
    ("oranges", "o", 2.99, 2.0, 1, "apples"),
)


def shop_file(people: int) -> str:
    """The text of a shop that holds about this many staff and customers at once."""
    halls = max(2, round(people / PEOPLE))
    return f'''\
# A shop for about {halls * PEOPLE:,} people at once, in {halls} halls that are divided by `|`.
# Made by `python -m benchmarks.crowds.shops {people}`.
format = 1
map = """
{floor_plan(halls)}
"""

[staff]
employees = {halls * EMPLOYEES}

[customers]
arrivals = [{halls * ARRIVALS}]
early = 150
median_items = 6
mean_items = 8
longest_queue = 24

[durations]
pick = 36
payment = 30

[dirt]
walk_per_spill = 600
opening_spills = {min(1000, halls * 4)}

[thresholds]
queue_per_cashier = 1

[products]
{"".join(_product(*product) for product in PRODUCTS)}'''


def shop_for(people: int) -> ShopSettings:
    data = tomllib.loads(shop_file(people))
    del data["format"]
    return structure(data, ShopSettings)


def floor_plan(halls: int) -> str:
    """Rows of halls, side by side. A passage down the left joins the rows."""
    columns = max(2, round(math.sqrt(halls * 1.2)))
    lines: list[str] = []
    for first in range(0, halls, columns):
        row = [_hall(number % columns) for number in range(first, min(halls, first + columns))]
        for y, parts in enumerate(zip(*row, strict=True)):
            passage = "#||" if first or y else "###"
            lines.append(passage + "".join(part[:-1] for part in parts))
    width = len(lines[0]) + 1
    return "\n".join(line.ljust(width, "#") for line in (*lines, ""))


def _hall(column: int) -> list[str]:
    own_range = str.maketrans("1234", RANGES[column % 2])
    return [line.translate(own_range) for line in HALL]


def _product(
    name: str, symbol: str, price: float, cost: float, popularity: int, substitute: str | None
) -> str:
    stock = f"room = {144 if popularity > 2 else 96}, crate = 48, in_store = 20000"
    instead = f', substitute = "{substitute}"' if substitute else ""
    sales = f"price = {price}, cost = {cost}, popularity = {popularity}{instead}"
    return f'{name} = {{ symbol = "{symbol}", {stock}, {sales} }}\n'


@click.command(cls=Command, help=__doc__)
@click.argument("people", type=WholeNumber(1, MOST_PEOPLE))
def main(people: int) -> None:
    print(shop_file(people), end="")


if __name__ == "__main__":
    main()
