"""Sets as bit masks: listing the members, and finding which of many are subsets of another."""

from collections.abc import Iterator, Sequence
from functools import partial

from goap.planners.astar.compile.memo import Memo, size_for
from goap.planners.pausing import BuiltInSteps, Pausable, batches

_NARROW = 90  # bits, as the work of packed masks grows with the square of their width; by hand


def bit_positions(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class MaskList:
    """A growing list of masks. Narrow ones lie side by side in one integer, for a single test."""

    def __init__(self, width: int) -> None:
        self.masks: list[int] = []
        self._width, self._full = width, (1 << width) - 1
        self._packed = self._lowest = self._spare = 0  # each mask has a spare bit above it

    def add(self, mask: int) -> None:
        self.masks.append(mask)
        if (width := self._width) <= _NARROW:
            self._packed = self._packed << width + 1 | mask
            self._lowest = self._lowest << width + 1 | 1
            self._spare = self._lowest << width

    def any_within(self, bits: int) -> bool:
        """Whether `bits` holds all of some mask."""
        others, spare = self._full ^ bits, self._spare
        if spare:  # a mask that needs any of the others borrows its spare bit
            return (spare - (self._packed & others * self._lowest)) & spare != 0
        return not all(map(others.__and__, self.masks))


class Subsets(BuiltInSteps[Sequence[int], int]):
    """For each byte of a state, a table from its value to the masks that it does not rule out."""

    def _build(self, masks: Sequence[int], width: int) -> Pausable[None]:
        self._all = (1 << len(masks)) - 1
        self.needing = needing = [0] * width
        """For each bit, the masks that have it."""
        member = 1
        bits_each = max(map(int.bit_count, masks), default=0)
        for batch, work in batches(masks, 0.2 + bits_each * (0.2 + width / 4000)):
            for mask in batch:
                while mask:
                    bit = mask.bit_length() - 1
                    needing[bit] |= member
                    mask ^= 1 << bit
                member <<= 1
            yield work
        size = size_for(width // 8, len(masks))
        self._tables = [
            Memo(partial(_possible, self._all, needing[first : first + 8]), size)
            for first in range(0, width, 8)
        ]
        self._size = len(self._tables)

    def within(self, bits: int) -> int:
        """A number with bit `n` set if `bits` holds all of the `n`th mask."""
        possible = self._all
        for table, byte in zip(self._tables, bits.to_bytes(self._size, "little")):  # noqa: B905
            possible &= table[byte]
        return possible


def _possible(possible: int, needing: list[int], byte: int) -> int:
    ruled_out = 0
    for masks in needing:
        if not byte & 1:
            ruled_out |= masks
        byte >>= 1
    return possible ^ ruled_out
