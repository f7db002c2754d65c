import json
import math
from itertools import combinations

import attrs
import pytest

from goap.view.frame import Composer
from goap.view.stamps import Shrunk
from goap.view.viewer import Viewer
from survival_sim.combat.ballistics import Outcome, Shot
from survival_sim.scenario import load_scenario, scenario_names
from survival_sim.simulation import Survival
from survival_sim.view import SurvivalScene, captions, figures
from survival_sim.view.palette import TEAMS
from survival_sim.view.places import is_stale
from survival_sim.view.props import prop
from survival_sim.view.vision import dusk, wedge
from tests.view.marks import assert_legible, texts
from tests.view.screens import remote_window

SHORT_WAR = """
import attrs, json
from goap.view import show
from survival_sim.scenario import load_scenario
from survival_sim.simulation import Survival
from survival_sim.view import SurvivalScene
sim = Survival(attrs.evolve(load_scenario("war"), seconds=30), seed=3)
"""

GLADE = '''
map = """
............
....#.......
....#....o..
............
"""
objects = [{ name = "snack", kind = "Überlanges {Knäckebrot}", position = [3, 3] }]
kinds."Überlanges {Knäckebrot}" = { kind = "food", benefits = { hunger = 40 }, portions = 1 }
agents = [
    { name = "Ada", position = [0, 3], thirst = 91 },
    { name = "Bo", position = [0, 3], weapons = ["ranged"] },
]
'''


def watched(sim):
    viewer = Viewer(SurvivalScene(sim), (1280, 720))
    return viewer, Composer(viewer)


def pictures(marks):
    return [mark.stamp.picture.image for mark in marks if isinstance(mark.stamp, Shrunk)]


@pytest.fixture
def glade(tmp_path):
    file = tmp_path / "glade.toml"
    file.write_text(GLADE, encoding="utf-8")
    return Survival(load_scenario(file))


def test_one_seed_gives_the_same_report_in_the_window_as_headless():
    names = {}
    exec(SHORT_WAR, names)
    report = names["sim"].run()
    assert report["plans"] > 0
    script = "show(lambda: SurvivalScene(sim))\nprint(json.dumps(sim.report()))"
    with remote_window(SHORT_WAR + script) as window:
        assert window.until(lambda state: state["time"] > 1)["selected"]
        window.xdotool("key", "n", *["plus"] * 5)
        window.until(lambda state: state["over"])
        assert json.loads(window.quit()) == report


@pytest.mark.parametrize("name", scenario_names())
def test_every_scenario_is_legible_throughout_and_drawing_changes_nothing(name):
    scenario = attrs.evolve(load_scenario(name), seconds=20)
    sim = Survival(scenario, seed=1)
    viewer, composer = watched(sim)
    while not sim.is_over:
        sim.update(3.3)
        viewer.select(sim.world.agents[int(sim.world.time) % len(sim.world.agents)])
        _, labels = composer.world()
        if labels:
            assert_legible(labels, viewer.layout.world)
        assert_legible(composer.surround(), viewer.layout.window)
    assert sim.report() == Survival(scenario, seed=1).run()


def test_the_panel_lists_needs_goals_and_a_kind_of_the_users_own(glade):
    viewer, composer = watched(glade)
    glade.update(0.1)
    viewer.select(glade.survivors[0])
    shown = texts(composer.surround())
    assert {"Hunger", "Thirst", "critical 91", "Tiredness", "Health", "PLAN"} <= {*shown}
    assert shown.index("watered") < shown.index("fed")
    assert any(text.startswith("Überlanges") for text in shown)


