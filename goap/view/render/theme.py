"""The colours of the window."""

Colour = tuple[int, int, int] | tuple[int, int, int, int]
"""Red, green, blue and perhaps opacity, each from 0 to 255."""

BACKDROP = (27, 31, 40)
PANEL = (35, 40, 52)
CARD = (46, 52, 67)
RULE = (66, 74, 93)
TEXT = (243, 240, 232)
MUTED = (164, 172, 188)
FAINT = (124, 133, 152)
ACCENT = (255, 196, 70)
GOOD = (104, 211, 165)
BAD = (255, 134, 116)
INK = (38, 42, 54)
WHITE = (255, 255, 255)


def mix(start: Colour, end: Colour, share: float) -> tuple[int, int, int]:
    """The colour that lies `share` of the way from `start` to `end`."""
    red, green, blue = (round(start[i] + (end[i] - start[i]) * share) for i in range(3))
    return red, green, blue


def darker(colour: Colour, share: float = 0.25) -> Colour:
    return mix(colour, (40, 24, 24), share)


def lighter(colour: Colour, share: float = 0.35) -> Colour:
    return mix(colour, (255, 253, 247), share)


def faded(colour: Colour, opacity: float) -> tuple[int, int, int, int]:
    return colour[0], colour[1], colour[2], round(255 * opacity)


def readable_on(colour: Colour) -> Colour:
    brightness = 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]
    return INK if brightness > 150 else WHITE
