import math
from itertools import combinations
from types import SimpleNamespace

import attrs
import pytest
from PIL import ImageChops, ImageStat

from goap.view.hud.frame import FrameComposer
from goap.view.hud.overlays import FEW_LABELS
from goap.view.render.textures import PictureTexture
from goap.view.session.controls import type_text
from goap.view.session.viewer import Viewer
from survival_sim.combat.ballistics import Shot, ShotOutcome
from survival_sim.config.scenario import load_scenario, scenario_names
from survival_sim.crowd import with_agents
from survival_sim.simulation import Survival
from survival_sim.view import SurvivalScene, captions, figures, scenery
from survival_sim.view.equipment import Equipment
from survival_sim.view.ground import _paint
from survival_sim.view.palette import TEAMS
from survival_sim.view.places import is_stale
from survival_sim.view.props import prop
from survival_sim.view.scenery_layout import SceneryLayout
from survival_sim.view.vision import fog, wedge
from tests.view.marks import assert_legible, texts
from tests.view.screens import demo_script, remote_window, run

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
    return viewer, FrameComposer(viewer)


def pictures(marks):
    return [mark.spec.picture.image for mark in marks if isinstance(mark.spec, PictureTexture)]


@pytest.fixture
def glade(tmp_path):
    file = tmp_path / "glade.toml"
    file.write_text(GLADE, encoding="utf-8")
    return Survival(load_scenario(file))


def test_a_run_meddled_with_in_the_window_ends_the_same_when_replayed_headless(tmp_path):
    file, trace = tmp_path / "glade.toml", tmp_path / "run.jsonl"
    file.write_text(GLADE, encoding="utf-8")
    script = demo_script("survival_sim", "--scenario", file, "--seconds", 200, "--trace", trace)
    with remote_window(script) as window:
        window.xdotool("key", "space", "period")
        state = window.until(lambda state: state["paused"] and state["time"] > 0)
        window.point_at_cell(state, (11, 0))
        window.xdotool("key", "w")
        window.until_told("wall at 11,0")
        window.point_at_cell(state, (10, 0))
        window.xdotool("key", "e", "period")
        window.until_told("Dropped")
        window.point_at(state["buttons"][2])
        window.xdotool("click", 1)
        window.until(lambda state: state["aimed"] == "W")
        window.xdotool("key", "Escape")
        window.until(lambda state: not state["aimed"])
        window.point_at(state["buttons"][1])
        window.xdotool("click", 1)
        window.point_at_cell(state, (11, 3))
        window.xdotool("click", 1)
        window.until_told("loose")
        window.xdotool("key", "space", *["plus"] * 7)
        window.until(lambda state: state["over"])
        live = window.quit()
    assert "Ada" in live
    assert trace.read_text(encoding="utf-8").count('"meddle"') == 3
    assert run(demo_script("survival_sim", "--replay", trace, "--headless")) == live


def test_a_dropped_wall_is_drawn_at_once_even_in_a_pause(glade):
    viewer, composer = watched(glade)
    before = pictures(composer.world()[0])
    viewer.pointer = viewer.camera.to_screen((1.5, 2.5))
    type_text(viewer, "w")
    (wall,) = [m for m in composer.world()[0] if pictures([m]) == [scenery.wall().image]]
    assert scenery.wall().image not in before
    assert (wall.x, wall.y) == pytest.approx(viewer.pointer, abs=1)


def test_a_crowd_is_one_mark_each_from_afar_and_only_those_in_view_from_near():
    sim = Survival(with_agents(load_scenario("island"), 400))
    viewer, composer = watched(sim)
    sim.update(0.2)
    ground, labels = composer.world()
    assert len(sim.world.agents) < len(ground) < 1.3 * len(sim.world.agents) + len(sim.resources)
    assert len(texts(labels)) <= FEW_LABELS
    viewer.camera.zoom_about(viewer.camera.to_screen(viewer.selected.position), 20)
    ground, labels = composer.world()
    assert len(ground) < len(sim.world.agents)
    assert_legible(labels, viewer.layout.world)


def test_a_patch_of_the_ground_is_that_part_of_the_whole():
    land = SceneryLayout(load_scenario("island").map.split())
    whole = _paint(land, range(land.width), range(land.height), 12).image
    patch = _paint(land, range(8, 30), range(16, 32), 12).image
    difference = ImageChops.difference(whole.crop((96, 192, 360, 384)), patch)
    assert max(ImageStat.Stat(difference).mean) < 0.5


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


def test_fog_lies_over_just_the_cells_that_are_not_seen():
    image = fog([(x, y) for x in range(4) for y in range(6)], 8, 6).image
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
    sim = Survival(load_scenario("island"))
    known = {*captions.WORDS, captions.FLIGHT, *captions.AT_FOOD, *captions.SLEEPS}
    names = {action.name for action in sim.survivors[0].actions}
    assert known <= names and any(name.startswith(captions.TRY) for name in names)
    assert captions.HUNT in {goal.name for goal in sim.predators[0].goals}


def test_names_the_leader_an_order_and_what_is_carried_are_drawn():
    sim = Survival(load_scenario("island"))
    scene, equipment = SurvivalScene(sim), Equipment(sim, 1)

    def drawn_on(name):
        drawn = []
        pen = SimpleNamespace(picture=lambda picture, at: drawn.append(picture))
        equipment.draw(pen, sim.world[name], (0, 0), 1)
        return drawn

    sim.update(10)
    assert scene.label(sim.world["Bram"]).text == "Bram: stand guard"
    assert drawn_on("Ada") == [equipment.star] and drawn_on("Bram") == [equipment.pennant]
    assert drawn_on("Cleo") == drawn_on("Dov") == []
    sim.update(8)
    sim.world["Cleo"].facts["packed_fruit"] = 1
    fish, fruit = drawn_on("Cleo")
    assert fish.image != fruit.image


def test_a_place_emptied_out_of_sight_is_marked_stale(glade):
    viewer, composer = watched(glade)
    ada, (snack,) = glade.survivors[0], glade.resources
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
    for outcome in ShotOutcome:
        glade.combat.attacks.shots.append(Shot((1, 0.5), (8, 0.5), 0.5, outcome, "islanders"))
        frames.add(pictures(composer.world()[0])[-1].tobytes())
    assert len(frames) == len(ShotOutcome)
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
    assert figures.number_teams(["red_army", "blue_army"]) == figures.number_teams(
        ["blue_army", "red_army"]
    )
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


def test_a_later_scene_borrows_the_painted_map_only_if_it_is_the_same():
    def map_of(scene):
        return FrameComposer(Viewer(scene, (1280, 720))).world()[0][0].spec.picture

    earlier = SurvivalScene(Survival(load_scenario("foresight")))
    assert map_of(SurvivalScene(Survival(load_scenario("foresight")), earlier)) is map_of(earlier)
    assert map_of(SurvivalScene(Survival(load_scenario("war")), earlier)) is not map_of(earlier)
