"""Finding the operators whose preconditions hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from goap.planners.astar.domain import Domain, Operator
from goap.planners.astar.memo import Memo

FEW_OPERATORS = 64
"""Up to here, trying each operator is as quick as tables, which take time to fill."""


def applicable_in(domain: Domain) -> Callable[[int], Sequence[Operator]]:
    """A function from a state's bits to the operators that they allow, in order."""
    if len(domain.operators) <= FEW_OPERATORS:
        return Memo(partial(_try_each, domain.operators)).__getitem__
    return _ByteTables(domain).applicable


def _try_each(operators: list[Operator], bits: int) -> list[Operator]:
    missing = ~bits
    return [operator for operator in operators if not operator.pre & missing]


def bit_positions(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class _ByteTables:
    """For each byte of a state, a table of the operators that its value rules out."""

    def __init__(self, domain: Domain) -> None:
        self._operators = domain.operators
        self._all = (1 << len(domain.operators)) - 1
        needing = [0] * domain.width
        for position, operator in enumerate(domain.operators):
            for bit in bit_positions(operator.pre):
                needing[bit] |= 1 << position
        self._tables = [
            Memo(partial(_ruled_out, needing[first : first + 8]))
            for first in range(0, domain.width, 8)
        ]

    def applicable(self, bits: int) -> list[Operator]:
        tables, operators = self._tables, self._operators
        ruled_out = 0
        for table, byte in zip(tables, bits.to_bytes(len(tables), "little"), strict=True):
            ruled_out |= table[byte]
        return [operators[position] for position in bit_positions(self._all ^ ruled_out)]


def _ruled_out(needing: list[int], byte: int) -> int:
    ruled_out = 0
    for bit, operators in enumerate(needing):
        if not byte >> bit & 1:
            ruled_out |= operators
    return ruled_out
