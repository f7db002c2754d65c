"""Time, length and turns of every pathfinder beside its peers: `python -m benchmarks.paths FOLDER`.

The folder holds NAME.map files, each with a NAME.csv of queries: sx, sy, gx, gy, shortest.
"""

from __future__ import annotations

import csv
import gc
import sys
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from pathlib import Path
from random import Random
from statistics import fmean, geometric_mean
from time import perf_counter, thread_time

import click
from attrs import frozen

from benchmarks.legality import is_legal, is_legal_by_centres
from benchmarks.path_peers import Search, installed_peers
from goap.errors import InputError
from goap.grid import ALGORITHMS, Cell, Grid, find_path
from goap.grid.geometry import Corner, length_of, turning_points
from goap.grid.pathfinders import DEFAULT_ALGORITHM
from goap.grid.regions import Regions
from goap.text import read_text

WARM_UP = 30

# Time that the thread spends waiting for a core is left out, where the clock is fine enough.
_clock = perf_counter if sys.platform == "win32" else thread_time


@frozen
class Query:
    start: Corner
    goal: Corner
    shortest: float


@frozen
class Score:
    """Times are geometric means, in seconds, over the queries that follow the warm-up."""

    warm: float
    cold: float | None
    length: float
    turns: float
    illegal: int


def read_queries(file: Path, grid: Grid) -> list[Query]:
    """Shuffled, since such files often run from short to long."""
    rows = csv.DictReader(read_text(file).splitlines())
    queries, regions = [], Regions(grid)
    for row in rows:
        refuse = partial(InputError, file=file, place=f"line {rows.line_num}")
        try:
            sx, sy, gx, gy = (int(row[column]) for column in ("sx", "sy", "gx", "gy"))
            shortest = float(row["shortest"])
        except (KeyError, TypeError, ValueError):
            raise refuse("expected numbers under sx, sy, gx, gy and shortest") from None
        start, goal = (sx, sy), (gx, gy)
        if (
            grid.is_blocked(*start)
            or grid.is_blocked(*goal)
            or regions.of(start) != regions.of(goal)
        ):
            raise refuse(f"{start} and {goal} must be open cells with a way between them")
        if 0 < shortest < inf:
            queries.append(Query(start, goal, shortest))
    if len(queries) <= WARM_UP:
        raise InputError(f"more than {WARM_UP} queries are needed, not {len(queries)}", file=file)
    Random(0).shuffle(queries)
    return queries


def ours(algorithm: str, smooth: bool, grid: Grid) -> Search:
    def search(start: Cell, goal: Cell) -> Sequence[Corner]:
        path = find_path(grid, start, goal, algorithm=algorithm, smooth=smooth)
        return path.points if path else ()

    return search


def timed(search: Search, query: Query) -> tuple[float, list[Corner]]:
    began = _clock()
    points = search(query.start, query.goal)
    seconds = _clock() - began
    return max(seconds, 1e-7), turning_points((x, y) for x, y in points)


def measure(
    name: str, prepare: Callable[[Grid], Search], file: Path, queries: list[Query]
) -> Score:
    cold = name == DEFAULT_ALGORITHM
    legal = is_legal if name in ALGORITHMS else is_legal_by_centres
    grid = Grid.load(file)
    search = prepare(grid)
    gc.collect()  # nobody pays for the rubbish that another left
    times, paths = zip(*(timed(search, query) for query in queries), strict=True)
    answers = list(zip(queries, paths, strict=True))
    unseen = queries[WARM_UP:] if cold else []
    cold_times = [timed(prepare(Grid.load(file)), query)[0] for query in unseen]
    return Score(
        warm=geometric_mean(times[WARM_UP:]),
        cold=geometric_mean(cold_times) if cold else None,
        length=fmean(length_of(path) / query.shortest for query, path in answers),
        turns=fmean(max(len(path) - 2, 0) for path in paths),
        illegal=sum(
            path[:1] + path[-1:] != [query.start, query.goal] or not legal(grid, path)
            for query, path in answers
        ),
    )


def overall(scores: list[Score]) -> Score:
    colds = [score.cold for score in scores if score.cold]
    return Score(
        warm=geometric_mean(score.warm for score in scores),
        cold=geometric_mean(colds) if colds else None,
        length=fmean(score.length for score in scores),
        turns=fmean(score.turns for score in scores),
        illegal=sum(score.illegal for score in scores),
    )


def show(title: str, scores: dict[str, Score]) -> None:
    print(f"{title:20}   warm ms  x networkx   cold ms  x networkx   length  turns  illegal")
    peer = scores["networkx"].warm
    for name, score in scores.items():
        cold = f"{score.cold * 1e3:9.2f} {peer / score.cold:11.2f}" if score.cold else ""
        print(
            f"  {name:18} {score.warm * 1e3:9.2f} {peer / score.warm:11.2f} {cold:21}"
            f" {score.length:8.4f} {score.turns:6.1f} {score.illegal:8}"
        )
    print(flush=True)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--smooth/--no-smooth", default=True, help="Whether our paths are smoothed.")
def main(folder: Path, smooth: bool) -> None:
    try:
        maps = {
            file: read_queries(file.with_suffix(".csv"), Grid.load(file))
            for file in sorted(folder.glob("*.map"))
        }
        if not maps:
            raise InputError("there are no .map files here", file=folder)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)

    entrants = {name: partial(ours, name, smooth) for name in ALGORITHMS} | installed_peers()
    results = []
    for file, queries in maps.items():
        scores = {name: measure(name, prepare, file, queries) for name, prepare in entrants.items()}
        show(file.stem, scores)
        results.append(scores)
    totals = {name: overall([scores[name] for scores in results]) for name in entrants}
    show("all maps", totals)
    gain = totals["networkx"].warm / totals[DEFAULT_ALGORITHM].warm
    print(f"{DEFAULT_ALGORITHM} is {gain:.1f} times as fast as networkx after {WARM_UP} queries.")
    if any(totals[name].illegal for name in ALGORITHMS):
        sys.exit("Some of our paths are illegal.")


if __name__ == "__main__":
    main()
