"""The `shop-sim experiment` command."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import attrs
import click

from goap import InputError
from goap.cli import PLANNERS, Command, Progress, WholeNumber, check_outputs, note, print_json
from shop_sim.experiment.journal import Journal
from shop_sim.experiment.runs import Outcome, run_experiment
from shop_sim.experiment.summary import keys_without_effect, summarise
from shop_sim.experiment.variants import (
    DEFAULT_PLANNER,
    FILE_KEYS,
    Variant,
    make_variants,
    parse_vary,
)
from shop_sim.options import ShopOptions, shop_options

MAX_RUNS = 50_000
MAX_JOBS = 1024


@click.command("experiment", cls=Command, context_settings={"show_default": True})
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY=a,b,c",
    help="Values to compare, for employees, arrivals, minutes, days, scale, planner, manager, rota,"
    " plugin, map_file or any setting of the shop file, such as staff.wage. A rota or a plugin may"
    " be none. Repeat it to try every combination.",
)
@click.option(
    "--runs", type=WholeNumber(1, MAX_RUNS), default=10, metavar="N", help="Runs of each variant."
)
@shop_options
@click.option("--seed", type=click.INT, default=1, metavar="N", help="The first of the seeds.")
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
@click.option("--json", is_flag=True, help="Print the results as JSON.")
@click.option("--csv", default="experiment.csv", metavar="FILE", help="A row for each run.")
@click.option("--hours", metavar="FILE.csv", help="A row for each hour of each run.")
@click.option("--plot", default="experiment.png", metavar="FILE.png", help="The results, drawn.")
@click.option(
    "--journal",
    default="experiment.jsonl",
    metavar="FILE",
    help="Finished runs are kept here, and are not run again.",
)
@click.option(
    "--jobs",
    type=WholeNumber(1, MAX_JOBS),
    metavar="N",
    help="How many runs at a time. By default, one for each core.",
)
@click.option("--dask", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
def experiment(
    *,
    vary: tuple[str, ...],
    runs: int,
    chosen: ShopOptions,
    seed: int,
    planner: str,
    plugins: tuple[str, ...],
    json: bool,
    csv: str,
    hours: str | None,
    plot: str,
    journal: str,
    jobs: int | None,
    dask: str | None,
) -> None:
    """Compare variants of a shop, each run on the same seeds.

    For example: shop-sim experiment --vary employees=3,4,5 --minutes 60 --runs 10
    """
    from shop_sim.experiment import executors, tables  # a single day's run needs neither

    values = parse_vary(vary)
    # A footfall that is cut short or scaled for each variant must start whole.
    chosen = attrs.evolve(chosen, **dict.fromkeys({"days", "minutes", "scale"} & set(values)))
    variants = make_variants(
        chosen.load(), values, planner=planner, plugins=plugins, dates=chosen.dates
    )
    total = runs * len(variants)
    if total > MAX_RUNS:
        raise InputError(f"an experiment has at most {MAX_RUNS:,} runs in all, not {total:,}")
    if Path(plot).suffix.lower() != ".png":
        raise InputError("the name of a plot must end in .png", file=plot)
    varied_files = [file for key in FILE_KEYS for file in values.get(key, ())]
    check_outputs(journal, csv, hours, plot, inputs=[*chosen.files(), *plugins, *varied_files])
    has_runs = bool(Journal(journal).reports)  # another file is refused before any worker starts
    _try_plugins(variants, seed)

    seeds = range(seed, seed + runs)
    with executors.workers(jobs, dask, most=total) as executor:
        outcomes = _run_with_progress(variants, seeds, executor, journal, has_runs)

    from shop_sim.experiment.plot import write_plot  # matplotlib is slow to import

    summaries = summarise(outcomes)
    tables.write_csv(outcomes, csv)
    write_plot(summaries, runs, plot)
    if hours is not None:
        tables.write_hours(outcomes, hours)
    note(f"Wrote {csv if hours is None else f'{csv}, {hours}'} and {plot}.")
    if json:
        print_json(tables.as_data(summaries, seeds))
    else:
        tables.print_summaries(summaries, seeds)
    for key in keys_without_effect(outcomes):
        note(f"Varying {key} changed nothing in any run{_likely_cause(key, variants)}.")


def _try_plugins(variants: Sequence[Variant], seed: int) -> None:
    """Set each shop up once, so that a plugin that does not fit it is refused before any run."""
    for variant in variants:
        if variant.plugins:
            with redirect_stdout(StringIO()), variant.shop(seed):
                pass


def _likely_cause(key: str, variants: Sequence[Variant]) -> str:
    managed = {variant.settings.manager.on for variant in variants}
    if managed == {True} and key.startswith(("thresholds.", "priorities.")):
        return "; the manager is in charge, so try --no-manager"
    if managed == {False} and key.startswith("manager."):
        return "; there is no manager, so try --manager"
    return ""


def _run_with_progress(
    variants: Sequence[Variant],
    seeds: Sequence[int],
    executor: Executor,
    journal: str,
    has_runs: bool,
) -> list[Outcome]:
    total = len(variants) * len(seeds)
    counts: list[int] = []

    def show(finished: int) -> None:
        counts.append(finished)
        progress.update(finished, f"{finished:,} of {total:,} runs")

    try:
        with Progress("Running", total=total) as progress:
            outcomes = run_experiment(
                variants, seeds, executor=executor, journal=journal, on_progress=show
            )
    except KeyboardInterrupt:
        note(f"Finished runs are kept in {journal}, and the same command resumes.")
        raise
    if counts[0]:
        note(f"Took {counts[0]:,} of the {total:,} runs from {journal}.")
    elif has_runs:
        note(f"Took no runs from {journal}: they are of other settings, seeds, plugins or code.")
    return outcomes
