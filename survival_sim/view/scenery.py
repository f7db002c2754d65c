"""What stands on the map. Each is centred on its cell, and may hang over the edges."""

from itertools import pairwise
from random import Random

from goap.view import Colour, Picture, Sketch, darker, lighter, mix
from survival_sim.view.palette import LEAF, SHADOW, STONE, WOOD, YELLOW

_SACKING, _BRICK = (190, 146, 92), (190, 96, 72)


def tree(number: int) -> Picture:
    """Every third is a fir."""
    sketch = Sketch.centred(2.4, 3, detail=96)
    leaf = mix(LEAF, YELLOW, 0.16 * Random(number).random())
    sketch.oval(0.15, 0.42, 0.75, 0.3, SHADOW)
    sketch.box(-0.13, -0.1, 0.26, 0.6, darker(WOOD), 0.08)
    if number % 3:
        foliage(sketch, -0.42, 1, leaf)
        return sketch.picture()
    leaf = mix(LEAF, (16, 92, 88), 0.5)
    for base, half in ((0.25, 0.78), (-0.2, 0.62), (-0.62, 0.44)):
        tip = (0, base - 0.82)
        sketch.polygon([(-half, base), tip, (half, base)], darker(leaf, 0.2))
        sketch.polygon([(0.1 - half, base - 0.06), tip, (0.08, base - 0.06)], lighter(leaf, 0.1))
    return sketch.picture()


def foliage(sketch: Sketch, y: float, size: float, leaf: Colour) -> None:
    lobes = ((-0.38, 0.14, 0.44), (0.38, 0.14, 0.44), (0, -0.22, 0.54), (0, 0.22, 0.42))
    for colour, grow, lift in (
        (darker(leaf, 0.42), 0.05, 0),
        (darker(leaf, 0.15), 0, 0),
        (leaf, -0.07, 0.07),
    ):
        for dx, dy, radius in lobes:
            sketch.disc(dx * size, y + (dy - lift) * size, (radius + grow) * size, colour)
    for dx, dy, radius in ((-0.16, -0.42, 0.2), (-0.48, -0.02, 0.13)):
        sketch.disc(dx * size, y + dy * size, radius * size, mix(leaf, YELLOW, 0.22))


def rock(number: int) -> Picture:
    random, sketch = Random(number), Sketch.centred(2, 2, detail=96)
    stone = darker(STONE, 0.12 * random.random())
    corners = ((-0.66, 0.36), (-0.56, -0.3), (-0.2, -0.66), (0.36, -0.58), (0.64, -0.1))
    edge = [(x + random.uniform(-0.08, 0.08), y + random.uniform(-0.12, 0.12)) for x, y in corners]
    edge += [(0.62, 0.42), (0, 0.54)]
    ridge = random.uniform(-0.1, 0.2), random.uniform(-0.15, 0.05)
    sketch.oval(0.1, 0.42, 0.78, 0.28, SHADOW)
    sketch.line([*edge, edge[0]], darker(stone, 0.5), 0.1)
    sketch.polygon(edge, stone)
    sketch.polygon([ridge, *edge[1:4]], lighter(stone, 0.35))
    sketch.polygon([ridge, *edge[4:]], darker(stone, 0.2))
    return sketch.picture()


def wall() -> Picture:
    """A block of bricks that fills its cell, so that a row of them joins up."""
    sketch = Sketch.centred(1.6, 1.8, detail=96)
    sketch.box(-0.45, 0.3, 1.1, 0.38, SHADOW, 0.15)
    sketch.box(-0.55, -0.8, 1.1, 1.35, darker(_BRICK, 0.6), 0.06)
    sketch.box(-0.49, -0.74, 0.98, 0.5, lighter(_BRICK, 0.3), 0.03)
    for top, joints in ((-0.19, (-0.49, 0.02, 0.53)), (0.17, (-0.49, -0.23, 0.28, 0.53))):
        for left, right in pairwise(joints):
            sketch.box(left, top, right - left - 0.04, 0.31, _BRICK)
    return sketch.picture()


def low_wall(joins_right: bool = False, joins_below: bool = False) -> Picture:
    """Sandbags, with one more over the gap to a neighbour."""
    sketch = Sketch.centred(2.4, 2.4, detail=96)
    sketch.oval(0.06, 0.4, 0.66, 0.22, SHADOW)
    bags = [(-0.25, 0.24), (0.25, 0.24), (0, -0.06)]
    bags += [(0.5, -0.06)] * joins_right + [(0, 0.52)] * joins_below
    for x, y in bags:
        sketch.box(x - 0.36, y - 0.24, 0.72, 0.48, darker(_SACKING, 0.6), 0.2)
        sketch.box(x - 0.3, y - 0.18, 0.6, 0.36, _SACKING, 0.15)
        sketch.line([(x - 0.15, y - 0.07), (x + 0.15, y - 0.07)], lighter(_SACKING, 0.5), 0.07)
    return sketch.picture()
