"""Checks of a user's own goals and actions, from every start that a strategy draws."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import attrs
from hypothesis import strategies as st

from goap.errors import ModelError, did_you_mean
from goap.model import Goal, NoPlan, Plan, Problem, Reason, State
from goap.planners import AStarPlanner, Planner
from goap.testing.sampling import for_all

Starts = st.SearchStrategy[Mapping[str, Any]] | Mapping[str, st.SearchStrategy[Any]]
Invariant = Mapping[str, Any] | Callable[[State], bool]


def check_reachable(
    problem: Problem,
    starts: Starts,
    *,
    planner: Planner | None = None,
    examples: int = 100,
    seed: int = 0,
) -> None:
    """Raise `AssertionError`, with the simplest such start, if an unmet goal has no plan.

    `starts` is a strategy for facts to lay over `problem.state`, or a strategy for each fact.
    """
    __tracebackhide__ = True
    chosen = _as_planner(planner)

    def check(facts: Mapping[str, Any]) -> None:
        for case, found in _attempts(problem, facts, chosen):
            if not found:
                verdict = "is unreachable"
                if found.reason != Reason.UNREACHABLE:
                    verdict = f"got no plan ({found.reason})"
                name = case.goals[0].name
                raise AssertionError(f"the goal {name!r} {verdict} from {dict(case.state)}")

    for_all(_as_strategy(starts, problem), check, examples=examples, seed=seed)


def check_invariant(
    problem: Problem,
    starts: Starts,
    invariant: Invariant,
    *,
    planner: Planner | None = None,
    examples: int = 100,
    seed: int = 0,
) -> None:
    """Raise `AssertionError` if `invariant` is false anywhere along a goal's plan.

    It is a dict of conditions, like a goal's, or a function of the state. Starts with no plan are
    passed over, but it is a failure if none has one.
    """
    __tracebackhide__ = True
    chosen = _as_planner(planner)
    holds = invariant if callable(invariant) else Goal("invariant", invariant).is_met
    name = getattr(invariant, "__name__", None) or repr(invariant)
    plans_checked = 0
    if not callable(invariant):
        drawn = starts if isinstance(starts, Mapping) else ()
        _require_known(invariant, _facts_of(problem).union(drawn))

    def check(facts: Mapping[str, Any]) -> None:
        nonlocal plans_checked
        for case, found in _attempts(problem, facts, chosen):
            if not found:
                continue
            plans_checked += 1
            plan = f"the plan {found} from {dict(case.state)}"
            taken = case.replay(found.steps)
            if taken is None:
                raise AssertionError(f"{plan} cannot be carried out")
            moments = [("at the start", case.state)]
            moments += [(f"after step {n}", state) for n, (_, state) in enumerate(taken, 1)]
            for moment, state in moments:
                if not holds(state):
                    raise AssertionError(
                        f"the invariant {name} fails {moment} of {plan}: the state is {dict(state)}"
                    )

    for_all(_as_strategy(starts, problem), check, examples=examples, seed=seed)
    if not plans_checked:
        raise AssertionError(f"no start had a plan, so the invariant {name} was never tested")


def _attempts(
    problem: Problem, facts: Mapping[str, Any], planner: Planner
) -> Iterator[tuple[Problem, Plan | NoPlan]]:
    """Plan for each unmet goal by itself, so that none hides behind another."""
    if not isinstance(facts, Mapping):
        raise ModelError(f"starts must draw dicts of facts, not {facts!r}")
    started = attrs.evolve(problem, state={**problem.state, **facts})
    for goal in started.unmet_goals():
        case = attrs.evolve(started, goals=[goal])
        yield case, planner.plan(case)


def _as_planner(planner: Planner | None) -> Planner:
    if isinstance(planner, type):
        raise ModelError(f"planner must be an instance, as in {planner.__name__}()")
    return planner or AStarPlanner()


def _facts_of(problem: Problem) -> set[str]:
    """The facts that the problem names. Its functions may read others."""
    facts = {*problem.state, *problem.bounds, *(need.fact for need in problem.needs)}
    for action in problem.bound_actions:
        facts.update(action.pre, action.effects, action.reads or ())
    return facts.union(*(goal.facts for goal in problem.goals))


def _require_known(facts: Iterable[str], known: set[str]) -> None:
    """A misspelt fact would pass the check without testing anything."""
    for fact in facts:
        if fact not in known and (hint := did_you_mean(fact, known)):
            raise ModelError(f"the problem has no fact {fact!r}{hint} If not, put it in the state")


def _as_strategy(starts: Starts, problem: Problem) -> st.SearchStrategy[Mapping[str, Any]]:
    if isinstance(starts, st.SearchStrategy):
        return starts
    if isinstance(starts, Mapping) and all(
        isinstance(values, st.SearchStrategy) for values in starts.values()
    ):
        _require_known(starts, _facts_of(problem))
        return st.fixed_dictionaries(dict(starts))
    raise ModelError(f"starts must be a strategy, or a dict of strategies, not {starts!r}")
