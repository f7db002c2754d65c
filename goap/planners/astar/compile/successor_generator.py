"""The successor generator: finds the operators whose preconditions hold.

The term is Fast Downward's (Helmert, 2006). That uses a decision tree, and this uses byte tables.
"""

from collections.abc import Callable, Sequence
from functools import partial

from goap.planners.astar.compile.domain import Domain, Operator
from goap.planners.astar.compile.memo import Memo
from goap.planners.pausing import Pausable

FEW_OPERATORS = 64
"""Up to here, each operator is tried in turn. Set by hand: see `benchmarks.speed`, first-plan."""


def applicable_in(domain: Domain) -> Pausable[Callable[[int], Sequence[Operator]]]:
    """A function from a state's bits to the operators that they allow, in order."""
    operators = domain.operators
    if len(operators) <= FEW_OPERATORS:
        return Memo(partial(_try_each, operators)).__getitem__
    preconditions = yield from domain.preconditions_in_steps()
    return partial(_look_up, operators, preconditions.within)


def _try_each(operators: list[Operator], bits: int) -> list[Operator]:
    return [operator for operator in operators if operator.pre | bits == bits]


def _look_up(operators: list[Operator], met: Callable[[int], int], bits: int) -> list[Operator]:
    allowed, found = met(bits), []
    while allowed:
        position = allowed.bit_length() - 1
        found.append(operators[position])
        allowed ^= 1 << position
    found.reverse()
    return found
