"""Times, days and numbers, as people write them. A whole column settles what one cell cannot."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Literal

from goap import InputError
from shop_sim.config.days import WEEKDAYS, is_day_name
from shop_sim.config.units import DAY, HOUR, MINUTE

DateOrder = Literal["dmy", "mdy"]

_HALF = r"\s*(?:([ap])\.?m\.?)"
_TIME = re.compile(rf"(\d\d?)(?:[:.h](\d\d)(?::(\d\d(?:[.,]\d+)?))?|h)?{_HALF}?", re.IGNORECASE)
_TIMESTAMP = re.compile(
    rf"(.*?)[\s,T]*(?<![\d:])(\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)?{_HALF}?|{_HALF}))"
    r"\s*(?:Z|UTC|[-+–]\s*\d\d?:?(?:\d\d)?)?",  # a time zone, or the end of a range
    re.IGNORECASE,
)
_WEEKDAY = re.compile(
    r"(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b[.,\s]*", re.IGNORECASE
)
_DATE = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})\.?")
_SPELT = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%Y%m%d")
_SPELT_DATE = re.compile(
    r"\b\d\d?(st|nd|rd|th)?[ -][a-z]{3,9},?[ -](\d{4}|\d\d(?![-:.–]))\b"
    r"|\b[a-z]{3,9}\.? \d\d?(st|nd|rd|th)?,? \d{4}\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[£$€¥]?\+?(-?[\d.,]*\d(?:e[-+]?\d\d?)?)[£$€¥]?", re.IGNORECASE | re.ASCII)
_SERIAL_ZERO = datetime(1899, 12, 30)
_LONGEST = 60


def unexpected(text: str, expected: str) -> InputError:
    found = repr(text[:_LONGEST]) if text else "an empty cell"
    return InputError(f"expected {expected}, not {found}")


def time_of_day(text: str) -> float:
    """Seconds after midnight, up to 24:00."""
    if match := _TIME.fullmatch(re.sub(r"^(\d\d?)(\d\d)$", r"\1:\2", text)):  # or "0930"
        hour, minute = int(match[1]), int(match[2] or 0)
        second = float((match[3] or "0").replace(",", "."))
        is_valid = minute < 60 and second < 60 and (not match[4] or 1 <= hour <= 12)
        if match[4]:
            hour = hour % 12 + 12 * (match[4].lower() == "p")
        if is_valid and (seconds := hour * HOUR + minute * MINUTE + second) <= DAY:
            return seconds
    raise unexpected(text, "a time such as 09:30")


def end_time(text: str, start: float) -> float:
    """The end of a span from `start`, which is on the next day unless it is later."""
    end = time_of_day(text)
    if end < start < 13 * HOUR and re.fullmatch(r"[1-9]([:.]\d\d)?", text):
        fix = f"write {text}pm, or {text}am for the next morning"
        raise InputError(f"the time {text!r} is ambiguous; {fix}")
    return end + DAY * (end <= start)


def serial_time(text: str) -> datetime | None:
    """A spreadsheet's count of days, which is left when a date loses its format."""
    if not re.fullmatch(r"[3-5]\d{4}([.,]\d{1,20})?", text):
        return None
    return _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * DAY))


def split_timestamp(text: str) -> tuple[str, str] | None:
    """Its day, which may be empty, and its time of day."""
    if serial := serial_time(text):
        return str(serial.date()), str(serial.time())
    match = len(text) <= _LONGEST and _TIMESTAMP.fullmatch(text)
    return (match[1], match[2]) if match else None


def with_iso_dates(text: str) -> str:
    """Rewrite dates with a month's name, so that the text can be split at spaces and commas."""
    return _SPELT_DATE.sub(lambda found: str(_readings(found[0]).get("dmy", found[0])), text)


def is_day(text: str) -> bool:
    """Whether this is a date or a weekday."""
    return bool(_WEEKDAY.fullmatch(text) or _readings(text))


