"""What can be worked out or left out once every ground action is known."""

from collections.abc import Mapping, Sequence

from goap.errors import InputError
from goap.model.formulas import Term, as_linear, facts_in, formula, parts_of, substituted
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
    """Adds to each cost what the operator adds to the metric, which must be linear."""
    linear = as_linear(metric)
    if linear is None:
        raise InputError(f"not supported: a metric that is not linear, {metric}")
    weights = {fact: plain_number(weight) for fact, weight in linear.items()}
    result = []
    for operator in operators:
        terms = [operator.cost]
        for condition, fact, how, value in operator.changes:
            if fact in weights:
                growth = value if how == "+" else formula("-", value, fact)
                terms.append(formula("if", condition, formula("*", weights[fact], growth), 0))
        cost = formula("+", *terms)
        if isinstance(cost, int | float) and (cost := tidy(cost)) < 0:
            raise InputError(f"not supported: a negative cost, {cost:g} for {operator.name}")
        result.append(operator._replace(cost=cost))
    return result


def without_unread_numbers(operators: Sequence[Operator], goal: Term) -> list[Operator]:
    """A tally such as `total-cost` would make every state a new one."""
    read = set(facts_in(goal))
    for operator in operators:
        read |= facts_in(operator.precondition) | facts_in(operator.cost)
        for condition, _, _, value in operator.changes:
            read |= facts_in(condition) | facts_in(value)
    return [
        each._replace(changes=[c for c in each.changes if isinstance(c[3], bool) or c[1] in read])
        for each in operators
    ]


def changes_nothing(operator: Operator) -> bool:
    """As a drive from a place to itself does, since a delete comes before an add."""
    required = parts_of(operator.precondition, "and")
    added = [fact for when, fact, _, value in operator.changes if when is True and value is True]
    return all(fact in added and fact in required for _, fact, _, _ in operator.changes)
