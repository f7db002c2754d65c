"""Agents do not collide, so those that would overlap are drawn a step apart."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, product

import attrs

from goap.agents import Agent, World
from goap.grid import Cell, Grid
from goap.model import Point
from goap.view.render.layout import Rect

# Plain choices. tests/shop_sim/test_spacing.py counts the overlaps that they leave in a rush.
_RETURN_SECONDS = 0.5  # in which a figure goes most of the way back to its agent
_ROUNDS, _SWEEPS = 4, 5  # of finding neighbours, and in each, of pushing them apart
_MOST_NEIGHBOURS = 24  # so that a crush stays quick to draw
_STANDING_GIVE = 0.15  # how readily one who stands makes way, where a walker's is 1
_FARTHEST, _WALL_GAP, _SLACK = 2, 0.25, 0.02  # as shares of the room
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@attrs.define(eq=False)
class _Figure:
    """It is drawn `at`, and really is at `home`. `heading` is a unit vector, or zero at rest."""

    home: Point
    at: Point
    give: float = 0
    heading: Point = (0, 0)


class Spacing:
    """Says where to draw each agent, and changes nothing in the world.

    Figures keep `room` cells from each other and from the points that `fixtures()` gives, and out
    of the walls of `grid`. Walkers go round those who stand.
    """

    def __init__(
        self,
        world: World,
        room: float,
        *,
        grid: Grid | None = None,
        fixtures: Callable[[], Iterable[Point]] = tuple,
    ) -> None:
        self._world, self._room, self._grid, self._fixtures = world, room, grid, fixtures
        self.view: Rect | None = Rect(-1e9, -1e9, 2e9, 2e9)
        """Where figures are kept apart: set it to `pen.view`, or to None when they are dots."""
        self._offsets: dict[Agent, Point] = {}
        self._arranged_for: object = None
        self._time = -math.inf

    def spot(self, agent: Agent) -> Point:
        if self.view is None:
            return agent.position[:2]
        now = self._world.time, self.view
        if now != self._arranged_for or (agent not in self._offsets and agent.in_world):
            self._arranged_for = now
            self._arrange(self.view.inset(-2 * _FARTHEST * self._room))
        (x, y), (dx, dy) = agent.position[:2], self._offsets.get(agent, (0, 0))
        return x + dx, y + dy

    def _arrange(self, area: Rect) -> None:
        """Start from the last frame's offsets, so that each keeps to the side that it chose."""
        kept = math.exp(min(0, self._time - self._world.time) / _RETURN_SECONDS)
        self._time, agents = self._world.time, self._world.agents
        figures = {a: self._figure(a, kept) for a in agents if area.contains(a.position[:2])}
        fixed = [_Figure(point, point) for point in self._fixtures() if area.contains(point)]
        for _ in range(_ROUNDS):
            pairs = list(self._neighbours(figures.values(), fixed))
            if not self._sweep(pairs):
                break
            for _ in range(_SWEEPS - 1):
                self._sweep(pairs)
        self._offsets = dict.fromkeys(agents, (0, 0))
        for agent, figure in figures.items():
            self._offsets[agent] = figure.at[0] - figure.home[0], figure.at[1] - figure.home[1]

    def _figure(self, agent: Agent, kept: float) -> _Figure:
        figure = _Figure(agent.position[:2], agent.position[:2], _STANDING_GIVE)
        if agent.is_walking:
            angle = math.radians(agent.facing)
            figure.give, figure.heading = 1, (math.cos(angle), math.sin(angle))
        dx, dy = self._offsets.get(agent, (0, 0))
        if kept * math.hypot(dx, dy) > _SLACK * self._room:
            self._move(figure, kept * dx, kept * dy)
        return figure

    def _neighbours(
        self, figures: Iterable[_Figure], fixed: Iterable[_Figure]
    ) -> Iterator[tuple[_Figure, _Figure]]:
        """Each pair that overlaps, or that a push could make overlap."""
        reach = 1.5 * self._room
        squares: dict[Cell, list[_Figure]] = defaultdict(list)
        for figure in chain(fixed, figures):
            x, y = (math.floor(length / reach) for length in figure.at)
            if figure.give:
                around = product((x, x - 1, x + 1), (y, y - 1, y + 1))
                others = chain.from_iterable(reversed(squares.get(at, ())) for at in around)
                for other in islice(others, _MOST_NEIGHBOURS):
                    if math.dist(figure.at, other.at) < reach:
                        yield figure, other
            squares[x, y].append(figure)

    def _sweep(self, pairs: list[tuple[_Figure, _Figure]]) -> bool:
        """Push apart each pair that overlaps. Returns whether any did."""
        has_pushed = False
        for index, (one, other) in enumerate(pairs):
            overlap = self._room - math.dist(one.at, other.at)
            if overlap > _SLACK * self._room:
                has_pushed = True
                dx, dy = _way_apart(one, other, index)
                share = overlap * one.give / (one.give + other.give)
                if not self._move(one, share * dx, share * dy):
                    share = 0  # it is against a wall, so the other goes the whole way
                if other.give:
                    self._move(other, (share - overlap) * dx, (share - overlap) * dy)
        return has_pushed

    def _move(self, figure: _Figure, dx: float, dy: float) -> bool:
        """Move it, or else slide it along a wall. Returns whether it went the whole way."""
        x, y = figure.at
        for to in ((x + dx, y + dy), (x + dx, y), (x, y + dy)):
            if math.dist(to, figure.home) <= _FARTHEST * self._room and self._is_open(figure, to):
                figure.at = to
                return to == (x + dx, y + dy)
        return False

    def _is_open(self, figure: _Figure, to: Point) -> bool:
        """Clear of the walls, and not on the far side of one."""
        if self._grid is None:
            return True
        (x, y), (home_x, home_y), gap = to, figure.home, min(0.4, _WALL_GAP * self._room)
        points = (x - gap, y), (x + gap, y), (x, y - gap), (x, y + gap)
        points_on_way = (((x + home_x) / 2, (y + home_y) / 2),)
        is_blocked = self._grid.is_blocked
        return not any(is_blocked(*map(math.floor, point)) for point in points + points_on_way)


def _way_apart(one: _Figure, other: _Figure, index: int) -> Point:
    """The direction in which `one` makes way: off the other and, when passing, to the side."""
    dx, dy = one.at[0] - other.at[0], one.at[1] - other.at[1]
    if not (distance := math.hypot(dx, dy)):
        return math.cos(index * _GOLDEN_ANGLE), math.sin(index * _GOLDEN_ANGLE)
    dx, dy = dx / distance, dy / distance
    # Pushed straight back, two who meet head on would stall and then jump through each other.
    right_x, right_y = other.heading[1] - one.heading[1], one.heading[0] - other.heading[0]
    side = 0.7 if dx * right_x + dy * right_y > -1e-6 else -0.7
    dx, dy = dx + side * right_x, dy + side * right_y
    length = math.hypot(dx, dy)
    return dx / length, dy / length
