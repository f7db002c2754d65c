from goap.view import Key
from goap.view.session.viewer import Viewer
from tests.view.yard import Yard


def test_a_key_for_a_cell_is_given_the_cell_under_the_pointer():
    yard, dug = Yard(), []
    yard.keys = [Key("D", "Dig", dug.append, on="cell")]
    viewer = Viewer(yard, (1280, 720))
    viewer.use(yard.keys[0], viewer.camera.to_screen((3.8, 4.6)))
    assert dug == [(3, 4)]
