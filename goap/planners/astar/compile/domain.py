"""Compiling the relevant part of a problem into STRIPS operators (Fikes and Nilsson, 1971).

Each distinct condition on a fact gets one bit, which is set while it holds. A fact that is added
to, walked from or read by a function also gets a slot in a row of values. Nothing here depends on a
start state, a position or the result of a user's function.

A goal with alternatives becomes one new condition, with a free operator from each alternative to
it. Such an operator ends every plan, and stands for no action.
"""

import math
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any, NamedTuple

from goap.model import Action
from goap.model.conditions import Condition, as_condition
from goap.model.doors import STANDS_AT
from goap.model.effects import Add, Assign, Computed, Conditional, Outcome
from goap.model.places import AT
from goap.model.values import tidy
from goap.planners.astar.compile.bitsets import Subsets
from goap.planners.astar.compile.memo import Memo, size_for
from goap.planners.astar.compile.relevance import FEW_CONDITIONS, Query, Relevance, takes_time
from goap.planners.budget import BudgetExceeded, Meter
from goap.planners.pausing import STRIDE, BuiltInSteps, Pausable, Tally, finish

Row = tuple[Any, ...]
Sums = Memo[float, tuple[float, int]]
Cases = tuple[tuple[int, Outcome], ...]
"""A conditional effect, with each case's conditions as a mask."""

NO_SLOT = -1
_GOAL_MET = {"\0goal met": as_condition(True, "")}  # no user types such a name
NO_LIMITS = (-math.inf, math.inf)
BYTES_PER_OPERATOR = 2_000  # with its action, less its masks; checked by `benchmarks.memory`


class Fact:
    """How one fact is held in a packed state."""

    __slots__ = (
        "bits_for",
        "conditions",
        "falling",
        "limits",
        "mask",
        "name",
        "rising",
        "sign",
        "slot",
    )

    def __init__(
        self, name: str, conditions: Iterable[Condition], first_bit: int, memo_size: int
    ) -> None:
        self.name = name
        self.conditions = {c: 1 << bit for bit, c in enumerate(conditions, first_bit)}
        self.mask = (1 << len(self.conditions)) - 1 << first_bit
        self.bits_for: Memo[Any, int] = Memo(_evaluator(self.conditions), memo_size)
        self.slot = NO_SLOT
        self.sign = 0  # for a need, the way that time moves it
        self.limits: tuple[float, float] | None = None
        # The conditions that a rise, or a fall, can make true.
        self.rising = self.falling = 0
        for condition, bit in self.conditions.items():
            if condition.kind is float:
                self.rising |= bit * condition.helped_by(1)
                self.falling |= bit * condition.helped_by(-1)

    @property
    def helped_by_time(self) -> int:
        """The conditions on a need that waiting can make true."""
        return self.falling if self.sign < 0 else self.rising

    def clamp(self, value: Any) -> Any:
        limits = self.limits
        return value if limits is None else min(max(value, limits[0]), limits[1])

    def plus(self, amount: float, value: float) -> tuple[float, int]:
        """The value after adding `amount`, and its bits."""
        value = self.clamp(tidy(value + amount))
        return value, self.bits_for[value]

    def gained_by(self, effect: Outcome) -> int:
        """The conditions that `effect` may make true."""
        if isinstance(effect, Assign):
            return self.bits_for[self.clamp(effect.value)]
        if isinstance(effect, Add):
            return self.rising if effect.amount > 0 else self.falling
        return self.mask

    def thresholds(self) -> list[Any]:
        """The numbers at which some condition changes its answer."""
        numbers: list[Any] = []
        for condition in self.conditions:
            numbers += [*(condition.allowed or ()), *condition.excluded]
            numbers += [condition.low, condition.high]
        return [number for number in numbers if number not in NO_LIMITS]


def _evaluator(conditions: dict[Condition, int]) -> Callable[[Any], int]:
    """A function from a value to the bits of the conditions that hold for it."""
    if len(conditions) <= FEW_CONDITIONS:
        return partial(_bits_holding, conditions)
    open_ended = {c: bit for c, bit in conditions.items() if c.allowed is None}
    naming: dict[Any, dict[Condition, int]] = {}
    for condition, bit in conditions.items():
        for value in condition.allowed or ():
            naming.setdefault(value, {})[condition] = bit
    return lambda value: (
        _bits_holding(open_ended, value) | _bits_holding(naming.get(value, {}), value)
    )


def _bits_holding(conditions: dict[Condition, int], value: Any) -> int:
    bits = 0
    for condition, bit in conditions.items():
        if condition.holds(value):
            bits |= bit
    return bits


