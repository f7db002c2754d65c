import subprocess
import sys
from importlib.util import find_spec

import pytest
from PIL import Image

from goap.errors import InputError
from goap.view import NoDisplay, Photographer, show
from goap.view.render import theme
from goap.view.render.layout import WindowLayout
from goap.view.scene.camera import Camera
from tests.view.screens import run, virtual_screen
from tests.view.yard import GRASS, PORTER, Yard

on_x11 = pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="always has a screen")
with_arcade = pytest.mark.skipif(not find_spec("arcade"), reason="arcade is not installed")


def never():
    pytest.fail("no scene is needed without a window")


def test_importing_the_view_does_not_load_arcade():
    script = "import sys, goap.view; sys.exit('arcade' in sys.modules or 'pyglet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@on_x11
@with_arcade
def test_no_display_is_one_clear_error(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("ARCADE_HEADLESS", raising=False)
    with pytest.raises(NoDisplay, match="there is no display"):
        show(never)


@with_arcade
def test_a_window_that_nobody_could_see_is_refused(monkeypatch):
    monkeypatch.setenv("ARCADE_HEADLESS", "1")
    with pytest.raises(NoDisplay, match="ARCADE_HEADLESS"):
        show(never)


def test_missing_arcade_is_named_with_the_way_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "arcade", None)
    for draw in (lambda: show(never), lambda: Photographer(Yard())):
        with pytest.raises(NoDisplay, match=r"arcade is not installed; .*\[window\]"):
            draw()


def test_missing_opengl_is_one_clear_error(monkeypatch, tmp_path):
    (tmp_path / "arcade.py").write_text("raise ImportError('Library GL not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "arcade", raising=False)
    with pytest.raises(NoDisplay, match="cannot draw a picture: OpenGL"):
        Photographer(Yard())


@pytest.mark.parametrize("size", [(10, 10), (1280, 100_000)])
def test_a_picture_of_an_absurd_size_is_refused(size):
    with pytest.raises(InputError, match="a picture must be from"):
        Photographer(Yard(), size=size)


def assert_shows_the_yard(path):
    image = Image.open(path)
    assert (image.format, image.size) == ("PNG", (1280, 720))
    yard = Yard()
    camera = Camera(yard.size, WindowLayout.of(1280, 720).world)
    assert image.getpixel(camera.to_screen((1, 11))) == GRASS
    for agent in yard.world.agents[1:]:  # the first is tinted by its selection
        assert image.getpixel(camera.to_screen(agent.position)) == PORTER
    assert image.getpixel((1275, 715)) == theme.PANEL


def screenshot_script(path):
    return f"""
from goap.view import Photographer
from tests.view.yard import Yard
for _ in range(2):
    with Photographer(Yard(), size=(1280, 720)) as photographer:
        photographer.save({str(path)!r})
"""


def test_a_screenshot_needs_no_screen(tmp_path):
    run(screenshot_script(tmp_path / "yard.png"))
    assert_shows_the_yard(tmp_path / "yard.png")


def test_a_screenshot_works_on_a_desktop(tmp_path):
    with virtual_screen() as display:
        run(screenshot_script(tmp_path / "yard.png"), display=display)
    assert_shows_the_yard(tmp_path / "yard.png")


def test_old_textures_are_let_go_and_the_picture_stays_right():
    output = run("""
from PIL import ImageChops
from goap.view import Photographer
from tests.view.yard import Yard

class Growing(Yard):
    width = 0
    def draw(self, pen, selected):
        super().draw(pen, selected)
        pen.box(0, 0, self.width, 12, (1, 2, 3), radius=1)

yard = Growing()
with Photographer(yard, size=(1280, 720)) as camera:
    first = camera.image()
    for step in range(50):
        yard.width = 15 + step / 10
        camera.image()
    yard.width = 0
    change = ImageChops.difference(camera.image(), first).convert("L").getextrema()[1]
    print(change, camera._renderer._atlas.width)
""")
    change, atlas_width = map(int, output.split())
    assert change <= 2  # rounding differs with a texture's place in the atlas
    assert atlas_width <= 4096  # too small for all fifty boxes
