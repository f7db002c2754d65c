"""Things that are carried, pushed or dropped."""

import math
from random import Random

from goap.view import Colour, Picture, Sketch, darker, lighter
from shop_sim.view.palette import (
    BLUE,
    BROWN,
    CARDBOARD,
    GREEN,
    INK,
    RED,
    SHADOW,
    STEEL,
    WHITE,
    WOOD,
    YELLOW,
)


def basket() -> Picture:
    sketch = Sketch.centred(0.6, 0.6)
    sketch.line([(-0.17, 0), (-0.1, -0.22), (0.1, -0.22), (0.17, 0)], INK, 0.035)
    sketch.polygon([(-0.24, 0), (0.24, 0), (0.18, 0.24), (-0.18, 0.24)], RED)
    sketch.box(-0.26, -0.03, 0.52, 0.07, darker(RED), 0.03)
    for x in (-0.11, 0, 0.11):
        sketch.line([(x, 0.09), (x * 0.9, 0.19)], lighter(RED, 0.6), 0.035)
    return sketch.picture(shadow=0.03)


def bag() -> Picture:
    sketch = Sketch.centred(0.6, 0.7)
    sketch.line([(0.04, 0), (0.12, -0.26)], (206, 130, 52), 0.11)
    sketch.disc(-0.08, -0.13, 0.1, GREEN)
    sketch.box(-0.19, -0.1, 0.38, 0.4, darker(CARDBOARD), 0.03)
    sketch.box(-0.17, -0.08, 0.34, 0.36, lighter(CARDBOARD, 0.2), 0.02)
    sketch.line([(-0.08, 0.1), (-0.02, 0.17), (0.09, 0.02)], darker(GREEN), 0.05)
    return sketch.picture(shadow=0.03)


def crate(goods: Picture | None = None) -> Picture:
    sketch = Sketch.centred(0.8, 0.8)
    if goods is not None:
        for x in (-0.14, 0.14):
            sketch.stamp(goods, x, -0.13, scale=0.8)
    sketch.box(-0.33, -0.06, 0.66, 0.38, darker(WOOD, 0.55), 0.04)
    for y in (-0.035, 0.14):
        sketch.box(-0.305, y, 0.61, 0.15, lighter(WOOD, 0.15), 0.02)
    for x in (-0.305, 0.225):
        sketch.box(x, -0.035, 0.08, 0.325, WOOD)
    return sketch.picture(shadow=0.03)


def trolley(side: int = 1) -> Picture:
    """A flat trolley that is pushed towards `side`: -1 is left and 1 is right."""
    sketch = Sketch.centred(1.2, 1.1)
    sketch.oval(0, 0.42, 0.52, 0.1, SHADOW)
    handle = [(-0.44 * side, 0.25), (-0.44 * side, -0.3), (-0.53 * side, -0.36)]
    sketch.line(handle, darker(STEEL, 0.45), 0.07)
    sketch.box(-0.49, 0.18, 0.98, 0.15, darker(BLUE, 0.4), 0.05)
    sketch.box(-0.47, 0.19, 0.94, 0.09, BLUE, 0.04)
    for x in (-0.3, 0.3):
        sketch.disc(x, 0.39, 0.1, INK)
        sketch.disc(x, 0.39, 0.04, STEEL)
    return sketch.picture()


def mop(side: int = 1) -> Picture:
    sketch = Sketch.centred(0.8, 1.2)
    x = 0.1 * side
    sketch.line([(-0.16 * side, -0.52), (x, 0.24)], darker(WOOD), 0.07)
    for colour, width in ((darker(STEEL), 0.11), (WHITE, 0.06)):
        for spread in (-0.2, -0.1, 0, 0.1, 0.2):
            sketch.line([(x + spread / 3, 0.25), (x + spread, 0.5)], colour, width)
    sketch.box(x - 0.14, 0.17, 0.28, 0.13, BLUE, 0.04)
    return sketch.picture()


def scrubber(side: int = 1) -> Picture:
    sketch = Sketch.centred(1.2, 1.1)
    sketch.oval(0, 0.42, 0.5, 0.1, SHADOW)
    sketch.line([(-0.25 * side, 0), (-0.42 * side, -0.32), (-0.53 * side, -0.32)], INK, 0.07)
    sketch.box(0.18 * side - 0.3, 0.3, 0.6, 0.17, BLUE, 0.04)
    for step in range(6):
        x = 0.18 * side - 0.23 + 0.092 * step
        sketch.line([(x, 0.37), (x, 0.45)], lighter(BLUE, 0.7), 0.03)
    sketch.box(-0.39, -0.2, 0.78, 0.55, darker(YELLOW, 0.55), 0.17)
    sketch.box(-0.36, -0.17, 0.72, 0.49, YELLOW, 0.14)
    sketch.box(-0.36, 0.1, 0.72, 0.08, INK)
    sketch.box(0.08 * side - 0.15, -0.09, 0.3, 0.12, lighter(BLUE), 0.05)
    sketch.disc(-0.26 * side, 0.35, 0.13, INK)
    sketch.disc(-0.26 * side, 0.35, 0.05, STEEL)
    return sketch.picture()


def spill(number: int) -> Picture:
    """A puddle with splashes. Each number gives another shape."""
    random, sketch = Random(number), Sketch.centred(1.3, 1.1)
    colour: Colour = ((150, 104, 60), (168, 128, 66), (134, 100, 74))[number % 3]
    lobes = [
        (0.22 * math.cos(turn), 0.14 * math.sin(turn), random.uniform(0.13, 0.25))
        for turn in (step * math.tau / 6 + random.random() for step in range(6))
    ]
    for grow, shade in ((0.025, darker(colour, 0.15)), (0, colour)):
        for x, y, radius in [(0, 0, 0.25), *lobes]:
            sketch.oval(x, y, radius + grow, 0.8 * radius + grow, shade)
    for step in range(4):
        turn, radius = step * math.tau / 4 + random.random(), random.uniform(0.03, 0.06)
        sketch.disc(0.55 * math.cos(turn), 0.43 * math.sin(turn), radius, colour)
    sketch.line([(-0.2, -0.08), (-0.08, -0.14)], lighter(colour, 0.5), 0.05)
    return sketch.picture()


def footprints() -> Picture:
    sketch = Sketch.centred(1.2, 1.2)
    sketch.oval(0, 0, 0.55, 0.42, (*BROWN, 36))
    for x, y in ((-0.2, -0.13), (0.22, 0.13)):
        sketch.oval(x + 0.06, y, 0.12, 0.07, BROWN)
        sketch.disc(x - 0.14, y, 0.055, BROWN)
    return sketch.picture()


def hourglass() -> Picture:
    """The badge of a customer whose patience is running out."""
    sketch = Sketch.centred(0.5, 0.5)
    sketch.disc(0, 0, 0.23, WHITE)
    sketch.disc(0, 0, 0.2, RED)
    sketch.polygon([(-0.1, -0.12), (0.1, -0.12), (-0.1, 0.12), (0.1, 0.12)], WHITE)
    return sketch.picture()
