"""Reading a text file however an editor saved it. Every format is decoded here."""

from __future__ import annotations

import io
import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from goap.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MEGABYTE = 1024 * 1024
MAX_BYTES = 32 * MEGABYTE

# charset_normalizer's scores suit prose. Left to them, it takes some plain maps for UTF-16 and
# short UTF-8 for Windows-1252. With no chunk to score, it takes the first encoding that is valid.
_NARROW: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252"],
    "steps": 1,
    "chunk_size": 0,
}
_WIDE: dict[str, Any] = {
    "cp_isolation": [f"utf_{bits}{order}" for bits in (16, 32) for order in ("", "_le", "_be")],
    "threshold": math.inf,
}
_STRAY_ZEROS = 1 / 32  # of the bytes. Wide text has more: one for each digit, space and line end.
_SAMPLE_BYTES = 32  # whole characters in any of these, as a trace starts in ASCII
_BINARY = "[\x00-\x08\x0e-\x19]|^\xef\xbb\xbf"  # or marked as UTF-8, and not valid as that
_NOT_TEXT = "this is a binary file, or text in an encoding that is not read; save it as UTF-8"
_DOS_END_OF_FILE = "\x1a"


def read_text(path: str | PathLike[str], *, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, with no byte order mark and with every line ending in a plain newline.

    Reads UTF-8, UTF-16, UTF-32 and Windows-1252. Raises `InputError` for anything else.
    """
    with _opened(path) as stream:
        data = stream.read(max_bytes + 1)
    _require_at_most(len(data), max_bytes, path)
    text = str(_decoded(data, path))
    if stray := re.search(_BINARY, text):
        if (line := plain_text(text[: stray.start()]).count("\n") + 1) == 1:
            raise InputError(_NOT_TEXT, file=path)
        cause = f"there is a control character, U+{ord(stray[0]):04X}, as in a binary file"
        raise InputError(cause, file=path, place=f"line {line}")
    return plain_text(text)


def plain_text(text: str) -> str:
    """With no byte order mark, in NFC, and with plain newlines."""
    text = composed(text.lstrip("\ufeff").rstrip(_DOS_END_OF_FILE))
    # Two carriage returns are left by a line end that was converted twice.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def composed(text: str) -> str:
    """In NFC: an accent can be saved in its letter or after it, and names must match either way."""
    if text.isascii():
        return text
    # In pieces, since the time that it takes is quadratic in a run of accents.
    return re.sub(
        r"(?s).?[^\0-\x7f]{1,500}", lambda run: unicodedata.normalize("NFC", run[0]), text
    )


def read_lines(path: str | PathLike[str], *, max_bytes: int, max_line: int) -> Iterator[str]:
    """The lines of a file too long to hold, in UTF-8, UTF-16 or UTF-32.

    Bytes that make no character, as where the file was cut off, become U+FFFD.
    """
    with _opened(path) as stream:
        if not stream.seekable():
            raise InputError("this is read more than once, so it cannot be a pipe", file=path)
        _require_at_most(stream.seek(0, io.SEEK_END), max_bytes, path)
        stream.seek(0)
        encoding = _decoded(stream.read(_SAMPLE_BYTES), path).encoding
        stream.seek(0)
        text = io.TextIOWrapper(stream, encoding, errors="replace")
        for number, line in enumerate(iter(lambda: text.readline(max_line + 1), ""), 1):
            if len(line) > max_line:
                cause = f"the line is longer than the limit of {_size(max_line)}"
                raise InputError(cause, file=path, place=f"line {number}")
            # After a power cut, a file's unwritten end can read as zeros.
            line = line.lstrip("\ufeff").rstrip(f"\n\0{_DOS_END_OF_FILE}")
            if number == 1 and re.search(_BINARY, line):
                raise InputError(_NOT_TEXT, file=path)
            yield composed(line)


def _decoded(data: bytes, path: str | PathLike[str]) -> CharsetMatch:
    from charset_normalizer import from_bytes  # slow to import

    options = _WIDE if data.count(0) > len(data) * _STRAY_ZEROS else _NARROW
    match = from_bytes(data, preemptive_behaviour=False, **options).best()
    if match is None:
        raise InputError(_NOT_TEXT, file=path)
    return match


@contextmanager
def _opened(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    if not fspath(path):
        raise InputError("the file name is empty")
    try:
        if Path(path).is_dir():
            raise InputError("this is a folder, not a file", file=path)
        with Path(path).open("rb") as stream:
            yield stream
    except FileNotFoundError:
        raise InputError("no such file", file=path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", file=path) from None


def _require_at_most(size: int, max_bytes: int, path: str | PathLike[str]) -> None:
    if size > max_bytes:
        raise InputError(f"the file is larger than the limit of {_size(max_bytes)}", file=path)


def _size(count: int) -> str:
    return f"{count / MEGABYTE:g} MB" if count >= MEGABYTE else f"{count} bytes"
