"""Parsing TOML and JSON, with errors that name the line and the likely mistake."""

import json
import re
import tomllib
from typing import Any

from goap.errors import InputError

_STRING = r'"(?:[^"\\]|\\.)*+"'
_NEARBY = 80
# Tried in order on the text around an error, once its strings are blanked out.
_HINTS = (
    (r"^\s*```", "remove the lines of backticks that Markdown puts around code"),
    ("[\u2018\u2019\u201c\u201d\u201e]", 'use straight quotes ("), not curly ones'),
    ("[\xa0\u2000-\u200b\u202f\u3000\ufeff]", "there is an invisible or non-breaking space here"),
    ("[\u2212\u2013]\\d", "write a minus sign as -"),
    (r"[=:]\s*[-+]?\d+,\d", "write numbers with a decimal point and no commas, as in 1200.5"),
    (r"[=:]\s*(True|False|TRUE|FALSE)\b", "write true and false in lower case"),
    (r"[=:]\s*-?\.\d", "write a 0 before the decimal point"),
)
_TOML_HINTS = (
    *_HINTS,
    (r"^\s*(//|;)", "a comment starts with #"),
    (r"=\s*(?!true\b|false\b)[^\W\d]", "text needs quotes around it"),
    (r"(^|[{,])\s*[\w\"-]+\s*:", "write key = value, with = in place of the colon"),
    (r"\{[^}]*$", "a table in braces must close on the same line"),
    (r",\s*\}", "remove the comma before the closing brace"),
)
_JSON_HINTS = (
    *_HINTS,
    (r"//|/\*|#", "JSON has no comments"),
    (r"'", 'JSON needs double quotes (")'),
    (r",\s*[}\]]", "remove the comma before the closing bracket"),
)


class RepeatedKey(dict[str, Any]):
    """Stands for a JSON object that gives `key` twice, until its place is known."""

    key: str


def parse_toml(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, position = str(error).rpartition(" (at ")
        numbers = [int(digits) for digits in re.findall(r"\d+", position)]
        lines = text.rstrip("\n").split("\n")
        row, column = numbers or (len(lines), len(lines[-1]) + 1)
        if re.match("Cannot (overwrite|declare|mutate|redefine)|Duplicate", cause):
            raise InputError("this key or table is given twice", place=f"line {row}") from None
        line = lines[min(row, len(lines)) - 1]
        nearby = re.sub(f"{_STRING}|'[^']*'", '""', _around(line, column)).partition("#")[0]
        raise _syntax_error("TOML", cause, row, column, _hint(nearby, _TOML_HINTS)) from None


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=as_object)
    except json.JSONDecodeError as error:
        line = _around(text.split("\n")[error.lineno - 1], error.colno)
        if text[error.pos : error.pos + 1] in ("}", "]"):
            line = text[: error.pos].rstrip()[-1:] + line
        elif text[error.pos : error.pos + 1] == ",":  # where Python 3.13 puts a trailing comma
            line += "," + text[error.pos + 1 :].lstrip()[:1]
        hint = _hint(re.sub(_STRING, '""', line), _JSON_HINTS)
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise _syntax_error("JSON", cause, error.lineno, error.colno, hint) from None


def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    made = dict(pairs)
    if len(made) == len(pairs):
        return made
    repeated = RepeatedKey()
    for key, value in pairs:
        if key in repeated:
            repeated.key = key
            break
        repeated[key] = value
    return repeated


def _around(line: str, column: int) -> str:
    return line if len(line) <= 4 * _NEARBY else line[max(0, column - _NEARBY) : column + _NEARBY]


def _hint(nearby: str, hints: tuple[tuple[str, str], ...]) -> str:
    return next((f"; {advice}" for pattern, advice in hints if re.search(pattern, nearby)), "")


def _syntax_error(language: str, cause: str, row: int, column: int, hint: str) -> InputError:
    return InputError(
        f"not valid {language} ({cause[:1].lower()}{cause[1:]}){hint}",
        place=f"line {row}, column {column}",
    )
