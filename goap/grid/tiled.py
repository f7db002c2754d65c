"""Maps from the Tiled editor, as TMX or JSON.

`pytiled_parser` is given only the layers that block. Its `parse_map` would also need every tileset
file, and would unpack compressed data of any size.
"""

import json
import zlib
from base64 import b64decode
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import ceil, floor
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from pytiled_parser import ObjectLayer, TileLayer, tiled_object
from pytiled_parser.parsers.json.layer import parse as parse_json_layer
from pytiled_parser.parsers.tmx.layer import parse as parse_tmx_layer

from goap.errors import InputError, did_you_mean
from goap.grid.geometry import Cell, Point

MAX_TILES = 2 * 2048 * 2048  # in all the layers that block; a row of a rectangle counts as one
MAX_LAYERS = 10_000
MAX_BRACKETS = 300_000  # counted before parsing, which is the slow part

_TILE_ID = 0x0FFFFFFF  # the bits above it flip and rotate the tile
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_ROUNDING = 1e-6
_NAMES_LISTED = 12
_LAYER_TAGS = "layer", "objectgroup", "imagelayer", "group"
# What reading a value of the wrong kind or shape raises, here or in the library.
_DAMAGE = ArithmeticError, AssertionError, AttributeError, LookupError, RuntimeError, TypeError

_Node = Any  # an XML element or a JSON object: both have `get`


class _Layer(NamedTuple):
    node: _Node
    names: tuple[str, ...]  # of its groups, and then its own
    offset: Point  # in pixels, with that of its groups


