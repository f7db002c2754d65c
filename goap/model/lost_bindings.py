"""Why grounding left a lifted action, or a goal, with no binding that would serve."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, product
from typing import Any, NamedTuple

from goap.model.action import Action
from goap.model.bounds import Bounds
from goap.model.conditions import Condition, SameAs
from goap.model.effects import Assign, Effect, cases_of
from goap.model.goal import Goal
from goap.model.grounding import Entities, entities_by_tag
from goap.model.parameters import (
    TARGET,
    Names,
    Template,
    entity_fact,
    in_condition,
    in_effect,
    in_fact,
    parameter_of,
    parameters_in,
    placeholders,
)
from goap.model.places import AT, Place
from goap.model.problem import Problem
from goap.model.reachability import helps
from goap.model.static_facts import StaticFacts
from goap.model.values import as_code
from goap.model.wording import phrase

# Limits on the work, not measured.
_MOST_COMBINATIONS, _DEEPEST = 20_000, 3
Choices = dict[str, list[str]]
"""For each parameter, the names of the entities that it may still be bound to."""


class Schema(NamedTuple):
    """A lifted action, or one alternative of a `for_any` goal, with what it may bind."""

    name: str
    conditions: Mapping[str, Condition]
    effects: Mapping[str, Effect]
    tags: Mapping[str, str]
    choices: Choices

    @property
    def template(self) -> Template:
        return Template(frozenset(self.tags))

    @staticmethod
    def of_action(
        action: Action, entities: Entities, targets: Iterable[Place] | None = None
    ) -> Schema:
        """`targets` stands in for the entities with the action's tag."""
        tags = dict(action.params)
        choices = {name: _names(entities(tag)) for name, tag in tags.items()}
        if action.place is not None:
            tags[TARGET], choices[TARGET] = TARGET, [action.place.name]
        elif action.tag is not None:
            tags = {TARGET: action.tag, **tags}
            choices[TARGET] = _names(entities(action.tag) if targets is None else targets)
        effects = dict(action.effects)
        if action.tag is not None:
            effects[AT] = Assign(f"{{{TARGET}}}", str)
        return Schema(action.name, action.pre, effects, tags, choices)

    @staticmethod
    def of_goal(goal: Goal, entities: Entities) -> list[Schema]:
        tags = {**goal.for_any, **goal.for_all}
        choices = {name: _names(entities(tag)) for name, tag in tags.items()}
        return [Schema(goal.name, each, {}, tags, choices) for each in goal.alternatives]

    def bindings_for(self, fact: str, condition: Condition, bounds: Bounds) -> Iterator[Choices]:
        """For each effect that could meet the condition, the choices with which it does."""
        outcomes = ((f, each) for f, given in self.effects.items() for _, each in cases_of(given))
        for lifted, effect in outcomes:
            if (names := _unified(lifted, fact, self.tags)) is None:
                continue
            choices = {**self.choices, **{p: [n] for p, n in names.items()}}
            if not all(name in self.choices[parameter] for parameter, name in names.items()):
                continue
            source = parameter_of(effect.value) if isinstance(effect, Assign) else None
            if source in choices:
                fitting = [
                    n for n in choices[source] if condition.kind is str and condition.holds(n)
                ]
                if fitting or (not choices[source] and condition.allowed is None):
                    yield {**choices, source: fitting}
            elif helps(bounds, fact, in_effect(effect, names), condition):
                yield choices


class Loss(NamedTuple):
    """Why no binding is left, in words that follow "but"."""

    text: str
    empty_tag: str | None = None
    wanted: tuple[str, Condition] | None = None
    """A ground condition that never holds, if it comes down to one."""


def no_target_has(tag: str) -> str:
    return f"no target has the tag {tag!r}"


