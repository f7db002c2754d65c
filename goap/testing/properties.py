"""What a planner promises. Each property tries one problem, and raises `Violation` if broken."""

import math
from collections.abc import Callable

import attrs

from goap.errors import ModelError
from goap.model import Action, Goal, NoPlan, Plan, Problem, Reason, Step
from goap.planners import ExhaustivePlanner, Planner
from goap.testing import variants
from goap.testing.printing import as_call

Factory = Callable[..., Planner]
Property = Callable[[Factory, Problem], None]
Result = Plan | NoPlan

TOLERANCE = 1e-6
SMALL_BUDGETS = (1, 3)


class Violation(Exception):
    """What a planner did wrong, in a sentence."""


def sound(make: Factory, problem: Problem) -> None:
    """A plan can be carried out, reaches its goal and states its true cost."""
    require_sound(problem, ask(make(), variants.copied(problem)))


def input_untouched(make: Factory, problem: Problem) -> None:
    """Planning leaves the problem as it was."""
    before = as_call(problem), list(problem.bound_actions)
    ask(make(), problem)
    if (as_call(problem), list(problem.bound_actions)) != before:
        raise Violation(f"it changed the problem into {as_call(problem)}")


def complete(make: Factory, problem: Problem) -> None:
    """The most urgent goal that has a plan gets one, and no plan means `unreachable`."""
    best, found = _reference(problem), ask(make(), problem)
    if _verdict(found) != _verdict(best):
        raise Violation(f"it gave {_shown(found)}, but the answer is {_shown(best)}")


def cheapest(make: Factory, problem: Problem) -> None:
    """No plan for the same goal costs less."""
    best, found = _reference(problem), ask(make(), problem)
    if found and best and found.goal == best.goal and found.cost > best.cost + TOLERANCE:
        raise Violation(f"it gave {_shown(found)}, but the cheapest is {_shown(best)}")


def repeatable(make: Factory, problem: Problem) -> None:
    """The same calls give the same plans, and earlier calls never change a plan's cost."""
    calls = [("", problem), *variants.lookalikes(problem), ("again", problem)]
    planner, second = make(), make()
    for how, asked in calls:
        warm, repeated = ask(planner, asked), ask(second, asked)
        if _shown(warm) != _shown(repeated):
            raise Violation(f"the same calls gave {_shown(warm)}, and then {_shown(repeated)}")
        if how and not _as_good(warm, cold := ask(make(), asked)):
            raise Violation(
                f"for the problem {how}, a used planner gave {_shown(warm)}"
                f" but a new one {_shown(cold)}"
            )


def budget_kept(make: Factory, problem: Problem) -> None:
    """A search stops at `max_nodes`, and does not pass that off as a proof."""
    searches = len(problem.unmet_goals()) * (2 if problem.needs else 1)
    for limit in SMALL_BUDGETS:
        found = ask(make(max_nodes=limit), problem)
        require_sound(problem, found)
        given = f"with max_nodes={limit} it"
        if found.expanded > limit * searches:
            raise Violation(f"{given} expanded {found.expanded} nodes")
        if found and len(found.steps) > limit + 1:
            raise Violation(f"{given} went deep enough to find {_shown(found)}")
        if not found and found.reason == Reason.UNREACHABLE and (best := _reference(problem)):
            raise Violation(f"{given} said unreachable, not budget, despite {_shown(best)}")


def ignores_names(make: Factory, problem: Problem) -> None:
    """Renaming the facts changes no cost."""
    if other := variants.renamed(problem):
        _require_alike(make, problem, other, "with the facts renamed")


def ignores_order(make: Factory, problem: Problem) -> None:
    """Reordering the actions changes no cost."""
    other = attrs.evolve(problem, actions=reversed(problem.actions))
    _require_alike(make, problem, other, "with the actions in reverse order")


def ignores_irrelevant_action(make: Factory, problem: Problem) -> None:
    """An action that helps nothing changes no cost."""
    idle = Action("whistle", effects={"has_whistled": True}, cost=0.1)
    other = attrs.evolve(problem, actions=[idle, *problem.actions])
    _require_alike(make, problem, other, f"with {idle!r} put first")


