"""A CSV file with a row for each customer."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import attrs

from shop_sim.reports.spreadsheet import csv_output
from shop_sim.shop import Shop
from shop_sim.store.ledger import CustomerVisit


@contextmanager
def customer_rows(shop: Shop, path: str | os.PathLike[str]) -> Iterator[None]:
    """Write a row as each customer leaves. The file appears if the block ends normally."""
    with csv_output(path, mark_ascii=False) as write_row:
        write_row(attrs.fields_dict(CustomerVisit))
        shop.ledger.on_visit.append(write := _VisitWriter(write_row))
        try:
            yield
        finally:
            shop.ledger.on_visit.remove(write)


class _VisitWriter:
    def __init__(self, write_row: Callable[[Iterable[object]], object] | None) -> None:
        self._write_row = write_row

    def __call__(self, visit: CustomerVisit) -> None:
        if self._write_row is not None:
            self._write_row(_row(visit))

    def __reduce__(self) -> tuple[object, ...]:
        """A copy of the shop must not write to the original's file."""
        return _VisitWriter, (None,)


def _row(visit: CustomerVisit) -> tuple[str | int, ...]:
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
