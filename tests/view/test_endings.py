"""However the window is left, the run is cleaned up. macOS is only imitated."""

import json

import pytest

from tests.view.screens import run, virtual_screen

OPENS_A_WINDOW = "from goap.view.output.display import open_window; open_window((64, 64)).close()"
SCRIPT = """
import signal
from tests.view import cocoa
cocoa.install()
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
from goap import ModelError
from goap.view.output import display
from shop_sim.cli import main

def fail():
    raise ModelError("a hook failed")

def open_and_stop(size, open_window=display.open_window):
    window = open_window((320, 200))
    import pyglet
    cocoa.add_application()
    pyglet.clock.schedule_once(lambda _: cocoa.from_c(lambda: {stop}), 0)
    pyglet.clock.schedule_once(lambda _: (print("ran on"), window.close()), 20)
    return window

display.open_window = open_and_stop
print("exit", main(["--trace", {trace!r}, "--report", {report!r}], standalone_mode=False))
"""


@pytest.fixture(scope="module")
def display():
    with virtual_screen() as display:
        run(OPENS_A_WINDOW, display=display)  # or skip, since the demo would run headless
        yield display


def stopped_by(stop, folder, display):
    trace, report = folder / "day.jsonl", folder / "day.html"
    trace.write_text("old")
    printed = run(SCRIPT.format(stop=stop, trace=str(trace), report=str(report)), display=display)
    assert "ran on" not in printed and not list(folder.glob(".draft*"))
    return printed, trace.read_text("utf-8"), report


def test_quitting_the_application_ends_the_run_as_closing_its_window_does(tmp_path, display):
    printed, trace, report = stopped_by("cocoa.terminate()", tmp_path, display)
    assert printed.endswith("exit None\n") and report.exists()
    assert json.loads(trace.splitlines()[-1])["event"] == "end"


@pytest.mark.parametrize(
    ("stop", "code"),
    [
        ("signal.raise_signal(signal.SIGINT)", 130),
        ("signal.raise_signal(signal.SIGTERM)", 143),
        ("fail()", 2),
    ],
)
def test_a_signal_or_a_fault_inside_the_systems_loop_ends_the_run(stop, code, tmp_path, display):
    printed, trace, _ = stopped_by(stop, tmp_path, display)
    assert (printed, trace) == (f"exit {code}\n", "old")
