"""Where a survivor looks next. It knows the terrain, but not what is on it.

The numbers are plain choices, and `test_island.py` checks that survivors find what they need.
Those marked "for speed" limit the work of a crowd, which `benchmarks.crowds` measures.
"""

import math
from collections.abc import Callable, Iterator, Sequence, Set
from heapq import heappop, heappush
from itertools import islice
from random import Random
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from goap import Entity, Point
from goap.grid import Cell, centre
from survival_sim.body import costs
from survival_sim.body.survey import Survey
from survival_sim.land.flood import Flood
from survival_sim.land.waypoints import Waypoints

FRESH_FOR = 60  # seconds for which a waypoint that has been seen is not worth another look
STALE_AFTER = 400  # seconds after which it counts as never seen
NOVELTY = 30  # seconds of walking that it is worth to see somewhere new
SEEN_BEFORE = 60  # seconds added for a square that is known to its last cell: `benchmarks.worlds`
MOSTLY_SEEN = 6  # the most seconds added for one that is known in part: `benchmarks.worlds`
WAY_ROUND = 15  # seconds that a way round a danger is guessed to add, until it is searched for
RISK_MARGIN = 10  # seconds by which a lookout's risk must rise before another is chosen
_WHIM = 4  # the most seconds added at random, so that survivors part ways
SHORTLIST = 32  # the most candidates whose real risk is worked out
BENT_WALK = 12  # for speed: cells added to a guess, as a straight walk will need no search
HORIZON = 64  # for speed: cells beyond which there are no candidates
_MOST_STEPS = 2 * HORIZON  # to bound memory: a longer walk is measured by a search
_SAME_VIEW_SECONDS, _SAME_VIEW_DEGREES = 15, 30  # for speed: a view this similar is not noted
_LEAST_SAVING = 1  # for speed: seconds that are not worth pricing another candidate for
_NEVER = _UNKNOWN = -math.inf


class _Candidate(NamedTuple):
    seconds: float
    base: float
    """The `seconds` but for the risk."""
    cell: Cell


class Lookout(Entity):
    """A place that one survivor means to look round from. `risk_to` is that survivor's."""

    saved = ("cell", "risk_to")

    def __init__(self, cell: Cell, risk_to: Callable[..., float]) -> None:
        super().__init__(f"lookout {cell[0]},{cell[1]}", centre(cell), "lookout")
        self.cell, self.risk_to = cell, risk_to


