"""Compiling the relevant part of a problem into bit masks.

Each distinct test on a fact gets one bit, which is set while the test holds. For most facts the
bits say all that matters. A fact that is counted, walked from or read by a function also gets a
slot in a row of values. Nothing here depends on a start state, a position or a user's function.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from goap.model import Action
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign, Computed
from goap.model.places import AT
from goap.model.values import tidy
from goap.planners.astar.memo import Memo, size_for
from goap.planners.astar.relevance import (
    FEW_TESTS,
    Question,
    Relevance,
    helped_by_fall,
    helped_by_rise,
    takes_time,
)
from goap.planners.budget import Meter, Spent

Sums: TypeAlias = Memo[float, tuple[float, int]]

NO_SLOT = -1
NO_LIMITS = (-math.inf, math.inf)
BYTES_PER_OPERATOR = 2_000
"""Besides its masks, and with the action that it was made from."""


class Fact:
    """How one fact is held in a packed state."""

    __slots__ = ("bits_for", "falling", "limits", "mask", "name", "rising", "slot", "tests")

    def __init__(
        self, name: str, tests: Iterable[Condition], first_bit: int, memo_size: int
    ) -> None:
        self.name = name
        self.tests = {test: 1 << bit for bit, test in enumerate(tests, first_bit)}
        self.mask = sum(self.tests.values())
        self.bits_for: Memo[Any, int] = Memo(_tester(self.tests), memo_size)
        self.slot = NO_SLOT
        self.limits: tuple[float, float] | None = None
        # The tests that a rise, or a fall, can make true.
        self.rising = self.falling = 0
        for test, bit in self.tests.items():
            if test.kind is float:
                self.rising |= bit * helped_by_rise(test)
                self.falling |= bit * helped_by_fall(test)

    def clamp(self, value: Any) -> Any:
        limits = self.limits
        return value if limits is None else min(max(value, limits[0]), limits[1])

    def plus(self, amount: float, value: float) -> tuple[float, int]:
        """The value after adding `amount`, and its bits."""
        value = self.clamp(tidy(value + amount))
        return value, self.bits_for[value]

    def thresholds(self) -> list[Any]:
        """The numbers at which some test changes its answer."""
        return [
            number
            for test in self.tests
            for number in (*(test.allowed or ()), *test.excluded, test.low, test.high)
            if number not in NO_LIMITS
        ]


def _tester(tests: dict[Condition, int]) -> Callable[[Any], int]:
    """A function from a value to the bits of the tests that hold for it."""
    if len(tests) <= FEW_TESTS:
        return partial(_bits_holding, tests)
    open_ended = {test: bit for test, bit in tests.items() if test.allowed is None}
    naming: dict[Any, dict[Condition, int]] = {}
    for test, bit in tests.items():
        for value in test.allowed or ():
            naming.setdefault(value, {})[test] = bit
    return lambda value: (
        _bits_holding(open_ended, value) | _bits_holding(naming.get(value, {}), value)
    )


def _bits_holding(tests: dict[Condition, int], value: Any) -> int:
    return sum([bit for test, bit in tests.items() if test.holds(value)])


class Operator(NamedTuple):
    """An action, compiled. Its fixed effects turn `bits` into `bits & keep | gain`."""

    number: int
    """The action's place in `Problem.bound_actions`."""
    pre: int
    keep: int
    gain: int
    may_gain: int
    """Every test that this action could turn from false to true."""
    least_cost: float
    assigns: tuple[tuple[Fact, Any], ...]
    adds: tuple[tuple[Fact, float], ...]
    computes: tuple[tuple[Fact, Computed], ...]
    calls: bool
    """Whether a user's function has a say."""
    plain: bool
    """Whether `keep`, `gain` and `least_cost` are the whole story."""
    sums: tuple[tuple[int, Sums], ...] = ()
    """If counting is all that it does besides: each slot, and its new value and bits by the old."""


def shared_preconditions(operators: list[Operator]) -> int:
    shared = -1 if operators else 0
    for operator in operators:
        shared &= operator.pre
    return shared


