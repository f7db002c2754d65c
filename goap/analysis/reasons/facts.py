"""Facts as clauses, such as "Ann has no axe" and "the gate is not open"."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from goap.agents import Agent
from goap.analysis.reasons.english import (
    definite,
    indefinite,
    is_adjective,
    joined,
    quoted,
    spoken,
    words_of,
)
from goap.model.conditions import Condition

_PLACES = ("at", "in", "on", "near", "under", "inside")
_UNCOUNTED = re.compile(r".*(light|ness)|rain|snow|fog|wind|power|water|food|danger|peace|smoke")
_VERBS = ("sees", "hears", "knows", "wants", "needs", "holds", "carries", "owns", "avoids", "takes")


class FactClauses:
    """Reads a fact's name as English, and quotes one that it cannot."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self._world = agent, agent.world
        self._state = agent.introspect().state

    def thing(self, name: str) -> str:
        """An agent goes by its bare name."""
        is_agent = name in self._world and isinstance(self._world[name], Agent)
        return name if is_agent else definite(name)

    def stating(self, fact: str, value: Any) -> str:
        owner, _, key = fact.rpartition(".")
        if owner:
            subject = self.thing(owner)
        else:
            subject = "" if fact in self._world.facts else self._agent.name
        name = words_of(key)
        if isinstance(value, bool):
            return _stating_truth(subject, name, is_true=value)
        said = self.thing(value) if isinstance(value, str) and value in self._world else None
        said = said or spoken(value)
        if subject and (name in _PLACES or name.endswith("ing")):
            return f"{subject} is {name} {said}"
        if subject and name in _VERBS:
            return f"{subject} {name} {said}"
        return f"{subject}'s {name} is {said}" if owner else f"{name} is {said}"

    def lacking(self, fact: str, condition: Condition) -> str:
        """How things stand, and for anything but a truth, how they should."""
        if condition.kind is bool:
            return self.stating(fact, not condition.holds(True))
        value = self._state[fact]
        if value is False:  # absent, and of no known kind
            value = 0 if condition.kind is float else None
        return f"{self.stating(fact, value)}, and should be {_wanted(condition)}"

    def unmet(self, conditions: Mapping[str, Condition]) -> str:
        unmet = [(fact, c) for fact, c in conditions.items() if not c.holds(self._state[fact])]
        return joined([self.lacking(*each) for each in unmet])

    def all_of(self, facts: Mapping[str, Any]) -> str:
        return joined([self.stating(*each) for each in facts.items()])


def _is_plural(noun: str) -> bool:
    return re.search(r"[^su]s$", noun) is not None


def _wanted(condition: Condition) -> str:
    if condition.allowed:
        return joined([spoken(value) for value in condition.allowed], "or")
    return str(condition).replace("'", "").replace("not ", "other than ")


def _stating_truth(subject: str, name: str, *, is_true: bool) -> str:
    """`subject` is empty for a fact of the world."""
    first, _, rest = name.partition(" ")
    start, _, last = name.rpartition(" ")
    is_so = "is" if is_true else "is not"
    if first == "is" and rest:
        return f"{subject or 'it'} {is_so} {rest}"
    if subject and rest:
        if first == "has":
            return f"{subject} has {'the' if is_true else 'no'} {rest}"
        if first == "can":
            return f"{subject} {'can' if is_true else 'cannot'} {rest}"
        if first in _PLACES:
            return f"{subject} {is_so} {name}"
        if first in _VERBS:
            verb = first.replace("ries", "rys").removesuffix("s")
            return f"{subject} {name}" if is_true else f"{subject} does not {verb} {rest}"
    if is_adjective(first) and (not rest or last in ("up", "out")):
        return f"{subject or 'it'} {is_so} {name}"
    if start and is_adjective(last) and not is_adjective(first):
        thing = start.removesuffix(" is")
        if _is_plural(thing):
            is_so = is_so.replace("is", "are")
        return f"{definite(thing)} {is_so} {last}"
    if not subject and not rest:
        if not is_true:
            return f"there {'are' if _is_plural(name) else 'is'} no {name}"
        if _is_plural(name):
            return f"there are {name}"
        return f"there is {name if _UNCOUNTED.fullmatch(name) else indefinite(name)}"
    return f"{quoted(name)} is {spoken(is_true)}"
