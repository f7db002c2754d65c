"""What the relaxed plans need to know of a domain's operators, each by its index."""

import math
from typing import NamedTuple

from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import Domain, Fact
from goap.planners.pausing import BuiltInSteps, Pausable, Tally

Direction = tuple[int, int]
"""A number's slot, with 1 for raising it or -1 for lowering it."""

PRICING_PASSES = 12  # recipes deeper than this may be priced too high; a plain choice
_STRICTLY = 1e-6


class Threshold(NamedTuple):
    """A condition on a number that actions add to, as the interval in which it holds."""

    slot: int
    low: float
    high: float


class OperatorTables(BuiltInSteps[Domain]):
    def _build(self, domain: Domain) -> Pausable[None]:
        self.domain = domain
        self.index_of: dict[int, int] = {}
        """By the number of the action."""
        self.preconditions: list[list[int]] = []
        self.amounts: list[dict[int, float]] = []
        """What each operator adds, by slot."""
        self.is_single_use: list[bool] = []
        """Whether it undoes a precondition of its own, as picking a berry does."""
        self.producers: dict[Direction, list[int]] = {}
        self.inputs: list[list[tuple[Direction, float]]] = []
        """What each operator both needs and uses up, and how much of it."""
        self.thresholds: dict[int, Threshold] = {}
        """By the condition's bit."""
        self.has_equal_costs = len({each.least_cost for each in domain.operators}) == 1
        self.has_equal_costs &= not domain.walks
        self.running_costs: list[float] = []
        """Each operator's cost with that of its inputs, as if all tools were at hand."""
        yield from self._read_operators()
        yield from self._price()

    def _read_operators(self) -> Pausable[None]:
        operators, tally = self.domain.operators, Tally()
        for fact in dict.fromkeys(fact for operator in operators for fact, _ in operator.adds):
            self._note_thresholds(fact)
            yield len(fact.conditions)
        numeric = sum(1 << bit for bit in self.thresholds)
        for index, operator in enumerate(operators):
            self.index_of[operator.number] = index
            amounts = {fact.slot: amount for fact, amount in operator.adds if amount}
            self.amounts.append(amounts)
            for slot, amount in amounts.items():
                self.producers.setdefault((slot, 1 if amount > 0 else -1), []).append(index)
            undone = operator.pre & ~operator.keep & ~operator.gain
            self.is_single_use.append(bool(undone & ~numeric))
            # Tools come first, then what is used up, and last such conditions as where to be.
            inputs = undone & numeric
            groups = operator.pre & numeric & ~inputs, inputs, operator.pre & ~numeric
            self.preconditions.append([bit for group in groups for bit in bit_positions(group)])
            self.inputs.append(self._inputs(inputs, amounts) if inputs else [])
            if tally.add(3 + operator.pre.bit_count() / 2):
                yield tally.take()

    def _note_thresholds(self, fact: Fact) -> None:
        for condition, mask in fact.conditions.items():
            low, high = condition.low, condition.high
            if condition.allowed:
                numbers = [n for n in condition.allowed if isinstance(n, int | float)]
                low, high = min(numbers, default=low), max(numbers, default=high)
            low += _STRICTLY * (low in condition.excluded)
            high -= _STRICTLY * (high in condition.excluded)
            if low > -math.inf or high < math.inf:
                self.thresholds[mask.bit_length() - 1] = Threshold(fact.slot, low, high)

    def _inputs(self, conditions: int, amounts: dict[int, float]) -> list[tuple[Direction, float]]:
        inputs = []
        for bit in bit_positions(conditions):
            slot, low, high = self.thresholds[bit]
            amount = amounts.get(slot, 0)
            if (amount < 0 and low > -math.inf) or (amount > 0 and high < math.inf):
                inputs.append(((slot, 1 if amount < 0 else -1), abs(amount)))
        return inputs

    def _price(self) -> Pausable[None]:
        """Bellman-Ford over the recipes. What nothing makes is taken from stock, for nothing."""
        operators = self.domain.operators
        costs = self.running_costs = [operator.least_cost for operator in operators]
        prices: dict[Direction, float] = {}
        for _ in range(PRICING_PASSES):
            before = dict(prices)
            for direction, producers in self.producers.items():
                for index in producers:
                    inputs = sum(prices.get(each, 0) * used for each, used in self.inputs[index])
                    costs[index] = operators[index].least_cost + inputs
                prices[direction] = min(
                    costs[index] / abs(self.amounts[index][direction[0]]) for index in producers
                )
                yield 2 * len(producers)
            if prices == before:
                return
