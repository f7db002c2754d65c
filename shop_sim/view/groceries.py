"""Pictures of products, chosen by name. Anything unknown is a packet with its initial."""

from collections.abc import Callable
from functools import partial
from zlib import crc32

from goap.view import Colour, Picture, Sketch, darker, lighter
from shop_sim.view.palette import (
    BLUE,
    BROWN,
    GREEN,
    INK,
    ORANGE,
    PINK,
    PURPLE,
    RED,
    STEEL,
    WHITE,
    YELLOW,
)

SIZE = 0.5  # cells
_PACKETS = (RED, ORANGE, GREEN, BLUE, PURPLE, PINK)


def grocery(name: str) -> Picture:
    sketch = Sketch.centred(1, 1, detail=128)
    words = name.lower().replace("_", " ").split()
    forms = (form for word in reversed(words) for form in (word, word[:-1], word[:-2]))
    paint = next((_PAINTERS[form] for form in forms if form in _PAINTERS), None)
    if paint is None:
        _packet(sketch, _PACKETS[crc32(name.encode(errors="replace")) % len(_PACKETS)])
        sketch.text(name.strip()[:1].upper(), 0, 0.02, 0.4, INK)
    else:
        paint(sketch)
    return Picture(sketch.picture(shadow=0.06).image, SIZE, SIZE)


def _packet(sketch: Sketch, colour: Colour) -> None:
    sketch.box(-0.34, -0.44, 0.68, 0.88, colour, 0.06)
    sketch.box(-0.34, -0.44, 0.68, 0.14, darker(colour), 0.05)
    sketch.disc(0, 0.02, 0.24, WHITE)


def _fruit(sketch: Sketch, colour: Colour) -> None:
    for side in (-1, 1):
        sketch.oval(0.11 * side, 0.08, 0.29, 0.35, colour)
    sketch.oval(-0.19, -0.04, 0.06, 0.11, lighter(colour, 0.55))
    sketch.line([(0, -0.22), (-0.03, -0.4)], BROWN, 0.07)
    sketch.oval(0.16, -0.34, 0.15, 0.08, GREEN)


def _tomato(sketch: Sketch) -> None:
    sketch.oval(0, 0.07, 0.42, 0.36, (238, 72, 52))
    sketch.oval(-0.22, 0.02, 0.06, 0.1, lighter(RED, 0.55))
    for tip in ((-0.2, -0.26), (-0.1, -0.1), (0.12, -0.1), (0.2, -0.26), (0.02, -0.4)):
        sketch.line([(0, -0.24), tip], GREEN, 0.08)


def _banana(sketch: Sketch) -> None:
    curve = [(-0.3, -0.2), (-0.24, 0.05), (-0.08, 0.22), (0.12, 0.27), (0.3, 0.22)]
    sketch.line([(-0.3, -0.2), (-0.28, -0.42)], BROWN, 0.1)
    sketch.line(curve, darker(YELLOW, 0.2), 0.3)
    sketch.line([(x + 0.03, y - 0.04) for x, y in curve], YELLOW, 0.22)


def _bread(sketch: Sketch) -> None:
    crust = (206, 130, 52)
    sketch.box(-0.46, -0.24, 0.92, 0.58, darker(crust), 0.24)
    sketch.box(-0.46, -0.28, 0.92, 0.52, crust, 0.26)
    for x in (-0.22, 0, 0.22):
        sketch.line([(x + 0.05, -0.18), (x - 0.05, 0.06)], (255, 228, 170), 0.08)


def _carton(sketch: Sketch, body: Colour, band: Colour) -> None:
    sketch.polygon([(-0.2, -0.38), (0.2, -0.38), (0.3, -0.17), (-0.3, -0.17)], band)
    sketch.box(-0.2, -0.47, 0.4, 0.1, darker(band))
    sketch.box(-0.3, -0.17, 0.6, 0.63, body, 0.03)
    sketch.disc(0, 0.14, 0.16, band)


def _cheese(sketch: Sketch) -> None:
    sketch.polygon([(-0.45, -0.04), (0.22, -0.36), (0.45, -0.04)], lighter(YELLOW))
    sketch.box(-0.45, -0.04, 0.9, 0.42, YELLOW, 0.03)
    for x, y, radius in ((-0.22, 0.16, 0.09), (0.06, 0.24, 0.06), (0.26, 0.1, 0.08)):
        sketch.disc(x, y, radius, (218, 152, 36))


