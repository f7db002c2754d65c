"""The cost of the resources still to be produced, found by working back through the recipes.

Ours, with no paper. It is the bill-of-materials calculation of production planning, with each
operator's cost and inputs partitioned among its products so that nothing is counted twice.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import Domain
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.compile.resources import Resource
from goap.planners.budget import Meter
from goap.planners.pausing import BuiltInSteps, Pausable, mapped

NEARLY_ALL = 1 - 1e-12  # keeps floating-point error from being rounded up to one more batch


class Item(NamedTuple):
    """A resource or a condition, and the least that producing one more of it takes."""

    place: int  # the resource's index in the list of resources, or -1 for a condition
    bit: int  # the condition, or the bit that stands for having made some of the resource
    batch: int  # what is made comes in multiples of this, which is 0 if nothing makes any
    unit_cost: float
    uses: tuple[tuple[int, float], ...]  # the resources used up for each one made
    peaks: tuple[tuple[int, float], ...]  # the levels that resources must reach before any is made
    pre: int


class ResourceCost(BuiltInSteps[Domain, list[Resource]]):
    """The operator costs that it leaves `unspent` are free for another heuristic to use."""

    def _build(self, domain: Domain, resources: list[Resource]) -> Pausable[None]:
        self._domain, self._resources = domain, resources
        self.unspent = [operator.least_cost for operator in domain.operators]
        self._unused: list[dict[int, float]] = [
            {index: -gain for index, gain in resource.gains.items() if gain < 0}
            for resource in resources
        ]
        self._at_goal = [resource.needed_for(domain.goal) for resource in resources]
        self._readings = [
            (resource.fact.slot, Memo(partial(_reading, resource, at_goal)))
            for resource, at_goal in zip(resources, self._at_goal, strict=True)
        ]
        self._places = {1 << domain.width + n: n for n in range(len(resources))}
        self._producers: dict[int, dict[int, int]] = {
            bit: {index: gain for index, gain in resources[n].gains.items() if gain > 0}
            for bit, n in self._places.items()
        }
        achievers = yield from domain.achievers_in_steps(Meter())
        for position in bit_positions(domain.boolean_conditions()):
            self._producers[1 << position] = dict.fromkeys(achievers[position], 1)
        order = yield from self._products_first()
        self._items = _leading_to_resources(
            (yield from mapped(self._item, order, 8 + len(resources)))
        )
        self.work = len(self._items) / 2
        """That of one call of `total`."""
        self.conditions_read = sum(item.bit for item in self._items if item.place < 0)

    def total(self, bits: int, row: Sequence[Any]) -> tuple[float, int]:
        """The cost of production, and a mask of the resources and conditions still lacking."""
        used: list[float] = [0] * len(self._resources)
        peak = self._at_goal.copy()
        needed, lacking = self._domain.goal, 0
        cost: float = 0
        for place, bit, batch, unit_cost, uses, peaks, pre in self._items:
            if place < 0:
                if not bit & needed & ~bits:
                    continue
                amount = 1
            else:
                slot, readings = self._readings[place]
                level, spare, failing = readings[row[slot]]
                short = used[place] * NEARLY_ALL - spare
                if peak[place] - level > short:
                    short = peak[place] - level
                if short <= 0:
                    continue
                if not batch:
                    return math.inf, 0
                amount = math.ceil(short / batch) * batch
                cost += amount * unit_cost
                lacking |= bit | failing
            needed |= pre
            for other, each in uses:
                used[other] += amount * each
            for other, height in peaks:
                if height > peak[other]:
                    peak[other] = height
        return cost, lacking

    def _products_first(self) -> Pausable[list[int]]:
        """The items that the goal leads back to, each before its ingredients but for cycles."""
        order: list[int] = []
        seen = set()
        path = [(0, iter(self._asked_for(self._domain.goal)))]
        while path:
            bit = next((bit for bit in path[-1][1] if bit not in seen), None)
            if bit is None:
                order.append(path.pop()[0])
                continue
            seen.add(bit)
            path.append((bit, iter(self._ingredients(bit))))
            yield 5 + 2 * len(self._resources)
        return order[-2::-1]

    def _asked_for(self, conditions: int) -> list[int]:
        asked = [1 << n for n in bit_positions(conditions) if 1 << n in self._producers]
        for bit, place in self._places.items():
            if self._resources[place].needed_for(conditions) > -math.inf:
                asked.append(bit)
        return asked

    def _ingredients(self, bit: int) -> list[int]:
        operators = [self._domain.operators[index] for index in self._producers[bit]]
        shared = self._domain.shared_preconditions(self._producers[bit])
        for resource in self._resources:
            if operators and all(op.pre & resource.fact.mask for op in operators):
                shared |= operators[0].pre & resource.fact.mask
        return self._asked_for(shared)

    def _item(self, bit: int) -> Item:
        producers, place = self._producers[bit], self._places.get(bit, -1)
        if not producers:
            return Item(place, bit, 0, 0, (), (), 0)
        operators = [self._domain.operators[index] for index in producers]
        uses, peaks = [], []
        for other, resource in enumerate(self._resources):
            unused = self._unused[other]
            if producers.keys() <= unused.keys() and (each := _take_share(unused, producers)):
                uses.append((other, each))
            if operators[0].pre & resource.fact.mask:
                peaks.append((other, min(resource.needed_for(op.pre) for op in operators)))
        unit_cost = 0 if place < 0 else _take_share(self.unspent, producers)
        batch = math.gcd(*producers.values())
        pre = self._domain.shared_preconditions(producers)
        return Item(place, bit, batch, unit_cost, tuple(uses), tuple(peaks), pre)


def _leading_to_resources(items: list[Item]) -> list[Item]:
    """Leave out the conditions that lead back to no resource, such as being in some place."""
    kept = 0
    for item in reversed(items):
        if item.place >= 0 or item.uses or item.peaks or item.pre & kept:
            kept |= item.bit
    return [item for item in items if item.bit & kept]


def _take_share(left: list[float] | dict[int, float], producers: dict[int, int]) -> float:
    """The most that every producer can be charged for each unit. It is subtracted from `left`."""
    each = min(left[index] / gain for index, gain in producers.items())
    for index, gain in producers.items():
        rest = left[index] - each * gain
        left[index] = rest if rest > left[index] * (1 - NEARLY_ALL) else 0
    return each


def _reading(resource: Resource, at_goal: float, value: float) -> tuple[int, float, int]:
    """The level, how much of it a plan may use up, and the conditions that it is too low for."""
    level = resource.level(value)
    failing = sum(bit for bit, least in resource.least.items() if level < least)
    return level, level - max(at_goal, min(level, resource.floor)), failing
