"""Compiling conditional effects away (Gazen and Knoblock, 1997), where that makes few actions.

An action becomes one for each way that the bools which its effects test can be. Heuristics then
see what each effect needs. They only know what the conditional effects that remain may give.
"""

from collections.abc import Iterator
from copy import copy
from itertools import product

import attrs

from goap.model import Action, ActionSet, Plan, Problem
from goap.model.conditions import Condition, as_condition
from goap.model.effects import Effect, cases_of, first_of
from goap.model.table import Table
from goap.planners.pausing import BuiltInSteps, Pausable, Tally

# Plain choices. `benchmarks.pddl` shows what splitting gains.
MAX_TESTED = 6  # bools for one action, each of which doubles it
MAX_ADDED = 10_000  # actions in all


class SplitActions(BuiltInSteps[ActionSet]):
    def _build(self, actions: ActionSet) -> Pausable[None]:
        self.given = actions
        self._whole: dict[Action, int] = {}  # for each part, the number of its action
        tested, tally = [], Tally()
        for action in actions:
            tested.append(_bools_tested(action))
            if tally.add(2 + len(action.effects)):
                yield tally.take()
        most = MAX_TESTED
        while sum(2 ** len(facts) - 1 for facts in tested if len(facts) <= most) > MAX_ADDED:
            most -= 1
        parts = []
        for number, (action, facts) in enumerate(zip(actions, tested, strict=True)):
            is_split = action.effect_conditions and len(facts) <= most
            for part in _parts(action, facts) if is_split else [action]:
                parts.append(part)
                self._whole[part] = number
                if tally.add(20 + 4 * len(action.effects)):
                    yield tally.take()
        self._actions = ActionSet(parts)

    def problem(self, given: Problem) -> Problem:
        problem = copy(given)
        object.__setattr__(problem, "bound_actions", self._actions)
        return problem

    def rejoined(self, plan: Plan, given: Problem) -> Plan:
        """A plan for `problem(given)`, with the actions of `given`."""
        actions = given.bound_actions
        steps = [attrs.evolve(s, action=actions[self._whole[s.action]]) for s in plan.steps]
        return attrs.evolve(plan, steps=steps)


def _bools_tested(action: Action) -> list[str]:
    """Those that the preconditions leave open."""
    tables = action.effect_conditions
    tested = dict.fromkeys(fact for each in tables for fact, c in each.items() if c.kind is bool)
    return [fact for fact in tested if fact not in action.pre]


def _parts(action: Action, facts: list[str]) -> Iterator[Action]:
    settled = {f: c.holds(True) for f, c in action.pre.items() if _settles_bool(c)}
    for values in product((False, True), repeat=len(facts)):
        chosen = dict(zip(facts, values, strict=True))
        effects = {fact: _given(settled | chosen, each) for fact, each in action.effects.items()}
        yield action.replaced(
            pre=Table(action.pre | {fact: as_condition(v, "") for fact, v in chosen.items()}),
            effects=Table({fact: each for fact, each in effects.items() if each is not None}),
        )


def _settles_bool(condition: Condition) -> bool:
    return condition.kind is bool and condition.holds(True) != condition.holds(False)


def _given(known: dict[str, bool], effect: Effect) -> Effect | None:
    cases = [
        (Table({fact: c for fact, c in conditions.items() if fact not in known}), outcome)
        for conditions, outcome in cases_of(effect)
        if all(c.holds(known[fact]) for fact, c in conditions.items() if fact in known)
    ]
    return first_of(cases) if cases else None
