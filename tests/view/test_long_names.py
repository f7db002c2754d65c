"""A name of forty characters can be read whole, wherever it stands."""

from functools import cache

import pytest

from goap.view import Chart, Figure, Gauge, Key, Label
from goap.view.hud.frame import FrameComposer
from goap.view.inspector.state import PAGES
from goap.view.session.viewer import Viewer
from tests.view.long_names import long, long_shop, long_war, widest
from tests.view.marks import assert_legible, squeezed, texts
from tests.view.yard import Yard

sizes = pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
namings = pytest.mark.parametrize("name", [long, widest])


@cache
def under_way(make, seconds, *arguments):
    scene = make(*arguments)
    scene.update(seconds)
    return scene


def watched(scene, size=(1280, 720)):
    viewer = Viewer(scene, size)
    return viewer, FrameComposer(viewer)


def assert_whole(marks, names):
    shown = squeezed("".join(texts(marks)))
    assert [name for name in names if squeezed(name) not in shown] == []


def assert_uncut(marks, bounds):
    assert [text for text in texts(marks) if text.endswith("…") and text != "…"] == []
    assert_legible(marks, bounds)


def assert_no_page_is_cut(viewer, composer):
    for _ in PAGES:
        viewer.turn_page()
        assert_uncut(composer.surround(), viewer.layout.window)


@sizes
@namings
def test_in_the_shop(name, size):
    scene = under_way(long_shop, 150, name)
    viewer, composer = watched(scene, size)
    ground, labels = composer.world()
    assert_uncut(labels, viewer.layout.world)
    assert_legible(ground + labels, viewer.layout.world)
    assert_whole(labels, map(name, ["shine", "statue", "bust", "urn"]))
    for agent in [*scene.shop.employees, *scene.shop.customers][:8]:
        viewer.select(agent)
        assert_no_page_is_cut(viewer, composer)
    for shelf, sign in scene._fittings._signs.items():
        viewer.pointer = viewer.camera.to_screen((sign.middle, sign.row + 0.3))
        _, labels = composer.world()
        assert_whole(composer.tooltip(), [shelf.product])
        assert_legible(composer.tooltip() + labels, viewer.layout.world)


@sizes
@namings
def test_in_a_war_of_five_teams(name, size):
    scene = under_way(long_war, 5, name, 5)
    viewer, composer = watched(scene, size)
    ground, labels = composer.world()
    assert_uncut(ground + labels, viewer.layout.world)
    assert_whole(labels, map(name, ["beacon", "pyre"]))
    assert_no_page_is_cut(viewer, composer)
    assert_whole(composer.surround(), [viewer.selected.name, name("war")])
    viewer.select(None)
    marks = composer.surround()
    panel = [mark for mark in marks if mark.x > viewer.layout.panel.left]
    assert_whole(panel, [part.title for part in (*scene.figures(), *scene.charts)])
    viewer.pointer = next((m.x, m.y) for m in marks if "".join(texts([m])).startswith("+"))
    marks = [mark for mark in composer.surround() if mark.x < viewer.layout.panel.left]
    assert_whole(marks, [entry.text for entry in scene.legend])
    assert_uncut(marks, viewer.layout.window)


@sizes
@namings
def test_in_a_scene_of_ones_own(name, size):
    yard = Yard([name("ann")])
    yard.figures = lambda: [Figure(name("title"), name("value"))]
    yard.charts = [Chart(name("chart"), lambda: 1)]
    yard.gauges = lambda agent: [Gauge(name("gauge"), 99, limit=80)]
    yard.label = lambda agent: Label("wait for " + name("label"))
    yard.status_text = lambda: name("status")
    yard.keys = [Key("K", name("key"), print, button="Key")]
    viewer, composer = watched(yard, size)
    viewer.step()
    viewer.say("Dropped " + name("notice"))
    assert_whole(composer.world()[1], [name("label")])
    parts = ["ann", "title", "value", "chart", "gauge", "status", "notice"]
    assert_whole(composer.surround(), map(name, parts))
    assert_legible(composer.surround(), viewer.layout.window)
    viewer.toggle_help()
    assert_whole(composer.surround(), [name("key")])


def test_a_sign_wraps_once_it_is_large_enough():
    scene = under_way(long_shop, 150, long)
    viewer, composer = watched(scene)
    shelf, (x, top, _) = next(iter(scene._fittings._signs.items()))
    viewer.camera.zoom, viewer.camera.centre = 3, (x, top)
    assert_whole(composer.world()[0], [shelf.product])


def test_a_tag_with_no_room_is_shown_under_the_pointer_unless_the_world_is_hidden():
    yard = Yard()
    yard.draw = lambda pen, selected: [pen.marker(f"pin {n}", (10, 2), 0.3) for n in range(6)]
    viewer, composer = watched(yard)
    assert "pin 5" not in texts(composer.world()[0])
    assert not composer.tooltip()
    viewer.pointer = viewer.camera.to_screen((10, 2))
    assert texts(composer.tooltip()) == ["pin 5"]
    viewer.inspector.page = "Graph"
    composer.surround()
    assert not composer.tooltip()


def test_text_far_too_long_for_the_panel_is_shown_under_the_pointer():
    name = " ".join(map(long, "abcde"))
    viewer, composer = watched(Yard([name]))
    cut = [mark for mark in composer.surround() if "".join(texts([mark])).endswith("…")]
    assert len(cut) >= 4
    for mark in cut:
        viewer.pointer = mark.x, mark.y
        assert_whole(composer.tooltip(), [name])
        assert_legible(composer.tooltip(), viewer.layout.window)


def test_a_summary_that_would_crowd_out_the_plan_waits_until_nobody_is_selected():
    yard = Yard()
    yard.figures = lambda: [Figure(long("title"), long("value"))] * 6
    yard.charts = [Chart(long("chart"), lambda: 1)] * 4
    yard.update(1)
    viewer, composer = watched(yard)
    assert {"work of ann", "fetch", "deliver"} <= set(texts(composer.surround()))
    viewer.select(None)
    assert_whole(composer.surround(), map(long, ["title", "value", "chart"]))
