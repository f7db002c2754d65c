from PIL import Image

from tests.view.screens import run, virtual_screen

SESSION = """
from goap.view.output.display import open_window
open_window((64, 64)).close()  # without OpenGL, stop here
import arcade
from goap import Entity, Goal, Task
from goap.analysis.outline import outline
from goap.view import Inspector
from tests.agents.test_things import hauler, stocked, yard

world = yard(logs=3, rocks=2000)
sleep = Task(name="sleep", pre={"{target}.made": True}, effects={"rested": True}, chance=0.5)
world.add(Entity("bed", (1, 1), "bed", facts={"made": True}, offers=[sleep]))
ann = hauler(world, Goal("tidy", {"{x}.stored": True}, 1, for_any={"x": "item"}))
ann.goals.add(Goal("rich", {"{x}.kind": "gold", "carrying": "{x}"}, 3, for_any={"x": "item"}))
ann.goals.add(Goal("clear", {"rock0.stored": True}, 2))
ann.goals.add(Goal("rest", {"rested": True}))
world.update(0.7)
window = arcade.Window(1000, 600, visible=False)

def save(name, page, node=None):
    inspector = Inspector(window, ann)
    inspector.draw()
    inspector._state.node, inspector.page = node, page
    window.clear()
    inspector.draw()
    arcade.get_image().convert("RGB").save(f"{FOLDER}/{name}.png")
    inspector.close()

for page in ("Plan", "Why", "Facts"):
    save(page, page)
for node in outline(ann).nodes:
    save(node.names[0], "Graph", node)
"""


def test_every_page_and_box_of_an_agent_that_plans_about_things_is_drawn(tmp_path):
    with virtual_screen() as display:
        run(f"FOLDER = {str(tmp_path)!r}\n{SESSION}", display=display)
    panels = {p.stem: Image.open(p).crop((670, 0, 1000, 600)) for p in tmp_path.glob("*.png")}
    assert {"Why", "store", "sleep", "tidy", "rich"} <= panels.keys()
    assert len({panel.tobytes() for panel in panels.values()}) == len(panels)
