"""Resources: numbers that only adding and subtracting change, in whole steps from the start."""

import math
from fractions import Fraction

from goap.model import State
from goap.model.conditions import Condition
from goap.model.values import DECIMALS, as_fraction
from goap.planners.astar.compile.domain import NO_LIMITS, Domain, Fact
from goap.planners.pausing import Pausable, finish

MAX_DIGITS = 14
"""Sums are rounded to 15 digits. One is left spare, for values past the last threshold."""


class Resource:
    """A number in one direction: with a `sign` of -1, a fall counts as a gain.

    Its level is 0 at the start and always whole. Operators go by their index in the domain.
    """

    def __init__(
        self, domain: Domain, fact: Fact, adds: dict[int, float], sign: int, start: float
    ) -> None:
        self.fact, self._sign, self._start = fact, sign, as_fraction(start)
        amounts = {index: as_fraction(amount) for index, amount in adds.items()}
        limits = fact.limits or NO_LIMITS
        gaps = [as_fraction(end) - self._start for end in limits if math.isfinite(end)]
        self._step = _common_step([*amounts.values(), *gaps])
        self.gains = {index: int(sign * amount / self._step) for index, amount in amounts.items()}
        self.least = {bit: self._least_level(c) for c, bit in fact.conditions.items()}
        """For each condition, a level below which it fails."""
        uses = [(domain.operators[n].pre, gain) for n, gain in self.gains.items() if gain < 0]
        self.floor = min([self.needed_for(pre) + gain for pre, gain in uses], default=math.inf)
        """No use of the resource leaves it lower."""
        bound = limits[sign < 0]
        self.is_conserved = math.isinf(bound) or self.level(bound) <= min(self.floor, 0)
        """False if a bound may clamp a loss, so that an operator consumes less than it says."""

    def level(self, value: float) -> int:
        return math.ceil(self._steps_to(value))

    def needed_for(self, conditions: int) -> float:
        """The level below which one of `conditions` fails."""
        return max([low for bit, low in self.least.items() if bit & conditions], default=-math.inf)

    def _steps_to(self, value: float) -> Fraction:
        return self._sign * (as_fraction(value) - self._start) / self._step

    def _least_level(self, condition: Condition) -> float:
        if condition.allowed is not None:
            numbers = [value for value in condition.allowed if isinstance(value, int | float)]
            return min(map(self.level, numbers), default=-math.inf)
        end = condition.low if self._sign > 0 else condition.high
        if math.isinf(end):
            return -math.inf
        return math.floor(self._steps_to(end)) + 1 if end in condition.excluded else self.level(end)


def resources_of(domain: Domain, start: State) -> list[Resource]:
    """The resources of which some condition requires a least level."""
    return finish(resources_in_steps(domain, start))


def resources_in_steps(domain: Domain, start: State) -> Pausable[list[Resource]]:
    counted: dict[Fact, dict[int, float]] = {}
    others = set(domain.needs)
    for index, operator in enumerate(domain.operators):
        for fact, amount in operator.adds:
            counted.setdefault(fact, {})[index] = amount
        others.update(fact for fact, _ in (*operator.assigns, *operator.computes))
    resources = []
    for fact, adds in counted.items():
        if fact not in others and _adds_up_exactly(fact, adds, start[fact.name]):
            for sign in (1, -1):
                resources.append(Resource(domain, fact, adds, sign, start[fact.name]))
                yield 30 + 10 * (len(adds) + len(fact.conditions))
    return [s for s in resources if s.is_conserved and s.needed_for(s.fact.mask) > -math.inf]


def _adds_up_exactly(fact: Fact, adds: dict[int, float], start: float) -> bool:
    """False if the number is too large to keep its decimals, as rounding may then add to it."""
    terms = {*adds.values(), start}
    largest = max(map(abs, [*terms, *fact.thresholds()]))
    terms.update(end for end in fact.limits or () if math.isfinite(end))
    decimals = sum(any(round(term, n) != term for term in terms) for n in range(DECIMALS))
    return bool(largest < 10 ** (MAX_DIGITS - decimals))


def _common_step(amounts: list[Fraction]) -> Fraction:
    scale = math.lcm(*[amount.denominator for amount in amounts])
    return Fraction(math.gcd(*[int(amount * scale) for amount in amounts]) or 1, scale)
