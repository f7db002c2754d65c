"""A short greedy best-first search of real states, which sees checks and computed effects."""

import math
from collections import Counter
from collections.abc import Mapping
from heapq import heappop, heappush

from goap.analysis.causes import CauseKind
from goap.analysis.reachability import Blocker
from goap.analysis.resource_limits import Ceiling
from goap.errors import GoapError
from goap.model import Goal, Problem, State
from goap.model.conditions import Condition
from goap.model.places import AT
from goap.model.value_set import limits

MOST_WORK = 120_000
"""Tries of an action, of which making a state counts as several. A limit, not measured."""


class GreedySearch:
    """Heads greedily for `goal`. It is `complete` if it saw every state and none met the goal."""

    def __init__(self, problem: Problem, goal: Goal, *, work: int) -> None:
        self._problem, self._goal = problem, goal
        self._facts, self._actions = _relevant_to(problem, goal)
        self.states: list[State] = [problem.state]
        self.nearest, self.depth = problem.state, 0
        """The state closest to the goal, and the number of steps that led there."""
        self.taken: set[int] = set()
        self.refusals: Counter[int] = Counter()
        self._cut_off: set[int] = set()
        try:
            self.complete = self._search(work)
        except GoapError:
            # A user's function may fail in a state that the planner never had to visit.
            self.complete = False

    @property
    def found_plan(self) -> bool:
        return self._goal.is_met(self.nearest)

    def blockers(self) -> dict[int, Blocker]:
        """Why each action that was never taken was not. A proof only if `complete`."""
        return {index: self._blocker(index) for index in self._actions if index not in self.taken}

    def ceilings(self) -> dict[tuple[str, int], Ceiling]:
        """The extremes that each number reached. A proof only if `complete`."""
        numbers = [fact for fact in self._facts if self._problem.state.kinds.of(fact) is float]
        return {
            (fact, sign): Ceiling(extreme(state[fact] for state in self.states))
            for fact in numbers
            for sign, extreme in ((1, max), (-1, min))
        }

    def unseen(self, conditions: Mapping[str, Condition]) -> dict[str, Condition]:
        """One of `conditions` that never held, or else all, given that they never all did."""
        for fact, condition in conditions.items():
            if not any(condition.holds(state[fact]) for state in self.states):
                return {fact: condition}
        return dict(conditions)

    def _blocker(self, index: int) -> Blocker:
        if index in self._cut_off:
            return Blocker(CauseKind.CUT_OFF, {})
        if index in self.refusals:
            return Blocker(CauseKind.REFUSED, {})
        return Blocker(CauseKind.EXCLUSIVE, self.unseen(self._problem.bound_actions[index].pre))

    def _search(self, work: int) -> bool:
        start = self._problem.state
        least = self._difference(start)
        frontier, seen = [(least, 0, 0)], {self._key(start)}
        while frontier:
            _, depth, number = heappop(frontier)
            for index in self._actions:
                after = self._try(index, self.states[number])
                work -= 1 if after is None else 8 + (len(after) + len(self._facts)) // 8
                if work < 0:
                    return False
                if after is None or (key := self._key(after)) in seen:
                    continue
                seen.add(key)
                work -= len(self._goal.or_else)
                difference = self._difference(after)
                heappush(frontier, (difference, depth + 1, len(self.states)))
                self.states.append(after)
                if difference < least:
                    least, self.nearest, self.depth = difference, after, depth + 1
                if not difference:
                    return False
        return not self.found_plan

    def _try(self, index: int, state: State) -> State | None:
        action = self._problem.bound_actions.lookup.actions[index]
        for fact, condition in action.pre.items():
            if not condition.holds(state[fact]):
                return None
        outcome = self._problem.successor(state, action)
        if outcome is not None:
            self.taken.add(index)
            return outcome[1]
        if action.passes_check(state):
            self._cut_off.add(index)
        else:
            self.refusals[index] += 1
        return None

    def _key(self, state: State) -> tuple[object, ...]:
        return tuple(state[fact] for fact in self._facts)

    def _difference(self, state: State) -> float:
        return min(difference(each, state) for each in self._goal.alternatives)


def difference(conditions: Mapping[str, Condition], state: State) -> float:
    """From 1 to 2 for each unmet condition, by how far off a number is."""
    total = 0.0
    for fact, condition in conditions.items():
        if not condition.holds(value := state[fact]):
            low, high = limits(condition, whole=False) if condition.kind is float else (0, 0)
            off = max(low - value, value - high, 0) if condition.kind is float else math.inf
            total += 2 - 1 / (1 + off)
    return total


def _relevant_to(problem: Problem, goal: Goal) -> tuple[list[str], list[int]]:
    """The changing facts and the actions that can make a difference to `goal`."""
    actions = problem.bound_actions
    needs = [need.fact for need in problem.needs]
    everything = [*dict.fromkeys([*actions.lookup.writers, *needs])], list(range(len(actions)))
    facts, chosen = list(goal.facts), set()
    known = set(facts)
    for fact in facts:
        if fact in needs:  # any step takes time
            return everything
        for index, _ in actions.lookup.writers.get(fact, ()):
            if index not in chosen:
                chosen.add(index)
                action = actions[index]
                reads = action.function_reads
                if reads is None:
                    return everything
                used = {*action.pre, *reads, *([] if action.place is None else [AT])}
                facts += sorted(used - known)
                known |= used
    return [fact for fact in facts if fact in actions.lookup.writers], sorted(chosen)
