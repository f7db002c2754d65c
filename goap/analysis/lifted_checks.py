"""Checks of lifted actions and goals as they are written, so that a slip is reported once."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

from goap.analysis.causes import CauseKind
from goap.analysis.findings import Finding, no_target, typo
from goap.analysis.lifted import Lifted
from goap.model.conditions import Condition
from goap.model.effects import Assign, Computed, Conditional
from goap.model.lost_bindings import Schema
from goap.model.parameters import entity_fact, parameter_of, texts_of
from goap.model.spelling import Spelling
from goap.model.wording import listed


class LiftedChecks:
    """`read` and `written` have the facts that anything ground tests, and sets."""

    def __init__(
        self,
        lifted: Lifted,
        values: Mapping[str, Any],
        read: Container[str],
        written: Container[str],
    ) -> None:
        self._lifted, self._values, self._read = lifted, values, read
        self._static = lifted.lost.as_written
        goals = [each for goal in lifted.goals for each in Schema.of_goal(goal, lifted.entities)]
        self._actions, self._schemas = lifted.lost.schemas, [*lifted.lost.schemas, *goals]
        self._keys_of: dict[str, list[str]] = {}
        for fact in values:
            name, _, key = fact.rpartition(".")
            self._keys_of.setdefault(name, []).append(key)
        self._written = written
        self._settable = {
            f"{name}.{key}"
            for schema in self._actions
            for parameter, key in _written(schema)
            for name in schema.choices[parameter]
        }
        self.explained: set[str] = set()
        """The actions and goals that have a finding."""

    def findings(self) -> list[Finding]:
        needed = list(self._unknown_facts())
        suggested = {finding.suggestion for finding in needed}
        unread = [finding for key, finding in self._unread_facts() if key not in suggested]
        return list(dict.fromkeys([*self._empty_tags(), *needed, *self._unknown_values(), *unread]))

    def _empty_tags(self) -> Iterator[Finding]:
        for number, schema in enumerate(self._schemas):
            for parameter, tag in schema.tags.items():
                if schema.choices[parameter]:
                    continue
                self.explained.add(schema.name)
                trouble = "cannot run" if number < len(self._actions) else "has nothing to work on"
                yield no_target(schema.name, tag, self._lifted.tag_meant(tag), trouble)

    def _unknown_facts(self) -> Iterator[Finding]:
        users: dict[tuple[str, str], tuple[list[str], dict[str, None]]] = {}
        for schema in self._schemas:
            for parameter, key in _needed(schema):
                if (names := schema.choices[parameter]) and not self._exists(names, key):
                    users.setdefault((schema.tags[parameter], key), (names, {}))[1][schema.name] = (
                        None
                    )
        for (tag, key), (names, needers) in users.items():
            self.explained.update(needers)
            text = f"{key} is needed by {listed(needers)}, but no {tag} has it and nothing sets it"
            known = {each for name in names for each in self._keys_of.get(name, ())}
            known.update(each for schema in self._actions for _, each in _written(schema))
            if meant := Spelling(sorted(known)).meant(key):
                yield typo("error", key, text, meant)
            else:
                has = listed(sorted(k for k in known if self._exists(names, k))) or "none"
                yield Finding(
                    "warning", CauseKind.NEVER_SET, key, f"{text}; their facts are {has}."
                )

    def _exists(self, names: list[str], key: str) -> bool:
        facts = (f"{name}.{key}" for name in names)
        known = self._values, self._written, self._settable
        return any(self._static.drifts(f) or any(f in each for each in known) for f in facts)

    def _unknown_values(self) -> Iterator[Finding]:
        for schema in self._schemas:
            for lifted, condition in schema.conditions.items():
                if (parts := entity_fact(lifted)) is None or parts[0] not in schema.choices:
                    continue
                facts = [f"{name}.{parts[1]}" for name in schema.choices[parts[0]]]
                if wrong := self._value_meant(facts, condition):
                    self.explained.add(schema.name)
                    text = f"{parts[1]} = {wrong[0]!r} is needed by {schema.name} but never set"
                    yield typo("error", parts[1], text, wrong[1])

    def _value_meant(self, facts: list[str], condition: Condition) -> tuple[str, str] | None:
        wanted = [v for v in condition.allowed or () if isinstance(v, str) and not parameter_of(v)]
        if not wanted or any(self._static.may_hold(fact, condition) for fact in facts):
            return None
        given = {self._values.get(fact) for fact in facts}
        effects = (effect for fact in facts for effect in self._static.effects_on(fact))
        given.update(effect.value for effect in effects if isinstance(effect, Assign))
        meant = Spelling(sorted(value for value in given if isinstance(value, str))).meant(
            wanted[0]
        )
        return None if meant is None else (wanted[0], meant)

    def _unread_facts(self) -> Iterator[tuple[str, Finding]]:
        tested = {key for schema in self._schemas for _, key in _needed(schema)}
        for schema in self._actions:
            for parameter, key in _written(schema):
                facts = [f"{name}.{key}" for name in schema.choices[parameter]]
                if key in tested or any(f in self._read or f in self._values for f in facts):
                    continue
                known = {
                    k for name in schema.choices[parameter] for k in self._keys_of.get(name, ())
                }
                if meant := Spelling(sorted(tested | known)).meant(key):
                    text = f"{key} is set by {schema.name}, but no condition tests it"
                    yield key, typo("warning", key, text, meant)


def _needed(schema: Schema) -> Iterator[tuple[str, str]]:
    """Each parameter and key that a condition tests or an effect reads."""
    facts = [each for item in schema.conditions.items() for each in texts_of(*item)[0]]
    for effect in schema.effects.values():
        facts += sorted(effect.reads or ()) if isinstance(effect, Computed | Conditional) else ()
    return (parts for parts in map(entity_fact, facts) if parts and parts[0] in schema.choices)


def _written(schema: Schema) -> Iterator[tuple[str, str]]:
    return (p for p in map(entity_fact, schema.effects) if p and p[0] in schema.choices)
