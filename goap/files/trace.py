"""Reading a trace, a line at a time, however long it is and wherever it was cut off."""

import json
from collections.abc import Iterator
from os import PathLike
from typing import Any

from goap.errors import InputError
from goap.files.document import check_format
from goap.files.syntax import RepeatedKey, as_object
from goap.files.validation import ValidationError, shown, under, whole_number
from goap.text import MEGABYTE, read_lines

MAX_BYTES = 4096 * MEGABYTE
MAX_LINE = 8 * MEGABYTE
"""The header holds a whole shop or scenario, of which the largest is about 3 MB."""
MAX_SECONDS = 1e9


class TraceFile:
    """A trace, whose lines are checked as they are read. Raises `InputError`.

    An event has a time `t`, an `agent` or None, and its kind as `event`. Its other keys are
    whatever the file holds. `duration` and `cut_at` are known once `events()` has run to its end.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = path
        self.cut_at: int | None = None
        """The number of a last line that is incomplete, and is left out."""
        self.header = self._read_header()
        self.duration = 0.0

    def events(self) -> Iterator[dict[str, Any]]:
        records, latest = self._records(), 0.0
        next(records, None)
        for number, event in records:
            if fault := _fault_in(event, latest):
                raise self._error(fault, number)
            latest = event["t"]
            event.setdefault("agent", None)
            yield event
        self.duration = latest

    def _read_header(self) -> dict[str, Any]:
        number, header = next(self._records(), (None, None))
        if header is None and self.cut_at is None:
            raise InputError("the file is empty", file=self.path)
        if header is None:
            raise self._error("not a trace, or one that is cut off in its header", self.cut_at)
        try:
            under("format", check_format, header.get("format", 1))  # a later one may have no seed
            if "event" in header or "seed" not in header:
                raise self._error("a trace begins with a header that gives its seed", number)
            if type(header["seed"]) is not int:  # some JSON tools write 5 as 5.0
                header["seed"] = under("seed", whole_number, header["seed"])
        except ValidationError as error:
            raise error.in_file(self.path) from None
        return header

    def _records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        broken: tuple[int, str] | None = None  # an error only if another line follows it
        decode = json.JSONDecoder(object_pairs_hook=_refuse_repeated_keys).decode
        lines = read_lines(self.path, max_bytes=MAX_BYTES, max_line=MAX_LINE)
        for number, line in enumerate(lines, 1):
            if not (line := line.strip()):
                continue
            if broken is not None:
                raise self._error(broken[1], broken[0])
            try:
                record = decode(line) if line.startswith("{") else None
            except ValidationError as error:
                raise self._error(error.cause, number) from None
            except (ValueError, RecursionError):
                broken = number, "not valid JSON; a trace has one whole object on each line"
                continue
            if record is None:
                raise self._error("expected a JSON object, as on every line of a trace", number)
            yield number, record
        self.cut_at = None if broken is None else broken[0]

    def _error(self, cause: str, line: int | None) -> InputError:
        return InputError(cause, file=self.path, place=f"line {line}")


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    made = as_object(pairs)
    if isinstance(made, RepeatedKey):
        raise ValidationError(f"the key {shown(made.key)} is given twice")
    return made


def _fault_in(event: dict[str, Any], latest: float) -> str | None:
    time: Any = event.get("t")
    if type(time) not in (int, float) or not 0 <= time <= MAX_SECONDS:
        is_header = "seed" in event and "event" not in event
        return "a second trace begins here" if is_header else 'an event needs its time, as "t"'
    if time < latest:
        return f"time goes back, from {latest:g} to {time:g}"
    if not isinstance(event.get("event"), str):
        return 'an event needs its kind, as "event"'
    if not isinstance(event.get("agent"), str | None):
        return '"agent" must be a name or null'
    return None
