"""Whether a translated problem may stray from its source, whose numbers are exact fractions."""

from collections.abc import Iterator

from goap.model import Problem
from goap.model.effects import Add, Assign, Computed, unnested
from goap.model.formulas import Formula
from goap.model.values import DECIMALS


def may_round(problem: Problem) -> bool:
    """Whether a fact may come to need more decimals than it keeps, as a third does."""
    parts = [*problem.state.values()]
    for action in problem.actions:
        for _, effect in unnested(action.effects):
            if isinstance(effect, Computed):
                parts += _parts(effect.function)
            elif isinstance(effect, Assign | Add):
                parts.append(effect.value if isinstance(effect, Assign) else effect.amount)
    fractions = [each for each in parts if isinstance(each, float) and not each.is_integer()]
    formulas = [each for each in parts if isinstance(each, Formula)]
    return (
        # One that uses the last decimal is taken to have been rounded already.
        any(round(each, DECIMALS - 1) != each for each in fractions)
        or any(each.operator == "/" for each in formulas)
        or (bool(fractions) and any(map(_adds_decimals, formulas)))
    )


def _adds_decimals(term: Formula) -> bool:
    return term.operator == "*" and sum(not isinstance(each, int) for each in term.operands) > 1


def _parts(term: object) -> Iterator[object]:
    yield term
    for operand in term.operands if isinstance(term, Formula) else ():
        yield from _parts(operand)