class Days:
    """Reads a column's days, as `shop_sim.config.days` names them."""

    def __init__(self, column: Iterable[str], order: DateOrder | None = None) -> None:
        self._readings = {text: _readings(text) for text in dict.fromkeys(column)}
        telling = (next(iter(each)) for each in self._readings.values() if len(each) == 1)
        self._order = order or next(telling, None)

    def __call__(self, text: str) -> str:
        if weekday := _WEEKDAY.fullmatch(text):
            return weekday[1].lower()
        if is_day_name(text):
            return text
        readings = self._readings[text] if text in self._readings else _readings(text)
        if self._order in readings:
            return str(readings[self._order])
        if self._order is not None and readings:
            first = "day" if self._order == "dmy" else "month"
            raise InputError(f"the dates here have the {first} first, so {text!r} is no date")
        match sorted(set(readings.values())):
            case [only]:
                return str(only)
            case [one, other]:
                raise InputError(
                    f"the date {text!r} is ambiguous: it may be {one} or {other}; write dates"
                    " like those, or pass --dates dmy or --dates mdy"
                )
        raise unexpected(text, f"a date such as 2018-02-01, or a weekday such as {WEEKDAYS[0]}")


def _readings(text: str) -> dict[DateOrder | None, date]:
    """The date under each order that makes one of it."""
    text = _WEEKDAY.sub("", text[:_LONGEST], count=1)
    text = re.sub(r"[\sT]+0?0:00(:00)?$", "", text)  # a spreadsheet may add midnight to a date
    if serial := serial_time(text):
        return {"dmy": serial.date(), "mdy": serial.date()}
    readings: dict[DateOrder | None, date] = {}
    if match := _DATE.fullmatch(text):
        a, b, c = int(match[1]), int(match[3]), int(match[4])
        year = c + 2000 if len(match[4]) == 2 else c
        if len(match[1]) == 4:
            day_first = month_first = a, b, c
        else:  # where dots are used, the day always comes first
            day_first, month_first = (year, b, a), (year, b, a) if match[2] == "." else (year, a, b)
        with suppress(ValueError):
            readings["dmy"] = date(*day_first)
        with suppress(ValueError):
            readings["mdy"] = date(*month_first)
        return {order: day for order, day in readings.items() if 1900 <= day.year < 3000}
    words = " ".join(re.split(r"[-,./\s]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)))
    for form in _SPELT if len(words) >= len("1 May 18") else ():
        with suppress(ValueError):
            day = datetime.strptime(words, form).date()
            return {"dmy": day, "mdy": day} if 1900 <= day.year < 3000 else {}
    return {}


def is_number(text: str) -> bool:
    return _digits(text) is not None


class Numbers:
    """Reads a column's numbers, with a point or a comma for the decimal mark."""

    def __init__(self, column: Iterable[str], delimiter: str) -> None:
        marks = (_decimal_mark(_digits(text) or "") for text in column)
        self._mark = next(filter(None, marks), "." if delimiter == "," else None)

    def __call__(self, text: str) -> float:
        digits = _digits(text)
        if digits is None:
            raise unexpected(text, "a number")
        if self._mark is None and re.search("[.,]", digits):
            whole = re.sub("[.,]", "", digits)
            cause = f"the number {text!r} is ambiguous; write {whole}, or {digits}0 for a fraction"
            raise InputError(cause)
        mark, group = (",", ".") if self._mark == "," else (".", ",")
        if not re.fullmatch(rf"-?(\d*|\d{{1,3}}([{group}]\d{{3}})+)([{mark}]\d+)?(e.*)?", digits):
            raise unexpected(text, f"a number with {mark!r} for its decimal mark, like the others")
        return float(digits.replace(group, "").replace(mark, "."))


def _digits(text: str) -> str | None:
    plain = re.sub(r"[\s'\u2019]", "", unicodedata.normalize("NFKC", text[: _LONGEST + 1]))
    match = len(text) <= _LONGEST and _NUMBER.fullmatch(plain)
    return match[1].lower() if match else None


def _decimal_mark(digits: str) -> str | None:
    """None if the number has no mark, or one that might as well divide thousands."""
    marks: list[str] = re.findall("[.,]", digits)
    if not marks or re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", digits):
        return None
    is_grouping = len(marks) > 1 and len(set(marks)) == 1
    return {".": ",", ",": "."}[marks[0]] if is_grouping else marks[-1]
