"""Loops in a trace: an agent drops a plan at the same step, does as before, and tries it again."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from goap.analysis.timeline import plainly

# Plain choices. `test_loops.py` checks that the demos' routines raise no alarm.
ROUNDS = 3
LONGEST_ROUND = 12  # steps
_LONG_STAY = 20  # seconds
_SAME_TIME = 0.1  # seconds


@attrs.frozen
class _Step:
    action: str
    target: str | None
    params: str

    def __str__(self) -> str:
        return self.action if self.target is None else f"{self.action}({self.target})"


@attrs.frozen
class _Abort:
    seconds: float
    """For which the step had run."""
    start: object
    end: object

    def was_waiting(self, before: "_Abort | None") -> bool:
        """A trace has no arrivals. But a walk would not end at one spot after different times."""
        if self.start == self.end:
            return True
        if before is None or before.end != self.end:
            return False
        return self.seconds > _LONG_STAY or abs(self.seconds - before.seconds) > _SAME_TIME


@attrs.define
class Loop:
    """The `rounds` in which plans for `goal` were dropped at one step. `steps` are the last's."""

    goal: str
    start: float
    end: float
    rounds: int = 1
    steps: tuple[_Step, ...] = ()
    abort: _Abort | None = None
    since: list[_Step] = attrs.Factory(list)
    familiar: set[_Step] = attrs.Factory(set)
    has_reached_another_goal: bool = False


@attrs.define
class LoopFinder:
    """Follows one agent's events, and reports each loop once it is over."""

    report: Callable[[Loop], None]
    _loops: dict[tuple[str, str], Loop] = attrs.Factory(dict)
    _goal: str | None = None
    _steps_left: list[object] = attrs.Factory(list)
    _started: Mapping[str, Any] | None = None
    _abort: _Abort | None = None
    _reported_until: float = -1

    def follow(self, event: Mapping[str, Any]) -> None:
        match event["event"]:
            case "plan":
                if event.get("why") == f"{self._goal} is met":
                    self._reach_goal()
                elif self._goal is not None and self._steps_left:
                    self._drop_plan(self._goal, event["t"])
                steps = event.get("steps")
                self._goal, self._abort = plainly(event.get("goal", "?")), None
                self._steps_left = steps[::-1] if isinstance(steps, list) else []
            case "start":
                self._started = event
                for loop in self._loops.values():
                    loop.since.append(_step_of(event))
                self._end(lambda loop: len(loop.since) > LONGEST_ROUND)
            case "finish":
                self._finish(_step_of(event))
            case "abort" if self._started is not None:
                seconds = event["t"] - self._started["t"]
                self._abort = _Abort(seconds, self._started.get("at"), event.get("at"))
                if str(event.get("cause")).endswith((" is met", " is no longer wanted")):
                    self._reach_goal()
            case "see":
                self._note(_step_of(event))
            case "abort" | "no_plan":
                pass
            case _:  # a game records what matters to it, such as a shot or a sale
                self._end(lambda loop: loop.abort is None)

    def close(self) -> None:
        self._end(lambda loop: True)

    def _note(self, step: _Step) -> None:
        """To finish or see something that the first round did not is progress."""
        self._end(lambda loop: loop.rounds > 1 and step not in loop.familiar)
        for loop in self._loops.values():
            loop.familiar.add(step)

    def _finish(self, step: _Step) -> None:
        self._note(step)
        if self._steps_left:
            self._steps_left.pop()
            if not self._steps_left:
                self._reach_goal()

    def _reach_goal(self) -> None:
        for loop in self._loops.values():
            loop.has_reached_another_goal = True
            if loop.goal == self._goal and loop.abort is None:
                loop.rounds = 0  # its steps all finished, and turn out to have added up
        self._end(lambda loop: loop.goal == self._goal)
        self._goal = None

    def _drop_plan(self, goal: str, now: float) -> None:
        key = goal, plainly(self._steps_left[-1])
        loop = self._loops.get(key)
        if loop is not None and not loop.since:
            return  # the step runs on under a new plan
        if loop is not None and self._is_another_round(loop):
            loop.rounds, loop.end, loop.steps = loop.rounds + 1, now, tuple(loop.since)
            loop.abort, loop.since, loop.has_reached_another_goal = self._abort, [], False
        else:
            self._end(lambda other: other is loop)
            self._loops[key] = Loop(goal, now, now, abort=self._abort)

    def _is_another_round(self, loop: Loop) -> bool:
        if self._abort is None:  # one action over and over is a fight, a search or a patrol
            actions = {step.action for step in loop.since}
            return len(actions) > 1 and not loop.has_reached_another_goal
        if loop.has_reached_another_goal and self._abort.was_waiting(loop.abort):
            return False  # it passes the time between jobs
        return len(set(loop.since)) > 1

    def _end(self, is_over: Callable[[Loop], bool]) -> None:
        over = [self._loops.pop(key) for key, loop in list(self._loops.items()) if is_over(loop)]
        for loop in sorted(over, key=lambda loop: -loop.rounds):
            # A round that drops several plans is still one loop.
            if loop.rounds >= ROUNDS and loop.start > self._reported_until:
                self._reported_until = loop.end
                self.report(loop)


def _step_of(event: Mapping[str, Any]) -> _Step:
    target = None if event.get("target") is None else plainly(event["target"])
    return _Step(plainly(event.get("action", "?")), target, plainly(event.get("params", "")))
