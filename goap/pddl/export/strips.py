"""Compiling negative conditions away, where that leaves plain STRIPS (Gazen and Knoblock, 1997)."""

from goap.model.formulas import Formula, Term, formula, parts_of
from goap.pddl.export.names import Names
from goap.pddl.export.task import GroundTask


def as_strips(task: GroundTask, names: Names) -> GroundTask:
    """Each negated predicate gets an opposite. A task that needs more is left as it is."""
    conditions = [task.goal, *[action.precondition for action in task.actions]]
    others = [p for each in conditions for p in parts_of(each, "and") if isinstance(p, Formula)]
    if (
        task.functions
        or any(each.operator != "not" for each in others)
        or any(when is not True for each in task.actions for when, *_ in each.changes + each.costs)
    ):
        return task
    negated = dict.fromkeys(str(each.operands[0]) for each in others)
    opposites = {name: names.new(f"not {name}", "fact") for name in negated}

    def positive(condition: Term) -> Term:
        parts = parts_of(condition, "and")
        return formula(
            "and", *[opposites[str(p.operands[0])] if isinstance(p, Formula) else p for p in parts]
        )

    actions = []
    for action in task.actions:
        mirrored = [
            (when, opposites[name], how, not value)
            for when, name, how, value in action.changes
            if name in opposites
        ]
        changes = [*action.changes, *mirrored]
        actions.append(action._replace(precondition=positive(action.precondition), changes=changes))
    start = {opposite: not task.predicates[name] for name, opposite in opposites.items()}
    return GroundTask(task.predicates | start, {}, actions, positive(task.goal))
