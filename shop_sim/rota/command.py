"""The `shop-sim rota` command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import click

from goap import InputError
from goap.cli import (
    PLANNERS,
    Command,
    FiniteFloat,
    Progress,
    WholeNumber,
    check_outputs,
    note,
    print_json,
)
from shop_sim.config.days import MAX_DAYS
from shop_sim.config.units import HOUR, MINUTE
from shop_sim.csv_files.cells import DateOrder
from shop_sim.csv_files.staffing import read_staff
from shop_sim.experiment.command import MAX_JOBS
from shop_sim.experiment.journal import Journal
from shop_sim.experiment.variants import DEFAULT_PLANNER, make_variants
from shop_sim.options import MAX_SCALE, ShopOptions
from shop_sim.rota.mip import import_highs
from shop_sim.rota.rules import DEFAULT_RUNS, ServiceLevel, ShiftRules

MAX_RUNS = 1_000
NO_ROTA = 1
"""The exit code when the input is sound, but no rota keeps the level."""

_LEVEL, _RULES = ServiceLevel(), ShiftRules()


def _hours_option(name: str, seconds: float, least: float, text: str) -> Callable[[Any], Any]:
    kind = FiniteFloat(least, 24)
    return click.option(name, type=kind, default=seconds / HOUR, metavar="HOURS", help=text)


@click.command("rota", cls=Command, context_settings={"show_default": True})
@click.option("--footfall", metavar="FILE.csv", help="A time and a count of customers in each row.")
@click.option("--day", metavar="DATE", help="One day of the footfall.")
@click.option("--days", type=WholeNumber(1, MAX_DAYS), metavar="N", help="Only its first days.")
@click.option("--scale", type=FiniteFloat(0, MAX_SCALE), metavar="F", help="Multiply its counts.")
@click.option(
    "--dates",
    type=click.Choice(get_args(DateOrder)),
    help="Whether a date such as 01/02/2018 has the day or the month first.",
)
@click.option("--shop", metavar="FILE", help="A shop of your own, in TOML or JSON.")
@click.option(
    "--staff",
    metavar="FILE.csv",
    help="Who can work: name,wage,roles,max_hours,available. By default, as many people as it"
    " takes, at the shop's wage.",
)
@click.option(
    "--p95-wait",
    type=FiniteFloat(0, 24 * HOUR, min_open=True),
    default=_LEVEL.p95_wait,
    metavar="SECONDS",
    help="On each day, 95% of those served queue no longer than this.",
)
@click.option(
    "--max-lost",
    type=FiniteFloat(0, 1),
    default=_LEVEL.max_lost,
    metavar="SHARE",
    help="The most of a day's customers who may leave with nothing: 0.02 is 2%.",
)
@_hours_option("--min-shift", _RULES.shortest, 0.25, "The shortest shift.")
@_hours_option("--max-shift", _RULES.longest, 0.25, "The longest shift, with its break.")
@_hours_option("--break-after", _RULES.break_after, 0.25, "A longer shift has an unpaid break.")
@click.option(
    "--break-minutes",
    type=WholeNumber(0, 240),
    default=round(_RULES.break_length / MINUTE),
    metavar="M",
    help="The length of that break.",
)
@_hours_option("--min-rest", _RULES.rest, 0, "The least time between a person's shifts.")
@click.option("--out", required=True, metavar="ROTA.csv", help="Where to write the rota.")
@click.option("--plot", metavar="FILE.png", help="Staff against need. By default, ROTA.png.")
@click.option("--json", is_flag=True, help="Print the results as JSON.")
@click.option(
    "--runs",
    type=WholeNumber(2, MAX_RUNS),
    default=DEFAULT_RUNS,
    metavar="N",
    help="Seeds for each check, and for the results.",
)
@click.option("--seed", type=click.INT, default=1, metavar="N", help="It decides all the seeds.")
@click.option(
    "--manager/--no-manager",
    default=None,
    help="Whether a manager hands out the jobs. By default, as the shop file says.",
)
@click.option(
    "--planner",
    type=click.Choice(list(PLANNERS), case_sensitive=False),
    default=DEFAULT_PLANNER,
    help="The planner to use.",
)
@click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="FILE.py",
    help="Add the actions, goals and objects of a Python file to every run. May be repeated.",
)
@click.option(
    "--journal",
    metavar="FILE",
    help="Finished runs are kept here, and are not run again. By default, ROTA.jsonl.",
)
@click.option(
    "--jobs",
    type=WholeNumber(1, MAX_JOBS),
    metavar="N",
    help="How many runs at a time. By default, one for each core.",
)
@click.option("--dask", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
def rota(
    *,
    footfall: str | None,
    day: str | None,
    days: int | None,
    scale: float | None,
    dates: DateOrder | None,
    shop: str | None,
    staff: str | None,
    p95_wait: float,
    max_lost: float,
    min_shift: float,
    max_shift: float,
    break_after: float,
    break_minutes: int,
    min_rest: float,
    out: str,
    plot: str | None,
    json: bool,
    runs: int,
    seed: int,
    manager: bool | None,
    planner: str,
    plugins: tuple[str, ...],
    journal: str | None,
    jobs: int | None,
    dask: str | None,
) -> None:
    """Find a cheap rota that keeps a level of service on each day.

    For example: shop-sim rota --footfall week.csv --staff staff.csv --out rota.csv
    """
    from shop_sim.experiment import executors  # a single day's run needs none of these
    from shop_sim.rota import causes, need, report, search, trials

    import_highs()
    level = ServiceLevel(p95_wait=p95_wait, max_lost=max_lost)
    rules = ShiftRules(
        shortest=min_shift * HOUR,
        longest=max_shift * HOUR,
        break_after=break_after * HOUR,
        break_length=break_minutes * MINUTE,
        rest=min_rest * HOUR,
    )
    chosen = ShopOptions(
        file=shop,
        minutes=None,
        employees=None,
        arrivals=None,
        manager=manager,
        days=days,
        footfall=footfall,
        day=day,
        scale=scale,
        dates=dates,
    )
    [variant] = make_variants(chosen.load(), {}, planner=planner, plugins=plugins)
    if variant.settings.footfall is None:
        raise click.UsageError("Missing option '--footfall'.")
    members = None if staff is None else read_staff(staff, dates=dates)
    check_outputs(out)
    plot, journal = plot or _beside(out, ".png"), journal or _beside(out, ".jsonl")
    if Path(plot).suffix.lower() != ".png":
        raise InputError("the name of a plot must end in .png", file=plot)
    check_outputs(out, plot, journal, inputs=[*chosen.files(), *plugins, *filter(None, [staff])])
    finished = Journal(journal)

    widest = len(variant.settings.timetable.open_days) * runs
    with executors.workers(jobs, dask, most=max(widest, need.RUNS_AT_ONCE)) as executor:
        simulator = trials.Simulator(
            executor,
            seed=seed,
            planner=planner,
            plugins=variant.plugins,
            journal=finished,
            stage=_progress,
        )
        try:
            solution = search.find_rota(
                variant.settings, simulator, staff=members, level=level, rules=rules, runs=runs
            )
        except KeyboardInterrupt:
            note(f"Finished runs are kept in {journal}, and the same command resumes.")
            raise
        except causes.NoRotaError as error:
            if json:
                print_json({"no_rota": error.as_data()})
            note(str(error))
            raise click.exceptions.Exit(NO_ROTA) from None
    if simulator.resumed:
        note(f"Took {simulator.resumed:,} of the {simulator.runs:,} runs from {journal}.")

    from shop_sim.rota.chart import write_chart  # matplotlib is slow to import

    write_chart(solution, plot)
    report.write_rota(solution.settings.rota, out)
    note(f"Wrote {out} and {plot}.")
    if json:
        print_json(report.as_data(solution))
    else:
        report.print_solution(solution)


def _beside(out: str, suffix: str) -> str:
    return str(Path(out).with_suffix(suffix))


@contextmanager
def _progress(title: str, runs: int) -> Iterator[Callable[[int], object]]:
    with Progress(title, total=runs) as progress:
        yield lambda finished: progress.update(finished, f"{finished:,} of {runs:,} runs")
