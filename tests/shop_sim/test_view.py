import json
from pathlib import Path

import attrs
import pytest
from PIL import Image, ImageChops, ImageStat

from goap import Task
from goap.view.hud.frame import FrameComposer
from goap.view.session.viewer import Viewer
from shop_sim.floor_plan import Tile
from shop_sim.settings import Product, load_shop
from shop_sim.shop import Shop
from shop_sim.view import ShopScene, captions
from shop_sim.view.backdrop import _FloorPainter
from shop_sim.view.groceries import grocery
from shop_sim.view.rooms import find_rooms
from tests.view.marks import assert_legible, texts
from tests.view.screens import demo_script, remote_window, run

SHORT_DAY = """
import json
from goap.view import Photographer
from shop_sim.settings import load_shop
from shop_sim.shop import Shop
from shop_sim.view import ShopScene
shop = Shop(load_shop().overridden(minutes=4, arrivals=150), seed=3)
"""


@pytest.fixture(scope="module")
def headless_report():
    names = {}
    exec(SHORT_DAY, names)
    report = names["shop"].run()
    assert report["served"] > 0
    return report


def watched(settings):
    shop = Shop(settings, seed=1)
    viewer = Viewer(ShopScene(shop), (1280, 720))
    return shop, viewer, FrameComposer(viewer)


def test_a_day_meddled_with_in_the_window_ends_the_same_when_replayed_back_and_forth(tmp_path):
    trace, floor = tmp_path / "day.jsonl", load_shop().floor()
    aisle = next(cell for cell in floor.cells(Tile.FLOOR) if cell in floor.reachable)
    script = demo_script("shop_sim", "--minutes", 5, "--arrivals", 30, "--trace", trace)
    with remote_window(script) as window:
        window.until(lambda state: state["time"] > 1)
        window.xdotool("key", "space")
        state = window.until(lambda state: state["paused"])
        window.point_at_cell(state, floor.cells(Tile.WALL)[0])
        window.xdotool("key", "s")
        window.until_told("must be on the sales floor")
        window.point_at_cell(state, aisle)
        window.xdotool("key", "s")
        window.until_told(f"Spilled something at {aisle[0]},{aisle[1]}")
        window.xdotool("key", "e", "period", "c", "period", "a", "m", "d")
        window.until_told(f"Dismissed {state['selected']}")
        window.xdotool("key", "space", *["plus"] * 8)
        window.until(lambda state: state["over"])
        live = window.quit()
    assert "served" in live.lower()
    events = [json.loads(line) for line in trace.read_text("utf-8").splitlines()[1:]]
    meddled = [event["what"] for event in events if event["event"] == "meddle"]
    assert meddled == ["spill", "empty_shelf", "crowd", "hire", "manager", "dismiss"]

    with remote_window(demo_script("shop_sim", "--replay", trace)) as window:
        window.xdotool("key", "space", "c")
        left, top, width, _ = window.until_told("replay cannot be meddled with")["track"]

        def arrives_at(share):
            time = pytest.approx(share * events[-1]["t"], abs=2 * events[-1]["t"] / width)
            return window.until(lambda state: not state["seeking"] and state["time"] == time)

        window.point_at((left + 0.3 * width, top))
        window.xdotool("mousedown", 1)
        window.point_at((left + 0.6 * width, top))
        arrives_at(0.6)
        window.point_at((left + 0.2 * width, top))
        window.xdotool("mouseup", 1)
        arrives_at(0.2)
        window.xdotool("key", "Right", "Right", "Right", "Left")
        arrives_at(0.3)
        window.xdotool("key", "space", *["plus"] * 8)
        window.until(lambda state: state["over"])
        assert window.quit() == live  # and it exits with 1 if the run departs


def test_a_screenshot_shows_the_shop_and_leaves_the_run_alone(tmp_path, headless_report):
    script = f"""
camera = Photographer(ShopScene(shop))
shop.update(shop.closing_time)
camera.save({str(tmp_path / "shop.png")!r})
print(json.dumps(shop.run()))
"""
    assert json.loads(run(SHORT_DAY + script)) == headless_report
    image = Image.open(tmp_path / "shop.png")
    assert image.size == (1600, 900)
    assert len(image.crop((0, 0, 1200, 850)).getcolors(10**6)) > 1000