class Explorer:
    """Knows when each waypoint was last seen. `lookout` is None if all were seen lately.

    One that `guesses` compares lookouts without searching for the way to each, and takes a square
    as seen once its waypoint is. Any other looks into every corner before it looks anywhere twice.
    """

    saved = (
        *("lookout", "_lookouts_in_use", "_seen_at", "_survey", "_last_view"),
        *("_accepted_risk", "_pruned_at", "_is_new"),
    )

    def __init__(
        self,
        waypoints: Waypoints,
        random: Random,
        distance_to: Callable[[Point], float],
        risk_to: Callable[..., float],
        risk_along: Callable[[Sequence[Point]], float],
        *,
        guesses: bool = False,
    ) -> None:
        self._waypoints, self._random, self._guesses = waypoints, random, guesses
        self._distance_to, self._risk_to, self._risk_along = distance_to, risk_to, risk_along
        self._seen_at: dict[Cell, float] = {}
        self._survey = None if guesses else Survey(waypoints)
        self._lookouts: WeakValueDictionary[Cell, Lookout] = WeakValueDictionary()
        self._last_view: tuple[float, Point, float] | None = None
        self._accepted_risk = self._pruned_at = 0.0
        self._is_new = False
        self.lookout: Lookout | None = None

    @property
    def _lookouts_in_use(self) -> dict[Cell, Lookout]:
        return dict(self._lookouts)

    @_lookouts_in_use.setter
    def _lookouts_in_use(self, lookouts: dict[Cell, Lookout]) -> None:
        self._lookouts = WeakValueDictionary(lookouts)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_lookouts": dict(self._lookouts)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lookouts=WeakValueDictionary(state["_lookouts"]))

    def is_new_view(self, now: float, here: Point, facing: float, radius: float) -> bool:
        """Whether it differs enough from the last that it was given to `see`."""
        if self._last_view is None:
            return True
        then, there, faced = self._last_view
        return (
            now - then >= _SAME_VIEW_SECONDS
            or math.dist(here, there) >= radius / 4
            or abs((facing - faced + 180) % 360 - 180) > _SAME_VIEW_DEGREES
        )

    def see(self, cells: Set[Cell], now: float, here: Point, facing: float, radius: float) -> None:
        self._last_view = now, here, facing
        seen_at, ahead = self._seen_at, self._waypoints.ahead(here, facing, radius)
        if self._survey is not None:
            self._survey.see(cells, here, ahead)
        for cell in ahead:
            if now - seen_at.get(cell, _NEVER) > _SAME_VIEW_SECONDS and cell in cells:
                seen_at[cell] = now

    @property
    def has_new_ground(self) -> bool:
        """Whether its lookout is both safe and somewhere that it has not seen."""
        return self._is_new and self.is_safe

    @property
    def is_safe(self) -> bool:
        """Whether it has a lookout, and the way there is worth its risk to one in need."""
        return self.lookout is not None and self._accepted_risk < costs.GOING_WITHOUT

    def has_seen(self, waypoint: Cell) -> bool:
        return waypoint in self._seen_at

    def has_turned_risky(self, lookout: Lookout) -> bool:
        return self._risk_to(lookout.position) > self._accepted_risk + RISK_MARGIN

    def choose(self, now: float, here: Point, facing: float, speed: float) -> None:
        """Choose the next lookout: near, long unseen, ahead and safe."""
        self._forget_stale(now)
        candidates = self._candidates(now, here, facing, speed)
        best = next(candidates, None) if self._guesses else self._cheapest(candidates)
        self.lookout = None
        if best is not None:
            cell, survey = best.cell, self._survey
            self._is_new = not (self.has_seen(cell) if survey is None else survey.has_seen(cell))
            self._accepted_risk = self._risk_to(centre(cell))
            self.lookout = self._lookouts.get(cell) or Lookout(cell, self._risk_to)
            self._lookouts[cell] = self.lookout

    def _cheapest(self, candidates: Iterator[_Candidate]) -> _Candidate | None:
        """With the real risk of each in place of the rough one."""
        best = None
        for estimate, base, cell in islice(candidates, SHORTLIST):
            if best is not None and estimate >= best.seconds - _LEAST_SAVING:
                break
            priced = _Candidate(base + self._risk_to(centre(cell)), base, cell)
            best = priced if best is None else min(best, priced)
        return best

    def _forget_stale(self, now: float) -> None:
        """Only to bound memory, so it need not be done often."""
        if now - self._pruned_at > FRESH_FOR:
            self._pruned_at = now
            self._seen_at = {c: at for c, at in self._seen_at.items() if now - at < STALE_AFTER}

    def _candidates(
        self, now: float, here: Point, facing: float, speed: float
    ) -> Iterator[_Candidate]:
        """Best first, with a rough risk.

        Walls and dangers are slow to work out, so are added only once a candidate leads without.
        """
        queue: list[tuple[float, float, Cell]] = []
        slack = _WHIM if self._guesses else 0  # a further ring could only win by luck
        ground = self._waypoints.ground
        starts = () if self._guesses else ground.open_cells_at(here)
        flood = Flood(ground, starts[0], _MOST_STEPS) if starts else None
        for beyond, waypoints in self._waypoints.outward_from(here):
            places = self._worth_seeing(waypoints, now)
            for seconds, cell in self._straight_costs(places, here, facing, speed):
                heappush(queue, (seconds, _UNKNOWN, cell))
            while queue and (queue[0][0] <= beyond / speed + slack or beyond >= HORIZON):
                seconds, base, cell = heappop(queue)
                if base == _UNKNOWN:
                    base = seconds + self._detour(flood, here, cell) / speed
                    heappush(queue, (base, base, cell))
                elif seconds == base and (risk := self._rough_risk(here, centre(cell))):
                    heappush(queue, (base + risk, base, cell))
                else:
                    yield _Candidate(seconds, base, cell)
            if beyond >= HORIZON:
                return

    def _detour(self, flood: Flood | None, here: Point, cell: Cell) -> float:
        """The cells that walls add to the walk, which are guessed if there is no `flood`."""
        if flood is None:
            is_straight = self._waypoints.is_straight_walk(here, cell)
            return 0 if is_straight else BENT_WALK + math.dist(here, centre(cell))
        if (steps := flood.detour_to(cell)) is not None:
            return steps
        return self._distance_to(centre(cell)) - math.dist(here, centre(cell))

    def _rough_risk(self, here: Point, to: Point) -> float:
        """A way that is searched for may go round a danger that is not at its end."""
        risk = self._risk_along((here, to))
        if self._guesses or not risk:
            return risk
        return self._risk_along((to, to)) or WAY_ROUND

    def _worth_seeing(self, waypoints: list[Cell], now: float) -> list[tuple[Cell, float]]:
        """Where to stand in their squares, and the seconds added for what is known of each."""
        unseen = {} if self._survey is None else self._survey.unseen_among(waypoints)
        seen_at, least = self._seen_at, 0 if self._survey is None else SEEN_BEFORE
        return [(part.middle, MOSTLY_SEEN * (1 - part.share)) for part in unseen.values()] + [
            (cell, least + NOVELTY * (1 - age / STALE_AFTER) if age < STALE_AFTER else least)
            for cell in waypoints
            if (age := now - seen_at.get(cell, _NEVER)) >= FRESH_FOR and cell not in unseen
        ]

    def _straight_costs(
        self, places: list[tuple[Cell, float]], here: Point, facing: float, speed: float
    ) -> Iterator[tuple[float, Cell]]:
        """To the seconds of each place, add those of a straight walk, of turning and of a whim."""
        angle, x, y = math.radians(facing), here[0] - 0.5, here[1] - 0.5
        ahead_x, ahead_y, random = math.cos(angle), math.sin(angle), self._random.random
        for cell, seconds in places:
            across, down = cell[0] - x, cell[1] - y
            gap = math.hypot(across, down)
            turn = 1 - (across * ahead_x + down * ahead_y) / gap if gap else 0
            yield seconds + gap / speed + 2 * turn + _WHIM * random(), cell
