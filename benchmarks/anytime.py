"""How soon `AnytimePlanner` has a plan, and how good it is after a second, in CPU time.

    python -m benchmarks.anytime [FOLDER]

FOLDER holds true-or-false problem files and an `expected.csv`, as for `benchmarks.speed`. Their
first plans are timed beside pyperplan's greedy search with FF, which must then be installed.
"""

import gc
import math
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import click

from benchmarks.frames.cases import distracted, gather, recipes, shop, visit
from benchmarks.speed.workloads import listed_in, read
from goap import (
    Action,
    AnytimePlanner,
    Goal,
    Need,
    Plan,
    Problem,
    at_least,
    load_problem,
)

SLICE = 0.002
WORTH_TIMING = 0.05  # pyperplan's seconds, below which a task is left out of the ratio
LONGER = 3  # times the seconds, for which a search goes on to give the best known cost


def craft(lamps: int, *, thirsty: bool = False) -> Problem:
    actions = list(recipes())
    actions.append(Action("draw", effects={"water": True}, cost=4, duration=4))
    actions.append(Action("drink", {"water": True}, {"water": False, "thirst": 0}, 2, duration=2))
    needs = [Need("thirst", rate=1, critical=45)] if thirsty else []
    return Problem({}, Goal("lit", {"lamp": at_least(lamps)}), actions, needs=needs)


KINDS: dict[str, Callable[[], Problem]] = {
    "visit 30": partial(visit, 30),
    "visit 100": partial(visit, 100),
    "gather 10 of 30": partial(gather, 10, 30),
    "gather 30 of 100": partial(gather, 30, 100),
    "craft 5": partial(craft, 5),
    "craft 25": partial(craft, 25),
    "craft 10, thirsty": partial(craft, 10, thirsty=True),
    "shop 40": partial(shop, 40),
    "distracted by 100": partial(distracted, 100),
}


class Run(NamedTuple):
    first_seconds: float
    first: Plan | None
    in_time: Plan | None
    last: Plan | None
    worst_slice: float


def run(problem: Problem, seconds: float, *, until_first: bool = False) -> Run:
    """A new planner's search, in slices, for `LONGER` times the `seconds` that count as in time."""
    gc.collect()
    began = now = process_time()
    search = AnytimePlanner(max_nodes=500_000).start(problem)
    first, in_time, first_seconds, worst = None, None, math.inf, 0.0
    while search.is_running and now - began < LONGER * seconds and not (until_first and first):
        search.run(seconds=SLICE / 10 if until_first else SLICE)
        before, now = now, process_time()
        worst = max(worst, now - before)
        if first is None and search.best:
            first, first_seconds = search.best, now - began
        if now - began <= seconds:
            in_time = search.best
    return Run(first_seconds, first, in_time, search.best, worst)


def pyperplan_seconds(document: dict[str, Any]) -> float:
    """For its relevance analysis, the heuristic's tables and the search, as ours includes these."""
    from pyperplan import grounding, search, task  # type: ignore[import-untyped]
    from pyperplan.heuristics.relaxation import hFFHeuristic  # type: ignore[import-untyped]

    def those(facts: dict[str, bool], value: bool = True) -> frozenset[str]:
        return frozenset(fact for fact in facts if facts[fact] is value)

    operators = [
        task.Operator(
            name, those(each.get("pre", {})), those(each["effects"]), those(each["effects"], False)
        )
        for name, each in document["actions"].items()
    ]
    goal = those(document["goal"])
    facts = grounding._collect_facts(operators) | goal  # noqa: SLF001
    gc.collect()
    began = process_time()
    relevant = grounding._relevance_analysis(operators, goal)  # noqa: SLF001
    problem = task.Task("task", facts, those(document["start"]) & facts, goal, relevant)
    search.greedy_best_first_search(problem, hFFHeuristic(problem))
    return process_time() - began


def compare_kinds(seconds: float) -> None:
    print("| Problem | First, ms | Its cost | In time | Bound | Best known | Worst slice, ms |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, make in KINDS.items():
        result = run(make(), seconds)
        plans = result.first, result.in_time, result.last
        first, last, known = (plan.cost if plan else math.inf for plan in plans)
        bound = result.in_time.bound if result.in_time else 0
        figures = 1000 * result.first_seconds, first, last, bound, known, 1000 * result.worst_slice
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


def compare_first_plans(folder: Path) -> None:
    print("| Task | Ours, ms | pyperplan, ms | Ratio |\n|---|--:|--:|--:|")
    timed = []
    for name, workload in listed_in(folder).items():
        ours = run(load_problem(workload.path), 20, until_first=True).first_seconds
        theirs = pyperplan_seconds(read(workload.path))
        print(f"| {name} | {1000 * ours:.1f} | {1000 * theirs:.1f} | {theirs / ours:.1f} |")
        if theirs >= WORTH_TIMING:
            timed.append((ours, theirs))
    if timed:
        ratios = [theirs / ours for ours, theirs in timed]
        in_all = sum(theirs for _, theirs in timed) / sum(ours for ours, _ in timed)
        print(
            f"\nOver the {len(timed)} that take pyperplan {1000 * WORTH_TIMING:.0f} ms or more:"
            f" {in_all:.1f} times as fast in all, {statistics.geometric_mean(ratios):.1f} by the"
            f" geometric mean, and {min(ratios):.1f} at the least."
        )


@click.command(help=__doc__)
@click.argument(
    "folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--seconds", default=1.0, help="For each generated problem. 0 skips them.")
def main(folder: Path | None, seconds: float) -> None:
    gc.disable()
    if seconds > 0:
        compare_kinds(seconds)
    if folder is not None:
        compare_first_plans(folder)


if __name__ == "__main__":
    main()
