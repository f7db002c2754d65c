"""Food, drink, shelter and fire. A kind with no picture of its own gets its category's."""

import re
from collections.abc import Callable, Mapping

from goap.view import Colour, Picture, Sketch, darker, lighter
from survival_sim.config.kinds import Kind
from survival_sim.view.palette import (
    BLUE,
    INK,
    LEAF,
    ORANGE,
    RED,
    SHADOW,
    STONE,
    STRAW,
    WHITE,
    WOOD,
    YELLOW,
)
from survival_sim.view.scenery import foliage

_Paint = Callable[[Sketch], None]


def prop(kind: str, category: str) -> Picture:
    """`category` is food, raw, drink, shelter, fire or other."""
    words = re.findall(r"[a-z]+", kind.lower())
    usual, special = _PAINTERS[category]
    paint = next((special[stem] for stem in special for w in words if w.startswith(stem)), usual)
    sketch = Sketch.centred(3, 3, detail=128)
    paint(sketch)
    return sketch.picture()


def prop_of(name: str, kind: Kind) -> Picture:
    return prop(name, kind.kind if kind.cooked is None else "raw")


def _blob(sketch: Sketch, x: float, y: float, rx: float, ry: float, colour: Colour) -> None:
    sketch.oval(x, y, rx + 0.06, ry + 0.06, darker(colour, 0.6))
    sketch.oval(x, y, rx, ry, colour)


def _fruit(sketch: Sketch, x: float, y: float, radius: float, colour: Colour) -> None:
    _blob(sketch, x, y, radius, radius, colour)
    sketch.disc(x - 0.3 * radius, y - 0.35 * radius, 0.3 * radius, lighter(colour, 0.6))


def _shadow(sketch: Sketch, width: float = 0.75) -> None:
    sketch.oval(0.05, 0.52, width, 0.24, SHADOW)


def _berries(sketch: Sketch) -> None:
    _shadow(sketch)
    foliage(sketch, 0, 0.92, lighter(LEAF, 0.08))
    for x, y in ((-0.42, 0.12), (-0.08, -0.34), (0.4, -0.02), (0.04, 0.26)):
        _fruit(sketch, x, y, 0.17, (240, 62, 110))


def _apples(sketch: Sketch) -> None:
    _shadow(sketch)
    for x, y in ((0, -0.25), (-0.34, 0.24), (0.34, 0.24)):
        _fruit(sketch, x, y, 0.32, RED)
    sketch.line([(0, -0.52), (0.04, -0.72)], darker(WOOD), 0.08)
    sketch.oval(0.22, -0.7, 0.17, 0.09, LEAF)


def _mushrooms(sketch: Sketch) -> None:
    _shadow(sketch)
    for x, y, size in ((-0.2, -0.18, 0.5), (0.42, 0.18, 0.32)):
        _blob(sketch, x, y + 0.7 * size, 0.34 * size, 0.7 * size, WHITE)
        _blob(sketch, x, y, size, 0.62 * size, RED)
        for dx, dy in ((-0.5, 0.05), (0, -0.28), (0.48, 0.1)):
            sketch.disc(x + dx * size, y + dy * size, 0.16 * size, WHITE)


def _melons(sketch: Sketch) -> None:
    _shadow(sketch)
    _blob(sketch, -0.15, -0.08, 0.6, 0.5, LEAF)
    for width, colour in ((0.42, lighter(LEAF, 0.45)), (0.28, LEAF), (0.08, lighter(LEAF, 0.45))):
        sketch.oval(-0.15, -0.08, width, 0.48, colour)
    _blob(sketch, 0.35, 0.28, 0.42, 0.32, lighter(LEAF, 0.6))
    sketch.oval(0.35, 0.25, 0.35, 0.24, (246, 84, 96))
    for x, y in ((0.2, 0.22), (0.36, 0.32), (0.5, 0.2)):
        sketch.disc(x, y, 0.04, INK)


def _coconuts(sketch: Sketch) -> None:
    _shadow(sketch)
    _fruit(sketch, -0.28, -0.05, 0.44, WOOD)
    _blob(sketch, 0.32, 0.22, 0.42, 0.36, WOOD)
    sketch.oval(0.32, 0.12, 0.36, 0.22, WHITE)
    sketch.oval(0.32, 0.13, 0.22, 0.12, lighter(BLUE, 0.6))


def _meat(sketch: Sketch) -> None:
    _shadow(sketch)
    for colour, width in ((darker(WHITE, 0.6), 0.3), (WHITE, 0.19)):
        sketch.line([(0, 0), (0.62, -0.32), (0.62, -0.48)], colour, width)
        sketch.line([(0.62, -0.32), (0.76, -0.26)], colour, width)
    _blob(sketch, -0.15, 0.1, 0.54, 0.44, (204, 84, 78))
    sketch.oval(-0.28, 0.1, 0.28, 0.26, (248, 168, 156))
    sketch.disc(-0.28, 0.1, 0.09, WHITE)


def _fish(sketch: Sketch) -> None:
    _shadow(sketch)
    scales = (250, 140, 104)
    tail = [(0.3, 0.05), (0.85, -0.3), (0.85, 0.4), (0.3, 0.05)]
    sketch.line(tail, darker(scales, 0.6), 0.12)
    sketch.polygon(tail, darker(scales, 0.12))
    _blob(sketch, -0.15, 0.05, 0.62, 0.36, scales)
    sketch.oval(-0.12, 0.22, 0.42, 0.15, lighter(scales, 0.6))
    sketch.disc(-0.48, -0.04, 0.08, INK)


