"""Symmetry pruning (Pochter, Zohar and Rosenschein, 2011): one state stands for its images.

The paper takes its symmetries from a graph automorphism tool. This variant finds only swaps.
"""

from functools import partial
from itertools import pairwise

from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.memo import Memo, size_for
from goap.planners.pausing import BuiltInSteps, Pausable, Tally

Swap = dict[int, int]  # a permutation of the conditions' bits, listing only those that move

MAX_LINKS_FOLLOWED = 100_000  # a limit, not measured; a swap that is missed costs only speed


class Symmetry(BuiltInSteps[Domain]):
    """Swaps that preserve the operators and the goal, and so every state's cost to the goal."""

    def _build(self, domain: Domain) -> Pausable[None]:
        self.swaps: list[Swap] = []
        if domain.plain:
            finder = yield from _SwapFinder.in_steps(domain)
            self.swaps = yield from finder.swaps()
        size = size_for(len(self.swaps), 2 * domain.width)
        self._tables = [
            (sum([1 << bit for bit in swap]), Memo(partial(_lowering, swap), size))
            for swap in self.swaps
        ]

    def canonical(self, state: int) -> int:
        """A symmetric state, found greedily. Most states that are symmetric get the same one."""
        while True:
            before = state
            for mask, lowering in self._tables:
                state ^= lowering[state & mask]
            if state == before:
                return state


def _swapped(swap: Swap, bits: int) -> int:
    return sum([1 << swap.get(bit, bit) for bit in bit_positions(bits)])


def _lowering(swap: Swap, bits: int) -> int:
    """The bits that `swap` flips, if that makes a smaller number."""
    return bits ^ min(bits, _swapped(swap, bits))


class _SwapFinder(BuiltInSteps[Domain]):
    """Guesses swaps by colour refinement, then verifies each in full."""

    def _build(self, domain: Domain) -> Pausable[None]:
        self._goal, self._width = domain.goal, domain.width
        self._operators = dict.fromkeys(
            [(op.least_cost, op.pre, ~op.keep, op.gain) for op in domain.operators]
        )
        self._links: list[tuple[float, list[tuple[int, int]]]] = []
        self._tally = Tally()
        for cost, *masks in self._operators:
            links = [(role, bit) for role, mask in enumerate(masks) for bit in bit_positions(mask)]
            self._links.append((cost, links))
            if self._tally.add(2 + len(links) / 2):
                yield self._tally.take()
        self._rounds_left = MAX_LINKS_FOLLOWED // (1 + sum(len(links) for _, links in self._links))

    def swaps(self) -> Pausable[list[Swap]]:
        found: list[Swap] = []
        colours = yield from self._refined([self._goal >> bit & 1 for bit in range(self._width)])
        joined: set[int] = set()  # the conditions that swap with an earlier one
        # Goal conditions come first, as each usually belongs to one object.
        for alike in sorted(_by_colour(colours).values(), key=lambda t: ~self._goal >> t[0] & 1):
            for first, second in pairwise(alike):
                if self._rounds_left <= 0:
                    return found
                if second in joined:
                    continue
                swap = yield from self._guess(colours, first, second)
                if not (yield from self._is_sound(swap)):
                    break
                joined.update(map(max, swap.items()))
                found.append(swap)
        return found

    def _refined(self, colours: list[int]) -> Pausable[list[int]]:
        """Mix into each condition's colour those of its operators, until no more are told apart."""
        count = 0
        while self._rounds_left > 0 and len(set(colours)) > count:
            count = len(set(colours))
            self._rounds_left -= 1
            mixed = colours.copy()
            for cost, links in self._links:
                colour = sum([hash((role, colours[bit])) ** 2 for role, bit in links])
                for role, bit in links:
                    mixed[bit] += hash((cost, colour, role)) ** 2
                if self._tally.add(1 + len(links)):
                    yield self._tally.take()
            colours = [hash(colour) for colour in mixed]
        return colours

    def _guess(self, colours: list[int], first: int, second: int) -> Pausable[Swap]:
        """Mark the two conditions, one way round and then the other, and see which colours move."""
        views = []
        for marks in ({first: 2, second: 3}, {first: 3, second: 2}):
            marked = [marks.get(bit, colour) for bit, colour in enumerate(colours)]
            views.append(_by_colour((yield from self._refined(marked))))
        before, after = views
        return {
            bit: image
            for colour, bits in before.items()
            for bit, image in zip(bits, after.get(colour, ()), strict=False)
            if bit != image
        }

    def _is_sound(self, swap: Swap) -> Pausable[bool]:
        if not swap or set(swap) != set(swap.values()) or _swapped(swap, self._goal) != self._goal:
            return False
        moved = sum([1 << bit for bit in swap])
        for cost, *masks in self._operators:
            pre, touched, _ = masks
            if (pre | touched) & moved:
                if (cost, *[_swapped(swap, mask) for mask in masks]) not in self._operators:
                    return False
                if self._tally.add(3 + (pre | touched).bit_count()):
                    yield self._tally.take()
        return True


def _by_colour(colours: list[int]) -> dict[int, list[int]]:
    groups: dict[int, list[int]] = {}
    for bit, colour in enumerate(colours):
        groups.setdefault(colour, []).append(bit)
    return groups
