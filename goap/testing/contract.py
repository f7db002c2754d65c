"""Holding a planner to its properties, in one call or as separate test cases."""

from collections.abc import Iterable, Sequence
from inspect import signature
from itertools import islice
from typing import ClassVar
from unittest import SkipTest

from hypothesis.strategies import SearchStrategy

from goap.errors import ModelError
from goap.model import Problem
from goap.testing import properties, strategies
from goap.testing.printing import as_code
from goap.testing.properties import Factory, Property, Violation
from goap.testing.reducing import reduced
from goap.testing.sampling import sample
from goap.testing.variants import copied

Problems = SearchStrategy[Problem] | Iterable[Problem] | None

EXAMPLES = 200
FAILURES_REDUCED = 3  # reducing can stop at a local minimum, so it is tried from a few failures

_OF_ANY_PLANNER = (properties.sound, properties.input_untouched, properties.repeatable)
_IN_ORDER = (
    properties.sound,
    properties.input_untouched,
    properties.complete,
    properties.cheapest,
    properties.repeatable,
    properties.budget_kept,
    properties.ignores_names,
    properties.ignores_order,
    properties.ignores_irrelevant_action,
    properties.never_dearer,
)


def check_planner(
    planner: Factory,
    *,
    optimal: bool = True,
    problems: Problems = None,
    examples: int = EXAMPLES,
    seed: int = 0,
) -> None:
    """Raise `AssertionError`, with a small problem as code, if `planner()` breaks the contract.

    With `optimal=False` it need only be sound and repeatable, and leave its input untouched.
    `problems` is a strategy to draw `examples` from, or the problems themselves.
    """
    __tracebackhide__ = True
    _require_factory(planner)
    cases = _cases(problems, examples, seed)
    for prop in _IN_ORDER:
        if _skip_reason(prop, planner, optimal) is None:
            _check(prop, planner, cases)


class PlannerContract:
    """The properties as pytest cases. Subclass it as `Test...` and set `planner`.

    The other attributes are the options of `check_planner`.
    """

    planner: ClassVar[Factory]
    optimal: ClassVar[bool] = True
    problems: ClassVar[Problems] = None
    examples: ClassVar[int] = EXAMPLES
    seed: ClassVar[int] = 0
    _drawn: ClassVar[list[Problem]]

    @classmethod
    def _test(cls, prop: Property) -> None:
        __tracebackhide__ = True
        _require_factory(getattr(cls, "planner", None))
        if reason := _skip_reason(prop, cls.planner, cls.optimal):
            raise SkipTest(reason)
        if "_drawn" not in vars(cls):
            cls._drawn = _cases(cls.problems, cls.examples, cls.seed)
        _check(prop, cls.planner, cls._drawn)

    def test_sound(self) -> None:
        self._test(properties.sound)

    def test_input_untouched(self) -> None:
        self._test(properties.input_untouched)

    def test_complete(self) -> None:
        self._test(properties.complete)

    def test_cheapest(self) -> None:
        self._test(properties.cheapest)

    def test_repeatable(self) -> None:
        self._test(properties.repeatable)

    def test_budget_kept(self) -> None:
        self._test(properties.budget_kept)

    def test_ignores_names(self) -> None:
        self._test(properties.ignores_names)

    def test_ignores_order(self) -> None:
        self._test(properties.ignores_order)

    def test_ignores_irrelevant_action(self) -> None:
        self._test(properties.ignores_irrelevant_action)

    def test_never_dearer(self) -> None:
        self._test(properties.never_dearer)


def _require_factory(planner: object) -> None:
    if not callable(planner):
        raise ModelError(
            f"the planner must be a class, or a function that makes a planner, not {planner!r}"
        )


def _skip_reason(prop: Property, planner: Factory, optimal: bool) -> str | None:
    """Why this planner is not held to this property, if it is not."""
    if not optimal and prop not in _OF_ANY_PLANNER:
        return "only asked of an optimal planner"
    if prop is properties.budget_kept and "max_nodes" not in signature(planner).parameters:
        return "the planner takes no max_nodes"
    return None


def _cases(problems: Problems, examples: int, seed: int) -> list[Problem]:
    given = strategies.problems() if problems is None else problems
    if isinstance(given, SearchStrategy):
        given = sample(given, examples=examples, seed=seed)
    cases = list(given) if isinstance(given, Iterable) else []
    if not cases or not all(isinstance(case, Problem) for case in cases):
        raise ModelError("problems must be a strategy or a list of at least one Problem")
    return sorted(cases, key=lambda case: len(case.actions))


def _check(prop: Property, planner: Factory, cases: Sequence[Problem]) -> None:
    __tracebackhide__ = True
    # Kept as they happen, since an erratic planner may not fail the same way twice.
    failures: list[tuple[Problem, Violation]] = []

    def fails(problem: Problem) -> bool:
        try:
            prop(planner, copied(problem))
        except Violation as violation:
            failures.append((problem, violation))
            return True
        return False

    def still_fails(problem: Problem) -> bool:
        try:
            return fails(problem)
        except ModelError:  # the cut left too many states
            return False

    for case in islice(filter(fails, cases), FAILURES_REDUCED):
        reduced(case, still_fails)
    if failures:
        problem, violation = min(failures, key=lambda f: (len(f[0].actions), len(as_code(f[0]))))
        name = getattr(planner, "__name__", repr(planner))
        raise AssertionError(
            f"{name} fails the property {prop.__name__!r}: {violation}\n\n{as_code(problem)}"
        ) from violation.__cause__
