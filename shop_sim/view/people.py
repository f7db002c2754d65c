"""Pictures of people. Staff are square, with a cap and an apron; customers are round."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from goap.view import Colour, Picture, Sketch, darker, lighter
from shop_sim.view.palette import INK, SHADOW, UNIFORM, WHITE, YELLOW

_SKINS = ((255, 219, 184), (240, 192, 150), (206, 150, 106), (156, 106, 72))
_HAIRS = ((52, 40, 38), (112, 68, 40), (226, 178, 84), (176, 82, 44), (196, 196, 200))
_COATS = (
    (226, 104, 86),
    (238, 170, 62),
    (112, 134, 212),
    (164, 116, 194),
    (228, 132, 168),
    (128, 140, 160),
)
_RIM = 0.03
_HEAD_Y, _HEAD = -0.25, 0.255


class Appearance(NamedTuple):
    """`coat` is None for the staff, who wear the uniform."""

    skin: Colour
    hair: Colour
    style: str
    coat: Colour | None

    @classmethod
    def drawn_from(cls, number: int, *, staff: bool) -> Appearance:
        random = Random(number)
        skin, hair = random.choice(_SKINS), random.choice(_HAIRS)
        style = random.choice(("short", "long", "bun"))
        return cls(skin, hair, style, None if staff else _COATS[number % len(_COATS)])


def person(appearance: Appearance, gaze: int) -> Picture:
    """`gaze` is -1 to look left, 1 to look right and 0 to look ahead."""
    sketch = Sketch.centred(1.0, 1.3)
    sketch.oval(0, 0.48, 0.38, 0.13, SHADOW)
    for side in (-1, 1):
        sketch.oval(0.12 * side + 0.03 * gaze, 0.47, 0.1, 0.065, INK)
    if appearance.coat is None:
        _uniform(sketch, gaze)
    else:
        _coat(sketch, appearance.coat, gaze)
    _head(sketch, appearance, gaze)
    if appearance.coat is None:
        _cap(sketch, gaze)
    return sketch.picture()


def _uniform(sketch: Sketch, gaze: int) -> None:
    sketch.box(-0.35, -0.09, 0.7, 0.55, darker(UNIFORM, 0.55), 0.11)
    sketch.box(-0.32, -0.06, 0.64, 0.49, UNIFORM, 0.08)
    x = 0.05 * gaze
    bib = [(-0.12, 0), (0.12, 0), (0.12, 0.16), (0.2, 0.22), (0.2, 0.43)]
    bib += [(-0.2, 0.43), (-0.2, 0.22), (-0.12, 0.16)]
    sketch.polygon([(x + dx, y) for dx, y in bib], WHITE)
    sketch.box(x - 0.08, 0.26, 0.16, 0.09, YELLOW, 0.02)


def _coat(sketch: Sketch, coat: Colour, gaze: int) -> None:
    sketch.oval(0, 0.19, 0.27 + _RIM, 0.26 + _RIM, darker(coat, 0.5))
    sketch.oval(0, 0.19, 0.27, 0.26, coat)
    sketch.line([(0.06 * gaze, 0.05), (0.08 * gaze, 0.41)], lighter(coat), 0.04)


def _head(sketch: Sketch, appearance: Appearance, gaze: int) -> None:
    x = 0.045 * gaze
    if appearance.style == "long":
        sketch.box(-0.3 - x / 2, _HEAD_Y - 0.24, 0.6, 0.56, darker(appearance.hair, 0.15), 0.2)
    elif appearance.style == "bun" and appearance.coat is not None:
        sketch.disc(-2 * x, _HEAD_Y - 0.28, 0.11, darker(appearance.hair, 0.15))
    sketch.disc(0, _HEAD_Y, _HEAD + _RIM, darker(appearance.hair, 0.45))
    sketch.disc(0, _HEAD_Y, _HEAD, appearance.hair)
    sketch.oval(x, _HEAD_Y + 0.07, 0.21, 0.185, appearance.skin)
    for side in (-1, 1):
        sketch.oval(1.8 * x + 0.08 * side, _HEAD_Y + 0.07, 0.028, 0.038, INK)


def _cap(sketch: Sketch, gaze: int) -> None:
    rim = darker(UNIFORM, 0.55)
    sketch.box(-0.29, _HEAD_Y - 0.35, 0.58, 0.3, rim, 0.1)
    sketch.box(-0.26, _HEAD_Y - 0.32, 0.52, 0.26, lighter(UNIFORM, 0.12), 0.08)
    sketch.box(-0.35 + 0.11 * gaze, _HEAD_Y - 0.11, 0.7, 0.1, rim, 0.05)
    sketch.disc(0.07 * gaze, _HEAD_Y - 0.21, 0.055, YELLOW)
