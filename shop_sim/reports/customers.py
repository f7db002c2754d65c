"""A CSV file with a row for each customer."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from goap.files import atomic_output

if TYPE_CHECKING:
    from shop_sim.ledger import Visit
    from shop_sim.shop import Shop

COLUMNS = (
    *("customer", "arrived_at", "left_at", "outcome", "waited"),
    *("items_wanted", "items_bought", "spent"),
)


@contextmanager
def customer_rows(shop: Shop, path: str | os.PathLike[str]) -> Iterator[None]:
    """Write a row as each customer leaves. The file appears if the block ends normally."""
    with atomic_output(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)

        def write(visit: Visit) -> None:
            writer.writerow(_row(visit))

        shop.ledger.on_visit.append(write)
        try:
            yield
        finally:
            shop.ledger.on_visit.remove(write)


def _row(visit: Visit) -> tuple[str | int, ...]:
    return (
        _as_text(visit.customer),
        f"{visit.arrived_at:.2f}",
        f"{visit.left_at:.2f}",
        _as_text(visit.outcome),
        f"{visit.waited:.2f}",
        visit.items_wanted,
        visit.items_bought,
        f"{visit.spent / 100:.2f}",
    )


def _as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from taking the cell for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
