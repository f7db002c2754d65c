"""Running drawing code in a process of its own, since arcade picks its screen once, on import."""

import json
import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PATIENCE = 60  # seconds
NO_DISPLAY = 77  # the exit status of a script that met NoDisplay


def unavailable(reason):
    if os.environ.get("GOAP_REQUIRE_GL") == "1":
        pytest.fail(f"GOAP_REQUIRE_GL is set, but {reason}")
    pytest.skip(reason)


def environment(display=None):
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "ARCADE_HEADLESS")}
    kept["LP_NUM_THREADS"] = "0"  # Mesa's software renderer leaves the other cores to other tests
    return kept if display is None else {**kept, "DISPLAY": display}


def command(script):
    guarded = f"""
import sys
from goap.view import NoDisplay
try:
    exec({script!r})
except NoDisplay as error:
    print(error, file=sys.stderr)
    sys.exit({NO_DISPLAY})
"""
    return [sys.executable, "-c", guarded]


def run(script, *, display=None):
    """Run a script with no screen, or on `display`, and return what it printed."""
    done = subprocess.run(
        command(script),
        env=environment(display),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE,
    )
    if done.returncode == NO_DISPLAY:
        unavailable(done.stderr.strip())
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def virtual_screen():
    """Start an X server for these tests alone, and yield its DISPLAY."""
    if not shutil.which("Xvfb"):
        unavailable("Xvfb is not installed")
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            number = server.stdout.readline().decode().strip()
            if not number:
                unavailable("Xvfb did not start")
            yield f":{number}"
        finally:
            server.terminate()


def report_each_frame():
    """In the window's process: print the viewer's state after every frame."""
    from goap.view.output.window import SceneView
    from tests.view.marks import texts

    draw = SceneView.on_draw

    def draw_and_report(view):
        draw(view)
        viewer = view.viewer
        state = {
            "title": view.window.caption,
            "time": viewer.scene.world.time,
            "over": viewer.is_over,
            "paused": viewer.paused,
            "speed": viewer.speed,
            "help": viewer.shows_help,
            "selected": viewer.selected and viewer.selected.name,
            "zoom": viewer.camera.zoom,
            "size": viewer.layout.window[2:],
            "agents": {
                a.name: viewer.camera.to_screen(viewer.scene.spot(a))
                for a in viewer.scene.world.agents
            },
            "page": viewer.inspector.page,
            "notice": viewer.notice and viewer.notice.text,
            "tooltip": texts(view._composer.tooltip()),
            "aimed": viewer.pending_key and viewer.pending_key.character,
            "origin": viewer.camera.to_screen((0, 0)),
            "scale": viewer.camera.scale,
            "buttons": [box.centre for box in viewer.layout.buttons(len(viewer.scene.keys))],
            "track": viewer.layout.track,
            "knob": viewer.playback and viewer.playback.position,
            "seeking": viewer.playback and viewer.playback.target is not None,
        }
        print(json.dumps(state), flush=True)

    SceneView.on_draw = draw_and_report


class RemoteWindow:
    """A real window, worked with xdotool. Its script must call `report_each_frame`."""

    def __init__(self, process, display):
        self.process, self.display = process, display
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        title = self.until(lambda state: True)["title"]
        self.id = self.xdotool("search", "--sync", "--name", title).split()[0]
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)

    def xdotool(self, *arguments):
        arguments = ["xdotool", *map(str, arguments)]
        env = environment(self.display)
        return subprocess.check_output(arguments, env=env, text=True, timeout=PATIENCE)

    def point_at(self, pixel):
        self.xdotool("mousemove", "--window", self.id, round(pixel[0]), round(pixel[1]))

    def point_at_cell(self, state, cell):
        self.point_at(
            [at + (n + 0.5) * state["scale"] for at, n in zip(state["origin"], cell, strict=True)]
        )

    def until_told(self, words):
        return self.until(lambda state: words in (state["notice"] or ""))

    def until(self, holds):
        """The next frame's state of which `holds` is true."""
        deadline, state = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            line = self._lines.get(timeout=PATIENCE)
            if line is None:
                errors = self.process.stderr.read()
                if self.process.wait() == NO_DISPLAY:
                    unavailable(errors.strip())
                pytest.fail(f"the window closed: {errors}")
            state = json.loads(line)
            if holds(state):
                return state
        pytest.fail(f"the window never got there; its last state was {state}")

    def quit(self):
        """Press Escape, and return what the script printed."""
        self.xdotool("key", "Escape")
        assert self.process.wait(PATIENCE) == 0, self.process.stderr.read()
        return "".join(line for line in iter(self._lines.get, None) if '{"title": ' not in line)


def demo_script(package, *arguments):
    return f"from {package}.cli import main\nmain({[*map(str, arguments)]})"


@contextmanager
def remote_window(script):
    if not shutil.which("xdotool"):
        unavailable("xdotool is not installed")
    spied = f"""
from goap.view.output.display import open_window
open_window((64, 64)).close()  # without OpenGL, stop here rather than in the import below
from tests.view.screens import report_each_frame
report_each_frame()
{script}
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        virtual_screen() as display,
        subprocess.Popen(command(spied), env=environment(display), cwd=ROOT, **pipes) as process,
    ):
        try:
            yield RemoteWindow(process, display)
        finally:
            process.kill()
