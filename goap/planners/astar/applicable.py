"""Finding the operators whose preconditions hold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from goap.planners.astar.domain import Domain, Operator
from goap.planners.astar.memo import Memo
from goap.planners.astar.subsets import Subsets

FEW_OPERATORS = 64
"""Up to here, trying each operator is as quick as tables, which take time to fill."""


def applicable_in(domain: Domain) -> Callable[[int], Sequence[Operator]]:
    """A function from a state's bits to the operators that they allow, in order."""
    operators = domain.operators
    if len(operators) <= FEW_OPERATORS:
        return Memo(partial(_try_each, operators)).__getitem__
    preconditions = Subsets([operator.pre for operator in operators], domain.width)
    return partial(_look_up, operators, preconditions.within)


def _try_each(operators: list[Operator], bits: int) -> list[Operator]:
    missing = ~bits
    return [operator for operator in operators if not operator.pre & missing]


def _look_up(operators: list[Operator], met: Callable[[int], int], bits: int) -> list[Operator]:
    allowed, found = met(bits), []
    while allowed:
        position = allowed.bit_length() - 1
        found.append(operators[position])
        allowed ^= 1 << position
    found.reverse()
    return found
