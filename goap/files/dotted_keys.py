"""TOML reads `woodpile.count = 3` as a table in a table. This makes one fact's name of it again.

That is done only after an entity of the file or a parameter, as `wood.min = 3` is a mistake.
"""

from collections.abc import Collection, Iterator
from typing import Any

from goap.errors import did_you_mean
from goap.files.facts import CONDITIONAL, OPERATORS, RESERVED
from goap.files.validation import Key, ValidationError, shortened, shown
from goap.model.parameters import parameter_of
from goap.model.spelling import Spelling

_KEYS = {"bounds": ("min", "max"), "needs": ("rate", "critical")}
_OF_ACTIONS = "pre", "effects", "when", "hopes", "until", "on_failure"
_OF_EFFECTS = "effects", "on_failure"


def join_dotted_keys(document: dict[str, Any]) -> None:
    entities = _table(document.get("entities"))
    for place, table in _tables_of_facts(document):
        own = _KEYS.get(str(place[0]), RESERVED)
        for head, inner in list(table.items()):
            if not isinstance(inner, dict) or inner.keys() <= {*own}:
                continue
            if not _is_conditional(place, head, inner, entities):
                _join(table, head, own, entities, place)


def _is_conditional(
    place: tuple[Key, ...], head: str, inner: dict[str, Any], entities: Collection[str]
) -> bool:
    """An entity may have a fact with the name of one of its keys."""
    if place[-1] not in _OF_EFFECTS or inner.keys().isdisjoint(CONDITIONAL):
        return False
    return {"if", "then"} <= inner.keys() or not (head in entities or parameter_of(head))


def _join(
    table: dict[str, Any],
    head: str,
    own: Collection[str],
    entities: Collection[str],
    place: tuple[Key, ...],
) -> None:
    inner, spelling = table[head], Spelling(own)
    for key in [key for key in inner if key not in own and not spelling.meant(key)]:
        fact = f"{head}.{key}"
        if head not in entities and not parameter_of(head):
            advice = f"if this is one fact's name, write it in quotes, as {shown(fact)}"
            hint = did_you_mean(head, entities) or _other_keys(key, place)
            raise ValidationError(f"unknown key{hint} ({advice})", *place, head, key)
        if fact in table:
            raise ValidationError("this key is given twice", *place, fact)
        table[fact] = inner.pop(key)
    if not inner:
        del table[head]


def _other_keys(key: str, place: tuple[Key, ...]) -> str:
    if place == ("start",):
        return ""
    keys = _KEYS.get(str(place[0]), OPERATORS)
    return did_you_mean(shortened(key).lower(), keys) or f"; the keys here are {', '.join(keys)}"


def _tables_of_facts(document: dict[str, Any]) -> Iterator[tuple[tuple[Key, ...], dict[str, Any]]]:
    """Whatever has the wrong shape is passed over, for the reader to refuse."""
    for key in ("start", "goal", *_KEYS):
        yield (key,), _table(document.get(key))
    for section, keys in (("actions", _OF_ACTIONS), ("goals", ("conditions", "when"))):
        for name, entry in _table(document.get(section)).items():
            for key, given in _table(entry).items():
                if key in keys:
                    yield (section, name, key), _table(given)
                    for fact, effect in _table(given).items() if key in _OF_EFFECTS else ():
                        yield from _tables_of_cases((section, name, key, fact), _table(effect))
                elif key == "any_of" and isinstance(given, list):
                    yield from (((section, name, key, n), _table(t)) for n, t in enumerate(given))


def _tables_of_cases(
    place: tuple[Key, ...], effect: dict[str, Any]
) -> Iterator[tuple[tuple[Key, ...], dict[str, Any]]]:
    while effect:
        yield (*place, "if"), _table(effect.get("if"))
        place, effect = (*place, "else"), _table(effect.get("else"))


def _table(raw: object) -> dict[str, Any]:
    return raw if isinstance(raw, dict) else {}
