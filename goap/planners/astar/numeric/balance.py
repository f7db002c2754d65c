"""Proving that there is not enough to go round, however many states there are.

In whatever order a plan takes its steps, what they make and use up must balance. That is a set of
linear inequalities in the number of times that each operator is used.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from goap.planners.astar.domain import Domain
from goap.planners.astar.numeric.stocks import Stock, shared_preconditions, switches_of
from goap.planners.astar.subsets import bit_positions

MAX_WORK = 200_000
"""The entries of the simplex table that may be written before the proof is given up."""


class Account(NamedTuple):
    """Over a whole plan, the gains of its operators come to `owed` or more."""

    gains: dict[int, int]
    owed: int


def cannot_balance(domain: Domain, stocks: list[Stock], start: int) -> bool:
    """True is a proof that there is no plan from `start`, and False is no promise."""
    if domain.width * len(domain.operators) > MAX_WORK:
        return False
    accounts = list(_switch_accounts(domain, start))
    landmarks = _landmarks(domain, start)
    for bit, ways in landmarks.items():
        accounts.append(Account(dict.fromkeys(ways, 1), 1))
        for stock in stocks:
            if (peak := stock.least.get(bit, 0)) > 0:
                made = {index: gain for index, gain in stock.gains.items() if gain > 0}
                accounts.append(Account(made, int(peak)))
    for stock in stocks:
        at_the_end = max(stock.needed_for(domain.goal), min(stock.floor, 0))
        if at_the_end > -math.inf:
            accounts.append(Account(stock.gains, int(at_the_end)))
    return _contradict(accounts, len(domain.operators))


def _switch_accounts(domain: Domain, start: int) -> Iterator[Account]:
    """A test is a stock of one, which is used up by an operator that needs it and undoes it."""
    for position in bit_positions(switches_of(domain)):
        bit, gains = 1 << position, {}
        for index, operator in enumerate(domain.operators):
            if operator.may_gain & bit:
                gains[index] = 1
            elif operator.pre & bit & ~(operator.keep | operator.gain):
                gains[index] = -1
        yield Account(gains, bool(domain.goal & bit) - bool(start & bit))


def _landmarks(domain: Domain, start: int) -> dict[int, list[int]]:
    """The tests that every plan has to make true, each with the operators that can."""
    operators, ways = domain.operators, {}
    settled, owed = start, domain.goal & ~start
    while owed:
        bit = owed & -owed
        ways[bit] = [index for index, way in enumerate(operators) if way.may_gain & bit]
        settled |= bit
        owed = (owed | shared_preconditions([operators[index] for index in ways[bit]])) & ~settled
    return ways


def _contradict(accounts: list[Account], operators: int) -> bool:
    """Whether no numbers of uses meet all of `accounts`.

    This is the dual simplex method with Bland's rule, in integers so that nothing is rounded.
    Each row is an equation in uses and surpluses, none of them negative, with its total last.
    """
    width = operators + len(accounts)
    work = width * len(accounts)
    if work > MAX_WORK:
        return False
    rows = [
        [-account.gains.get(index, 0) for index in range(operators)]
        + [int(other is account) for other in accounts]
        + [-account.owed]
        for account in accounts
    ]
    basis = list(range(operators, width))
    while work < MAX_WORK:
        short = [n for n, row in enumerate(rows) if row[-1] < 0]
        if not short:
            return False
        leaving = min(short, key=basis.__getitem__)
        column = next((n for n in range(width) if rows[leaving][n] < 0), None)
        if column is None:
            return True  # terms that cannot be negative would have a negative sum
        pivot = rows[leaving] = [-entry for entry in rows[leaving]]
        basis[leaving] = column
        work += width
        for n, row in enumerate(rows):
            if n != leaving and row[column]:
                rows[n] = _eliminated(row, pivot, column)
                work += width
    return False


def _eliminated(row: list[int], pivot: list[int], column: int) -> list[int]:
    scale, times = pivot[column], row[column]
    row = [scale * a - times * b for a, b in zip(row, pivot, strict=True)]
    common = math.gcd(*row)
    return [entry // common for entry in row] if common > 1 else row
