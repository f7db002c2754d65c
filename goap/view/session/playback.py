"""Moving about in a replay. The only way back is to start again and catch up."""

from collections.abc import Callable
from typing import Any

from goap.agents.harness.replay import Replay
from goap.agents.runtime.clock import TICK
from goap.view.session.frame_budget import run_for_a_slice

SETTLING = 0.25
"""Real seconds for which a seek backwards is delayed, so that a drag rewinds only once."""
_SKIPS = 20  # presses of an arrow key that cross the whole run


class Playback:
    def __init__(self, replay: Replay[Any], on_rewind: Callable[[], None]) -> None:
        self.replay = replay
        self.target: float | None = None
        """The time that is being caught up with."""
        self.is_held = False
        """Whether the timeline's knob is being dragged."""
        self._on_rewind = on_rewind
        self._settling = 0.0

    @property
    def position(self) -> float:
        """Where the knob is."""
        return self.replay.time if self.target is None else self.target

    @property
    def is_busy(self) -> bool:
        return self.target is not None or self.is_held

    def seek(self, time: float) -> None:
        self.target = round(max(self.replay.start, min(time, self.replay.duration)) / TICK) * TICK
        self._settling = SETTLING

    def skip(self, direction: int) -> None:
        self.seek(self.position + direction * max(1, self.replay.duration / _SKIPS))

    def catch_up(self, real_seconds: float) -> None:
        """Do one frame's share of the way to the target."""
        if self.target is None:
            return
        replay = self.replay
        if self.target < replay.time - TICK / 2:
            self._settling -= real_seconds
            if self._settling <= 0:
                replay.rewind()
                self._on_rewind()
            return
        run_for_a_slice(replay.advance, self.target - replay.time)
        if replay.is_over or replay.time > self.target - TICK / 2:
            self.target = None