def _roots(sketch: Sketch) -> None:
    _shadow(sketch)
    for dx in (-0.3, 0, 0.3):
        sketch.line([(0, -0.1), (dx, -0.7)], darker(LEAF, 0.15), 0.18)
    for x, y in ((-0.26, 0.12), (0.28, 0.28)):
        _blob(sketch, x, y, 0.42, 0.3, (222, 150, 84))
        sketch.line([(x - 0.1, y - 0.1), (x - 0.14, y + 0.06)], WOOD, 0.06)


def _spring(sketch: Sketch) -> None:
    _blob(sketch, 0, 0.2, 0.85, 0.5, STONE)
    sketch.oval(0, 0.2, 0.68, 0.36, BLUE)
    sketch.oval(0, 0.22, 0.4, 0.18, lighter(BLUE))
    for colour, size in ((darker(BLUE, 0.5), 0.34), (lighter(BLUE, 0.65), 0.27)):
        sketch.disc(0, -0.2, size, colour)
        tip = 0, -0.2 - 2.1 * size
        sketch.polygon([(-0.88 * size, -0.35), tip, (0.88 * size, -0.35)], colour)


def _well(sketch: Sketch) -> None:
    _shadow(sketch, 0.85)
    _blob(sketch, 0, 0.3, 0.66, 0.42, STONE)
    sketch.oval(0, 0.14, 0.66, 0.34, lighter(STONE))
    sketch.oval(0, 0.14, 0.46, 0.22, BLUE)
    for x in (-0.56, 0.56):
        sketch.line([(x, 0.1), (x, -0.6)], darker(WOOD), 0.13)
    roof = [(-0.82, -0.5), (-0.45, -1), (0.45, -1), (0.82, -0.5), (-0.82, -0.5)]
    sketch.line(roof, darker(BLUE, 0.65), 0.12)
    sketch.polygon(roof, darker(BLUE, 0.2))


def _hut(sketch: Sketch) -> None:
    sketch.oval(0.08, 0.72, 1.2, 0.3, SHADOW)
    sketch.box(-0.88, -0.2, 1.76, 1.04, darker(WOOD, 0.55), 0.14)
    sketch.box(-0.82, -0.2, 1.64, 0.98, lighter(WOOD, 0.15), 0.1)
    sketch.box(-0.27, 0.12, 0.54, 0.68, INK, 0.16)
    roof = [(-1.2, 0), (0, -1.2), (1.2, 0), (-1.2, 0)]
    sketch.line(roof, darker(STRAW, 0.55), 0.14)
    sketch.polygon(roof, STRAW)
    for x in (-0.7, -0.24, 0.24, 0.7):
        sketch.line([(x / 4, -0.85), (x, -0.06)], darker(STRAW, 0.18), 0.06)


def _cave(sketch: Sketch) -> None:
    sketch.oval(0.08, 0.68, 1.3, 0.3, SHADOW)
    edge = [(-1.15, 0.7), (-0.9, -0.3), (-0.3, -0.9), (0.6, -0.7), (1.15, 0.7), (-1.15, 0.7)]
    sketch.line(edge, darker(STONE, 0.55), 0.14)
    sketch.polygon(edge, STONE)
    sketch.polygon([*edge[1:4], (0, -0.3)], lighter(STONE))
    sketch.box(-0.42, -0.1, 0.84, 0.84, INK, 0.3)


def _fire(sketch: Sketch) -> None:
    sketch.disc(0, 0.1, 1.1, (*YELLOW, 50))
    for x, y in ((-0.6, 0.25), (0.6, 0.25), (-0.38, 0.52), (0.38, 0.52), (0, 0.6)):
        _blob(sketch, x, y, 0.17, 0.13, STONE)
    for side in (-1, 1):
        sketch.line([(0.42 * side, 0.4), (-0.36 * side, 0.1)], darker(WOOD), 0.2)
    for colour, size in ((RED, 0.42), (ORANGE, 0.33), (YELLOW, 0.19)):
        y = 0.34 - size
        sketch.disc(0, y, size, colour)
        tongues = ((-0.95, -0.2), (-0.75, -1.5), (-0.35, -1), (0.15, -2.3), (0.95, -0.3))
        sketch.polygon([(dx * size, y + dy * size) for dx, dy in tongues], colour)


def _herb(sketch: Sketch) -> None:
    _shadow(sketch, 0.5)
    for x, y in ((-0.34, 0.16), (0.34, 0.16), (-0.18, -0.12), (0.18, -0.12), (0, 0.22)):
        _blob(sketch, x, y, 0.17, 0.27, lighter(LEAF, 0.25))
    for x, y in ((-0.28, -0.36), (0, -0.5), (0.28, -0.36)):
        _fruit(sketch, x, y, 0.1, WHITE)


def _cairn(sketch: Sketch) -> None:
    _shadow(sketch)
    for y, half_width in ((0.3, 0.56), (-0.06, 0.42), (-0.38, 0.26)):
        _blob(sketch, 0, y, half_width, 0.21, lighter(STONE, 0.2 - 0.4 * y))


_FOODS: Mapping[str, _Paint] = {
    "herb": _herb,
    "berr": _berries,
    "apple": _apples,
    "fruit": _apples,
    "mushroom": _mushrooms,
    "coconut": _coconuts,
    "melon": _melons,
    "fish": _fish,
    "meat": _meat,
    "root": _roots,
    "yam": _roots,
}
_PAINTERS: Mapping[str, tuple[_Paint, Mapping[str, _Paint]]] = {
    "food": (_berries, _FOODS),
    "raw": (_meat, _FOODS),
    "drink": (_spring, {"well": _well, "coconut": _coconuts}),
    "shelter": (_hut, {"cave": _cave}),
    "fire": (_fire, {}),
    "other": (_cairn, {**_FOODS, "spring": _spring, "fire": _fire, "brazier": _fire}),
}
