"""A CSV file with a row for each hour."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from shop_sim.reports.spreadsheet import csv_output
from shop_sim.shop import Shop

HOUR_COLUMNS = ("day", "time", "arrived", "served", "lost", "mean_wait", "p95_wait", "staff")


@contextmanager
def hour_rows(shop: Shop, path: str | os.PathLike[str]) -> Iterator[None]:
    """Write the report's `hours` if the block ends normally."""
    with csv_output(path) as write_row:
        yield
        write_row(HOUR_COLUMNS)
        for hour in shop.report()["hours"]:
            write_row(hour[column] for column in HOUR_COLUMNS)
