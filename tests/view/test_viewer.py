from itertools import count

import pytest

from goap.view.hud.frame import FrameComposer
from goap.view.session import frame_budget
from goap.view.session.chart_history import POINTS, Series
from goap.view.session.controls import type_text
from goap.view.session.viewer import SPEEDS, Viewer
from tests.view.marks import assert_legible, texts
from tests.view.yard import Yard


@pytest.fixture
def viewer():
    return Viewer(Yard(seconds=50), (1280, 720))


def test_watching_does_not_change_a_run(viewer):
    composer = FrameComposer(viewer)
    type_text(viewer, "+++")
    while not viewer.scene.is_over():
        viewer.advance(0.07)
        viewer.select_next()
        composer.world(), composer.surround()
    alone = Yard()
    alone.update(viewer.scene.world.time)
    assert viewer.scene.shed.logs == alone.shed.logs > 0
    assert [a.position for a in viewer.scene.world.agents] == [
        a.position for a in alone.world.agents
    ]


def test_time_stops_when_the_scene_is_over(viewer):
    viewer.scene.update(50)
    viewer.advance(0.1)
    viewer.step()
    assert viewer.scene.world.time == 50


def test_a_stall_is_not_caught_up(viewer):
    viewer.advance(30)
    assert viewer.scene.world.time == pytest.approx(0.1)


def test_the_speed_stays_within_its_range(viewer):
    type_text(viewer, "+=" * 20)
    assert viewer.speed == SPEEDS[-1]
    type_text(viewer, "-" * 40)
    assert viewer.speed == SPEEDS[0]


def test_a_click_on_the_ground_deselects_and_one_on_the_panel_does_not(viewer):
    viewer.click(viewer.layout.panel.centre)
    assert viewer.selected.name == "ann"
    viewer.click(viewer.camera.to_screen((19, 1)))
    assert viewer.selected is None


def test_the_selection_moves_on_when_its_agent_leaves(viewer):
    viewer.scene.world.remove(viewer.selected)
    assert viewer.selected.name == "bob"


def test_a_series_covers_the_whole_run_in_bounded_memory():
    series = Series()
    for value in range(128 * 60):
        series.add(value)
    assert len(series.points) < POINTS
    assert series.points == [128 * index + 63.5 for index in range(60)]


def test_a_long_step_is_spread_over_frames_and_loses_no_time(monkeypatch):
    monkeypatch.setattr(frame_budget, "perf_counter", count(0, frame_budget.SLICE / 5).__next__)
    viewer = Viewer(Yard(), (1280, 720))
    viewer.speed = 60
    viewer.step()
    assert 0 < viewer.scene.world.time < 1
    for _ in range(30):
        viewer.advance(0.02)
    assert viewer.scene.world.time == pytest.approx(6)


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_the_status_is_whole_and_a_banner_keeps_off_the_graph(size):
    viewer = Viewer(Yard(), size)
    viewer.scene.status_text = lambda: "1,000 inside, 120 managed"
    viewer.step()
    viewer.inspector.page = "Graph"
    viewer.say("A sentence that is long enough to reach the key of the graph, and then some")
    marks = FrameComposer(viewer).surround()
    assert {"1,000", "managed"} <= set(" ".join(texts(marks)).split())
    assert_legible(marks, viewer.layout.window)


def test_text_shrinks_before_it_is_cut_and_tags_keep_clear_of_it(viewer):
    def draw(pen, selected):
        size = 20 / pen.scale
        pen.text("sandwiches", (4, 4 + size), size, (0, 0, 0), room=4 * size)
        for name in ("tap", "fern"):
            pen.tag(name, (4, 4), size / 2, size, (0, 0, 0))

    viewer.scene.draw = draw
    marks, _ = FrameComposer(viewer).world()
    assert texts(marks)[:2] == ["sandwiches", "tap"]
    assert_legible(marks, viewer.layout.window)
