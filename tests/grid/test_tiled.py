import gzip
import json
import struct
import zlib
from base64 import b64encode
from itertools import product

import pytest
from hypothesis import given

from goap.errors import InputError
from goap.grid import Grid
from tests.grid import brute_force as brute

FLIPPED = 0x80000000
TILES = [7, 0, 0, FLIPPED, FLIPPED | 2, 0]
WALLS = {(0, 0), (1, 1)}
SIZE = {"width": 3, "height": 2}
HEAD = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 8, **SIZE}
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}


def packed(tiles, compression):
    return b64encode(PACKERS[compression](struct.pack(f"<{len(tiles)}I", *tiles))).decode()


def tag(kind, inside="", **values):
    return f"<{kind} " + " ".join(f'{k}="{v}"' for k, v in values.items()) + f">{inside}</{kind}>"


def tmx(*layers, **head):
    tileset = tag("tileset", firstgid=1, source="missing.tsx")
    return '<?xml version="1.0"?>\n' + tag("map", tileset + "".join(layers), **HEAD | head)


def tmx_layer(text="7,0,0,\n0,2,0", name="walls", encoding="csv", **data):
    return tag("layer", tag("data", text, encoding=encoding, **data), name=name, **SIZE)


def tmx_objects(inside="", **values):
    return tag("objectgroup", tag("object", inside, id=5, **values), name="walls")


def tmj(*layers, **head):
    return json.dumps(HEAD | head | {"tilesets": [{"source": "missing.tsj"}], "layers": layers})


def tmj_layer(**values):
    return {"type": "tilelayer", "name": "walls", **SIZE, **values}


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "level"

    def load(text, **options):
        path.write_text(text, encoding="utf-8")
        return Grid.load(path, **{"blocking": ["walls"]} | options)

    return load


def walls_of(grid):
    return {c for c in product(range(grid.width), range(grid.height)) if grid.is_blocked(*c)}


SAMPLES = [
    tmx(tmx_layer(",".join(map(str, TILES))), tmx_layer("1,1,1,1,1,1", name="floor")),
    tmj(tmj_layer(data=TILES)),
    tmj(tmj_layer(data=TILES, encoding="csv")),
    *(tmx(tmx_layer(packed(TILES, c), encoding="base64", compression=c)) for c in PACKERS),
    *(tmj(tmj_layer(data=packed(TILES, c), encoding="base64", compression=c)) for c in PACKERS),
    tmx(tag("group", tag("group", tmx_layer(), name="inner"), name="outer")),
    tmj({"type": "group", "name": "walls", "layers": [tmj_layer(name="rock", data=TILES)]}),
    tmx(tmx_objects(x=0, y=0, width=16, height=8), tmx_objects(x=20, y=9, width=2, height=2)),
    tmx(*(tmx_objects(x=16 * n, y=8 * n - 8, width=8, height=16, rotation=90) for n in (1, 2))),
]


@pytest.mark.parametrize("text", SAMPLES, ids=range(len(SAMPLES)))
def test_each_way_of_saving_gives_the_same_walls(load, text):
    grid = load(text)
    assert (grid.width, grid.height, walls_of(grid)) == (3, 2, WALLS)


def test_a_group_moves_its_layers_and_tells_namesakes_apart(load):
    text = tmx(tag("group", tmx_layer(), name="east", offsetx=16, offsety=0), tmx_layer())
    assert walls_of(load(text, blocking="east/walls")) == {(1, 0), (2, 1)}
    assert walls_of(load(text)) == {(1, 0), (2, 1), *WALLS}


def test_an_infinite_map_spans_its_chunks(load):
    chunks = [{"x": -3, "y": 0, **SIZE}, {"x": 3, "y": 2, **SIZE}]
    inside = "".join(tag("chunk", "7,0,0,0,2,0", **chunk) for chunk in chunks)
    for text in (
        tmx(tmx_layer(inside), tmx_layer(""), infinite=1),
        tmj(tmj_layer(chunks=[c | {"data": TILES} for c in chunks]), infinite=True),
    ):
        grid = load(text)
        assert (grid.width, grid.height, grid.origin) == (9, 4, (-3, 0))
        assert walls_of(grid) == {*WALLS, (6, 2), (7, 3)}


BOMB = packed([0] * 100_000, "zlib")
FAULTS = {
    "no layer 'walls' .* did you mean 'Walls'": tmx(tmx_layer(name="Walls")),
    "layer 'walls': the data does not hold 3 x 2": tmx(tmx_layer("1,2")),
    "does not hold 3 x 2": tmx(tmx_layer(BOMB, encoding="base64", compression="zlib")),
    "layer 'walls': the Tiled map is damaged": tmx(tmx_layer("1,2,x,4,5,6")),
    "'zstd' compression": tmx(tmx_layer("", encoding="base64", compression="zstd")),
    "limit for a side is 2,048": tmx(width=10**9),
    "more than the limit": tmj(tmj_layer(data=[], width=10**6, height=10**6)),
    "10,000 layers": tmx("<layer/>" * 10_001),
    "300,000 tags": tmx("<group/>" * 300_000),
    "must be an integer, not '7'": tmj(tmj_layer(data=["7"] * 6)),
    "only orthogonal": tmx(orientation="hexagonal"),
    r"object 5 \(ellipse\)": tmx(tmx_objects("<ellipse/>", x=0, y=0)),
    "Detach templates": tmx(tmx_objects(template="crate.tx")),
    r"line 2, column \d+: not valid XML": tmx()[:-3],
    "not valid JSON": tmj()[:-3],
    "not a Tiled map": "<tileset/>",
    "damaged": '{"layers": ' + "[" * 100_000,
    "so it has no blocking layers": "..\n..",
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(load, message):
    with pytest.raises(InputError, match=f"level: .*{message}"):
        load(FAULTS[message])


def test_with_no_blocking_the_layers_are_listed(load):
    with pytest.raises(InputError, match="the map has 'walls', 'floor'"):
        load(SAMPLES[0], blocking=None)


@given(rng=brute.randoms)
def test_any_damage_gives_a_grid_or_an_input_error(load, rng):
    text = rng.choice(SAMPLES)
    at, junk = rng.randrange(len(text)), rng.choice(["", "-", "1e999", "null", "[]", "nan", "0"])
    try:
        assert load(text[:at] + junk + text[at + rng.randint(0, 3) :]).width >= 1
    except InputError as error:
        assert error.file.endswith("level") and "\n" not in str(error)


def test_passable_marks_are_open(load):
    assert walls_of(load("W≈@\nTW.", blocking=None, passable="W≈")) == {(2, 0), (0, 1)}
