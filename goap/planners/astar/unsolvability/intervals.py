"""Relaxed reachability, with an interval for each number (as in Scala and others, 2016)."""

import math

from goap.model import State
from goap.model.conditions import Condition
from goap.model.value_set import limits
from goap.model.values import tidy
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import NO_LIMITS, Domain, Fact, Operator
from goap.planners.pausing import Pausable, Tally, finish


def is_out_of_reach(domain: Domain, start: State) -> bool:
    """Whether the goal fails even in the delete relaxation.

    Checks in code are taken to pass, and computed effects to give any value.
    """
    return finish(prove_out_of_reach(domain, start))


def prove_out_of_reach(domain: Domain, start: State) -> Pausable[bool]:
    """`is_out_of_reach`, with pauses. A small domain needs none."""
    reached, tally = _RelaxedState(domain, start), Tally()
    ready = list(domain.operators)
    waiting: dict[int, list[Operator]] = {}  # by one of the conditions that each still lacks
    while ready and domain.goal & ~reached.bits:
        operator, before = ready.pop(), reached.bits
        if tally.add(1 + sum([2 + len(fact.conditions) for fact, _ in operator.adds])):
            yield tally.take()
        if lacking := operator.pre & ~before:
            waiting.setdefault(lacking.bit_length() - 1, []).append(operator)
        else:
            reached.take(operator)
            for bit in bit_positions(reached.bits ^ before):
                ready += waiting.pop(bit, ())
    return bool(domain.goal & ~reached.bits)


class _RelaxedState:
    """The conditions that may come true, and the interval of each number that is counted."""

    def __init__(self, domain: Domain, start: State) -> None:
        self.bits = sum(fact.bits_for[start[name]] for name, fact in domain.facts.items())
        counted = [fact for operator in domain.operators for fact, _ in operator.adds]
        self._intervals = {fact: (start[fact.name],) * 2 for fact in counted + domain.needs}
        for need in domain.needs:
            self._widen(need, need.sign * math.inf)

    def take(self, operator: Operator) -> None:
        """Allow for any number of uses of `operator`."""
        self.bits |= operator.gain
        for fact, value in operator.assigns:
            self._widen(fact, value)
        for fact, _ in operator.computes:
            self.bits |= fact.mask
            for end in NO_LIMITS:
                self._widen(fact, end)
        for fact, amount in operator.adds:
            # Repeating the operator moves the number until its own precondition fails.
            guard = next((c for c, bit in fact.conditions.items() if bit & operator.pre), None)
            low, high = limits(guard, whole=False)
            if amount:
                self._widen(fact, tidy((high if amount > 0 else low) + amount))

    def _widen(self, fact: Fact, value: float) -> None:
        if fact not in self._intervals:
            return
        value = fact.clamp(value)
        low, high = self._intervals[fact]
        if low <= value <= high:
            return
        low, high = self._intervals[fact] = min(low, value), max(high, value)
        for condition, bit in fact.conditions.items():
            if _holds_somewhere(condition, low, high):
                self.bits |= bit


def _holds_somewhere(condition: Condition, low: float, high: float) -> bool:
    if condition.allowed is not None:
        return any(isinstance(v, int | float) and low <= v <= high for v in condition.allowed)
    low, high = max(low, condition.low), min(high, condition.high)
    return low < high or (low == high and condition.holds(low))
