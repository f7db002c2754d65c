import os
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import pytest

from examples.colony import WALLS, Colony, ColonyScene
from tests.view.screens import run

SECONDS = 240


@pytest.fixture(scope="module", params=[0, 1, 2])
def day(request):
    """The colony after a run, and its finished steps: the event, the entities and their facts."""
    colony, finished, steps = Colony(request.param), [], {}

    def note(event):
        if event["event"] == "start":
            steps[event["agent"]] = colony[event["agent"]].step
        elif event["event"] == "finish":
            finished.append((event["t"], event["agent"], steps[event["agent"]]))

    colony.trace.listen(note)
    for _ in range(4 * SECONDS):
        colony.update(0.25)
        for agent in colony.agents:
            cell = tuple(map(int, agent.position))
            assert cell not in WALLS
            assert colony.facts["gate.open"] or not (1 <= cell[0] < 7 and 1 <= cell[1] < 6)
    return colony, finished


def steps_named(day, name):
    return [step for _, _, step in day[1] if step.name == name]


def test_every_job_gets_done(day):
    done = Counter(step.name for _, _, step in day[1])
    assert done["take_key"] == done["unlock"] == 1
    assert done["build"] == 4 and not day[0].tagged("blueprint")
    assert min(done["fell"], done["cook"], done["eat"], done["sleep"]) >= 4


def test_each_kind_goes_to_its_own_stockpile(day):
    stores = steps_named(day, "store")
    hauled = {(step.params["item"].facts["kind"], step.target.facts["takes"]) for step in stores}
    assert hauled == {("wood", "wood"), ("stone", "stone"), ("food", "food")}
    for pile in day[0].tagged("pile"):
        visits = Counter(step.name for _, _, step in day[1] if step.target is pile)
        assert pile.facts["count"] == 2 + visits["store"] + visits["put_back"] - visits["fetch"]


def test_the_locked_store_is_emptied(day):
    fetched = {step.params["item"].name for step in steps_named(day, "store")}
    assert fetched >= {f"stone {number}" for number in range(1, 9)}


def test_colonists_sleep_in_several_beds_though_they_have_no_such_action(day):
    assert len({step.target for step in steps_named(day, "sleep")}) > 1
    assert not any("sleep" in agent.actions for agent in day[0].agents)


def test_nobody_is_stuck(day):
    times = defaultdict(lambda: [0])
    for time, agent, _ in day[1]:
        times[agent].append(time)
    for agent in day[0].agents:
        assert max(b - a for a, b in pairwise([*times[agent.name], SECONDS])) < 45
        assert all(agent.facts[need.fact] < 100 for need in agent.needs)


def test_a_seed_gives_the_same_run_under_any_hash_seed():
    code = (
        "from examples.colony import Colony; colony = Colony(3); colony.trace.listen(print);"
        " colony.update(20)"
    )
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", code],
            cwd=Path(__file__).parent.parent,
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert one == other and b"finish" in one


def test_the_key_lays_out_a_bed():
    scene = ColonyScene()
    scene.keys[0].act()
    assert len(scene.world.tagged("blueprint")) == 5


def test_the_scene_is_drawn_as_colonists_carry_things():
    run("""
from examples.colony import ColonyScene
from goap.view import Photographer

scene = ColonyScene()
with Photographer(scene, size=(800, 450)) as photographer:
    before = photographer.image()
    scene.update(6)
    for hands in ("carrying", "load"):
        assert any(agent.facts[hands] != "nothing" for agent in scene.world.agents)
    assert photographer.image().tobytes() != before.tobytes()
""")