class LostBindings:
    """`schemas` are the lifted actions, and `ground` all the actions that a planner is given.

    `lack` words the absence of any entity with a tag.
    """

    def __init__(
        self,
        schemas: Sequence[Schema],
        ground: Sequence[Action],
        values: Mapping[str, Any],
        drifting: Container[str],
        bounds: Bounds,
        lack: Callable[[str], str] = no_target_has,
    ) -> None:
        self.schemas, self._ground, self._bounds, self._lack = schemas, ground, bounds, lack
        self._values, self._drifting = values, drifting

    @staticmethod
    def of(problem: Problem) -> LostBindings:
        entities = entities_by_tag(problem.targets)
        schemas = [Schema.of_action(a, entities) for a in problem.actions if a.template]
        values, bounds = problem.state.stored, problem.bounds
        return LostBindings(schemas, problem.bound_actions, values, problem.drifting, bounds)

    @cached_property
    def as_written(self) -> StaticFacts:
        """What could change if every lifted action could run."""
        flat = [action for action in self._ground if action.origin is None]
        return StaticFacts([*flat, *self.schemas], self._values, self._drifting)

    @cached_property
    def _as_grounded(self) -> StaticFacts:
        return StaticFacts(self._ground, self._values, self._drifting)

    def helping(
        self, fact: str, condition: Condition, depth: int = _DEEPEST
    ) -> Iterator[tuple[Schema, Loss]]:
        """Each lifted action that would meet the condition, but has no binding that does."""
        for schema in self.schemas:
            ways = schema.bindings_for(fact, condition, self._bounds)
            losses = [self.loss(schema, choices, depth) for choices in ways]
            if losses and losses[0] is not None and all(losses):
                yield schema, losses[0]

    def loss(
        self, schema: Schema, choices: Choices | None = None, depth: int = _DEEPEST
    ) -> Loss | None:
        """None if some binding may pass all the conditions."""
        choices = schema.choices if choices is None else choices
        for static in (self.as_written, self._as_grounded):
            if isinstance(loss := narrowed(schema, choices, static), Loss):
                if loss.empty_tag is not None:
                    return loss._replace(text=self._lack(loss.empty_tag))
                deeper = self.helping(*loss.wanted, depth - 1) if loss.wanted and depth else ()
                for other, why in deeper:
                    text = f"{loss.text}; {other.name} would help, but {why.text}"
                    return why._replace(text=text)
                ending = ", and no action brings that about" * (loss.wanted is not None)
                return loss._replace(text=loss.text + ending)
        return None

    def of_goal(self, goal: Goal, entities: Entities) -> Loss | None:
        """For a `for_any` goal that no entity could meet, whatever actions can run."""
        if not goal.for_any:
            return None
        if not all(map(entities, goal.for_any.values())):
            tag = next(tag for tag in goal.for_any.values() if not entities(tag))
            return Loss(self._lack(tag), empty_tag=tag)
        if not all(map(entities, goal.for_all.values())):
            return None  # it is met
        schemas = Schema.of_goal(goal, entities)
        outcomes = [narrowed(schema, schema.choices, self.as_written) for schema in schemas]
        losses = [each for each in outcomes if isinstance(each, Loss) and each.wanted is None]
        return losses[0] if len(losses) == len(schemas) else None


def narrowed(schema: Schema, choices: Choices, static: StaticFacts) -> Choices | Loss:
    """Drop the entities that a condition rules out, until one leaves a parameter with none."""
    for parameter, tag in schema.tags.items():
        if not choices[parameter]:
            return Loss(no_target_has(tag), empty_tag=tag)
    choices = dict(choices)
    tests = [
        (list(dict.fromkeys(p for p in parameters_in(fact, c) if p in choices)), fact, c)
        for fact, c in schema.conditions.items()
    ]
    for own, fact, condition in sorted(tests, key=lambda test: len(test[0])):
        pools = [_distinct(p, choices[p], fact, condition, static) for p in own]
        tried = list(islice(product(*pools), _MOST_COMBINATIONS))
        passed = [
            picks
            for picks in tried
            if static.may_hold_for(
                fact, condition, {p: g[0] for p, g in zip(own, picks, strict=True)}
            )
        ]
        if len(tried) == _MOST_COMBINATIONS:
            continue
        if not passed:
            return _worded(schema, choices, own, fact, condition, static)
        for index, parameter in enumerate(own):
            groups = {picks[index][0]: picks[index] for picks in passed}
            choices[parameter] = [name for group in groups.values() for name in group]
    return choices


