from PIL import Image

from tests.view.screens import run, virtual_screen

SESSION = """
from goap.view.output.display import open_window
open_window((64, 64)).close()  # without OpenGL, stop here
import arcade
from goap.agents import Experience
from goap.view import Inspector
from tests.agents.test_learning import Open, doors, worker

world, ann = worker(Open, things=doors(is_locked=True, seconds=4))
world.update(40)
window = arcade.Window(1000, 600, visible=False)
for name, experience in (("learned", ann.experience), ("new", Experience())):
    ann.experience = experience
    inspector = Inspector(window, ann)
    inspector.page = "Facts"
    window.clear()
    inspector.draw()
    arcade.get_image().convert("RGB").save(f"{FOLDER}/{name}.png")
    inspector.close()
"""


def test_the_facts_page_shows_what_has_been_learned(tmp_path):
    with virtual_screen() as display:
        run(f"FOLDER = {str(tmp_path)!r}\n{SESSION}", display=display)
    learned, new = (Image.open(tmp_path / f"{name}.png") for name in ("learned", "new"))
    assert learned.tobytes() != new.tobytes()
