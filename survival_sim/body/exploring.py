"""Where a survivor looks next. It knows the lie of the land, but not what is on it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Set
from heapq import heappop, heappush
from itertools import islice
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from goap import Entity, Point
from goap.grid import Cell, centre
from survival_sim.combat import risk
from survival_sim.combat.threat import DANGERS, risk_along

if TYPE_CHECKING:
    from survival_sim.body.survivor import Survivor

FRESH_FOR = 60
"""Seconds for which a landmark that has been seen is not worth another look."""
STALE_AFTER = 400
"""Seconds after which it is as good as never seen."""
NOVELTY = 30
"""The seconds of walking that it is worth to see somewhere new."""
SHORTLIST = 8
HORIZON = 64
"""Cells beyond which it looks for no lookout."""
ALARMING = 10
"""A rise in the risk of the way, in seconds, that is reason to choose again."""
_JUST_SEEN = 15  # seconds within which it is not worth noting that a landmark is seen again
_ERRANDS = frozenset(("food", "drink", "shelter", "fire"))
_SAME_WAY = 30  # degrees
_TRIFLE = 1  # seconds that it is not worth working out another way to save


class Lookout(Entity):
    """A place that one survivor, its `owner`, means to look round from."""

    def __init__(self, owner: Survivor, cell: Cell) -> None:
        super().__init__(f"lookout {cell[0]},{cell[1]}", centre(cell), "lookout")
        self.owner, self.cell = owner, cell


class Explorer:
    """Keeps to one `lookout` until it is reached or turns risky. None if all is freshly seen."""

    def __init__(self, survivor: Survivor) -> None:
        self._survivor = survivor
        self._random = survivor.world.stream(f"exploring/{survivor.name}")
        self._seen_at: dict[Cell, float] = {}
        self._lookouts: WeakValueDictionary[Cell, Lookout] = WeakValueDictionary()
        self._noted: tuple[float, Point, float] | None = None
        self._accepted_risk = 0.0
        self.lookout: Lookout | None = None

    def take_in(self, cells: Set[Cell]) -> None:
        survivor, before = self._survivor, self.lookout
        self._note_landmarks(cells)
        if before is None or self._has_turned_risky(before):
            self.move_on()
            if self.lookout is not before and self._is_affected(before):
                survivor.reconsider("there is a better place to look")

    def _note_landmarks(self, cells: Set[Cell]) -> None:
        survivor, now = self._survivor, self._survivor.world.time
        here, facing, radius = survivor.position, survivor.facing, survivor.sight.radius
        if self._noted is not None:
            then, there, faced = self._noted
            has_turned = abs((facing - faced + 180) % 360 - 180) > _SAME_WAY
            if not has_turned and now - then < _JUST_SEEN and math.dist(here, there) < radius / 4:
                return  # it sees much what it did
        self._noted = now, here, facing
        seen_at = self._seen_at
        for cell in survivor.sim.landmarks.around(here, radius):
            if (cell not in seen_at or now - seen_at[cell] > _JUST_SEEN) and cell in cells:
                seen_at[cell] = now

    def _has_turned_risky(self, lookout: Lookout) -> bool:
        """The dangers that are out of sight were allowed for when it was chosen."""
        survivor, step = self._survivor, self._survivor.step
        if step is not None and step.target is not None and _ERRANDS.intersection(step.target.tags):
            return False  # it is on an errand, after which it chooses again
        is_news = survivor.facts["wary"] or any(d.in_sight for d in survivor.memory[DANGERS])
        return is_news and risk(survivor, lookout.position) > self._accepted_risk + ALARMING

    def _is_affected(self, abandoned: Lookout | None) -> bool:
        plan = self._survivor.plan
        return plan is not None and any(step.target is abandoned for step in plan.steps)

    def move_on(self) -> None:
        """Choose the next lookout: near, long unseen, ahead and safe."""
        survivor, now = self._survivor, self._survivor.world.time
        self._seen_at = {cell: at for cell, at in self._seen_at.items() if now - at < STALE_AFTER}
        here = survivor.position
        best: tuple[float, float, Cell] | None = None
        for guess, tedium, cell in islice(self._candidates(), SHORTLIST):
            if best is not None and guess >= best[0] - _TRIFLE:
                break
            detour = survivor.distance_to(centre(cell)) - math.dist(here, centre(cell))
            danger = risk(survivor, centre(cell))
            rated = (tedium + detour / survivor.speed + danger, danger, cell)
            best = rated if best is None else min(best, rated)
        if self.lookout is not None and (best is None or best[2] != self.lookout.cell):
            survivor.actions.forget(self.lookout)  # or they pile up for an hour or so
        self.lookout = None
        if best is not None:
            _, self._accepted_risk, cell = best
            self.lookout = self._lookouts[cell] = self._lookouts.get(cell) or Lookout(
                survivor, cell
            )

    def _candidates(self) -> Iterator[tuple[float, float, Cell]]:
        """The landmarks worth a look, best first by a guess: tedium and the straight way's risk."""
        survivor, now = self._survivor, self._survivor.world.time
        here, facing, dangers = survivor.position, survivor.facing, survivor.memory[DANGERS]
        waiting: list[tuple[float, float, Cell]] = []
        for beyond, cells in survivor.sim.landmarks.outward_from(here):
            for cell in cells:
                age = now - self._seen_at.get(cell, -math.inf)
                if age >= FRESH_FOR:
                    tedium = self._tedium(here, facing, centre(cell), age)
                    heappush(waiting, (tedium, tedium, cell))
            while waiting and (waiting[0][0] <= beyond / survivor.speed or beyond >= HORIZON):
                guess, tedium, cell = heappop(waiting)
                if guess == tedium and (
                    fear := risk_along(survivor, (here, centre(cell)), dangers)
                ):
                    heappush(waiting, (tedium + fear, tedium, cell))
                else:
                    yield guess, tedium, cell
            if beyond >= HORIZON:
                return

    def _tedium(self, here: Point, facing: float, there: Point, age: float) -> float:
        """In seconds, leaving out walls and dangers, which are dearer to work out."""
        bearing = math.atan2(there[1] - here[1], there[0] - here[0])
        turn = 1 - math.cos(bearing - math.radians(facing))
        familiarity = 1 - min(age, STALE_AFTER) / STALE_AFTER
        walk = math.dist(here, there) / self._survivor.speed
        return walk + 2 * turn + NOVELTY * familiarity + self._random.uniform(0, 4)
