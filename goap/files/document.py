"""Reading a TOML or JSON file into plain dicts and lists."""

import re
from collections.abc import Mapping
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from goap.errors import InputError
from goap.files.syntax import RepeatedKey, parse_json, parse_toml
from goap.files.validation import ValidationError, number, under, unexpected, whole_number
from goap.text import MEGABYTE, composed, plain_text, read_text

FORMAT = 1
MAX_BYTES = 8 * MEGABYTE
MAX_DEPTH = 32
MAX_ENTRIES = 100_000
MAX_TOML_WORDS = 500_000
"""Keys and values. The parser can take a kilobyte for each, far more than JSON's."""

_TWICE = "this key is given twice"
_TOO_DEEP = f"tables and lists are nested more than {MAX_DEPTH} deep"
_COMMENT_OR_STRING = (
    r"#.*|"
    r'"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"*|"(?:[^"\\\n]|\\.)*+"?|'
    r"'{3}(?:[^']|'(?!'{2}))*+'*|'[^'\n]*+'?"
)
_KEY_OR_VALUE = r"\d++\.\d++|[\w-]++|[\[{]\s*+[\]}]"
# The TOML parser takes quadratic time and memory over a key with very many dots.
_ENDLESS_KEY = rf"(?m)(?:^|[{{,])[ \t\[]*+(?:[\w-]++[ \t]*+\.[ \t]*+){{{MAX_DEPTH + 1}}}"


def read_document(
    path: str | PathLike[str], *, most: Mapping[str, int] | None = None
) -> dict[str, Any]:
    """The top table of a TOML or JSON file, without its `format` key once that is checked.

    The extension tells the language. With any other, a file that opens with `{` is JSON.
    `most` limits the entries of the top table's tables, by their keys.
    """
    text = read_text(path, max_bytes=MAX_BYTES)
    try:
        return _top_table(parse_document(text, Path(path).suffix.lower(), most or {}), most or {})
    except ValidationError as error:
        raise error.in_file(path) from None
    except InputError as error:
        raise InputError(error.cause, file=path, place=error.place) from None


def given_document(given: object, most: Mapping[str, int]) -> dict[str, Any]:
    """The same, from a file's text or from parsed JSON. Nothing is opened."""
    if isinstance(given, str):
        if len(given) > MAX_BYTES:
            raise InputError(f"the text is larger than the limit of {MAX_BYTES // MEGABYTE} MB")
        given = parse_document(plain_text(given), "", most)
    return _top_table(given, most)


def _top_table(parsed: object, most: Mapping[str, int]) -> dict[str, Any]:
    if not isinstance(parsed, dict):
        raise unexpected(parsed, "a table at the top of the file")
    for key, limit in most.items():
        if isinstance(parsed.get(key), dict):
            _check_count(key, len(parsed[key]), limit)
    document: dict[str, Any] = cleaned(parsed)
    under("format", check_format, document.pop("format", FORMAT))
    return document


def parse_document(text: str, suffix: str, most: Mapping[str, int]) -> Any:
    opening = text.lstrip()[:1]
    try:
        if suffix == ".json" or (suffix != ".toml" and opening == "{"):
            if not opening:
                raise InputError("the file is empty")
            return parse_json(text)
        if opening == "{":
            raise InputError("this looks like JSON, so its name should end in .json")
        _check_toml_size(text, most)
        return parse_toml(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError:  # Python's own limit on the digits of an integer
        raise InputError("a number has too many digits") from None


def _check_toml_size(text: str, most: Mapping[str, int]) -> None:
    """Refuse what plainly is past a limit, in a small part of the time that parsing takes."""
    bare = re.sub(_COMMENT_OR_STRING, lambda found: "" if found[0][0] == "#" else "s", text)
    for key, limit in most.items():
        # Each header [key.name] is one entry. Those written in other ways are counted once parsed.
        header = rf"(?m)^[ \t]*+\[[ \t]*+{re.escape(key)}[ \t]*+\.[ \t]*+[\w-]++[ \t]*+\]"
        _check_count(key, len(re.findall(header, bare)), limit)
    if next(islice(re.finditer(_KEY_OR_VALUE, bare), MAX_TOML_WORDS, None), None):
        words = f"the limit of {MAX_TOML_WORDS:,} for TOML; JSON takes more"
        raise InputError(f"there are more keys and values than {words}")
    if re.search(_ENDLESS_KEY, bare):
        raise InputError(_TOO_DEEP)


def _check_count(key: str, count: int, limit: int) -> None:
    if count > limit:
        raise ValidationError(f"there are more {key} than the limit of {limit:,}", key)


def cleaned(value: object, depth: int = 1) -> Any:
    """Refuse what the parsers let through: repeated keys, NaN, infinity and deep nesting."""
    if isinstance(value, str):
        return _cleaned_text(value)
    if isinstance(value, RepeatedKey):
        raise ValidationError(_TWICE, value.key)
    if isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            raise ValidationError(_TOO_DEEP)
        if len(value) > MAX_ENTRIES:
            raise ValidationError(f"there are more entries than the limit of {MAX_ENTRIES:,}")
    if isinstance(value, list):
        return [under(index, cleaned, item, depth + 1) for index, item in enumerate(value)]
    if isinstance(value, dict):
        table = {}
        for written, item in value.items():
            if (key := _cleaned_text(written)) in table:
                raise ValidationError(_TWICE, key)
            table[key] = under(key, cleaned, item, depth + 1)
        return table
    return number(value) if type(value) in (int, float) else value


def _cleaned_text(text: str) -> str:
    """Escapes can spell what the file's own characters cannot: a loose accent, or half an emoji."""
    if not text.isascii() and (half := re.search("[\ud800-\udfff]", text)):
        raise ValidationError(f"the escape {ascii(half[0])[1:-1]} is only half of a character")
    return composed(text)


def check_format(value: object) -> None:
    version = whole_number(value)
    if version > FORMAT:
        raise ValidationError(
            f"this file is in format {version}, but this version of goap-toolkit reads only"
            f" format {FORMAT}; upgrade it to read the file"
        )
    if version < 1:
        raise unexpected(value, str(FORMAT))
