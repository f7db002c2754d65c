"""Shortening a plan's walks, by the local searches for a travelling salesman.

These are 2-opt, or-opt, and ruin and recreate (Schrimpf and others, 2000), which also swaps
targets. A move is chosen by the walks alone, and kept only if the plan then works and costs less.
"""

import math
from collections.abc import Hashable, Iterator
from random import Random

from goap.model.places import AT
from goap.planners.anytime.task import ROUNDING, Node, SearchTask, Working

Stop = tuple[int, ...]
"""An operator that has a target, and those that follow it with none."""

# Set by hand: see `benchmarks.anytime`, visit and gather.
LONGEST_MOVED = 3
MOST_RUINED = 12
PATIENCE = 60  # rounds in a row that may fail, for each stop
SLACK = 1.0  # how much dearer than the best a tour may be and still be built on, in mean steps


class TourSearch:
    def __init__(self, task: SearchTask, end: Node, dice: Random) -> None:
        self._task, self._dice = task, dice
        self._seconds, self._places = task.walks.seconds, task.walks.places
        self._alike: dict[Hashable, list[int]] = {}
        for index in self._places:
            self._alike.setdefault(self._purpose(index), []).append(index)
        self._adopt(end)

    def run(self) -> Working[None]:
        """Offer better and better plans, until none has come for a while."""
        if not self._stops:
            return
        task, failures = self._task, 0
        yield from task.walks.measure()
        yield from self._descend()
        least = self._end.cost
        choices = sum(map(len, self._alike.values()))
        while self._stops and failures < min(PATIENCE, choices) * len(self._stops):
            failures += 1
            limit = least + SLACK * (least - self._start.cost) / len(self._stops)
            yield 20 + 2 * len(self._stops)
            stops = yield from self._recreated()
            if stops is None or stops == self._stops:
                continue
            change = self._length(stops) - self._length(self._stops)
            is_taken = self._end.cost + change < limit and (yield from self._try(stops, limit))
            if is_taken and self._end.cost < least - ROUNDING:
                yield from self._descend()
                least, failures = self._end.cost, 0

    def _purpose(self, index: int) -> Hashable:
        """The same for operators that do the same at different targets."""
        operator = self._task.operators[index]
        return operator.gain & ~self._task.space.domain.facts[AT].mask, operator.adds

    def _adopt(self, end: Node) -> None:
        self._end, self._start = end, self._task.root
        self._stops: list[Stop] = []
        self._nodes = end.lineage()
        for node in self._nodes[1:]:
            if node.operator in self._places:
                self._stops.append((node.operator,))
            elif self._stops:
                self._stops[-1] += (node.operator,)
            else:
                self._start = node
        self._task.offer(end)

    def _try(self, stops: list[Stop], limit: float) -> Working[bool]:
        same = next((n for n, old in enumerate(self._stops) if old != stops[n]), len(stops))
        left = sum(map(len, self._stops[same:]))
        path = [index for stop in stops[same:] for index in stop]
        end = yield from self._task.follow(self._nodes[-1 - left], path, limit)
        if end is not None:
            self._adopt(end)
        return end is not None

    def _origins(self, stops: list[Stop]) -> list[list[float]]:
        """The walks from the place before each stop, and from the last."""
        home = self._seconds[self._task.walks.place_in(self._start.state)]
        return [home, *(self._seconds[self._places[stop[0]]] for stop in stops)]

    def _length(self, stops: list[Stop]) -> float:
        operators = self._task.operators
        return sum(
            seconds[stop[0]] + operators[stop[0]].least_cost
            for seconds, stop in zip(self._origins(stops), stops, strict=False)
        )

    def _descend(self) -> Working[None]:
        """Make moves from each position in turn, until a whole round has none that helps."""
        position = unchanged = 0
        while unchanged < len(self._stops):
            yield 10 + 3 * len(self._stops)
            for stops in self._moves(position % len(self._stops)):
                if (yield from self._try(stops, self._end.cost)):
                    unchanged = 0
                    break
            else:
                position, unchanged = position + 1, unchanged + 1

    def _moves(self, first: int) -> Iterator[list[Stop]]:
        """The tours that reverse or move the stops from `first` on, and look shorter for it."""
        stops, origins = self._stops, self._origins(self._stops)
        heads = [*(stop[0] for stop in stops), -1]  # the walk to -1, the end, takes no time
        legs = [seconds[head] for seconds, head in zip(origins, heads, strict=True)]
        for end in range(first + 2, len(stops) + 1):
            joins = origins[first][heads[end - 1]] + origins[first + 1][heads[end]]
            if joins < legs[first] + legs[end] - ROUNDING:
                yield stops[:first] + stops[first:end][::-1] + stops[end:]
        for end in range(first + 1, min(first + LONGEST_MOVED, len(stops)) + 1):
            saved = legs[first] + legs[end] - origins[first][heads[end]]
            for to in (*range(first), *range(end + 1, len(heads))):
                if (
                    origins[to][heads[first]] + origins[end][heads[to]] - legs[to]
                    < saved - ROUNDING
                ):
                    rest, at = stops[:first] + stops[end:], to if to < first else to - end + first
                    yield rest[:at] + stops[first:end] + rest[at:]

    def _recreated(self) -> Working[list[Stop] | None]:
        """Take out some stops, and put each back, or one like it, where it adds the least."""
        dice, stops, tables = self._dice, self._stops, self._task.tables
        count = dice.randint(1, min(MOST_RUINED, len(stops)))
        centre = dice.randrange(len(stops))
        seconds = self._origins(stops)[centre + 1]
        order = list(range(len(stops)))
        if dice.random() < 0.5:  # neighbours on the ground, or else in the tour
            order.sort(key=lambda position: seconds[stops[position][0]])
        else:
            order.sort(key=lambda position: abs(position - centre))
        removed = [stops[position] for position in order[:count]]
        stops = [stops[position] for position in sorted(order[count:])]
        dice.shuffle(removed)
        is_forced = dice.random() < 0.5  # a target taken by chance may lead to a better cluster
        for head, *rest in removed:
            spent = {stop[0] for stop in stops if tables.is_single_use[stop[0]]}
            choices = [each for each in self._alike[self._purpose(head)] if each not in spent]
            if is_forced and choices:
                choices, is_forced = [dice.choice(choices)], False
            found = yield from self._cheapest_insertion(stops, choices)
            if found is None:
                return None
            stops.insert(found[0], (found[1], *rest))
        return stops

    def _cheapest_insertion(
        self, stops: list[Stop], choices: list[int]
    ) -> Working[tuple[int, int] | None]:
        """The position and the operator."""
        origins, heads = self._origins(stops), [*(stop[0] for stop in stops), -1]
        legs = [(seconds, to, seconds[to]) for seconds, to in zip(origins, heads, strict=True)]
        best, least = None, math.inf
        for count, index in enumerate(choices):
            if count % (batch := 1 + 500 // len(legs)) == 0:
                yield 10 + len(legs) * (2 + min(batch, len(choices))) / 5
            onward = self._seconds[self._places[index]]
            added = [seconds[index] + onward[to] - leg for seconds, to, leg in legs]
            if (cost := min(added) + self._task.operators[index].least_cost) < least:
                best, least = (added.index(min(added)), index), cost
        return best