def never_dearer(make: Factory, problem: Problem) -> None:
    """One more action never makes a plan dearer, or loses it."""
    if problem.needs:
        return  # the added action may open a dearer plan that keeps the rule on needs
    found = ask(make(), problem)
    for index, action in enumerate(problem.actions):
        fewer = ask(make(), variants.without_action(problem, index))
        if fewer and (
            not found or (found.goal == fewer.goal and found.cost > fewer.cost + TOLERANCE)
        ):
            raise Violation(f"it gave {_shown(found)}, but without {action.name} {_shown(fewer)}")


def ask(planner: Planner, problem: Problem) -> Result:
    """The planner's answer, which is then known to be of the right type."""
    try:
        found: object = planner.plan(problem)
    except Exception as error:
        raise Violation(f"it raised {type(error).__name__}: {error}") from error
    if not isinstance(found, Plan | NoPlan):
        raise Violation(f"it returned {found!r}, which is neither a Plan nor a NoPlan")
    if not isinstance(found.goal, Goal | None):
        raise Violation(f"its result's goal is {found.goal!r}, which is not a Goal")
    if isinstance(found, Plan):
        for step in found.steps:
            if not isinstance(step, Step):
                raise Violation(f"its plan holds {step!r}, which is not a Step")
        for cost in (found.cost, *(step.cost for step in found.steps)):
            if not isinstance(cost, int | float):
                raise Violation(f"its plan has the cost {cost!r}, which is not a number")
    return found


def require_sound(problem: Problem, found: Result) -> None:
    if not found:
        return
    gave = f"it gave {_shown(found)}, but"
    state, total = problem.state, 0.0
    for number, step in enumerate(found.steps, 1):
        if step.action not in problem.bound_actions:
            raise Violation(f"{gave} step {number} is not one of the problem's actions")
        outcome = problem.successor(state, step.action)
        if outcome is None:
            raise Violation(f"{gave} step {number}, {step}, cannot be taken in {dict(state)}")
        taken, state = outcome
        if not _close(step.cost, taken.cost):
            raise Violation(f"{gave} step {number} costs {taken.cost:g}, not {step.cost:g}")
        total += taken.cost
    if not _close(found.cost, total):
        raise Violation(f"{gave} its steps cost {total:g}")
    unmet = problem.unmet_goals()
    if found.goal is None:
        if unmet:
            raise Violation(f"{gave} it names no goal, and {unmet[0].name!r} is unmet")
    elif found.goal not in problem.goals:
        raise Violation(f"{gave} that is not one of the problem's goals")
    elif not found.goal.is_met(state):
        raise Violation(f"{gave} that ends in {dict(state)}, short of the goal")


def _reference(problem: Problem) -> Result:
    best = ExhaustivePlanner().plan(problem)
    if any(failure.reason == Reason.BUDGET for failure in best.failures):
        raise ModelError(f"too many states for the reference planner in {as_call(problem)}")
    return best


def _require_alike(make: Factory, problem: Problem, other: Problem, how: str) -> None:
    first, second = ask(make(), problem), ask(make(), other)
    if not _as_good(first, second):
        raise Violation(f"it gave {_shown(first)}, but {how} {_shown(second)}")


def _verdict(found: Result) -> tuple[bool, str | None]:
    """Which goal was planned for, or why none was."""
    if not found:
        return False, found.reason
    return True, found.goal.name if found.goal and found.steps else None


def _as_good(first: Result, second: Result) -> bool:
    if _verdict(first) != _verdict(second):
        return False
    return not first or not second or _close(first.cost, second.cost)


def _close(first: float, second: float) -> bool:
    return math.isclose(first, second, abs_tol=TOLERANCE)


def _shown(found: Result) -> str:
    if not found:
        return f"no plan ({found.reason})"
    steps = f"[{', '.join(map(str, found.steps))}] at cost {found.cost:g}"
    return steps if found.goal is None else f"{steps} for {found.goal.name!r}"
