"""The life of a decision: see `Controller.think`. The rule that it follows is in `policy`.

Nothing here runs on a schedule. An agent listens for the changes that could matter to it,
thinks once after any of them, and otherwise sleeps.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Protocol

from goap.agents.deciding import policy
from goap.agents.deciding.budget_turn import BudgetTurn
from goap.agents.deciding.context import StepContext
from goap.agents.deciding.goal_set import GoalSet, Ranked
from goap.agents.deciding.idle_watch import IdleWatch
from goap.agents.deciding.news import NewsWatch
from goap.agents.deciding.plan_monitor import PlanMonitor
from goap.agents.deciding.plan_requests import PlanRequests
from goap.agents.deciding.policy import Challenge, Changes, CurrentPlan, Drop, Keep, Replan
from goap.agents.deciding.step_runner import StepRunner
from goap.agents.deciding.triggers import Deadbands, Triggers
from goap.agents.movement.approach import PROGRESS_PERIOD
from goap.agents.movement.reach import top_speed
from goap.agents.runtime.clock import TICK, Timer
from goap.agents.runtime.events import ANY_FACT, OWN_ACTIONS, Topic
from goap.errors import GoapError
from goap.model import Goal, NoPlan, Plan, Step
from goap.model.callbacks import blame, require_run
from goap.planners import Planner
from goap.planners.sliced_search import Outdated

RECOVERY = 1.0
"""Seconds before an agent thinks again after an error."""
_DOUBLINGS = 16


class Settings(Protocol):
    """The hooks and settings of an agent, which a game may replace at any time."""

    margin: float
    rethink_period: float
    wakes_on_drift: bool

    @property
    def planner(self) -> Planner: ...
    def on_plan(self, goal: Goal) -> Any: ...
    def on_goal_met(self, goal: Goal) -> Any: ...


class Controller:
    """Owns the current plan and step, for one stay of an agent in a world."""

    def __init__(
        self, settings: Settings, goals: GoalSet, context: StepContext, *, is_back: bool
    ) -> None:
        self._settings, self._goals, self._context = settings, goals, context
        self._beliefs, self._tasks, runtime = context.beliefs, context.tasks, context.runtime
        own_facts = self._beliefs.own.by_name
        self.triggers = Triggers(runtime.events, runtime.clock, context.actor, own_facts, self.wake)
        self._turn = BudgetTurn(runtime.budget, self._think_safely)
        self.requests = PlanRequests(context, on_answer=self.wake, on_hope=self._hope)
        self._idle_watch = IdleWatch(context, on_hope=self.triggers.suggest)
        self._news = NewsWatch(
            runtime, context.actor, range_left=self._range_left, on_hope=self.triggers.suggest
        )
        self._lost_chases: dict[tuple[str, str], int] = {}
        self._giving_up: StepRunner | None = None  # a chase to drop, if there is other work
        self.plan: PlanMonitor | None = None
        self.step: StepRunner | None = None
        self.why = ""
        """Why the agent last planned."""
        self._is_active, self._has_claims = True, False
        # A hook that removes its agent and adds it again must not loop for ever within a tick.
        self._idle_tick = runtime.clock.tick if is_back else -1
        self._asked: Replan | Challenge | None = None  # the decision whose search is pending
        self._cut_short: PlanMonitor | None = None  # its goal may have been met all the same
        self._wake_timer: Timer | None = None

    def think(self) -> None:
        # 1. Collect the changes. A step or a search under way may put them off until it ends.
        self._context.inventory.follow_facts()
        if not (self._review_step() and self._review_search() and self._review_turn()):
            return
        requests = self.requests
        external = self.triggers.collect(requests.unblocking_topics, requests.cheapening_topics)

        # 2. Close the goals that are met.
        self._close_met_goals(external)
        if not self._is_active:  # a hook has removed the agent
            return

        # 3. Rank the rest.
        deadbands = None if self._settings.wakes_on_drift else self._beliefs.deadbands()
        state, ranking_facts = self._beliefs.watched_state()
        judged, goal_facts = self._beliefs.watched_state() if deadbands else (state, ranking_facts)
        pursued = self.plan.goal if self.plan else None
        ranked = self._goals.ranked(state, pursued, ranking_facts, judged)

        # 4. Decide whether to plan again.
        changes = Changes(self.triggers.alarm, self.triggers.second_look, requests.blocked)
        match policy.decide(ranked, self._current(external), changes, self._settings.margin):
            case Keep():
                self.triggers.wake_for_second_look()
                self._take_better_plan(ranked)
            case Drop(why, goals):
                self._drop(why)
                self._search(Replan(why, goals))
            case Replan() | Challenge() as decision:
                self._search(decision)

        # 5. Act, and sleep until something that matters changes.
        if self._is_active:
            self._listen(ranking_facts, goal_facts, deadbands)
            self._act()

    # Collecting changes

    def _review_step(self) -> bool:
        """Let the step react to the changes. False if it ended, or may not be interrupted."""
        step = self.step
        if step is None or self.plan is None:
            return True
        step.react(disturbed=not self.triggers.external.isdisjoint(self.plan.rests_on))
        return self.step is step and (step is self._giving_up or step.is_interruptible)

    def _review_search(self) -> bool:
        """Act on the answer to a search under the shared budget. False until it has come."""
        request, decision = self.requests.pending, self._asked
        if request is None or decision is None:
            return True
        if not request.has_answer:
            return False
        try:
            found = self.requests.take_answer()
        except Outdated:
            self._cancel_search()
            return True
        if found is None:
            return self._review_search()
        self._asked, alarm = None, self.triggers.alarm
        self._answer(decision, found)
        self.triggers.alarm = self.triggers.alarm or alarm
        if self.plan is not None:
            self.plan.is_in_doubt = True
        return self._is_active

    def _review_turn(self) -> bool:
        """An agent with no plan has nothing to see to until the shared budget lets it decide."""
        is_busy = self.plan is not None or self._cut_short is not None
        return (is_busy and not self._turn.is_awaited) or self._turn.take()

    def _close_met_goals(self, external: set[Topic]) -> None:
        plan, self._cut_short = self.plan or self._cut_short, None
        state = self._beliefs.state
        for goal in self._goals.met_in_passing(state, plan.goal if plan else None):
            self._close(goal, ())
        if plan is None:
            return
        goal, aim = plan.goal, plan.aim
        is_whole_met = goal is not aim and self._goals.is_met(goal, state)
        if not (is_whole_met or plan.is_met()):
            return
        # A step whose own hooks meet the goal early still runs to its end.
        if self.step is None or not external.isdisjoint(aim.facts) or not plan.is_met():
            self._drop(f"{goal.name} is met")
            if goal.for_all and not is_whole_met:  # that was one batch of it
                return
            self._close(aim, plan.last_set, was_lifted=goal is not aim)
            with self._context.acting:
                self._call_hook("on_goal_met", goal)
            if self._is_active:  # it plans next, so need not wake again for what this has changed
                self._context.inventory.follow_facts()
                self.triggers.collect(set(), set())
                self._cancel_wake()

    def _close(self, goal: Goal, last_set: Sequence[str], *, was_lifted: bool = False) -> None:
        with self._context.acting:
            inventory = self._context.inventory
            self._goals.close(goal, last_set, self._beliefs, inventory, was_lifted=was_lifted)

    def _current(self, external: set[Topic]) -> CurrentPlan | None:
        if self.plan is None:
            return None
        is_broken = self.triggers.alarm is None and self.plan.is_broken_by(external, self.step)
        return CurrentPlan(self.plan.goal, bool(self.plan.steps_left), is_broken)

    # Planning

    def _search(self, decision: Replan | Challenge) -> None:
        if not self._turn.take():  # it decides afresh when its turn comes
            if isinstance(decision, Replan) and not decision.is_second_look:
                self.triggers.alarm = decision.why
            return
        if decision.is_second_look:
            self.triggers.delay_second_looks(self._settings.rethink_period)
        self._beliefs.catch_up_needs()
        self.triggers.clear()
        found = self.requests.ask(self._settings.planner, decision.goals)
        if found is None:
            self._asked = decision
            self._news.watch(self._tasks.binding.outlook, is_blocked=True)
        else:
            self._answer(decision, found)

    def _answer(self, decision: Replan | Challenge, found: Plan | NoPlan) -> None:
        plan, chase, self._giving_up = self.plan, self._giving_up, None
        why: str | None = decision.why
        if chase is not None and chase is self.step and found and found.steps:
            why = f"it cannot catch up with {chase.target.name}"
        elif isinstance(decision, Challenge) and plan is not None:
            why = self._reason_to_switch(plan, found, decision.rivals)
        if why is not None:
            self.requests.note(found, kept=None, steps=found.steps if found else ())
            self._watch_for_news(decision)
            if self._tasks.binding.outlook is None or not (found and self.requests.blocked):
                self.triggers.stop_backing_off(self._settings.rethink_period)
            self._adopt(found, decision.goals, why)
        elif plan is not None:
            self.requests.note(found, kept=plan.goal, steps=plan.steps_left)
            self._watch_for_news(decision)
            if self._tasks.binding.outlook is not None:
                self.triggers.back_off(self._settings.rethink_period)
            if chase is not None:  # there is nothing else to do, so the chase goes on
                self._tasks.cooldowns.end(chase.task, chase.entities)

    def _watch_for_news(self, decision: Replan | Challenge) -> None:
        outlook = self._tasks.binding.outlook if decision.goals else None
        self._news.watch(outlook, is_blocked=bool(self.requests.blocked))

    def _take_better_plan(self, ranked: list[Ranked]) -> None:
        """A search that gave its first plan early may since have found a clearly cheaper one."""
        found, plan = self.requests.take_better_plan(), self.plan
        if found and plan and plan.is_beaten_by(found, self.step, self._settings.margin):
            self.requests.note(found, kept=None, steps=found.steps)
            self._adopt(found, ranked, "the search found a cheaper plan")

    def _range_left(self) -> float:
        body = self._context.body
        speed = top_speed(body.navigator(), body.speed())
        if self.plan is None or not speed:
            return math.inf
        return speed * sum(step.cost for step in self.plan.steps_left)

    def _reason_to_switch(
        self, plan: PlanMonitor, found: Plan | NoPlan, rivals: list[Ranked]
    ) -> str | None:
        name = found.goal.name if found and found.goal else None
        if any(rival.goal.name == name for rival in rivals):
            return f"{name} is more urgent"
        if found and name == plan.goal.name:
            is_beaten = plan.is_beaten_by(found, self.step, self._settings.margin)
            return "a cheaper way opened" if is_beaten else None
        # A search may miss a plan that works, as when its step has used up what it needed.
        return None if plan.still_works(self.step) else "the plan no longer works"

    def _adopt(self, found: Plan | NoPlan, ranked: list[Ranked], why: str) -> None:
        self.why = why
        first = found.steps[0] if found and found.steps else None
        if self.step is not None and not self._is_under_way(first):
            # Its hook may open a way that the planner has just found closed.
            self.triggers.listen_to(self.triggers.listening | self.requests.unblocking_topics)
            self.step.abort(why)
        self.plan = self._cut_short = self.triggers.alarm = None
        if isinstance(found, NoPlan) or found.goal is None or not self._is_active:
            self._claim_amounts()
            return
        goal = next(entry.goal for entry in ranked if entry.goal.name == found.goal.name)
        self.plan = PlanMonitor(goal, found, self._context)
        self._goals.take_up(self.plan.aim, self._beliefs)
        self._claim_amounts()
        steps, cost = [step.action.label for step in found.steps], round(found.cost, 3)
        self._context.record("plan", goal=goal.name, steps=steps, cost=cost, why=why)
        self._call_hook("on_plan", goal)

    def _claim_amounts(self) -> None:
        amounts = {} if self.plan is None else self.plan.amounts_needed
        if amounts or self._has_claims:
            self._has_claims = bool(amounts)
            with self._context.acting:
                self._context.runtime.claims.set(self._context.actor, amounts)

    def _is_under_way(self, step: Step | None) -> bool:
        if step is None or self.step is None or step.action.entities != self.step.entities:
            return False
        return self._tasks.binding.task_of(step) is self.step.task

    def _cancel_search(self) -> None:
        """Withdraw a search whose start no longer holds, so that it is asked afresh."""
        self.requests.cancel()
        if self._asked is not None:
            self.triggers.alarm = self.triggers.alarm or self._asked.why
            self._asked = None

    def _drop(self, cause: str) -> None:
        self.requests.stop_improving()
        try:
            if self.step is not None:
                self.step.abort(cause)
        finally:
            self.plan = self._cut_short = None
            self.triggers.alarm = cause
            self._claim_amounts()

    # Acting

    def _act(self) -> None:
        if self._asked is not None or self._turn.is_awaited or self._context.body.is_paused:
            return
        if self.plan is not None and self.step is None:
            self._start_step(self.plan)
        is_stuck = self.plan is None and bool(self.requests.blocked)
        self._idle_watch.watch(self._settings.rethink_period if is_stuck else None)

    def _start_step(self, plan: PlanMonitor) -> None:
        self._beliefs.catch_up_needs()
        step = plan.next_step() if plan.steps_left else None
        if step is None:
            self._drop(f"{next(iter(plan.steps_left), 'the plan')} can no longer be done")
            self.wake(TICK)
            return
        task = plan.task_of(step)
        self.step = StepRunner(
            task, step, self._context, on_end=self._step_ended, on_chase=self._chasing
        )
        self.step.begin()
        if self.step is not None and self.step.awaited is not None:
            self.triggers.listen_to(self.triggers.listening.union(self.step.awaited.conditions))

    def _chasing(self, is_losing: bool) -> None:
        step = self.step
        if step is None or step.target is None or not is_losing:
            self.triggers.suggest("its target has moved")
            return
        # Each lost chase doubles the cooldown, so that other work gets done in the end.
        key = step.task.name, step.target.name
        losses = self._lost_chases[key] = self._lost_chases.get(key, 0) + 1
        seconds = max(step.task.retry_after or 0, PROGRESS_PERIOD) * 2 ** min(
            losses - 1, _DOUBLINGS
        )
        self._tasks.cooldowns.start(step.task, step.entities, seconds)
        self._giving_up = step
        self.triggers.suggest("it cannot catch up", at_once=True)

    def _step_ended(self, cause: str | None) -> None:
        ended, self.step = self.step, None
        assert ended is not None
        self._cancel_search()
        if cause is None and self._lost_chases:
            self._lost_chases = {
                k: n for k, n in self._lost_chases.items() if k[0] != ended.task.name
            }
        if cause is not None:
            self._cut_short, self.plan = self.plan, None
            self.triggers.alarm = f"{ended.step} stopped: {cause}"
        elif self.plan is not None:
            self.plan.done += 1
            self.requests.step_done(ended.step)
            self.plan.vanished.update(ended.vanished)
            self.plan.is_in_doubt = bool(ended.task.hopes) or not ended.went_as_planned
            if ended.awaited is not None:
                as_planned = self.plan.facts_as_set_by(ended.step.action)
                self.triggers.foreseen = {f for f in ended.awaited.conditions if f in as_planned}
        self._claim_amounts()
        self._cancel_wake()
        # After a failure time must pass, or a step that fails at once could be retried for ever.
        self.wake(0 if cause is None else TICK)

    def _listen(
        self, ranking_facts: set[str], goal_facts: set[str], deadbands: Deadbands | None
    ) -> None:
        """A need that only goals' conditions and the plan read may drift within its deadband."""
        topics: set[Topic] = {OWN_ACTIONS, *ranking_facts, *self.requests.unblocking_topics}
        if self.step is not None and self.step.awaited is not None:
            topics.update(self.step.awaited.conditions)
        if deadbands:
            deadbands = {f: b for f, b in deadbands.items() if topics.isdisjoint((f, ANY_FACT))}
            topics.update(goal_facts)
        if self.plan is not None:
            topics.update(self.plan.rests_on, self.requests.cheapening_topics)
        self.triggers.listen_to(topics, deadbands)

    def _call_hook(self, hook: str, goal: Goal) -> None:
        try:
            function = getattr(self._settings, hook)
            if callable(function):  # a game may have an attribute of that name for its own ends
                require_run(function(goal), function, "it")
        except Exception as error:
            raise blame(error, f"{hook} of goal {goal.name!r}") from error

    # Waking and stopping

    def wake(self, delay: float = 0) -> None:
        if self._wake_timer is not None or (self.step is not None and self.step.is_over):
            return  # a step that is ending wakes it in any case
        if self._is_active and not self._context.body.is_paused:
            clock = self._context.runtime.clock
            delay = max(delay, TICK) if clock.tick == self._idle_tick else delay
            self._wake_timer = clock.after(delay, self._think_safely)

    def alarm(self, why: str) -> None:
        self.triggers.alarm = why
        self.triggers.drop_deadbands()
        self.wake()

    def _hope(self, why: str) -> None:
        self._turn.hurry()
        self.triggers.suggest(why, at_once=True)

    def pause(self) -> None:
        self._cancel_wake()
        self._turn.give_up()
        self._idle_watch.watch(None)
        self.requests.leave_queues()
        if self.step is not None:
            self.step.pause()

    def resume(self) -> None:
        if self.step is not None:
            self.step.resume()
        if self.requests.blocked:  # it has left the queues that it was in
            self.triggers.suggest("a way may have opened", at_once=True)
        self.wake()

    def goal_changed(self, name: str) -> None:
        self.requests.blocked.pop(name, None)
        self._cancel_search()
        self._beliefs.goals_changed()
        self.triggers.drop_deadbands()
        self.wake()

    def _think_safely(self) -> None:
        self._cancel_wake()
        try:
            self.think()
        except Exception as error:
            self.recover_from(error)
            if isinstance(error, GoapError) and str(error).startswith(self._context.label):
                raise
            raise blame(error, self._context.label) from error
        except BaseException:  # Ctrl-C, after which the world may be updated again
            self.alarm("interrupted")
            raise
        finally:
            self._turn.end()

    def recover_from(self, error: Exception) -> None:
        try:
            self._reset(f"error: {error}")
        finally:
            self.wake(RECOVERY)

    def stop(self, cause: str) -> None:
        """Stop for good, as the agent has left the world."""
        self._is_active = False
        self._reset(cause)

    def _reset(self, cause: str) -> None:
        try:
            self._drop(cause)
        finally:
            self._cancel_search()
            self._cancel_wake()
            self._turn.give_up()
            self.triggers.stop()
            self._news.watch(None)
            self._idle_watch.watch(None)
            self.requests.leave_queues()

    def _cancel_wake(self) -> None:
        if self._wake_timer is not None:
            self._wake_timer.cancel()
            self._wake_timer = None
