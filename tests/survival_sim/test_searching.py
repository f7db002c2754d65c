"""Searching for food and water: in mazes, beside poison, and with two needs at once."""

import pytest

from goap.files import structure
from survival_sim.config.scenario import Scenario
from tests.survival_sim.varying import PLANNERS, run

pytestmark = pytest.mark.parametrize("planner", PLANNERS)

MAZE = """\
.......#.......
.#####.#.#####.
.#...#.#.#...#.
.#.#.#...#.#.#.
.#.#.#####.#.#.
...#.......#..#
##.#########.##
...#...#.....#.
.###.#.#.#####.
.....#.#.......
"""
DEAD_ENDS = [(6, 9), (14, 7), (14, 4)]
PLAIN = "\n".join(["." * 30] * 20)


def play(planner, ground, objects, seconds, harm=0, **ada):
    kinds = {
        "well": {"kind": "drink", "benefits": {"thirst": 70}},
        "apple": {"kind": "food", "benefits": {"hunger": 60}},
        "toadstool": {"kind": "food", "benefits": {"hunger": 90}, "harms": {"health": harm}},
    }
    data = {
        "map": ground,
        "kinds": kinds,
        "objects": [{"kind": kind, "position": list(cell)} for kind, cell in objects.items()],
        "agents": [{"name": "Ada", "position": [0, 0], **ada}],
    }
    return run(structure(data, Scenario), planner, seconds=seconds)[0].report()["agents"][0]


@pytest.mark.parametrize("cell", DEAD_ENDS)
def test_a_well_is_found_in_any_dead_end(planner, cell):
    ada = play(planner, MAZE, {"well": cell}, 100, thirst=55)
    assert "well 1" in [entry["object"] for entry in ada["consumed"]]


def test_it_does_not_wait_while_there_is_somewhere_safe_to_look(planner):
    """Any walk on top of a search's expected time would make hunger critical."""
    rates = {"hunger": 0.75, "thirst": 0.1}
    ada = play(planner, MAZE, {}, 50, thirst=60, hunger=46, rates=rates)
    assert not {"go_thirsty", "starve"} & set(ada["actions"])
    assert ada["actions"].get("find_drink", 0) + ada["actions"].get("find_food", 0) > 4


@pytest.mark.parametrize("harm", [60, 80])
def test_a_grave_poison_is_eaten_only_once_hunger_is_critical(planner, harm):
    rates = {"hunger": 0.6, "thirst": 0}
    ada = play(planner, PLAIN, {"toadstool": (2, 0)}, 100, harm, hunger=53, rates=rates)
    (meal,) = ada["consumed"]
    assert 53 + 0.6 * meal["t"] > 80


def test_poison_is_not_eaten_to_gain_time_for_a_search(planner):
    """A search for either need would turn the other critical."""
    rates = {"hunger": 0.6, "thirst": 0.6}
    ada = play(planner, PLAIN, {"toadstool": (2, 0)}, 20, 60, hunger=55, thirst=70, rates=rates)
    assert ada["health"] == 100


def test_one_who_starves_eats_though_thirst_is_as_bad_and_weighs_more(planner):
    ada = play(planner, PLAIN, {"apple": (3, 0)}, 10, hunger=100, thirst=100)
    assert ada["hunger"] < 50


@pytest.mark.parametrize(
    ("need", "kind"),
    [
        ("thirst", {"kind": "drink", "benefits": {"thirst": 70}, "capacity": 1}),
        ("hunger", {"kind": "food", "cooked": {"benefits": {"hunger": 70}}}),
    ],
)
def test_just_under_critical_it_goes_to_a_source_of_several_steps(planner, need, kind):
    data = {
        "map": "\n".join(["." * 40] * 9),
        "kinds": {"source": kind, "fire": {"kind": "fire"}},
        "objects": [{"kind": "source", "position": [11, 4]}, {"kind": "fire", "position": [9, 4]}],
        "agents": [{"name": "Ada", "position": [1, 4], need: 78.5}],
    }
    sim, events = run(structure(data, Scenario), planner, seconds=28)
    plans = [event for event in events if event["event"] == "plan"]
    settled = [plan for plan in plans if plan["t"] <= 1][-1]
    assert settled["steps"][0].endswith("(source 1)")
    assert sim.survivors[0].consumed
