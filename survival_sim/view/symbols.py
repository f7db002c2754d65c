"""Signs laid over the world. Each differs from the others in shape as well as colour."""

import math

from goap.view import Colour, Picture, Sketch, darker, lighter
from survival_sim.view.palette import BLUE, INK, RED, STEEL, WHITE, WOOD, YELLOW


def brackets(colour: Colour) -> Picture:
    """Four corners, round a place that is remembered."""
    sketch = Sketch.centred(2.6, 2.6, detail=128)
    for paint, width in ((darker(colour, 0.8), 0.2), (colour, 0.12)):
        for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
            corner = [(1.05 * x, 0.6 * y), (1.05 * x, 1.05 * y), (0.6 * x, 1.05 * y)]
            sketch.line(corner, paint, width)
    return sketch.picture()


def badge(sign: str, colour: Colour) -> Picture:
    sketch = Sketch.centred(1, 1, detail=128)
    sketch.disc(0, 0, 0.48, WHITE)
    sketch.disc(0, 0, 0.4, colour)
    sketch.text(sign, 0, 0, 0.7, WHITE)
    return sketch.picture()


def dot(colour: Colour, side: float) -> Picture:
    """A survivor, from afar."""
    sketch = Sketch.centred(1.6, 1.6, detail=64)
    sketch.disc(0, 0, 0.78, WHITE)
    sketch.disc(0, 0, 0.56, colour)
    return sketch.picture().scaled(side / 1.6)


def triangle(side: float) -> Picture:
    """A predator, from afar."""
    sketch = Sketch.centred(2, 2, detail=64)
    for colour, size in ((WHITE, 1), (INK, 0.72)):
        sketch.polygon([(-size, -0.8 * size), (size, -0.8 * size), (0, size)], colour)
    return sketch.picture().scaled(side / 2)


def star() -> Picture:
    sketch = Sketch.centred(1.2, 1.2, detail=128)
    spokes = [(0.2 if i % 2 else 0.46, i * math.pi / 5) for i in range(10)]
    edge = [(r * math.sin(turn), -r * math.cos(turn)) for r, turn in spokes]
    sketch.line([*edge, edge[0]], INK, 0.14)
    sketch.polygon(edge, YELLOW)
    return sketch.picture()


def pennant() -> Picture:
    """It flies towards -x, from a pole in the middle of the picture."""
    sketch = Sketch.centred(1.8, 1.8, detail=128)
    cloth = [(0, -0.72), (-0.72, -0.46), (0, -0.2)]
    sketch.line([(0, -0.72), (0, 0.7)], INK, 0.11)
    sketch.line([*cloth, cloth[0]], INK, 0.12)
    sketch.polygon(cloth, YELLOW)
    return sketch.picture()


def on_plate(thing: Picture) -> Picture:
    """A thing that is carried. The plate tells it from one on the ground."""
    sketch = Sketch.centred(2.2, 2.2, detail=64)
    sketch.disc(0, 0, 1.08, INK)
    sketch.disc(0, 0, 0.94, WHITE)
    thing = thing.trimmed()
    sketch.stamp(thing, 0, 0, scale=1.6 / max(thing.width, thing.height))
    return sketch.picture()


def shield() -> Picture:
    sketch = Sketch.centred(1.2, 1.2, detail=128)
    edge = [(0, -0.46), (0.38, -0.32), (0.33, 0.16), (0, 0.48), (-0.33, 0.16), (-0.38, -0.32)]
    sketch.line([*edge, edge[0]], INK, 0.14)
    sketch.polygon(edge, STEEL)
    sketch.polygon(edge[:4], lighter(BLUE, 0.2))
    return sketch.picture()


def burst() -> Picture:
    sketch = Sketch.centred(1.6, 1.6, detail=128)
    for colour, size in ((RED, 0.78), (YELLOW, 0.52), (WHITE, 0.24)):
        spokes = [(size * (0.5 if i % 2 else 1), i * math.pi / 7) for i in range(14)]
        sketch.polygon([(r * math.cos(turn), r * math.sin(turn)) for r, turn in spokes], colour)
    return sketch.picture()


def cross() -> Picture:
    sketch = Sketch.centred(1, 1, detail=128)
    for colour, width in ((INK, 0.26), (WHITE, 0.13)):
        for side in (-1, 1):
            sketch.line([(-0.26, -0.26 * side), (0.26, 0.26 * side)], colour, width)
    return sketch.picture()


def arrow() -> Picture:
    """It flies along +x, with its tip in the middle of the picture."""
    sketch = Sketch.centred(2.8, 0.8, detail=128)
    sketch.line([(-1.2, 0), (-0.2, 0)], darker(WOOD, 0.6), 0.13)
    sketch.polygon([(0.05, 0), (-0.4, -0.22), (-0.4, 0.22)], INK)
    sketch.polygon([(-0.85, 0), (-1.3, -0.22), (-1.15, 0), (-1.3, 0.22)], WHITE)
    return sketch.picture()


def snore() -> Picture:
    sketch = Sketch.centred(1.4, 1.4, detail=128)
    for x, y, size in ((-0.3, 0.3, 0.14), (0.22, -0.2, 0.22)):
        zed = [(x + dx * size, y + dy * size) for dx, dy in ((-1, -1), (1, -1), (-1, 1), (1, 1))]
        sketch.line(zed, INK, 0.2)
        sketch.line(zed, WHITE, 0.1)
    return sketch.picture()
