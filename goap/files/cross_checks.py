"""The checks that span a file's tables: the kinds of its facts, and the names that it refers to."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from goap.errors import MixedKindsError, did_you_mean
from goap.files.facts import NO_VALUE
from goap.files.problem_schema import ProblemFile
from goap.files.validation import Key, ValidationError, dotted
from goap.model.conditions import Condition
from goap.model.effects import Conditional, as_effect
from goap.model.parameters import TARGET, entity_fact, parameters_in, placeholders, texts_of
from goap.model.spelling import Spelling
from goap.model.values import Kind, common_kind, kind_name, kind_of

MAX_FACTS = 20_000

Place = tuple[Key, ...]
Parameters = Mapping[str, str | None]
"""Each parameter's tag, `target` among them. The target of an offered task has no tag."""


class Use(NamedTuple):
    """One entry in a table of facts."""

    place: Place
    fact: str
    entry: Any
    """Its condition or effect, if it has one."""
    kind: Kind | None
    parameters: Parameters


class Checked(NamedTuple):
    kinds: Mapping[Any, tuple[Kind, Place]]
    """With the first use: of each fact by its name, and of each parameter's by `(tag, key)`."""
    doubts: list[ValidationError]
    """What only may be a fault: a name used once, which is one typo from a commoner one."""


def parameters_of(target: str | None, params: Mapping[str, str]) -> Parameters:
    return params if target is None else {TARGET: target, **params}


def cross_check(file: ProblemFile, parameters: Mapping[str, Parameters]) -> Checked:
    """Raise for the first fault, given each action's `parameters`."""
    uses = list(_uses(file, parameters))
    kinds = _kinds(file, uses)
    _check_ways(file)
    wanted = list(_tags(file))
    if not (file.entities or wanted or any(use.parameters for use in uses)):
        return Checked(kinds, [])
    _check_parameters(uses)
    tags = [tag for entity in file.entities.values() for tag in entity.tags]
    keys = [key for entity in file.entities.values() for key in entity.facts]
    entity_facts = list(_entity_facts(uses))
    of_entities = [(p, name) for p, name, _ in entity_facts if name is not None]
    _check_spelling(of_entities, list(file.entities), "no entity is named")
    own = [(p, key) for p, name, key in entity_facts if name is None or name in file.entities]
    doubts = _check_spelling(wanted, tags, "no entity in this file has the tag")
    doubts += _check_spelling(own, keys, "no entity in this file has the fact")
    return Checked(kinds, doubts)


def _uses(file: ProblemFile, parameters: Mapping[str, Parameters]) -> Iterator[Use]:
    for fact, value in file.start.items():
        yield Use(("start", fact), fact, None, kind_of(value), {})
    for place, table, declared in _tables(file, parameters):
        for fact, given in table.items():
            entry = given if isinstance(given, Condition) else as_effect(given, fact)
            if isinstance(entry, Conditional):
                yield from _uses_in_cases((*place, fact), fact, entry, declared)
            else:
                yield Use((*place, fact), fact, entry, entry.kind, declared)
    yield from (Use(("bounds", fact), fact, None, float, {}) for fact in file.bounds)
    yield from (Use(("needs", fact), fact, None, float, {}) for fact in file.needs)


def _uses_in_cases(
    place: Place, fact: str, effect: Conditional, declared: Parameters
) -> Iterator[Use]:
    for conditions, outcome in effect.cases:
        for tested, condition in conditions.items():
            yield Use((*place, "if", tested), tested, condition, condition.kind, declared)
        yield Use((*place, "then") if conditions else place, fact, outcome, outcome.kind, declared)
        place = *place, "else"


def _tables(
    file: ProblemFile, parameters: Mapping[str, Parameters]
) -> Iterator[tuple[Place, Mapping[str, Any], Parameters]]:
    yield ("goal",), file.goal, {}
    for name, goal in file.goals.items():
        declared = goal.for_any | goal.for_all
        yield ("goals", name, "conditions"), goal.conditions or {}, declared
        for index, conditions in enumerate(goal.any_of or ()):
            yield ("goals", name, "any_of", index), conditions, declared
        yield ("goals", name, "when"), getattr(goal, "when", {}), {}
    for name, action in file.actions.items():
        for key in ("pre", "effects", "hopes", "until", "on_failure", "when"):
            if table := getattr(action, key, None):
                yield ("actions", name, key), table, {} if key == "when" else parameters[name]