class TiledWalls:
    """`rows` has a byte for each cell: 1 where any of the layers named in `blocking` has something.

    `origin` is the tile of Tiled's map that is cell (0, 0). Only an infinite map can move it.
    """

    def __init__(self, text: str, blocking: Sequence[str] | None, *, max_side: int) -> None:
        self._place: str | None = None
        self._tiles_left = MAX_TILES
        try:
            root = _parsed(text)
            layers = list(islice(_layers_in(root, (), (0, 0)), MAX_LAYERS + 1))
            if len(layers) > MAX_LAYERS:
                raise InputError(f"the map has more than the limit of {MAX_LAYERS:,} layers")
            self._measure(root, layers, max_side)
            chosen = _chosen(layers, blocking)
            for step in self._check, self._draw:  # so that a fault is found before the slow part
                for layer in chosen:
                    self._place = f"layer {'/'.join(layer.names)[:80]!r}"
                    step(layer)
        except InputError as error:
            raise InputError(error.cause, place=error.place or self._place) from None
        except (*_DAMAGE, ValueError, zlib.error) as error:
            detail = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:100]
            raise InputError(f"the Tiled map is damaged ({detail})", place=self._place) from None

    def _measure(self, root: _Node, layers: list[_Layer], max_side: int) -> None:
        if (orientation := root.get("orientation")) != "orthogonal":
            raise InputError(f"only orthogonal maps are read, not {str(orientation)[:20]!r}")
        self._is_infinite = root.get("infinite") in (True, "1")
        self._tile = _whole(root, "tilewidth"), _whole(root, "tileheight")
        chunks = [chunk for layer in layers for chunk in _chunks(layer.node)]
        boxes = [_box(chunk) for chunk in chunks] or [_box(root)]
        lefts, tops, widths, heights = zip(*boxes, strict=True)
        self.origin: Cell = min(0, *lefts), min(0, *tops)
        self.width: int = max(map(sum, zip(lefts, widths, strict=True))) - self.origin[0]
        self.height: int = max(map(sum, zip(tops, heights, strict=True))) - self.origin[1]
        if max(self.width, self.height) > max_side:
            size = f"{self.width:,} x {self.height:,}"
            raise InputError(f"the map is {size} tiles, and the limit for a side is {max_side:,}")
        self.rows = [bytearray(self.width) for _ in range(self.height)]

    def _spend(self, tiles: int) -> None:
        self._tiles_left -= tiles
        if self._tiles_left < 0:
            raise InputError(
                f"the layers that block hold more than the limit of {MAX_TILES:,} tiles"
            )

    def _check(self, layer: _Layer) -> None:
        node, is_json = layer.node, isinstance(layer.node, dict)
        kind = node["type"] if is_json else node.tag
        if kind == "imagelayer":
            raise InputError("an image layer cannot block; name a layer of tiles or of rectangles")
        if kind == "objectgroup":
            if any(item.get("template") for item in (node["objects"] if is_json else node)):
                raise InputError("templates are not read; export with 'Detach templates'")
            return
        data = node if is_json else node.find("data")
        if data is None or (not is_json and data.get("encoding") is None):
            raise InputError("the tiles must be saved as CSV or Base64")
        for part in _chunks(node) or ([] if self._is_infinite and _is_empty(data) else [data]):
            _, _, width, height = _box(node if part is data else part)
            self._spend(width * height)
            tiles = part["data"] if is_json else part.text or ""
            if not _holds(tiles, data.get("encoding"), data.get("compression"), width * height):
                raise InputError(f"the data does not hold {width} x {height} tiles")

    def _draw(self, layer: _Layer) -> None:
        node = layer.node
        if isinstance(node, dict):
            usual = {"opacity": 1, "visible": True, "compression": "", "draworder": "topdown"}
            raw: Any = usual | node | {"properties": None}
            if raw.get("encoding") == "csv":
                del raw["encoding"]  # the library takes any stated encoding for Base64
            parsed = parse_json_layer(raw, "utf-8")
        elif node.tag == "layer" and _is_empty(node.find("data")):
            return
        else:
            parsed = parse_tmx_layer(node, "utf-8")
        left = layer.offset[0] / self._tile[0] - self.origin[0]
        top = layer.offset[1] / self._tile[1] - self.origin[1]
        if isinstance(parsed, ObjectLayer):
            for item in parsed.tiled_objects:
                self._draw_object(item, left, top)
        elif isinstance(parsed, TileLayer):
            self._draw_tiles(parsed.data or [], round(left), round(top))
            for chunk in parsed.chunks or ():
                x, y = chunk.coordinates
                self._draw_tiles(chunk.data, round(left + x), round(top + y))

    def _draw_tiles(self, tiles: list[list[int]], left: int, top: int) -> None:
        for y, row in enumerate(tiles, top):
            for x, tile in enumerate(row, left):
                if tile & _TILE_ID and 0 <= x < self.width and 0 <= y < self.height:
                    self.rows[y][x] = 1

    def _draw_object(self, item: tiled_object.TiledObject, left: float, top: float) -> None:
        if isinstance(item, tiled_object.Point | tiled_object.Text):
            return
        if not isinstance(item, tiled_object.Rectangle) or item.rotation % 90:
            shape = "slanted " * bool(item.rotation % 90) + type(item).__name__.lower()
            raise InputError(f"only upright rectangles block, not object {item.id!r} ({shape})")
        (x, y), (dx, dy) = item.coordinates, item.size
        for _ in range(int(item.rotation // 90 % 4)):  # clockwise, about (x, y)
            dx, dy = -dy, dx
        columns = _overlapped(left + x / self._tile[0], dx / self._tile[0], self.width)
        rows = _overlapped(top + y / self._tile[1], dy / self._tile[1], self.height)
        self._spend(len(rows))
        for row in rows if columns else ():
            self.rows[row][columns.start : columns.stop] = b"\1" * len(columns)


def _parsed(text: str) -> _Node:
    if sum(map(text.count, "<{[")) > MAX_BRACKETS:
        raise InputError(f"the map has more than the limit of {MAX_BRACKETS:,} tags or tables")
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        root = json.loads(text) if text.lstrip()[0] == "{" else ElementTree.XML(text.lstrip())
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not valid JSON ({error.msg})", place=place) from None
    except ElementTree.ParseError as error:
        place = f"line {error.position[0] + blank_lines}, column {error.position[1] + 1}"
        raise InputError(f"not valid XML ({ErrorString(error.code)})", place=place) from None
    if "layers" not in root if isinstance(root, dict) else root.tag != "map":
        raise InputError("this is not a Tiled map")
    return root


def _layers_in(group: _Node, names: tuple[str, ...], offset: Point) -> Iterator[_Layer]:
    """Every layer at any depth, but not the groups themselves."""
    is_json = isinstance(group, dict)
    for node in group["layers"] if is_json else (n for n in group if n.tag in _LAYER_TAGS):
        x, y = offset[0] + float(node.get("offsetx", 0)), offset[1] + float(node.get("offsety", 0))
        layer = _Layer(node, (*names, str(node.get("name", ""))), (x, y))
        if (node["type"] if is_json else node.tag) == "group":
            yield from _layers_in(*layer)
        else:
            yield layer


def _chosen(layers: list[_Layer], blocking: Sequence[str] | None) -> list[_Layer]:
    """A layer goes by its name, that of a group that it is in, or a path such as `group/name`."""
    known = dict.fromkeys(name for layer in layers for name in layer.names)
    listed = _listed(known)
    if blocking is None:
        raise InputError(f"say which layers are blocking (the map has {listed})")
    chosen: dict[int, _Layer] = {}
    for name in blocking:
        found = {i: at for i, at in enumerate(layers) if f"/{name}/" in f"/{'/'.join(at.names)}/"}
        if not found:
            hint = did_you_mean(str(name), known)
            raise InputError(f"there is no layer {name!r} (the map has {listed}){hint}")
        chosen |= found
    return list(chosen.values())


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names] or ["none"]
    return ", ".join(shown[:_NAMES_LISTED]) + ", ..." * (len(shown) > _NAMES_LISTED)


def _chunks(layer: _Node) -> list[_Node]:
    return list(layer.get("chunks", ()) if isinstance(layer, dict) else layer.findall("data/chunk"))


def _is_empty(data: _Node) -> bool:
    """Whether it is the data of an infinite map's layer on which nothing is drawn."""
    if isinstance(data, dict):
        return data.get("chunks") == [] and "data" not in data
    return not len(data) and not (data.text or "").strip()


def _box(node: _Node) -> tuple[int, int, int, int]:
    return (
        int(node.get("x", 0)),
        int(node.get("y", 0)),
        _whole(node, "width"),
        _whole(node, "height"),
    )


def _whole(node: _Node, key: str) -> int:
    value = str(node.get(key, "")).removesuffix(".0")
    if not value.isdecimal() or not int(value):
        raise InputError(f"{key} must be a whole number above 0, not {value[:20]!r}")
    return int(value)


def _holds(tiles: Any, encoding: str | None, compression: str | None, count: int) -> bool:
    """Whether the data has that many tiles, found without unpacking more."""
    if encoding != "base64":
        if isinstance(tiles, list) and set(map(type, tiles)) - {int}:
            odd = next(tile for tile in tiles if type(tile) is not int)
            raise InputError(f"a tile must be an integer, not {repr(odd)[:20]}")
        return (tiles.count(",") + 1 if isinstance(tiles, str) else len(tiles)) == count
    data = b64decode(tiles)
    if compression in ("zlib", "gzip"):
        stream = zlib.decompressobj(_ZLIB_OR_GZIP)
        data = stream.decompress(data, 4 * count + 1)
        return len(data) == 4 * count and stream.eof and not stream.unused_data
    if compression:
        raise InputError(f"{str(compression)[:20]!r} compression is not read; use zlib or gzip")
    return len(data) == 4 * count


def _overlapped(start: float, size: float, cells: int) -> range:
    low, high = sorted((start, start + size))
    return range(max(0, floor(low + _ROUNDING)), min(cells, ceil(high - _ROUNDING)) if size else 0)
