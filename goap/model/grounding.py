"""Grounding: binding the parameters of lifted actions and goals to entities.

Parameters are bound one at a time, and a condition is tested as soon as all of its own are, so a
binding that static facts rule out is never completed.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any

import attrs

from goap.errors import ModelError
from goap.model.action import Action
from goap.model.action_set import ActionSet
from goap.model.conditions import Condition, SameAs, as_condition, conjunction
from goap.model.effects import Assign, Computed, Copy, Effect, as_effect, combined
from goap.model.goal import Goal
from goap.model.join_index import JoinIndex
from goap.model.parameters import (
    TARGET,
    Names,
    bound_to_params,
    entity_fact,
    in_condition,
    in_effect,
    in_fact,
    in_reads,
    parameter_of,
    parameters_in,
)
from goap.model.places import Place
from goap.model.state import State
from goap.model.static_facts import StaticFacts, are_same
from goap.model.table import Table
from goap.model.values import kind_of

# Limits, so that a refusal comes within about a second.
MAX_GROUND = 50_000
MAX_TRIES = 200_000

Entities = Callable[[str], Sequence[Place]]
"""Gives the entities with a tag."""
Binding = dict[str, Place]
Pinned = tuple[tuple[str, Any], ...]
"""The values of the static facts that `same_as` compares or copies."""
Part = list[tuple[str, Condition]]
"""A goal's conditions for one binding. Two are on one fact if two parameters are one entity."""
_Tests = dict[str | None, list[tuple[str, Condition]]]
_NO_TESTS: Table[Condition] = Table()
_FEWEST_INDEXED = 3
_BLANKS: dict[type | None, Any] = {bool: False, float: 0}


def entities_by_tag(targets: Sequence[Place]) -> Entities:
    by_tag: dict[str, list[Place]] = {}
    for target in targets:
        for tag in target.tags:
            by_tag.setdefault(tag, []).append(target)
    return lambda tag: by_tag.get(tag, ())


def grounded(
    actions: ActionSet,
    goals: Sequence[Goal],
    entities: Entities,
    values: Mapping[str, Any],
    drifting: Container[str],
) -> tuple[ActionSet, tuple[Goal, ...]]:
    """Actions, whose targets are already bound, and goals, with every parameter bound."""
    grounder = Grounder(StaticFacts(actions, values, drifting), entities)
    goals = tuple(map(grounder.goal, goals))
    if not actions.lookup.needs_binding:
        return actions, goals
    # All the bindings are found before any action is made, so that a refusal is quick.
    found = [(action, action.template and grounder.bindings(action)) for action in actions]
    return ActionSet(
        each
        for action, bindings in found
        for each in ([action] if bindings is None else [instantiated(action, *b) for b in bindings])
    ), goals


