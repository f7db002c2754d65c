"""The examples for other engines, each in a process of its own with no screen."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image

EXAMPLES = Path(__file__).parent.parent / "examples"

BEE = """
import pygame
from pygame_bee import main

class Clock:
    frames = 0
    def tick(self, rate):
        self.frames += 1
        if self.frames == 90:
            pygame.image.save(pygame.display.get_surface(), picture)
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(560, 60)))
        if self.frames == 700:
            pygame.image.save(pygame.display.get_surface(), picture + ".png")
            pygame.event.post(pygame.Event(pygame.QUIT))
        return 1000 / rate

pygame.Clock = Clock
main()
"""
DRONES = """
from panda3d.core import ClockObject, Filename, load_prc_file_data
load_prc_file_data("", "window-type offscreen\\nload-display p3tinydisplay")
load_prc_file_data("", "audio-library-name null\\nmodel-cache-dir")
from panda3d_drones import ShowBase, Yard

clock = ClockObject.get_global_clock()
clock.mode, clock.dt = ClockObject.M_non_real_time, 0.1
yard = Yard(ShowBase())
for frame in range(80):
    yard.base.task_mgr.step()
    if frame == 18:
        yard.base.win.save_screenshot(Filename.from_os_specific(picture))
"""


def output_of(script, picture):
    path = os.pathsep.join(map(str, [EXAMPLES, EXAMPLES.parent]))
    quiet = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "DISPLAY": ""}
    environment = {**os.environ, **quiet, "PYGAME_HIDE_SUPPORT_PROMPT": "1", "PYTHONPATH": path}
    command = [sys.executable, "-c", f"picture = {str(picture)!r}\n{script}"]
    run = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()


def colours_in(picture):
    with Image.open(picture) as image:
        return {colour: count for count, colour in image.convert("RGB").getcolors(1 << 24)}


@pytest.mark.skipif(not find_spec("pygame"), reason="pygame-ce is not installed")
def test_the_bee_sips_every_flower_but_the_one_under_glass(tmp_path):
    picture, pink = tmp_path / "bee.png", (255, 105, 180)
    assert output_of(BEE, picture) == ["gave up on flower 1: it hit the glass"]
    assert colours_in(picture)[pink] / colours_in(f"{picture}.png")[pink] == pytest.approx(4, 0.1)


@pytest.mark.skipif(not find_spec("panda3d"), reason="Panda3D is not installed")
def test_height_decides_where_each_drone_charges(tmp_path):
    assert output_of(DRONES, tmp_path / "drones.png") == [
        "the high drone has charged at the tower",
        "the low drone has charged at the ground pad",
    ]
    assert any(red > 2 * green for red, green, _ in colours_in(tmp_path / "drones.png"))
