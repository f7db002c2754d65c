"""Measures one case with whichever version is on the path, and prints the figures as JSON.

It is run as a script, so that it does not import this version's `benchmarks` package. It works
for a moment for each line that it reads, and then prints a line, which is empty until it has done.
"""

import gc
import json
import runpy
import sys
from functools import partial
from pathlib import Path
from time import process_time

import attrs

from goap import AStarPlanner, NeedsPlanner

SLICE, TIMEOUT, FRAME = 0.002, 0.05, 1 / 60
GC_THRESHOLD = 20_000  # as the demos' commands set it
ISLAND = str(Path(__file__).with_name("island.toml"))  # the same for both versions


def timed(call, *args, **options):
    began = process_time()
    result = call(*args, **options)
    return process_time() - began, result


def updated(game, frames):
    times = []
    for frame in range(frames):
        if frame % 10 == 0:
            yield
        times.append(timed(game.update, FRAME)[0])
    return times


def played(demo, seconds_a_turn):
    took = 0
    while not demo.is_over:
        yield
        took += timed(demo.update, seconds_a_turn)[0]
    return took


def percentile_99(times):
    return sorted(times)[len(times) * 99 // 100]


def search(make, most_seconds):
    yield
    gc.disable()
    problem = make()
    took, running = timed(AStarPlanner().start, problem)
    slices, result = [took], None
    while result is None and sum(slices) < most_seconds:
        took, result = timed(running.run, seconds=SLICE)
        slices.append(took)
    return {
        "worst slice, ms": 1000 * max(slices),
        "timeout of 50 ms, ms": 1000 * timed(AStarPlanner(timeout=TIMEOUT).plan, make())[0],
        "to the end, s": sum(slices),
        "ending": f"{result.cost:.2f}" if result else "not ended" if result is None else "gave up",
    }


def world(make):
    gc.disable()
    running = make()
    return {"worst update, ms": 1000 * max((yield from updated(running, 300)))}


def survivors(*, after):
    from survival_sim import Survival, load_scenario
    from survival_sim.crowd import with_agents

    gc.set_threshold(GC_THRESHOLD)
    crowd = Survival(attrs.evolve(with_agents(load_scenario(ISLAND), 1000), seconds=999), seed=1)
    crowd.update(after)
    gc.collect()  # or chance decides which version pays for a full collection
    updates = yield from updated(crowd, 1200)
    return {"20 s of play, s": sum(updates), "99th update, ms": 1000 * percentile_99(updates)}


def island(kind):
    from survival_sim import Survival, load_scenario

    decisions = []

    def plan(planner, problem):
        took, found = timed(kind.plan, planner, problem)
        decisions.append(took)
        return found

    gc.disable()
    took = 0
    for seed in range(1, 7):
        planner = kind()  # not a subclass, which agents would give every task
        planner.plan = partial(plan, planner)
        took += yield from played(Survival(load_scenario(ISLAND), seed=seed, planner=planner), 10)
    return {"six runs, s": took, "99th decision, ms": 1000 * percentile_99(decisions)}


def shop_day(kind, *, manager):
    from shop_sim import Shop, load_shop

    gc.set_threshold(GC_THRESHOLD)
    settings = load_shop().overridden(manager=manager)
    took = 0
    for seed in range(4):  # the versions' days part ways, so one seed can be off by a sixth
        took += yield from played(Shop(settings, seed=seed, planner=kind()), 300)
    return {"four days, s": took}


DEMOS = {
    "survivors-1000": partial(survivors, after=20),  # by when all have started
    "survivors-in-need": partial(survivors, after=80),  # and many are hungry or thirsty
    "island": partial(island, AStarPlanner),
    "island-by-needs": partial(island, NeedsPlanner),
    "shop-day": partial(shop_day, AStarPlanner, manager=True),
    "unmanaged-day": partial(shop_day, AStarPlanner, manager=False),
    "shop-by-needs": partial(shop_day, NeedsPlanner, manager=False),
}

if __name__ == "__main__":
    file, name, most_seconds = sys.argv[1:]
    cases = runpy.run_path(file)
    if name in cases["SEARCHES"]:
        case = search(cases["SEARCHES"][name], float(most_seconds))
    else:
        case = DEMOS[name]() if name in DEMOS else world(cases["WORLDS"][name])
    try:
        for _ in sys.stdin:
            next(case)
            print(flush=True)
    except StopIteration as end:
        print(json.dumps(end.value), flush=True)
