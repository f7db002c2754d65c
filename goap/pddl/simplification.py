"""What can be worked out or left out once every ground action is known."""

import math
from collections.abc import Mapping, Sequence

from goap.errors import InputError
from goap.model.formula_compiler import Change
from goap.model.formulas import (
    Term,
    as_linear,
    facts_in,
    formula,
    is_constant,
    parts_of,
    substituted,
)
from goap.model.values import tidy
from goap.pddl.instantiation import Operator
from goap.pddl.lifted import plain_number


def without_constants(
    operators: Sequence[Operator], start: Mapping[str, bool | float]
) -> tuple[list[Operator], dict[str, Term]]:
    """Puts in the value of each fact that no operator changes. Also returns those values."""
    constants: dict[str, Term] = {}
    kept = list(operators)
    while True:
        changed = {
            fact
            for operator in kept
            for _, fact, _, value in operator.changes
            if not isinstance(value, bool) or value != start[fact]
        }
        new = {f: value for f, value in start.items() if f not in changed and f not in constants}
        if not new:
            return kept, constants
        constants |= new
        kept = [each for old in kept if (each := _with_values(old, new)).precondition is not False]


def _with_values(operator: Operator, values: Mapping[str, Term]) -> Operator:
    def put(term: Term) -> Term:
        return term if values.keys().isdisjoint(facts_in(term)) else substituted(term, values)

    changes = [
        (condition, fact, how, put(value))
        for given, fact, how, value in operator.changes
        if fact not in values and (condition := put(given)) is not False
    ]
    precondition, cost = put(operator.precondition), put(operator.cost)
    return operator._replace(precondition=precondition, changes=changes, cost=cost)


def priced(operators: Sequence[Operator], metric: Term) -> list[Operator]:
    """Adds to each cost what the operator adds to the metric, which must be linear.

    A search would overlook a step that lowers the metric, so one that looks able to is refused.
    """
    linear = as_linear(metric)
    if linear is None:
        raise InputError(f"not supported: a metric that is not linear, {metric}")
    weights = {fact: plain_number(weight) for fact, weight in linear.items()}
    result = []
    for operator in operators:
        added: dict[Term, Term] = {True: operator.cost}  # by the condition that it is added on
        for condition, fact, how, value in operator.changes:
            if fact not in weights:
                continue
            growth = formula("*", weights[fact], value if how == "+" else formula("-", value, fact))
            if (how == "=" and fact not in facts_in(value)) or _subtracts_facts(growth):
                cause = f"a metric that may fall, as {operator.name} changes {fact}"
                raise InputError(f"not supported: {cause}")
            added[condition] = formula("+", added.get(condition, 0), growth)
        if (lowest := _with_best_discount(added)) < 0:
            raise InputError(f"not supported: a negative cost, {lowest:g} for {operator.name}")
        cost = formula("+", *[formula("if", when, amount, 0) for when, amount in added.items()])
        result.append(operator._replace(cost=tidy(cost) if isinstance(cost, int | float) else cost))
    return result


def _subtracts_facts(growth: Term) -> bool:
    """As `-x` does, but not `10 - x`, which is trusted to stay positive."""
    linear = as_linear(growth)
    return linear is not None and not is_constant(linear) and max(linear.values()) < 0


def _with_best_discount(added: Mapping[Term, Term]) -> float:
    """The most that a step can cost where its lowest conditional amount applies."""
    fixed = {when: amount for when, amount in added.items() if isinstance(amount, int | float)}
    if len(fixed) < len(added):
        return math.inf
    always = fixed.pop(True)
    surcharges = sum(amount for amount in fixed.values() if amount > 0)
    return tidy(always + surcharges + min([0, *fixed.values()]))


def without_unread_numbers(operators: Sequence[Operator], goal: Term) -> list[Operator]:
    """A tally such as `total-cost` would make every state a new one."""
    read = set(facts_in(goal))
    for operator in operators:
        read |= facts_in(operator.precondition) | facts_in(operator.cost)
        for condition, _, _, value in operator.changes:
            read |= facts_in(condition) | facts_in(value)

    def matters(change: Change) -> bool:
        _, fact, _, value = change
        return isinstance(value, bool) or fact in read

    return [each._replace(changes=list(filter(matters, each.changes))) for each in operators]


def changes_nothing(operator: Operator) -> bool:
    """As a drive from a place to itself does, since a delete comes before an add."""
    required = parts_of(operator.precondition, "and")
    added = [fact for when, fact, _, value in operator.changes if when is True and value is True]
    return all(fact in added and fact in required for _, fact, _, _ in operator.changes)
