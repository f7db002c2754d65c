"""CSV files that open in a spreadsheet with their accents, and in which text stays text."""

import csv
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile

from goap.files import text_output
from shop_sim.csv_files.escaping import Name, escaped

__all__ = ["Name", "csv_output"]

_BYTE_ORDER_MARK = "\ufeff"
_BYTES_IN_MEMORY = 1024 * 1024


@contextmanager
def csv_output(
    path: str | os.PathLike[str], *, mark_ascii: bool = True
) -> Iterator[Callable[[Iterable[object]], object]]:
    """Yield a function that writes a row. The file appears if the block ends normally.

    Excel needs a byte order mark to read UTF-8, but a program that expects none takes it for part
    of the first heading. So without `mark_ascii`, a file that is all ASCII has no mark.
    """
    needs_mark = mark_ascii

    def write_row(row: Iterable[object]) -> None:
        nonlocal needs_mark
        cells = [escaped(cell) if isinstance(cell, str) else cell for cell in row]
        needs_mark = needs_mark or not all(str(cell).isascii() for cell in cells)
        writer.writerow(cells)

    with (
        text_output(path) as stream,
        SpooledTemporaryFile(
            _BYTES_IN_MEMORY, "w+", encoding="utf-8", errors="backslashreplace", newline=""
        ) as rows,
    ):
        writer = csv.writer(rows)
        yield write_row
        stream.write(_BYTE_ORDER_MARK * needs_mark)
        rows.seek(0)
        shutil.copyfileobj(rows, stream)
