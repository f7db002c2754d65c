"""The structured reasons behind an explanation or a failed check."""

from collections.abc import Mapping
from enum import StrEnum

import attrs

from goap.model.conditions import Condition


class CauseKind(StrEnum):
    """What is wrong. Each member equals its name in lower case."""

    NEVER_SET = "never_set"
    QUANTITY = "quantity"
    EXCLUSIVE = "exclusive"
    CIRCULAR = "circular"
    REFUSED = "refused"
    NO_TARGET = "no_target"
    CUT_OFF = "cut_off"
    # Of a search:
    BUDGET = "budget"
    GAVE_UP = "gave_up"
    EXHAUSTED = "exhausted"
    NEAREST = "nearest"
    PLAN_EXISTS = "plan_exists"
    # Of a check:
    TYPO = "typo"
    NEVER_RUNS = "never_runs"
    OUT_OF_REACH = "out_of_reach"
    MIXED_KINDS = "mixed_kinds"
    UNDECLARED_READS = "undeclared_reads"


@attrs.frozen
class Cause:
    """One reason why `goal` has no plan, in words and as data.

    If it is `proved`, then no action in `chain` (from the goal downwards) can ever run, and
    `conditions` hold together in no state that can be reached. `limit` is a value that a
    quantity never passes, and `suggestion` the name that was probably meant.
    """

    kind: CauseKind
    text: str
    goal: str | None = None
    chain: tuple[str, ...] = ()
    conditions: Mapping[str, Condition] = attrs.field(factory=dict, hash=False)
    limit: float | None = None
    suggestion: str | None = None
    proved: bool = True

    @property
    def facts(self) -> tuple[str, ...]:
        return tuple(self.conditions)

    def __str__(self) -> str:
        return self.text
