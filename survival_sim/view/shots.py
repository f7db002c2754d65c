"""Arrows in flight, and how each one ended."""

import math
from collections.abc import Iterable, Mapping

from goap import Point
from goap.view import Pen, faded, lighter
from survival_sim.combat.ballistics import Shot, ShotOutcome, bearing
from survival_sim.view import symbols
from survival_sim.view.figures import team_colour

FLIGHT, LINGER = 0.25, 1.25  # simulated seconds
_WIDE, _LONG = 1.0, 1.6  # cells by which a miss is drawn past its mark


class Shots:
    def __init__(self, teams: Mapping[str, int], size: float) -> None:
        self._teams, self._size = teams, size
        self._arrow = symbols.arrow().scaled(size)
        self.endings = {
            ShotOutcome.HIT: symbols.burst().scaled(0.8 * size),
            ShotOutcome.MISS: symbols.cross().scaled(0.8 * size),
            ShotOutcome.COVER: symbols.shield().scaled(0.9 * size),
        }

    def draw(self, pen: Pen, shots: Iterable[Shot], now: float) -> None:
        for shot in shots:
            age = now - shot.time
            if age > FLIGHT + LINGER:
                continue
            (x0, y0), (x1, y1) = shot.start, _landing(shot)
            flown, opacity = min(1, age / FLIGHT), min(1, 2 * (1 - (age - FLIGHT) / LINGER))
            tip = x0 + (x1 - x0) * flown, y0 + (y1 - y0) * flown
            colour = team_colour(self._teams[shot.team])
            pen.line([shot.start, tip], faded(colour, 0.7 * opacity), 0.2 * self._size)
            pen.line([shot.start, tip], faded(lighter(colour, 0.8), opacity), 0.07 * self._size)
            pen.picture(self._arrow, tip, angle=bearing(shot.start, (x1, y1)), opacity=opacity)
            if flown == 1:
                pen.picture(self.endings[shot.outcome], tip, opacity=opacity)


def _landing(shot: Shot) -> Point:
    if shot.outcome is not ShotOutcome.MISS:
        return shot.end
    turn = math.radians(bearing(shot.start, shot.end))
    dx, dy, wide = math.cos(turn), math.sin(turn), _WIDE if int(shot.time) % 2 else -_WIDE
    return shot.end[0] + _LONG * dx - wide * dy, shot.end[1] + _LONG * dy + wide * dx
