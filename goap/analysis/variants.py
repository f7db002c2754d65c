"""Planning for a changed problem, in which an action is limited in its uses or required."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import attrs

from goap.model import Action, Goal, NoPlan, Plan, Problem, Reason, at_least, subtract
from goap.planners import AStarPlanner
from goap.planners.budget import as_count

# Facts of our own begin with a character that nobody types.
_USED, _OVER, _LEFT = "\0used", "\0over", "\0left"


class Variants:
    """Plans for one goal under extra rules, all paid for from one budget of nodes."""

    def __init__(self, problem: Problem, goal: Goal, max_nodes: int) -> None:
        self.problem, self.goal = problem, goal
        self.nodes_left = as_count(max_nodes, "max_nodes")

    def using(self, actions: Collection[Action], *, to_goal: bool = True) -> Plan | NoPlan:
        """The cheapest plan with one of `actions` in it."""
        changed = {a: attrs.evolve(a, effects={**a.effects, _USED: True}) for a in actions}
        wanted = [{**each, _USED: True} for each in (self.goal.alternatives if to_goal else [{}])]
        return self._solve(changed, {}, wanted, [], self.nodes_left)

    def limited(
        self,
        limits: Mapping[Action, int],
        *,
        max_nodes: int | None = None,
        ceiling: float | None = None,
    ) -> Plan | NoPlan:
        """The cheapest plan that uses no action more often than its limit.

        A `ceiling` on the cost lets the search end even where the states never do.
        """
        changed, start = {}, {}
        for number, (action, limit) in enumerate(limits.items()):
            left = f"{_LEFT}{number}"
            start[left] = limit
            effects = {**action.effects, left: subtract(1)} if limit else action.effects
            pre = {**action.pre, left: at_least(1)}
            changed[action] = attrs.evolve(action, pre=pre, effects=effects)
        nodes = min(max_nodes or self.nodes_left, self.nodes_left)
        if ceiling is None:
            return self._solve(changed, start, self.goal.alternatives, [], nodes)
        over = {_OVER: True}
        finishing = [Action("finish", each, over, 0) for each in self.goal.alternatives]
        quitting = Action("quit", {}, over, ceiling)
        found = self._solve(changed, start, [over], [*finishing, quitting], nodes)
        if isinstance(found, NoPlan):
            return found
        if found.steps[-1].action == quitting:
            return NoPlan(Reason.UNREACHABLE, self.goal)
        return Plan(found.steps[:-1], self.goal, expanded=found.expanded)

    def _solve(
        self,
        changed: Mapping[Action, Action],
        start: Mapping[str, Any],
        alternatives: Iterable[Mapping[str, Any]],
        extra: list[Action],
        max_nodes: int,
    ) -> Plan | NoPlan:
        if max_nodes < 1:
            return NoPlan(Reason.BUDGET, self.goal)
        problem = self.problem
        # The goals that are left out may be all that tells an absent fact's kind.
        implied = {fact: problem.state[fact] for goal in problem.goals for fact in goal.facts}
        variant = attrs.evolve(
            problem,
            state={**implied, **problem.state, **start},
            goals=Goal.any_of(self.goal.name, alternatives),
            actions=[*(changed.get(action, action) for action in problem.bound_actions), *extra],
        )
        found = AStarPlanner(max_nodes=max_nodes).plan(variant)
        # Compiling takes time too, so a search that ends at once is not free.
        self.nodes_left -= found.expanded + 4 * len(variant.actions)
        if isinstance(found, NoPlan):
            return NoPlan(found.reason, self.goal, expanded=found.expanded)
        original = {new: old for old, new in changed.items()}
        steps = [attrs.evolve(s, action=original.get(s.action, s.action)) for s in found.steps]
        return Plan(steps, self.goal, expanded=found.expanded)
