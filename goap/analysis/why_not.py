"""Why a plan does without an action."""

import math
from itertools import product

import attrs

from goap.analysis.alternatives import MAX_NODES
from goap.analysis.explanation import explain
from goap.analysis.story import minds_needs, require_plan
from goap.analysis.variants import Variants
from goap.errors import InputError, ModelError, did_you_mean
from goap.model import Action, Goal, NoPlan, Plan, Problem, Reason
from goap.model.conditions import Condition
from goap.model.grounding import names_in
from goap.model.lost_bindings import LostBindings, Schema
from goap.model.parameters import TARGET
from goap.model.values import as_name, tidy
from goap.model.wording import counted
from goap.planners import AStarPlanner

_MOST_COMBINATIONS = 1_000  # of the alternatives of several goals; a limit, not measured


@attrs.frozen
class WhyNot:
    """The cheapest plan that uses `action`, and its `extra_cost`. `str()` gives the verdict."""

    action: str
    result: Plan | NoPlan
    extra_cost: float | None
    lines: tuple[str, ...]

    @property
    def verdict(self) -> str:
        return "\n".join(self.lines)

    def __str__(self) -> str:
        return self.verdict


def actions_named(problem: Problem, name: str) -> list[Action]:
    """The bound actions called `name`, or labelled so, as in `store(woodpile, item=log3)`.

    A label may leave parameters out, or name a binding that grounding dropped.
    """
    actions = problem.bound_actions
    if found := [action for action in actions if name in (action.name, action.label)]:
        return found
    if (asked := _binding_named(problem, name)) is not None:
        schema, names = asked
        return [
            action
            for action in actions
            if action.name == schema.name
            and action.origin is not None
            and names.items() <= names_in(action, action.params).items()
        ]
    if found := [action for action in actions if action.name.startswith(f"{name}(")]:
        return found  # as from PDDL, whose ground actions have their objects in their names
    known = {action.name for action in problem.actions}
    if name not in known:
        known.update(action.label for action in actions)
        raise InputError(f"there is no action {name!r}{did_you_mean(name, known)}")
    return []


def _binding_named(problem: Problem, label: str) -> tuple[Schema, dict[str, str]] | None:
    """The lifted action that `label` names, with the entities that it names for it."""
    for schema in LostBindings.of(problem).schemas:
        if label == schema.name:
            return schema, {}
        if label.startswith(f"{schema.name}(") and label.endswith(")"):
            parts = [part.rpartition("=") for part in label[len(schema.name) + 1 : -1].split(",")]
            names = {key.strip() or TARGET: name.strip() for key, _, name in parts}
            if len(names) == len(parts) and all(
                name in schema.choices.get(key, ()) for key, name in names.items()
            ):
                return schema, names
    return None


def why_not(problem: Problem, plan: Plan, action: str, *, max_nodes: int = MAX_NODES) -> WhyNot:
    """Compare `plan` with the cheapest plan for its goal that uses `action` at least once."""
    require_plan(plan)
    actions = actions_named(problem, as_name(action, "the name of an action"))
    if any(step.action in actions for step in plan.steps):
        return WhyNot(action, plan, 0, (f"The plan already uses {action}.",))
    goal = plan.goal or _goals_kept(problem)
    if not actions and (asked := _binding_named(problem, action)) is not None:
        schema, names = asked
        choices = {**schema.choices, **{key: [name] for key, name in names.items()}}
        loss = LostBindings.of(problem).loss(schema, choices)
        why = loss.text if loss else "grounding left no such binding"
        return WhyNot(
            action, NoPlan(Reason.UNREACHABLE, goal), None, (f"No plan uses {action}: {why}.",)
        )
    found = Variants(problem, goal, max_nodes).using(actions)
    if isinstance(found, NoPlan):
        if found.reason is Reason.UNREACHABLE:
            obstacle, *details = _obstacle(problem, goal, actions, max_nodes)
            return WhyNot(action, found, None, (f"No plan uses {action}: {obstacle}", *details))
        verdict = (
            f"The search for a plan with {action} ran out of its budget after"
            f" {counted(found.expanded, 'node')}, so one may still exist."
        )
        return WhyNot(action, found, None, (verdict,))
    extra = tidy(found.cost - plan.cost)
    margin = f"{abs(extra):.12g} {'more' if extra > 0 else 'less'}" if extra else "just as much"
    verdict = f"The best plan with {action} costs {found.cost:.12g}, which is {margin}."
    without = problem.replay(step for step in found.steps if step.action not in actions)
    if without is not None and goal.is_met(without[-1][1] if without else problem.state):
        verdict += " That plan would reach the goal without it."
    if not minds_needs(problem, found):
        verdict += " It lets a need turn critical."
    return WhyNot(action, found, extra, (verdict,))


def _goals_kept(problem: Problem) -> Goal:
    """With no goal unmet, a plan must only keep the wanted goals met."""
    wanted = [goal.alternatives for goal in problem.goals if goal.is_wanted(problem.state)]
    if math.prod(map(len, wanted)) > _MOST_COMBINATIONS:
        raise ModelError(f"the goals have more than {_MOST_COMBINATIONS:,} ways of all being met")
    alternatives = []
    for tables in product(*wanted):
        conditions: dict[str, Condition] = {}
        for fact, condition in (item for table in tables for item in table.items()):
            conditions[fact] = conditions.get(fact, condition) & condition
        alternatives.append(conditions)
    return Goal.any_of("goal", alternatives)


def _obstacle(problem: Problem, goal: Goal, actions: list[Action], max_nodes: int) -> list[str]:
    if not actions:
        return ["no target has its tag."]
    taken = Variants(problem, goal, max_nodes).using(actions, to_goal=False)
    if isinstance(taken, Plan):
        return ["it can be taken, but the goal is out of reach from then on."]
    if taken.reason is not Reason.UNREACHABLE:
        return ["either it can never be taken, or the goal is out of reach from then on."]
    ready = attrs.evolve(problem, goals=Goal(actions[0].label, actions[0].pre))
    result = AStarPlanner(max_nodes=max_nodes).plan(ready)
    if isinstance(result, Plan):
        return [
            "its preconditions can be met, but then its when= refuses or its target is cut off."
        ]
    return ["it can never be taken.", *explain(ready, result).lines]
