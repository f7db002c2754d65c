"""Tables about a list of actions, built once and shared by planners, agents and analysis."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

from goap.errors import ModelError
from goap.memoised import memoised
from goap.model.action import Action
from goap.model.effects import Conditional, Effect, unnested
from goap.model.places import AT, Place
from goap.model.result import Step
from goap.model.values import Kinds

Writers: TypeAlias = dict[str, list[tuple[int, Effect]]]

_MOST_RELIANCES = 64  # a limit on memory, not measured


class Reliance(NamedTuple):
    """The facts that can matter to a goal. With `on_everything`, a function may read others."""

    facts: frozenset[str]
    on_everything: bool
    only_false: frozenset[str] = frozenset()
    """Those of the facts that it never helps to make true."""


class _TableOf(tuple[Action, object]):
    """An action's preconditions or effects, put into words only if an error names them."""

    __slots__ = ()

    def __str__(self) -> str:
        action, table = self
        part = "preconditions" if table is action.pre else "effects"
        return f"the {part} of action {action.label!r}"

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # so that a copy of a state does not take the actions along


class ActionIndex:
    """`ActionSet.lookup`. An action's number is its position in `actions`.

    `like` indexes actions of just the same shapes. It lends the tables that depend on no more.
    """

    def __init__(self, actions: tuple[Action, ...], like: ActionIndex | None = None) -> None:
        self.actions, self._like = actions, like
        self.kinds: Kinds = Kinds() if like is None else like.kinds
        self.needs_binding: bool = like is not None and like.needs_binding
        self.has_conditional_effects: bool = like is not None and like.has_conditional_effects
        self.moves_without_walking: bool = like is not None and like.moves_without_walking
        """Whether an action with no target sets `at`."""
        if like is None:
            self._note_shapes()
        self.places = _places_of(actions)
        self._fixed_steps: dict[int, Step] = {}

    def _note_shapes(self) -> None:
        uses = self.kinds.uses
        for action in self.actions:
            if not isinstance(action, Action):
                raise ModelError(f"actions must be Action objects, not {action!r}")
            if action.target is None and AT in action.effects:
                self.moves_without_walking = True
            if action.template is not None:  # its facts are not known until it is ground
                self.needs_binding = True
                continue
            for table in action.pre, action.effects:
                for fact, entry in table.items():
                    if (kind := entry.kind) is None:
                        if isinstance(entry, Conditional):
                            self._note_cases(action, fact, entry)
                    elif fact not in uses:
                        uses[fact] = kind, _TableOf((action, table))
                    elif uses[fact][0] is not kind:
                        self.kinds.note(fact, kind, _TableOf((action, table)))
            if isinstance(action.target, str):
                self.needs_binding = True

    def _note_cases(self, action: Action, fact: str, effect: Conditional) -> None:
        self.has_conditional_effects = True
        for each, entry in unnested({fact: effect}):
            if entry.kind is not None:
                self.kinds.note(each, entry.kind, _TableOf((action, action.effects)))

    @cached_property
    def facts(self) -> tuple[str, ...] | None:
        """Every fact that these actions touch, sorted, or None if a function may read any."""
        if self._like is not None:
            return self._like.facts
        facts: set[str] = set()
        for action in self.actions:
            reads = action.function_reads
            if reads is None:
                return None
            facts.update(action.pre, action.effects, reads)
        return tuple(sorted(facts))

    @cached_property
    def reaches_from_afar(self) -> bool:
        if self._like is not None:
            return self._like.reaches_from_afar
        return any(action.reach_by != "walk" for action in self.actions)

    @cached_property
    def writers(self) -> Writers:
        """For each fact, the number of every action that changes it, with the effect."""
        writers: Writers = {}
        for number, action in enumerate(self.actions):
            for fact, effect in action.effects.items():
                writers.setdefault(fact, []).append((number, effect))
        return writers

    @cached_property
    def reliance(self) -> Callable[[tuple[str, ...]], Reliance]:
        """A function from a goal's facts to the facts that a plan for it can depend on."""
        if self._like is not None:
            return self._like.reliance
        return memoised(partial(_work_back, self.actions, self.writers), _MOST_RELIANCES)

    def fixed_step(self, number: int) -> Step | None:
        """The step that this action always makes, or None if its cost depends on the state."""
        if number not in self._fixed_steps:
            action = self.actions[number]
            cost, duration = action.cost, action.duration
            if action.target is not None or callable(cost) or callable(duration):
                return None
            self._fixed_steps[number] = Step(action, cost, duration)
        return self._fixed_steps[number]


def _places_of(actions: tuple[Action, ...]) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for action in actions:
        if (place := action.place) is not None and action.template is None:
            known = places.setdefault(place.name, place)
            if known is not place and known != place:
                raise ModelError(f"two targets are named {place.name!r}")
    return places


def _work_back(actions: tuple[Action, ...], writers: Writers, wanted: tuple[str, ...]) -> Reliance:
    facts, may_need_true = set(wanted), set(wanted)
    used: set[int] = set()
    while helpful := {number for fact in facts for number, _ in writers.get(fact, ())} - used:
        used |= helpful
        known = frozenset(facts)  # so that the answer owes nothing to the actions' order
        for number in helpful:
            reads = actions[number].function_reads
            if reads is None:
                return Reliance(known, on_everything=True)
            pre = actions[number].pre
            facts.update(pre, reads)
            may_need_true.update(reads, [f for f in pre if pre[f].allowed != (False,)])
    return Reliance(frozenset(facts), False, only_false=frozenset(facts - may_need_true))