def _eggs(sketch: Sketch) -> None:
    for x, shell in ((-0.21, WHITE), (0.21, (246, 208, 166))):
        sketch.oval(x, -0.06, 0.21, 0.3, shell)
    sketch.box(-0.46, 0.1, 0.92, 0.28, (150, 176, 140), 0.08)


def _cup(sketch: Sketch, colour: Colour, cup: Colour) -> None:
    sketch.box(-0.33, -0.4, 0.66, 0.85, colour, 0.08)
    sketch.box(-0.36, -0.45, 0.72, 0.16, RED, 0.04)
    sketch.disc(0.15, 0.05, 0.12, cup)
    sketch.disc(0.15, 0.05, 0.06, colour)
    sketch.box(-0.22, -0.1, 0.36, 0.36, cup, 0.1)
    sketch.box(-0.22, -0.1, 0.36, 0.16, cup)


def _bottle(sketch: Sketch, colour: Colour) -> None:
    sketch.box(-0.09, -0.44, 0.18, 0.4, colour)
    sketch.box(-0.11, -0.48, 0.22, 0.13, darker(colour, 0.45), 0.02)
    sketch.box(-0.24, -0.2, 0.48, 0.67, colour, 0.14)
    sketch.box(-0.24, 0.04, 0.48, 0.24, WHITE)


def _tin(sketch: Sketch, colour: Colour) -> None:
    sketch.box(-0.31, -0.34, 0.62, 0.76, STEEL, 0.1)
    sketch.box(-0.31, -0.18, 0.62, 0.5, colour)
    sketch.oval(0, -0.31, 0.31, 0.1, lighter(STEEL, 0.6))
    sketch.oval(0, 0.07, 0.16, 0.12, WHITE)


def _pasta(sketch: Sketch) -> None:
    for x in (-0.24, -0.08, 0.08, 0.24):
        sketch.line([(x, -0.42), (-x * 0.9, 0.42)], (244, 206, 110), 0.13)
    sketch.box(-0.2, -0.12, 0.4, 0.26, RED, 0.04)


def _chocolate(sketch: Sketch) -> None:
    sketch.box(-0.29, -0.45, 0.58, 0.5, darker(BROWN), 0.04)
    for x in (-0.25, 0.02):
        for y in (-0.41, -0.21):
            sketch.box(x, y, 0.23, 0.16, lighter(BROWN, 0.1), 0.02)
    sketch.box(-0.32, -0.04, 0.64, 0.5, PURPLE, 0.03)
    sketch.box(-0.32, -0.06, 0.64, 0.1, WHITE)


def _soap(sketch: Sketch) -> None:
    sketch.box(-0.42, -0.1, 0.84, 0.5, PINK, 0.16)
    sketch.box(-0.26, 0.04, 0.52, 0.2, lighter(PINK), 0.1)
    for x, y, radius in ((0.18, -0.22, 0.16), (-0.1, -0.3, 0.1)):
        sketch.disc(x, y, radius, lighter(BLUE, 0.7))


_PAINTERS: dict[str, Callable[[Sketch], None]] = {
    "apple": partial(_fruit, colour=(150, 204, 70)),
    "banana": _banana,
    "bean": partial(_tin, colour=GREEN),
    "beer": partial(_bottle, colour=BROWN),
    "bread": _bread,
    "cheese": _cheese,
    "chocolate": _chocolate,
    "coffee": partial(_cup, colour=(240, 214, 170), cup=darker(BROWN)),
    "egg": _eggs,
    "juice": partial(_carton, body=lighter(YELLOW), band=ORANGE),
    "milk": partial(_carton, body=WHITE, band=BLUE),
    "orange": partial(_fruit, colour=ORANGE),
    "pasta": _pasta,
    "soap": _soap,
    "soup": partial(_tin, colour=RED),
    "tea": partial(_cup, colour=GREEN, cup=WHITE),
    "tomato": _tomato,
    "water": partial(_bottle, colour=lighter(BLUE)),
    "wine": partial(_bottle, colour=(132, 36, 70)),
}
