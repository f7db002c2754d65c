"""Functions for generated actions. Unlike lambdas, they compare equal and print as code."""

import attrs

from goap.model import State
from goap.model.values import Value


@attrs.frozen
class Formula:
    """A pure function of one fact."""

    fact: str


@attrs.frozen
class CostIf(Formula):
    """A state-dependent cost: `then` while the fact equals `value`, else `otherwise`."""

    value: Value
    then: float
    otherwise: float

    def __call__(self, state: State, target: object) -> float:
        return self.then if state[self.fact] == self.value else self.otherwise


@attrs.frozen
class Unless(Formula):
    """A `when=` check that refuses while the fact equals `value`."""

    value: Value

    def __call__(self, state: State, target: object) -> bool:
        return bool(state[self.fact] != self.value)


@attrs.frozen
class ValueOf(Formula):
    """A computed effect that copies the fact."""

    def __call__(self, state: State, target: object) -> Value:
        value: Value = state[self.fact]
        return value
