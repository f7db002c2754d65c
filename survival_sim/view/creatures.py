"""Survivors and predators, with their weapons and levels, and the dead."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from zlib import crc32

from goap import Agent, Point
from goap.view import Colour, Pen, Picture, Spacing, faded, lighter, mix
from survival_sim.body.survivor import Survivor
from survival_sim.config.combat import MELEE, RANGED
from survival_sim.config.levels import FULL
from survival_sim.simulation import Survival
from survival_sim.view import figures, symbols
from survival_sim.view.captions import STRIKE, is_asleep
from survival_sim.view.equipment import Equipment
from survival_sim.view.palette import HEALTH, INK, RED, SHADOW, UNSEEN, WHITE, colours_of

_LEAST_DETAILED = 10  # pixels to a figure's unit of size
_LEAST_VISIBLE = 4
_MOST_DETAILED = 100  # figures in view
_REACH = 2  # from a figure's middle to the end of its weapon or its bars, in units of its size


def is_far(pen: Pen, size: float) -> bool:
    """Whether figures of this size are too small for their details to be made out."""
    return size * pen.scale < _LEAST_DETAILED


def is_remote(pen: Pen, size: float) -> bool:
    """Whether they are too small to be seen at all."""
    return size * pen.scale < _LEAST_VISIBLE


class Creatures:
    def __init__(self, sim: Survival, teams: Mapping[str, int], size: float) -> None:
        self._sim, self._teams, self._size = sim, teams, size
        self._painted: Callable[..., Picture] = cache(lambda paint, *of: paint(*of).scaled(size))
        self._spacing = Spacing(
            sim.world,
            1.45 * size,
            grid=sim.terrain.walking,
            fixtures=lambda: (resource.position for resource in sim.resources),
        )
        self.spot = self._spacing.spot
        self.equipment = Equipment(sim, size)
        self._alarm = symbols.badge("!", RED).scaled(0.8 * size)

    def portrait(self, agent: Agent, gaze: int = 0, *, asleep: bool = False) -> Picture:
        if not isinstance(agent, Survivor):
            return self._painted(figures.predator, gaze or 1)
        skin = figures.SKINS[crc32(agent.name.encode()) % len(figures.SKINS)]
        return self._painted(figures.survivor, self._teams[agent.team], skin, gaze, asleep)

    def limit_spacing_to_view(self, pen: Pen) -> None:
        """Keep apart only the figures that this frame shows in detail."""
        self._spacing.view = None if is_far(pen, self._size) else pen.view

    def draw_dead(self, pen: Pen) -> None:
        for predator in self._sim.predators:
            if not predator.alive:
                pen.picture(self.portrait(predator), predator.position, angle=180, opacity=0.55)
        for survivor in self._sim.survivors:
            if not survivor.alive:
                grave = self._painted(figures.grave, self._teams[survivor.team])
                pen.picture(grave, survivor.position)

    def draw_route(self, pen: Pen, survivor: Survivor) -> None:
        if survivor.path:
            colour = faded(lighter(figures.team_colour(self._teams[survivor.team]), 0.75), 0.6)
            pen.line([survivor.position, *survivor.path], colour, 0.1 * self._size)
            pen.disc(survivor.path[-1], 0.2 * self._size, colour)

    def draw_living(self, pen: Pen, is_seen: Callable[[Agent], bool]) -> None:
        if is_far(pen, self._size):
            self._draw_dots(pen)
            return
        spots = {agent: self.spot(agent) for agent in self._sim.world.agents}
        agents = [agent for agent, spot in spots.items() if pen.shows(spot, _REACH * self._size)]
        agents.sort(key=lambda agent: spots[agent][1])
        for agent in agents:
            self._draw_body(pen, agent, WHITE if is_seen(agent) else UNSEEN)
        for agent in agents if len(agents) <= _MOST_DETAILED else ():
            self._draw_levels(pen, agent)

    def _draw_dots(self, pen: Pen) -> None:
        side = 2.4 if is_remote(pen, self._size) else 1.3
        dots = {
            team: self._painted(symbols.dot, figures.team_colour(number), side)
            for team, number in self._teams.items()
        }
        triangle = self._painted(symbols.triangle, 1.25 * side)
        for agent in self._sim.world.agents:
            mark = dots[agent.team] if isinstance(agent, Survivor) else triangle
            pen.picture(mark, agent.position)

    def _draw_body(self, pen: Pen, agent: Agent, tint: Colour) -> None:
        (x, y), size, asleep = self.spot(agent), self._size, is_asleep(agent)
        across = math.cos(math.radians(agent.facing))
        gaze = (across > 0.3) - (across < -0.3)
        if isinstance(agent, Survivor):
            pen.box(x - 0.55 * size, y + 0.55 * size, 1.1 * size, 0.36 * size, SHADOW, size)
        y -= size * (0.1 + agent.is_walking * 0.08 * abs(math.sin(2.5 * (x + y))))
        pen.picture(self.portrait(agent, gaze, asleep=asleep), (x, y), tint=tint)
        if not isinstance(agent, Survivor):
            return
        side = 1 if across >= 0 else -1
        self.equipment.draw(pen, agent, (x, y), side)
        if asleep:
            pen.picture(self._painted(symbols.snore), (x + size, y - 0.5 * size))
        else:
            self._draw_weapon(pen, agent, (x, y + 0.3 * size), side)

    def _draw_weapon(self, pen: Pen, survivor: Survivor, at: Point, side: int) -> None:
        is_striking = survivor.step is not None and survivor.step.name == STRIKE
        hand = at[0] + 0.55 * side * self._size, at[1]
        if RANGED in survivor.weapons and not is_striking:
            pen.picture(self._painted(figures.bow), hand, angle=90 - 90 * side)
        elif MELEE in survivor.weapons and (is_striking or len(self._teams) > 1):
            is_swinging = is_striking and not survivor.is_walking
            lean = 50 + 45 * math.sin(7 * survivor.world.time) if is_swinging else 20
            pen.picture(self._painted(figures.blade), hand, angle=side * lean - 90)

    def _draw_levels(self, pen: Pen, agent: Agent) -> None:
        """Under its feet: a thin bar for each need of the body, and a thick one once it is hurt."""
        size, health = self._size, agent.facts["health"]
        bars: list[tuple[float, Colour, float]] = []
        if health < FULL:
            bars.append((health, HEALTH if health > FULL / 3 else lighter(RED, 0.2), 0.2))
        is_critical = False
        if isinstance(agent, Survivor):
            colours = colours_of(agent.drives)
            needs = {need: c for need, c in colours.items() if not agent.drives[need].is_higher}
            bars += [(agent.facts[need], colour, 0.12) for need, colour in needs.items()]
            is_critical = any(agent.is_critical(agent.drives[need]) for need in needs)
        if not bars:
            return
        # In whole pixels, or thin bars would come out uneven.
        gap, width = 1 / pen.scale, 1.25 * size
        heights = [max(2, round(share * size * pen.scale)) / pen.scale for _, _, share in bars]
        x, y = self.spot(agent)
        left, top = x - width / 2, y + 0.8 * size
        height = sum(heights) + gap * (len(bars) + 1)
        pen.box(left - gap, top - gap, width + 2 * gap, height, faded(INK, 0.85), 2 * gap)
        if is_critical:
            pen.picture(self._alarm, (left + width + 0.42 * size, top + height / 2))
        for (level, colour, _), height in zip(bars, heights, strict=True):
            pen.box(left, top, width, height, mix(INK, colour, 0.28))
            pen.box(left, top, width * level / FULL, height, colour)
            top += height + gap
