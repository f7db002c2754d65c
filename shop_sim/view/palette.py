"""The shop's colours."""

from goap.view import Colour, mix

INK = (58, 46, 44)
WHITE = (255, 253, 247)
SHADOW = (70, 45, 20, 48)
UNIFORM = (14, 124, 123)
STEEL = (150, 162, 173)
WOOD = (196, 146, 94)
CARDBOARD = (214, 170, 112)
RED = (217, 69, 58)
ORANGE = (240, 146, 48)
YELLOW = (250, 204, 66)
GREEN = (72, 164, 92)
BLUE = (66, 135, 214)
PURPLE = (140, 98, 190)
PINK = (232, 122, 156)
BROWN = (122, 78, 48)


def darker(colour: Colour, share: float = 0.25) -> Colour:
    return mix(colour, (40, 24, 24), share)


def lighter(colour: Colour, share: float = 0.35) -> Colour:
    return mix(colour, WHITE, share)