def _kinds(file: ProblemFile, uses: list[Use]) -> dict[Any, tuple[Kind, Place]]:
    """Refuse too many facts, and one that is used as two kinds."""
    facts = _FirstUses()
    by_tag = _FirstUses()  # the facts of parameters, as in `{item}.kind`
    for use in uses:
        if not use.parameters or not placeholders(use.fact):
            facts.note(use.fact, use.kind, use.place)
        elif (parts := entity_fact(use.fact)) and (tag := use.parameters.get(parts[0])):
            by_tag.note((tag, parts[1]), use.kind, use.place)
    tags_with: dict[str, set[str]] = {}
    for tag, key in by_tag:
        tags_with.setdefault(key, set()).add(tag)
    for name, entity in file.entities.items():
        for key, value in entity.facts.items():
            place = "entities", name, "facts", key
            facts.note(f"{name}.{key}", kind_of(value), place)
            for tag in sorted(tags_with.get(key, set()).intersection(entity.tags)):
                by_tag.note((tag, key), kind_of(value), place)
    return facts | by_tag


class _FirstUses(dict[Any, tuple[Kind, Place]]):
    def note(self, fact: object, kind: Kind | None, place: Place) -> None:
        if kind is None:
            return
        known, first = self.setdefault(fact, (kind, place))
        if len(self) > MAX_FACTS:
            raise ValidationError(f"there are more facts than the limit of {MAX_FACTS:,}", *place)
        agreed = common_kind(known, kind)
        if agreed is None:
            cause = f"the fact is {kind_name(kind)} here but {kind_name(known)} at {dotted(first)}"
            if str in (known, kind):
                cause += " (anything in quotes is a string)"
            if {known, kind} == {str, bool}:
                cause += f"; a string with no value is {NO_VALUE}"
            raise ValidationError(cause, *place) from MixedKindsError(cause, str(place[-1]))
        if agreed is not known:
            self[fact] = agreed, place


def _check_ways(file: ProblemFile) -> None:
    for name, goal in file.goals.items():
        for way in goal.ways or ():
            if way not in file.actions:
                hint = did_you_mean(way, file.actions) or did_you_mean(way.lower(), file.actions)
                raise ValidationError(f"there is no action {way!r}{hint}", "goals", name, "ways")


def _check_parameters(uses: list[Use]) -> None:
    for use in uses:
        for name in parameters_in(use.fact, use.entry):
            if name not in use.parameters:
                raise ValidationError(
                    f"there is no parameter {name!r}{_advice(name, use)}", *use.place
                )


def _advice(name: str, use: Use) -> str:
    if use.place[0] not in ("actions", "goals") or use.place[2] == "when":
        return "; none can be used here"
    if hint := did_you_mean(name.lower(), use.parameters):
        return hint
    if use.place[0] == "goals":
        return f'; give its tag, as in for_any = {{ {name} = "TAG" }}'
    example = 'target = "TAG"' if name == TARGET else f'params = {{ {name} = "TAG" }}'
    return f"; give its tag, as in {example}"


def _tags(file: ProblemFile) -> Iterator[tuple[Place, str]]:
    for name, action in file.actions.items():
        if action.target is not None:
            yield ("actions", name, "target"), action.target
        yield from ((("actions", name, "params", p), tag) for p, tag in action.params.items())
    for name, goal in file.goals.items():
        for key in ("for_any", "for_all"):
            yield from ((("goals", name, key, p), tag) for p, tag in getattr(goal, key).items())


def _entity_facts(uses: list[Use]) -> Iterator[tuple[Place, str | None, str]]:
    """Each fact with a dot: the entity's name, or None for a parameter, and what follows."""
    for use in uses:
        for fact in texts_of(use.fact, use.entry)[0]:
            name, _, key = fact.rpartition(".")
            if name and not placeholders(key):
                yield use.place, None if placeholders(name) else name, key


def _check_spelling(
    used: list[tuple[Place, str]], known: list[str], lack: str
) -> list[ValidationError]:
    """Refuse a name that is one typo from a known one. Any other may well be meant."""
    counts, names = Counter(name for _, name in used), dict.fromkeys(known)
    declared = Spelling(names)
    common = Spelling(name for name, count in counts.items() if count > 1)
    doubts = []
    for place, name in used:
        if name in names:
            continue
        if meant := declared.meant(name):
            raise ValidationError(f"{lack} {name!r}; did you mean {meant!r}?", *place)
        if counts[name] == 1 and (meant := common.meant(name)):
            cause = f"{name!r} is used nowhere else; did you mean {meant!r}?"
            doubts.append(ValidationError(cause, *place))
        names[name] = None
    return doubts
