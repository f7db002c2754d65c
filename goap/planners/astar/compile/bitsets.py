"""Sets as bit masks: listing the members, and finding which of many are subsets of another."""

from collections.abc import Iterator, Sequence
from functools import partial

from goap.planners.astar.compile.memo import Memo, size_for
from goap.planners.pausing import BuiltInSteps, Pausable, batches


def bit_positions(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Subsets(BuiltInSteps[Sequence[int], int]):
    """For each byte of a state, a table from its value to the masks that it does not rule out."""

    def _build(self, masks: Sequence[int], width: int) -> Pausable[None]:
        self._all = (1 << len(masks)) - 1
        needing, member = [0] * width, 1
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
    for bit, masks in enumerate(needing):
        if not byte >> bit & 1:
            possible &= ~masks
    return possible
