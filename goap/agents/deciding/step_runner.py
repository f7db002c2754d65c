"""The life of one step: reserve, walk, take its time, then apply its effects or abort."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Any

from goap.agents.actions.grounding import facts_of
from goap.agents.actions.task import ActionFailed, Task, overrides
from goap.agents.deciding.context import StepContext
from goap.agents.deciding.learning import Trial
from goap.agents.deciding.step_conditions import StepConditions
from goap.agents.deciding.step_timing import StepTiming
from goap.agents.movement.approach import Approach, NoWay
from goap.agents.runtime.clock import TICK, Timer
from goap.agents.runtime.events import Topic
from goap.errors import GoapError
from goap.model import Goal, Step
from goap.model.callbacks import blame
from goap.model.values import as_amount, as_extent


class Phase(Enum):
    WALKING = auto()
    ACTING = auto()
    """Taking its duration, or waiting for its `until` or its hold."""
    CATCHING_UP = auto()
    """Its work is suspended while it walks back within reach."""
    OVER = auto()


_WALKING, _ACTING, _CATCHING_UP, _OVER = Phase  # a member is slow to look up in Python 3.11


class StepRunner:
    """Carries out `step`, then calls `on_end` once with the cause of its abort, or None.

    While it chases a target it calls `on_chase`, with whether it has stopped gaining on it.
    """

    def __init__(
        self,
        task: Task,
        step: Step,
        context: StepContext,
        *,
        on_end: Callable[[str | None], None],
        on_chase: Callable[[bool], None],
    ) -> None:
        self.task, self.step, self.target = task, step, step.target
        self.phase = _WALKING
        self.awaited: Goal | None = None
        self.is_held = False
        self._context, self._on_end, self._on_chase = context, on_end, on_chase
        self.actor, self._runtime, self._body = context.actor, context.runtime, context.body
        self._clock = context.runtime.clock
        self.entities = step.action.entities
        self.vanished: dict[str, Any] = {}
        """What it set on entities that its hook then removed."""
        self._reserved: list[Any] = []
        self._conditions = StepConditions(task, step.action, context)
        destination = partial(task.destination, self.actor, self.target)
        self._approach = Approach(step.action, self._body, context.walk_to, destination)
        self._timing = StepTiming(self._clock)
        self.trial: Trial | None = None
        """What is measured of it, if the agent learns."""
        self._timer: Timer | None = None
        self._first_tick = self._clock.tick
        self._walk_deadline = math.inf
        self._is_told_to_finish = self._is_displaced = False

    @property
    def is_over(self) -> bool:
        return self.phase is _OVER

    @property
    def has_arrived(self) -> bool:
        return self.phase is _ACTING

    @property
    def has_begun_work(self) -> bool:
        return self.phase is not _WALKING

    @property
    def went_as_planned(self) -> bool:
        """Whether its preconditions and effects, as last computed, are those of the plan."""
        action = self._conditions.action
        return action is self.step.action or action == self.step.action

    @property
    def share_left(self) -> float:
        """How much of the duration is still to come, from 1 to 0."""
        return self._timing.share_left

    @property
    def is_interruptible(self) -> bool:
        try:
            setting = self._asked(self.task.interruptible)
        except Exception as error:
            raise blame(error, self._culprit) from error
        if isinstance(setting, str) and setting == "while_walking":
            return self.phase is _WALKING
        return bool(setting) and not (self._is_told_to_finish and self.has_arrived)

    def begin(self) -> None:
        self._guarded(self._begin)

    def _begin(self) -> None:
        self._record("start")
        if self.task.reserves or self.task.keeps is not None:
            for entity in self.entities if self.task.reserves else [self.target]:
                with self._context.acting:
                    if not self._runtime.reservations.reserve(entity, self.actor):
                        raise ActionFailed(f"{entity.name} is taken")
                self._reserved.append(entity)
        # Only from here can a failure be the action's own.
        self.trial = self._context.tasks.learner.trial(self.task, self.step, self._context.beliefs)
        if self.task.until:
            until = self._conditions.ground(facts_of(self.task, "until", self.target))
            self.awaited = self._runtime.grounding.awaited(self.task, until)
        elif self.task.patience != math.inf:
            self._walk_deadline = self._clock.time + self.step.walk + self._patience()
        if overrides(self.task, "on_start"):
            self._call_hook("on_start")
        elif self._reserved:  # `targets` may leave out what is reserved
            self._conditions.excuse(has_walked=False)
        if self.phase is _WALKING:
            if self.target is not None:
                self._runtime.events.subscribe(("moved", self.target), self._target_moved)
            self._set_off()

    # Walking

    def _set_off(self) -> None:
        self._approach.needs_route = True  # for when it is resumed
        if not self._body.is_paused:
            self._go_on(self._approach.set_off())

    def _look(self) -> None:
        has_target_moved = self._approach.has_target_moved
        wait = self._approach.look()
        if wait is not None:
            if self.phase is _WALKING:
                if self._clock.time > self._walk_deadline:
                    raise ActionFailed("it took too long to get there")
                wait = min(wait, self._walk_deadline - self._clock.time + TICK)
            is_losing = self._approach.is_losing(self._clock.time)
            if is_losing or has_target_moved:
                self._on_chase(is_losing)
        self._go_on(wait)

    def _go_on(self, wait: float | None) -> None:
        if wait is not None:
            self._after(wait, self._look)
        elif self.phase is _WALKING:
            self._arrive()
        elif self.phase is _CATCHING_UP:
            self.phase = _ACTING
            self._timing.run()
            self._work(is_in_reach=True)

    def _target_moved(self, _: Topic) -> None:
        if not self._approach.is_chasing:
            self._approach.is_chasing = True
            self.pace_changed()

    # Being moved, slowed and paused by the game

    def pace_changed(self) -> None:
        if not self.has_arrived:
            self._after(0, self._look)

    def ground_changed(self) -> None:
        if not self.has_arrived:
            self._approach.needs_route = True  # a later change may replace the timer
            self._after(0, self._set_off)

    def displaced(self) -> None:
        """The agent's position has been set."""
        self.pace_changed()
        if self.has_arrived and self._runtime.events.actor is self.actor:
            self._approach.release()
        elif self.has_arrived:
            self._is_displaced = True
            self._after(0, self._work)

    def sent_walking(self) -> None:
        """`walk_to` has been called. Only a target is worth walking back to."""
        if not self.has_arrived:
            if self._approach.has_walked:
                self.pace_changed()  # the new walk may end before the next look is due
        elif self.target is None or self._runtime.events.actor is self.actor:
            self._approach.release()

    def pause(self) -> None:
        self._timing.halt()
        self._paused_at = self._clock.time
        _cancel(self._timer)

    def resume(self) -> None:
        self._walk_deadline += self._clock.time - self._paused_at
        if self.has_arrived:
            self._timing.run()
            self._after(0, self._work)
        else:
            self._after(0, self._look)

    # Taking its time

    def _arrive(self) -> None:
        self.phase = _ACTING
        self._timing.run()
        if self._has_taken_a_tick() and self._stop_if_false():
            return
        if overrides(self.task, "on_arrive"):
            self._call_hook("on_arrive")
        if self.is_over:
            return
        if overrides(self.task, "on_update"):
            self._timing.update_every(as_amount(self.task.update_period, "update_period"))
        if self.awaited is None and not self.is_held:
            taken = self._run_hook("time_taken")
            declared = (self.trial or self.step).duration  # what is learned changes only plans
            seconds = declared if taken is None else as_extent(taken, "time_taken")
            self._timing.end_after(seconds)
        elif self._wait_is_over():
            self._timing.end_after(0)
        self._timing.give_up_after(self._patience())
        self._wait()

    def _wait(self) -> None:
        if self._is_told_to_finish:
            self._after(0 if self._has_taken_a_tick() else TICK, self._work)
        else:
            self._after(self._timing.seconds_to_next, self._work)

    def _work(self, *, is_in_reach: bool = False) -> None:
        """Do whatever is due: an update, the end, or giving up."""
        timing, is_displaced, self._is_displaced = self._timing, self._is_displaced, False
        if is_displaced and not self._approach.is_in_reach():
            self.abort("it was moved out of reach")
            return
        if timing.is_update_due or self._is_done():
            if self._stop_if_false():
                return
            if not (is_in_reach or self._approach.is_in_reach()):
                if not self._body.speed():  # no ban, as the target may be back at any moment
                    self.abort("its target is out of reach")
                    return
                self.phase = _CATCHING_UP
                timing.halt()
                self._set_off()
                return
        if timing.is_update_due:
            self._call_hook("on_update", timing.take_update())
        if self.is_over or self._body.is_paused:
            return
        if self._is_done():
            self._finish()
        elif timing.is_overdue:
            raise ActionFailed("it waited too long" if self.awaited else "it took too long")
        else:
            self._wait()

    def _is_done(self) -> bool:
        is_due = self._is_told_to_finish or self._timing.is_done or self._wait_is_over()
        return is_due and self._has_taken_a_tick()

    def _wait_is_over(self) -> bool:
        return self.awaited is not None and self.awaited.is_met(self._context.beliefs.state)

    def _has_taken_a_tick(self) -> bool:
        return self._clock.tick > self._first_tick

    def _patience(self) -> float:
        return as_extent(self._asked(self.task.patience), "patience")

    def hold(self) -> None:
        self.is_held = True
        self._timing.end_after(math.inf)

    def finish_soon(self) -> None:
        """End without the rest of its time, though not before it has arrived."""
        self._is_told_to_finish = True
        if self.has_arrived:
            self._wait()

    # Staying true

    def react(self, *, disturbed: bool) -> None:
        """End the step if its wait is over, or if others have `disturbed` what it rests on."""
        self._guarded(partial(self._react, disturbed))

    def _react(self, disturbed: bool) -> None:
        if self._wait_is_over() and (self.target is None or self.has_arrived):
            if not self._has_taken_a_tick():
                self._is_told_to_finish = True
                self._after(TICK, self._end_wait)
            else:
                self._end_wait()
        elif disturbed or self._lost() is not None:
            self._stop_if_false()

    def _end_wait(self) -> None:
        if self.target is not None:
            self._work()
        elif not self._stop_if_false():  # with only a destination, a wait may end on the way
            self._finish()

    def _stop_if_false(self) -> bool:
        """Abort if the step may no longer take effect, and say whether it did."""
        has_walked = self._approach.has_walked
        if (lost := self._lost()) is not None:
            fault: str | None = f"{lost.name} is gone"
        elif not self._context.tasks.has(self.task):
            fault = "the action was removed"
        elif self.awaited is None or not self._wait_is_over():
            fault = self._conditions.fault(has_walked=has_walked)
        else:
            # What it waited for may itself undo a precondition. With no effects, none matters.
            undone = self.awaited.conditions if self.task.effects else self.step.action.pre
            fault = self._conditions.fault(has_walked=has_walked, ignoring=undone)
        if fault is not None:
            self.abort(fault)
        return fault is not None

    def _lost(self) -> Any:
        """An entity of the step's that is gone, if any is."""
        for entity in self.entities:
            if entity.removed:
                return entity
        for entity in self._reserved:  # removal ends a reservation, even if it has been put back
            if self.actor not in self._runtime.reservations.holders(entity):
                return entity
        return None

    # Ending

    def _finish(self) -> None:
        if (lost := self._lost()) is not None:  # by its last update
            self.abort(f"{lost.name} is gone")
            return
        beliefs, inventory, phase = self._context.beliefs, self._context.inventory, self.phase
        beliefs.catch_up_needs()
        has_walked = self._approach.has_walked
        if not self._conditions.succeeds(has_walked=has_walked):
            self._miss(self._conditions.effects_of_a_miss(has_walked=has_walked))
            return
        changes = self._conditions.effects(has_walked=has_walked)
        # From here the hook may remove the agent without aborting the step.
        self.phase = _OVER
        try:
            beliefs.change(changes, then=partial(self._run_hook, "on_finish"))
        except BaseException:
            self.phase = phase
            raise
        with self._context.acting:
            keeps = self.task.keeps
            if keeps is not None and self.actor in self._runtime.reservations.holders(self.target):
                inventory.put(keeps, self.target, reserve=True)
            inventory.follow_facts()
        if self.target is not None:
            beliefs.reach_place(self.target)
        if gone := [f"{entity.name}." for entity in self.entities if entity.removed]:
            self.vanished = {f: v for f, v in changes.items() if f.startswith(tuple(gone))}
        self._learn(has_succeeded=True)
        self._close("finish", None, stop_walking=phase is not _ACTING)

    def _miss(self, changes: dict[str, Any]) -> None:
        """A miss is no failure of the target's, so the agent may try again at once."""
        beliefs = self._context.beliefs
        beliefs.change(changes, then=self._context.inventory.follow_facts)
        if self.target is not None:
            beliefs.reach_place(self.target)
        self.abort("it missed", is_own_fault=True)

    def abort(
        self,
        cause: str,
        *,
        failed: bool = False,
        has_no_way: bool = False,
        is_own_fault: bool = False,
    ) -> None:
        """Stop without the effects. A target that has `failed` is left alone for a while.

        An agent that learns counts it against the action only if it `is_own_fault`.
        """
        if self.is_over:
            return
        was_walking, self.phase = not self.has_arrived, _OVER
        try:
            try:
                if failed:
                    seconds = as_extent(self.task.retry_after or 0, "retry_after")
                    cooldowns = self._context.tasks.cooldowns
                    cooldowns.start(self.task, self.entities, seconds, has_no_way=has_no_way)
                self._body.stop()
            finally:
                with self._context.acting:
                    self._run_hook("on_abort", cause)
        except ActionFailed:
            pass  # it already has
        except Exception as error:
            raise blame(error, f"{self._culprit}, while aborting") from error
        finally:
            if is_own_fault:
                self._learn(has_succeeded=False, is_sent_away=failed)
            self._close("abort", cause, stop_walking=was_walking)

    def _learn(self, *, has_succeeded: bool, is_sent_away: bool = False) -> None:
        if self.trial is not None:
            seconds, now = self._timing.seconds_worked, self._clock.time
            self.trial.end(seconds, now, has_succeeded=has_succeeded, is_sent_away=is_sent_away)

    def _close(self, event: str, cause: str | None, *, stop_walking: bool) -> None:
        _cancel(self._timer)
        if self.target is not None:
            self._runtime.events.unsubscribe(("moved", self.target), self._target_moved)
        try:
            if stop_walking:
                self._body.stop()
        finally:
            for entity in self._reserved:
                with self._context.acting:
                    self._runtime.reservations.release(entity, self.actor)
            self._on_end(cause)
        self._record(event, **({} if cause is None else {"cause": cause}))

    # Calling the user's code

    def _after(self, seconds: float, then: Callable[[], None]) -> None:
        if self.phase is not _OVER and not self._body.is_paused:
            _cancel(self._timer)
            self._timer = self._clock.after(seconds, partial(self._guarded, then))

    def _guarded(self, work: Callable[[], None]) -> None:
        if self.phase is _OVER:
            return
        try:
            work()
        except ActionFailed as failure:
            cause, has_no_way = str(failure) or "it failed", isinstance(failure, NoWay)
            self.abort(cause, failed=True, has_no_way=has_no_way, is_own_fault=not has_no_way)
        except Exception as error:
            if self.is_over and isinstance(error, GoapError):
                raise  # from `abort`, which has named the culprit
            self.abort(f"error: {error}", failed=True)
            raise blame(error, self._culprit) from error
        except BaseException:  # Ctrl-C: only a world that is updated again needs putting right
            _cancel(self._timer)
            self._clock.after(0, partial(self.abort, "interrupted"))
            raise

    @property
    def _culprit(self) -> str:
        return f"{self._context.label}, action {self.step.action.label!r}"

    def _call_hook(self, hook: str, *extra: float) -> None:
        with self._context.acting:
            self._run_hook(hook, *extra)
        if not (self.is_over or self._lost() is not None):
            self._conditions.excuse(has_walked=self._approach.has_walked)

    def _run_hook(self, hook: str, *extra: object) -> Any:
        """The timers that the game sets meanwhile are marked as this step's."""
        outer, self._clock.origin = self._clock.origin, self
        try:
            return getattr(self.task, hook)(self.actor, self.target, *extra)
        finally:
            self._clock.origin = outer

    def _asked(self, setting: Any) -> Any:
        return setting(self.actor, self.target) if callable(setting) else setting

    def _record(self, event: str, **details: object) -> None:
        here = self._body.position
        target = None if self.target is None else self.target.name
        at = [round(here[0], 2), round(here[1], 2)]
        if len(here) == 3:
            at.append(round(here[2], 2))
        action = self.step.action
        if params := action.params:
            details = {"params": {name: each.name for name, each in params.items()}, **details}
        self._context.record(event, action=action.name, target=target, at=at, **details)


class StepHandle:
    """From `agent.hold_step()`. It does nothing once its own step has ended."""

    def __init__(
        self, step: StepRunner, after: Callable[[float, Callable[[], None]], object]
    ) -> None:
        self._step, self._after = step, after

    def finish(self) -> None:
        """End the step as a success, as soon as the agent is within reach."""
        self._step.finish_soon()

    def fail(self, why: str = "it failed") -> None:
        """End the step as a failure, so that its target is left alone for `retry_after`."""
        self._after(0, partial(self._step.abort, why, failed=True, is_own_fault=True))


def _cancel(timer: Timer | None) -> None:
    if timer is not None:
        timer.cancel()
