"""The text of a domain and a task."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from goap.model import Problem
from goap.model.formulas import Formula, Term, parts_of
from goap.pddl.export.compilation import ground_task
from goap.pddl.export.names import Names
from goap.pddl.export.strips import as_strips
from goap.pddl.export.task import GroundAction, GroundTask

_COST = "total-cost"
_REQUIREMENTS = {
    "not": ":negative-preconditions",
    "or": ":disjunctive-preconditions",
    "when": ":conditional-effects",
}


class Exported(NamedTuple):
    domain: str
    task: str
    notes: list[str]
    """The choices that its reader should know of. They also head the task."""


def exported(problem: Problem, name: str) -> Exported:
    """Raises a `ModelError` that names what cannot be written."""
    names = Names()
    task, notes = ground_task(problem, names)
    writer = _Writer(as_strips(task, names), names, Names().new(name, "my"))
    comments = "".join(f"; {note}\n" for note in notes)
    return Exported(writer.domain(), comments + writer.task(), notes)


class _Writer:
    def __init__(self, task: GroundTask, names: Names, name: str) -> None:
        self._task, self._meanings, self._name = task, names.meanings, name
        self._has_costs = any(action.costs != [(True, 1)] for action in task.actions)
        self._used: set[str] = set()

    def domain(self) -> str:
        task = self._task
        actions = [line for action in task.actions for line in self._action(action)]
        self._expression(task.goal)  # for its requirements
        requirements = [
            ":strips",
            *[requirement for word, requirement in _REQUIREMENTS.items() if word in self._used],
            *[":numeric-fluents"] * bool(task.functions),
            *[":action-costs"] * self._has_costs,
        ]
        functions = [f"({name}){self._comment(name)}" for name in task.functions]
        return _definition(
            f"domain {self._name}",
            f"(:requirements {' '.join(requirements)})",
            *_section(":predicates", [f"({n}){self._comment(n)}" for n in task.predicates]),
            *_section(":functions", functions + [f"({_COST}) - number"] * self._has_costs),
            *actions,
        )

    def task(self) -> str:
        task = self._task
        numbers = task.functions | ({_COST: 0} if self._has_costs else {})
        start = [f"({name})" for name, holds in task.predicates.items() if holds]
        start += [f"(= ({name}) {_number(value)})" for name, value in numbers.items()]
        return _definition(
            f"problem {self._name}-task",
            f"(:domain {self._name})",
            *(_section(":init", start) or ["(:init)"]),
            f"(:goal {self._conjunction(task.goal)})",
            *[f"(:metric minimize ({_COST}))"] * self._has_costs,
        )

    def _comment(self, name: str) -> str:
        meaning = self._meanings[name]
        return "" if meaning == name else f" ; {meaning!r}"  # quoted, so it has no line break

    def _action(self, action: GroundAction) -> Iterator[str]:
        effects: dict[Term, list[str]] = {True: []}
        for when, name, how, value in action.changes:
            effects.setdefault(when, []).append(self._effect(name, how, value))
        for when, cost in action.costs if self._has_costs else ():
            effects.setdefault(when, []).append(self._effect(_COST, "+", cost))
        yield f"(:action {action.name}{self._comment(action.name)}"
        yield "  :parameters ()"
        yield f"  :precondition {self._conjunction(action.precondition)}"
        lines = [" ".join(["  :effect (and", *effects.pop(True)])]
        for when, each in effects.items():
            lines.append(
                f"    {self._call('when', [self._expression(when), self._call('and', each)])}"
            )
        yield from lines[:-1]
        yield f"{lines[-1]}))"

    def _effect(self, name: str, how: str, value: Term) -> str:
        if isinstance(value, bool):
            return f"({name})" if value else f"(not ({name}))"
        if how == "+" and isinstance(value, int | float) and value < 0:
            return f"(decrease ({name}) {_number(-value)})"
        return f"({'increase' if how == '+' else 'assign'} ({name}) {self._expression(value)})"

    def _conjunction(self, term: Term) -> str:
        return self._call(
            "and", map(self._expression, () if term is True else parts_of(term, "and"))
        )

    def _expression(self, term: Term) -> str:
        if isinstance(term, bool):
            return self._call("and" if term else "or", ())
        if not isinstance(term, Formula):
            return f"({term})" if isinstance(term, str) else _number(term)
        operator, operands = term.operator, [self._expression(each) for each in term.operands]
        if operator == "!=":
            return self._call("not", [self._call("=", operands)])
        while operator in ("+", "*") and len(operands) > 2:  # PDDL 2.1 takes only two
            operands[:2] = [self._call(operator, operands[:2])]
        return self._call("=" if operator == "==" else operator, operands)

    def _call(self, word: str, operands: Iterable[str]) -> str:
        self._used.add(word)
        return f"({' '.join([word, *operands])})"


def _number(value: float) -> str:
    """With no exponent, which PDDL lacks, and no point if it is whole, for Fast Downward."""
    return str(int(value)) if value == int(value) else f"{Decimal(repr(round(value, 15))):f}"


def _section(key: str, lines: list[str]) -> list[str]:
    return [f"({key}", *[f"  {line}" for line in lines], ")"] if lines else []


def _definition(title: str, *lines: str) -> str:
    return "\n".join([f"(define ({title})", *[f"  {line}" for line in lines], ")\n"])