class Grounder:
    """For one problem. The limits are on all that it grounds, together."""

    def __init__(self, static: StaticFacts, entities: Entities) -> None:
        self.static, self._entities = static, entities
        self._found = self._tries = 0
        self._schedules: dict[object, tuple[_Tests, _Tests]] = {}
        self._unary: dict[object, list[Place]] = {}
        self._indexes: dict[object, JoinIndex] = {}

    def bindings(self, action: Action) -> list[tuple[Binding, Pinned]]:
        """For a lifted action whose target, if it has one, is already bound."""
        names = {} if action.place is None else {TARGET: action.place.name}
        found = self._join(action.pre, action.params, names, f"action {action.name!r}")
        return [(binding, pinned_in(action, binding, self.static)) for binding in found]

    def _join(
        self, conditions: Table[Condition], params: Table[str], names: Names, what: str
    ) -> list[Binding]:
        order = list(params)
        alone, due = self._scheduled(conditions, order, names)
        if not self._may_all_hold(due.get(None, ()), names):
            return []
        choices = [self._candidates(name, params[name], alone.get(name, [])) for name in order]
        found: list[Binding] = []
        chosen = dict(names)

        def extend(bound: tuple[Place, ...]) -> None:
            if len(bound) == len(order):
                self._found += 1
                found.append(dict(zip(order, bound, strict=True)))
                return
            name = order[len(bound)]
            for entity in self._matching(name, choices[len(bound)], due.get(name, []), chosen):
                self._tries += 1
                if self._found > MAX_GROUND or self._tries > MAX_TRIES:
                    raise self._refusal(what, params, TARGET in names)
                chosen[name] = entity.name
                if self._may_all_hold(due.get(name, ()), chosen):
                    extend((*bound, entity))

        if all(choices):
            extend(())
        return found

    def _scheduled(
        self, conditions: Table[Condition], order: list[str], bound: Names
    ) -> tuple[_Tests, _Tests]:
        """The conditions on one parameter alone, and the rest by the last parameter of each."""
        key = conditions, TARGET in bound, *order  # the same for each of an action's targets
        if key not in self._schedules:
            alone: _Tests = {}
            due: _Tests = {}
            for fact, condition in conditions.items():
                own = set(parameters_in(fact, condition)).intersection([*order, *bound])
                last = max(own.intersection(order), key=order.index, default=None)
                tests = alone if last is not None and len(own) == 1 else due
                tests.setdefault(last, []).append((fact, condition))
            self._schedules[key] = alone, due
        return self._schedules[key]

    def _candidates(self, name: str, tag: str, tests: list[tuple[str, Condition]]) -> list[Place]:
        key = name, tag, tuple(tests)
        if key not in self._unary:
            entities = self._entities(tag)
            self._unary[key] = [e for e in entities if self._may_all_hold(tests, {name: e.name})]
        return self._unary[key]

    def _matching(
        self, name: str, candidates: list[Place], tests: list[tuple[str, Condition]], names: Names
    ) -> Sequence[Place]:
        """The candidates that are worth a try, given the parameters that are bound so far."""
        if not tests or len(candidates) < _FEWEST_INDEXED:
            return candidates
        key = id(candidates), id(tests)  # both are kept, in `_unary` and `_schedules`
        if key not in self._indexes:
            self._indexes[key] = JoinIndex(self.static, name, candidates, tests)
        return self._indexes[key].matching(names)

    def _may_all_hold(self, tests: Sequence[tuple[str, Condition]], names: Names) -> bool:
        return all(self.static.may_hold_for(fact, condition, names) for fact, condition in tests)

    def _refusal(self, what: str, params: Table[str], has_target: bool) -> ModelError:
        sizes = [
            f"{name} ({len(self._entities(tag)):,} tagged {tag!r})" for name, tag in params.items()
        ]
        limit = f"{MAX_GROUND:,} bindings" if self._found > MAX_GROUND else f"{MAX_TRIES:,} tries"
        return ModelError(
            f"grounding {what} passes the limit of {limit}, over its parameters"
            f" {', '.join([TARGET] * has_target + sizes)}; use narrower tags, or fewer parameters"
        )

    # Goals

    def goal(self, goal: Goal) -> Goal:
        """With an alternative for each binding of `for_any`, over every binding of `for_all`."""
        if goal.template is None:
            return goal
        alternatives: list[dict[str, Condition]] = []
        for prune in (True, False):  # if none can hold, one is kept so that its cause can be told
            for parts in self.goal_parts(goal, prune=prune):
                alternatives += self.conjoined(parts, goal)
                if not prune:
                    break
            if alternatives:
                break
        return ground_goal(goal, alternatives)

    def goal_parts(self, goal: Goal, *, prune: bool) -> Iterator[list[Part]]:
        """For each alternative, its conditions for each binding of `for_all`."""
        what = f"goal {goal.name!r}"
        every = self._join(_NO_TESTS, goal.for_all, {}, what)
        for conditions in goal.alternatives:
            tests = conditions if prune and not goal.for_all else _NO_TESTS
            chosen = self._join(tests, goal.for_any, {}, what)
            self._tries += len(chosen) * len(every)
            if self._tries > MAX_TRIES:
                raise self._refusal(what, Table(goal.for_any | goal.for_all), False)
            for some in chosen:
                yield [_substituted(conditions, _names(some | each)) for each in every]

    def conjoined(self, parts: list[Part], goal: Goal) -> list[dict[str, Condition]]:
        """All the parts as one. Comparing two facts that change makes one for each shared value."""
        entries = [entry for part in parts for entry in part]
        options = [conjunction([entry for entry in entries if not isinstance(entry[1], SameAs)])]
        for fact, condition in entries:
            if not isinstance(condition, SameAs) or fact == condition.fact:
                continue
            sides = fact, condition.fact
            equal = [as_condition(value, "") for value in self._shared_values(*sides, goal)]
            if len(equal) > 1:
                copies = [(dict(option), each) for option in options for each in equal]
            else:
                copies = [(option, each) for option in options for each in equal]
            made = [conjunction([(side, c) for side in sides], into=option) for option, c in copies]
            possible = [o for o in made if all(o[side].allowed for side in sides)]
            options = possible or made[:1] or options
            if len(options) > MAX_GROUND:
                raise self._refusal(
                    f"goal {goal.name!r}", Table(goal.for_any | goal.for_all), False
                )
        return options

    def _shared_values(self, fact: str, other: str, goal: Goal) -> list[Any]:
        """The values that both might come to have. None at all if both are absent for good."""
        static, sides = self.static, (fact, other)
        fixed = [static.value_of(side) for side in sides if static.is_static(side)]
        if present := [value for value in fixed if value is not None]:
            return present[:1]
        if len(fixed) == len(sides):
            return []
        blank = next((_BLANKS[k] for side in sides if (k := static.kind_of(side)) in _BLANKS), None)
        for side in sorted(sides, key=static.is_static, reverse=True):
            effects = static.effects_on(side)
            values = [effect.value for effect in effects if isinstance(effect, Assign)]
            is_fixed = len(values) == len(effects) and not any(map(parameter_of, values))
            if is_fixed and not static.drifts(side):
                now = static.value_of(side)
                return list(dict.fromkeys([blank if now is None else now, *values]))
        raise ModelError(
            f"goal {goal.name!r} compares {fact!r} with {other!r}, but for that one of them must"
            " stay as it is, or only be set to fixed values"
        )


