"""The life of one step: reserve, walk, take its time, then apply its effects or abort."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from goap.agents.actions.grounding import facts_of, hopes_of
from goap.agents.actions.task import ActionFailed, Task
from goap.agents.deciding.task_set import TaskSet
from goap.agents.knowledge.beliefs import Beliefs
from goap.agents.knowledge.inventory import Inventory
from goap.agents.movement.body import Body
from goap.agents.runtime.clock import TICK, Timer
from goap.agents.runtime.events import Topic
from goap.agents.services import Runtime
from goap.errors import GoapError, ModelError
from goap.model import Goal, Step
from goap.model.callbacks import blame
from goap.model.places import AT, Point, as_point
from goap.model.problem import changes_made
from goap.model.values import as_extent

CHASE_PERIOD = 0.25
"""Seconds between looks at a target that moves."""
_CHECK = "its when= check"


class StepContext(NamedTuple):
    """What one agent's steps work with."""

    actor: object
    """The agent, which is only passed to hooks and named as the holder of reservations."""
    label: str
    runtime: Runtime
    beliefs: Beliefs
    inventory: Inventory
    body: Body
    tasks: TaskSet
    record: Callable[..., None]
    walk_to: Callable[..., bool]
    """The agent's own method, which a game may extend."""

    def acting(self) -> AbstractContextManager[None]:
        return self.runtime.events.acting_as(self.actor)


class Phase(Enum):
    WALKING = auto()
    ACTING = auto()
    """Taking its duration, or waiting for its `until`."""
    ENDING = auto()
    """Told to finish, which it will do at the next chance."""
    OVER = auto()


