"""Building one queue: the leading goal first, and then every other that can follow it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from goap.model import Action, Goal, Problem
from goap.planners.budget import BudgetExceeded
from goap.planners.needs.differences import achievers
from goap.planners.needs.lookahead import early_reliefs, reliefs_due, threatened_needs
from goap.planners.needs.means_ends import Filter, MeansEnds
from goap.planners.needs.node_budget import NodeBudget
from goap.planners.partial_plan import PartialPlan

# Plain choices, not measured. `benchmarks.planners` shows their effect on the demos.
OPTIONAL_NODES = 200  # the nodes for each optional part: a later goal, or an alternative achiever
ALTERNATIVES = 4  # the alternative achievers of the leading goal that are compared
TRIES = 4  # the plans for a later goal that are tried, for one that leaves the leading goal met
PENALTY = 3  # for leaving a goal out, in multiples of the leading goal's cost


class _Queue(NamedTuple):
    plan: PartialPlan
    lead_cost: float
    later_costs: dict[int, float]  # by the goal's rank; none for a goal left out


class QueueBuilder:
    def __init__(self, problem: Problem, nodes: NodeBudget, max_nodes: int) -> None:
        self._problem, self._nodes, self._max_nodes = problem, nodes, max_nodes
        self._start = PartialPlan(problem.state)
        self._unconstrained = MeansEnds(problem, nodes)
        self._constrained = MeansEnds(problem, nodes, mind_needs=True)

    def build(self, lead: Goal, later: list[Goal]) -> PartialPlan | None:
        """The queue, or None if no plan for `lead` was found. May raise `BudgetExceeded`."""
        firsts = self._first_plans(lead)
        if not firsts:
            return None
        lead, plan = firsts[0]
        if needs := threatened_needs(plan, self._problem):
            safe = [
                (goal, found)
                for goal, first in firsts[:ALTERNATIVES]
                if (found := self._rebuilt(goal, first))
            ]
            if safe:
                lead, plan = min(safe, key=_cost_of)
                later = reliefs_due(needs, plan, later) if lead is firsts[0][0] else later
                return self._with_later_goals(plan, lead, later).plan
        return self._best_queue(plan, lead, later) if later else plan

    def _first_plans(self, lead: Goal) -> list[tuple[Goal, PartialPlan]]:
        """A plan for each alternative that has one, cheapest first. They share the budget."""
        goals, found, is_cut_short = lead.split(), [], False
        limit = self._nodes.used + self._max_nodes
        for done, goal in enumerate(goals):
            share = (limit - self._nodes.used) // (len(goals) - done)
            self._nodes.allow(max(share, min(OPTIONAL_NODES, self._max_nodes)))
            self._nodes.reset_stored()
            try:
                if (plan := self._first_plan(goal)) is not None:
                    found.append((goal, plan))
            except BudgetExceeded:
                is_cut_short = True
        if is_cut_short and not found:
            raise BudgetExceeded
        return sorted(found, key=_cost_of)

    def _first_plan(self, lead: Goal) -> PartialPlan | None:
        only = _filter_of(lead)
        plan = next(self._unconstrained.meeting(lead.conditions, self._start, only), None)
        if plan is None:
            self._allow_optional_work()
            solver = MeansEnds(self._problem, self._nodes, enablers=True)
            with suppress(BudgetExceeded):
                plan = next(solver.meeting(lead.conditions, self._start, only), None)
        return plan

    def _rebuilt(self, lead: Goal, first: PartialPlan) -> PartialPlan | None:
        """The cheaper of a plan that ends in time, and one that relieves the needs first."""
        if not (needs := threatened_needs(first, self._problem)):
            return first
        self._nodes.allow(self._max_nodes)
        best, only = None, _filter_of(lead)
        with suppress(BudgetExceeded):
            best = next(self._constrained.meeting(lead.conditions, self._start, only), None)
            for relieved in early_reliefs(needs, first, self._start, self._constrained):
                if best is None or relieved.cost < best.cost:
                    plan = next(self._constrained.meeting(lead.conditions, relieved, only), None)
                    if plan is not None and (best is None or plan.cost < best.cost):
                        best = plan
        return best

    def _best_queue(self, cheapest: PartialPlan, lead: Goal, later: list[Goal]) -> PartialPlan:
        """The queue whose plan for `lead` is best once the later goals are counted too."""
        queues = [self._with_later_goals(cheapest, lead, later)]
        if not (alternatives := [*islice(self._alternatives(cheapest, lead, later), ALTERNATIVES)]):
            return queues[0].plan
        state = self._problem.state
        weights = [_weight(goal.priority_in(state), lead.priority_in(state)) for goal in later]
        if not any(weights):
            return queues[0].plan

        def rating(queue: _Queue) -> float:
            total = queue.lead_cost
            for rank, weight in enumerate(weights):
                highest = max(other.later_costs.get(rank, 0) for other in queues)
                total += weight * queue.later_costs.get(rank, highest + PENALTY * cheapest.cost)
            return total

        for only in alternatives:
            self._allow_optional_work()
            with suppress(BudgetExceeded):
                plan = next(self._constrained.meeting(lead.conditions, self._start, only), None)
                if plan is not None and plan.cost < min(map(rating, queues)):
                    queues.append(self._with_later_goals(plan, lead, later))
        return min(queues, key=rating).plan

    def _alternatives(self, chosen: PartialPlan, lead: Goal, later: list[Goal]) -> Iterator[Filter]:
        """Filters for the achievers of `lead` that differ in name or in effect on later goals."""
        problem, allowed = self._problem, _filter_of(lead)
        options = [
            action
            for fact, condition in lead.conditions.items()
            if not condition.holds(problem.state[fact])
            for action, _ in achievers(problem, fact, condition, problem.state[fact])
            if allowed is None or allowed(action)
        ]
        if len(options) < 2:
            return
        wanted = {fact for goal in later for fact in goal.facts}

        def kind(action: Action) -> object:
            return action.name, *[item for item in action.effects.items() if item[0] in wanted]

        by_kind: dict[object, list[Action]] = {}
        for action in options:
            by_kind.setdefault(kind(action), []).append(action)
        taken = [kind(step.action) for step in chosen.steps()]
        for other, actions in by_kind.items():
            if other not in taken:
                yield self._restricted_to(actions, lead)

    @staticmethod
    def _restricted_to(others: list[Action], lead: Goal) -> Filter:
        """Allow only `others` for the facts that they set, and any achiever for the rest."""
        theirs = others[0].effects.keys() & lead.conditions.keys()
        allowed = _filter_of(lead)
        return lambda action: (
            any(action is other for other in others)
            or (theirs.isdisjoint(action.effects) and (allowed is None or allowed(action)))
        )

    def _with_later_goals(self, plan: PartialPlan, lead: Goal, later: Sequence[Goal]) -> _Queue:
        """Add each later goal, rated in the state that the steps before it leave."""
        lead_cost, costs = plan.cost, {}
        for rank, goal in enumerate(later):
            if not goal.is_wanted(plan.state):
                costs[rank] = 0.0
                continue
            self._allow_optional_work()
            if (longer := self._extended(plan, goal, lead)) is not None:
                costs[rank], plan = longer.cost - plan.cost, longer
        return _Queue(plan, lead_cost, costs)

    def _extended(self, plan: PartialPlan, goal: Goal, lead: Goal) -> PartialPlan | None:
        """To meet the cheapest of the alternatives of `goal` that leaves `lead` met."""
        best, only = None, _filter_of(goal)
        try:
            for conditions in (
                [{}] if goal.or_else and goal.is_met(plan.state) else goal.alternatives
            ):
                for longer in islice(self._constrained.meeting(conditions, plan, only), TRIES):
                    if lead.is_met(longer.state):
                        best = longer if best is None or longer.cost < best.cost else best
                        break
        except BudgetExceeded:
            pass
        return best

    def _allow_optional_work(self) -> None:
        self._nodes.allow(min(OPTIONAL_NODES, self._max_nodes))


def _cost_of(goal_and_plan: tuple[Goal, PartialPlan]) -> float:
    return goal_and_plan[1].cost


def _filter_of(goal: Goal) -> Filter | None:
    ways = goal.ways
    return None if ways is None else lambda action: action.name in ways


def _weight(priority: float, leading: float) -> float:
    """How much a later goal's cost counts beside that of the leading goal."""
    if priority >= leading:
        return 1
    return priority / leading if priority >= 0 else 0
