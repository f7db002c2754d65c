"""From a unified-planning problem to a ground `Problem`, and from its plans back."""

from collections.abc import Mapping
from typing import Any

import attrs

from goap.errors import InputError
from goap.model import Plan, Problem
from goap.model.formula_compiler import FormulaCompiler
from goap.model.formulas import Term, facts_in, formula, substituted
from goap.pddl.features import require_supported
from goap.pddl.grounding import reachable_operators
from goap.pddl.instantiation import Instantiator, LimitError, ambiguous
from goap.pddl.lifted import Objects
from goap.pddl.lifting import lifted_task
from goap.pddl.simplification import (
    changes_nothing,
    priced,
    without_constants,
    without_unread_numbers,
)


@attrs.frozen
class Translation:
    source: Any
    """The unified-planning problem."""
    problem: Problem
    calls: Mapping[str, tuple[str, Objects]]
    """The schema and the objects of each ground action, by its name."""

    def instance(self, name: str) -> Any:
        from unified_planning.plans import ActionInstance

        schema, objects = self.calls[name]
        return ActionInstance(self.source.action(schema), tuple(map(self.source.object, objects)))

    def sequential_plan(self, plan: Plan) -> Any:
        from unified_planning.plans import SequentialPlan

        instances = [self.instance(step.action.name) for step in plan.steps]
        return SequentialPlan(instances, self.source.environment)


def translate(source: Any) -> Translation:
    """A plan costs what it adds to the metric. With no metric, each step costs 1."""
    require_supported(source)
    return translate_supported(source)


def translate_supported(source: Any) -> Translation:
    """For what `read` gives. Finding a problem's kind is slow, and fails on a division by zero."""
    task = lifted_task(source)
    instantiator = Instantiator(task)
    operators = reachable_operators(task, instantiator)
    try:
        wanted = instantiator.goal()
    except LimitError as limit:
        raise InputError(f"grounding the goal passes the limit of {limit}") from None
    needs: list[Term] = []
    metric = instantiator.number(task.metric, {}, needs)
    operators, constants = without_constants(operators, instantiator.start)
    if substituted(formula("and", *needs), instantiator.start) is False:
        raise InputError("the metric has no value at the start; give its functions one in :init")
    operators = priced(operators, substituted(metric, constants))
    if (simpler := substituted(wanted, constants)) is not False:
        wanted = simpler  # otherwise it keeps its facts, so that the cause can be told
    operators = [o for o in without_unread_numbers(operators, wanted) if not changes_nothing(o)]

    compiler = FormulaCompiler()
    actions = [
        action
        for each in operators
        for action in compiler.actions(each.name, each.precondition, each.changes, each.cost)
    ]
    goal = compiler.goal(task.name, wanted)
    used = facts_in(wanted).union(change[1] for each in operators for change in each.changes)
    state = {
        fact: value
        for fact, value in instantiator.start.items()
        if fact in used or fact not in constants
    }
    calls: dict[str, tuple[str, Objects]] = {}
    for each in operators:
        if (name := each.name) in calls:
            raise ambiguous(name)
        calls[name] = each.schema, each.objects
    return Translation(source, compiler.problem(state, goal, actions), calls)
