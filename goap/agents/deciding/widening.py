"""Telling whether a goal had no plan only because of the entities that it was grounded over."""

from collections.abc import Sequence, Set

from goap.model import Goal, NoPlan, Plan, Problem, Reason
from goap.model.doors import facts_of_doors
from goap.model.reachability import RelaxedReachability, reachability_among_doors
from goap.planners.pausing import finish


def could_use_more(found: Plan | NoPlan, problem: Problem, standing_for_more: Set[str]) -> bool:
    """As when six logs are wanted, and the search was given four."""
    if not standing_for_more:
        return False
    goals = [
        each.goal for each in _failures(found) if each.goal and each.reason is not Reason.BUDGET
    ]
    if not goals:
        return False
    reach = finish(reachability_among_doors(problem)) or RelaxedReachability(problem)
    of_doors = () if problem.doors is None else facts_of_doors(problem.doors.conditions)
    for goal in goals:
        if all(reach.missing(conditions) for conditions in goal.alternatives):
            continue  # more of the same would not help
        facts = problem.bound_actions.lookup.reliance(goal.facts + of_doors).facts
        for action in (reach.actions[index] for index in reach.usable):
            has_more = any(entity.name in standing_for_more for entity in action.entities)
            if has_more and not facts.isdisjoint(action.effects):
                return True
    return False


def failed_for_all(found: Plan | NoPlan, asked: Sequence[Goal]) -> list[str]:
    """The `for_all` goals with no plan, of which a part may have one: two tables, but one dish."""
    failed = {each.goal.name for each in _failures(found) if each.goal}
    return [goal.name for goal in asked if goal.for_all and goal.name in failed]


def _failures(found: Plan | NoPlan) -> Sequence[NoPlan]:
    return found.failures or ((found,) if isinstance(found, NoPlan) else ())
