"""Telling whether a goal had no plan only because too few entities of a class were grounded."""

from collections.abc import Set

from goap.model import NoPlan, Plan, Problem, Reason
from goap.model.doors import facts_of_doors
from goap.model.reachability import RelaxedReachability, reachability_among_doors


def could_use_more(found: Plan | NoPlan, problem: Problem, standing_for_more: Set[str]) -> bool:
    """As when six logs are wanted, and the search was given four."""
    if not standing_for_more:
        return False
    failures = found.failures or ((found,) if isinstance(found, NoPlan) else ())
    goals = [each.goal for each in failures if each.goal and each.reason is not Reason.BUDGET]
    if not goals:
        return False
    reach = reachability_among_doors(problem) or RelaxedReachability(problem)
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
