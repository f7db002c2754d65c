"""Unsolvability by projection (Bäckström, Jonsson and Ståhlberg, 2013).

Leaving out the unbounded facts leaves finitely many states. If none meets the goal, no plan does.
"""

from __future__ import annotations

import math
from collections.abc import Generator

from goap.model.values import tidy
from goap.planners.astar.compile.domain import NO_LIMITS, Domain, Fact, Operator
from goap.planners.astar.state_space import StateSpace
from goap.planners.large_tables import LARGE, sharded
from goap.planners.pausing import Pausable, Tally

MAX_PROOF_BYTES = 100_000_000  # a limit, checked by `benchmarks.memory`


def unbounded_facts(domain: Domain) -> Pausable[set[Fact]]:
    """The facts that may take ever new values. One too many only weakens the proof."""
    repeating = domain.operators
    while len(fewer := _not_running_out(repeating)) < len(repeating):
        yield 4 * len(repeating)
        repeating = fewer
    unbounded = set(domain.needs)
    unbounded.update(fact for operator in domain.operators for fact, _ in operator.computes)
    for operator in repeating:
        for fact, amount in operator.adds:
            has_no_limit = math.isinf((fact.limits or NO_LIMITS)[amount > 0])
            if amount and has_no_limit and not _is_stopped(operator, fact, amount):
                unbounded.add(fact)
    return unbounded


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
        condition.allowed is not None
        or math.isfinite(condition.high if amount > 0 else condition.low)
        for condition, bit in fact.conditions.items()
        if bit & operator.pre
    )


def is_unsolvable_without(
    space: StateSpace, unbounded: set[Fact]
) -> Generator[float | None, None, bool]:
    """Search with checks and conditions on `unbounded` taken to pass. Yields None at each state."""
    domain = space.domain
    assumed = sum(fact.mask for fact in unbounded)
    counted = {fact for operator in domain.operators for fact, _ in operator.adds} - unbounded
    start = (space.start & (1 << domain.width) - 1 | assumed, space.row_of(space.start))
    seen, waiting, count = {start: 0}, [start], 1
    space.held += seen, waiting
    max_seen = MAX_PROOF_BYTES // (200 + domain.width // 7 + 8 * len(domain.slotted))
    tally = Tally()
    while waiting:
        bits, row = waiting.pop()
        if bits & domain.goal == domain.goal:
            return False
        for operator in space.applicable(bits):
            after, values = bits & operator.keep | operator.gain | assumed, list(row)
            for fact, value in operator.assigns:
                if fact in counted:
                    values[fact.slot] = value
            for fact, amount in operator.adds:
                if fact in counted:
                    value = values[fact.slot] = fact.clamp(tidy(row[fact.slot] + amount))
                    after |= fact.bits_for[value]
            if seen.setdefault(state := (after, tuple(values)), count) == count:
                if count >= max_seen:
                    return False
                count += 1
                waiting.append(state)
                if count == LARGE:
                    seen = yield from sharded(seen, space.held)
            if tally.add(space.work_per_move):
                yield tally.take()
        yield None
    return True
