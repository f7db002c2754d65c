"""Reading a text file however an editor saved it. Every format is decoded here."""

from __future__ import annotations

import codecs
import re
import unicodedata
from os import PathLike, fspath
from pathlib import Path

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
    data = _read_bytes(path, max_bytes)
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
    # An accent can be saved as part of its letter or after it, and names must match either way.
    text = unicodedata.normalize("NFC", text.lstrip("\ufeff").rstrip(_DOS_END_OF_FILE))
    # Two carriage returns are left by a line end that was converted twice.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _read_bytes(path: str | PathLike[str], max_bytes: int) -> bytes:
    if not fspath(path):
        raise InputError("the file name is empty")
    try:
        if Path(path).is_dir():
            raise InputError("this is a folder, not a file", file=path)
        with Path(path).open("rb") as stream:
            data = stream.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError("no such file", file=path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", file=path) from None
    if len(data) > max_bytes:
        limit = f"{max_bytes / MEGABYTE:g} MB" if max_bytes >= MEGABYTE else f"{max_bytes} bytes"
        raise InputError(f"the file is larger than the limit of {limit}", file=path)
    return data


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
