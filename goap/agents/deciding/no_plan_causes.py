"""One line on why a goal has no plan: back-chaining from it to the fact that blocks it."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from goap.agents.deciding.context import StepContext
from goap.agents.deciding.withheld_tasks import WithheldTasks
from goap.agents.entity import Entity
from goap.errors import GoapError
from goap.model import Action, Goal, Problem, Reason, Step
from goap.model.conditions import Condition
from goap.model.doors import STANDS_AT, doors_to_open, doors_where, facts_of_doors
from goap.model.places import AT
from goap.model.reachability import DirectedReachability, helps
from goap.model.values import as_reading
from goap.model.wording import phrase

_MOST_FOLLOWED = 200  # conditions on the way down; a limit on the work, not measured
_DOORS_NAMED = 3  # of those on the way to one target, so that the cause stays one short line
_ENDINGS = {
    Reason.BUDGET: "the search ran out of budget",
    Reason.GAVE_UP: "the planner gave up",
    Reason.UNREACHABLE: "the search found no order of actions that works",
}


class _Wanted(NamedTuple):
    """A condition of the goal, or else of the action `by`."""

    fact: str
    condition: Condition
    by: Action | None = None


class Blockage(NamedTuple):
    """A cause as one line, and its parts, for those who would word it differently."""

    text: str
    lack: tuple[str, Condition] | None = None
    excuse: str | None = None
    """Why nothing supplies the lack, if something might have."""
    is_proved: bool = True


class NoPlanCauses:
    """For the goals of `problem`, which holds the actions that the planner was last given.

    Asking never changes the run.
    """

    def __init__(self, problem: Problem, context: StepContext) -> None:
        self._problem, self._state, self._tasks = problem, problem.state, context.tasks
        self._lookup = problem.bound_actions.lookup
        agent: Any = context.actor
        self._values = context.beliefs.values
        self._claimed = partial(context.runtime.claims.of_others, agent=agent)
        self._withheld = WithheldTasks(
            agent, context.tasks, context.runtime.reservations, problem.bounds, self._values
        )

    def of(self, goal: Goal, reason: Reason) -> str:
        return " ".join(self.blockage(goal, reason).text.splitlines())

    def blockage(self, goal: Goal, reason: Reason) -> Blockage:
        asked = next((g for g in self._tasks.binding.asked if g.name == goal.name), goal)
        if asked.for_any and (lack := self._withheld.of_goal(asked)):
            return Blockage(lack, excuse=lack)
        numbers = self._relevant_to(goal)
        # Walks and checks in code cost more to try, so they are blamed only if no fact is.
        hindered = {n: "" for n in numbers if not self._is_open(self._lookup.actions[n])}
        cause = self._blocking(goal, numbers, hindered)
        if cause is None and reason is not Reason.BUDGET:
            more = {n: why for n in numbers if (why := self._hindrance(self._lookup.actions[n]))}
            more |= self._behind_doors(numbers, more | hindered)
            cause = self._blocking(goal, numbers, more | hindered) if more else None
        if cause is None:
            return self._unmet(goal, reason)
        if reason is not Reason.UNREACHABLE:
            return cause._replace(text=f"{cause.text} ({_ENDINGS[reason]})")
        return cause

    def _relevant_to(self, goal: Goal) -> list[int]:
        """The actions that change a fact of the goal or a door, or a precondition of one such."""
        facts, numbers = list(goal.facts), dict[int, None]()
        if self._problem.doors is not None:
            facts += facts_of_doors(self._problem.doors.conditions)
        known = set(facts)
        for fact in facts:
            for number, _ in self._lookup.writers.get(fact, ()):
                if number not in numbers:
                    numbers[number] = None
                    facts += [f for f in self._lookup.actions[number].pre if f not in known]
                    known.update(self._lookup.actions[number].pre)
        return list(numbers)

    def _is_open(self, action: Action) -> bool:
        task = self._tasks.binding.task_of(Step(action, 0))
        bound = (each for each in action.entities if isinstance(each, Entity))
        return all(self._tasks.targets.is_open(task, entity) for entity in bound)

    def _hindrance(self, action: Action) -> str | None:
        try:
            if action.place and self._problem.walk_time(None, action) == math.inf:
                return f"{action.place.name} is out of reach"
            is_asked = action.when is not None and not _unmet_in(self._problem, action.pre)
            if is_asked and not action.passes_check(self._state):
                read = ", ".join(map(self._reading, sorted(action.reads or ())))
                return "its when= check refuses" + (read and f" while {read}")
        except GoapError:
            pass  # a faulty function is for the search to report
        return None

    def _behind_doors(self, numbers: list[int], hindered: Mapping[int, str]) -> dict[int, str]:
        """Those that stay cut off when every door is open that might ever be, each with why."""
        problem, doors, actions = self._problem, self._problem.doors, self._lookup.actions
        if doors is None:
            return {}
        start = problem.start_of_walk(self._state[AT], self._state[STANDS_AT])
        assert start is not None
        free = [n for n in numbers if n not in hindered]
        behind = [n for n in free if actions[n].place is not None]
        opened, more = -1, problem.doors_open_in(self._state)
        while more != opened:
            opened = more
            behind = [n for n in behind if doors.walk(start, actions[n], opened)[0] == math.inf]
            reach = DirectedReachability(problem, sorted({*free} - {*behind}))
            more = opened | doors_where(doors.conditions, reach.admits)
        causes = {}
        for number in behind:
            action = actions[number]
            shut = doors_to_open(doors, start, action, opened)[:_DOORS_NAMED]
            lacks = [
                " and ".join(map(self._lack, reach.missing(doors.conditions[d]).items()))
                for d in shut
            ]
            if action.place is not None and lacks:
                behind_what = ", and ".join(f"a door that needs {lack}" for lack in lacks)
                causes[number] = f"{action.place.name} is behind {behind_what}"
        return causes

    def _blocking(
        self, goal: Goal, numbers: Collection[int], hindered: Mapping[int, str]
    ) -> Blockage | None:
        """The root cause, if the goal fails even in the relaxation without `hindered` actions."""
        reach = DirectedReachability(self._problem, [n for n in numbers if n not in hindered])
        if not all(map(reach.missing, goal.alternatives)):
            return None
        dead_end = last = None
        for wanted, achievers in self._chain(goal, reach.missing):
            excuse = next(self._withheld.helping(wanted.fact, wanted.condition), None)
            for number in achievers:
                if excuse is None and (why := hindered.get(number)):
                    excuse = f"{self._lookup.actions[number].name} would help, but {why}"
            if excuse is not None:
                return Blockage(f"{self._needing(wanted)}; {excuse}", wanted[:2], excuse)
            dead_end, last = dead_end or (None if achievers else wanted), wanted
        if dead_end is not None:
            text = f"{self._needing(dead_end)}, and no action brings that about"
            return Blockage(text, dead_end[:2])
        assert last is not None
        text = f"{self._needing(last)}, and no action that can run brings that about"
        return Blockage(text, last[:2])

    def _unmet(self, goal: Goal, reason: Reason) -> Blockage:
        """With no fact proved to block: how the search ended, and what is unmet."""
        chain = [wanted for wanted, _ in self._chain(goal, lambda c: _unmet_in(self._problem, c))]
        lacks = [self._needing(wanted) for wanted in dict.fromkeys(chain[:1] + chain[-1:])]
        lack, excuse = chain[0][:2] if chain else None, None
        for wanted in chain:  # a withheld task may have been the only way that works
            if excuse := next(self._withheld.helping(wanted.fact, wanted.condition), None):
                lack, lacks[1:] = wanted[:2], [self._needing(wanted), excuse]
                break
        text = "; ".join(dict.fromkeys([_ENDINGS[reason], *lacks]))
        return Blockage(text, lack, excuse, is_proved=False)

    def _chain(
        self, goal: Goal, lacking: Callable[[Mapping[str, Condition]], Mapping[str, Condition]]
    ) -> Iterator[tuple[_Wanted, list[int]]]:
        """Breadth first, each condition that is `lacking`, with the actions that achieve it."""
        queue = deque(_Wanted(*c) for each in goal.alternatives for c in lacking(each).items())
        followed: set[tuple[str, Condition]] = set()
        while queue and len(followed) < _MOST_FOLLOWED:
            fact, condition, _ = wanted = queue.popleft()
            if (fact, condition) in followed:
                continue
            followed.add((fact, condition))
            writers, bounds = self._lookup.writers.get(fact, ()), self._problem.bounds
            achievers = [n for n, effect in writers if helps(bounds, fact, effect, condition)]
            yield wanted, achievers
            for action in map(self._lookup.actions.__getitem__, achievers):
                queue += [_Wanted(*c, action) for c in lacking(action.pre).items()]

    def _needing(self, wanted: _Wanted) -> str:
        fact, condition, by = wanted
        return f"{'the goal' if by is None else by.name} needs {self._lack((fact, condition))}"

    def _lack(self, unmet: tuple[str, Condition]) -> str:
        fact, condition = unmet
        now = f" (it is {as_reading(self._state[fact], condition.holds)})"
        if condition.kind is float and (claimed := self._claimed(fact)):
            whole = as_reading(self._values.get(fact, 0), condition.holds)
            now = f" (it is {whole}, but others count on {claimed:g})"
        return phrase(fact, condition) + ("" if condition.kind is bool else now)

    def _reading(self, fact: str) -> str:
        return f"{fact} is {as_reading(self._state[fact])}"


def _unmet_in(problem: Problem, conditions: Mapping[str, Condition]) -> dict[str, Condition]:
    return {fact: c for fact, c in conditions.items() if not c.holds(problem.state[fact])}
