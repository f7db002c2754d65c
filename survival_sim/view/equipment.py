"""What is drawn on a survivor: a leader's star, an order's pennant, and what it carries."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import chain, islice

from goap import Point
from goap.view import Pen, Picture
from survival_sim.body.provisions import carried_by, in_hand
from survival_sim.body.survivor import Survivor
from survival_sim.simulation import Survival
from survival_sim.view import symbols
from survival_sim.view.captions import is_leader, is_obeying
from survival_sim.view.props import prop_of

_MOST_PORTIONS = 3  # more would reach above its head
_PORTION = 0.42  # the size of a carried thing, as a share of one on the ground


class Equipment:
    def __init__(self, sim: Survival, size: float) -> None:
        self._sim, self._size = sim, size
        self.star = symbols.star().scaled(0.8 * size)
        self.pennant = symbols.pennant().scaled(size)
        self._portion: Callable[[str], Picture] = cache(
            lambda name: symbols.on_plate(prop_of(name, sim.kinds[name])).scaled(_PORTION * size)
        )

    def draw(self, pen: Pen, survivor: Survivor, at: Point, side: int) -> None:
        """`side` is 1 if it faces right and -1 if left. What it carries goes on its back."""
        (x, y), size, team = at, self._size, self._sim.teams.get(survivor.team)
        if is_obeying(survivor, team):
            pen.picture(self.pennant, (x - 0.58 * size, y - 0.3 * size))
        if is_leader(survivor, team):
            pen.picture(self.star, (x, y - 0.85 * size))
        packed = Counter(carried_by(survivor, self._sim.kinds)).elements()
        for place, name in enumerate(islice(chain(in_hand(survivor), packed), _MOST_PORTIONS)):
            spot = x - 0.8 * side * size, y + (0.3 - 0.4 * place) * size
            pen.picture(self._portion(name), spot)