def test_all_through_a_rush_the_text_is_legible_and_the_signs_are_true():
    shop, viewer, composer = watched(load_shop().overridden(minutes=20, arrivals=400))
    seen = set()
    while not shop.is_over:
        shop.update(37)
        viewer.select_next()
        ground, labels = composer.world()
        assert_legible(ground, viewer.layout.world)
        assert_legible(labels, viewer.layout.world)
        assert_legible(composer.surround(), viewer.layout.window)
        signs = texts(ground)
        assert signs.count("OPEN") == shop.tills_open == len(shop.tills) - signs.count("closed")
        assert signs.count("sold out") == sum(not shelf.stock for shelf in shop.shelves)
        seen.update(signs, texts(labels))
    assert {"sold out", "OPEN", "closed", "scan", "get milk", *shop.shelf_of} <= seen


def test_the_first_agent_selected_is_an_employee_with_a_plan_to_show():
    shop, viewer, composer = watched(load_shop())
    composer.world()
    viewer.advance(0.1)
    assert viewer.selected in shop.employees
    assert len(viewer.selected.plan.steps) > 1


def test_a_patch_of_the_floor_is_that_part_of_the_whole():
    floor = load_shop().floor()
    painter = _FloorPainter(floor)
    whole = painter.paint(range(floor.width), range(floor.height), 25).image
    patch = painter.paint(range(5, 21), range(3, 17), 25).image
    difference = ImageChops.difference(whole.crop((125, 75, 525, 425)), patch)
    assert max(ImageStat.Stat(difference).mean) < 0.5


def test_the_rooms_are_named_for_what_they_hold():
    names = [room.name for room in find_rooms(load_shop().floor())]
    assert sorted(names) == ["BREAK ROOM", "CLEANING", "STOREROOM"]


@pytest.mark.parametrize("employees", [0, 1])
def test_a_shop_with_no_walls_and_a_strange_product_is_drawn(employees):
    name = "Überlanges {Knäckebrot} mit Sesam"
    settings = attrs.evolve(
        load_shop().overridden(minutes=3, arrivals=200, employees=employees),
        map="S..x...R\n...xx...\n.Q....C.\n......T.\nD.......",
        products={name: Product(symbol="x", price=1, cost=1, on_shelf=1)},
    )
    shop, viewer, composer = watched(settings)
    shop.update(60)
    ground, _ = composer.world()
    assert name in " ".join(texts(ground))
    assert_legible(ground, viewer.layout.world)
    assert_legible(composer.surround(), viewer.layout.window)


def test_every_product_has_a_picture_of_its_own():
    names = [*load_shop().products, "rice", "flour"]
    assert len({grocery(name).image.tobytes() for name in names}) == len(names)
    assert grocery("Oat Milk").image == grocery("milk").image


def test_every_caption_is_for_an_action_that_exists():
    examples = Path(__file__).parents[2] / "examples/shops"
    (hall,) = Shop(load_shop(examples / "self_checkouts.toml").overridden(days=2)).halls
    actions = {*hall.employee_actions, *hall.customer_actions}
    assert {*captions._WORDS, *captions._UNLABELLED} <= actions


def test_an_added_job_and_its_object_are_shown_by_name():
    shop, viewer, composer = watched(load_shop().overridden(arrivals=0))
    statue = shop.add_object("statue", (22, 18))
    shop.add_job(Task(name="polish_brass", target="statue", duration=60), priority=500)
    shop.update(30)
    assert viewer.scene.default_selection().step.name == "polish_brass"
    ground, labels = composer.world()
    assert "statue 1" in texts(ground) and "polish brass" in texts(labels)
    shop.world.remove(statue)
    shop.update(1)
    assert "statue 1" not in texts(composer.world()[0])


def test_a_later_scene_of_a_run_does_not_paint_the_floor_again(monkeypatch):
    earlier = ShopScene(Shop(load_shop()))
    monkeypatch.delattr(_FloorPainter, "paint")
    later = ShopScene(Shop(load_shop()), earlier)
    first, second = (FrameComposer(Viewer(s, (1280, 720))).world()[0][0] for s in (earlier, later))
    assert first == second
