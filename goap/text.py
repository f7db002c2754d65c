"""Reading a text file however an editor saved it. Every format is decoded here."""

from __future__ import annotations

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import BinaryIO

from goap.errors import InputError

MEGABYTE = 1024 * 1024
MAX_BYTES = 32 * MEGABYTE

# UTF-32 comes first, as its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SAMPLE_BYTES = 4096
_BINARY = "[\x00-\x08\x0e-\x19]"
_NOT_TEXT = "this is a binary file, not text"
_DOS_END_OF_FILE = "\x1a"


def read_text(path: str | PathLike[str], *, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, with no byte order mark and with every line ending in a plain newline.

    Reads UTF-8, UTF-16, UTF-32 and Windows-1252. Raises `InputError` for anything else.
    """
    with _opened(path) as stream:
        data = stream.read(max_bytes + 1)
    _require_at_most(len(data), max_bytes, path)
    encoding = _encoding_of(data)
    try:
        text = _decode(data, encoding)
    except UnicodeDecodeError as error:
        if encoding is None and re.search(_BINARY.encode(), data):
            raise InputError(_NOT_TEXT, file=path) from None
        raise InputError(
            f"this is not valid {(encoding or 'utf-8').upper()} text; save it as UTF-8",
            file=path,
            place=f"byte {error.start + 1}",
        ) from None
    if re.search(_BINARY, text):
        raise InputError(_NOT_TEXT, file=path)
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
    """The lines of a file too long to hold, in the encodings that `read_text` knows by sight.

    Bytes that make no character, as where the file was cut off, become U+FFFD.
    """
    with _opened(path) as stream:
        if not stream.seekable():
            raise InputError("this is read more than once, so it cannot be a pipe", file=path)
        _require_at_most(stream.seek(0, io.SEEK_END), max_bytes, path)
        stream.seek(0)
        sample = stream.read(_SAMPLE_BYTES)
        encoding = _encoding_of(sample) or "utf-8"
        if re.search(_BINARY, sample.decode(encoding, "replace").rstrip("\0")):
            raise InputError(_NOT_TEXT, file=path)
        stream.seek(0)
        text = io.TextIOWrapper(stream, encoding, errors="replace")
        for number, line in enumerate(iter(lambda: text.readline(max_line + 1), ""), 1):
            if len(line) > max_line:
                cause = f"the line is longer than the limit of {_size(max_line)}"
                raise InputError(cause, file=path, place=f"line {number}")
            # After a power cut, a file's unwritten end can read as zeros.
            yield composed(line.lstrip("\ufeff").rstrip(f"\n\0{_DOS_END_OF_FILE}"))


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


def _encoding_of(data: bytes) -> str | None:
    """The encoding that a mark or a pattern of zero bytes shows, if either does."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE_BYTES]

    def mostly_zero(offset: int, stride: int) -> bool:
        column = sample[offset::stride]
        return column.count(0) * 2 > len(column)

    if mostly_zero(1, 4) and mostly_zero(2, 4):
        return "utf-32-le" if mostly_zero(3, 4) else "utf-32-be"
    if mostly_zero(1, 2):
        return "utf-16-le"
    return "utf-16-be" if mostly_zero(0, 2) else None


def _decode(data: bytes, encoding: str | None) -> str:
    if encoding is not None:
        return data.decode(encoding)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")
