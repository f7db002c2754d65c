"""The states of one search: a compiled domain, joined to a problem's start and functions."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial, reduce
from operator import getitem, or_
from typing import TypeVar

from goap.errors import GoapError
from goap.model import Action, Need, Point, Problem, State
from goap.model.doors import STANDS_AT
from goap.model.effects import Add, Assign, Computed, Outcome
from goap.model.places import AT
from goap.model.values import Value, tidy
from goap.planners.astar.compile.domain import NO_SLOT, Cases, Domain, Fact, Operator, Row
from goap.planners.astar.compile.memo import Memo
from goap.planners.astar.walks import OTHER_WALK, walks_are_straight
from goap.planners.budget import MAX_BYTES, BudgetExceeded
from goap.planners.large_tables import LARGE, Container, ShardedDict, free, sharded
from goap.planners.pausing import STRIDE, Pausable, batches

K = TypeVar("K")
V = TypeVar("V")

Move = tuple[int, float, int]
"""The number of an action, the cost of the step, and the state that it leads to."""

# Limits on the memos of one search, not measured.
WALKS_KEPT, COSTS_KEPT = 250_000, LARGE
MOVES_PER_DOOR_WALK = 200  # towards the limit on work, as it may search a grid; a plain choice
MAX_READS = 16  # a cost that reads more facts seldom sees the same values, and is not memoised


class StateSpace:
    """`Problem.successor`, on packed states.

    A state is one integer: the domain's bits, and above them the number of a row of values.
    """

    def __init__(
        self,
        domain: Domain,
        applicable: Callable[[int], Sequence[Operator]],
        problem: Problem,
        mind_needs: bool,
        max_bytes: int = MAX_BYTES,
    ) -> None:
        self.domain = domain
        self.problem = problem
        self.applicable = applicable
        self.mind_needs = mind_needs
        self._all_bits = (1 << domain.width) - 1
        state = problem.state
        self.start = sum(map(getitem, domain.bits_for, state.values_of(domain.facts)))
        first_row = tuple([state[fact.name] for fact in domain.slotted]) if domain.slotted else ()
        self._rows: list[Row] = [first_row]
        self._row_numbers = {self._rows[0]: 0}
        self._at = domain.facts[AT].slot if domain.walks else NO_SLOT
        self._walks: dict[Value, dict[int, float]] = {}  # by origin, and then by action
        self._walks_are_slow = domain.walks and not walks_are_straight(problem)
        if domain.walks:
            origins = 1 + WALKS_KEPT // len(domain.operators)
            self._walks = Memo(partial(_walks_from, problem), origins)
        self._door_walks: dict[tuple[Value, Value, int, int], tuple[float, Value]] | None = None
        if domain.walks and problem.doors is not None:
            self._stands_at = domain.facts[STANDS_AT].slot
            self._door_bits = reduce(or_, domain.doors.values(), 0)
            # The doors that do not matter stay as they are at the start.
            others = problem.doors_open_in(state) & ~sum(1 << door for door in domain.doors)
            walk = partial(_walk_among_doors, problem, domain.doors, others)
            self._door_walks = Memo(walk, 2 * LARGE)
        self._costs: dict[Row, float] = {}
        self._needs: list[tuple[Fact, Need]] = []
        if domain.needs:
            self._needs = [
                (domain.facts[n.fact], n) for n in problem.needs if n.fact in domain.facts
            ]
        self._max_bytes, self._room = max_bytes, max_bytes - domain.bytes
        self._least_row_bytes = 200 + 8 * len(domain.slotted)
        self._row_bytes = self._least_row_bytes + 32 * domain.most_changed
        # An upper estimate of a stored node's memory, checked by `benchmarks.memory`.
        row = 200 + 40 * len(domain.slotted) if domain.slotted else 0
        self._node_bytes = 400 + domain.width // 7 + row * (3 if domain.relief_is_better else 1)
        self.max_stored = self._room // self._node_bytes
        """The nodes that there is room for. Callers look at it between expansions."""
        self.moves_tried = 0
        self.work_per_move = 2 if domain.plain else 4 + len(domain.slotted) / 20
        """With that of estimating the state that it leads to, which a heuristic adds."""
        self.held: list[Container] = []
        """What searches have stored, for `free` to empty."""
        self._last_view = self._rows[0], state

    def unconstrained(self) -> "StateSpace":
        """A space of the same domain, with rows of its own, that ignores the rule on needs."""
        return StateSpace(self.domain, self.applicable, self.problem, False, self._max_bytes)

    def expansion(self, state: int) -> Iterable[tuple[list[Move], float]]:
        """`successors` in runs, each with the work to yield after it. A short one has none."""
        operators = self.applicable(state & self._all_bits)
        if self._walks_are_slow:
            return self._runs_between_walks(state, operators)
        if len(operators) * self.work_per_move <= STRIDE:
            return ((self.successors(state, operators), 0),)
        return self.in_runs(state, operators)

    def in_runs(
        self, state: int, operators: Sequence[Operator]
    ) -> Iterable[tuple[list[Move], float]]:
        """`expansion` by these operators, none of which has a walk yet to be measured."""
        if self.domain.slotted and len(operators) * self._least_row_bytes > self._room:
            raise BudgetExceeded  # at once, and not when the runs have filled the memory
        runs = batches(operators, self.work_per_move)
        return ((self.successors(state, run), work) for run, work in runs)

    def split_by_walks(self, state: int) -> tuple[list[Operator], list[Operator]]:
        """The operators that apply: those with no walk yet to be measured, and the others."""
        known = self._walks[self.row_of(state)[self._at]]
        actions = self.problem.bound_actions.lookup.actions
        ready: list[Operator] = []
        unmeasured: list[Operator] = []
        for each in self.applicable(state & self._all_bits):
            is_ready = each.plain or each.number in known or actions[each.number].target is None
            (ready if is_ready else unmeasured).append(each)
        return ready, unmeasured

    def least_walk(self, state: int, operator: Operator) -> float:
        """Seconds that the operator's walk cannot beat, found without measuring it."""
        problem = self.problem
        if problem.walk_seconds is not None:
            return 0
        action = problem.bound_actions.lookup.actions[operator.number]
        return problem.walk_time(self.row_of(state)[self._at], action, at_least=True)

    def extra_cost(self, state: int, operator: Operator) -> float:
        """How far the action's cost exceeds its least, if `reads` lets that be kept. Or else 0."""
        action = self.problem.bound_actions.lookup.actions[operator.number]
        if action.when or action.reads is None or len(action.reads) > MAX_READS:
            return 0
        try:
            cost = self._cost(operator.number, action, self._view(self.row_of(state)))
        except GoapError:  # the target may be cut off; if not, taking the step raises it again
            return 0
        return cost - operator.least_cost

    def state_after(self, state: int, operator: Operator) -> int | None:
        """Where the operator leads, if that has been seen and takes no function to tell."""
        if self._needs or operator.adds or operator.computes:
            return None
        values = list(self.row_of(state))
        for fact, value in operator.assigns:
            values[fact.slot] = value
        if (row_number := self._row_numbers.get(tuple(values))) is None:
            return None
        bits = state & self._all_bits & operator.keep | operator.gain
        return row_number << self.domain.width | bits

    def _runs_between_walks(
        self, state: int, operators: Sequence[Operator]
    ) -> Iterator[tuple[list[Move], float]]:
        """A run ends at each walk that has yet to be measured."""
        row, actions = self.row_of(state), self.problem.bound_actions.lookup.actions
        known: Collection[object] = self._walks[row[self._at]]
        among_doors = None
        if self._door_walks is not None:
            known = self._door_walks
            among_doors = row[self._at], row[self._stands_at], state & self._door_bits
        first, longest = 0, STRIDE / self.work_per_move
        for end, operator in enumerate(operators, 1):
            number = operator.number
            is_new = (
                not operator.plain
                and actions[number].target is not None
                and (number if among_doors is None else (*among_doors, number)) not in known
            )
            if is_new or end - first >= longest:
                yield self.successors(state, operators[first:end]), OTHER_WALK if is_new else STRIDE
                first = end
        yield self.successors(state, operators[first:]), 0

    def shard(self, table: dict[K, V]) -> Pausable[dict[K, V]]:
        """A stand-in for a search's table that has grown `LARGE`. The rows get one too."""
        key_size = 1 + len(self.domain.slotted) // 30
        self._row_numbers = yield from sharded(self._row_numbers, self.held, key_size)
        return (yield from sharded(table, self.held, key_size))

    def free(self) -> Pausable[None]:
        """Free all that was stored. The space cannot be used again."""
        self.held += self._rows, self._row_numbers, self._costs, self._door_walks or {}
        self.held = [each for each in self.held if not isinstance(each, ShardedDict)]
        self.held += self._walks.values()
        return free(self.held, 1 + len(self.domain.slotted) // 100)

    def successors(self, state: int, operators: Sequence[Operator] | None = None) -> list[Move]:
        """The moves by these operators, or by all that apply."""
        if not self.domain.plain:
            return self._successors(state, operators)
        if operators is None:
            operators = self.applicable(state)
        self.moves_tried += len(operators)
        return [
            (operator.number, operator.least_cost, state & operator.keep | operator.gain)
            for operator in operators
        ]

    def _successors(self, state: int, operators: Sequence[Operator] | None = None) -> list[Move]:
        bits = state & self._all_bits
        row = self._rows[state >> self.domain.width]
        start = view = self.problem.state
        moves: list[Move] = []
        if operators is None:
            operators = self.applicable(bits)
        self.moves_tried += len(operators)
        if (len(self._rows) + len(operators)) * self._row_bytes > self._room:
            raise BudgetExceeded  # where rows are long, a single expansion can fill the memory
        for operator in operators:
            if operator.plain:
                after = state & operator.keep | operator.gain
                moves.append((operator.number, operator.least_cost, after))
                continue
            if operator.sums:
                moves.append(self._take_adding(operator, bits, row))
                continue
            if operator.calls and view is start:
                view = self._view(row)
            move = self._take(operator, bits, row, view)
            if move is not None:
                moves.append(move)
        return moves

    def _take_adding(self, operator: Operator, bits: int, row: Row) -> Move:
        """A quicker `_take`, for an operator with `sums`."""
        values = list(row)
        bits = bits & operator.keep | operator.gain
        for slot, sums in operator.sums:
            values[slot], holding = sums[row[slot]]
            bits |= holding
        after, rows = tuple(values), self._rows
        row_number = self._row_numbers.setdefault(after, len(rows))
        if row_number == len(rows):
            rows.append(after)
        return operator.number, operator.least_cost, row_number << self.domain.width | bits

    def _view(self, row: Row) -> State:
        """The state for users' functions. It is up to date in every fact that they may read."""
        if row is not self._last_view[0]:
            changed = zip(self.domain.slotted, row, self._rows[0], strict=True)
            changes = {fact.name: now for fact, now, was in changed if now != was}
            self._last_view = row, self.problem.state.overlaid(changes)
        return self._last_view[1]

    def _take(self, operator: Operator, bits: int, row: Row, view: State) -> Move | None:
        number, _, keep, gain, _, cost, assigns, adds, computes, calls, _, _ = operator
        action = self.problem.bound_actions.lookup.actions[number]
        if action.when is not None and not action.passes_check(view):
            return None
        if self._door_walks is None:
            walk = 0 if action.target is None else self._walks[row[self._at]][number]
            values = list(row)
        else:
            values, slot = list(row), self._stands_at
            asked = row[self._at], row[slot], bits & self._door_bits, number
            self.moves_tried += 0 if asked in self._door_walks else MOVES_PER_DOOR_WALK
            walk, values[slot] = self._door_walks[asked]
        if walk == math.inf:
            return None

        before = bits
        if self._needs:
            seconds = walk + action.duration_in(view)
            for fact, need in self._needs:
                level = values[fact.slot] = fact.clamp(tidy(row[fact.slot] + need.rate * seconds))
                bits = bits & ~fact.mask | fact.bits_for[level]
            drifted = tuple(values)
        unchanged, bits = bits, bits & keep | gain
        for fact, value in assigns:
            values[fact.slot] = value
        for fact, amount in adds:
            value = values[fact.slot] = fact.clamp(tidy(values[fact.slot] + amount))
            bits |= fact.bits_for[value]
        for fact, given in computes:
            effect = given if isinstance(given, Computed) else _outcome(given, before)
            if effect is None:
                bits |= unchanged & fact.mask
                continue
            if isinstance(effect, Assign):
                value = fact.clamp(effect.value)
            elif isinstance(effect, Add):
                value = fact.clamp(tidy(values[fact.slot] + effect.amount))
            else:
                value = fact.clamp(action.compute(fact.name, effect, view))
            bits |= fact.bits_for[value]
            if fact.slot != NO_SLOT:
                values[fact.slot] = value
        if self.mind_needs:
            for fact, need in self._needs:
                if need.forbids(row[fact.slot], drifted[fact.slot], values[fact.slot]):
                    return None

        after = tuple(values)
        row_number = self._row_numbers.setdefault(after, len(self._rows))
        if row_number == len(self._rows):
            self._rows.append(after)
        if calls:
            cost = self._cost(number, action, view)
        return number, cost + walk, row_number << self.domain.width | bits

    def _cost(self, number: int, action: Action, view: State) -> float:
        """Memoised by the values that the cost reads, as many states agree in all of them."""
        reads = action.reads
        if reads is None or len(reads) > MAX_READS or not callable(action.cost):
            return action.cost_in(view)
        asked = number, *view.values_of(reads)
        cost = self._costs.get(asked)
        if cost is None:
            if len(self._costs) == COSTS_KEPT:
                self._costs.clear()
            cost = self._costs[asked] = action.cost_in(view)
        return cost

    def row_of(self, state: int) -> Row:
        """The values of the facts that have slots."""
        return self._rows[state >> self.domain.width]

    def position_in(self, state: int) -> Point | None:
        """Where the next walk would start."""
        if not self.domain.walks:
            return None
        row = self.row_of(state)
        stands_at = None if self._door_walks is None else row[self._stands_at]
        return self.problem.start_of_walk(row[self._at], stands_at)

    def bytes_held(self, stored: int) -> int:
        """An estimate of the search's memory, with the domain and `stored` nodes."""
        return self._max_bytes - self._room + stored * self._node_bytes

    def set_aside(self, size: int) -> None:
        """Count bytes that are held besides the nodes."""
        self._room -= size
        self.max_stored = self._room // self._node_bytes


def _outcome(cases: Cases, bits: int) -> Outcome | None:
    for conditions, outcome in cases:
        if bits & conditions == conditions:
            return outcome
    return None


def _walks_from(problem: Problem, at: Value) -> dict[int, float]:
    return Memo(partial(_walk_time, problem, at), WALKS_KEPT)


def _walk_time(problem: Problem, at: Value, number: int) -> float:
    return problem.walk_time(at, problem.bound_actions.lookup.actions[number])


def _walk_among_doors(
    problem: Problem, doors: dict[int, int], opened: int, asked: tuple[Value, Value, int, int]
) -> tuple[float, Value]:
    at, stands_at, bits, number = asked
    opened |= sum(1 << door for door, mask in doors.items() if bits & mask == mask)
    action = problem.bound_actions.lookup.actions[number]
    return problem.walk_among_doors(at, stands_at, opened, action)