class Domain:
    """The facts, operators and goal of one question. Raises `Spent` if they are too large."""

    def __init__(
        self, question: Question, max_bytes: float = math.inf, meter: Meter | None = None
    ) -> None:
        meter = meter or Meter()
        relevant = Relevance(question, meter)
        tests = sum(map(len, relevant.tests.values()))
        # Each test is held as a mask, and masks grow with the tests, so this grows as a square.
        self.bytes = tests * (4 * tests + len(relevant.kept)) // 15
        self.bytes += BYTES_PER_OPERATOR * len(relevant.kept)
        if self.bytes > max_bytes:
            raise Spent
        self._memo_size = size_for(len(relevant.tests) + len(relevant.kept), tests)
        self.walks = relevant.walks
        self.facts: dict[str, Fact] = {}
        self.width = 0
        for name in dict.fromkeys([*relevant.tests, *sorted(relevant.read), *[AT] * self.walks]):
            fact = Fact(name, relevant.tests.get(name, ()), self.width, self._memo_size)
            self.facts[name] = fact
            self.width += len(fact.tests)
        self.bits_for = [fact.bits_for for fact in self.facts.values()]
        self.needs = [self.facts[name] for name in question.needs if name in self.facts]
        self.lower_is_better = [
            need for need in self.needs if not need.rising and need.name not in relevant.read
        ]
        self.slotted: list[Fact] = []
        for fact in self.facts.values():
            self._lay_out(fact, relevant)
        self.goal = self._mask_of(question.goal)
        self._sums: dict[tuple[Fact, float, type], Sums] = {}
        self.operators: list[Operator] = []
        for number in sorted(relevant.kept):
            self.operators.append(operator := self._compile(number, question.actions[number]))
            bits = operator.pre.bit_length() + 3 * operator.keep.bit_length()
            self.bytes += bits // 7
            if self.bytes > max_bytes:
                raise Spent
            meter.spend(10 + operator.may_gain.bit_count())
        self.plain = all(operator.plain for operator in self.operators)

    def _lay_out(self, fact: Fact, relevant: Relevance) -> None:
        """Decide whether `fact` needs a slot, and what clamps it."""
        name, question = fact.name, relevant.question
        fact.limits = question.bounds.get(name)
        effects = [
            e for n, e in question.actions.lookup.writers.get(name, ()) if n in relevant.kept
        ]
        steps = [effect.amount for effect in effects if isinstance(effect, Add)]
        exact = name in relevant.read or (self.walks and name == AT)
        if name in question.needs or (exact and effects):
            self._give_slot(fact)
        elif steps:
            self._give_slot(fact)
            _stop_counting_past_tests(fact, steps)

    def _give_slot(self, fact: Fact) -> None:
        fact.slot = len(self.slotted)
        self.slotted.append(fact)

    def _mask_of(self, conditions: dict[str, Condition]) -> int:
        return sum([self.facts[name].tests[test] for name, test in conditions.items()])

    def _sums_of(self, fact: Fact, amount: float) -> Sums:
        key = fact, amount, type(amount)  # 1 equals 1.0, but their sums print differently
        if key not in self._sums:
            self._sums[key] = Memo(partial(fact.plus, amount), self._memo_size)
        return self._sums[key]

    def _compile(self, number: int, action: Action) -> Operator:
        touched = gain = may_gain = 0
        assigns, adds, computes = [], [], []
        for name, effect in action.effects.items():
            fact = self.facts.get(name)
            if fact is None:
                continue
            touched |= fact.mask
            if isinstance(effect, Assign):
                value = fact.clamp(effect.value)
                gain |= fact.bits_for[value]
                if fact.slot != NO_SLOT:
                    assigns.append((fact, value))
            elif isinstance(effect, Add):
                may_gain |= fact.rising if effect.amount > 0 else fact.falling
                adds.append((fact, effect.amount))
            else:
                may_gain |= fact.mask
                computes.append((fact, effect))
        timed = bool(self.needs) and takes_time(action)
        if timed:
            may_gain |= sum(need.rising for need in self.needs)
        pre = self._mask_of(action.pre)
        calls = bool(
            computes
            or action.when
            or callable(action.cost)
            or (timed and callable(action.duration))
        )
        # Adding to a need is more than counting, as the rule on needs has a say.
        only_counts = not (calls or timed or assigns or any(f in self.needs for f, _ in adds))
        return Operator(
            number,
            pre,
            ~touched,
            gain,
            (gain | may_gain) & ~pre,
            action.least_cost,
            tuple(assigns),
            tuple(adds),
            tuple(computes),
            calls,
            only_counts and not adds,
            tuple([(f.slot, self._sums_of(f, by)) for f, by in adds]) if only_counts else (),
        )


def _stop_counting_past_tests(fact: Fact, steps: list[float]) -> None:
    """Clamp a count that only goes one way, as all values past its last test are alike."""
    thresholds = fact.thresholds()
    if not thresholds or max(map(abs, thresholds)) > 1e12:  # where 1 more may be rounded away
        return
    low, high = fact.limits or NO_LIMITS
    if min(steps) >= 0:
        fact.limits = low, min(high, max(low, math.ceil(max(thresholds)) + 1))
    elif max(steps) <= 0:
        fact.limits = max(low, min(high, math.floor(min(thresholds)) - 1)), high
