"""Facts as PDDL: a function for a number, a predicate for a bool, and else one for each value."""

import math
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from goap.model import Action, Problem, State
from goap.model.conditions import Condition
from goap.model.effects import Assign, Computed, Copy, unnested
from goap.model.formula_compiler import Change
from goap.model.formulas import Term, formula
from goap.model.static_facts import are_same
from goap.model.value_set import is_empty
from goap.model.values import Value
from goap.pddl.export.names import Names

Known = Mapping[str, Condition]
"""What holds wherever a term is used, and so need not be tested again."""

_ANY_NUMBER = Condition(float)


class Variables:
    """Only the facts that it is asked about get a name, in `predicates` or `functions`."""

    def __init__(self, problem: Problem, names: Names) -> None:
        self.predicates: dict[str, bool] = {}
        self.functions: dict[str, float] = {}
        self._state, self._bounds, self._names = problem.state, problem.bounds, names
        self._named: dict[tuple[str, Value], str] = {}
        self._values: dict[str, dict[Value, None]] = {}
        self._copied_numbers: set[str] = set()
        copies = []
        for action in problem.bound_actions:
            for fact, entry in [*action.pre.items(), *unnested(action.effects)]:
                if isinstance(entry, Computed) and isinstance(entry.function, Copy):
                    copies.append((action, fact, entry.function.fact))
                self._note(fact, entry)
        for conditions in (each for goal in problem.goals for each in goal.alternatives):
            for fact, condition in conditions.items():
                self._note(fact, condition)
        while sum(self._spread(*copy) for copy in copies):
            pass

    def _note(self, fact: str, entry: object) -> None:
        if isinstance(entry, Assign):
            self._seen(fact)[entry.value] = None
        elif isinstance(entry, Condition):
            self._seen(fact).update(dict.fromkeys(entry.allowed or ()))

    def _seen(self, fact: str) -> dict[Value, None]:
        if fact not in self._values:
            is_bool = self._state.kinds.of(fact) is bool
            self._values[fact] = dict.fromkeys([False, True] if is_bool else [self._state[fact]])
        return self._values[fact]

    def _spread(self, action: Action, fact: str, source: str) -> bool:
        """Let `fact` take the values of the one that it copies. Returns whether any is new."""
        if self.is_number(fact):
            return False
        if self.is_number(source):
            self._state.kinds.check(fact, float, f"action {action.label!r}")
            self._copied_numbers.add(fact)
            return True
        seen = self._seen(fact)
        count = len(seen)
        seen.update(dict.fromkeys([value for _, value in self.copies(action, fact, source, {})]))
        return len(seen) > count

    def is_number(self, fact: str) -> bool:
        return self._state.kinds.of(fact) is float or fact in self._copied_numbers

    def values(self, fact: str, known: Known) -> list[Value]:
        """Those that a fact other than a number may have."""
        if fact not in known:
            return list(self._seen(fact))
        fewer = known[fact].allowed or self._seen(fact)
        return [value for value in fewer if known[fact].holds(value)]

    def copies(
        self, action: Action, fact: str, source: str, known: Known
    ) -> Iterator[tuple[Value, Value]]:
        """Each value of `source`, with what copying it gives. They differ if it is absent."""
        effect = Computed(Copy(source), frozenset([source]))
        for value in self.values(source, known):
            before = State.trusting({source: value}, self._state.kinds)
            yield value, action.compute(fact, effect, before)

    # Terms

    def name(self, fact: str) -> str:
        """Of a number or a bool."""
        return self._name(fact, True, fact)

    def _name(self, fact: str, value: Value, meaning: str) -> str:
        if (fact, value) not in self._named:
            name = self._named[fact, value] = self._names.new(meaning, "fact")
            if self.is_number(fact):
                self.functions[name] = +self._state[fact]
            else:
                self.predicates[name] = self._state[fact] == value
        return self._named[fact, value]

    def _is_bool(self, fact: str) -> bool:
        return all(isinstance(value, bool) for value in self._seen(fact))

    def _predicate(self, fact: str, value: Value) -> str:
        return self._name(
            fact, value, f"{fact} = {value.name if isinstance(value, Enum) else value}"
        )

    def has(self, fact: str, wanted: list[Value], known: Known) -> Term:
        """Whether a fact other than a number has one of these values. It is never a disjunction."""
        possible, chosen = self.values(fact, known), set(wanted)
        passing = [value for value in possible if value in chosen]
        if len(passing) in (0, len(possible)):
            return bool(passing)
        if self._is_bool(fact):
            return self.name(fact) if passing[0] else formula("not", self.name(fact))
        if len(passing) == 1:
            return self._predicate(fact, passing[0])
        others = [self._predicate(fact, value) for value in possible if value not in chosen]
        return formula("not", formula("or", *others))

    def all_hold(self, conditions: Mapping[str, Condition], known: Known) -> Term:
        return formula("and", *[self.holds(*entry, known) for entry in conditions.items()])

    def holds(self, fact: str, condition: Condition, known: Known) -> Term:
        if not self.is_number(fact):
            return self.has(fact, self.values(fact, {fact: condition}), known)
        if condition.allowed is not None:
            return formula("or", *[self.compared(fact, "==", n, known) for n in condition.allowed])
        low, high, excluded = condition.low, condition.high, condition.excluded
        tests = [(">" if low in excluded else ">=", low), ("<" if high in excluded else "<=", high)]
        others: list[Any] = [("!=", each) for each in excluded if each not in (low, high)]
        return formula("and", *[self.compared(fact, op, n, known) for op, n in tests + others])

    def compared(self, fact: str, operator: str, limit: Any, known: Known) -> Term:
        """A number against a constant. It is a bool if the bounds or `known` settle it."""
        if math.isinf(limit):
            return bool(formula(operator, 0, math.copysign(1, limit)))
        low, high = self._bounds.get(fact, (-math.inf, math.inf))
        possible = known.get(fact, _ANY_NUMBER) & Condition(float, low=low, high=high)
        parts = {
            -1: Condition(float, excluded=(limit,), high=limit),
            0: Condition(float, (limit,)),
            1: Condition(float, excluded=(limit,), low=limit),
        }
        answers = {formula(operator, n, 0) for n in parts if not is_empty(possible & parts[n])}
        return True in answers if len(answers) < 2 else formula(operator, self.name(fact), limit)

    def are_same(self, one: str, other: str, known: Known) -> Term:
        if self.is_number(one):
            one, other = other, one
        if self.is_number(one):
            return formula("==", self.name(one), self.name(other))

        def matches(value: Any) -> Term:
            if not self.is_number(other):
                same = [each for each in self.values(other, known) if are_same(each, value)]
                return self.has(other, same, known)
            is_numeric = isinstance(value, int | float | None)  # an absent fact equals 0
            return is_numeric and self.compared(other, "==", +(value or 0), known)

        options = [(self.has(one, [v], known), matches(v)) for v in self.values(one, known)]
        return formula("or", *[formula("and", *option) for option in options])

    def assignment(self, when: Term, fact: str, value: Value, known: Known) -> list[Change]:
        """For a fact other than a number."""
        if self._is_bool(fact):
            return [(when, self.name(fact), "=", bool(value))]
        others = [each for each in self.values(fact, known) if each != value]
        return [
            (when, self._predicate(fact, each), "=", each == value) for each in [*others, value]
        ]
