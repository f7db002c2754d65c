"""Telling when two states differ only in which of some interchangeable things is where."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import TypeAlias

from goap.planners.astar.domain import Domain
from goap.planners.astar.memo import Memo, size_for
from goap.planners.astar.subsets import bit_positions

Swap: TypeAlias = dict[int, int]
"""Where each test goes, for those that move."""

MAX_LINKS_FOLLOWED = 100_000
"""In looking for swaps. Missing some costs only speed."""


class Symmetry:
    """Swaps of tests that leave the operators and the goal as they are.

    A swapped state is exactly as far from the goal, so a search need go on from only one of them.
    """

    def __init__(self, domain: Domain) -> None:
        self.swaps = list(_Finder(domain).swaps()) if domain.plain else []
        size = size_for(len(self.swaps), 2 * domain.width)
        self._tables = [
            (sum([1 << test for test in swap]), Memo(partial(_lowering, swap), size))
            for swap in self.swaps
        ]

    def twin(self, state: int) -> int:
        """A state that is as good as `state`, and is mostly the same for all that are."""
        while True:
            before = state
            for mask, lowering in self._tables:
                state ^= lowering[state & mask]
            if state == before:
                return state


def _swapped(swap: Swap, tests: int) -> int:
    return sum([1 << swap.get(test, test) for test in bit_positions(tests)])


def _lowering(swap: Swap, tests: int) -> int:
    """The bits that `swap` flips, if that makes a smaller number."""
    return tests ^ min(tests, _swapped(swap, tests))


class _Finder:
    """Guesses swaps by colouring each test after its surroundings, then checks them in full."""

    def __init__(self, domain: Domain) -> None:
        self._goal, self._width = domain.goal, domain.width
        self._operators = dict.fromkeys(
            [(way.least_cost, way.pre, ~way.keep, way.gain) for way in domain.operators]
        )
        self._links = [
            (
                cost,
                [(role, test) for role, mask in enumerate(masks) for test in bit_positions(mask)],
            )
            for cost, *masks in self._operators
        ]
        self._rounds_left = MAX_LINKS_FOLLOWED // (1 + sum(len(links) for _, links in self._links))

    def swaps(self) -> Iterator[Swap]:
        colours = self._refined([self._goal >> test & 1 for test in range(self._width)])
        joined: set[int] = set()  # the tests that swap with an earlier one
        # Goal tests first, as each mostly stands for one thing.
        for alike in sorted(_by_colour(colours).values(), key=lambda t: ~self._goal >> t[0] & 1):
            for first, second in pairwise(alike):
                if self._rounds_left <= 0:
                    return
                if second in joined:
                    continue
                swap = self._guess(colours, first, second)
                if not self._is_sound(swap):
                    break
                joined.update(map(max, swap.items()))
                yield swap

    def _refined(self, colours: list[int]) -> list[int]:
        """Mix into each test's colour those of its operators, until no more are told apart."""
        count = 0
        while self._rounds_left > 0 and len(set(colours)) > count:
            count = len(set(colours))
            self._rounds_left -= 1
            mixed = colours.copy()
            for cost, links in self._links:
                colour = sum([hash((role, colours[test])) ** 2 for role, test in links])
                for role, test in links:
                    mixed[test] += hash((cost, colour, role)) ** 2
            colours = [hash(colour) for colour in mixed]
        return colours

    def _guess(self, colours: list[int], first: int, second: int) -> Swap:
        """Mark the two tests, one way round and then the other, and see which colours move."""
        views = []
        for marks in ({first: 2, second: 3}, {first: 3, second: 2}):
            marked = [marks.get(test, colour) for test, colour in enumerate(colours)]
            views.append(_by_colour(self._refined(marked)))
        before, after = views
        return {
            test: image
            for colour, tests in before.items()
            for test, image in zip(tests, after.get(colour, ()), strict=False)
            if test != image
        }

    def _is_sound(self, swap: Swap) -> bool:
        if not swap or set(swap) != set(swap.values()) or _swapped(swap, self._goal) != self._goal:
            return False
        moved = sum([1 << test for test in swap])
        return all(
            (cost, _swapped(swap, pre), _swapped(swap, touched), _swapped(swap, gain))
            in self._operators
            for cost, pre, touched, gain in self._operators
            if (pre | touched) & moved
        )


def _by_colour(colours: list[int]) -> dict[int, list[int]]:
    groups: dict[int, list[int]] = {}
    for test, colour in enumerate(colours):
        groups.setdefault(colour, []).append(test)
    return groups
