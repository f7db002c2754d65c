"""Means-ends analysis (Newell and Simon's GPS, 1961), with backtracking.

For an unmet condition, choose an achiever, meet its preconditions as subgoals, and apply it. Each
step is simulated with `Problem.successor`, so every plan can be carried out. Plans come lazily,
cheapest achiever first, and backtracking is asking a generator for its next one.
"""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import chain, islice
from typing import NamedTuple

from goap.model import Action, Problem, State
from goap.model.conditions import Condition
from goap.model.doors import STANDS_AT, doors_to_open
from goap.model.goal import all_hold
from goap.model.places import AT
from goap.planners.budget import bytes_of_step
from goap.planners.needs.batches import batch_preconditions, spends_batch, suiting, used_up
from goap.planners.needs.differences import Conditions, achievers, difference, is_dead_end
from goap.planners.needs.node_budget import NodeBudget
from goap.planners.partial_plan import PartialPlan

# Limits on the work for one goal, not measured. `benchmarks.memory` checks the sizes.
MAX_DEPTH = 100  # the depth of the goal stack
RELIEFS = 3  # the plans tried to relieve a need that blocks a step
ENABLER_REPEATS = 8  # the repeats of one action, to satisfy a function in code
BYTES_PER_OPTION, BYTES_PER_SUBGOAL = 500, 80

Filter = Callable[[Action], bool]
Plans = Iterator[PartialPlan]


class Subgoal(NamedTuple):
    fact: str
    condition: Condition

    def holds_in(self, state: State) -> bool:
        return self.condition.holds(state[self.fact])

    def difference_in(self, state: State) -> float:
        return difference(self.condition, state[self.fact])


Stack = tuple[Subgoal, ...]
"""The goal stack: subgoals under way, outermost first. None is taken up a second time."""


_Option = tuple[float, int, Action, int, float | None, Plans | None, PartialPlan | None]
"""An achiever in the ranking: its rating, order, action and batch. Then its least cost, while its
walk is only a bound; and its attempts and latest plan, once it has been tried. The rating is an
estimate until the plan meets the subgoal. A named tuple would be slower to build."""


