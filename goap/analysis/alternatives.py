"""The next cheapest plans, by a variant of Lawler's partitioning (1972).

A plan that neither reorders nor pads a known one must use one of that plan's actions less often. So
each known plan gives one branch for each of its actions, with that action's uses limited, and the
branches are searched cheapest first.
"""

import math
from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush

import attrs

from goap.analysis.story import minds_needs, require_plan
from goap.analysis.variants import Variants
from goap.model import Action, Goal, Plan, Problem, Reason
from goap.planners.budget import BudgetExceeded, as_count

COUNT = 3
MAX_NODES = 200_000
_FIRST_TRY = 1_000
"""Nodes for a branch before it gets a ceiling on cost, as it may be endless. Not measured."""


@attrs.frozen
class Alternatives:
    """Other plans, cheapest first. If `cut_short`, the budget ended the search for more.

    No plan that is left out costs less than `floor`, which is infinite if there is no other.
    """

    plans: tuple[Plan, ...]
    cut_short: bool
    floor: float


def alternatives(
    problem: Problem, plan: Plan, *, count: int = COUNT, max_nodes: int = MAX_NODES
) -> Alternatives:
    """The `count` cheapest plans for the same goal, after `plan`.

    None holds all the steps of a plan that costs no more, in any order. That leaves out
    reorderings, loops and padding. `max_nodes` limits all the searches together.
    """
    require_plan(plan)
    as_count(count, "count", least=0)
    if plan.goal is None:
        return Alternatives((), False, math.inf)
    branches = _Branches(problem, plan, plan.goal, max_nodes)
    plans = tuple(found for _, found in zip(range(count), branches.plans(), strict=False))
    return Alternatives(plans, len(plans) < count and branches.floor < math.inf, branches.floor)


@attrs.define
class _Branch:
    limits: dict[Action, int]
    plan: Plan | None = None
    needs_ceiling: bool = False


def _uses(plan: Plan) -> Counter[Action]:
    return Counter(step.action for step in plan.steps)


class _Branches:
    def __init__(self, problem: Problem, plan: Plan, goal: Goal, max_nodes: int) -> None:
        self.problem = problem
        self.variants = Variants(problem, goal, max_nodes)
        self.mind_needs = minds_needs(problem, plan)
        self.known = [_uses(plan)]
        self.seen: set[frozenset[tuple[Action, int]]] = set()
        self.queue: list[tuple[float, bool, int, _Branch]] = []
        self.pushed = 0
        self.floor: float = 0
        self._push(0, _Branch({}))

    def plans(self) -> Iterator[Plan]:
        try:
            while self.queue:
                self.floor, _, _, branch = heappop(self.queue)
                if branch.plan is None:
                    self._search(branch)
                    continue
                uses = _uses(branch.plan)
                repeated = next((known for known in self.known if known <= uses), None)
                if repeated is None:
                    trimmed = self._trimmed(branch.plan)
                    self.known.append(repeated := _uses(trimmed))
                    yield trimmed
                self._split(branch, repeated)
        except BudgetExceeded:
            return
        self.floor = math.inf

    def _push(self, least_cost: float, branch: _Branch) -> None:
        self.pushed += 1
        heappush(self.queue, (least_cost, branch.plan is None, self.pushed, branch))

    def _split(self, branch: _Branch, uses: Counter[Action]) -> None:
        for action, times in uses.items():
            limits = {**branch.limits, action: times - 1}
            if (key := frozenset(limits.items())) not in self.seen:
                self.seen.add(key)
                self._push(self.floor, _Branch(limits))

    def _search(self, branch: _Branch) -> None:
        if branch.needs_ceiling:
            ceiling = self.floor * 1.2 or 1
            branch.plan = self._cheapest(branch.limits, ceiling=ceiling)
            self._push(ceiling if branch.plan is None else branch.plan.cost, branch)
            return
        # Quitting at a ceiling keeps the rule on needs, so it would beat plans that cannot.
        first_try = _FIRST_TRY if self.mind_needs and branch.limits else None
        try:
            branch.plan = self._cheapest(branch.limits, max_nodes=first_try)
        except BudgetExceeded:
            if first_try is None:
                raise
            branch.needs_ceiling = True
            self._push(self.floor, branch)
        if branch.plan is not None:
            self._push(branch.plan.cost, branch)

    def _cheapest(
        self,
        limits: dict[Action, int],
        *,
        max_nodes: int | None = None,
        ceiling: float | None = None,
    ) -> Plan | None:
        allowed = min(max_nodes or math.inf, self.variants.nodes_left)
        found = self.variants.limited(limits, max_nodes=max_nodes, ceiling=ceiling)
        if isinstance(found, Plan):
            if not self.mind_needs or minds_needs(self.problem, found):
                return found
            if found.expanded < allowed:
                return None  # the planner drops the rule on needs when no plan keeps it
        elif found.reason is Reason.UNREACHABLE:
            return None
        raise BudgetExceeded

    def _trimmed(self, plan: Plan) -> Plan:
        """`plan` without steps that it could drop at no cost. Only steps of no cost can be such."""
        uses = _uses(plan)
        prices_vary = any(callable(a.cost) or a.target is not None for a in uses)
        for action in uses:
            if prices_vary or action.cost == 0:
                limits = {other: uses[other] for other in self.problem.bound_actions}
                shorter = self._cheapest({**limits, action: uses[action] - 1})
                if shorter is not None and shorter.cost <= plan.cost:
                    return self._trimmed(shorter)
        return plan
