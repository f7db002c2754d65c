"""A hash join for grounding: 1,000 piles find their items without trying a million pairs."""

from collections.abc import Mapping, Sequence
from typing import Any

from goap.model.conditions import Condition, SameAs
from goap.model.parameters import Names, in_fact, in_value, parameter_of, placeholders
from goap.model.places import Place
from goap.model.static_facts import StaticFacts


class JoinIndex:
    """A parameter's candidates, by a static fact that must equal something bound earlier.

    That is another fact, by `same_as`, or another parameter, as in `{"{item}.owner": "{target}"}`.
    It may give too many candidates, so the conditions are still tested.
    """

    def __init__(
        self,
        static: StaticFacts,
        parameter: str,
        candidates: Sequence[Place],
        tests: Sequence[tuple[str, Condition]],
    ) -> None:
        self._static, self._candidates = static, candidates
        self._equals: Condition | None = None
        self._by_value: Mapping[Any, list[Place]] = {}
        for lifted, condition in _equalities(parameter, tests):
            facts = [in_fact(lifted, {parameter: entity.name}) for entity in candidates]
            if all(map(static.is_static, facts)):
                by_value: dict[Any, list[Place]] = {}
                for fact, entity in zip(facts, candidates, strict=True):
                    by_value.setdefault(self._value_of(fact), []).append(entity)
                self._equals, self._by_value = condition, by_value
                break

    def matching(self, names: Names) -> Sequence[Place]:
        if isinstance(self._equals, SameAs):
            fact = in_fact(self._equals.fact, names)
            if self._static.is_static(fact):
                return self._by_value.get(self._value_of(fact), ())
        elif self._equals is not None and self._equals.allowed:
            return self._by_value.get(in_value(self._equals.allowed[0], names), ())
        return self._candidates

    def _value_of(self, fact: str) -> Any:
        value = self._static.value_of(fact)
        return False if value is None else value


def _equalities(
    parameter: str, tests: Sequence[tuple[str, Condition]]
) -> list[tuple[str, Condition]]:
    """Each fact of the parameter alone, with the condition that ties it to the others."""
    found: list[tuple[str, Condition]] = []
    for fact, condition in tests:
        if isinstance(condition, SameAs):
            for own, other in ((fact, condition.fact), (condition.fact, fact)):
                if placeholders(own) == [parameter] and parameter not in placeholders(other):
                    found.append((own, SameAs(other)))
        elif placeholders(fact) == [parameter] and len(allowed := condition.allowed or ()) == 1:
            found += [(fact, condition)] * (parameter_of(allowed[0]) not in (None, parameter))
    return found
