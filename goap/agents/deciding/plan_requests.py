"""Putting an agent's goals to its planner, and keeping what the answer showed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

import attrs

from goap.agents.deciding.binding import Binding
from goap.agents.deciding.budget_turn import nodes_to_bind
from goap.agents.deciding.context import StepContext
from goap.agents.deciding.goal_set import Ranked
from goap.agents.deciding.no_plan_causes import NoPlanCauses
from goap.agents.deciding.retargeting import retargeted
from goap.agents.deciding.widening import could_use_more, failed_for_all
from goap.agents.movement.wayfinder import RouteRequest
from goap.agents.runtime.clock import TICK
from goap.agents.runtime.events import Topic
from goap.agents.runtime.planning_budget import PlanRequest
from goap.errors import ModelError
from goap.model import Action, Goal, NoPlan, Plan, Problem, Reason, Step
from goap.planners import AStarPlanner, NeedsPlanner, Planner
from goap.planners.sliced_search import Outdated

_ABOVE_ALL = 1e200  # the priority of a sub-goal pushed ahead of every goal, as a finite number
_WIDEST = 8  # times `nearest`, of each class of entities; a limit that the manual states
_MOST_ROUNDS = 8  # of measuring the walks that a plan has guessed; the manual states it too


class PlanRequests:
    """`on_answer` is called when a search that had to wait for the shared budget ends.

    `on_hope` is called, with the reason, when a goal that had no plan may have one at once.
    """

    def __init__(
        self, context: StepContext, *, on_answer: Callable[[], None], on_hope: Callable[[str], None]
    ) -> None:
        self._context, self._beliefs, self._tasks = context, context.beliefs, context.tasks
        self._budget, self._record = context.runtime.budget, context.record
        self._on_answer, self._on_turn = on_answer, partial(on_hope, "its turn has come")
        self._problem: Problem | None = None
        self._tried: list[Goal] = []
        self.pending: PlanRequest | RouteRequest | None = None
        self._improving: PlanRequest | None = None  # it has answered, and may yet do better
        self._done_since: list[Action] = []
        self.blocked: dict[str, NoPlan] = {}
        """The goals for which there was no plan."""
        self.cheapening_topics: set[Topic] = set()
        """The changes that could cheapen the goal that was planned for."""
        self.unblocking_topics: set[Topic] = set()
        """The changes that could open a way to a goal ahead of it."""

    @property
    def _ground_goals(self) -> Sequence[Goal]:
        return self._tasks.binding.goals if self._tried else ()

    def ask(self, planner: Planner, ranked: Sequence[Ranked]) -> Plan | NoPlan | None:
        """Plan for the first goal that has a plan. None means that the search is `pending`."""
        self.stop_improving()
        goals = self._tried = []
        floor = -math.inf
        for entry in reversed(ranked):  # a priority below a later one's would lose the order
            floor = max(floor, min(entry.priority, _ABOVE_ALL))
            goals.insert(0, entry.goal.settled(floor))
        if not goals:
            return Plan(())
        self._planner, self._width, self._rounds = planner, 1, 0
        self._one_by_one: list[str] = []
        self._end_decision()
        # While a search waits, the goals that had no plan are still explained from its binding.
        may_wait = self._budget is not None
        needs_all = bool(self.blocked) if may_wait else goals[0].name in self.blocked
        return self._search(may_be_partial=not needs_all)

    def _search(self, *, may_be_partial: bool = False) -> Plan | NoPlan | None:
        self.stop_improving()
        goals = self._tried
        served = _goals_served(self._planner, goals) if may_be_partial else 0
        binding = self._tasks.bind(
            self._beliefs, goals, self._width, self._one_by_one, served=served
        )
        self._tasks.adopt(binding)
        self._beliefs.actions_changed(binding.actions.lookup.kinds)
        problem = self._problem = self._beliefs.problem(
            goals_to_pose(binding, self._planner),
            binding.actions,
            may_guess=True,
            is_partial=binding.is_partial,
        )
        if self._budget is None:
            return self._checked(self._planner.plan(problem))
        self.pending = PlanRequest(self._planner, problem, self._on_answer)
        self._budget.start(self.pending)
        self._budget.charge(nodes_to_bind(binding))
        if self.pending.has_answer:
            return self.take_answer()
        self._watch_for(None)  # any of the goals may turn out to have no plan
        return None

    def take_answer(self) -> Plan | NoPlan | None:
        """The result of the pending search, which must have one. None if another follows it."""
        assert self.pending is not None
        request = self.pending
        if isinstance(request, RouteRequest):
            self.pending = None
            return self._search(may_be_partial=self._tasks.binding.is_partial)
        found, self.pending = request.answer(), None
        if request.is_open:
            self._improving, self._done_since = request, []
        return self._checked(found)

    def step_done(self, step: Step) -> None:
        if self._improving is not None:
            self._done_since.append(step.action)

    def take_better_plan(self) -> Plan | None:
        """The latest plan of a search that answered early, if the rest of it works from here."""
        request, problem = self._improving, self._problem
        if request is None or problem is None or not request.has_answer:
            return None
        self._improving = request if request.is_open else None
        try:
            found = request.answer()
        except Outdated:
            return None
        if not found or found.goal is None:
            return None
        goal = self._aimed(found, found.goal, problem).goal if found.goal.or_else else found.goal
        steps = list(found.steps)
        for action in self._done_since:
            if done := next((step for step in steps if step.action == action), None):
                steps.remove(done)
        self._beliefs.catch_up_needs()
        binding = self._tasks.binding
        now = self._beliefs.problem(binding.goals, binding.actions, may_guess=True)
        taken = now.replay(steps, mind_needs=True)
        return Plan([step for step, _ in taken], goal, failures=found.failures) if taken else None

    def stop_improving(self) -> None:
        if self._improving is not None:
            self._improving.cancel()
            self._improving = None

    def cancel(self) -> None:
        if self.pending is not None:
            self.pending.cancel()
            self.pending = None
        self._end_decision()

    def _end_decision(self) -> None:
        if (wayfinder := self._context.body.wayfinder) is not None:
            wayfinder.end_decision()

    def _measure_guesses(self, found: Plan, problem: Problem) -> bool:
        """Start a search for the walks that the plan has only guessed, if it has any."""
        body, here = self._context.body, problem.position
        if not (body.wayfinder and body.waits_for_routes and here) or self._rounds == _MOST_ROUNDS:
            return False
        self._rounds += 1
        price = partial(problem.replay, found.steps)
        self.pending = body.wayfinder.measure(price, here, self._on_answer)
        if self.pending is not None:
            self.stop_improving()
        return self.pending is not None

    def _checked(self, found: Plan | NoPlan) -> Plan | NoPlan | None:
        if not isinstance(found, (Plan, NoPlan)):
            raise ModelError(f"its planner must return a Plan or a NoPlan, not {found!r}")
        binding, problem = self._tasks.binding, self._problem
        assert problem is not None
        if (found.failures or not found) and self._widen(found, problem):
            return self._search()
        if found and binding.thinned:
            found = retargeted(found, problem, binding.thinned)
        if binding.is_partial and not self._is_final(found):
            return self._search()
        if found and self._measure_guesses(found, problem):
            return None
        if found and found.goal is not None and found.goal.or_else:
            return self._aimed(found, found.goal, problem)
        return found

    def _widen(self, found: Plan | NoPlan, problem: Problem) -> bool:
        """Ground the next search otherwise, if that may give a goal the plan that it lacked."""
        standing_for_more = self._tasks.binding.standing_for_more
        if self._width < _WIDEST and could_use_more(found, problem, standing_for_more):
            self._width += 1
            return True
        more = [name for name in failed_for_all(found, self._tried) if name not in self._one_by_one]
        self._one_by_one += more
        return bool(more)

    def _is_final(self, found: Plan | NoPlan) -> bool:
        """Whether an answer from a partial binding is the one that a whole binding would give."""
        if not found or found.goal is None or found.goal.name != self._tried[0].name:
            return False
        seconds = 0.0
        for step in found.steps:
            seconds += step.walk + step.duration
        for need in self._beliefs.needs():
            level = self._beliefs.own[need.fact]
            if need.turns_critical(level, level + need.rate * (seconds + TICK)):
                return False
        return True

    def _aimed(self, found: Plan, goal: Goal, problem: Problem) -> Plan:
        """A plan for `for_any` is for the one entity that it sees to, whatever others do."""
        is_lifted = any(each.name == goal.name and each.template for each in self._tried)
        taken = problem.replay(found.steps) if is_lifted else None
        met = [each for each in goal.split() if each.is_met(taken[-1][1])] if taken else []
        return attrs.evolve(found, goal=met[0]) if met else found

    def note(self, found: Plan | NoPlan, *, kept: Goal | None, steps: Sequence[Step]) -> None:
        """Learn from an answer. `kept` is a goal whose old plan goes on; `steps` are to come."""
        pursued = kept or (found.goal if found else None)
        self._watch_for(pursued)
        self._record_blocked(found, pursued)
        self._end_decision()
        # It queues for what a blocked goal lacks, and keeps its turn at what its plan will use.
        reservations, actor = self._context.runtime.reservations, self._context.actor
        queued_for = reservations.awaited_by(actor)
        if not (queued_for or self.blocked):
            return
        awaited = [t for t in queued_for if any(t in step.action.entities for step in steps)]
        for goal in self._ground_goals if self.blocked else ():
            if goal.name in self.blocked:
                awaited += self._tasks.denied_for(goal)
        if (outlook := self._tasks.binding.outlook) is not None:
            awaited = [entity for entity in awaited if entity not in outlook.spare]
        reservations.wait_for(awaited, actor, self._on_turn)

    def leave_queues(self) -> None:
        self._context.runtime.reservations.wait_for((), self._context.actor, self._on_turn)

    def _watch_for(self, planned: Goal | None) -> None:
        self.cheapening_topics, self.unblocking_topics = set(), set()
        for goal in self._ground_goals:
            if planned is not None and goal.name == planned.name:
                self.cheapening_topics = self._tasks.topics(goal, with_denied=True)
                if (outlook := self._tasks.binding.outlook) is not None:
                    self.cheapening_topics -= set(filter(outlook.covers, self.cheapening_topics))
                break
            self.unblocking_topics |= self._tasks.topics(goal) | self._tasks.binding.openings

    def _record_blocked(self, found: Plan | NoPlan, pursued: Goal | None) -> None:
        """Note the goals that the planner passed over, and trace those that are news."""
        before, self.blocked = self.blocked, {}
        reported = {failure.goal.name: failure for failure in found.failures if failure.goal}
        for goal in self._ground_goals:
            if (pursued and goal.name == pursued.name) or (found and found.goal is None):
                break
            reason = found.reason if isinstance(found, NoPlan) else Reason.GAVE_UP
            failure = self.blocked[goal.name] = reported.get(goal.name, NoPlan(reason, goal))
            if goal.name not in before:
                assert self._problem is not None
                cause = NoPlanCauses(self._problem, self._context).of(goal, failure.reason)
                self._record("no_plan", goal=goal.name, reason=failure.reason.value, cause=cause)


def goals_to_pose(binding: Binding, planner: Planner) -> Sequence[Goal]:
    goals = binding.goals
    return goals[: _goals_served(planner, goals) or None] if binding.is_partial else goals


def _goals_served(planner: Planner, goals: Sequence[Goal]) -> int:
    """How many of the goals a plan for the first is also for, or 0 if there is no telling.

    A game's own planner, even a subclass, may do anything with a problem, so gets all of it.
    """
    if type(planner) is not NeedsPlanner:
        return 1 if type(planner) is AStarPlanner else 0
    count = len(goals)
    while count > 1 and goals[count - 1].lead_only:
        count -= 1
    return count
