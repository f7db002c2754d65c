"""CSV files in which users' text stays text."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from goap.files import text_output

_NUMBER = re.compile(r"-?\d*\.?\d+")
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@]")


@contextmanager
def csv_output(path: str | os.PathLike[str]) -> Iterator[Callable[[Iterable[object]], object]]:
    """Yield a function that writes a row. The file appears if the block ends normally."""
    with text_output(path) as stream:
        writer = csv.writer(stream)
        yield lambda row: writer.writerow(map(_escape_formula, row))


def _escape_formula(cell: object) -> object:
    """An apostrophe stops a spreadsheet from taking the cell for a formula."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
