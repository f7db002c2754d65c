"""An experiment's results for the terminal, as JSON and as CSV."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import attrs
from rich.table import Table

from goap.cli import console, printable
from shop_sim.experiment.runs import Outcome
from shop_sim.experiment.summary import MEASURES, Estimate, Measure, Summary
from shop_sim.reports.hours import HOUR_COLUMNS
from shop_sim.reports.spreadsheet import csv_output


def print_summaries(summaries: Sequence[Summary], seeds: Sequence[int]) -> None:
    screen = console()
    if len(seeds) == 1:
        screen.print(f"One run of each variant (seed {seeds[0]}), which gives no intervals")
    else:
        screen.print(f"Means of {len(seeds)} runs (seeds {seeds[0]} to {seeds[-1]}) ± 95% interval")
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(overflow="fold")
    for justify in ("right", "left", "right", "left"):
        table.add_column(justify=justify, no_wrap=True)
    is_comparison = len(summaries) > 1
    for measure in MEASURES:
        table.add_row()
        table.add_row(measure.title, "mean", "", "difference" * is_comparison, style="bold")
        for summary in summaries:
            cells = _cells(summary.means[measure.key], measure)
            if difference := summary.differences.get(measure.key):
                cells += _cells(difference, measure, sign="+")
                cells[-1] += " *" * difference.is_clear_of_zero
            table.add_row(f"  {printable(summary.variant.name)}", *cells)
    screen.print(table)
    if is_comparison:
        first = printable(summaries[0].variant.name)
        screen.print(f"\nDifferences are from {first}, paired by seed; * is clear of zero.")


def _cells(estimate: Estimate, measure: Measure, *, sign: str = "") -> list[str]:
    style = f"z,.{measure.decimals}f"
    margin = "" if estimate.margin is None else f"± {estimate.margin:{style}}"
    return [f"{estimate.mean:{sign}{style}}", margin]


def as_data(summaries: Sequence[Summary], seeds: Sequence[int]) -> dict[str, Any]:
    variants = [
        {
            "name": summary.variant.name,
            "choices": dict(summary.variant.choices),
            **attrs.asdict(summary, filter=attrs.filters.exclude("variant")),
        }
        for summary in summaries
    ]
    return {"seeds": list(seeds), "variants": variants}


def write_csv(outcomes: Sequence[Outcome], path: str | PathLike[str]) -> None:
    """A row for each run: the variant's choices, then the single figures of its report."""
    rows = [_row(outcome, report) for outcome in outcomes for report in outcome.reports]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with csv_output(path, mark_ascii=False) as write_row:
        write_row(columns)
        for row in rows:
            write_row(map(row.get, columns))


def write_hours(outcomes: Sequence[Outcome], path: str | PathLike[str]) -> None:
    with csv_output(path) as write_row:
        write_row([*outcomes[0].variant.choices, "seed", *HOUR_COLUMNS])
        for outcome in outcomes:
            for report in outcome.reports:
                run = [*outcome.variant.choices.values(), report["seed"]]
                for hour in report["hours"]:
                    write_row([*run, *(hour[column] for column in HOUR_COLUMNS)])


def _row(outcome: Outcome, report: Mapping[str, Any]) -> dict[str, object]:
    figures = {
        "minutes_run" if key == "minutes" else key: value
        for key, value in report.items()
        if not isinstance(value, dict | list)
    }
    choices = outcome.variant.choices
    return {**choices, **{key: value for key, value in figures.items() if key not in choices}}
