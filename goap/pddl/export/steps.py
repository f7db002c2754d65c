"""`Problem.successor` for one action from one place, put as a precondition and changes."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from goap.errors import ModelError
from goap.model import Action, Need, Problem
from goap.model.action import StateDependent
from goap.model.effects import Add, Assign, Computed, Copy, Outcome, cases_of
from goap.model.formula_compiler import Change
from goap.model.formulas import COMPARISONS, Formula, Term, facts_in, formula, substituted
from goap.model.grounding import Comparing
from goap.pddl.export.levels import Level, Levels
from goap.pddl.export.variables import Known, Variables

MAX_BRANCHES = 256  # of one formula: a plain choice
_UNBOUNDED = -math.inf, math.inf


class SymbolicStep:
    """`known` is the action's preconditions, with the place that its `walk` starts from."""

    def __init__(
        self, problem: Problem, variables: Variables, action: Action, known: Known, walk: float
    ) -> None:
        self._problem, self._variables, self._action = problem, variables, action
        self._known, self._walk = known, walk
        self._levels = Levels(variables, known)

    def precondition(self) -> Term:
        tests, check = [self._variables.all_hold(self._known, {})], self._action.when
        if isinstance(check, Comparing):
            tests += [self._variables.are_same(*pair, self._known) for pair in check.pairs]
            check = check.check
        if check is not None:
            tests.append(self._condition(self._term(check, "when= check", bool)))
        return formula("and", *tests)

    def costs(self) -> list[tuple[Term, Term]]:
        """Conditions of which exactly one holds, each with the step's cost."""
        cost = self._term(self._action.cost, "cost", float)
        return self._branches(formula("+", cost, self._walk) if self._walk else cost)

    def changes(self) -> Iterator[Change]:
        needs = [need.fact for need in self._problem.needs]
        for fact in dict.fromkeys([*self._action.effects, *needs]):
            for when, outcome in self._outcomes(fact):
                if self._variables.is_number(fact):
                    yield from self._number_changes(when, fact, outcome)
                elif outcome is not None:
                    yield from self._other_changes(when, fact, outcome)

    def breaks_rule(self, need: Need) -> Term:
        """As `Need.forbids`."""
        levels, ways = self._levels, []
        for when, outcome in self._outcomes(need.fact):
            if isinstance(outcome, Add) and outcome.amount * need.sign < 0:
                continue  # it relieves the need
            for condition, after in self._levels_after(need.fact, outcome):
                tests = [when, condition, levels.is_beyond(after, need.critical, need.sign)]
                if isinstance(outcome, Assign | Computed):
                    drifted = self._drifted(need.fact)
                    for case, value in levels.cases(after):
                        relieves = formula("and", case, levels.is_beyond(drifted, value, need.sign))
                        tests.append(formula("not", relieves))
                ways.append(formula("and", *tests))
        is_critical = levels.is_beyond(Level(need.fact), need.critical, need.sign)
        return formula("and", formula("not", is_critical), formula("or", *ways))

    def _outcomes(self, fact: str) -> Iterator[tuple[Term, Outcome | None]]:
        """The effect's cases, made to exclude each other, and last the case of no effect."""
        effect, no_earlier = self._action.effects.get(fact), formula("and")
        for conditions, outcome in () if effect is None else cases_of(effect):
            holds = self._variables.all_hold(conditions, self._known)
            if (when := formula("and", no_earlier, holds)) is not False:
                yield when, outcome
            no_earlier = formula("and", no_earlier, formula("not", holds))
        if no_earlier is not False:
            yield no_earlier, None

    def _other_changes(self, when: Term, fact: str, outcome: Any) -> Iterator[Change]:
        variables, known = self._variables, self._known
        cases: list[tuple[Term, Any]]
        if isinstance(outcome, Assign):
            cases = [(True, outcome.value)]
        elif isinstance(outcome.function, Copy):
            cases = self._copies(fact, outcome.function.fact)
        else:
            holds = self._condition(self._formula(outcome.function, "computed effect"))
            cases = [(holds, True), (formula("not", holds), False)]
        for condition, value in cases:
            if (both := formula("and", when, condition)) is not False:
                yield from variables.assignment(both, fact, value, known)

    def _copies(self, fact: str, source: str) -> list[tuple[Any, Any]]:
        copies = self._variables.copies(self._action, fact, source, self._known)
        return [(self._variables.has(source, [was], self._known), now) for was, now in copies]

    # Numbers

    def _number_changes(self, when: Term, fact: str, outcome: Outcome | None) -> Iterator[Change]:
        name = self._variables.name(fact)
        for condition, level in self._levels_after(fact, outcome):
            for case, value in self._levels.cases(level):
                if (every := formula("and", when, condition, case)) is False or value == name:
                    continue
                is_added = level.fact == fact and isinstance(value, Formula)
                yield (every, name, "+", level.offset) if is_added else (every, name, "=", value)

    def _levels_after(self, fact: str, outcome: Outcome | None) -> list[tuple[Term, Level]]:
        limits = self._problem.bounds.get(fact, _UNBOUNDED)
        if outcome is None:
            return [(True, self._drifted(fact))]
        if isinstance(outcome, Add):
            return [(True, self._drifted(fact).moved(outcome.amount, limits))]
        values: list[tuple[Term, Any]]
        if isinstance(outcome, Assign):
            values = [(True, outcome.value)]
        elif not isinstance(copy := outcome.function, Copy):
            values = self._branches(self._formula(outcome.function, "computed effect"))
        elif self._variables.is_number(copy.fact):
            return [(True, Level(copy.fact).moved(0, limits))]
        else:
            copies = self._copies(fact, copy.fact)
            if any(value for _, value in copies):
                raise self._refusal(f"{fact!r} takes both numbers and other values")
            values = [(when, 0) for when, _ in copies]  # the source is absent
        return [(when, Level(base=value).moved(0, limits)) for when, value in values]

    def _drifted(self, fact: str) -> Level:
        for need in self._problem.needs:
            if need.fact == fact and need.rate:
                duration: Any = self._action.duration
                if callable(duration):
                    duration = self._constant(duration, "duration")
                limits = self._problem.bounds.get(fact, _UNBOUNDED)
                return Level(fact).moved(need.rate * (self._walk + duration), limits)
        return Level(fact)

    # Functions

    def _term(self, given: StateDependent, part: str, kind: Callable[[Any], Term]) -> Term:
        if isinstance(given, Formula):
            return self._formula(given, part)
        return kind(self._constant(given, part)) if callable(given) else given

    def _constant(self, function: Any, part: str) -> Any:
        """The value of a function that is declared to read nothing, as that for a chance is."""
        if (self._action.origin or self._action).reads != frozenset():
            raise self._refusal(f"its {part} is a function")
        nothing = self._problem.state.limited_to(frozenset(), self._action.name)
        return function(nothing, self._action.target)

    def _formula(self, function: object, part: str) -> Term:
        if not isinstance(function, Formula):
            raise self._refusal(f"its {part} is a function")
        names = {fact: self._variables.name(fact) for fact in sorted(facts_in(function))}
        return substituted(function, names)

    def _condition(self, term: Term) -> Term:
        """With no `if` in it."""
        if not isinstance(term, Formula):
            return term
        if term.operator in COMPARISONS:
            return formula("or", *[formula("and", *branch) for branch in self._branches(term)])
        return formula(term.operator, *map(self._condition, term.operands))

    def _branches(self, term: Term) -> list[tuple[Term, Term]]:
        """Conditions of which exactly one holds, each with the term as it then is, with no `if`."""
        if not isinstance(term, Formula):
            return [(True, term)]
        if term.operator == "if":
            holds = self._condition(term.operands[0])
            sides = zip((holds, formula("not", holds)), term.operands[1:], strict=True)
            return [(formula("and", a, b), t) for a, side in sides for b, t in self._branches(side)]
        options = [self._branches(each) for each in term.operands]
        if math.prod(map(len, options)) > MAX_BRANCHES:
            raise self._refusal(f"one of its numbers has over {MAX_BRANCHES} cases")
        columns = (zip(*choice, strict=True) for choice in product(*options))
        return [(formula("and", *when), formula(term.operator, *parts)) for when, parts in columns]

    def _refusal(self, cause: str) -> ModelError:
        return ModelError(f"action {self._action.label!r} cannot be written as PDDL: {cause}")
