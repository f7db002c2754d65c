"""A ground task in PDDL's terms. In its formulas, a string is a predicate or a function."""

from typing import NamedTuple

from goap.model.formula_compiler import Change
from goap.model.formulas import Term


class GroundAction(NamedTuple):
    name: str
    precondition: Term
    changes: list[Change]
    """Of those on one name, no two apply together."""
    costs: list[tuple[Term, Term]]
    """Conditions of which exactly one holds, each with the cost."""


class GroundTask(NamedTuple):
    predicates: dict[str, bool]
    """Each with its value at the start, as for `functions`."""
    functions: dict[str, float]
    actions: list[GroundAction]
    goal: Term