class StepRunner:
    """Carries out `step`, then calls `on_end` once with the cause of its abort, or None."""

    def __init__(
        self, task: Task, step: Step, context: StepContext, on_end: Callable[[str | None], None]
    ) -> None:
        self.task, self.step, self.target = task, step, step.target
        self.phase = Phase.WALKING
        self.awaited: Goal | None = None
        self._context, self._on_end = context, on_end
        self._actor, self._runtime = context.actor, context.runtime
        self._beliefs, self._body = context.beliefs, context.body
        self._reserved = False
        self._first_tick = self._runtime.clock.tick
        self._arrival: float | None = None
        self._seconds = step.duration
        self._timer: Timer | None = None
        self._updates: Timer | None = None
        self._target_was = None
        self._chasing = self.target is not None and self.target.moves_by_itself
        self._levels_before = {n.fact: self._beliefs.own[n.fact] for n in self._beliefs.needs()}
        # What the step itself changes cannot count against it.
        self._excused = {AT, *self._levels_before}

    @property
    def _is_over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def has_arrived(self) -> bool:
        return self._arrival is not None

    def begin(self) -> None:
        self._guarded(self._begin)

    def _begin(self) -> None:
        self._record("start")
        if self.task.reserves or self.task.keeps is not None:
            with self._context.acting():
                self._reserved = self._runtime.reservations.reserve(self.target, self._actor)
            if not self._reserved:
                raise ActionFailed(f"{self.target.name} is taken")
        if self.task.until:
            self.awaited = Goal(self.task.name, facts_of(self.task, "until", self.target))
        self._hook("on_start")
        if self.phase is Phase.WALKING:
            self._runtime.events.subscribe(("moved", self.target), self._target_moved)
            self._set_off()

    # Walking

    def _set_off(self) -> None:
        destination = self.task.destination(self._actor, self.target)
        self._target_was = None if self.target is None else self.target.position
        if destination is None:
            self._arrive()
        elif not self._context.walk_to(_as_destination(destination), reach=self.task.reach):
            raise ActionFailed("there is no way there")
        elif self._body.is_walking:
            self._look_later()
        else:
            self._arrive()

    def _look_later(self) -> None:
        wait = self._body.seconds_left
        if self._chasing or wait == math.inf:
            wait = min(wait, CHASE_PERIOD)
        self._after(max(wait, TICK), self._look)

    def _look(self) -> None:
        moved = self.target is not None and self.target.position != self._target_was
        if self._body.is_walking:
            (self._set_off if moved else self._look_later)()
        elif not moved or self._is_close_behind():
            self._arrive()
        else:
            self._set_off()

    def _is_close_behind(self) -> bool:
        """A moving target is never quite where it was last seen, so one look's walk is allowed."""
        slack = self._body.speed() * CHASE_PERIOD
        return self._body.distance_to(self.target.position) <= self.task.reach + slack

    def _target_moved(self, _: Topic) -> None:
        if self.phase is Phase.WALKING and not self._chasing:
            self._chasing = True
            self._look_later()

    def reroute(self) -> None:
        """Find the way again, as the ground or the agent's own position has changed."""
        if self.phase is Phase.WALKING:
            self._target_was = None  # so that a look which comes first cannot take it as arrived
            self._after(0, self._set_off)

    # Taking its time

    def _arrive(self) -> None:
        self.phase, self._arrival = Phase.ACTING, self._runtime.clock.time
        self._hook("on_arrive")
        if self._is_over:
            return
        if self._overrides("on_update"):
            period = self.task.update_period
            update = partial(self._hook, "on_update", period)
            self._updates = self._runtime.clock.every(period, partial(self._guarded, update))
        if self.awaited is None:
            taken = self.task.time_taken(self._actor, self.target)
            self._seconds = self.step.duration if taken is None else as_extent(taken, "time_taken")
            # Never less than a tick, so that instant steps cannot loop for ever within one.
            self._after(TICK if 0 <= self._seconds < TICK else self._seconds, self._end)
        elif self._wait_is_over():
            self._after(TICK, self._end)
        else:
            self._after(as_extent(self._asked(self.task.patience), "patience"), self._give_up)

    def _wait_is_over(self) -> bool:
        return self.awaited is not None and self.awaited.is_met(self._beliefs.state)

    def _give_up(self) -> None:
        if not self._wait_is_over():
            raise ActionFailed("it waited too long")
        self._finish()

    def _end(self) -> None:
        broken = self._broken(with_check=False) - self._excused
        if broken and not self._wait_is_over():
            self.abort(_no_longer(broken))
        else:
            self._finish()

    @property
    def share_left(self) -> float:
        """How much of the duration is still to come, from 1 to 0."""
        if self._arrival is None:
            return 1
        spent = self._runtime.clock.time - self._arrival
        return max(0, 1 - spent / self._seconds) if self._seconds else 0

    @property
    def is_interruptible(self) -> bool:
        try:
            return self.phase is not Phase.ENDING and bool(self._asked(self.task.interruptible))
        except Exception as error:
            raise blame(error, self._culprit) from error

    def react(self, *, disturbed: bool) -> None:
        """End the step if its wait is over, or if others have `disturbed` what it rests on."""
        self._guarded(partial(self._react, disturbed))

    def _react(self, disturbed: bool) -> None:
        if self._has_lost_target():
            self.abort(f"{self.target.name} is gone")
        elif self._wait_is_over() and (self.target is None or self.has_arrived):
            (self._finish if self._has_taken_a_tick() else self.finish_soon)()
        elif not disturbed:
            return
        elif self.task not in self._context.tasks:
            self.abort("the action was removed")
        elif broken := self._broken(with_check=True) - self._excused:
            self.abort(_no_longer(broken))

    def _has_taken_a_tick(self) -> bool:
        return self._runtime.clock.tick > self._first_tick

    def _has_lost_target(self) -> bool:
        """Removal ends a reservation, even if the target has since been put back."""
        if self._reserved:
            return self._actor not in self._runtime.reservations.holders(self.target)
        return self.target is not None and self.target.removed

    def _broken(self, *, with_check: bool) -> set[str]:
        action = self.step.action
        if not action.pre and action.when is None:
            return set()
        state = self._beliefs.state
        broken = {fact for fact, test in action.pre.items() if not test.holds(state[fact])}
        if with_check and not action.passes_check(state):
            broken.add(_CHECK)
        return broken

    # Ending

    def finish_soon(self) -> None:
        self._after(0 if self._has_taken_a_tick() else TICK, self._end)
        if self.phase is not Phase.OVER:
            self.phase = Phase.ENDING

    def _finish(self) -> None:
        if self._has_lost_target():
            self.abort(f"{self.target.name} is gone")
            return
        self._beliefs.catch_up_needs()
        changes = self._changes()
        # From here the hook may remove the agent without aborting the step.
        self.phase = Phase.OVER
        try:
            with self._context.acting(), self._beliefs.changing(changes):
                self.task.on_finish(self._actor, self.target)
        except BaseException:
            self.phase = Phase.ENDING
            raise
        with self._context.acting():
            if self.task.keeps is not None and not self._has_lost_target():
                self._context.inventory.put(self.task.keeps, self.target, reserve=True)
            self._context.inventory.follow_facts()
        if self.target is not None:
            self._beliefs.reach_place(self.target)
        self._close("finish", None)

    def _changes(self) -> dict[str, Any]:
        state = self._beliefs.state
        risen = {fact: self._beliefs.own[fact] for fact in self._levels_before}
        if risen:
            state = state.updated(self._levels_before)
        changes = changes_made(self.step.action, state, self._beliefs.bounds, risen)
        for fact in hopes_of(self.task, self.target):
            changes.pop(fact, None)
        return changes

    def abort(self, cause: str, *, failed: bool = False) -> None:
        """Stop without the effects. A target that has `failed` is left alone for a while."""
        if self._is_over:
            return
        self.phase = Phase.OVER
        try:
            try:
                if failed:
                    self._context.tasks.cool_down(self.task, self.target)
                self._body.stop()
            finally:
                with self._context.acting():
                    self.task.on_abort(self._actor, self.target, cause)
        except ActionFailed:
            pass  # it already has
        except Exception as error:
            raise blame(error, f"{self._culprit}, while aborting") from error
        finally:
            self._close("abort", cause)

    def _close(self, event: str, cause: str | None) -> None:
        _cancel(self._timer)
        _cancel(self._updates)
        self._runtime.events.unsubscribe(("moved", self.target), self._target_moved)
        try:
            if not self.has_arrived:
                self._body.stop()
        finally:
            if self._reserved:
                with self._context.acting():
                    self._runtime.reservations.release(self.target, self._actor)
            self._on_end(cause)
        self._record(event, **({} if cause is None else {"cause": cause}))

    # Calling the user's code

    def _after(self, seconds: float, then: Callable[[], None]) -> None:
        if self.phase in (Phase.WALKING, Phase.ACTING):
            _cancel(self._timer)
            self._timer = self._runtime.clock.after(seconds, partial(self._guarded, then))

    def _guarded(self, work: Callable[[], None]) -> None:
        if self._is_over:
            return
        try:
            work()
        except ActionFailed as failure:
            self.abort(str(failure) or "it failed", failed=True)
        except Exception as error:
            if self._is_over and isinstance(error, GoapError):
                raise  # from `abort`, which has named the culprit
            self.abort(f"error: {error}", failed=True)
            raise blame(error, self._culprit) from error
        except BaseException:  # Ctrl-C: only a world that is updated again needs putting right
            _cancel(self._timer)
            self._runtime.clock.after(0, partial(self.abort, "interrupted"))
            raise

    @property
    def _culprit(self) -> str:
        return f"{self._context.label}, action {self.step.action.label!r}"

    def _overrides(self, hook: str) -> bool:
        return getattr(getattr(self.task, hook), "__func__", None) is not getattr(Task, hook)

    def _hook(self, hook: str, *extra: float) -> None:
        if self._overrides(hook):
            broken = self._broken(with_check=True)
            with self._context.acting():
                getattr(self.task, hook)(self._actor, self.target, *extra)
            self._excused |= self._broken(with_check=True) - broken

    def _asked(self, setting: Any) -> Any:
        return setting(self._actor, self.target) if callable(setting) else setting

    def _record(self, event: str, **details: str) -> None:
        x, y = self._body.position
        target = None if self.target is None else self.target.name
        at = [round(x, 2), round(y, 2)]
        self._context.record(event, action=self.step.name, target=target, at=at, **details)


def _cancel(timer: Timer | None) -> None:
    if timer is not None:
        timer.cancel()


def _as_destination(raw: Any) -> Point:
    try:
        return as_point(raw)
    except ModelError:
        raise ModelError(f"destination must return (x, y) or None, not {raw!r}") from None


def _no_longer(broken: set[str]) -> str:
    return f"{min(broken)} no longer holds"