class MeansEnds:
    """With `mind_needs`, no step turns a need critical: relief comes first, like a precondition.

    With `enablers`, an action that a function in code refuses is tried again after other
    actions that change what the function reads.

    An achiever is rated by its walk, its cost and the cost of meeting its preconditions. One that
    does part of the job is repeated, or rated with what must follow it. Fetching a batch is
    compared with fetching one at a time. `batches` are the actions whose batches are being fetched.
    """

    def __init__(
        self,
        problem: Problem,
        nodes: NodeBudget,
        *,
        mind_needs: bool = False,
        enablers: bool = False,
        batches: tuple[Action, ...] = (),
    ) -> None:
        self._problem, self._nodes, self._batches = problem, nodes, batches
        self._mind_needs, self._enablers = mind_needs, enablers

    def meeting(
        self,
        conditions: Conditions,
        start: PartialPlan,
        only: Filter | None = None,
        stack: Stack = (),
    ) -> Plans:
        """Extensions of `start` that meet `conditions`. `only` filters their direct achievers."""
        state = start.state
        for fact, condition in conditions.items():
            if not condition.holds(state[fact]):
                if len(conditions) > 1:
                    return self._meeting_all(conditions, start, only, stack)
                subgoal = Subgoal(fact, condition)  # with no other to undo, or to put first
                self._nodes.store(BYTES_PER_SUBGOAL)
                if len(stack) >= MAX_DEPTH or subgoal in stack:
                    return iter(())
                return self._best_first(subgoal, start, only, (*stack, subgoal), rest=False)
        return iter((start,))

    def _meeting_all(
        self, conditions: Conditions, start: PartialPlan, only: Filter | None, stack: Stack
    ) -> Plans:
        pending: list[tuple[Plans, int]] = [(iter((start,)), len(conditions) + 1)]
        revisited: set[State] = set()
        while pending:
            plans, unmet_before = pending[-1]
            plan = next(plans, None)
            if plan is None:
                pending.pop()
                continue
            state = plan.state
            unmet = [Subgoal(f, c) for f, c in conditions.items() if not c.holds(state[f])]
            if not unmet:
                yield plan
                continue
            if len(unmet) >= unmet_before:  # one subgoal undid another, which may be a cycle
                if state in revisited:
                    continue
                revisited.add(state)
            self._nodes.store(BYTES_PER_SUBGOAL * len(unmet))
            if len(stack) < MAX_DEPTH and not any(map(stack.__contains__, unmet)):
                pending.append((self._meeting_one(unmet, plan, only, stack), len(unmet)))

    def _meeting_one(
        self, unmet: list[Subgoal], start: PartialPlan, only: Filter | None, stack: Stack
    ) -> Plans:
        for subgoal in unmet:
            plan = None
            for plan in self._best_first(subgoal, start, only, (*stack, subgoal), rest=False):
                yield plan
            if plan is None:
                return  # it has no plan, and another order of subgoals seldom gives it one

    def _best_first(
        self, subgoal: Subgoal, start: PartialPlan, only: Filter | None, stack: Stack, rest: bool
    ) -> Plans:
        """Plans that meet `subgoal`. With `rest`, another achiever has met a part of it."""
        self._nodes.spend()
        problem, options, (fact, condition) = self._problem, [], subgoal
        value = start.state[fact]
        if (isinstance(value, str) and is_dead_end(problem, fact, value)) or (
            self._batches and any(spends_batch(a, *subgoal, start.state) for a in self._batches)
        ):
            return iter(())
        for action, uses in achievers(problem, fact, condition, value):
            if only is None or only(action):
                if uses > 1 and used_up(action):
                    options.append((action, uses, uses))
                options.append((action, uses, 1))
        self._nodes.store(BYTES_PER_OPTION * len(options))
        if len(options) == 1:
            action, _, batch = options[0]
            attempts = self._using(action, batch, subgoal, start, stack)
            return self._finishing(subgoal, attempts, only, stack)
        # An achiever is first ranked by a lower bound: its walk, and its least cost for all uses.
        at, is_rough = start.state[AT], problem.least_distance is not None
        ranking: list[_Option] = []
        for order, (action, uses, batch) in enumerate(options):
            cost = action.least_cost * uses
            rating = problem.walk_time(at, action, at_least=True) + cost
            heappush(
                ranking, (rating, order, action, batch, cost if is_rough else None, None, None)
            )
        return self._in_order(ranking, subgoal, start, only, stack, rest)

    def _in_order(
        self,
        ranking: list[_Option],
        subgoal: Subgoal,
        start: PartialPlan,
        only: Filter | None,
        stack: Stack,
        rest: bool,
    ) -> Plans:
        finished: set[str] = set()
        fallbacks: list[Plans] = []
        while ranking:
            _, order, action, batch, least_cost, attempts, plan = heappop(ranking)
            if least_cost is not None:
                rating = self._problem.walk_time(start.state[AT], action) + least_cost
                heappush(ranking, (rating, order, action, batch, None, None, None))
            elif attempts is None or plan is None:
                attempts = self._using(action, batch, subgoal, start, stack)
                if (plan := next(attempts, None)) is not None:
                    rating = self._rating(plan, subgoal, start)
                    heappush(ranking, (rating, order, action, batch, None, attempts, plan))
            elif subgoal.holds_in(plan.state):
                yield plan
                fallbacks.append(self._finishing(subgoal, attempts, only, stack))
            else:
                # The subgoal is only partly met, so its cost depends on the rest. That is
                # planned now only for each action's best target.
                wholes = self._finishing(subgoal, chain([plan], attempts), only, stack)
                if rest:
                    yield from wholes
                elif action.name in finished:
                    fallbacks.append(wholes)
                elif (whole := next(wholes, None)) is not None:
                    finished.add(action.name)
                    rating = self._rating(whole, subgoal, start)
                    heappush(ranking, (rating, order, action, batch, None, wholes, whole))
        for plans in fallbacks:
            yield from plans

    def _rating(self, plan: PartialPlan, subgoal: Subgoal, start: PartialPlan) -> float:
        """What meeting all of `subgoal` would cost, at the rate of `plan`."""
        if self._nodes.is_greedy:
            return -1
        left = subgoal.difference_in(plan.state)
        share = 1 - left / subgoal.difference_in(start.state) if left else 1
        return (plan.cost - start.cost) / max(share, 1e-9)

    def _finishing(
        self, subgoal: Subgoal, plans: Plans, only: Filter | None, stack: Stack
    ) -> Plans:
        for plan in plans:
            if subgoal.holds_in(plan.state):
                yield plan
            elif len(stack) < MAX_DEPTH:
                yield from self._best_first(subgoal, plan, only, (*stack, subgoal), rest=True)

    def _using(
        self, action: Action, batch: int, subgoal: Subgoal, start: PartialPlan, stack: Stack
    ) -> Plans:
        """Plans that reduce the difference by `action`, prepared for `batch` uses at once."""
        if batch > 1 or self._enablers or not all_hold(action.pre, start.state):
            prepared = self._preparing(action, batch, start, stack)
            taken: Plans = (p for ready in prepared for p in self._taking(action, ready, stack))
        elif (plan := self._take(action, start)) is None:
            taken = self._taking_once_unblocked(action, start, stack)
        else:
            taken = iter((plan,))
            if subgoal.holds_in(plan.state):  # the usual case
                return taken
        return self._repeating(action, subgoal, start, taken, stack, restock=batch == 1)

    def _preparing(self, action: Action, batch: int, start: PartialPlan, stack: Stack) -> Plans:
        if batch == 1:
            return self.meeting(action.pre, start, None, stack)
        fetching = MeansEnds(
            self._problem,
            self._nodes,
            mind_needs=self._mind_needs,
            enablers=self._enablers,
            batches=(*self._batches, action),
        )
        only = suiting(self._problem, action)
        while batch > 1:
            conditions = batch_preconditions(action, batch)
            ready = next(fetching.meeting(conditions, start, only, stack), None)
            if ready is not None:
                return iter((ready,))
            batch = batch // 2 if batch > 8 else batch - 1  # more than can be had at once
        return iter(())

    def _repeating(
        self,
        action: Action,
        subgoal: Subgoal,
        start: PartialPlan,
        plans: Plans,
        stack: Stack,
        *,
        restock: bool,
    ) -> Plans:
        """Each of `plans` with `action` used again for as long as that helps, if it has helped."""
        for plan in plans:
            while left := subgoal.difference_in(plan.state):
                ready = next(self.meeting(action.pre, plan, None, stack), None) if restock else plan
                again = None if ready is None else next(self._taking(action, ready, stack), None)
                if again is None or subgoal.difference_in(again.state) >= left:
                    break
                plan = again
            if not left or left < subgoal.difference_in(start.state):
                yield plan

    def _taking(self, action: Action, ready: PartialPlan, stack: Stack) -> Plans:
        """Plans that end with one use of `action`."""
        plan = self._take(action, ready)
        if plan is not None:
            yield plan
        else:
            yield from self._taking_once_unblocked(action, ready, stack)
        if self._enablers:
            yield from self._taking_after_enabler(action, ready, stack)

    def _taking_once_unblocked(self, action: Action, ready: PartialPlan, stack: Stack) -> Plans:
        if self._problem.doors is not None and action.place is not None:
            yield from self._taking_after_doors(action, ready, stack)
        if self._mind_needs:
            yield from self._taking_after_relief(action, ready, stack)

    def _taking_after_doors(self, action: Action, ready: PartialPlan, stack: Stack) -> Plans:
        """Doors that cut the target off become subgoals. If one fails, another way is sought."""
        problem, state, doors = self._problem, ready.state, self._problem.doors
        start = problem.start_of_walk(state[AT], state[STANDS_AT])
        if doors is None or start is None:
            return
        opened, given_up = problem.doors_open_in(state), 0
        while shut := doors_to_open(doors, start, action, opened, given_up):
            self._nodes.spend()
            plan, wanted = ready, dict[str, Condition]()
            for door in shut:
                for fact, condition in doors.conditions[door].items():
                    wanted[fact] = wanted.get(fact, condition) & condition
                if (further := next(self.meeting(wanted, plan, None, stack), None)) is None:
                    break
                plan = further
            else:
                deeper = (*stack, *map(Subgoal._make, wanted.items()))
                for fact, condition in action.pre.items():
                    wanted[fact] = wanted.get(fact, condition) & condition
                if (prepared := next(self.meeting(wanted, plan, None, stack), None)) is not None:
                    yield from self._taking(action, prepared, deeper)
            given_up |= 1 << door

    def _taking_after_relief(self, action: Action, ready: PartialPlan, stack: Stack) -> Plans:
        outcome = self._problem.successor(ready.state, action)
        if outcome is None:
            return
        step, after = outcome
        relief = {
            need.fact: need.lasting(step.walk + step.duration)
            for need in self._problem.needs
            if need.turns_critical(ready.state[need.fact], after[need.fact])
        }
        if any(subgoal.fact in relief for subgoal in stack[1:]):
            return  # this step is itself a part of that need's relief
        conditions = {**action.pre, **relief}
        for relieved in islice(self.meeting(conditions, ready, None, stack), RELIEFS):
            if relieved is not ready:  # the relief took time too, which may threaten another need
                deeper = (*stack, *map(Subgoal._make, relief.items()))
                yield from self._taking(action, relieved, deeper)

    def _taking_after_enabler(self, action: Action, ready: PartialPlan, stack: Stack) -> Plans:
        reads = action.function_reads
        for other in self._problem.bound_actions if reads != frozenset() else ():
            if reads is not None and reads.isdisjoint(other.effects):
                continue
            enabled = ready
            for _ in range(ENABLER_REPEATS):
                further = self._take_prepared(other, enabled, stack)
                if further is None or further.state == enabled.state:
                    break
                enabled = further
                plan = self._take_prepared(action, enabled, stack)
                if plan is not None:
                    yield plan

    def _take_prepared(self, action: Action, plan: PartialPlan, stack: Stack) -> PartialPlan | None:
        ready = next(self.meeting(action.pre, plan, None, stack), None)
        return None if ready is None else self._take(action, ready)

    def _take(self, action: Action, plan: PartialPlan) -> PartialPlan | None:
        self._nodes.spend()
        outcome = self._problem.successor(plan.state, action, mind_needs=self._mind_needs)
        if outcome is None:
            return None
        self._nodes.store(bytes_of_step(*outcome))
        return plan.then(*outcome)
