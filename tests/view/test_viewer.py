import pytest

from goap.view.controls import type_text
from goap.view.frame import Composer
from goap.view.history import POINTS, Series
from goap.view.viewer import SPEEDS, Viewer
from tests.view.yard import Yard


@pytest.fixture
def viewer():
    return Viewer(Yard(seconds=50), (1280, 720))


def test_watching_does_not_change_a_run(viewer):
    composer = Composer(viewer)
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
