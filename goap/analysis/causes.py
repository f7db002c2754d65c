"""The structured reasons behind an explanation or a failed check."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

import attrs

from goap.model.conditions import Condition

MOST_LISTED = 6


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


def phrase(fact: str, condition: Condition) -> str:
    """A condition as a person would say it: `has_axe`, `not lit`, `wood at least 3`."""
    if condition.kind is bool and condition.holds(True) != condition.holds(False):
        return fact if condition.holds(True) else f"not {fact}"
    is_plain = condition.allowed is not None and len(condition.allowed) == 1
    return f"{fact} = {condition}" if is_plain else f"{fact} {condition}"


def phrases(conditions: Mapping[str, Condition]) -> str:
    return listed(phrase(fact, condition) for fact, condition in conditions.items())


def listed(words: Iterable[str]) -> str:
    """`a, b and c`, cut short if there are many."""
    shown = list(words)
    if len(shown) > MOST_LISTED:
        shown[MOST_LISTED - 1 :] = [f"{len(shown) - MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
