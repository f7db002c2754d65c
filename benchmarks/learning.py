"""Whether survivors who must find out what things do come to less harm as a run goes on.

python -m benchmarks.learning [--seeds 100] [--first-seed 1000] [--planner needs|astar]

Each seed makes a world, which two teams play in turn. Harm is all health lost, from any cause.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Sequence
from itertools import product
from random import Random
from statistics import fmean, quantiles
from typing import Any, NamedTuple

from goap import AStarPlanner, NeedsPlanner
from goap.files import structure
from survival_sim.config.scenario import Scenario
from survival_sim.simulation import MAX_NODES, Survival

PLANNERS = {"needs": NeedsPlanner, "astar": AStarPlanner}
TEAMS = {
    "learners": "are told nothing, and remember what they try",
    "forgetful": "the control: the same, but they forget it all every minute",
}
TARGET = 0.5
"""The most that the learners' harm in the second half may be, as a share of that in the first."""
SECONDS, FORGETS_AFTER = 400, 60
WIDTH, HEIGHT, SURVIVORS, OF_EACH_KIND = 24, 16, 2, 2
_RESAMPLES = 2_000


def scenario_for(seed: int) -> Scenario:
    """Of four foods and three drinks, all but one of each are harmful. They look alike."""
    random = Random(seed)
    kinds: dict[str, Any] = {}
    for sort, need, count in (("food", "hunger", 4), ("drink", "thirst", 3)):
        harmless = random.randrange(count)
        for number in range(count):
            kinds[f"{sort}_{'abcd'[number]}"] = {
                "kind": sort,
                "known": False,
                "benefits": {need: random.randint(40, 80)},
                "harms": {"health": 0 if number == harmless else random.randint(15, 60)},
            }
    names = [*kinds] * OF_EACH_KIND
    cells = random.sample([*product(range(WIDTH), range(HEIGHT))], len(names) + SURVIVORS)
    data = {
        "seconds": SECONDS,
        "map": "\n".join(["." * WIDTH] * HEIGHT),
        "kinds": kinds,
        "objects": [{"kind": name, "position": [*cells.pop()]} for name in names],
        "agents": [
            {"name": f"survivor {number}", "position": [*cell]} for number, cell in enumerate(cells)
        ],
    }
    return structure(data, Scenario)


class Run(NamedTuple):
    """The harm is for one survivor."""

    first: float
    second: float
    deaths: int


def play(seed: int, team: str, planner: str = "needs") -> Run:
    scenario = scenario_for(seed)
    sim = Survival(scenario, seed=seed, planner=PLANNERS[planner](max_nodes=MAX_NODES))
    harm = [0.0, 0.0]
    health = [each.facts["health"] for each in sim.survivors]
    # Mending comes once a second, so it hides at most a quarter of a point of any harm.
    for second in range(SECONDS):
        sim.update(1)
        before, health = health, [each.facts["health"] for each in sim.survivors]
        lost = sum(max(0, old - new) for old, new in zip(before, health, strict=True))
        harm[2 * second // SECONDS] += lost / SURVIVORS
        if team == "forgetful" and (second + 1) % FORGETS_AFTER == 0:
            forget_kinds(sim)
    return Run(harm[0], harm[1], sum(not each.alive for each in sim.survivors))


def forget_kinds(sim: Survival) -> None:
    """They still remember where things are."""
    for survivor in sim.survivors:
        survivor.knowledge.learned.clear()
        for tag in ("food", "drink") if survivor.alive else ():
            for place in survivor.memory[tag]:
                survivor.memory.forget(place)
                survivor.memory.notice(place.subject)


class Figure(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        digits = 2 if self.high < 2 else 1
        return "{:.{d}f} ({:.{d}f} to {:.{d}f})".format(*self, d=digits)


def figures(runs: Sequence[Run]) -> list[Figure]:
    """The mean harm in each half, and their ratio. The intervals are from a bootstrap of seeds."""
    random = Random(0)
    resampled = [_statistics(random.choices(runs, k=len(runs))) for _ in range(_RESAMPLES)]
    cuts = [quantiles(values, n=40) for values in zip(*resampled, strict=True)]
    return [Figure(v, cut[0], cut[-1]) for v, cut in zip(_statistics(runs), cuts, strict=True)]


def _statistics(runs: Sequence[Run]) -> tuple[float, float, float]:
    first, second = fmean(run.first for run in runs), fmean(run.second for run in runs)
    return first, second, second / max(first, sys.float_info.epsilon)


def main(arguments: Sequence[str] | None = None) -> int:
    """Fails unless the learners' whole interval meets the target, and none of the control's."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1000)  # costs were chosen on 0 to 9
    parser.add_argument("--planner", choices=PLANNERS, default="needs")
    options = parser.parse_args(arguments)
    if options.seeds < 1:
        parser.error("--seeds must be 1 or more")
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    started, ratios = time.process_time(), {}
    print(f"Health lost by a survivor, over {options.seeds} seeds, with 95% intervals")
    print(f"{'':10}{'first half':>24}{'second half':>24}{'second / first':>24}{'deaths':>8}")
    for team in TEAMS:
        runs = [play(seed, team, options.planner) for seed in seeds]
        row, deaths = figures(runs), sum(run.deaths for run in runs)
        ratios[team] = row[-1]
        print(f"{team:10}" + "".join(f"{each!s:>24}" for each in row) + f"{deaths:8}", flush=True)
    print(*(f"{team}: {meaning}" for team, meaning in TEAMS.items()), sep="\n")
    is_met = ratios["learners"].high <= TARGET < ratios["forgetful"].low
    verdict = "met" if is_met else "MISSED"
    print(f"Target of {TARGET}: {verdict}, in {time.process_time() - started:.0f} s of CPU")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
