import json
import math

import pytest
from click.testing import CliRunner
from PIL import Image

from goap.cli.main import main
from goap.grid import ALGORITHMS

WALL = ".@..\n.@..\n....\n"


@pytest.fixture
def path(tmp_path):
    def run(text, *arguments):
        (tmp_path / "room.map").write_text(text)
        return CliRunner().invoke(main, ["path", str(tmp_path / "room.map"), *map(str, arguments)])

    return run


def test_it_prints_the_length_and_the_corners(path):
    result = path(WALL, "0,0", "4,0")
    assert result.stdout == "Path: length 6.064, 2 turns\n0,0 1,2 2,2 4,0\n"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_can_be_named(path, algorithm):
    found = json.loads(path(WALL, "0,0", "4,0", "--algorithm", algorithm, "--json").stdout)
    assert found["length"] == pytest.approx(math.sqrt(5) + 1 + math.sqrt(8))


def test_it_draws_the_path(path, tmp_path):
    def colours(text):
        path(text, "0,0", "4,0", "--png", tmp_path / "path.png")
        with Image.open(tmp_path / "path.png") as image:
            return {colour for _, colour in image.getcolors(100_000)}

    assert (240, 130, 20) in colours(WALL) - colours(".@..\n" * 3)


def test_no_path_is_exit_1(path):
    result = path(".@..\n" * 3, "0,0", "4,0", "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (1, {"found": False})


@pytest.mark.parametrize(
    ("text", "start", "words"),
    [
        ("@@.\n@@.\n", "1,1", "room.map: the start (1, 1) is inside a wall"),
        (WALL, "9,9", "room.map: the start (9, 9) is off the map"),
        (WALL, "-1,0", "room.map: the start (-1, 0) is off the map"),
        ("....\n..\n", "0,0", "room.map: line 2"),
        ("....\n.?..\n", "0,0", "room.map: line 2, column 2"),
        (WALL, "1.5,2", "'1.5,2' is not two whole numbers"),
    ],
)
def test_bad_input_gets_one_message_and_exit_2(path, text, start, words):
    result = path(text, start, "3,0")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2
    assert words in line


def test_it_takes_four_moves_passable_marks_and_tiled_layers(path):
    assert "length 8.000" in path(WALL, "0,0", "4,0", "--moves", 4).stdout
    assert "length 4.000" in path(WALL, "0,0", "4,0", "--passable", "@").stdout
    size = {"width": 4, "height": 3}
    layer = {"type": "tilelayer", "name": "rock", "data": [0, 1, 0, 0] * 2 + [0] * 4, **size}
    level = {
        "orientation": "orthogonal",
        "tilewidth": 8,
        "tileheight": 8,
        "layers": [layer],
        **size,
    }
    assert "length 6.064" in path(json.dumps(level), "0,0", "4,0", "--blocking", "rock").stdout
