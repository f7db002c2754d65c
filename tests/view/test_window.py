"""The real window, under Xvfb, worked with real keys and a real pointer."""

import pytest

from goap.view.inspector.state import PAGES
from tests.view.screens import remote_window

SCRIPT = """
from goap.view import show
from tests.view.yard import Yard
class Signed(Yard):
    def draw_front(self, pen, selected):
        pen.text("No porter may rest in this part of a yard", (10.5, 1.5), 0.3, (0, 0, 0), room=2)
show(Signed, size=(960, 540))
print("returned")
"""


def test_a_visit_with_keys_and_mouse():
    with remote_window(SCRIPT) as window:
        assert window.until(lambda state: state["time"] > 0)["selected"] == "ann"

        window.xdotool("key", "space")
        paused = window.until(lambda state: state["paused"])
        window.xdotool("key", "plus", "plus", "plus", "minus", "h")
        state = window.until(lambda state: state["help"])
        assert (state["speed"], state["time"]) == (5, paused["time"])
        window.xdotool("key", "period", "h")
        state = window.until(lambda state: not state["help"])
        assert state["time"] == pytest.approx(paused["time"] + 0.5, abs=0.02)

        window.point_at_cell(state, (10, 1))
        window.until(lambda state: "part of a yard" in " ".join(state["tooltip"]))

        x, y = state["agents"]["cy"]
        window.point_at((x, y))
        window.until(lambda state: not state["tooltip"])
        window.xdotool("click", 4, "click", 4, "click", 4, "click", 5, "key", "h")
        state = window.until(lambda state: state["help"])
        assert state["zoom"] == pytest.approx(2**0.5)
        assert state["agents"]["cy"] == pytest.approx([x, y], abs=2)
        assert state["selected"] == "ann", "the wheel is not a click"

        window.xdotool("mousedown", 1, "mousemove_relative", 40, 30, "mouseup", 1, "key", "h")
        state = window.until(lambda state: not state["help"])
        assert state["agents"]["cy"] == pytest.approx([x + 40, y + 30], abs=2)
        assert state["selected"] == "ann", "a drag is not a click"

        window.xdotool("click", 1)
        window.until(lambda state: state["selected"] == "cy")

        window.xdotool("windowsize", window.id, 1400, 900, "key", "f")
        state = window.until(lambda state: state["size"] == [1400, 900] and state["zoom"] == 1)
        window.point_at(state["agents"]["ann"])
        window.xdotool("click", 1)
        window.until(lambda state: state["selected"] == "ann")

        window.xdotool("key", "i", "Tab")
        window.until(lambda state: state["page"] == PAGES[2])

        assert window.quit() == "returned\n"
