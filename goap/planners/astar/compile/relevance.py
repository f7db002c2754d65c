"""Backward relevance analysis, as in pyperplan's grounding: what can matter to a goal.

Ours also follows numbers, needs, walks, doors and the facts that users' functions read.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from goap.model import Action, ActionSet
from goap.model.bounds import Bounds
from goap.model.conditions import Condition
from goap.model.doors import DoorConditions, numbers_in
from goap.model.effects import Add, Assign, Computed, Conditional, Effect
from goap.model.places import AT
from goap.model.table import Table
from goap.planners.budget import Meter
from goap.planners.pausing import BuiltInSteps, Pausable, Tally

FEW_CONDITIONS = 16
"""With more on one fact, they are looked up by value. Not measured: it avoids quadratic time."""


class DoorQuery(NamedTuple):
    conditions: DoorConditions
    on_the_way: tuple[int, ...]  # for each action, the doors that can matter to its walk


class Query(NamedTuple):
    """All that compiling depends on, and so the key of the cache."""

    actions: ActionSet
    goal: Table[Condition]
    or_else: tuple[Table[Condition], ...]  # the goal's other alternatives
    bounds: Bounds
    needs: tuple[tuple[str, int], ...]  # each fact, with its `Need.sign`
    direct_speed: float | None
    """The speed, if no detour beats the direct walk. Infinite if `reach` is ignored as well."""
    capped: tuple[tuple[str, Condition], ...] = ()
    """Needs whose constraint is only to stay within a limit."""
    watched: tuple[str, ...] = ()  # constrained needs for which more relief is not always better
    doors: DoorQuery | None = None
    assumed_reads: frozenset[str] | None = None
    """What functions that declare no `reads` are taken to read. None is every fact."""


def takes_time(action: Action) -> bool:
    return action.target is not None or action.duration != 0


class Relevance(BuiltInSteps[Query, Meter]):
    """The relevant facts and actions. Removing all other actions from a plan leaves it no worse."""

    def _build(self, query: Query, meter: Meter) -> Pausable[None]:
        self.query, self._meter, self._tally = query, meter, Tally()
        self.needs = dict(query.needs)
        self.conditions: dict[str, dict[Condition, None]] = {}
        """The conditions that matter, by fact, in the order found."""
        self.read: set[str] = set()  # facts whose exact value matters, as a function may read it
        self.kept: set[int] = set()
        self.walks = self.timed = False
        self.doors: dict[int, Table[Condition]] = {}
        """The doors that can matter to a walk, by number."""
        self._door_set = 0
        self.reads_everything = self._all_time_matters = False
        self._pending: list[int] = []
        self._conditional: set[tuple[int, str]] = set()  # effects that matter, by action and fact
        self._pending_cases: list[tuple[str, Conditional]] = []
        self._tested: dict[str, set[Condition]] = {}  # by conditional effects
        self._restoring: dict[int, tuple[str, Condition]] = {}  # see `_keep_restoring`
        self._partly_followed: dict[tuple[str, Condition], Condition] = {}
        self._assigning: dict[str, dict[Any, list[tuple[int, Effect]]]] = {}

        for conditions in (query.goal, *query.or_else, dict(query.capped)):
            for fact, condition in conditions.items():
                self._keep_achievers(fact, condition)
                if self._tally.add(2):
                    yield self._tally.take()
        self._read(query.watched)
        yield from self._follow_pending()
        if any(self.matters(fact) for fact in self.needs):
            self.timed = True  # durations now matter, so the kept actions are followed again
            self.walks = False
            self._pending = sorted(self.kept)
            yield from self._follow_pending()

    def matters(self, fact: str) -> bool:
        return fact in self.conditions or fact in self.read or (self.walks and fact == AT)

    def _keep(self, index: int) -> None:
        if index not in self.kept or self._restoring.pop(index, None) is not None:
            self.kept.add(index)
            self._pending.append(index)

    def _keep_restoring(self, index: int, fact: str, condition: Condition) -> None:
        """Keep an action that changes `fact` from one value to the only one that is wanted.

        If that is its only use, it is never worth leaving the wanted value just to take it. Putting
        a thing down frees the hands, but that is no reason to pick the thing up.
        """
        if index not in self.kept:
            self._keep(index)
            self._restoring[index] = fact, condition
        elif self._restoring.get(index) != (fact, condition):
            self._keep(index)

    def _follow_pending(self) -> Pausable[None]:
        actions, doors = self.query.actions, self.query.doors
        while self._pending or self._pending_cases:
            if self._pending_cases:
                self._follow_cases(*self._pending_cases.pop())
                if self._tally.add(4):
                    yield self._tally.take()
                continue
            action = actions.lookup.actions[index := self._pending.pop()]
            restored, wanted = self._restoring.get(index, (None, None))
            if self._tally.add(2 + len(action.pre)):
                yield self._tally.take()
            for fact, condition in action.pre.items():
                self._keep_achievers(fact, condition, wanted if fact == restored else None)
            if action.when or callable(action.cost) or (self.timed and callable(action.duration)):
                self._read(action.reads)
            if action.target is not None and not self.walks:
                self.walks = True
                self._keep_shortcuts()
            if doors is not None:
                self._keep_openers(doors, index)
                if not self._pending and self._may_shut_between_walks():
                    for walking, _ in actions.lookup.writers[AT]:
                        self._keep(walking)  # it may be the way to get through in time

    def _follow_cases(self, fact: str, effect: Conditional) -> None:
        """A plan may need a case's conditions to fail as well as to hold."""
        for conditions, outcome in effect.cases:
            for tested, condition in conditions.items():
                if condition not in self._tested.setdefault(tested, set()):
                    self._tested[tested].add(condition)
                    self._keep_achievers(tested, condition)
                    self._keep_writers(tested)
                if tested in self.needs:  # more relief is then not always better
                    self._read([tested])
            if isinstance(outcome, Computed):
                self._read(outcome.reads)
            if isinstance(outcome, Add) or fact in self.needs:
                self._read([fact])

    def _keep_openers(self, doors: DoorQuery, index: int) -> None:
        """A door's conditions are like preconditions that a walk may do without."""
        new = doors.on_the_way[index] & ~self._door_set
        self._door_set |= new
        for door in numbers_in(new):
            self.doors[door] = doors.conditions[door]
            for fact, condition in self.doors[door].items():
                self._keep_achievers(fact, condition)
                if self.query.direct_speed != math.inf:  # a walk to a shut door ends sooner
                    self._keep_writers(fact)

    def _may_shut_between_walks(self) -> bool:
        """Whether a door may shut other than at the end of a walk that the plan needs anyway."""
        lookup = self.query.actions.lookup
        return any(
            fact in self.needs
            or any(
                index in self.kept
                and lookup.actions[index].target is None
                and not (isinstance(effect, Assign) and condition.holds(effect.value))
                for index, effect in lookup.writers.get(fact, ())
            )
            for conditions in self.doors.values()
            for fact, condition in conditions.items()
        )

    def _keep_achievers(
        self, fact: str, condition: Condition, not_from: Condition | None = None
    ) -> None:
        """Keep every action that can help `condition` to hold, but those that need `not_from`."""
        conditions = self.conditions.setdefault(fact, {})
        if conditions and condition in conditions:
            partly = self._partly_followed
            if not partly or partly.get((fact, condition), not_from) == not_from:
                return
            del partly[fact, condition]
            not_from = None
        elif not_from is not None:
            self._partly_followed[fact, condition] = not_from
        conditions[condition] = None
        query = self.query
        writers = query.actions.lookup.writers.get(fact, ())
        allowed = condition.allowed
        if len(conditions) > FEW_CONDITIONS and allowed is not None and condition.kind is not float:
            writers = self._writers_of_values(fact, allowed)
        self._meter.spend(len(writers))
        self._tally.work += len(writers)
        # If the number also rises or falls, any assigned value may lead to the condition.
        is_counted = condition.kind is float and (
            fact in self.needs or any(type(effect) is Add for _, effect in writers)
        )
        is_one_name = condition.kind not in (bool, float) and len(allowed or ()) == 1 and fact != AT
        is_bounded = fact in query.bounds
        for index, effect in writers:
            if isinstance(effect, Assign):
                value = query.bounds.clamp(fact, effect.value) if is_bounded else effect.value
                if not is_counted and not condition.holds(value):
                    continue
                before = query.actions[index].pre.get(fact) if is_one_name or not_from else None
                if before is not None and before == not_from:
                    continue
                if before is not None and is_one_name:
                    self._keep_restoring(index, fact, condition)
                else:
                    self._keep(index)
            elif isinstance(effect, Computed | Conditional):
                self._keep_computing(index, fact, effect)
            elif condition.helped_by(1 if effect.amount > 0 else -1):
                self._keep(index)
        if fact in self.needs and condition.helped_by(self.needs[fact]):
            self._keep_all_that_take_time()

    def _writers_of_values(self, fact: str, values: Iterable[Any]) -> list[tuple[int, Effect]]:
        """Those that assign one of `values`. Other effects were kept for the first condition."""
        if fact not in self._assigning:
            by_value = self._assigning[fact] = {}
            for index, effect in self.query.actions.lookup.writers.get(fact, ()):
                if isinstance(effect, Assign):
                    by_value.setdefault(effect.value, []).append((index, effect))
        return sorted(writer for value in values for writer in self._assigning[fact].get(value, ()))

    def _read(self, facts: Iterable[str] | None) -> None:
        """Keep every action that changes one of `facts`, or any fact if that is None."""
        query = self.query
        if self.reads_everything:
            return
        if facts is None and (facts := query.assumed_reads) is None:
            self.reads_everything = True
            self.read.update(query.actions.lookup.writers, self.needs)
            for index in range(len(query.actions)):
                self._keep(index)
            for fact, writers in query.actions.lookup.writers.items():
                for index, effect in writers:
                    if isinstance(effect, Conditional):
                        self._keep_computing(index, fact, effect)
            return
        for fact in sorted(facts):
            if fact in self.read:
                continue
            self.read.add(fact)
            self._keep_writers(fact)

    def _keep_writers(self, fact: str) -> None:
        for index, effect in self.query.actions.lookup.writers.get(fact, ()):
            if isinstance(effect, Computed | Conditional):
                self._keep_computing(index, fact, effect)
            else:
                self._keep(index)
        if fact in self.needs:
            self._keep_all_that_take_time()

    def _keep_computing(self, index: int, fact: str, effect: Computed | Conditional) -> None:
        self._keep(index)
        if isinstance(effect, Computed):
            self._read(self.query.actions[index].reads if effect.reads is None else effect.reads)
        elif (index, fact) not in self._conditional:
            self._conditional.add((index, fact))
            self._pending_cases.append((fact, effect))

    def _keep_all_that_take_time(self) -> None:
        if not self._all_time_matters:
            self._all_time_matters = True
            for index, action in enumerate(self.query.actions):
                if takes_time(action):
                    self._keep(index)

    def _keep_shortcuts(self) -> None:
        """Keep the actions that may be worth taking only for where they leave the agent."""
        actions = self.query.actions
        for index, effect in actions.lookup.writers[AT]:
            if isinstance(effect, Computed | Conditional):
                self._keep_computing(index, AT, effect)
            elif self._may_be_shortcut(actions[index]):
                self._keep(index)

    def _may_be_shortcut(self, action: Action) -> bool:
        speed = self.query.direct_speed
        if action.target is None or speed is None:
            return True
        # The walk stops `reach` short, yet the next one is measured from the target itself.
        saved = action.reach / speed
        least_duration = 0 if callable(action.duration) else action.duration
        return saved > action.least_cost or (self.timed and saved > least_duration)
