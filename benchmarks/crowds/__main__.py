"""Ten times the agents, and ten times the hours, in each demo: `python -m benchmarks.crowds`.

The runs of a row take turns, each in a process of its own. Times are CPU time.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from statistics import fmean

import click

from benchmarks.crowds.demos import DEMOS, Demo
from benchmarks.crowds.measuring import Pace, age, pace
from benchmarks.crowds.shops import MOST_PEOPLE
from benchmarks.crowds.turns import in_turns
from goap.cli import Command, WholeNumber
from goap.cli.demo import GC_THRESHOLD

MOST_RATIO = 12
AGENT_COLUMNS = (
    *("Demo", "Mean agents", "Simulated, s", "CPU, s", "Ratio", "Collecting"),
    *("Median update, ms", "99th percentile, ms", "Worst, ms", "Real time", "Drawing, ms"),
)
HOUR_COLUMNS = (
    *("Demo", "Mean agents", "Hours", "CPU, s", "Ratio"),
    "Thousands of memory blocks, after each tenth",
)


def agent_rows(name: str, demo: Demo, agents: int, seeds: int, draw: bool) -> Iterator[list[str]]:
    runs = [partial(pace, demo, agents, seed, draw=draw and not seed) for seed in range(seeds)]
    *few, many = in_turns([*runs, partial(pace, demo, 10 * agents, 0, draw=draw)])
    yield _pace_row(name, demo, few, "")
    yield _pace_row(name, demo, [many], _ratio(many.stretch.cpu, fmean(r.stretch.cpu for r in few)))


def _pace_row(name: str, demo: Demo, runs: Sequence[Pace], ratio: str) -> list[str]:
    load, drawing = fmean(run.load for run in runs), runs[0].drawing
    return [
        name,
        f"{fmean(run.stretch.agents for run in runs):,.0f}",
        f"{demo.span:g}",
        f"{fmean(run.stretch.cpu for run in runs):.2f}",
        ratio,
        f"{fmean(run.stretch.collecting for run in runs):.0%}",
        f"{fmean(run.median for run in runs) * 1000:.3f}",
        f"{fmean(run.p99 for run in runs) * 1000:.1f}",
        f"{max(run.worst for run in runs) * 1000:.0f}",
        f"{'keeps up' if load <= 1 else 'falls behind'}, on {load:.1%} of a core",
        "not drawn" if drawing is None else f"{drawing * 1000:.0f}",
    ]


def hour_row(name: str, demo: Demo, seeds: int) -> list[str]:
    runs = [partial(age, demo, 1, seed) for seed in range(seeds)]
    *short, long = in_turns([*runs, partial(age, demo, 10, 0)])
    cpu, hours = fmean(run.stretch.cpu for run in short), demo.long_run_span / 3600
    return [
        name,
        f"{fmean(run.stretch.agents for run in short):,.0f} → {long.stretch.agents:,.0f}",
        f"{hours:.3g} → {10 * hours:.3g}",
        f"{cpu:.2f} → {long.stretch.cpu:.2f}",
        _ratio(long.stretch.cpu, cpu),
        " ".join(f"{blocks / 1000:.0f}" for blocks in long.blocks),
    ]


def _ratio(longer: float, shorter: float) -> str:
    if not shorter:
        return "too quick to time"
    return f"{longer / shorter:.1f}×{'' if longer <= MOST_RATIO * shorter else ', missed'}"


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def _scaled(demo: Demo, percent: int) -> Demo:
    times = ("warm_up", "span", "long_run_span")
    return demo._replace(**{time: getattr(demo, time) * percent / 100 for time in times})


@click.command(cls=Command, help=__doc__)
@click.option(
    "--demo", "names", type=click.Choice(list(DEMOS)), multiple=True, help="Default: all."
)
@click.option("--only", type=click.Choice(["agents", "hours"]), help="One of the two tables.")
@click.option(
    "--agents", type=WholeNumber(1, MOST_PEOPLE // 10), default=100, help="The smaller crowd."
)
@click.option("--seeds", type=WholeNumber(1), default=10, help="Runs of the smaller size.")
@click.option("--length", type=WholeNumber(1, 2000), default=100, help="Of every run, in percent.")
@click.option("--draw/--no-draw", default=True, help="Time the drawing too.")
@click.option(
    "--gc-threshold", type=WholeNumber(1), default=GC_THRESHOLD, help="For `gc.set_threshold`."
)
def main(
    names: tuple[str, ...],
    only: str | None,
    agents: int,
    seeds: int,
    length: int,
    draw: bool,
    gc_threshold: int,
) -> None:
    demos = [(name, _scaled(DEMOS[name], length)) for name in names or DEMOS]
    demos = [(name, demo._replace(gc_threshold=gc_threshold)) for name, demo in demos]
    if only != "hours":
        rows = (row for demo in demos for row in agent_rows(*demo, agents, seeds, draw))
        _print_table(AGENT_COLUMNS, rows)
    if only != "agents":
        _print_table(HOUR_COLUMNS, (hour_row(*demo, seeds) for demo in demos))


if __name__ == "__main__":
    main()
