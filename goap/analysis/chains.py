"""Back-chaining from a goal or an action to a condition that nothing achieves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from goap.analysis.causes import Cause, CauseKind
from goap.analysis.lifted import Lifted
from goap.analysis.reachability import Blocker, Reachability, direction
from goap.model import Action, Goal, Problem
from goap.model.conditions import Condition
from goap.model.doors import STANDS_AT, doors_to_open
from goap.model.effects import Add, Assign, Conditional, Effect, cases_of
from goap.model.lost_bindings import Loss
from goap.model.places import AT
from goap.model.reachability import helps
from goap.model.spelling import Spelling
from goap.model.value_set import is_empty
from goap.model.values import as_code, common_kind
from goap.model.wording import listed, phrase, phrases

LONGEST_SHOWN = 8
MOST_WORK = 300_000
"""Effects and links looked at, past which a chain is left unfinished. A limit, not measured."""


class _Link(NamedTuple):
    """An action that cannot run, and the condition for which the link `above` wanted it."""

    action: int
    wanted_for: tuple[str, Condition] | None
    above: _Link | None


class Chains:
    """Puts into words what a `Reachability` has ruled out."""

    def __init__(self, reach: Reachability, lifted: Lifted | None = None) -> None:
        """`lifted` is for a problem that was grounded before it was made."""
        self._reach, self._problem = reach, reach.problem
        self.lifted = lifted or Lifted.of(reach.problem)
        self.unbound = without_targets(reach.problem)
        self._work = 0

    def of_goal(self, goal: Goal) -> Iterator[Cause]:
        """The causes, lazily, or none if the goal is not ruled out. It has one alternative."""
        missing = self._reach.missing(goal.conditions)
        if missing:
            yield from self._descend(goal, missing, None)
        elif clash := self._reach.clash(goal.conditions):
            yield self.blocked_by(goal, None, Blocker(CauseKind.EXCLUSIVE, clash))

    def of_lifted_goal(self, goal: Goal) -> Cause | None:
        """If no entity could meet a ground goal's `for_any`."""
        lifted = self.lifted
        given = next((each for each in lifted.goals if each.name == goal.name), None)
        loss = None if given is None else lifted.lost.of_goal(given, lifted.entities)
        if loss is None:
            return None
        kind, meant = self._kind_of(loss)
        return self._cause(
            kind, goal, None, f"cannot be met, as {loss.text}{_hint(meant)}", suggestion=meant
        )

    def _kind_of(self, loss: Loss) -> tuple[CauseKind, str | None]:
        if loss.empty_tag is None:
            return CauseKind.NEVER_SET, None
        return CauseKind.NO_TARGET, self.lifted.tag_meant(loss.empty_tag)

    def of_action(self, index: int) -> Iterator[Cause]:
        link = _Link(index, None, None)
        missing = self._reach.missing(self._reach.actions[index].pre)
        return self._descend(None, missing, link) if missing else iter([self._blocked(None, link)])

    def blocked_by(self, goal: Goal | None, link: _Link | None, blocker: Blocker) -> Cause:
        kind, conditions = blocker
        if kind is CauseKind.REFUSED:
            ending = "is refused by its when= check in every state where its conditions hold"
        elif kind is CauseKind.CUT_OFF:
            why = self._shut_doors(link) or "there is no way to walk there"
            ending = f"has a target that is cut off: {why}"
        elif len(conditions) == 1:
            ending = f"needs {phrases(conditions)}; no sequence of actions brings that about"
            is_number = next(iter(conditions.values())).kind is float
            kind = CauseKind.QUANTITY if is_number else CauseKind.EXHAUSTED
        else:
            ending = f"needs {phrases(conditions)}; these never hold together"
        return self._cause(kind, goal, link, ending, conditions=conditions)

    def _shut_doors(self, link: _Link | None) -> str | None:
        problem, doors, state = self._problem, self._problem.doors, self._problem.state
        if doors is None or link is None:
            return None
        action = self._reach.actions[link.action]
        start = problem.start_of_walk(state[AT], state[STANDS_AT])
        if start is None or action.place is None:
            return None
        shut = doors_to_open(doors, start, action, problem.doors_open_in(state))
        each = [f"a door that needs {phrases(doors.conditions[door])}" for door in shut]
        return f"it is behind {listed(each)}" if each else None

    def _descend(
        self, goal: Goal | None, missing: Mapping[str, Condition], top: _Link | None
    ) -> Iterator[Cause]:
        """Depth first, without recursion, since a chain may be thousands of actions long."""
        stack: list[tuple[_Link | None, tuple[str, Condition] | None]]
        stack = [(top, wanted) for wanted in reversed([*missing.items()])]
        followed: set[tuple[str, Condition]] = set()
        tried: set[int] = set()
        while stack:
            link, wanted = stack.pop()
            if wanted is None:
                assert link is not None
                yield self._blocked(goal, link)
                continue
            fact, condition = wanted
            if self._work > MOST_WORK:
                ending = f"needs {phrase(*wanted)}; no sequence of actions brings that about"
                conditions = {fact: condition}
                yield self._cause(CauseKind.EXHAUSTED, goal, link, ending, conditions=conditions)
                return
            self._work += len(self._reach.writers.get(fact, ()))
            if wanted in followed:
                self._work += len(tried)
                if any(above.wanted_for == wanted for above in _upwards(link)):
                    yield self._circular(goal, link, wanted)
                continue
            followed.add(wanted)
            achievers = self._achievers(fact, condition)
            usable = self._reach.usable
            blocked = [n for n in achievers if n not in usable or self._missing_for(n, *wanted)]
            if not blocked or len(blocked) < len(achievers):
                yield self._dead_end(goal, link, fact, condition, bool(achievers))
            elif tried.issuperset(blocked) and any(up.action in blocked for up in _upwards(link)):
                yield self._circular(goal, link, wanted)
            for index in reversed(self._one_binding_each(blocked)):
                if index not in tried:
                    tried.add(index)
                    below = _Link(index, wanted, link)
                    lacking = self._reach.missing(self._reach.actions[index].pre)
                    lacking = lacking or self._missing_for(index, *wanted)
                    stack += [(below, w) for w in reversed(lacking.items())] or [(below, None)]

    def _missing_for(self, index: int, fact: str, condition: Condition) -> dict[str, Condition]:
        """What keeps an achiever's effect from helping, if that is conditional and never does."""
        cases = cases_of(self._reach.actions[index].effects[fact])
        missing = [
            self._reach.missing(c) for c, each in cases if self._helps(fact, each, condition)
        ]
        return missing[0] if missing and all(missing) else {}

    def _one_binding_each(self, indices: list[int]) -> list[int]:
        """Of a lifted action the first, since the others would mostly say the same."""
        firsts: dict[object, int] = {}
        for index in indices:
            origin = self._reach.actions[index].origin
            firsts.setdefault(index if origin is None else origin.name, index)
        return list(firsts.values())

    def _achievers(self, fact: str, condition: Condition) -> list[int]:
        if is_empty(condition):
            return []
        writers = self._reach.writers.get(fact, ())
        helpful = [(n, effect) for n, effect in writers if self._helps(fact, effect, condition)]
        if not all(isinstance(effect, Assign) for _, effect in writers):
            return [n for n, _ in helpful]
        # With nothing to add to it, a value that is only nearer is of no use.
        return [n for n, effect in helpful if helps(self._problem.bounds, fact, effect, condition)]

    def _helps(self, fact: str, effect: Effect, condition: Condition) -> bool:
        if isinstance(effect, Conditional):
            return any(self._helps(fact, outcome, condition) for _, outcome in effect.cases)
        if common_kind(effect.kind or condition.kind, condition.kind) is None:
            return False
        sign = direction(condition, start := self._problem.state[fact])
        if isinstance(effect, Assign):
            value = self._problem.bounds.clamp(fact, effect.value)
            return condition.holds(value) or bool(sign and sign * (value - start) > 0)
        return not isinstance(effect, Add) or sign * effect.amount >= 0

    def _blocked(self, goal: Goal | None, link: _Link) -> Cause:
        blocker = self._reach.blockers.get(link.action, Blocker(CauseKind.CUT_OFF, {}))
        return self.blocked_by(goal, link, blocker)

    def _circular(
        self, goal: Goal | None, link: _Link | None, wanted: tuple[str, Condition]
    ) -> Cause:
        ending = f"needs {phrase(*wanted)}; that is a circle, with no way in"
        return self._cause(CauseKind.CIRCULAR, goal, link, ending, conditions=dict([wanted]))

    def _dead_end(
        self, goal: Goal | None, link: _Link | None, fact: str, condition: Condition, helped: bool
    ) -> Cause:
        def cause(kind: CauseKind, why: str, **details: Any) -> Cause:
            ending = f"needs {fact if is_empty(condition) else phrase(fact, condition)}; {why}"
            return self._cause(kind, goal, link, ending, conditions={fact: condition}, **details)

        if is_empty(condition):
            return cause(CauseKind.EXCLUSIVE, "its tests on that fact exclude each other")
        for action in self.unbound:
            if fact in action.effects and self._helps(fact, action.effects[fact], condition):
                why = f"{action.name} would help, but no target has the tag {action.tag!r}"
                tag = self.lifted.tag_meant(action.tag or "")
                return cause(CauseKind.NO_TARGET, why + _hint(tag), suggestion=tag)
        for schema, loss in () if helped else self.lifted.lost.helping(fact, condition):
            kind, meant = self._kind_of(loss)
            why = f"{schema.name} would help, but {loss.text}{_hint(meant)}"
            return cause(kind, why, suggestion=meant)
        changes = fact in self._reach.writers or fact in self._reach.drifting
        if condition.kind is float and (helped or changes):
            why, limit = self._how_far(fact, condition, helped)
            return cause(CauseKind.QUANTITY, why, limit=limit)
        meant = self.value_meant(fact, condition) if changes else self.spelling.meant(fact)
        why = "no action sets it" + " to that" * changes
        if fact in self._problem.state and (changes or condition.kind is not bool):
            why += f", and it starts as {as_code(self._problem.state[fact])}"
        # What such an action would set cannot be known without a target.
        unknown = [a for a in self.unbound if fact == AT or not a.effects]
        if unknown and meant is None:
            why += f"; {unknown[0].name} might, but no target has the tag {unknown[0].tag!r}"
            return cause(CauseKind.NO_TARGET, why)
        return cause(CauseKind.NEVER_SET, why + _hint(meant), suggestion=meant)

    def _how_far(self, fact: str, condition: Condition, helped: bool) -> tuple[str, float | None]:
        start = self._problem.state[fact]
        sign = direction(condition, start)
        limit = self._reach.values_of(fact).ends[sign > 0]
        if not sign or self._reach.admits(fact, _beyond(condition, sign)):
            return "no action brings it to such a value", None
        why = f"{fact} never gets {'above' if sign > 0 else 'below'} {limit:.12g}"
        ceiling = self._reach.ceilings.get((fact, sign))
        if ceiling is not None and ceiling.scarce:
            why += f", as it is limited by {listed(ceiling.scarce)}"
        elif limit == self._problem.bounds.get(fact, (None, None))[sign > 0]:
            why += ", which is its bound"
        elif not helped and limit == start and self._reach.drifting.get(fact) != sign:
            why += f", as no action {'raises' if sign > 0 else 'lowers'} it"
        return why, limit

    def value_meant(self, fact: str, condition: Condition) -> str | None:
        """The string that `fact` can be and that `condition` probably misspells."""
        effects = [e for _, given in self._reach.writers.get(fact, ()) for _, e in cases_of(given)]
        given = [self._problem.state[fact], *(e.value for e in effects if isinstance(e, Assign))]
        unknown = [v for v in condition.allowed or () if isinstance(v, str) and v not in given]
        if not unknown:
            return None
        return Spelling(value for value in given if isinstance(value, str)).meant(unknown[0])

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(facts_named(self._problem))

    def _cause(
        self, kind: CauseKind, goal: Goal | None, link: _Link | None, ending: str, **details: Any
    ) -> Cause:
        chain = tuple(self._reach.actions[up.action].label for up in _upwards(link))[::-1]
        names = list(chain)
        if len(names) > LONGEST_SHOWN:
            names[3:-3] = [f"a chain of {len(names) - 6:,} more actions"]
        if goal is not None:
            names.insert(0, title(goal))
        clauses = [*(f"needs {name}" for name in names[1:]), ending]
        text = f"{names[0]} {', which '.join(clauses)}{'' if ending.endswith('?') else '.'}"
        return Cause(kind, text, None if goal is None else goal.name, chain, **details)


