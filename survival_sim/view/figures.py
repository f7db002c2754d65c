"""Survivors, predators, weapons and graves. Each team has a hat of its own shape."""

import re
from collections.abc import Iterable
from itertools import count

from goap import Point
from goap.view import Colour, Picture, Sketch, darker, lighter
from survival_sim.view.palette import INK, RED, SHADOW, STEEL, STONE, TEAMS, WHITE, WOOD, YELLOW

SKINS = ((255, 219, 184), (240, 192, 150), (206, 150, 106), (166, 116, 80))
_FUR = (92, 88, 104)
_HATS: tuple[tuple[Point, ...], ...] = (
    ((-0.52, 0), (-0.42, -0.3), (-0.18, -0.46), (0.18, -0.46), (0.42, -0.3), (0.52, 0)),
    ((-0.44, 0), (-0.7, -0.62), (-0.28, -0.34), (0.28, -0.34), (0.7, -0.62), (0.44, 0)),
    ((-0.66, 0), (0, -0.66), (0.66, 0)),
    ((-0.4, 0), (-0.46, -0.58), (0.46, -0.58), (0.4, 0)),
    ((-0.42, 0), (-0.48, -0.56), (-0.2, -0.3), (0, -0.64), (0.2, -0.3), (0.48, -0.56), (0.42, 0)),
)


def team_colour(team: int) -> Colour:
    """The colours shift by one each time that the hats repeat, so 25 teams all look different."""
    return list(TEAMS.values())[(team + team // len(_HATS)) % len(TEAMS)]


def number_teams(names: Iterable[str]) -> dict[str, int]:
    """A number for each team, which decides its look. One named after a colour wears it."""
    numbers: dict[str, int] = {}
    teams = dict.fromkeys(names)
    for number, colour in enumerate(TEAMS):
        word = rf"(?<![a-z]){colour}s?(?![a-z])"
        named = [team for team in teams if team not in numbers and re.search(word, team.lower())]
        if named:
            numbers[named[0]] = number
    free = (number for number in count() if number not in numbers.values())
    return {team: numbers[team] if team in numbers else next(free) for team in teams}


def survivor(team: int, skin: Colour, gaze: int, asleep: bool = False) -> Picture:
    """`gaze` is -1 to look left, 1 to look right and 0 to look ahead."""
    sketch, colour = Sketch.centred(2, 2.6, detail=128), team_colour(team)
    for side in (-1, 1):
        sketch.oval(0.2 * side + 0.05 * gaze, 0.78, 0.17, 0.11, INK)
    sketch.oval(0, 0.34, 0.49, 0.46, darker(colour, 0.6))
    sketch.oval(0, 0.34, 0.43, 0.4, colour)
    sketch.line([(-0.36, 0.46), (0.36, 0.46)], darker(colour, 0.45), 0.1)
    sketch.disc(0, -0.28, 0.46, darker(skin, 0.65))
    sketch.disc(0, -0.28, 0.4, skin)
    for side in (-1, 1):
        rx, ry = (0.09, 0.025) if asleep else (0.055, 0.075)
        sketch.oval(0.13 * gaze + 0.15 * side, -0.18, rx, ry, INK)
    _hat(sketch, team, -0.42, 1)
    return sketch.picture(shadow=0.08)


def grave(team: int) -> Picture:
    sketch = Sketch.centred(2, 2.4, detail=128)
    sketch.oval(0, 0.6, 0.7, 0.25, darker(WOOD, 0.15))
    sketch.box(-0.48, -0.5, 0.96, 1.16, darker(STONE, 0.55), 0.24)
    sketch.box(-0.42, -0.44, 0.84, 1.04, lighter(STONE, 0.45), 0.2)
    sketch.line([(0, -0.14), (0, 0.42)], darker(STONE, 0.5), 0.11)
    sketch.line([(-0.2, 0.06), (0.2, 0.06)], darker(STONE, 0.5), 0.11)
    _hat(sketch, team, -0.4, 0.8)
    return sketch.picture()


def predator(side: int) -> Picture:
    """A wolf that looks left (-1) or right (1)."""
    sketch, rim = Sketch.centred(2.8, 2.2, detail=128), darker(_FUR, 0.75)

    def turned(*points: Point) -> list[Point]:
        return [(x * side, y) for x, y in points]

    sketch.oval(0, 0.68, 0.95, 0.2, SHADOW)
    for colour, grow in ((rim, 0.06), (_FUR, 0)):
        for x, step in ((-0.55, -0.12), (-0.35, 0.06), (0.2, -0.06), (0.4, 0.12)):
            sketch.line(turned((x, 0.2), (x + step, 0.62)), colour, 0.15 + 2 * grow)
        sketch.line(turned((-0.6, 0), (-0.95, -0.12), (-1.1, -0.4)), colour, 0.24 + 2 * grow)
        sketch.oval(-0.08 * side, 0.05, 0.66 + grow, 0.36 + grow, colour)
        sketch.disc(0.52 * side, -0.24, 0.37 + grow, colour)
        sketch.line(turned((0.6, -0.16), (1.05, -0.12)), colour, 0.28 + 2 * grow)
        for x in (0.28, 0.6):
            ear = turned((x - 0.1, -0.45), (x, -0.86), (x + 0.18, -0.5))
            sketch.polygon(ear, colour)
            sketch.line(ear, colour, 0.02 + 2 * grow)
    sketch.oval(0.32 * side, 0.14, 0.22, 0.2, lighter(_FUR, 0.5))
    sketch.disc(1.16 * side, -0.19, 0.09, INK)
    sketch.polygon(turned((0.8, -0.04), (0.88, 0.18), (0.96, -0.04)), WHITE)
    sketch.oval(0.66 * side, -0.32, 0.11, 0.08, YELLOW)
    sketch.disc(0.69 * side, -0.32, 0.05, RED)
    return sketch.picture()


def bow() -> Picture:
    """Held at its middle, and aimed along +x."""
    sketch = Sketch.centred(1.6, 1.6, detail=128)
    limb = [(-0.16, -0.62), (0.1, -0.38), (0.2, 0), (0.1, 0.38), (-0.16, 0.62)]
    sketch.line([limb[0], limb[-1]], WHITE, 0.06)
    sketch.line(limb, darker(WOOD, 0.6), 0.2)
    sketch.line(limb, lighter(WOOD, 0.2), 0.1)
    return sketch.picture()


def blade() -> Picture:
    """Held at the picture's middle, and pointing along +x."""
    sketch = Sketch.centred(2.2, 1, detail=128)
    sketch.line([(-0.2, 0), (0.9, 0)], INK, 0.24)
    sketch.line([(0.15, 0), (0.9, 0)], STEEL, 0.14)
    sketch.line([(0.1, -0.22), (0.1, 0.22)], darker(YELLOW, 0.3), 0.13)
    return sketch.picture()


def _hat(sketch: Sketch, team: int, y: float, size: float) -> None:
    colour = team_colour(team)
    edge = [(dx * size, y + dy * size) for dx, dy in _HATS[team % len(_HATS)]]
    sketch.line([*edge, edge[0]], darker(colour, 0.6), 0.12)
    sketch.polygon(edge, colour)
    sketch.line([(-0.36 * size, y - 0.07), (0.36 * size, y - 0.07)], lighter(colour, 0.6), 0.09)
