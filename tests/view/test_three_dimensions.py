from goap import Agent, Entity, Goal, World
from goap.view.hud.frame import FrameComposer
from goap.view.inspector.state import PAGES
from goap.view.session.viewer import Viewer
from tests.view.marks import assert_legible, texts
from tests.view.yard import Deliver, Fetch, Yard


def test_a_world_with_heights_is_drawn_from_above_and_inspected():
    yard = Yard()
    world = yard.world = World()
    world.add(Entity("pile", (2, 2, 9), "pile"))
    world.add(Entity("shed", (18, 10, 0), "shed", logs=0))
    goal = Goal("work", {"delivered": True})
    ann = world.add(Agent("ann", (9, 6, 1), actions=[Fetch, Deliver], goals=goal))
    viewer = Viewer(yard, (1280, 720))
    yard.update(2)
    viewer.select(None)
    viewer.click(viewer.camera.to_screen(ann.position))
    assert viewer.selected is ann
    composer = FrameComposer(viewer)
    assert texts(composer.world()[1]) == ["fetch"]
    for viewer.inspector.page in PAGES:
        assert_legible(composer.surround(), viewer.layout.window)
    viewer.inspector.page = "Plan"
    assert "pile" in " ".join(texts(composer.surround()))
