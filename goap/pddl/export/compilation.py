"""From a `Problem` to a ground task that has the same cheapest cost."""

import math
from collections.abc import Iterator

from goap.errors import ModelError
from goap.model import Action, Goal, Problem, one_of
from goap.model.formulas import Term, formula, parts_of
from goap.model.places import AT
from goap.pddl.export.names import Names
from goap.pddl.export.steps import SymbolicStep
from goap.pddl.export.task import GroundAction, GroundTask
from goap.pddl.export.variables import Known, Variables
from goap.planners import AStarPlanner

MAX_WALKS = 200_000  # a plain choice: some tens of megabytes of text


def ground_task(problem: Problem, names: Names) -> tuple[GroundTask, list[str]]:
    """The task, and a sentence for each choice that its reader should know of."""
    if problem.doors is not None:
        raise ModelError("doors cannot be written as PDDL")
    variables = Variables(problem, names)
    steps = list(_steps(problem, variables))
    # The actions are written first, so that a refusal need not wait for a search.
    actions = [
        GroundAction(names.new(label, "action"), pre, list(step.changes()), step.costs())
        for label, pre, step in steps
    ]
    goal, minds_needs, notes = _choices(problem)
    for index, (_, pre, step) in enumerate(steps if minds_needs else ()):
        breaks = formula("or", *map(step.breaks_rule, problem.needs))
        allowed = formula("and", pre, formula("not", breaks))
        actions[index] = actions[index]._replace(precondition=allowed)
    actions = [each for each in actions if each.changes and each.precondition is not False]

    wanted = formula("or", *[variables.all_hold(each, {}) for each in goal.alternatives])
    predicates = variables.predicates
    if isinstance(wanted, bool):
        predicates[met := names.new("goal met", "fact")] = wanted
        wanted = met
    elif len(alternatives := parts_of(wanted, "or")) > 1:
        # Fast Downward makes an axiom of a disjunctive goal, which its best heuristics refuse.
        predicates[wanted := names.new("goal met", "fact")] = False
        actions += [_meeting(wanted, each, names) for each in alternatives]
        notes.append("The goal has alternatives, so a plan ends with a step meet-goal, at no cost.")
    return GroundTask(predicates, variables.functions, actions, wanted), notes


def _meeting(met: str, alternative: Term, names: Names) -> GroundAction:
    name = names.new("meet goal", "action")
    return GroundAction(name, alternative, [(True, met, "=", True)], [(True, 0)])


def _choices(problem: Problem) -> tuple[Goal, bool, list[str]]:
    """The goal, and whether steps keep the rule on needs.

    Each has a fallback if there is no plan, which PDDL cannot say. So a search settles them.
    """
    unmet = problem.unmet_goals()
    if not unmet:
        met = (goal for goal in problem.goals if goal.is_met(problem.state))
        return next(met, Goal("nothing", {})), False, []
    if len(unmet) == 1 and not problem.needs:
        return unmet[0], False, []
    result = AStarPlanner().plan(problem)
    goal, notes = result.goal or unmet[0], []
    if len(unmet) > 1:
        notes.append(f"Of {len(unmet)} unmet goals, this is for {goal.name!r}.")
    minds_needs = not result or problem.replay(result.steps, mind_needs=True) is not None
    if not minds_needs:
        notes.append("No plan was found that keeps the rule on needs, so it is left out.")
    return goal, minds_needs, notes


def _steps(problem: Problem, variables: Variables) -> Iterator[tuple[str, Term, SymbolicStep]]:
    """Each that may be taken, with its label and its precondition."""
    count = 0
    for action in problem.bound_actions:
        count += 0 if action.target is None else len(variables.values(AT, action.pre))
        if count > MAX_WALKS:
            raise ModelError(
                f"with action {action.label!r}, the walks between targets pass the limit of"
                f" {MAX_WALKS:,} for PDDL; use narrower tags or a lower nearest"
            )
    for action in problem.bound_actions:
        for label, known, walk in _walks(problem, variables, action):
            step = SymbolicStep(problem, variables, action, known, walk)
            if walk < math.inf and (precondition := step.precondition()) is not False:
                yield label, precondition, step


def _walks(
    problem: Problem, variables: Variables, action: Action
) -> list[tuple[str, Known, float]]:
    """The action from each place, unless the walk is the same from all."""
    places = [] if action.target is None else variables.values(AT, action.pre)
    walks = {at: problem.walk_time(at, action) for at in places}
    if len(set(walks.values())) <= 1:
        return [(action.label, action.pre, next(iter(walks.values()), 0))]
    return [
        (f"{action.label} from {at or 'start'}", {**action.pre, AT: one_of(at)}, walk)
        for at, walk in walks.items()
    ]
