"""The forward half of FF: which operator best makes each condition true, if nothing is undone."""

from bisect import bisect_left
from collections.abc import Sequence
from heapq import heappop, heappush

from goap.planners.anytime.operators import OperatorTables
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.pausing import BuiltInSteps, Pausable, Tally


class PlanningGraph(BuiltInSteps[...]):
    """The relaxed planning graph (Hoffmann and Nebel, 2001). Its supporters are the earliest."""

    def _build(
        self,
        tables: OperatorTables,
        relaxation: DeleteRelaxation,
        bits: int,
        walks: Sequence[float],
    ) -> Pausable[None]:
        self._operators, self._achievers = tables.domain.operators, relaxation.achievers
        self._bits, self._walks = bits, walks
        self._layers: list[int] = []  # the operators that are usable by each layer
        # A number may run out although its condition holds, so then every producer is wanted.
        wanted = -1 if tables.producers else tables.domain.goal
        usable, tally = 0, Tally()
        while wanted & ~bits and (fresh := relaxation.allowed(bits) & ~usable):
            usable |= fresh
            self._layers.append(usable)
            bits |= relaxation.gains(fresh)
            if tally.add(2 * relaxation.work_per_pass):
                yield tally.take()
        self.usable, self.reached = usable, bits
        yield tally.take()

    def supporter(self, bit: int) -> int | None:
        achievers = self._achievers[bit] & self.usable
        if achievers & achievers - 1:
            achievers &= self._layers[self._first_layer(achievers)]
        if achievers & achievers - 1:
            return min(bit_positions(achievers), key=self._difficulty)
        return achievers.bit_length() - 1 if achievers else None

    def setup_cost(self, index: int) -> float:
        """Roughly what it costs to meet the operator's preconditions."""
        return self._first_layer(1 << index) * self._operators[index].least_cost

    def _first_layer(self, operators: int) -> int:
        return bisect_left(self._layers, 1, key=operators.__and__)

    def _difficulty(self, index: int) -> tuple[int, float]:
        operator = self._operators[index]
        return (operator.pre & ~self._bits).bit_count(), operator.least_cost + self._walks[index]


class AdditiveCosts(BuiltInSteps[...]):
    """The additive heuristic's supporters (Keyder and Geffner, 2008), which are the cheapest."""

    def _build(
        self,
        tables: OperatorTables,
        relaxation: DeleteRelaxation,
        bits: int,
        walks: Sequence[float],
    ) -> Pausable[None]:
        operators, missing = tables.domain.operators, ~bits
        self._supporters: dict[int, int] = {}
        self._setup = setup = [0.0] * len(operators)
        queue: list[tuple[float, int]] = []
        self.usable = fresh = relaxation.allowed(bits)
        wanted = -1 if tables.producers else tables.domain.goal
        tally = Tally()
        while True:
            for index in bit_positions(fresh):
                heappush(queue, (setup[index] + operators[index].least_cost + walks[index], index))
            if not queue or not wanted & missing:
                break
            cost, index = heappop(queue)
            fresh = 0
            for bit in bit_positions(operators[index].may_gain & missing):
                self._supporters[bit] = index
                missing ^= 1 << bit
                tally.add(relaxation.needing[bit].bit_count())
                for waiting in bit_positions(relaxation.needing[bit]):
                    setup[waiting] += cost
                    if not operators[waiting].pre & missing:
                        fresh |= 1 << waiting
            self.usable |= fresh
            if tally.add(3):
                yield tally.take()
        self.reached = ~missing
        yield tally.take()

    def supporter(self, bit: int) -> int | None:
        return self._supporters.get(bit)

    def setup_cost(self, index: int) -> float:
        return self._setup[index]


Supporters = PlanningGraph | AdditiveCosts
