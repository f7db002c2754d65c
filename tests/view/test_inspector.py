import subprocess
import sys

import pytest

from goap import Action, Goal, Wording
from goap.agents import Agent, Entity, MemoryList, Task
from goap.view import Gauge, Scene
from goap.view.hud.panel import draw_panel
from goap.view.inspector import why_details
from goap.view.inspector.state import PAGES
from goap.view.render.canvas import Canvas
from goap.view.render.fonts import Fonts
from goap.view.render.textures import TextTexture
from goap.view.session.viewer import Viewer
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from survival_sim.config.scenario import load_scenario
from survival_sim.simulation import Survival
from tests.view.crowded_agent import add_crowded_agent, long
from tests.view.marks import assert_legible, squeezed, texts
from tests.view.yard import Yard

FONTS = Fonts()


class Onlooker:
    def __init__(self, scene, agent=None, size=(1280, 720)):
        self.viewer = Viewer(scene, size)
        self.state = self.viewer.inspector
        self.viewer.select(agent or scene.default_selection())

    def marks(self, page=None):
        self.state.page = page or self.state.page
        canvas = Canvas(FONTS, self.viewer.layout.scale)
        draw_panel(canvas, self.viewer)
        return canvas.marks

    def read(self, page=None):
        return " ".join(texts(self.marks(page)))

    def find(self, text):
        words = [mark for mark in self.marks() if isinstance(mark.spec, TextTexture)]
        return next((mark.x, mark.y) for mark in reversed(words) if mark.spec.text == text)

    def scroll_through(self, pixel):
        """All that comes into view, without spaces, which wrapping may have taken."""
        self.state.scroll(pixel, 1000)
        views = [None]
        while (view := texts(marks := self.marks())) != views[-1]:
            assert_legible(marks, self.viewer.layout.window)
            views.append(view)
            assert self.state.scroll(pixel, -1)
        return squeezed("".join(map("".join, views[1:])))


def crowded(size=(1280, 720)):
    yard = Yard()
    yard.gauges = lambda agent: [Gauge("Hunger", 50)] * 4
    agent = add_crowded_agent(yard.world)
    yard.update(7.5)
    return yard, Onlooker(yard, agent, size)


def test_tabs_and_the_key_turn_the_pages():
    _, onlooker = crowded()
    for title, heading in [("Facts", "INVENTORY"), ("Graph", "NEEDS"), ("Plan", "by priority")]:
        assert onlooker.state.click(onlooker.find(title))
        assert heading in onlooker.read()
    onlooker.state.click(onlooker.find("no plan"))
    assert onlooker.state.page == "Why"
    for page in ("Facts", "Graph", "Plan", "Why"):
        onlooker.state.turn_page()
        onlooker.marks()
        assert onlooker.state.page == page
        assert onlooker.state.click((5, 300)) == (page == "Graph"), "only the graph hides the world"


@pytest.mark.parametrize("size", [(800, 450), (1920, 1080)])
def test_every_long_name_can_be_read_whole_and_nothing_overlaps(size):
    _, onlooker = crowded(size)

    def assert_all_of(kind, numbers, shown):
        assert [n for n in numbers if squeezed(long(kind, n)) not in shown] == []

    x, y = onlooker.find("GOALS")
    assert_all_of("goal", range(30), onlooker.scroll_through((x, y + 25)))
    x, y = onlooker.find("PLAN")
    assert_all_of("action", range(20), shown := onlooker.scroll_through((x, y + 25)))
    assert_all_of("target", [0], shown)
    assert_all_of("agent", [0], shown)
    onlooker.marks("Why")
    assert_all_of("fact", range(30, 36), onlooker.scroll_through(onlooker.find("NOW")))
    onlooker.state.click(onlooker.find("Show details"))
    assert_all_of("fact", range(30, 36), onlooker.scroll_through(onlooker.find("PURSUING")))
    onlooker.marks("Facts")
    assert_all_of("fact", range(60), shown := onlooker.scroll_through(onlooker.find("INVENTORY")))
    assert_all_of("value", range(50, 60), shown)
    assert_all_of("product", [0], shown)
    assert_legible(onlooker.marks("Graph"), onlooker.viewer.layout.window)


def test_a_graph_too_large_for_the_window_scrolls_to_every_action():
    _, onlooker = crowded()
    onlooker.marks("Graph")
    onlooker.state.scroll((300, 300), 1000)
    shown = ""
    for _ in range(40):
        shown += squeezed(onlooker.read())
        onlooker.state.scroll((300, 300), -3)
    assert all(squeezed(long("action", n)) in shown for n in range(20))


def test_the_plan_follows_the_running_step_until_it_is_scrolled():
    yard, onlooker = crowded()
    for step in range(8, 16):
        assert str(step) in texts(onlooker.marks())
        yard.update(1)
    onlooker.state.scroll(onlooker.find("16"), 1000)
    assert "16" not in texts(onlooker.marks())


def test_the_graph_marks_the_plan_without_colour_and_a_click_shows_a_node():
    yard = Yard()
    yard.update(1)
    onlooker = Onlooker(yard)
    assert "► fetch 1 ○ deliver 2 ► work of ann" in onlooker.read("Graph")
    assert "not loaded met" in onlooker.read()
    onlooker.state.click(onlooker.find("deliver"))
    assert "step 2" in onlooker.read() and "loaded unmet" in onlooker.read()


