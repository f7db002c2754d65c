import io
import json
from itertools import count

import pytest

from goap.agents import Trace
from goap.agents.harness.replay import Replay
from goap.view import Key
from goap.view.hud.frame import FrameComposer
from goap.view.session import frame_budget
from goap.view.session.controls import type_text
from goap.view.session.viewer import Viewer
from tests.view.marks import assert_legible, texts
from tests.view.yard import Yard


class Run:
    is_over = False

    def __init__(self, stream):
        self.yard = Yard(trace=Trace(stream))
        self.yard.keys = [Key("T", "Trip bob", lambda: meddle(self, "trip"))]
        self.world, self.update = self.yard.world, self.yard.update


def meddle(run, what):
    run.world.record("meddle", what=what)
    run.world["bob"].interrupt()


@pytest.fixture
def events():
    live = Run(stream := io.StringIO())
    live.update(20)
    meddle(live, "trip")
    live.update(80)
    return [json.loads(line) for line in stream.getvalue().splitlines()[1:]]


def watching(events, size=(1280, 720)):
    replay, scenes = Replay(Run, lambda: iter(events), meddle), []

    def make_scene():
        scenes.append(replay.simulation.yard)
        return scenes[-1]

    viewer = Viewer(make_scene(), size)
    viewer.play(replay, make_scene)
    viewer.toggle_pause()
    return viewer, replay, scenes


def seek(viewer, time):
    track = viewer.layout.track
    viewer.seek(track.left + track.width * time / viewer.playback.replay.duration)


def arrive(viewer):
    """The number of frames that it takes."""
    for frames in range(1, 1000):
        viewer.advance(0.05)
        if viewer.playback.target is None:
            return frames
    pytest.fail("it never caught up")


def test_a_drag_back_rewinds_once_and_the_watchers_choices_survive(events):
    viewer, replay, scenes = watching(events)
    seek(viewer, 30)
    arrive(viewer)
    places, chart = [a.position for a in scenes[0].world.agents], viewer.history.series[0][1].points
    chart = list(chart)
    type_text(viewer, "nn+i")
    viewer.scroll((300, 300), 4)
    chosen = viewer.speed, viewer.camera.zoom, viewer.camera.centre, viewer.inspector.page
    seek(viewer, 80)
    arrive(viewer)
    for time in range(79, 29, -1):
        seek(viewer, time)
        viewer.advance(0.02)
    arrive(viewer)
    assert len(scenes) == 2 and replay.time == 30 and replay.departure is None
    assert viewer.selected is scenes[1].world["cy"]
    assert [agent.position for agent in viewer.scene.world.agents] == places
    assert viewer.history.series[0][1].points == chart != []
    assert chosen == (viewer.speed, viewer.camera.zoom, viewer.camera.centre, viewer.inspector.page)


def test_a_slow_machine_catches_up_over_many_frames_and_says_so(events, monkeypatch):
    monkeypatch.setattr(frame_budget, "perf_counter", count(0, frame_budget.SLICE / 10).__next__)
    viewer, replay, _ = watching(events)
    seek(viewer, 1e6)
    viewer.advance(0.05)
    assert 0 < replay.time < replay.duration
    assert "Catching up…" in texts(FrameComposer(viewer).surround())
    assert arrive(viewer) > 1 and viewer.is_over
    assert "Catching up…" not in texts(FrameComposer(viewer).surround())


def test_keys_are_refused_and_recorded_meddling_is_announced(events):
    viewer, replay, _ = watching(events)
    type_text(viewer, "t")
    assert viewer.notice.is_refusal
    seek(viewer, 19.95)
    arrive(viewer)
    viewer.step()
    assert "trip" in viewer.notice.text and replay.departure is None


@pytest.mark.parametrize("size", [(800, 450), (1920, 1080)])
def test_a_departure_is_said_from_when_it_happens(events, size):
    changed = next(event for event in events if event["t"] > 50 and event["event"] == "plan")
    changed["agent"] = changed["goal"] = "W" * 200
    viewer, _, _ = watching(events, size)
    composer = FrameComposer(viewer)
    for time, is_said in ((90, True), (40, False)):
        seek(viewer, time)
        arrive(viewer)
        marks = [*composer.world()[1], *composer.surround()]
        assert any("departs" in text for text in texts(marks)) == is_said
        assert_legible(marks, viewer.layout.window)


def test_meddling_before_the_first_tick_is_announced():
    live = Run(stream := io.StringIO())
    meddle(live, "trip")
    live.update(5)
    viewer, _, _ = watching([json.loads(line) for line in stream.getvalue().splitlines()[1:]])
    viewer.step()
    assert "trip" in viewer.notice.text
