import pytest

from goap import Action, Goal, add, at_least
from goap.agents import Agent
from goap.view import Chart, Gauge, Sketch
from goap.view.hud.frame import FrameComposer
from goap.view.session.viewer import Viewer
from tests.view.marks import assert_legible, texts
from tests.view.yard import Yard

LONG = "Wolfeschlegelsteinhausenbergerdorff the Elder of somewhere far away"


@pytest.mark.parametrize("size", [(800, 450), (1280, 720), (900, 1400), (3840, 2160)])
def test_with_long_names_and_long_lists_nothing_overlaps_or_is_cut_off(size):
    yard = Yard([f"{LONG} {number}" for number in range(30)])
    yard.charts = [Chart(LONG, lambda: 1e30, format="{:,.0f}")] * 5
    yard.gauges = lambda agent: [Gauge(LONG, 1e30, limit=80)] * 5
    goals = [Goal(f"{LONG} {n}", {"wood": at_least(30)}, priority=1e9 * n) for n in range(20)]
    chop = Action(LONG, effects={"wood": add(1)}, cost=1e7, duration=1)
    busy = yard.world.add(Agent(LONG, (0, 0), actions=[chop], goals=goals))
    viewer = Viewer(yard, size)
    viewer.select(busy)
    yard.update(12.5)
    composer = FrameComposer(viewer)
    assert_legible(composer.surround(), viewer.layout.window)
    assert_legible(composer.world()[1], viewer.layout.world)
    assert "13" in texts(composer.surround()), "the running step is listed"
    viewer.toggle_help()
    assert_legible(composer.surround(), viewer.layout.window)
    assert "Quit" in texts(composer.surround())


def test_the_panel_shows_the_goal_and_the_plan_with_its_costs():
    yard = Yard()
    yard.update(1)
    shown = texts(FrameComposer(Viewer(yard, (1280, 720))).surround())
    plan = yard.world["ann"].plan
    assert {"0:01", "work of ann", "fetch", "pile", "deliver", "shed", "walking"} <= set(shown)
    assert {f"cost {plan.cost:.1f}", *(f"{step.cost:.1f}" for step in plan.steps)} <= set(shown)


def test_a_see_through_colour_blends_with_what_is_under_it():
    sketch = Sketch(2, 1, detail=20)
    sketch.box(0, 0, 1, 1, (200, 0, 0))
    sketch.box(0, 0, 2, 1, (0, 0, 200, 128))
    image = sketch.picture().image
    assert image.getpixel((5, 5)) == pytest.approx((100, 0, 100, 255), abs=1)
    assert image.getpixel((15, 5)) == pytest.approx((0, 0, 200, 128), abs=1)