def title(goal: Goal) -> str:
    """What to call a goal. The lone goal of a file has no name of its own."""
    if goal.name != "goal":
        return goal.name
    only = phrases(goal.conditions) if len(goal.facts) == 1 and not goal.or_else else ""
    return f"the goal ({only})" if only.isidentifier() else "the goal"


def without_targets(problem: Problem) -> list[Action]:
    tags = {tag for target in problem.targets for tag in target.tags}
    return [
        a for a in problem.actions if a.tag is not None and a.tag not in tags and not a.template
    ]


def facts_named(problem: Problem) -> list[str]:
    tables: list[Mapping[str, Any]] = [
        problem.state,
        *(each for g in problem.goals for each in g.alternatives),
    ]
    for action in (*problem.bound_actions, *without_targets(problem)):
        tables += [action.pre, action.effects, *action.effect_conditions]
    return list(dict.fromkeys(fact for table in tables for fact in table))


def _upwards(link: _Link | None) -> Iterator[_Link]:
    while link is not None:
        yield link
        link = link.above


def _beyond(condition: Condition, sign: int) -> Condition:
    """The numbers that pass `condition` or overshoot it."""
    allowed: Any = condition.allowed
    if sign > 0:
        return Condition(float, None, condition.excluded, low=min(allowed or [condition.low]))
    return Condition(float, None, condition.excluded, high=max(allowed or [condition.high]))


def _hint(meant: str | None) -> str:
    return "" if meant is None else f"; did you mean {meant}?"
