from types import SimpleNamespace

import pytest

from goap import ModelError
from goap.view import Key
from goap.view.hud.frame import FrameComposer
from goap.view.hud.replan_markers import _breaks_off
from goap.view.session.controls import click, type_text
from goap.view.session.viewer import NOTICE_SECONDS, Viewer
from tests.view.marks import assert_legible, texts
from tests.view.yard import Yard

LONG = "Wolfeschlegelsteinhausenbergerdorff the Elder of somewhere far away"


def refuse():
    raise ModelError("the gate is locked")


@pytest.fixture
def done():
    return []


@pytest.fixture
def viewer(done):
    yard = Yard()
    yard.keys = [
        Key("d", "Dig a hole", lambda point: done.append(point) or "Dug", on="point"),
        Key("G", "Greet", done.append, on="agent"),
        Key("O", "Open the gate", refuse),
        Key("N", "Taken by the window", lambda: done.append("N")),
    ]
    return Viewer(yard, (1280, 720))


def test_a_key_acts_at_the_pointer_and_its_sentence_shows_for_a_while(viewer, done):
    viewer.pointer = viewer.camera.to_screen((3, 4))
    type_text(viewer, "Dn")
    assert done == [pytest.approx((3, 4))]
    assert "Dug" in texts(FrameComposer(viewer).surround())
    viewer.toggle_pause()
    for _ in range(10 * NOTICE_SECONDS + 1):
        viewer.advance(0.1)
    assert "Dug" not in texts(FrameComposer(viewer).surround())


def test_a_button_or_a_key_with_the_pointer_elsewhere_waits_for_a_click(viewer, done):
    button = viewer.layout.buttons(3)[0].centre
    click(viewer, button)
    click(viewer, viewer.camera.to_screen((19, 1)))
    assert done == [pytest.approx((19, 1))] and viewer.selected.name == "ann"
    viewer.pointer = viewer.layout.panel.centre
    type_text(viewer, "d")
    assert viewer.pending_key.character == "d"
    click(viewer, button)
    assert viewer.pending_key is None and len(done) == 1


def test_a_key_for_an_agent_needs_a_selection_and_a_refusal_is_shown(viewer, done):
    type_text(viewer, "g")
    viewer.select(None)
    type_text(viewer, "g")
    assert done == [viewer.scene.world["ann"]] and viewer.notice.is_refusal
    type_text(viewer, "o")
    assert viewer.notice == ("The gate is locked", True)


@pytest.mark.parametrize("size", [(800, 450), (1920, 1080)])
def test_many_long_keys_and_a_long_sentence_fit(size):
    yard = Yard()
    yard.keys = [Key(letter, LONG, lambda: LONG * 20) for letter in "abcdegjkmopqrstuvwxyz"]
    viewer = Viewer(yard, size)
    yard.update(1)
    type_text(viewer, "a")
    composer = FrameComposer(viewer)
    assert_legible([*composer.world()[1], *composer.surround()], viewer.layout.window)
    viewer.toggle_help()
    assert_legible(composer.surround(), viewer.layout.window)


def test_a_plan_that_is_replaced_is_marked_briefly_and_one_that_is_finished_is_not(viewer):
    composer = FrameComposer(viewer)

    def marks_after(seconds):
        viewer.scene.update(seconds)
        ground = composer.world()[0]
        return sum(getattr(m.spec, "picture", None) is composer._replans.badge for m in ground)

    assert sum(marks_after(0.25) for _ in range(100)) == 0 < viewer.scene.shed.logs
    viewer.scene.world["bob"].interrupt()
    assert [marks_after(0.5) for _ in range(5)] == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(("then", "is_marked"), [(["aim", "shoot"], False), (["flee"], True)])
def test_working_up_to_the_same_step_again_is_not_marked(then, is_marked):
    def monitor(names, done):
        steps = [SimpleNamespace(name=name) for name in names]
        plan = SimpleNamespace(steps=steps)
        return SimpleNamespace(plan=plan, done=done, steps_left=steps[done:], goal="victory")

    assert _breaks_off(monitor(["aim", "shoot", "rest"], 2), monitor(then, 0)) is is_marked
