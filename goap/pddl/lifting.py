"""From a unified-planning problem to a `LiftedTask`, with conditions in negation normal form."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from goap.errors import InputError
from goap.pddl.lifted import (
    Argument,
    Atom,
    Effect,
    Expression,
    LiftedTask,
    Objects,
    Operation,
    Quantified,
    Same,
    Schema,
    Variables,
    plain_number,
)

_ARITHMETIC = {"PLUS": "+", "MINUS": "-", "TIMES": "*", "DIV": "/"}
_COMPARISONS = {"LE": "<=", "LT": "<", "EQUALS": "=="}
_Scope = dict[Any, int]


def lifted_task(problem: Any) -> LiftedTask:
    metric = next(iter(problem.quality_metrics), None)
    is_final = metric is not None and metric.is_minimize_expression_on_final_state()
    lifter = _Lifter()

    def schema(action: Any) -> Schema:
        parameters, scope = lifter.declared(action.parameters, {})
        cost: Expression = 0 if is_final else 1
        if metric is not None and metric.is_minimize_action_costs():
            if (given := metric.get_action_cost(action)) is None:
                raise InputError(f"the metric gives action {action.name!r} no cost")
            cost = lifter.number(given, scope)
        effects = tuple(each for effect in action.effects for each in lifter.effects(effect, scope))
        precondition = lifter.all_of(action.preconditions, scope)
        return Schema(action.name, parameters, precondition, effects, cost)

    return LiftedTask(
        problem.name or "goal",
        _objects_by_type(problem),
        _start(problem),
        tuple(map(schema, problem.actions)),
        lifter.all_of(problem.goals, {}),
        lifter.number(metric.expression, {}) if metric is not None and is_final else 0,
    )


def _objects_by_type(problem: Any) -> dict[str, list[str]]:
    by_type: dict[str, list[str]] = {}
    for each in problem.all_objects:
        for kind in each.type.ancestors:
            by_type.setdefault(kind.name, []).append(each.name)
    return by_type


def _start(problem: Any) -> dict[str, dict[Objects, bool | float]]:
    # `initial_values` lists every atom that could be written, so it is kept for when it is needed.
    is_closed = all(default.is_false() for default in problem.fluents_defaults.values())
    values = problem.explicit_initial_values if is_closed else problem.initial_values
    start: dict[str, dict[Objects, bool | float]] = {each.name: {} for each in problem.fluents}
    for atom, value in values.items():
        if not value.is_false():
            objects = tuple(argument.object().name for argument in atom.args)
            start[atom.fluent().name][objects] = _constant(value)
    return start


def _constant(node: Any) -> bool | float:
    value = node.constant_value()
    return plain_number(value) if isinstance(value, Fraction) else value


class _Lifter:
    """Gives every variable a number of its own, so that none hides another."""

    def __init__(self) -> None:
        self._count = 0

    def declared(self, variables: Iterable[Any], scope: _Scope) -> tuple[Variables, _Scope]:
        numbers = {each: self._count + index for index, each in enumerate(variables)}
        self._count += len(numbers)
        return tuple((number, each.type.name) for each, number in numbers.items()), scope | numbers

    def effects(self, effect: Any, scope: _Scope) -> Iterator[Effect]:
        """To assign a condition to a predicate takes two: an add and a delete."""
        if effect.value.is_bool_constant():
            yield self._effect(effect, scope, effect.value.is_true())
        elif effect.fluent.type.is_bool_type():
            yield from (self._effect(effect, scope, truth) for truth in (True, False))
        else:
            yield self._effect(effect, scope, None)

    def _effect(self, effect: Any, scope: _Scope, truth: bool | None) -> Effect:
        """The part that sets a predicate to `truth` or, with None, changes a function."""
        variables, scope = self.declared(effect.forall, scope)
        condition, atom = self.condition(effect.condition, scope), _atom(effect.fluent, scope)
        if truth is None:
            amount = self.number(effect.value, scope)
            amount = Operation("-", (amount,)) if effect.is_decrease() else amount
            return Effect(
                variables, condition, atom, "=" if effect.is_assignment() else "+", amount
            )
        if not effect.value.is_bool_constant():
            condition = Operation("and", (condition, self.condition(effect.value, scope, truth)))
        return Effect(variables, condition, atom, "=", truth)

    def all_of(self, nodes: Iterable[Any], scope: _Scope) -> Expression:
        return Operation("and", tuple(self.condition(node, scope) for node in nodes))

    def condition(self, node: Any, scope: _Scope, positive: bool = True) -> Expression:
        kind, operands = node.node_type.name, node.args
        every, some = ("and", "or") if positive else ("or", "and")
        if kind == "BOOL_CONSTANT":
            return bool(node.is_true() == positive)
        if kind == "NOT":
            return self.condition(operands[0], scope, not positive)
        if kind in ("AND", "OR"):
            parts = tuple(self.condition(each, scope, positive) for each in operands)
            return Operation(every if kind == "AND" else some, parts)
        if kind in ("IMPLIES", "IFF"):

            def implication(cause: Any, result: Any) -> Expression:
                unless = self.condition(cause, scope, not positive)
                return Operation(some, (unless, self.condition(result, scope, positive)))

            ways = [operands] if kind == "IMPLIES" else [operands, operands[::-1]]
            return Operation(every, tuple(implication(*way) for way in ways))
        if kind in ("FORALL", "EXISTS"):
            variables, scope = self.declared(node.variables(), scope)
            body = self.condition(operands[0], scope, positive)
            return Quantified(every if kind == "FORALL" else some, variables, body)
        test: Expression
        if kind == "FLUENT_EXP":
            test = _atom(node, scope)
        elif operands[0].type.is_user_type():
            test = Same(*(_argument(each, scope) for each in operands))
        else:
            test = Operation(_COMPARISONS[kind], tuple(self.number(n, scope) for n in operands))
        return test if positive else Operation("not", (test,))

    def number(self, node: Any, scope: _Scope) -> Expression:
        if node.is_fluent_exp():
            return _atom(node, scope)
        if node.is_constant():
            return _constant(node)
        operands = tuple(self.number(each, scope) for each in node.args)
        return Operation(_ARITHMETIC[node.node_type.name], operands)


def _atom(node: Any, scope: _Scope) -> Atom:
    return Atom(node.fluent().name, tuple(_argument(each, scope) for each in node.args))


def _argument(node: Any, scope: _Scope) -> Argument:
    if node.is_object_exp():
        return str(node.object().name)
    return scope[node.parameter() if node.is_parameter_exp() else node.variable()]
