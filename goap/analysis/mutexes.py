"""Mutexes: pairs of values that never hold together, found by h² (Haslum and Geffner, 2000)."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from goap.model import Action, Problem
from goap.model.conditions import Condition
from goap.model.effects import Assign, Conditional
from goap.model.value_set import ValueSet
from goap.planners.astar.compile.bitsets import bit_positions

MOST_VALUES, MOST_WORK = 3000, 400_000  # limits, not measured


class Mutexes:
    """Gives each value a bit, and finds for each the mask of those that it may hold with.

    Facts with endless values or conditional effects are left out, which can only make more pairs
    look possible.
    """

    def __init__(
        self, problem: Problem, actions: Sequence[Action], values: Mapping[str, ValueSet]
    ) -> None:
        self._bits: dict[str, dict[object, int]] = {}
        self._partners: list[int] = []
        conditional = {f for a in actions for f, e in a.effects.items() if type(e) is Conditional}
        for fact, reached in values.items():
            first, count = len(self._partners), len(reached.values)
            is_finite = reached.interval is None and not reached.anything
            if is_finite and fact not in conditional and 1 < count <= MOST_VALUES - first:
                self._bits[fact] = {value: 1 << n for n, value in enumerate(reached.values, first)}
                self._partners += [0] * count
        self._reached = self._work = 0
        start = sum(bits[problem.state[fact]] for fact, bits in self._bits.items())
        self._join(start, start)
        if not self._find_fixpoint(problem, actions):
            self._bits = {}  # an unfinished table proves nothing

    def clash(self, conditions: Mapping[str, Condition]) -> dict[str, Condition]:
        """Some of `conditions` that never hold together, or none if that is not proved."""
        masks = self._masks(conditions)
        if self._compatible(list(masks.values())) is not None:
            return {}
        for pair in combinations(list(masks)[:40], 2):
            if self._compatible([masks[fact] for fact in pair]) is None:
                return {fact: conditions[fact] for fact in pair}
        return {fact: conditions[fact] for fact in masks}

    def _masks(self, conditions: Mapping[str, Condition]) -> dict[str, int]:
        return {
            fact: self._mask(self._bits[fact], condition)
            for fact, condition in conditions.items()
            if fact in self._bits
        }

    @staticmethod
    def _mask(bits: Mapping[object, int], condition: Condition) -> int:
        if condition.allowed is not None:
            return sum(bits.get(value, 0) for value in condition.allowed)
        return sum(bit for value, bit in bits.items() if condition.holds(value))

    def _compatible(self, masks: Sequence[int]) -> int | None:
        """The values that may hold along with all these conditions. None if they clash."""
        compatible = self._reached
        for mask in masks:
            with_this = 0
            for index in self._indices(mask):
                with_this |= self._partners[index]
            compatible &= with_this
        return compatible if all(compatible & mask for mask in masks) else None

    def _find_fixpoint(self, problem: Problem, actions: Sequence[Action]) -> bool:
        """Apply the actions until no pair is new. False if that takes too much work."""
        of_fact = {fact: sum(bits.values()) for fact, bits in self._bits.items()}
        rules = []
        for action in actions:
            made = replaced = 0
            for fact, effect in action.effects.items():
                if fact in self._bits and isinstance(effect, Assign):
                    made |= self._bits[fact][problem.bounds.clamp(fact, effect.value)]
                    replaced |= of_fact[fact]
            if made:
                rules.append((list(self._masks(action.pre).values()), made, replaced))
        grew = True
        while grew:
            grew = False
            for masks, made, replaced in rules:
                self._work += 1
                if self._work > MOST_WORK:
                    return False
                compatible = self._compatible(masks)
                if compatible is not None:
                    grew |= self._join(made, compatible & ~replaced | made)
        return True

    def _join(self, made: int, compatible: int) -> bool:
        self._reached |= made
        grew = False
        for index in self._indices(made):
            new = compatible & ~self._partners[index]
            self._partners[index] |= new
            for other in self._indices(new & ~made):
                self._partners[other] |= 1 << index
            grew |= bool(new)
        return grew

    def _indices(self, mask: int) -> Iterator[int]:
        self._work += mask.bit_count()
        return bit_positions(mask)