def ground_goal(goal: Goal, alternatives: Sequence[Mapping[str, Condition]]) -> Goal:
    """A goal like this one, with these alternatives. With none, nothing can meet it."""
    lacking = {f"a fitting {' and '.join(goal.for_any.values()) or 'value'} exists": True}
    options: Any = {name: getattr(goal, name) for name in ("repeat", "when", "ways", "lead_only")}
    return Goal.any_of(goal.name, alternatives or [lacking], goal.priority, **options)


def names_in(action: Action, binding: Binding) -> dict[str, str]:
    return _names(binding if action.place is None else {**binding, TARGET: action.place})


def pinned_in(action: Action, binding: Binding, static: StaticFacts) -> Pinned:
    names, pinned = names_in(action, binding), []
    for effect in action.effects.values():
        if (lifted := _copied_by(effect)) and static.is_static(side := in_fact(lifted, names)):
            value = static.value_of(side)
            # The game may keep changing a number, and each change would then fail the step.
            if value is not None and kind_of(value) is not float:
                pinned.append((side, value))
    for fact, condition in action.pre.items():
        if isinstance(condition, SameAs):
            for side in (in_fact(fact, names), in_fact(condition.fact, names)):
                if static.is_static(side) and static.value_of(side) is not None:
                    pinned.append((side, static.value_of(side)))
    return tuple(pinned)


def instantiated(action: Action, binding: Binding, pinned: Pinned = ()) -> Action:
    """The ground action. A `same_as` with a side in `pinned` is replaced by plain values."""
    names = names_in(action, binding)
    known, compared, entries = dict(pinned), [], []
    for lifted, condition in action.pre.items():
        fact, condition = in_fact(lifted, names), in_condition(condition, names)
        if not isinstance(condition, SameAs):
            entries.append((fact, condition))
        elif (value := known.get(fact, known.get(condition.fact))) is not None:
            entries += [(side, as_condition(value, "")) for side in (fact, condition.fact)]
        else:
            compared.append((fact, condition.fact))
    effects: dict[str, Effect] = {}
    for lifted, effect in action.effects.items():
        fact, effect = in_fact(lifted, names), in_effect(effect, names)
        if (source := _copied_by(effect)) in known:
            entries.append((source, as_condition(known[source], "")))
            effect = as_effect(known[source], "")
        # Two effects are on one fact if two parameters are one entity.
        effects[fact] = combined(effects[fact], effect) if fact in effects else effect
    parts = "cost", "duration", "when"
    functions = {part: bound_to_params(getattr(action, part), binding) for part in parts}
    changes: dict[str, Any] = {**functions, "reads": in_reads(action.reads, names)}
    if compared:
        changes["when"] = Comparing(tuple(compared), functions["when"])
        if action.function_reads is not None:
            changes["reads"] = (changes["reads"] or frozenset()).union(*compared)
    return action.replaced(
        pre=Table(conjunction(entries)),
        effects=Table(effects),
        params=Table(binding),
        template=None,
        origin=action,
        **changes,
    )


def entity_facts_of(action: Action, facts: Mapping[str, Any]) -> Iterator[tuple[Place, str]]:
    """For a ground action, the entity and its own name for each of these lifted facts."""
    for fact in facts:
        if (parts := entity_fact(fact)) is not None:
            entity = action.place if parts[0] == TARGET else action.params.get(parts[0])
            if entity is not None:
                yield entity, parts[1]


@attrs.frozen
class Comparing:
    """The `when=` check that stands for `same_as` between two facts that change."""

    pairs: tuple[tuple[str, str], ...]
    check: Callable[[State, Any], bool] | None

    def __call__(self, state: State, target: Any) -> bool:
        if not all(are_same(state[fact], state[other]) for fact, other in self.pairs):
            return False
        return self.check is None or self.check(state, target)


def _copied_by(effect: Effect) -> str:
    """The fact that a `same_as` effect copies. Empty for any other effect."""
    copy = effect.function if isinstance(effect, Computed) else None
    return copy.fact if isinstance(copy, Copy) else ""


def _names(binding: Binding) -> dict[str, str]:
    return {parameter: entity.name for parameter, entity in binding.items()}


def _substituted(conditions: Mapping[str, Condition], names: Names) -> Part:
    return [(in_fact(fact, names), in_condition(c, names)) for fact, c in conditions.items()]
