"""The survival world's colours."""

from collections.abc import Iterable
from itertools import cycle

from goap.view import Colour

INK = (48, 42, 46)
WHITE = (255, 253, 247)
SHADOW = (24, 44, 30, 70)
FOG = (16, 40, 96)
DAYLIGHT = (255, 250, 200)
UNSEEN = (226, 228, 240)
STALE = (150, 78, 190)
GRASS = (142, 196, 104)
LEAF = (58, 142, 84)
SAND = (252, 224, 156)
SHALLOWS = (116, 208, 214)
DEEP = (52, 136, 190)
STONE = (156, 158, 168)
WOOD = (150, 102, 62)
STRAW = (232, 190, 104)
STEEL = (214, 222, 232)
RED = (222, 62, 62)
ORANGE = (246, 148, 48)
YELLOW = (255, 214, 76)
BLUE = (70, 160, 240)

NEED_COLOURS = {"hunger": (255, 170, 70), "thirst": (104, 190, 255), "tiredness": (206, 164, 250)}
OTHER_NEEDS = ((255, 120, 110), (120, 224, 214), (255, 150, 205), (226, 220, 110))
HEALTH = (104, 221, 145)
TEAMS = {
    "blue": (58, 126, 244),
    "red": (220, 66, 56),
    "yellow": (244, 190, 44),
    "purple": (150, 88, 200),
    "green": (20, 150, 120),
}


def colours_of(levels: Iterable[str]) -> dict[str, Colour]:
    """For each need among them, which leaves out health."""
    spare = cycle(OTHER_NEEDS)
    return {name: NEED_COLOURS.get(name) or next(spare) for name in levels if name != "health"}
