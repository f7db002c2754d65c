"""Proving that there is no plan even with plenty of everything that may never run out.

Leaving those numbers out leaves finitely many states, which can all be visited.
"""

from __future__ import annotations

import math
from collections.abc import Generator

from goap.model.values import tidy
from goap.planners.astar.domain import NO_LIMITS, Domain, Fact, Operator
from goap.planners.astar.space import Space

MAX_PROOF_BYTES = 100_000_000


def endless_facts(domain: Domain) -> set[Fact]:
    """The facts that may take ever new values. One too many only weakens the proof."""
    repeating = domain.operators
    while len(fewer := _not_running_out(repeating)) < len(repeating):
        repeating = fewer
    endless = set(domain.needs)
    endless.update(fact for operator in domain.operators for fact, _ in operator.computes)
    for operator in repeating:
        for fact, amount in operator.adds:
            unbounded = math.isinf((fact.limits or NO_LIMITS)[amount > 0])
            if amount and unbounded and not _is_stopped(operator, fact, amount):
                endless.add(fact)
    return endless


def _not_running_out(operators: list[Operator]) -> list[Operator]:
    """Leave out the operators that use up something which none of them puts back."""
    regained = 0
    refilled: set[tuple[Fact, bool]] = set()
    for operator in operators:
        regained |= operator.may_gain
        refilled.update((fact, amount > 0) for fact, amount in operator.adds)
        refilled.update((fact, up) for fact, _ in operator.assigns for up in (True, False))

    def runs_out(operator: Operator) -> bool:
        undone = operator.pre & ~(operator.keep | operator.gain | regained)
        for fact, amount in operator.adds:
            undone &= ~fact.mask
            if _is_stopped(operator, fact, amount) and (fact, amount < 0) not in refilled:
                return True
        return bool(undone)

    return [operator for operator in operators if not runs_out(operator)]


def _is_stopped(operator: Operator, fact: Fact, amount: float) -> bool:
    """Whether the operator's own precondition keeps it from counting on for ever."""
    return bool(amount) and any(
        test.allowed is not None or math.isfinite(test.high if amount > 0 else test.low)
        for test, bit in fact.tests.items()
        if bit & operator.pre
    )


def fails_with_plenty(space: Space, endless: set[Fact]) -> Generator[None, None, bool]:
    """Search with every test on `endless` facts and every check in code taken to pass.

    It pauses after each state. True is a proof that there is no plan, and False is no promise.
    """
    domain = space.domain
    plenty = sum(fact.mask for fact in endless)
    counted = {fact for operator in domain.operators for fact, _ in operator.adds} - endless
    start = (space.start & (1 << domain.width) - 1 | plenty, space.row_of(space.start))
    seen, waiting = {start}, [start]
    max_seen = MAX_PROOF_BYTES // (200 + domain.width // 7 + 8 * len(domain.slotted))
    while waiting:
        bits, row = waiting.pop()
        if bits & domain.goal == domain.goal:
            return False
        for operator in space.applicable(bits):
            after, values = bits & operator.keep | operator.gain | plenty, list(row)
            for fact, value in operator.assigns:
                if fact in counted:
                    values[fact.slot] = value
            for fact, amount in operator.adds:
                if fact in counted:
                    value = values[fact.slot] = fact.clamp(tidy(row[fact.slot] + amount))
                    after |= fact.bits_for[value]
            if (state := (after, tuple(values))) not in seen:
                if len(seen) >= max_seen:
                    return False
                seen.add(state)
                waiting.append(state)
        yield
    return True
