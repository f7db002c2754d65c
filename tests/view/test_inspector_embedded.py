from PIL import Image

from tests.view.screens import run, virtual_screen

# It runs in a process of its own, so a failed assertion comes back as its traceback.
SESSION = """
import runpy, time
from goap.view.output.display import open_window
open_window((64, 64)).close()  # without OpenGL, stop here
import arcade
from arcade import key
from pyglet import gl
from pyglet.event import EventDispatcher
from goap.view.render import theme
from goap.view.inspector.pages import REDRAW_PERIOD

game = runpy.run_path("examples/own_game.py")["Game"]()
inspector, context = game.inspector, game.ctx
ann, bob = game.world.agents

def send(event, *details):
    return EventDispatcher.dispatch_event(game, event, *details)

def click(x, y):
    send("on_mouse_press", x, y, arcade.MOUSE_BUTTON_LEFT, 0)
    send("on_mouse_release", x, y, arcade.MOUSE_BUTTON_LEFT, 0)

def frame():
    game.on_draw()
    return arcade.get_image().convert("RGB")

def settings():
    flags = [gl.glIsEnabled(flag) for flag in (gl.GL_BLEND, gl.GL_DEPTH_TEST, gl.GL_CULL_FACE)]
    return (
        context.current_camera, context.view_matrix, context.projection_matrix, context.viewport,
        context.screen.scissor, context.blend_func, context.active_framebuffer, flags,
    )

game.on_update(1.5)
image = frame()
assert image.getpixel((10, 10)) == (110, 160, 100), "the game shows beside the inspector"
assert image.getpixel((995, 3)) == theme.PANEL

click(*map(round, bob.position))
assert inspector.agent is bob, "a click on the game reaches the game"
frame()
click(800, 22)
assert (inspector.agent, inspector.page) == (bob, "Why"), "a click on a tab does not"
frame().save(FOLDER + "/why.png")
assert send("on_mouse_scroll", 800, 300, 0, -1) and not send("on_mouse_scroll", 80, 300, 0, -1)
assert send("on_key_press", key.TAB, 0) and send("on_key_press", key.I, 0)
assert not send("on_key_press", key.W, 0)
assert inspector.page == "Graph" and frame().getpixel((5, 5)) == theme.BACKDROP
assert send("on_key_press", 31 << 32, 0), "the I key, where it types another alphabet"

inspector.page = "Plan"
game.clear()
arcade.Camera2D(viewport=arcade.LBWH(5, 5, 300, 200), position=(70, 90), zoom=3).use()
context.screen.scissor = (10, 10, 50, 50)
context.enable(context.DEPTH_TEST, context.CULL_FACE, context.BLEND)
context.blend_func = context.BLEND_ADDITIVE
before = settings()
inspector.draw()
assert settings() == before, (settings(), before)
context.screen.scissor = None
assert arcade.get_image().convert("RGB").getpixel((995, 3)) == theme.PANEL
context.enable_only()
game.camera.use()

game.world.remove(bob)
assert frame().getpixel((995, 3)) == (110, 160, 100) and not send("on_key_press", key.TAB, 0)
inspector.agent = game.world.add(type(ann)("Wolfeschlegel " * 12, (0, 0)))
plain = frame()
assert not send("on_mouse_motion", 800, game.height - 27, 0, 0), "the game sees the pointer too"
time.sleep(REDRAW_PERIOD)
assert frame() != plain, "a name that is cut has a tooltip"
inspector.close()
assert not send("on_key_press", key.TAB, 0)
"""


def test_the_example_game_gets_an_inspector_that_keeps_to_itself(tmp_path):
    with virtual_screen() as display:
        run(f"FOLDER = {str(tmp_path)!r}\n{SESSION}", display=display)
    panel = Image.open(tmp_path / "why.png").crop((670, 0, 1000, 600))
    assert len(panel.getcolors(10**6)) > 100, "there is text on it"


SCALED = """
from goap.view.output.display import open_window
open_window((64, 64)).close()
import runpy
from pyglet import gl
game = runpy.run_path("examples/own_game.py")["Game"]()
screen = game.ctx.screen

def boxes():
    screen.use(force=True)
    found = [(gl.GLint * 4)(), (gl.GLint * 4)()]
    gl.glGetIntegerv(gl.GL_VIEWPORT, found[0])
    gl.glGetIntegerv(gl.GL_SCISSOR_BOX, found[1])
    return [*map(list, found), screen.scissor]

for dpi in (106, 120, 144, 168):
    game._dpi = dpi  # as pyglet has it from the desktop
    for scissor in (None, (3, 7, 201, 103)):
        screen.viewport, screen.scissor = (-7, 5, 499, 301), scissor
        before = boxes()
        for _ in range(3):
            game.inspector.draw()
        assert boxes() == before, (dpi, boxes(), before)
"""


def test_the_games_viewport_keeps_every_pixel_at_fractional_scaling():
    with virtual_screen() as display:
        run(SCALED, display=display)
