import math
import os
import subprocess
import sys
from collections import Counter

import attrs
import pytest

from goap.analysis import why
from survival_sim.config.scenario import load_scenario
from survival_sim.simulation import Survival
from tests.survival_sim.varying import PLANNERS, run, varied


@pytest.fixture(scope="module", params=PLANNERS)
def runs(request):
    island = load_scenario("island")
    seeds = (0,) if request.param == "needs" else (1,)
    return [run(varied(island, seed), request.param, seed=seed, seconds=320) for seed in seeds]


def test_they_explore_eat_drink_cook_sleep_and_mostly_live(runs):
    for sim, _ in runs:
        done = sum((survivor.action_counts for survivor in sim.survivors), Counter())
        assert all(done[action] for action in ("explore", "eat", "drink", "cook_fish", "sleep"))
        assert sum(survivor.alive for survivor in sim.survivors) >= 4
        for survivor in sim.survivors:
            if survivor.alive:
                assert {entry["kind"] for entry in survivor.consumed} == {"food", "drink"}


@pytest.mark.parametrize("planner", PLANNERS)
def test_the_opening_has_a_chase_a_hunt_an_order_and_a_lesson_with_their_reasons(planner):
    sim, said = Survival(load_scenario(), seed=1, planner=PLANNERS[planner]()), set()
    for _ in range(40):
        sim.update(1)
        said |= {why(survivor).now for survivor in sim.survivors}
    assert {
        "Running away: the grey wolf is too close.",
        "Shooting at the grey wolf: it bars the way to water.",
        "Standing guard over Dov: Ada wants a watch kept while Dov sleeps.",
        "Trying a little of the mushrooms: nobody knows yet what it does.",
        "Cooking the fish: Cleo is hungry.",
    } <= said
    assert all(survivor.alive for survivor in sim.survivors)
    assert sim.world["Ada"].consumed[0]["object"] == "the east spring"


def test_they_run_from_predators(runs):
    starts = [event for _, events in runs for event in events if event["event"] == "start"]
    assert any(event["action"] == "run_away" for event in starts)


def test_nobody_acts_on_what_it_has_not_seen_or_heard_of(runs):
    for sim, events in runs:
        real = {thing.name: thing for thing in sim.resources}
        names = {*real, *(predator.name for predator in sim.predators)}
        seen = {survivor.name: set() for survivor in sim.survivors}
        checked = 0
        for event in events:
            if event["agent"] not in seen or event.get("target") not in names:
                continue
            if event["event"] in ("see", "hear"):
                seen[event["agent"]].add(event["target"])
            else:
                assert event["target"] in seen[event["agent"]], event
                checked += 1
            if event["event"] == "finish" and event["target"] in real:
                assert math.dist(event["at"], real[event["target"]].position) < 1
        assert checked > 10


def test_how_time_is_cut_changes_nothing():
    island = attrs.evolve(load_scenario("island"), seconds=20)
    by_frame = Survival(island, seed=2)
    while not by_frame.is_over:
        by_frame.update(0.037)
    assert by_frame.report() == Survival(island, seed=2).run()
    assert by_frame.report()["seconds"] == 20


def test_a_seed_gives_the_same_bytes_under_any_hash_seed(tmp_path):
    def output(seed, hash_seed):
        trace = tmp_path / f"{seed}-{hash_seed}.jsonl"
        options = ["--json", "--seconds", "15", "--seed", str(seed), "--trace", str(trace)]
        done = subprocess.run(
            [sys.executable, "-m", "survival_sim", *options],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            capture_output=True,
            check=True,
        )
        return done.stdout, trace.read_bytes().split(b"\n", 1)[1]

    first = output(1, "1")
    assert first == output(1, "2")
    assert first[1] != output(2, "1")[1]
