"""A CSV file's rows and named columns, and errors that say where in it they are."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from os import PathLike
from typing import NamedTuple, TypeVar

from goap import InputError
from goap.files import did_you_mean, read_text
from shop_sim.csv_files.escaping import is_remark, unescaped

T = TypeVar("T")

MAX_BYTES = 8 * 1024 * 1024
MAX_ROWS = 100_000
_DELIMITERS = "\t;|,"  # a tie goes to the first, as a comma may be a decimal mark
_ROWS_SAMPLED = 50
_SYNONYMS = {"availability": "available", "start_time": "start", "end_time": "end", "role": "roles"}


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table:
    """`rows` leaves out those that are empty, comments or totals."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path, text = path, read_text(path, max_bytes=MAX_BYTES)
        self.delimiter = max(_DELIMITERS, key=lambda each: self._rows_alike(text, each))
        self.rows = list(islice(self._split(text, self.delimiter), MAX_ROWS + 1))
        if len(self.rows) > MAX_ROWS:
            raise InputError(f"there are more rows than the limit of {MAX_ROWS:,}", file=path)
        if not self.rows:
            raise InputError("the file has no rows in it", file=path)

    @contextmanager
    def reading(self, row: Row, column: str = "") -> Iterator[None]:
        """Place any `InputError` of the block in this row."""
        try:
            yield
        except InputError as error:
            if error.file is not None:
                raise
            place = ", ".join(filter(None, (f"line {row.line}", column or error.place)))
            raise InputError(error.cause, file=self.path, place=place) from None

    def _split(self, text: str, delimiter: str) -> Iterator[Row]:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                stripped = [cell.strip() for cell in cells]
                first = next(filter(None, stripped), "")
                if first and not is_remark(first):
                    yield Row(line, tuple(map(unescaped, stripped)))
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"not CSV ({error})", file=self.path, place=f"line {line}") from None

    def _rows_alike(self, text: str, delimiter: str) -> int:
        """`csv.Sniffer` is misled by a title above the headings, and by decimal commas."""
        rows = csv.reader(text.split("\n", _ROWS_SAMPLED)[:_ROWS_SAMPLED], delimiter=delimiter)
        try:
            return sum(len(cells) > 1 for cells in rows)
        except csv.Error:
            return 0


class Columns:
    """The rows below a table's headings, whose case, order and spacing do not matter."""

    def __init__(self, table: Table, required: Sequence[str], optional: Sequence[str]) -> None:
        self.table, known = table, [*required, *optional]
        top = max(table.rows[:_ROWS_SAMPLED], key=lambda row: len({*_keys(row)} & {*known}))
        keys = _keys(top)
        self._columns = {key: column for column, key in enumerate(keys) if key in known}
        with table.reading(top):
            for key, count in Counter(keys).items():
                if key in known and count > 1:
                    raise InputError(f"two columns are headed {key!r}")
                absent = [name for name in known if name not in keys]
                if key not in known and (hint := did_you_mean(key[:40], absent)):
                    raise InputError(f"there is a column headed {key[:40]!r}{hint}")
            if missing := [key for key in required if key not in keys]:
                cause = f"no column is headed {missing[0]!r}; the headings are {','.join(known)}"
                raise InputError(cause)
        self.rows = [row for row in table.rows if row.line > top.line and _keys(row) != keys]
        if self.rows and not any(_keys(self.rows[0])):  # a row of units
            del self.rows[0]
        if not self.rows:
            raise InputError("there are no rows below the headings", file=table.path)
        for row in self.rows:
            if any(row.cells[len(keys) :]):
                cause = f"more cells than headings; put quotes round any with a {table.delimiter!r}"
                raise InputError(cause, file=table.path, place=f"line {row.line}")

    def cells(self, key: str) -> list[str]:
        return [row.cell(self._columns.get(key)) for row in self.rows]

    def read(self, row: Row, key: str, parse: Callable[[str], T]) -> T:
        with self.table.reading(row, key):
            return parse(row.cell(self._columns.get(key)))

    def read_if_given(self, row: Row, key: str, parse: Callable[[str], T]) -> T | None:
        is_given = row.cell(self._columns.get(key)) not in ("", "-")
        return self.read(row, key, parse) if is_given else None


def _keys(row: Row) -> list[str]:
    """A heading such as "Wage (£)" has the key "wage"."""
    names = (re.split("[([]", cell)[0].lower() for cell in row.cells)
    keys = [re.sub(r"[\s_-]+", "_", name).strip("_") for name in names]
    # A date says more than the weekday beside it.
    synonyms = {**_SYNONYMS, "date": "day", "day": "weekday"} if "date" in keys else _SYNONYMS
    return [synonyms.get(key, key) for key in keys]
