"""A CSV file with a row for each customer."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from shop_sim.reports.spreadsheet import csv_output

if TYPE_CHECKING:
    from shop_sim.shop import Shop
    from shop_sim.store.ledger import Visit

COLUMNS = (
    *("customer", "arrived_at", "left_at", "outcome", "waited"),
    *("items_wanted", "items_bought", "spent"),
)


@contextmanager
def customer_rows(shop: Shop, path: str | os.PathLike[str]) -> Iterator[None]:
    """Write a row as each customer leaves. The file appears if the block ends normally."""
    with csv_output(path) as write_row:
        write_row(COLUMNS)

        def write(visit: Visit) -> None:
            write_row(_row(visit))

        shop.ledger.on_visit.append(write)
        try:
            yield
        finally:
            shop.ledger.on_visit.remove(write)


def _row(visit: Visit) -> tuple[str | int, ...]:
    return (
        visit.customer,
        f"{visit.arrived_at:.2f}",
        f"{visit.left_at:.2f}",
        visit.outcome,
        f"{visit.waited:.2f}",
        visit.items_wanted,
        visit.items_bought,
        f"{visit.spent / 100:.2f}",
    )
