"""Proving that a goal cannot be reached, without visiting states."""

from __future__ import annotations

import math

from goap.model import State
from goap.model.conditions import Condition
from goap.model.values import tidy
from goap.planners.astar.domain import NO_LIMITS, Domain, Fact, Operator
from goap.planners.astar.subsets import bit_positions


def is_out_of_reach(domain: Domain, start: State) -> bool:
    """Whether the goal fails even if no test, once true, ever turned false again.

    Each number is given the whole interval that it might cover. Checks in code are taken to
    pass, and computed effects to give any value, so True is a proof and False is no promise.
    """
    reach = _Reach(domain, start)
    ready = list(domain.operators)
    waiting: dict[int, list[Operator]] = {}  # by one of the tests that each still lacks
    while ready and domain.goal & ~reach.bits:
        operator, before = ready.pop(), reach.bits
        if lacking := operator.pre & ~before:
            waiting.setdefault(lacking.bit_length() - 1, []).append(operator)
        else:
            reach.take(operator)
            for test in bit_positions(reach.bits ^ before):
                ready += waiting.pop(test, ())
    return bool(domain.goal & ~reach.bits)


class _Reach:
    """The tests that may come true, and the interval of each number that is counted."""

    def __init__(self, domain: Domain, start: State) -> None:
        self.bits = sum(fact.bits_for[start[name]] for name, fact in domain.facts.items())
        counted = [fact for operator in domain.operators for fact, _ in operator.adds]
        self._spans = {fact: (start[fact.name],) * 2 for fact in counted + domain.needs}
        for need in domain.needs:
            self._stretch(need, math.inf)

    def take(self, operator: Operator) -> None:
        """Allow for any number of uses of `operator`."""
        self.bits |= operator.gain
        for fact, value in operator.assigns:
            self._stretch(fact, value)
        for fact, _ in operator.computes:
            self.bits |= fact.mask
            for end in NO_LIMITS:
                self._stretch(fact, end)
        for fact, amount in operator.adds:
            # The count runs on until the action's own precondition stops it.
            guard = next((test for test, bit in fact.tests.items() if bit & operator.pre), None)
            low, high = NO_LIMITS if guard is None else _ends(guard)
            if amount:
                self._stretch(fact, tidy((high if amount > 0 else low) + amount))

    def _stretch(self, fact: Fact, value: float) -> None:
        if fact not in self._spans:
            return
        value = fact.clamp(value)
        low, high = self._spans[fact]
        if low <= value <= high:
            return
        low, high = self._spans[fact] = min(low, value), max(high, value)
        for test, bit in fact.tests.items():
            if _holds_somewhere(test, low, high):
                self.bits |= bit


def _ends(test: Condition) -> tuple[float, float]:
    numbers = [value for value in test.allowed or () if isinstance(value, int | float)]
    return (min(numbers), max(numbers)) if numbers else (test.low, test.high)


def _holds_somewhere(test: Condition, low: float, high: float) -> bool:
    if test.allowed is not None:
        return any(isinstance(v, int | float) and low <= v <= high for v in test.allowed)
    low, high = max(low, test.low), min(high, test.high)
    return low < high or (low == high and test.holds(low))
