"""Conditions and lists in words."""

from collections.abc import Iterable, Mapping

from goap.model.conditions import Condition

MOST_LISTED = 6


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
    if len(shown) == 1:
        return shown[0]
    if len(shown) > MOST_LISTED:
        shown[MOST_LISTED - 1 :] = [f"{len(shown) - MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