def _distinct(
    parameter: str, names: list[str], fact: str, condition: Condition, static: StaticFacts
) -> list[list[str]]:
    """The names in groups that the condition cannot tell apart, so that one is tried of each."""
    sides = [fact, condition.fact] if isinstance(condition, SameAs) else []
    own = [side for side in sides if parameter in placeholders(side)]
    if len(own) != 1 or entity_fact(own[0]) is None:
        return [[name] for name in names]
    groups: dict[object, list[str]] = {}
    for name in names:
        side = in_fact(own[0], {parameter: name})
        groups.setdefault((static.is_static(side), static.value_of(side)), []).append(name)
    return list(groups.values())


def _worded(
    schema: Schema,
    choices: Choices,
    own: list[str],
    lifted: str,
    test: Condition,
    static: StaticFacts,
) -> Loss:
    """A parameter with one choice left goes by that entity's name, and others by their tag."""
    sides = [lifted, test.fact] if isinstance(test, SameAs) else [lifted]
    is_open = {p: len(choices[p]) > 1 for p in own}
    if len(own) == len(sides) == 2 and not any(is_open.values()):
        is_open = {p: choices[p] is schema.choices[p] and p != TARGET for p in own}  # not asked for
    names = {p: choices[p][0] for p in own if not is_open[p]}
    fact, condition = in_fact(lifted, names), in_condition(test, names)

    def none_of(parameter: str) -> str:
        is_narrowed = len(choices[parameter]) < len(schema.choices[parameter])
        return f"no {schema.tags[parameter]}{' that it could use' * is_narrowed}"

    if isinstance(condition, SameAs):
        one, other = sorted([fact, condition.fact], key=lambda side: "{" in side)
        reading = f"{one} is {as_code(static.value_of(one))}"
        if not any(is_open.values()):
            return Loss(f"{reading} and {other} is {as_code(static.value_of(other))}")
        if (parts := entity_fact(other)) and "{" not in one:
            return Loss(f"{reading} and {none_of(parts[0])} has that {parts[1]}")
        if parts and (first := entity_fact(one)):
            whose = f"any {schema.tags[first[0]]}'s {first[1]}"
            return Loss(f"{none_of(parts[0])} has a {parts[1]} that is the same as {whose}")
    elif not any(is_open.values()):
        return Loss(f"it needs {phrase(fact, condition)}", wanted=(fact, condition))
    elif (parts := entity_fact(fact)) and sum(is_open.values()) == 1 and is_open.get(parts[0]):
        return Loss(f"{none_of(parts[0])} has, or can be given, {phrase(parts[1], condition)}")
    elif "{" not in fact:
        example = in_condition(test, {p: choices[p][0] for p in own})
        return Loss(f"it needs, say, {phrase(fact, example)}", wanted=(fact, example))
    return Loss(f"no binding can give {phrase(fact, condition)}")


def _unified(lifted: str, fact: str, parameters: Container[str]) -> Names | None:
    """The names with which the lifted fact is this one."""
    own = [name for name in placeholders(lifted) if name in parameters]
    pattern = re.escape(lifted)
    for name in dict.fromkeys(own):
        mark = re.escape(f"{{{name}}}")
        pattern = pattern.replace(mark, f"(?P<{name}>.+)", 1).replace(mark, f"(?P={name})")
    match = re.fullmatch(pattern, fact, re.DOTALL)
    return match and match.groupdict()


def _names(entities: Iterable[Place]) -> list[str]:
    return [entity.name for entity in entities]
