"""Tasks and goals as phrases: the game's own where it gives them, and otherwise from names."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from inspect import getattr_static
from typing import Any, Literal, NamedTuple

from goap.agents import Agent, Entity, Task
from goap.agents.actions.own_settings import params_of
from goap.analysis.reasons.english import counted, gerund, indefinite, quoted, spoken, words_of
from goap.analysis.reasons.facts import FactClauses
from goap.errors import ModelError
from goap.model import Action, Goal, Wording
from goap.model.callbacks import blame, of_state_and_target
from goap.model.parameters import TARGET

Part = Literal["phrase", "reason", "going", "otherwise"]

_FIELD = re.compile(r"\{([^{}:]+)(?::([^{}|]*)\|([^{}|]*))?\}")
_MOVES_TO = re.compile(r"go|walk|run|move|travel|return|fly|drive|swim")
_MOVES = re.compile(rf"{_MOVES_TO.pattern}|goto|flee|chase|follow|explore|patrol|roam|wander|leave")
_DONE_AT = re.compile(r"sleep|rest|wait|cook|drink|work|hide|sit|pray|fish|pay|trade|shop|sell|buy")
_TAKES_OBJECT = re.compile(r".* (up|to|at|on|in|into|from|with|for|down|off|out)|goto")


class Mention(NamedTuple):
    """A task, with what it is done to. An entity that is not to hand is given as words."""

    name: str
    task: Task | None
    entities: Mapping[str, Entity | str]


class Phrases:
    def __init__(self, agent: Agent, facts: FactClauses) -> None:
        self._agent, self._facts = agent, facts
        self._state = agent.introspect().state

    # Tasks

    def mention(self, action: Action, task: Task | None) -> Mention:
        target = {} if action.place is None else {TARGET: action.place}
        return Mention(action.name, task, {**target, **action.params})  # type: ignore[dict-item]

    def mention_of_label(self, label: str) -> Mention:
        """From a name such as `store`, or a label such as `store(pile 1, item=log)`."""
        name, _, inside = label.removesuffix(")").partition("(")
        task = next((task for task in self._agent.actions.usable() if task.name == name), None)
        tags = {} if task is None else {TARGET: task.target, **params_of(task)}
        entities = {key: indefinite(words_of(tag)) for key, tag in tags.items() if tag}
        for part in filter(None, inside.split(", ")):
            key, _, entity = part.rpartition("=")
            entities[key or TARGET] = self._facts.thing(entity)
        return Mention(name, task, entities)

    def of_task(self, mention: Mention, part: Part) -> str | None:
        # Looked up statically, so that a game's own property of that name is not run.
        wording = getattr_static(mention.task, "wording", None)
        return self._given(wording, part, mention.entities, f"action {mention.name!r}")

    def to_do(self, mention: Mention) -> str:
        """To follow "to", as in "chop the oak"."""
        return self.of_task(mention, "phrase") or self._from_name(mention)

    def doing(self, mention: Mention, *, is_walking: bool = False) -> str:
        """As in "chopping the oak", or "on the way to chop the oak"."""
        if is_walking and (going := self.of_task(mention, "going")):
            return going
        phrase = self.to_do(mention)
        if is_walking and mention.entities and not _MOVES.fullmatch(phrase.partition(" ")[0]):
            return f"on the way to {phrase}"
        return gerund(phrase)

    def _from_name(self, mention: Mention) -> str:
        name = words_of(mention.name)
        things = {key: self._name(entity) for key, entity in mention.entities.items()}
        target, others = things.pop(TARGET, None), " and ".join(things.values())
        verb, _, last = name.rpartition(" ")
        if verb and self._agent.world.tagged(last) and not verb.endswith((" the", " a")):
            name = f"{verb} the {last}"
        if target is None:
            return f"{name} {others}".strip()
        tag = words_of(mention.task.target or "") if mention.task else ""
        if verb and last in (tag, *re.findall(r"[^\W\d]+", target)):
            name = f"{verb} {target}"  # "take till" and "till 2"
        elif others:
            return f"{name} {others} at {target}"
        elif _MOVES_TO.fullmatch(name):
            name = f"{name} to {target}"
        elif _DONE_AT.fullmatch(name) or (verb and not _TAKES_OBJECT.fullmatch(name)):
            name = f"{name} at {target}"
        else:
            name = f"{name} {target}"
        return f"{name} with {others}" if others else name

    # Goals

    def of_goal(self, goal: Goal, part: Part) -> str | None:
        return self._given(goal.given_wording, part, {}, f"goal {goal.name!r}")

    def aim(self, goal: Goal) -> str:
        """To follow "to", as in "serve the queue"."""
        return self.of_goal(goal, "phrase") or f"pursue {quoted(goal.name)}"

    def topic(self, goal: Goal) -> str:
        """As a noun, as in "serving the queue"."""
        phrase = self.of_goal(goal, "phrase")
        return gerund(phrase) if phrase else f"the goal {quoted(goal.name)}"

    # The game's own words

    def _given(
        self, wording: object, part: Part, entities: Mapping[str, Entity | str], whose: str
    ) -> str | None:
        """None if there are none, or they need something that is not to hand."""
        given = getattr(wording, part) if isinstance(wording, Wording) else None
        if given is None:
            return None
        if isinstance(given, str):
            try:
                return _FIELD.sub(partial(self._filled, entities), given)
            except LookupError:
                return None
        target, culprit = entities.get(TARGET), f"the wording's {part} of {whose}"
        if isinstance(target, str):
            return None
        try:
            function: Callable[..., object] = of_state_and_target(given, "it")
            text = function(self._agent, target)
            if not (text is None or isinstance(text, str)):
                raise ModelError(f"it must give text or None, not {text!r}")
        except Exception as error:
            raise blame(error, culprit) from error
        return text

    def _filled(self, entities: Mapping[str, Entity | str], field: re.Match[str]) -> str:
        name, one, many = field.groups()
        if name in entities:
            return self._name(entities[name])
        owner, _, key = name.partition(".")
        if owner in entities:
            value = _attribute(entities[owner], key)
        elif name in self._state or one is not None or self._state.kinds.of(name):
            value = self._state[name]
        else:
            raise LookupError(name)
        if one is not None and isinstance(value, int | float):
            return counted(value, one, many)
        return spoken(value)

    def _name(self, entity: Entity | str) -> str:
        return entity if isinstance(entity, str) else self._facts.thing(entity.name)


def _attribute(entity: Entity | str, key: str) -> Any:
    """One of its facts, or else a public attribute that is no method."""
    if not isinstance(entity, str):
        facts = getattr(entity, "facts", None)
        if isinstance(facts, Mapping) and key in facts:
            return facts[key]
        value = None if key.startswith("_") else getattr(entity, key, None)
        if value is not None and not callable(value):
            return value
    raise LookupError(key)
