"""Proving that there is not enough to go round, however many states there are.

In whatever order a plan takes its steps, what they make and use up must balance. That is a set of
linear inequalities in the number of times that each operator is used.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from goap.planners.astar.domain import Domain, shared_preconditions
from goap.planners.astar.numeric.stocks import Stock, switches_of
from goap.planners.astar.subsets import bit_positions
from goap.planners.budget import Spent
from goap.planners.simplex import Limit, Simplex

MAX_WORK = 200_000
"""The entries of the simplex table that may be written before the proof is given up."""


class Account(NamedTuple):
    """Over a whole plan, the gains of its operators come to `owed` or more."""

    gains: dict[int, int]
    owed: int


def cannot_balance(domain: Domain, stocks: list[Stock], start: int) -> bool:
    """True is a proof that there is no plan from `start`, and False is no promise."""
    accounts = list(_switch_accounts(domain, start))
    tested_by: dict[int, list[Stock]] = {}
    for stock in stocks:
        for bit in stock.least:
            tested_by.setdefault(bit, []).append(stock)
    for bit, ways in _landmarks(domain, start).items():
        accounts.append(Account(dict.fromkeys(ways, 1), 1))
        for stock in tested_by.get(bit, ()):
            if (peak := stock.least[bit]) > 0:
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

    They do not if the accounts can be weighted so that something is owed in all, yet no operator
    gains anything (Farkas's lemma). Larger weights then owe more, without end.
    """
    gains: list[dict[int, int]] = [{} for _ in range(operators)]
    for number, account in enumerate(accounts):
        for index, gain in account.gains.items():
            gains[index][number] = gain
    owed = {number: account.owed for number, account in enumerate(accounts)}
    try:
        return Simplex(MAX_WORK).maximise(owed, [Limit(each, 0) for each in gains]) is None
    except Spent:
        return False