class Operator(NamedTuple):
    """An action, compiled. Its fixed effects turn `bits` into `bits & keep | gain`."""

    number: int  # the action's index in `Problem.bound_actions`
    pre: int
    keep: int
    gain: int
    may_gain: int  # every condition that this action could turn from false to true
    least_cost: float
    assigns: tuple[tuple[Fact, Any], ...]
    adds: tuple[tuple[Fact, float], ...]
    computes: tuple[tuple[Fact, Computed | Cases], ...]
    """The effects that depend on the state. Heuristics and proofs know only their `may_gain`."""
    calls: bool  # whether it calls a user's function
    plain: bool  # whether `keep`, `gain` and `least_cost` describe it fully
    sums: tuple[tuple[int, Sums], ...] = ()
    """If its only other effects add: each slot, with a table of its new values and bits."""


class Domain(BuiltInSteps[Query, float, Meter]):
    """The facts, operators and goal of one query. Raises `BudgetExceeded` if too large."""

    def _build(self, query: Query, max_bytes: float, meter: Meter) -> Pausable[None]:
        relevant = yield from Relevance.in_steps(query, meter)
        tally = Tally()
        alternatives = (query.goal, *query.or_else) if query.or_else else ()
        if alternatives:
            relevant.conditions.update({name: {c: None} for name, c in _GOAL_MET.items()})
        conditions = sum(map(len, relevant.conditions.values()))
        # Each condition has a mask as long as the number of conditions, so this is quadratic.
        self.bytes = conditions * (4 * conditions + len(relevant.kept)) // 15
        self.bytes += BYTES_PER_OPERATOR * len(relevant.kept)
        if self.bytes > max_bytes:
            raise BudgetExceeded
        memos = len(relevant.conditions) + len(relevant.read) + len(relevant.kept)
        self._memo_size = size_for(memos, conditions)
        self.walks, self.reads_everything = relevant.walks, relevant.reads_everything
        self.facts: dict[str, Fact] = {}
        self.width = 0
        names = [*relevant.conditions, *sorted(relevant.read), *[AT] * self.walks]
        if self.walks and query.doors is not None:
            names.append(STANDS_AT)
        for name in dict.fromkeys(names):
            fact = Fact(name, relevant.conditions.get(name, ()), self.width, self._memo_size)
            self.facts[name] = fact
            self.width += len(fact.conditions)
            if tally.add(3 + len(fact.conditions)):
                yield tally.take()
        self.bits_for = [fact.bits_for for fact in self.facts.values()]
        self.needs = [self.facts[name] for name in relevant.needs if name in self.facts]
        for need in self.needs:
            need.sign = relevant.needs[need.name]
        self.relief_is_better = [
            need
            for need in self.needs
            if not need.helped_by_time and need.name not in relevant.read
        ]
        self.slotted: list[Fact] = []
        for fact in self.facts.values():
            self._lay_out(fact, relevant)
            if tally.add(2 + len(query.actions.lookup.writers.get(fact.name, ())) / 4):
                yield tally.take()
        self.goal = self._mask_of(_GOAL_MET if alternatives else query.goal)
        self.doors = {door: self._mask_of(each) for door, each in relevant.doors.items()}
        """For each door that matters, the conditions on which it is open."""
        self._sums: dict[tuple[Fact, float, type], Sums] = {}
        self.operators: list[Operator] = []
        actions = [
            (number, query.actions.lookup.actions[number]) for number in sorted(relevant.kept)
        ]
        for number, each in enumerate(alternatives, len(query.actions)):
            actions.append((number, Action("finish", each, dict.fromkeys(_GOAL_MET, True), 0)))
        if self.slotted:  # any effect may get a memo of sums
            self._memo_size = size_for(
                memos + sum([len(a.effects) for _, a in actions]), conditions
            )
        for number, action in actions:
            self.operators.append(operator := self._compile(number, action))
            bits = operator.pre.bit_length() + 3 * operator.keep.bit_length()
            self.bytes += bits // 7
            if self.bytes > max_bytes:
                raise BudgetExceeded
            meter.spend(10 + operator.may_gain.bit_count())
            if tally.add(4 + len(action.pre) + len(action.effects) + bits / 2000):
                yield tally.take()
        yield tally.take()
        self.plain = all(operator.plain for operator in self.operators)
        self.most_changed = 0
        """The most new values that a step can put in a row."""
        if self.slotted:
            changed = [len(operator.adds) + len(operator.computes) for operator in self.operators]
            self.most_changed = max(changed, default=0) + len(self.needs)
        self._preconditions: Subsets | None = None

    def preconditions_in_steps(self) -> Pausable[Subsets]:
        """The operators' preconditions. The table is large, so all who need it share one."""
        if self._preconditions is None:
            masks = [operator.pre for operator in self.operators]
            self._preconditions = yield from Subsets.in_steps(masks, self.width)
        return self._preconditions

    def achievers(self) -> list[list[int]]:
        """For each condition's bit, the indices of the operators that may make it true."""
        return finish(self.achievers_in_steps(Meter()))

    def achievers_in_steps(self, meter: Meter) -> Pausable[list[list[int]]]:
        achievers: list[list[int]] = [[] for _ in range(self.width)]
        work, per_bit = 0.0, 1 + self.width / 4000
        for index, operator in enumerate(self.operators):
            gains = operator.may_gain
            while gains:
                bit = gains.bit_length() - 1
                achievers[bit].append(index)
                gains ^= 1 << bit
                work += per_bit
            if work >= STRIDE:
                meter.spend(work)
                yield work
                work = 0
        meter.spend(work)
        return achievers

    def shared_preconditions(self, indices: Collection[int]) -> int:
        shared = -1 if indices else 0
        for index in indices:
            shared &= self.operators[index].pre
        return shared

    def varying_facts(self) -> set[Fact]:
        """Those that change by more than `keep` and `gain`: needs, `adds` and `computes`."""
        changed = (fact for op in self.operators for fact, _ in (*op.adds, *op.computes))
        return {*self.needs, *changed}

    def boolean_conditions(self) -> int:
        """The conditions on all other facts, as a mask."""
        return (1 << self.width) - 1 - sum(fact.mask for fact in self.varying_facts())

    def _lay_out(self, fact: Fact, relevant: Relevance) -> None:
        """Decide whether `fact` needs a slot, and what clamps it."""
        name, query = fact.name, relevant.query
        fact.limits = query.bounds.get(name)
        is_walked = name == STANDS_AT and query.doors is not None  # set by walks, not effects
        exact = name in relevant.read or (self.walks and name == AT)
        if not (
            exact
            or is_walked
            or name in relevant.needs
            or query.actions.lookup.kinds.of(name) is not bool
        ):
            return
        effects = [e for n, e in query.actions.lookup.writers.get(name, ()) if n in relevant.kept]
        steps = [effect.amount for effect in effects if isinstance(effect, Add)]
        if name not in relevant.needs and not (exact and effects) and not is_walked:
            if not steps:
                return
            _clamp_monotone_counter(fact, steps)
        fact.slot = len(self.slotted)
        self.slotted.append(fact)

    def _mask_of(self, conditions: dict[str, Condition]) -> int:
        mask = 0
        for name, condition in conditions.items():
            fact = self.facts[name]  # with one condition, there is no need to hash it
            mask |= fact.mask if len(fact.conditions) == 1 else fact.conditions[condition]
        return mask

    def _sums_of(self, fact: Fact, amount: float) -> Sums:
        key = fact, amount, type(amount)  # 1 equals 1.0, but their sums print differently
        if key not in self._sums:
            self._sums[key] = Memo(partial(fact.plus, amount), self._memo_size)
        return self._sums[key]

    def _compile(self, number: int, action: Action) -> Operator:
        touched = gain = may_gain = 0
        assigns, adds, calls = [], [], False
        computes: list[tuple[Fact, Computed | Cases]] = []
        for name, effect in action.effects.items():
            fact = self.facts.get(name)
            if fact is None:
                continue
            touched |= fact.mask
            if isinstance(effect, Assign):
                value = effect.value if fact.limits is None else fact.clamp(effect.value)
                gain |= fact.bits_for[value]
                if fact.slot != NO_SLOT:
                    assigns.append((fact, value))
            elif isinstance(effect, Add):
                may_gain |= fact.gained_by(effect)
                adds.append((fact, effect.amount))
            elif isinstance(effect, Conditional):
                for _, outcome in effect.cases:
                    may_gain |= fact.gained_by(outcome)
                    calls = calls or isinstance(outcome, Computed)
                computes.append((fact, tuple([(self._mask_of(c), o) for c, o in effect.cases])))
            else:
                may_gain, calls = may_gain | fact.mask, True
                computes.append((fact, effect))
        timed = bool(self.needs) and takes_time(action)
        if timed:
            may_gain |= sum(need.helped_by_time for need in self.needs)
        pre = self._mask_of(action.pre)
        has_dynamic_cost = callable(action.cost) or (timed and callable(action.duration))
        calls = bool(calls or action.when or has_dynamic_cost)
        # Adding to a need must pass the need constraints, so it cannot use `sums`.
        only_adds = not (
            calls
            or computes
            or timed
            or assigns
            or (adds and any(f in self.needs for f, _ in adds))
        )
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
            only_adds and not adds,
            tuple([(f.slot, self._sums_of(f, by)) for f, by in adds]) if adds and only_adds else (),
        )


def _clamp_monotone_counter(fact: Fact, steps: list[float]) -> None:
    """Clamp a number that only rises or only falls: past its last threshold, values are alike."""
    thresholds = fact.thresholds()
    if not thresholds or max(map(abs, thresholds)) > 1e12:  # where 1 more may be rounded away
        return
    low, high = fact.limits or NO_LIMITS
    if min(steps) >= 0:
        fact.limits = low, min(high, max(low, math.ceil(max(thresholds)) + 1))
    elif max(steps) <= 0:
        fact.limits = max(low, min(high, math.floor(min(thresholds)) - 1)), high
