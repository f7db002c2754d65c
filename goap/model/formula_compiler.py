"""Compiling actions and goals that are written with formulas into conditions on single facts.

A linear comparison of several numbers becomes a condition on one derived fact, their weighted sum,
to which actions then add constants (Hoffmann, 2003). A small disjunction becomes several actions
or alternatives. Whatever else remains is a check, or a derived bool.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from goap.model import conditions as tests
from goap.model.action import Action
from goap.model.conditions import Condition, as_condition, conjunction
from goap.model.effects import Add, Assign, Case, Computed, Effect, Outcome, first_of
from goap.model.formulas import (
    COMPARISONS,
    Formula,
    Linear,
    Term,
    as_linear,
    facts_in,
    formula,
    is_constant,
    parts_of,
    substituted,
    value_of,
)
from goap.model.goal import Goal
from goap.model.problem import Problem
from goap.model.state import State
from goap.model.table import Table
from goap.model.value_set import is_empty
from goap.model.values import tidy

MAX_DISJUNCTS = 16  # a plain choice, not measured
_MAX_SCALE = 10**6  # so that a weighted sum stays exact as a float

Change = tuple[Term, str, str, Term]
"""A condition, a fact, `=` or `+`, and a value."""

_IS_TRUE, _IS_FALSE = as_condition(True, ""), as_condition(False, "")
_MIRRORED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}
_CONDITIONS: Mapping[str, Any] = {
    "<": tests.less_than,
    "<=": tests.at_most,
    "==": tests.one_of,
    "!=": tests.is_not,
    ">=": tests.at_least,
    ">": tests.more_than,
}


class _Derived(NamedTuple):
    term: Term
    is_bool: bool


class FormulaCompiler:
    """For one problem: give it each ground action and the goal, and last ask for the `problem`."""

    def __init__(self) -> None:
        self._derived: dict[str, _Derived] = {}
        self._after: dict[Action, dict[str, Term]] = {}  # the new value of each fact that it sets

    def actions(
        self, name: str, precondition: Term, changes: Iterable[Change], cost: Term
    ) -> list[Action]:
        """One for each way to meet the precondition.

        Of the changes to one fact, True wins over False, amounts add up, and else the last wins.
        """
        by_fact: dict[str, list[Change]] = {}
        for change in changes:
            if change[0] is not False:
                by_fact.setdefault(change[1], []).append(change)
        effects, after = {}, {}
        for fact, own in by_fact.items():
            is_bool = isinstance(own[0][3], bool)
            effect, term = self._of_bool(fact, own) if is_bool else self._of_number(fact, own)
            if effect is not None:
                effects[fact], after[fact] = effect, term
        actions = []
        for conditions, check in self._disjuncts(precondition):
            action = Action(
                name,
                conditions,
                effects,
                _as_function(cost) if isinstance(cost, str | Formula) else cost,
                when=None if check is True else _as_function(check),
                reads=facts_in(check) | facts_in(cost) or None,
            )
            self._after[action] = after
            actions.append(action)
        return actions

    def goal(self, name: str, term: Term) -> Goal:
        never = {"conditions that can hold": True}
        return Goal.any_of(name, self._alternatives(term) or [never])

    def problem(self, state: Mapping[str, Any], goal: Goal, actions: Sequence[Action]) -> Problem:
        """With the derived facts in its start, and in the effects of whatever changes them."""
        start, readers = State(state), dict[str, list[str]]()
        for name, derived in self._derived.items():
            for fact in facts_in(derived.term):
                readers.setdefault(fact, []).append(name)
        values = {name: value_of(derived.term, start) for name, derived in self._derived.items()}
        return Problem({**state, **values}, goal, [self._updating(a, readers) for a in actions])

    def _updating(self, action: Action, readers: Mapping[str, list[str]]) -> Action:
        effects: dict[str, Effect] = {}
        for name in dict.fromkeys(n for fact in action.effects for n in readers.get(fact, ())):
            term, is_bool = self._derived[name]
            after = substituted(term, self._after[action])
            effect = _outcome(after) if is_bool else _change_to(after, term)
            if effect is not None:
                effects[name] = effect
        return action.replaced(effects=Table({**action.effects, **effects})) if effects else action

    # Effects

    def _of_bool(self, fact: str, changes: list[Change]) -> tuple[Effect | None, Term]:
        # A change that leaves the fact as it is does no harm, so `if p, not p` is plain `not p`.
        adds = formula("or", *[condition for condition, _, _, value in changes if value])
        deletes = formula("or", *[condition for condition, _, _, value in changes if not value])
        deletes = substituted(deletes, {fact: True})
        if deletes is False:
            adds = substituted(adds, {fact: False})
        cases = self._cases(adds, _outcome(True)) + self._cases(deletes, _outcome(False))
        after = formula("or", adds, formula("and", fact, formula("not", deletes)))
        return first_of(cases) if cases else None, after

    def _of_number(self, fact: str, changes: list[Change]) -> tuple[Effect | None, Term]:
        after: Term = fact
        for condition, _, operator, value in changes:
            if operator == "=":
                after = formula("if", condition, value, after)
            else:
                after = formula("+", after, formula("if", condition, value, 0))
        if len(changes) > 1:
            return _change_to(after, fact), after
        condition, _, operator, value = changes[0]
        outcome = _change_to(value if operator == "=" else formula("+", fact, value), fact)
        cases = [] if outcome is None else self._cases(condition, outcome)
        return first_of(cases) if cases else None, after

    def _cases(self, condition: Term, outcome: Outcome) -> list[Case]:
        return [(Table(each), outcome) for each in self._alternatives(condition)]

    # Conditions

    def _alternatives(self, term: Term) -> list[dict[str, Condition]]:
        return [
            conditions if rest is True else conditions | {self._derive(rest): _IS_TRUE}
            for conditions, rest in self._disjuncts(term)
        ]

    def _disjuncts(self, term: Term) -> list[tuple[dict[str, Condition], Term]]:
        """Each as conditions on single facts, and the rest of it."""
        if isinstance(term, bool):
            return [({}, True)] * term
        disjuncts = []
        for parts in _normal_form(term):
            tested = list(map(self._condition, parts))
            conditions = conjunction(test for test in tested if isinstance(test, tuple))
            rest = formula("and", *[test for test in tested if not isinstance(test, tuple)])
            if rest is not False and not any(map(is_empty, conditions.values())):
                disjuncts.append((conditions, rest))
        return disjuncts

    def _condition(self, term: Term) -> tuple[str, Condition] | Term:
        """A fact with a condition on it, if the term can be put so."""
        if not isinstance(term, Formula):
            return (term, _IS_TRUE) if isinstance(term, str) else term
        name, operands = term.operator, term.operands
        if name == "not" and isinstance(operands[0], str):
            return operands[0], _IS_FALSE
        linear = as_linear(formula("-", *operands)) if name in COMPARISONS else None
        if linear is None:
            return term if facts_in(term) else bool(term({}))
        limit = -linear.pop(None, Fraction())
        if not linear:
            return COMPARISONS[name](0, limit)
        scale = _normalising(linear)
        if scale is None or not _is_exact(limit * scale):
            return term
        weights = {str(fact): int(linear[fact] * scale) for fact in sorted(linear, key=str)}
        condition = _CONDITIONS[name if scale > 0 else _MIRRORED.get(name, name)]
        return self._weighted_sum(weights), condition(_as_number(limit * scale))

    def _weighted_sum(self, weights: Mapping[str, int]) -> str:
        text = " ".join(
            f"{'-' if weight < 0 else '+'} {f'{abs(weight)} * ' * (abs(weight) != 1)}{fact}"
            for fact, weight in weights.items()
        ).removeprefix("+ ")
        if len(weights) > 1:
            term = formula("+", *[formula("*", weight, fact) for fact, weight in weights.items()])
            self._derived[text] = _Derived(term, is_bool=False)
        return text

    def _derive(self, term: Term) -> str:
        self._derived[name := f"({term})"] = _Derived(term, is_bool=True)
        return name


def _normal_form(term: Term) -> list[tuple[Term, ...]]:
    """Disjunctive normal form, but for the disjunctions that would make it too long."""
    if not isinstance(term, Formula) or term.operator not in ("and", "or"):
        return [(term,)]
    forms = [_normal_form(each) for each in term.operands]
    if term.operator == "or":
        disjuncts = [parts for form in forms for parts in form]
        return disjuncts if len(disjuncts) <= MAX_DISJUNCTS else [(term,)]
    if math.prod(map(len, forms)) > MAX_DISJUNCTS:
        return [parts_of(term, "and")]
    return [tuple(part for parts in choice for part in parts) for choice in product(*forms)]


def _normalising(linear: Linear) -> Fraction | None:
    """The factor that gives the least whole weights, the first of them positive."""
    weights = linear.values()
    scale = Fraction(
        math.lcm(*[each.denominator for each in weights]),
        math.gcd(*[each.numerator for each in weights]),
    )
    if any(abs(each * scale) > _MAX_SCALE for each in weights):
        return None
    return scale if linear[min(linear, key=str)] > 0 else -scale


def _as_number(number: Fraction) -> float:
    return int(number) if number.denominator == 1 else float(number)


def _is_exact(number: Fraction) -> bool:
    return tidy(float(number)) == float(number)


def _as_function(term: Term) -> Formula:
    return term if isinstance(term, Formula) else Formula("if", (True, term, term))


def _outcome(term: Term) -> Outcome:
    if isinstance(term, str | Formula):
        return Computed(_as_function(term), facts_in(term))
    return Assign(term, bool) if isinstance(term, bool) else Assign(tidy(term), float)


def _change_to(after: Term, before: Term) -> Outcome | None:
    """An addition if it is one, as planners know most about those. None if nothing changes."""
    step = as_linear(formula("-", after, before))
    if step is not None and is_constant(step) and _is_exact(step.get(None, Fraction())):
        return Add(_as_number(step[None])) if step else None
    return _outcome(after)
