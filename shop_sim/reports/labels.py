"""The words and figures that the text and the page share."""

from collections.abc import Mapping, Sequence
from typing import Any

from shop_sim.config.days import Calendar, as_date
from shop_sim.config.units import DAY, MINUTE

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SERVICE = {
    "Arrived": "{arrived:,}",
    "Served": "{served:,}",
    "Lost": "{lost:,}",
    "Mean wait": "{mean_wait:.0f} s",
    "95% within": "{p95_wait:.0f} s",
}
HOUR_FIGURES = {**_SERVICE, "Staff": "{staff:.1f}"}
DAY_FIGURES = {**_SERVICE, "Wages": "{wages:,.2f}", "Profit": "{profit:,.2f}"}
"""Each heading, with the format of its figure in a row of the report."""


def cells(row: Mapping[str, Any], figures: Mapping[str, str]) -> Sequence[str]:
    return [figure.format_map(row) for figure in figures.values()]


def day_label(day: str) -> str:
    """From a report's "2018-02-01" or "3", "Thu 1 Feb" or "Wed, day 3"."""
    if date := as_date(day):
        return f"{Calendar(date).weekday(0).title()} {date.day} {_MONTHS[date.month - 1]}"
    return f"{Calendar().weekday(int(day) - 1).title()}, day {day}"


def is_several_days(report: Mapping[str, Any]) -> bool:
    """A night's trade has two dates, but reads best as one day."""
    return len(report["days"]) > 1 and bool(report["minutes"] * MINUTE > DAY)


def length_text(report: Mapping[str, Any]) -> str:
    if is_several_days(report):
        return f"{len(report['days'])} days"
    hours, minutes = divmod(round(report["minutes"]), 60)
    return f"{hours} h {minutes:02} min"


def dates_text(report: Mapping[str, Any]) -> str:
    """Empty if the days have no dates."""
    dates = [row["day"] for row in report["days"] if as_date(row["day"])]
    return " to ".join(dict.fromkeys(dates[:1] + dates[-1:]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
