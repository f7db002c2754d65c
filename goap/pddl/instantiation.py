"""Putting objects in for variables. Quantifiers are expanded, and static atoms worked out."""

from collections.abc import Iterable
from typing import NamedTuple

from goap.errors import InputError
from goap.model.formula_compiler import Change
from goap.model.formulas import Term, formula
from goap.pddl.lifted import (
    Atom,
    Binding,
    Expression,
    LiftedTask,
    Objects,
    Operation,
    Quantified,
    Same,
    Schema,
    Variables,
    arguments_in,
    ground_name,
    leaves,
    members,
)

# Limits, so that a refusal comes within a few seconds.
MAX_TRIES = 2_000_000
MAX_EFFECTS = 400_000


class LimitError(Exception):
    """Its text is the limit that grounding has passed."""


class Operator(NamedTuple):
    """A schema with its parameters bound."""

    schema: str
    objects: Objects
    precondition: Term
    changes: list[Change]
    cost: Term

    @property
    def name(self) -> str:
        return ground_name(self.schema, self.objects)


class Instantiator:
    """A number with no value fails the comparison that reads it, even under `not`, and rules out
    the step whose effect or cost does. So does a division by zero.
    """

    def __init__(self, task: LiftedTask) -> None:
        self._task = task
        self.changing = {effect.atom.name for each in task.schemas for effect in each.effects}
        self.start: dict[str, bool | float] = {}
        """The first value of each fact that has been mentioned."""
        self.atoms: dict[str, tuple[str, Objects]] = {}
        """The predicate and the objects of each of those that stands for an atom."""
        # For each quantifier, which its variables identify: the static tests that can be made once
        # none, one, two and so on of them are bound.
        self._tests: dict[Variables, list[list[Expression]]] = {}
        self._tries = self._effects = 0

    def count(self, tries: int) -> None:
        self._tries += tries
        if self._tries > MAX_TRIES:
            raise LimitError(f"{MAX_TRIES:,} tries")

    def operator(self, schema: Schema, binding: Binding) -> Operator | None:
        """None if static atoms rule it out."""
        needs = [self.condition(schema.precondition, binding)]
        if needs[0] is False:
            return None
        changes: list[Change] = []
        for variables, lifted, atom, operator, value in schema.effects:
            bindings = self._extended(binding, variables, lifted)
            self._effects += len(bindings)
            if self._effects > MAX_EFFECTS:
                raise LimitError(f"{MAX_EFFECTS:,} effects")
            for each in bindings:
                if (condition := self.condition(lifted, each)) is False:
                    continue
                if isinstance(value, bool):
                    changes.append((condition, self._fact(atom, each), "=", value))
                    continue
                own: list[Term] = []
                fact, has_value = self._numeric_fact(atom, each)
                changes.append((condition, fact, operator, self.number(value, each, own)))
                if operator == "+":
                    own.append(has_value)
                elif isinstance(has_value, str):
                    changes.append((condition, has_value, "=", True))
                needs.append(formula("or", formula("not", condition), formula("and", *own)))
        cost = self.number(schema.cost, binding, needs)
        if (precondition := formula("and", *needs)) is False:
            return None
        objects = tuple(binding[number] for number, _ in schema.parameters)
        return Operator(schema.name, objects, precondition, changes, cost)

    def goal(self) -> Term:
        """If a static atom rules it out, that atom as a fact, so that the cause can be told."""
        for part in members(self._task.goal):
            if isinstance(part, Atom) and self.condition(part, {}) is False:
                return self._fact(part, {})
        return self.condition(self._task.goal, {})

    def condition(self, lifted: Expression, binding: Binding) -> Term:
        if isinstance(lifted, Atom):
            if lifted.name in self.changing:
                return self._fact(lifted, binding)
            return lifted.objects(binding) in self._task.start[lifted.name]
        if isinstance(lifted, Same):
            return binding.get(lifted.left, lifted.left) == binding.get(lifted.right, lifted.right)
        if isinstance(lifted, Quantified):
            inner = "or" if lifted.operator == "and" else "and"
            bindings = self._extended(binding, lifted.variables, lifted.body, inner)
            return _junction(lifted.operator, (self.condition(lifted.body, b) for b in bindings))
        if not isinstance(lifted, Operation):
            return lifted
        operator, operands = lifted
        if operator in ("and", "or"):
            return _junction(operator, (self.condition(each, binding) for each in operands))
        tested = operands[0] if operator == "not" else lifted
        if not isinstance(tested, Operation):
            return formula("not", self.condition(tested, binding))
        needs: list[Term] = []
        test = formula(tested.operator, *[self.number(n, binding, needs) for n in tested.operands])
        return formula("and", *needs, test if tested is lifted else formula("not", test))

    def number(self, lifted: Expression, binding: Binding, needs: list[Term]) -> Term:
        """Adds to `needs` the conditions for it to have a value."""
        if isinstance(lifted, Operation):
            operands = [self.number(each, binding, needs) for each in lifted.operands]
            if lifted.operator == "/":
                needs.append(formula("!=", operands[1], 0))
            return formula(lifted.operator, *operands)
        if not isinstance(lifted, Atom):
            assert not isinstance(lifted, Same | Quantified)
            return lifted
        if lifted.name in self.changing:
            fact, has_value = self._numeric_fact(lifted, binding)
            needs.append(has_value)
            return fact
        value = self._task.start[lifted.name].get(lifted.objects(binding))
        needs.append(value is not None)
        return value or 0

    def _fact(self, atom: Atom, binding: Binding, absent: bool | float = False) -> str:
        objects = atom.objects(binding)
        fact = ground_name(atom.name, objects)
        if fact not in self.start:
            self.start[fact] = self._task.start[atom.name].get(objects, absent)
            self.atoms[fact] = atom.name, objects
        elif self.atoms[fact] != (atom.name, objects):
            raise ambiguous(fact)
        return fact

    def _numeric_fact(self, atom: Atom, binding: Binding) -> tuple[str, Term]:
        """With the condition that it has a value."""
        fact = self._fact(atom, binding, absent=0)
        if self.atoms[fact][1] in self._task.start[atom.name]:
            return fact, True
        self.start[has_value := f"{fact} has a value"] = False
        return fact, has_value

    def is_static(self, condition: Expression) -> bool:
        return all(isinstance(x, Same) or x.name not in self.changing for x in leaves(condition))

    def _extended(
        self, binding: Binding, variables: Variables, body: Expression, junction: str = "and"
    ) -> list[Binding]:
        """A binding is dropped as soon as a static member of `body` decides its `junction`."""
        if not variables:
            return [binding]
        numbers = [number for number, _ in variables]
        if variables not in self._tests:
            self._tests[variables] = [[] for _ in range(len(numbers) + 1)]
            for test in filter(self.is_static, members(body, junction)):
                used = arguments_in(test)
                bound = max((n for n, each in enumerate(numbers, 1) if each in used), default=0)
                self._tests[variables][bound].append(test)
        bindings, decisive = [binding], junction == "or"
        for bound, tests in enumerate(self._tests[variables]):
            if bound:
                number, kind = variables[bound - 1]
                names = self._task.objects.get(kind, ())
                self.count(len(bindings) * len(names))
                bindings = [{**each, number: name} for each in bindings for name in names]
            for test in tests:
                bindings = [b for b in bindings if self.condition(test, b) is not decisive]
        return bindings


def ambiguous(name: str) -> InputError:
    """A problem that is built in Python may have commas and brackets in its names."""
    return InputError(f"two things are both written {name!r}; rename one")


def _junction(operator: str, terms: Iterable[Term]) -> Term:
    """Stops at the first term that decides it."""
    decisive, kept = operator == "or", []
    for term in terms:
        if term is decisive:
            return decisive
        kept.append(term)
    return formula(operator, *kept)
