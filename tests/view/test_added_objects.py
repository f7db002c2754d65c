"""The pictures and names of plugins' objects, in both demos."""

from importlib import import_module
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from goap.cli.plugins import loaded_plugins
from goap.view import Sketch
from goap.view.hud.frame import FrameComposer
from goap.view.render.textures import PictureTexture
from goap.view.session.viewer import Viewer
from shop_sim import Shop, load_shop
from shop_sim.view import ShopScene
from survival_sim import Survival, load_scenario
from survival_sim.view import SurvivalScene
from tests.view.marks import texts

CELLS = {"shop_sim": (22, 18), "survival_sim": (38, 24)}


def plugin(folder, demo, picture):
    path = folder / "statue.py"
    call = f"add_object('statue', {CELLS[demo]}, name='Our founder', picture={picture!r})"
    path.write_text(f"def setup(sim):\n    sim.{call}\n")
    return str(path)


def drawn(scene):
    marks, _ = FrameComposer(Viewer(scene, (1280, 720))).world()
    return [mark for mark in marks if isinstance(mark.spec, PictureTexture)], texts(marks)


@pytest.mark.parametrize("demo", CELLS)
@pytest.mark.parametrize("file", ["statue.png", "statue.jpg", "statue.gif"])
def test_a_file_beside_the_plugin_is_drawn_in_proportion_with_the_name(tmp_path, demo, file):
    Image.new("RGB", (62, 124), "red").save(tmp_path / file)
    with loaded_plugins([plugin(tmp_path, demo, file)]) as plugins:
        if demo == "shop_sim":
            scene = ShopScene(Shop(load_shop(), plugins=plugins))
        else:
            scene = SurvivalScene(Survival(load_scenario("island"), plugins=plugins))
    pictures, words = drawn(scene)
    (statue,) = (mark for mark in pictures if mark.spec.picture.image.size == (62, 124))
    assert statue.height == pytest.approx(2 * statue.width, abs=2) and statue.height > 15
    assert "Our founder" in words


def test_a_sketch_is_drawn_until_its_object_is_removed():
    shop, picture = Shop(load_shop()), Sketch.centred(2, 1).picture()
    scene, rug = ShopScene(shop), shop.add_object("rug", (22, 18), picture=picture)
    assert picture in [mark.spec.picture for mark in drawn(scene)[0]]
    shop.world.remove(rug)
    assert picture not in [mark.spec.picture for mark in drawn(scene)[0]]


@pytest.mark.parametrize("demo", CELLS)
@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        ("none.png", "none.png: no such picture file"),
        ("text.png", "text.png: this is not a PNG, JPEG, GIF, WebP or BMP picture"),
        ("cut.png", "cut.png: the picture cannot be read"),
        ("wide.png", "at most 4,096 pixels wide and high, not 5,000 × 1"),
        (".", "the picture cannot be read"),
        (7, "a picture is a file's name or a goap.view.Picture, not 7"),
    ],
)
def test_a_bad_picture_gets_one_line(tmp_path, demo, picture, cause):
    (tmp_path / "text.png").write_text("<svg/>")
    Image.new("1", (5000, 1)).save(tmp_path / "wide.png")
    Image.radial_gradient("L").save(cut := tmp_path / "cut.png")
    cut.write_bytes(cut.read_bytes()[:200])
    arguments = ["--headless", "--plugin", plugin(tmp_path, demo, picture)]
    result = CliRunner().invoke(import_module(f"{demo}.cli").main, arguments)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2 and "statue.py: line 2: " in line and cause in line


def test_a_worker_that_was_sent_the_plugin_does_not_need_its_pictures(tmp_path):
    file = plugin(tmp_path, "shop_sim", "elsewhere.png")
    with loaded_plugins([file], sources={file: Path(file).read_text()}) as plugins:
        assert [thing.name for thing in Shop(load_shop(), plugins=plugins).objects] == [
            "Our founder"
        ]