def test_facts_are_the_agents_own_its_memories_and_those_of_the_world_that_it_uses():
    yard = Yard()
    yard.world.facts.update(daylight=True, storm=False, far_away=3)
    goal = Goal("warm", {"warm": True}, lambda state: 1 + state["storm"])
    bask = Action("bask", {"daylight": True}, {"warm": True}, duration=9)
    agent = Agent("di", actions=[bask], goals=goal, memory=[MemoryList("pile")], facts={"age": 7})
    yard.world.add(agent).memory.notice(yard.world["pile"])
    agent.inventory.put("hat", Entity("fez", (0, 0)))
    yard.update(1)
    shown = Onlooker(yard, agent).read("Facts")
    for line in ("hat fez", "age 7", "pile: pile in sight", "daylight yes", "storm no"):
        assert line in shown
    assert "far_away" not in shown


def test_a_cause_is_worked_out_when_asked_for_and_kept_until_it_changes(monkeypatch):
    asked, obstacles = [], why_details.obstacles
    monkeypatch.setattr(why_details, "obstacles", lambda *a: asked.append(a) or obstacles(*a))
    yard = Yard()
    axe = yard.world.add(Entity("old axe", (0, 0), "axe"))
    yard.world["ann"].inventory.put("axe", axe, reserve=True)
    actions = [Task(name="take", target="axe", keeps="axe")]
    agent = yard.world.add(Agent("di", actions=actions, goals=Goal("armed", {"has_axe": True})))
    yard.update(1)
    onlooker = Onlooker(yard, agent)
    assert "ann has claimed the old axe" in onlooker.read()
    assert "ann has claimed the old axe" in onlooker.read("Why") and not asked
    onlooker.state.click(onlooker.find("Show details"))
    for _ in range(3):
        assert "old axe is reserved by ann" in onlooker.read("Why")
        agent.reconsider()
        yard.update(1)
    assert len(asked) == 1
    yard.world["ann"].inventory.take("axe")
    yard.world["bob"].inventory.put("axe", axe, reserve=True)
    assert "old axe is reserved by bob" in onlooker.read()


class Unpainted(Scene):
    """A demo without its artwork, which is slow to make."""

    size = (1, 1)

    def __init__(self, sim):
        self.world, self.update = sim.world, sim.update


def busy_shop():
    return Unpainted(Shop(load_shop().overridden(minutes=4, arrivals=300), seed=1)), 15


def island():
    return Unpainted(Survival(load_scenario("island"), seed=1)), 2


@pytest.mark.parametrize("make", [busy_shop, island])
def test_inspecting_never_changes_a_run(make):
    def run(*, inspected):
        scene, interval = make()
        world, events = scene.world, []
        world.trace.listen(events.append)
        onlooker, first = Onlooker(scene), world.agents[0]
        for turn in range(16):
            if turn == 2:  # for the analysis to search through the demo's own actions
                request = {**next(iter(first.goals)).conditions, "has_moon": True}
                first.goals.add(Goal("moon", request, priority=1e6))
            if turn == 7:
                first.goals.remove("moon")
            scene.update(interval)
            if inspected:
                kept = (
                    len(world._runtime.grounding._actions),
                    len(world._runtime.grounding._sets),
                )
                onlooker.viewer.select(world.agents[turn % 2 * turn % len(world.agents)])
                onlooker.state.shows_details = turn % 2
                for page in PAGES:
                    assert_legible(onlooker.marks(page), onlooker.viewer.layout.window)
                assert kept == (
                    len(world._runtime.grounding._actions),
                    len(world._runtime.grounding._sets),
                )
        assert any(event["event"] == "no_plan" for event in events)
        facts = [(dict(a.facts), a.position, repr(a.inventory)) for a in world.agents]
        return events, facts, dict(world.facts), world.random.getstate()

    assert run(inspected=True) == run(inspected=False)


def test_importing_the_view_loads_neither_networkx_nor_arcade():
    script = "import sys, goap.view; assert not {'networkx', 'arcade'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_the_why_page_accounts_for_goals_that_are_outranked_unwanted_or_met():
    yard = Yard()
    yard.world.facts.update(daylight=True, storm=False)
    goals = [
        Goal("work", {"worked": True}, 5),
        Goal("play", {"played": True}, 2),
        Goal("sleep", {"slept": True}, 9, when=lambda state: not state["daylight"]),
        Goal("dry", {"storm": False}, 9),
    ]
    work = Task(name="toil", effects={"worked": True}, duration=50)
    agent = yard.world.add(Agent("dee", (1, 1), actions=[work], goals=goals))
    yard.update(1)
    onlooker = Onlooker(yard, agent)
    onlooker.state.click(onlooker.find("not wanted"))
    assert "No need to pursue “sleep”: there is daylight." in onlooker.read()
    onlooker.state.click(onlooker.find("Show details"))
    page = onlooker.read()
    assert "RANKED LOWER against 5.0 play 2.0" in page
    assert "sleep daylight yes ALREADY MET 1 dry" in page


def test_faulty_wording_is_shown_in_the_panel_and_stops_nothing():
    yard = Yard()
    toil = Task(name="toil", effects={"done": True}, duration=9, wording=Wording(lambda a: 1 / 0))
    agent = yard.world.add(Agent("dee", actions=[toil], goals=Goal("work", {"done": True})))
    yard.update(1)
    for page in ("Plan", "Why"):
        assert "phrase of action 'toil': ZeroDivisionError" in Onlooker(yard, agent).read(page)
