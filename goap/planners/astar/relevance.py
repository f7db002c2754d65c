"""Working back from a goal to the facts and actions that a cheapest plan may need."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from goap.model import Action, ActionSet, at_most
from goap.model.bounds import Bounds
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign, Computed, Effect
from goap.model.places import AT
from goap.model.table import Table
from goap.planners.budget import Meter

FEW_TESTS = 16
"""Past this, as for a fact that names a waypoint, tests and writers are looked up by value."""


class Question(NamedTuple):
    """All that compiling depends on, and so the key under which its result is kept."""

    actions: ActionSet
    goal: Table[Condition]
    bounds: Bounds
    needs: tuple[str, ...]
    direct_speed: float | None
    """The speed, if no way round is shorter than the direct walk. Infinite also waives `reach`."""
    capped: tuple[tuple[str, float], ...] = ()
    """Needs whose rule comes down to staying at or under a level."""
    watched: tuple[str, ...] = ()
    """Needs under the rule for which a lower level is not always better."""


def helped_by_rise(test: Condition) -> bool:
    """Whether raising a number can turn `test` from false to true."""
    if test.allowed is not None or test.low > -math.inf:
        return True
    return any(value != test.high for value in test.excluded)


def helped_by_fall(test: Condition) -> bool:
    if test.allowed is not None or test.high < math.inf:
        return True
    return any(value != test.low for value in test.excluded)


def takes_time(action: Action) -> bool:
    return action.target is not None or action.duration != 0


class Relevance:
    """What matters to a question. Cutting all other actions from a plan leaves it no worse."""

    def __init__(self, question: Question, meter: Meter) -> None:
        self.question, self._meter = question, meter
        self.tests: dict[str, dict[Condition, None]] = {}
        """The conditions that matter, by fact, in the order found."""
        self.read: set[str] = set()
        """Facts whose exact value matters, as a function may read it."""
        self.kept: set[int] = set()
        self.walks = False
        self.timed = False
        self._reads_everything = False
        self._all_time_matters = False
        self._pending: list[int] = []
        self._assigning: dict[str, dict[Any, list[tuple[int, Effect]]]] = {}

        for fact, test in question.goal.items():
            self._want(fact, test)
        for fact, level in question.capped:
            self._want(fact, at_most(level))
        self._read(question.watched)
        self._follow_pending()
        if any(self.matters(fact) for fact in question.needs):
            self.timed = True  # so durations matter after all, even of the actions already seen
            self.walks = False
            self._pending = sorted(self.kept)
            self._follow_pending()

    def matters(self, fact: str) -> bool:
        return fact in self.tests or fact in self.read or (self.walks and fact == AT)

    def _keep(self, index: int) -> None:
        if index not in self.kept:
            self.kept.add(index)
            self._pending.append(index)

    def _follow_pending(self) -> None:
        actions = self.question.actions
        while self._pending:
            action = actions[self._pending.pop()]
            for fact, test in action.pre.items():
                self._want(fact, test)
            if action.when or callable(action.cost) or (self.timed and callable(action.duration)):
                self._read(action.reads)
            if action.target is not None and not self.walks:
                self.walks = True
                self._keep_shortcuts()

    def _want(self, fact: str, test: Condition) -> None:
        """Keep every action that can help `test` to hold."""
        tests = self.tests.setdefault(fact, {})
        if test in tests:
            return
        tests[test] = None
        question = self.question
        writers = question.actions.lookup.writers.get(fact, ())
        if len(tests) > FEW_TESTS and test.allowed is not None and test.kind is not float:
            writers = self._writers_of_values(fact, test.allowed)
        self._meter.spend(len(writers))
        # Any value may be the start of a count that gets there.
        counts = test.kind is float and (
            fact in question.needs or any(type(effect) is Add for _, effect in writers)
        )
        for index, effect in writers:
            if isinstance(effect, Assign):
                if counts or test.holds(question.bounds.clamp(fact, effect.value)):
                    self._keep(index)
            elif isinstance(effect, Computed):
                self._keep_computing(index, effect)
            elif helped_by_rise(test) if effect.amount > 0 else helped_by_fall(test):
                self._keep(index)
        if fact in question.needs and helped_by_rise(test):
            self._keep_all_that_take_time()

    def _writers_of_values(self, fact: str, values: Iterable[Any]) -> list[tuple[int, Effect]]:
        """Those that assign one of `values`. Any others were kept for the fact's first test."""
        if fact not in self._assigning:
            by_value = self._assigning[fact] = {}
            for index, effect in self.question.actions.lookup.writers.get(fact, ()):
                if isinstance(effect, Assign):
                    by_value.setdefault(effect.value, []).append((index, effect))
        return sorted(writer for value in values for writer in self._assigning[fact].get(value, ()))

    def _read(self, facts: Iterable[str] | None) -> None:
        """Keep every action that changes one of `facts`, or any fact if that is None."""
        question = self.question
        if self._reads_everything:
            return
        if facts is None:
            self._reads_everything = True
            self.read.update(question.actions.lookup.writers, question.needs)
            for index in range(len(question.actions)):
                self._keep(index)
            return
        for fact in sorted(facts):
            if fact in self.read:
                continue
            self.read.add(fact)
            for index, effect in question.actions.lookup.writers.get(fact, ()):
                if isinstance(effect, Computed):
                    self._keep_computing(index, effect)
                else:
                    self._keep(index)
            if fact in question.needs:
                self._keep_all_that_take_time()

    def _keep_computing(self, index: int, effect: Computed) -> None:
        self._keep(index)
        self._read(self.question.actions[index].reads if effect.reads is None else effect.reads)

    def _keep_all_that_take_time(self) -> None:
        if not self._all_time_matters:
            self._all_time_matters = True
            for index, action in enumerate(self.question.actions):
                if takes_time(action):
                    self._keep(index)

    def _keep_shortcuts(self) -> None:
        """Keep the actions that may be worth taking only for where they leave the walker."""
        actions = self.question.actions
        for index, effect in actions.lookup.writers[AT]:
            if isinstance(effect, Computed):
                self._keep_computing(index, effect)
            elif self._may_be_shortcut(actions[index]):
                self._keep(index)

    def _may_be_shortcut(self, action: Action) -> bool:
        speed = self.question.direct_speed
        if action.target is None or speed is None:
            return True
        # The walk stops `reach` short, yet the next one is measured from the target itself.
        saved = action.reach / speed
        least_duration = 0 if callable(action.duration) else action.duration
        return saved > action.least_cost or (self.timed and saved > least_duration)
