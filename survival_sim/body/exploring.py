"""Where a survivor looks next. It knows the terrain, but not what is on it.

The numbers are plain choices, and `test_island.py` checks that survivors find what they need.
Those marked "for speed" limit the work of a crowd, which `benchmarks.crowds` measures.
"""

import math
from collections.abc import Callable, Iterator, Sequence, Set
from heapq import heappop, heappush
from itertools import islice
from random import Random
from typing import Any
from weakref import WeakValueDictionary

from goap import Entity, Point
from goap.grid import Cell, centre
from survival_sim.body import costs
from survival_sim.body.survey import Survey
from survival_sim.land.waypoints import Waypoints

FRESH_FOR = 60  # seconds for which a waypoint that has been seen is not worth another look
STALE_AFTER = 400  # seconds after which it counts as never seen
NOVELTY = 30  # seconds of walking that it is worth to see somewhere new
SEEN_BEFORE = 60  # seconds added for a square that is known to its last cell: `benchmarks.worlds`
MOSTLY_SEEN = 6  # the most seconds added for one that is known in part: `benchmarks.worlds`
RISK_MARGIN = 10  # seconds by which a lookout's risk must rise before another is chosen
_WHIM = 4  # the most seconds added at random, so that survivors part ways
SHORTLIST, CROWD_SHORTLIST = 32, 8  # the most candidates whose real cost is worked out
HORIZON = 64  # for speed: cells beyond which there are no candidates
_SAME_VIEW_SECONDS, _SAME_VIEW_DEGREES = 15, 30  # for speed: a view this similar is not noted
_LEAST_SAVING = 1  # for speed: seconds that are not worth pricing another candidate for
_NEVER = -math.inf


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

    def see(self, cells: Set[Cell], now: float, here: Point, facing: float, radius: float) -> None:
        if self._last_view is not None:
            then, there, faced = self._last_view
            has_turned = abs((facing - faced + 180) % 360 - 180) > _SAME_VIEW_DEGREES
            is_recent = now - then < _SAME_VIEW_SECONDS
            if is_recent and not has_turned and math.dist(here, there) < radius / 4:
                return
        self._last_view = now, here, facing
        if self._survey is not None:
            self._survey.see(cells, here, radius)
        seen_at = self._seen_at
        for cell in self._waypoints.around(here, radius):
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
        best: tuple[float, Cell] | None = None
        most = CROWD_SHORTLIST if self._guesses else SHORTLIST
        for estimate, base, cell in islice(self._candidates(now, here, facing, speed), most):
            if best is not None and estimate >= best[0] - _LEAST_SAVING:
                break
            to = centre(cell)
            if self._guesses:
                detour = self._waypoints.guess_walk(here, to) - math.dist(here, to)
                rated = estimate + detour / speed, cell
            else:
                rated = base + self._risk_to(to), cell
            best = rated if best is None else min(best, rated)
        self.lookout = None
        if best is not None:
            _, cell = best
            survey = self._survey
            self._is_new = not (self.has_seen(cell) if survey is None else survey.has_seen(cell))
            self._accepted_risk = self._risk_to(centre(cell))
            self.lookout = self._lookouts.get(cell) or Lookout(cell, self._risk_to)
            self._lookouts[cell] = self.lookout

    def _forget_stale(self, now: float) -> None:
        """Only to bound memory, so it need not be done often."""
        if now - self._pruned_at > FRESH_FOR:
            self._pruned_at = now
            self._seen_at = {c: at for c, at in self._seen_at.items() if now - at < STALE_AFTER}

    def _candidates(
        self, now: float, here: Point, facing: float, speed: float
    ) -> Iterator[tuple[float, float, Cell]]:
        """(estimate, base cost, cell), best first. The estimate adds a rough risk.

        Walls and dangers are slow to work out, so are added only once a candidate leads without.
        """
        queue: list[tuple[float, float, Cell, bool]] = []
        slack = _WHIM if self._guesses else 0  # a further ring could only win by luck
        for beyond, cells in self._waypoints.outward_from(here):
            for waypoint in cells:
                if (sight := self._worth_seeing(waypoint, now)) is not None:
                    cell, familiarity = sight
                    base = familiarity + self._base_cost(here, facing, speed, centre(cell))
                    heappush(queue, (base, base, cell, not self._guesses))
            while queue and (queue[0][0] <= beyond / speed + slack or beyond >= HORIZON):
                estimate, base, cell, lacks_walls = heappop(queue)
                to = centre(cell)
                if lacks_walls:
                    base += (self._distance_to(to) - math.dist(here, to)) / speed
                    heappush(queue, (base, base, cell, False))
                elif estimate == base and (risk := self._rough_risk(here, to)):
                    heappush(queue, (base + risk, base, cell, False))
                else:
                    yield estimate, base, cell
            if beyond >= HORIZON:
                return

    def _rough_risk(self, here: Point, to: Point) -> float:
        """A way that is searched for may go round a danger, so then only its end counts."""
        return self._risk_along((here, to) if self._guesses else (to, to))

    def _worth_seeing(self, waypoint: Cell, now: float) -> tuple[Cell, float] | None:
        """Where to stand in its square, and the seconds added for what is known of it."""
        if self._survey is not None and (unseen := self._survey.unseen_by(waypoint)) is not None:
            return unseen.middle, MOSTLY_SEEN * (1 - unseen.share)
        age = now - self._seen_at.get(waypoint, _NEVER)
        if age < FRESH_FOR:
            return None
        familiarity = NOVELTY * (1 - min(age, STALE_AFTER) / STALE_AFTER)
        return waypoint, familiarity + (0 if self._survey is None else SEEN_BEFORE)

    def _base_cost(self, here: Point, facing: float, speed: float, to: Point) -> float:
        """In seconds, for a straight walk."""
        bearing = math.atan2(to[1] - here[1], to[0] - here[0])
        turn = 1 - math.cos(bearing - math.radians(facing))
        walk = math.dist(here, to) / speed
        return walk + 2 * turn + self._random.uniform(0, _WHIM)