def test_dusk_lies_over_just_the_cells_that_are_not_seen():
    image = dusk([(x, y) for x in range(4) for y in range(6)], 8, 6).image
    step = image.width / 8
    opacities = [image.getpixel((int((x + 0.5) * step), image.height // 2))[3] for x in range(8)]
    assert max(opacities[:4]) < min(opacities[4:]) / 2


@pytest.mark.parametrize("facing", [0, 90, 200, -45])
def test_a_wedge_lies_only_on_the_map_and_on_cells_that_no_wall_hides(glade, facing):
    ada = glade.survivors[0]
    ada.position, ada.facing = (2.5, 1.5), facing
    picture = wedge(ada, ada.sight)
    alpha, radius = picture.image.getchannel("A"), picture.width // 2
    step = alpha.width / picture.width
    lit = {
        (2 - radius + x // step, 1 - radius + y // step)
        for x in range(alpha.width)
        for y in range(alpha.height)
        if alpha.getpixel((x, y))
    }
    assert lit <= attrs.evolve(ada.sight, cone=360).cells(ada)
    assert not lit & {(6, 1), (-1, 1), (2, -1)}  # behind the rock, and off the map
    dx, dy = round(math.cos(math.radians(facing))), round(math.sin(math.radians(facing)))
    assert (2 + dx, 1 + dy) in lit
    assert (2 - dx, 1 - dy) not in lit


def test_the_actions_and_the_goal_that_the_view_knows_by_name_exist():
    sim = Survival(load_scenario("danger"))
    known = {captions.STRIKE, captions.SHOOT, captions.FLIGHT, *captions.AT_FOOD, *captions.SLEEPS}
    assert known <= {action.name for action in sim.survivors[0].actions}
    assert captions.HUNT in {goal.name for goal in sim.predators[0].goals}


def test_a_place_emptied_out_of_sight_is_marked_stale(glade):
    viewer, composer = watched(glade)
    ada, (snack,) = glade.survivors[0], glade.things
    viewer.select(ada)
    ada.memory.notice(snack)
    (memory,) = ada.memory["food"]
    before = pictures(composer.world()[0])
    assert not is_stale(memory)
    snack.take_portion()
    assert is_stale(memory)
    assert len(pictures(composer.world()[0])) == len(before) + 1


def test_each_end_of_a_shot_looks_different_and_then_fades(glade):
    _, composer = watched(glade)
    glade.update(1)
    frames = set()
    for outcome in Outcome:
        glade.combat.shots.append(Shot((1, 0.5), (8, 0.5), 0.5, outcome, "islanders"))
        frames.add(pictures(composer.world()[0])[-1].tobytes())
    assert len(frames) == len(Outcome)
    glade.update(2)
    assert not frames & {image.tobytes() for image in pictures(composer.world()[0])}


def test_two_on_one_spot_are_drawn_apart_and_each_can_be_clicked(glade):
    viewer, _ = watched(glade)
    ada, bo = glade.survivors
    assert ada.position == bo.position
    assert math.dist(viewer.scene.spot(ada), viewer.scene.spot(bo)) > viewer.scene.agent_radius
    for survivor in (ada, bo):
        viewer.click(viewer.camera.to_screen(viewer.scene.spot(survivor)))
        assert viewer.selected is survivor


def test_the_dead_leave_graves_and_an_empty_world_is_still_drawn(glade):
    viewer, composer = watched(glade)
    for survivor in glade.survivors:
        survivor.hurt(100, "a fall")
    glade.update(5)
    assert viewer.selected is None
    assert pictures(composer.world()[0]).count(figures.grave(0).image) == 2
    assert "0 of 2" in texts(composer.surround())


def test_teams_differ_in_outline_and_one_named_after_a_colour_wears_it():
    numbers = figures.number_teams(["Reds", "tired", "blue team", "owls", "Reds", "red 2"])
    assert figures.team_colour(numbers["Reds"]) == TEAMS["red"]
    assert figures.team_colour(numbers["blue team"]) == TEAMS["blue"]
    outlines = [
        figures.survivor(number, figures.SKINS[0], 0).image.getchannel("A")
        for number in numbers.values()
    ]
    assert len(outlines) == 5
    assert all(one != other for one, other in combinations(outlines, 2))


def test_a_kind_is_drawn_by_its_name_or_else_by_its_category():
    assert prop("Wild_Mushrooms", "food").image == prop("mushroom", "raw").image
    categories = ("food", "raw", "drink", "shelter", "fire")
    assert len({prop("xyzzy", category).image.tobytes() for category in categories}) == 5


def test_objects_added_while_it_is_watched_are_drawn():
    sim = Survival(load_scenario("island"))
    _, composer = watched(sim)
    sim.add_object("beacon", (38, 24))
    assert "beacon 1" in texts(composer.world()[0])
