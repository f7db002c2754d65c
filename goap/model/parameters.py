"""Lifted conditions and effects: `{target}` and `{NAME}` stand for the names of entities."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from inspect import signature
from typing import Any, NamedTuple

import attrs

from goap.errors import ModelError, did_you_mean
from goap.model.conditions import Condition, SameAs, conjunction
from goap.model.effects import Assign, Computed, Conditional, Copy, Effect, Outcome, unnested
from goap.model.state import State
from goap.model.table import Table
from goap.model.values import as_name

TARGET = "target"
Names = Mapping[str, str]
"""The name of the entity that each parameter is bound to."""

_PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)\}")
_ENTITY_FACT = re.compile(r"\{([^\W\d]\w*)\}\.([^.{}]+)")


def placeholders(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text) if "{" in text else []


def ends_of(lifted: str) -> tuple[str, str]:
    """The text before a fact's first placeholder, and that after its last."""
    return lifted[: lifted.index("{")], lifted[lifted.rindex("}") + 1 :]


def entity_fact(fact: str) -> tuple[str, str] | None:
    """The parameter and the entity's own name for the fact, if it is like `{item}.kind`."""
    match = _ENTITY_FACT.fullmatch(fact)
    return (match[1], match[2]) if match else None


def in_fact(fact: str, names: Names) -> str:
    if "{" in fact:
        for parameter, name in names.items():
            fact = fact.replace(f"{{{parameter}}}", name)
    return fact


def parameter_of(value: object) -> str | None:
    """A value is a placeholder only as a whole, so that "Hello, {target}" stays text."""
    match = _PLACEHOLDER.fullmatch(value) if type(value) is str else None
    return match[1] if match else None


def in_value(value: Any, names: Names) -> Any:
    if type(value) is str and value[:1] == "{" and value[-1:] == "}":
        return names.get(value[1:-1], value)
    return value


def in_condition(condition: Condition, names: Names) -> Condition:
    if isinstance(condition, SameAs):
        return SameAs(in_fact(condition.fact, names))
    if condition.kind is not str:
        return condition
    allowed = condition.allowed and tuple(in_value(value, names) for value in condition.allowed)
    return Condition(str, allowed, tuple(in_value(value, names) for value in condition.excluded))


def in_effect(effect: Effect, names: Names) -> Effect:
    if not isinstance(effect, Conditional):
        return _in_outcome(effect, names)
    cases = []
    for conditions, outcome in effect.cases:
        tests = [(in_fact(fact, names), in_condition(c, names)) for fact, c in conditions.items()]
        cases.append((Table(conjunction(tests)), _in_outcome(outcome, names)))
    return Conditional(tuple(cases))


def _in_outcome(effect: Outcome, names: Names) -> Outcome:
    if isinstance(effect, Assign):
        return Assign(in_value(effect.value, names), str) if effect.kind is str else effect
    if not isinstance(effect, Computed):
        return effect
    function = effect.function
    copy = Copy(in_fact(function.fact, names)) if isinstance(function, Copy) else function
    return Computed(copy, in_reads(effect.reads, names))


def in_reads(reads: frozenset[str] | None, names: Names) -> frozenset[str] | None:
    return reads and frozenset(in_fact(fact, names) for fact in reads)


def texts_of(fact: str, entry: Condition | Effect | None) -> tuple[list[str], list[Any]]:
    """The facts' names and the values in one entry of a table."""
    if isinstance(entry, SameAs):
        return [fact, entry.fact], []
    if isinstance(entry, Condition):
        return [fact], [*(entry.allowed or ()), *entry.excluded]
    if isinstance(entry, Conditional):
        parts = [texts_of(*each) for each in unnested({fact: entry})]
        facts = dict.fromkeys([fact, *(each for names, _ in parts for each in names)])
        return list(facts), [value for _, values in parts for value in values]
    if isinstance(entry, Computed):
        return [fact, *sorted(entry.reads or ())], []
    return [fact], [entry.value] if isinstance(entry, Assign) else []


def parameters_in(fact: str, entry: Condition | Effect | None) -> Iterator[str]:
    facts, values = texts_of(fact, entry)
    for each in facts:
        yield from placeholders(each)
    yield from filter(None, map(parameter_of, values))


class Template(NamedTuple):
    """What is lifted about an action or a goal."""

    used: frozenset[str]
    """The parameters that its facts and values mention."""


def may_be_lifted(*tables: Mapping[str, Any]) -> bool:
    """A quick look, which spares most actions `template_of`."""
    for table in tables:
        for fact, entry in table.items():
            kind = entry.kind
            if "{" in fact or kind is None:  # `same_as`, and computed or conditional effects
                return True
            if kind is str and "{" in repr(texts_of(fact, entry)[1]):
                return True
    return False


def template_of(
    tables: Iterable[Mapping[str, Any]], declared: Collection[str], where: str
) -> Template | None:
    """None if the tables need no grounding. A misspelt parameter is an error."""
    used: dict[str, str] = {}
    compares = False
    for table in tables:
        for fact, entry in unnested(table):
            compares = compares or type(entry) is SameAs
            if "{" in fact or entry is None or entry.kind in (str, None):
                used.update(dict.fromkeys(parameters_in(fact, entry), fact))
    has_params = any(parameter != TARGET for parameter in declared)
    for parameter, fact in used.items():
        # Where no parameter is declared or nearly named, braces may be a game's own text.
        if parameter not in declared:
            hint = did_you_mean(parameter, declared)
            if has_params or hint or entity_fact(fact):
                raise ModelError(f"{where} has no parameter {parameter!r}, as in {fact!r}{hint}")
    known = frozenset(used).intersection(declared)
    return Template(known) if known or has_params or compares else None


def as_params(raw: object, what: str) -> Table[Any]:
    """Parameters' names with the tag of each, or with the entity that it is bound to."""
    if not isinstance(raw, Mapping):
        raise ModelError(f"{what} must be a dict of names and tags, not {raw!r}")
    for name, tag in raw.items():
        if not isinstance(name, str) or parameter_of(f"{{{name}}}") is None:
            raise ModelError(f"a name in {what} must be a word, not {name!r}")
        as_name(getattr(tag, "name", tag), f"the tag of {name!r} in {what}")
    return Table(raw)


@attrs.frozen(repr=False)
class WithParams:
    """A function of `(state, target)` that also takes some bound entities, by name."""

    function: Callable[..., Any]
    wanted: tuple[str, ...]
    entities: tuple[Any, ...] = attrs.field(default=(), eq=lambda bound: tuple(map(id, bound)))

    def with_params(self, params: Mapping[str, Any]) -> "WithParams":
        return WithParams(self.function, self.wanted, tuple(params[name] for name in self.wanted))

    def __call__(self, state: State, target: Any) -> Any:
        return self.function(state, target, **dict(zip(self.wanted, self.entities, strict=True)))

    def __repr__(self) -> str:
        return repr(self.function)


def bound_to_params(function: Any, params: Mapping[str, Any]) -> Any:
    return function.with_params(params) if hasattr(function, "with_params") else function


def taking_params(function: Any, params: Collection[str]) -> Any:
    """Wrap `function` if it names any of `params` after its state and target."""
    if not params or not callable(function) or hasattr(function, "with_params"):
        return function
    try:
        wanted = tuple(name for name in list(signature(function).parameters)[2:] if name in params)
    except ValueError:  # a built-in that publishes no signature
        return function
    return WithParams(function, wanted) if wanted else function
