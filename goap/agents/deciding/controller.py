"""Deciding: when to plan again, and whether to take the new plan.

Nothing here runs on a schedule. The mind listens for the changes that could matter to it,
thinks once after any of them, and otherwise sleeps.
"""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from goap.agents.deciding.goal_set import Ranked
from goap.agents.deciding.plan_monitor import Intention
from goap.agents.deciding.plan_requests import Answered, Consultation, Waiting
from goap.agents.deciding.step_runner import RunningStep
from goap.agents.runtime.clock import TICK, Timer
from goap.agents.runtime.events import Occasion, Topic
from goap.errors import GoapError
from goap.model import NoPlan, Plan, Step
from goap.model.callbacks import blame
from goap.planners.sliced_search import Outdated

if TYPE_CHECKING:
    from goap.agents.agent import Agent

RECOVERY = 1.0
"""Seconds before an agent thinks again after an error."""


class Mind:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self.intention: Intention | None = None
        self.running: RunningStep | None = None
        self.why = ""
        """Why the agent last planned."""
        self.counsel = Consultation(agent)
        self._must_plan: str | None = "start"
        self._cut_short: Intention | None = None  # its goal may have been met all the same
        self._changes: set[Topic] = set()
        self._foreign: set[Topic] = set()  # those of the changes that are not the agent's doing
        self._foreseen: set[Topic] = set()  # those that the last step waited for, as planned
        self._listening: set[Topic] = set()
        self._second_look: str | None = None
        self._next_second_look = 0.0
        self._thought: Timer | None = None
        self._reminder: Timer | None = None

    # Being woken

    def notice(self, topic: Topic) -> None:
        topics: set[Topic]
        if isinstance(topic, str) and Occasion.ANY_FACT in self._listening:
            topics = {topic, Occasion.ANY_FACT}
        elif topic in self._listening:
            topics = {topic}
        else:
            return
        if not self._agent.in_world:
            return
        self._changes |= topics
        if self._agent.world._actor is not self._agent or topic is Occasion.ACTIONS:
            self._foreign |= topics
        self.wake()

    def goal_changed(self, name: str) -> None:
        self.counsel.blocked.pop(name, None)
        self._stop_waiting()
        if self._agent.in_world:
            self._agent._beliefs.goals_changed()
            self.wake()

    def alarm(self, why: str) -> None:
        self._must_plan = why
        self.wake()

    def wake(self, delay: float = 0) -> None:
        if self._thought is None and self._agent.in_world:
            self._thought = self._agent.world.after(delay, self._think_safely)

    def stop(self, cause: str) -> None:
        try:
            self._drop(cause)
        finally:
            self._stop_waiting()
            for timer in (self._thought, self._reminder):
                if timer is not None:
                    timer.cancel()
            self._thought = self._reminder = None
            self._listen_to(set())

    def recover_from(self, error: Exception) -> None:
        try:
            self.stop(f"error: {error}")
        finally:
            self.wake(RECOVERY)

    # Thinking

    def _think_safely(self) -> None:
        self._thought = None
        try:
            self._think()
        except Exception as error:
            self.recover_from(error)
            culprit = self._agent._culprit
            if isinstance(error, GoapError) and str(error).startswith(culprit):
                raise
            raise blame(error, culprit) from error
        except BaseException:  # Ctrl-C, after which the world may be updated again
            self.alarm("interrupted")
            raise

    def _think(self) -> None:
        agent = self._agent
        agent.inventory._follow_facts()
        if self.running is not None and self.intention is not None:
            running = self.running
            running.react(disturbed=not self._foreign.isdisjoint(self.intention.rests_on))
            if self.running is not running or not running.is_interruptible:
                return  # the changes keep until the step's end, which wakes the mind again
        if self.counsel.waiting is not None and not self._take_answer(self.counsel.waiting):
            return  # likewise, until the answer
        changes, foreign = self._changes, self._foreign
        self._changes, self._foreign = set(), set()
        self._close_met_goals(foreign)
        if not agent.in_world:
            return
        state, read = agent._beliefs.watched_state()
        line = agent.goals._ranked(state, agent.goal)
        self._decide(line, changes, foreign)
        if agent.in_world:
            self._listen_to(self._topics(read))
            if self.running is None and self.intention is not None and self.counsel.waiting is None:
                self._take_next_step(self.intention)

    def _close_met_goals(self, foreign: set[Topic]) -> None:
        agent, intention = self._agent, self.intention or self._cut_short
        self._cut_short = None
        state = agent._beliefs.state
        for goal in agent.goals._met_in_passing(state, intention.goal if intention else None):
            with agent.world.acting_as(agent):
                agent.goals._close(goal, ())
        if intention is None or not intention.goal.is_met(state):
            return
        # A step whose own hooks meet the goal early still runs to its end.
        if self.running is None or not foreign.isdisjoint(intention.goal.conditions):
            self._drop(f"{intention.goal.name} is met")
            with agent.world.acting_as(agent):
                agent.goals._close(intention.goal, intention.last_set)
                try:
                    agent.on_goal_met(intention.goal)
                except Exception as error:
                    raise blame(error, f"on_goal_met of goal {intention.goal.name!r}") from error

    def _decide(self, line: list[Ranked], changes: set[Topic], foreign: set[Topic]) -> None:
        intention = self.intention
        surprises, self._foreseen = foreign - self._foreseen, set()
        if not changes.isdisjoint(self.counsel.unblocking_topics):
            self._second_look = "a way may have opened"
        elif not surprises.isdisjoint(self.counsel.cheaper_topics):
            self._second_look = self._second_look or "a cheaper way opened"
        if intention is not None:
            place = next((i for i, entry in enumerate(line) if entry.goal is intention.goal), None)
            if place is None and any(entry.goal.name == intention.goal.name for entry in line):
                self._must_plan = f"{intention.goal.name} has changed"
            elif place is None:
                self._drop(f"{intention.goal.name} is no longer wanted")
            elif not intention.steps_left:
                self._drop(f"the plan did not meet {intention.goal.name}")
            elif self._must_plan is None:
                self._review(intention, line, place, foreign)
                return
        fresh = next(
            (entry.goal for entry in line if entry.goal.name not in self.counsel.blocked), None
        )
        why = self._must_plan or (fresh and f"{fresh.name} is unmet") or self._due_second_look()
        if why:
            self._replan(line, why)

    def _review(
        self, intention: Intention, line: list[Ranked], place: int, foreign: set[Topic]
    ) -> None:
        """Keep the current plan, unless it is broken, outranked or clearly beaten."""
        current, margin = line[place], self._agent.margin
        rivals = [entry for entry in line[:place] if entry.outranks(current, margin)]
        others = [entry for entry in line if entry is not current and entry not in rivals]
        line = [*rivals, current, *others]
        in_doubt = intention.is_in_doubt or not foreign.isdisjoint(intention.rests_on)
        intention.is_in_doubt = False
        if in_doubt and intention.cost_left(self.running) == math.inf:
            self._replan(line, "the plan no longer works")
            return
        if (
            all(rival.goal.name in self.counsel.blocked for rival in rivals)
            and not self._due_second_look()
        ):
            return
        # Lesser goals are given too, as a planner may choose a way that suits them.
        self._plan(line, partial(self._weigh, intention, line, rivals), "a second look")

    def _weigh(
        self, intention: Intention, line: list[Ranked], rivals: list[Ranked], found: Plan | NoPlan
    ) -> None:
        name = found.goal.name if found and found.goal else None
        if any(rival.goal.name == name for rival in rivals):
            self._adopt(found, line, f"{name} is more urgent")
        elif found and name == intention.goal.name and self._is_clearly_cheaper(found, intention):
            self._adopt(found, line, "a cheaper way opened")

    def _is_clearly_cheaper(self, found: Plan, intention: Intention) -> bool:
        if [step.action for step in found.steps] == [step.action for step in intention.steps_left]:
            return False
        cost = Intention(self._agent, intention.goal, found).cost_left(None)
        return cost < intention.cost_left(self.running) * (1 - self._agent.margin)

    def _due_second_look(self) -> str | None:
        """A change that only might help is looked into at most once a `rethink_period`."""
        world = self._agent.world
        if self._second_look is None:
            return None
        wait = self._next_second_look - world.time
        if wait < TICK:
            self._next_second_look = world.time + self._agent.rethink_period
            return self._second_look
        if self._reminder is None:
            self._reminder = world.after(wait, self._remind)
        return None

    def _remind(self) -> None:
        self._reminder = None
        self.wake()

    # Planning

    def _replan(self, line: list[Ranked], why: str) -> None:
        self._plan(line, lambda found: self._adopt(found, line, why), why)

    def _plan(self, line: list[Ranked], then: Answered, why: str) -> None:
        self._agent._beliefs.catch_up_needs()
        self._must_plan = self._second_look = None
        self.counsel.ask(line, then, why)

    def _take_answer(self, waiting: Waiting) -> bool:
        """Act on the answer, if it has come. What changed meanwhile is looked into next."""
        if waiting.request.is_open:
            return False
        try:
            found = waiting.request.answer()
        except Outdated:
            self._stop_waiting()
            return True
        alarm = self._must_plan
        self.counsel.deliver(found, waiting.then)
        self._must_plan = self._must_plan or alarm
        if self.intention is not None:
            self.intention.is_in_doubt = True
        return self._agent.in_world

    def _stop_waiting(self) -> None:
        """Withdraw a question whose start no longer holds, so that it is asked afresh."""
        if self.counsel.waiting is not None:
            self.counsel.waiting.request.cancel()
            self._must_plan = self._must_plan or self.counsel.waiting.why
            self.counsel.waiting = None

    def _adopt(self, found: Plan | NoPlan, line: list[Ranked], why: str) -> None:
        self.why = why
        running = self.running
        first = found.steps[0] if found and found.steps else None
        if running is not None and not self._continues(running, first):
            # Its hook may open a way that the planner has just found closed.
            self._listen_to(self._listening | self.counsel.unblocking_topics)
            running.abort(why)
        self.intention = self._cut_short = self._must_plan = None
        if isinstance(found, NoPlan) or found.goal is None or not self._agent.in_world:
            return
        goal = next(entry.goal for entry in line if entry.goal.name == found.goal.name)
        self.intention = Intention(self._agent, goal, found)
        self._agent.goals._take_up(goal)
        steps = [str(step) for step in found.steps]
        self._agent.record("plan", goal=goal.name, steps=steps, cost=round(found.cost, 3), why=why)
        self._agent.on_plan(goal)

    def _continues(self, running: RunningStep, step: Step | None) -> bool:
        return step is not None and step.action == running.step.action

    def _drop(self, cause: str) -> None:
        try:
            if self.running is not None:
                self.running.abort(cause)
        finally:
            self.intention = self._cut_short = None
            self._must_plan = cause

    # Acting

    def _take_next_step(self, intention: Intention) -> None:
        agent = self._agent
        agent._beliefs.catch_up_needs()
        step = intention.steps_left[0] if intention.steps_left else None
        if step is None or not intention.may_take(step):
            self._drop(f"{step or 'the plan'} can no longer be done")
            self.wake(TICK)
            return
        self.running = RunningStep(agent, agent.actions[step.name], step, self._step_ended)
        self.running.begin()
        if self.running is not None and self.running.awaited is not None:
            self._listen_to(self._listening.union(self.running.awaited.conditions))

    def _step_ended(self, cause: str | None) -> None:
        running, self.running = self.running, None
        assert running is not None
        self._stop_waiting()
        if cause is None and self.intention is not None:
            self.intention.done += 1
            self.intention.is_in_doubt = bool(running.task.hopes)
            if running.awaited is not None:
                planned = running.step.action.effects
                self._foreseen = {fact for fact in running.awaited.conditions if fact in planned}
        elif cause is not None:
            self._cut_short, self.intention = self.intention, None
            self._must_plan = f"{running.step} stopped: {cause}"
        if self._thought is not None:
            self._thought.cancel()
            self._thought = None
        # After a failure time must pass, or a step that fails at once could be retried for ever.
        self.wake(0 if cause is None else TICK)

    # Listening

    def _topics(self, ranking_facts: set[str]) -> set[Topic]:
        topics: set[Topic] = {Occasion.ACTIONS, *ranking_facts, *self.counsel.unblocking_topics}
        if self.intention is not None:
            topics |= self.intention.rests_on | self.counsel.cheaper_topics
        if self.running is not None and self.running.awaited is not None:
            topics.update(self.running.awaited.conditions)
        return topics

    def _listen_to(self, topics: set[Topic]) -> None:
        signals = self._agent.world._signals
        notice = self.notice  # one object for all the topics
        for topic in self._listening - topics:
            signals.unsubscribe(topic, notice)
        for topic in topics - self._listening:
            signals.subscribe(topic, notice)
        self._listening = topics
