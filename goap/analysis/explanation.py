"""Why a problem has no plan."""

from itertools import islice, zip_longest

import attrs

from goap.analysis.causes import Cause, CauseKind
from goap.analysis.chains import Chains, title
from goap.analysis.greedy_search import MOST_WORK, GreedySearch, difference
from goap.analysis.reachability import Blocker, Reachability
from goap.errors import ModelError
from goap.model import Goal, NoPlan, Plan, Problem, Reason
from goap.model.values import as_reading
from goap.model.wording import counted, listed, phrase

MOST_CAUSES = 5
MOST_GOALS = 20


@attrs.frozen
class Explanation:
    """`str()` gives the `lines` of plain English, and `"text" in explanation` searches them.

    `unreachable` names the goals that the analysis itself has proved to be out of reach.
    """

    lines: tuple[str, ...]
    causes: tuple[Cause, ...] = ()
    unreachable: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def __contains__(self, text: str) -> bool:
        return text in str(self)


def explain(problem: Problem, result: Plan | NoPlan, *, work: int = MOST_WORK) -> Explanation:
    """Say why `result` is no plan for `problem`, or sum up the plan in a line.

    `work` bounds the analysis's own search, in tries of an action.
    """
    if not isinstance(problem, Problem) or not isinstance(result, Plan | NoPlan):
        given = f"{type(problem).__name__} and {type(result).__name__}"
        raise ModelError(f"explain takes a Problem and a planner's result, not {given}")
    if isinstance(result, Plan):
        return Explanation((_summary(result),))
    failures = [failure for failure in result.failures if failure.goal is not None]
    if not failures:  # a planner need not say which goals it tried
        goals = problem.unmet_goals() if result.goal is None else [result.goal]
        failures = [attrs.evolve(result, goal=goal) for goal in goals]
    if not failures:
        return Explanation(("No goal is unmet, so there is nothing to plan.",))
    shown = failures[:MOST_GOALS]
    chains = Chains(reach := Reachability(problem))
    lines: list[str] = []
    causes: list[Cause] = []
    unreachable = []
    for failure in shown:
        goal = failure.goal
        assert goal is not None
        found, search = disprove(reach, chains, goal, work=work // len(shown))
        if found:
            unreachable.append(goal.name)
        elif search is not None:
            found = _observations(problem, goal, search)
        causes += (about := _outcome(goal, failure, found) + found[:MOST_CAUSES])
        lines += map(str, about)
        if len(found) > MOST_CAUSES:
            lines.append("There are more causes than these.")
    if len(failures) > len(shown):
        lines.append(f"There is no plan for {counted(len(failures) - len(shown), 'more goal')}.")
    return Explanation(tuple(lines), tuple(causes), tuple(unreachable))


def disprove(
    reach: Reachability, chains: Chains, goal: Goal, *, work: int
) -> tuple[list[Cause], GreedySearch | None]:
    """The proved causes that put `goal` out of reach, if any, and the search if one was made."""
    search = None
    if cause := chains.of_lifted_goal(goal):
        return [cause], search
    if not reach.rules_out_goal(goal):
        search = GreedySearch(reach.problem, goal, work=work)
        if not search.complete:
            return [], search
        reach.learn(search.blockers(), search.ceilings())
    by_alternative = []
    for each in goal.split()[: MOST_CAUSES + 1]:
        causes = list(islice(chains.of_goal(each), MOST_CAUSES + 1))
        if not causes:
            unseen = search.unseen(each.conditions) if search else each.conditions
            causes = [chains.blocked_by(each, None, Blocker(CauseKind.EXCLUSIVE, unseen))]
        by_alternative.append(causes)
    # Each alternative's first cause comes before any second one.
    return [cause for rank in zip_longest(*by_alternative) for cause in rank if cause], search


def _summary(plan: Plan) -> str:
    if plan.goal is None and not plan.steps:
        return "Nothing to do: no goal is unmet."
    aim = "the goal" if plan.goal is None else title(plan.goal)
    steps = counted(len(plan.steps), "step")
    summary = f"The plan reaches {aim} in {steps}, at cost {plan.cost:.12g}"
    passed = listed(failure.goal.name for failure in plan.failures if failure.goal is not None)
    return f"{summary}; none was found for {passed}." if passed else f"{summary}."


def _outcome(goal: Goal, failure: NoPlan, found: list[Cause]) -> list[Cause]:
    """How the planner's search ended, unless the causes say it all."""
    is_proved = any(cause.proved for cause in found)
    is_open = not is_proved and all(cause.kind is not CauseKind.PLAN_EXISTS for cause in found)
    nodes = counted(failure.expanded, "node")
    if failure.reason is Reason.UNREACHABLE:
        if is_proved:
            return []
        kind = CauseKind.EXHAUSTED
        text = f"The planner reports that no sequence of actions reaches {title(goal)}"
    elif failure.reason is Reason.BUDGET:
        kind = CauseKind.BUDGET
        text = f"The search for {title(goal)} spent its budget after expanding {nodes}"
    else:
        kind = CauseKind.GAVE_UP
        text = f"The planner, which does not try everything, gave up on {title(goal)} after {nodes}"
    if is_proved:
        text += ", but no search could succeed"
    elif is_open and kind is not CauseKind.EXHAUSTED:
        text += ", so a plan may still exist"
    return [Cause(kind, f"{text}.", goal.name, proved=False)]


def _observations(problem: Problem, goal: Goal, search: GreedySearch) -> list[Cause]:
    """What a search that proved nothing found: a plan, or its nearest state and refusals."""
    steps = counted(search.depth, "step")
    if search.found_plan:
        text = f"A plan exists: a short search found one of {steps}, perhaps not the cheapest."
        return [Cause(CauseKind.PLAN_EXISTS, text, goal.name, proved=False)]
    state = search.nearest
    conditions = min(goal.alternatives, key=lambda each: difference(each, state))
    unmet = {fact: c for fact, c in conditions.items() if not c.holds(state[fact])}
    lacking = listed(
        phrase(fact, c) + ("" if c.kind is bool else f" (it is {as_reading(state[fact], c.holds)})")
        for fact, c in unmet.items()
    )
    where = f"nearest after {steps}" if search.depth else "no nearer than the start"
    states = counted(len(search.states), "state")
    text = f"A short search of {states} came {where}, still lacking {lacking}."
    causes = [Cause(CauseKind.NEAREST, text, goal.name, conditions=unmet, proved=False)]
    for index, times in search.refusals.items():
        if index not in search.taken:
            label = problem.bound_actions[index].label
            text = f"The when= check of {label} refused every time ({times:,}) that it was asked."
            causes.append(Cause(CauseKind.REFUSED, text, goal.name, (label,), proved=False))
    return causes
