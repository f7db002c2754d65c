"""A rota as a CSV file, and its results for the terminal and as JSON."""

from collections import Counter
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

import attrs
from rich.table import Table

from goap.cli import console, printable
from shop_sim.config.shifts import Shift
from shop_sim.config.units import DAY, HOUR, clock_text
from shop_sim.csv_files.staffing import ROTA_HEADINGS
from shop_sim.experiment.summary import estimate
from shop_sim.reports.spreadsheet import Name, csv_output
from shop_sim.rota.results import DayResult
from shop_sim.rota.rules import SLOT
from shop_sim.rota.search import Solution
from shop_sim.rota.slots import heads

_FIGURES = ("wages", "arrived", "served", "lost", "lost_share", "mean_wait", "p95_wait")
_COLUMNS: dict[str, tuple[str, Callable[[float], str]]] = {
    "wages": ("Wages", "{:,.2f}".format),
    "mean_wait": ("Mean wait", "{:,.0f}".format),
    "p95_wait": ("p95 wait", "{:,.0f}".format),
    "lost_share": ("Lost %", lambda share: f"{share * 100:.1f}"),
}


def write_rota(shifts: Sequence[Shift], path: str | PathLike[str]) -> None:
    with csv_output(path, mark_ascii=False) as write_row:
        write_row(ROTA_HEADINGS)
        for shift in shifts:
            write_row(_shift_row(shift).values())


def _shift_row(shift: Shift) -> dict[str, object]:
    times = (shift.start, shift.end, shift.break_start, shift.break_end)
    clock = [None if time is None else clock_text(time) for time in times]
    cells = (Name(shift.name), shift.day, *clock, shift.wage, " ".join(shift.roles))
    return dict(zip(ROTA_HEADINGS, cells, strict=True))


def as_data(solution: Solution) -> dict[str, Any]:
    """Each estimate is a mean over the seeds, and the margin of its 95% interval."""
    shifts, timetable = solution.settings.rota, solution.settings.timetable
    paid = Counter[int]()
    for duty in timetable.duties:
        away = duty.pause.end - duty.pause.start if duty.pause else 0
        paid[duty.day] += round(duty.end - duty.start - away)
    days = [
        {
            "day": timetable.calendar.name(day),
            "paid_hours": round(paid[day] / HOUR, 2),
            **_estimates(solution.results[day]),
            "runs_kept": sum(each.keeps(solution.level) for each in solution.results[day]),
        }
        for day in timetable.open_days
    ]
    runs = list(zip(*solution.results.values(), strict=True))
    return {
        "level": attrs.asdict(solution.level),
        "seeds": list(solution.seeds),
        "people": len({shift.name for shift in shifts}),
        "paid_hours": round(paid.total() / HOUR, 2),
        **{
            key: _estimate([sum(getattr(day, key) for day in run) for run in runs])
            for key in ("wages", "arrived", "served", "lost")
        },
        "days": days,
        "hours": _hours(solution),
        "shifts": list(map(_shift_row, shifts)),
    }


def _estimates(results: Sequence[DayResult]) -> dict[str, object]:
    return {key: _estimate([getattr(each, key) for each in results]) for key in _FIGURES}


def _estimate(sample: Sequence[float]) -> dict[str, float]:
    found = estimate(sample)
    return {"mean": round(found.mean, 4), "margin": round(found.margin or 0, 4)}


def _hours(solution: Solution) -> list[dict[str, object]]:
    need, staff = heads(solution.need), heads(solution.present)
    name = solution.settings.timetable.calendar.name
    return [
        {
            "day": name(hour // DAY),
            "time": clock_text(hour),
            "need": sum(need[slot] for slot in slots) / len(slots),
            "staff": sum(staff[slot] for slot in slots) / len(slots),
        }
        for hour in sorted({slot // HOUR * HOUR for slot in (*need, *staff)})
        for slots in [range(hour, hour + HOUR, SLOT)]
    ]


def print_solution(solution: Solution) -> None:
    data, level, screen = as_data(solution), solution.level, console()
    shifts, people, seeds = len(data["shifts"]), data["people"], solution.seeds
    who = "1 person" if people == 1 else f"{people:,} people"
    screen.print(
        f"{shifts:,} shift{'s' * (shifts != 1)} for {who}:"
        f" {data['paid_hours']:,g} paid hours, and wages of {_text(data['wages'], 'wages')}"
    )
    screen.print(
        f"The level for each day is a p95 wait of at most {level.p95_wait:g} s,"
        f" and at most {level.max_lost * 100:g}% lost.\n"
    )
    table = Table(box=None, pad_edge=False)
    table.add_column("Day", no_wrap=True)
    for title in ("Hours", *(title for title, _ in _COLUMNS.values()), "Kept"):
        table.add_column(title, justify="right")
    for day in data["days"]:
        figures = (_text(day[key], key) for key in _COLUMNS)
        kept = f"{day['runs_kept']} of {len(seeds)}"
        table.add_row(printable(day["day"]), f"{day['paid_hours']:g}", *figures, kept)
    screen.print(table)
    screen.print(
        f"\nMeans of {len(seeds)} runs ± 95% interval, with waits in seconds.\n"
        f"Their seeds, {seeds[0]} to {seeds[-1]}, had no part in choosing the shifts."
    )


def _text(found: dict[str, float], key: str) -> str:
    style = _COLUMNS[key][1]
    return f"{style(found['mean'])} ± {style(found['margin'])}"
