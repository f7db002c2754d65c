"""The backward half of FF: a plan for the problem in which no condition is undone.

Numbers are kept account of, so an operator is repeated until there is enough, as in Metric-FF
(Hoffmann, 2003). Unlike there, what a step uses up must be made again.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from goap.model.values import Value
from goap.planners.anytime.operators import Direction, OperatorTables
from goap.planners.anytime.supporters import Supporters
from goap.planners.anytime.walks import Walks
from goap.planners.astar.compile.bitsets import bit_positions
from goap.planners.astar.compile.domain import Row
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.pausing import Pausable, Tally

Recipes = Mapping[Direction, int]
"""The producer to favour for each number."""

MAX_REPEATS = 1e9  # keeps an absurd gap finite
EXTRA_USES = 500  # beyond one for each operator, so that tangled recipes end; a plain choice
PER_CHOICE = 120  # producers for each more that a ranking gives: see `benchmarks.anytime`, gather
_ROUNDING = 1e-9


class Use(NamedTuple):
    operator: int
    times: int


class _Subgoal(NamedTuple):
    bit: int
    change: float  # what each repeat of the step that needs this adds to its number
    times: int
    tools: int  # the conditions that this serves, which nothing on the way to it may need
    active: int  # the operators that wait for this as an input


class RelaxedPlan:
    """`uses` is in an order that meets each precondition before it is needed."""

    def __init__(
        self,
        tables: OperatorTables,
        relaxation: DeleteRelaxation,
        supporters: Supporters,
        walks: Walks,
        recipes: Recipes,
        start: tuple[int, Row, Value],
    ) -> None:
        self._tables, self._relaxation, self._supporters = tables, relaxation, supporters
        self._walks, self._recipes = walks, recipes
        self._bits, row, self._place = start
        self._start_place, self._met, self._stock = self._place, self._bits, list(row)
        self._usable_without = {0: supporters.usable}
        self._used = 0
        self._agenda: list[Use | _Subgoal] = []
        self.uses: list[Use] = []
        self._tally = Tally()

    def reach(self, goal: int) -> Pausable[None]:
        self._agenda += [_Subgoal(bit, 0, 1, 0, 0) for bit in bit_positions(goal)][::-1]
        yield from self._follow_agenda()

    def relieve(self, direction: Direction, level: float) -> Pausable[None]:
        """Plan one step that makes a need better than `level`, with what that step needs."""
        slot, sign = direction
        reliefs = [
            index
            for index in bit_positions(self._supporters.usable)
            if sign * self._tables.amounts[index].get(slot, 0) > 0
            or any(
                fact.slot == slot and sign * (value - level) > 0
                for fact, value in self._tables.domain.operators[index].assigns
            )
        ]
        if reliefs:
            favoured = self._recipes.get(direction)
            chosen = favoured if favoured in reliefs else min(reliefs, key=self._cost_of_one)
            self._schedule(chosen, 1, 0, 0)
            yield from self._follow_agenda()

    @property
    def length(self) -> int:
        return sum([times for _, times in self.uses])

    def cost(self) -> Pausable[float]:
        """With the walks of a tour that always goes on to the nearest target."""
        operators, places = self._tables.domain.operators, self._walks.places
        cost = sum([operators[index].least_cost * times for index, times in self.uses])
        left, at = [index for index, _ in self.uses if index in places], self._start_place
        while left:
            seconds = self._walks.seconds[at]
            left.remove(nearest := min(left, key=seconds.__getitem__))
            if seconds[nearest] < math.inf:
                cost += seconds[nearest]
            at = places[nearest]
            yield 2 + len(left) / 4
        return cost

    def _follow_agenda(self) -> Pausable[None]:
        agenda, thresholds = self._agenda, self._tables.thresholds
        most = len(self._tables.amounts) + EXTRA_USES
        while agenda and len(self.uses) < most:
            item = agenda.pop()
            if self._tally.add(4):
                yield self._tally.take()
            if isinstance(item, Use):
                self._apply(item)
            elif item.bit not in thresholds or not self._fill(item):
                self._support(item)
        yield self._tally.take()

    def _support(self, subgoal: _Subgoal) -> None:
        mask = 1 << subgoal.bit
        if not self._met & mask:
            self._met |= mask
            if (index := self._supporters.supporter(subgoal.bit)) is not None:
                self._schedule(index, 1, subgoal.tools | mask, 0)

    def _fill(self, subgoal: _Subgoal) -> bool:
        """Take a number from stock, or else schedule making it. False if nothing can make it."""
        bit, change, times, tools, active = subgoal
        slot, low, high = self._tables.thresholds[bit]
        first = self._stock[slot]
        last = first + change * (times - 1)
        short, over = low - min(first, last), max(first, last) - high
        if max(short, over) <= _ROUNDING:
            self._stock[slot] += change * times
            return True
        direction, gap = ((slot, 1), short) if short > over else ((slot, -1), over)
        if not change and not self._bits >> bit & 1 and not tools >> bit & 1:
            tools, active = tools | 1 << bit, 0
        if not (uses := self._producers(direction, gap, tools, active)):
            return False
        if high - low == math.inf:  # in a narrow interval, making more might overshoot for ever
            self._agenda.append(subgoal)
        for use in reversed(uses):
            self._schedule(*use, tools, active | 1 << use.operator)
        return True

    def _producers(self, direction: Direction, gap: float, tools: int, active: int) -> list[Use]:
        """The one that closes the gap for the least a unit, unless another is favoured.

        Where many can each be used only once, a few of the best, which spares ranking them again.
        """
        tables, seconds = self._tables, self._walks.seconds[self._place]
        producers = tables.producers.get(direction, ())
        usable = self._usable(tools if len(producers) > 1 else 0) & ~active
        favoured, ranked = self._recipes.get(direction), []
        self._tally.add(2 * len(producers))
        for index in producers:
            if not usable >> index & 1:
                continue
            amount = abs(tables.amounts[index][direction[0]])
            times = max(1, math.ceil(min(MAX_REPEATS, gap / amount) - _ROUNDING))
            is_spent = tables.is_single_use[index] and bool(self._used >> index & 1)
            if tables.is_single_use[index] and not is_spent:
                times = 1
            for source, used in tables.inputs[index]:
                if source[1] > 0 and source not in tables.producers:
                    times = min(times, int(min(MAX_REPEATS, self._stock[source[0]] / used)))
            if times > 0:
                cost = self._supporters.setup_cost(index) + seconds[index]
                cost += times * tables.running_costs[index]
                rate = cost / min(gap, times * amount)
                ranked.append((is_spent, index != favoured, rate, index, times, amount))
        uses: list[Use] = []
        for is_spent, _, _, index, times, amount in sorted(ranked)[: 1 + len(ranked) // PER_CHOICE]:
            is_single = tables.is_single_use[index] and not is_spent and not tables.inputs[index]
            if is_single or not uses:
                uses.append(Use(index, times))
            gap -= amount
            if not is_single or gap <= _ROUNDING:
                break
        return uses

    def _usable(self, tools: int) -> int:
        """The operators that can be reached without any of `tools`."""
        if tools not in self._usable_without:
            bits, usable = self._bits, 0
            while fresh := self._relaxation.allowed(bits) & ~usable:
                usable |= fresh
                bits |= self._relaxation.gains(fresh) & ~tools
                self._tally.add(self._relaxation.work_per_pass)
            self._usable_without[tools] = usable
        return self._usable_without[tools]

    def _cost_of_one(self, index: int) -> float:
        setup = self._supporters.setup_cost(index) + self._walks.seconds[self._place][index]
        return setup + self._tables.running_costs[index]

    def _schedule(self, index: int, times: int, tools: int, active: int) -> None:
        """Put an operator on the agenda, behind its preconditions."""
        tables, agenda = self._tables, self._agenda
        agenda.append(Use(index, times))
        self._used |= 1 << index
        used_up = {slot: -sign * amount for (slot, sign), amount in tables.inputs[index]}
        for bit in reversed(tables.preconditions[index]):
            if bit in tables.thresholds:
                change = used_up.get(tables.thresholds[bit].slot, 0)
                agenda.append(_Subgoal(bit, change, times, tools, active))
            elif not self._met >> bit & 1:
                agenda.append(_Subgoal(bit, 0, 1, tools, active))

    def _apply(self, use: Use) -> None:
        index, times = use
        tables = self._tables
        operator = tables.domain.operators[index]
        self.uses.append(use)
        self._met |= operator.gain
        self._place = self._walks.places.get(index, self._place)
        for fact, value in operator.assigns:
            self._stock[fact.slot] = value
        for slot, amount in tables.amounts[index].items():
            if all(slot != taken for (taken, _), _ in tables.inputs[index]):  # see `_fill`
                self._stock[slot] += amount * times
