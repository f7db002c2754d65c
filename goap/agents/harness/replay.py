"""Simulating a run again from its trace, and noticing where the two part."""

from __future__ import annotations

import io
import json
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Generic, NamedTuple, Protocol, TextIO, TypeVar
from zlib import crc32

from goap.agents.agent import Agent
from goap.agents.harness.interventions import IN_CALL
from goap.agents.runtime.clock import TICKS_PER_SECOND, Call
from goap.agents.runtime.trace import Event
from goap.agents.world import World
from goap.errors import ModelError

_COMMON_KEYS = ("t", "agent", "event")
_LONGEST_DETAIL = 80


class Replayable(Protocol):
    @property
    def world(self) -> World: ...
    @property
    def is_over(self) -> bool: ...
    def update(self, dt: float) -> None: ...


S = TypeVar("S", bound=Replayable)


class Departure(NamedTuple):
    time: float
    cause: str

    def __str__(self) -> str:
        return f"The run departs from the trace at {self.time:g} s: {self.cause}"


def record_end(world: World) -> None:
    """Close a trace with a checksum of every fact and position, for a replay to be held to."""
    state: list[object] = [dict(world.facts)]
    for entity in world.entities:
        facts = dict(entity.facts) if isinstance(entity, Agent) else None
        state.append((entity.name, entity.position, facts))
    rounded = json.loads(json.dumps(state, default=str), parse_float=_rounded, parse_int=_rounded)
    world.record("end", state=f"{crc32(json.dumps(rounded, sort_keys=True).encode()):08x}")


def _rounded(number: str) -> float:
    """The last digits of a sine differ between platforms, and 100 is 100.0, as -0 is 0."""
    return round(float(number), 3) + 0.0


class Replay(Generic[S]):
    """Plays a recorded run. Nothing is restored from the trace: it is simulated again.

    `build(stream)` makes the simulation, tracing to that stream, and `events()` reads the
    recorded events from the first. `meddle(simulation, what, **details)` repeats a `meddle` event,
    unless the simulation makes it again by itself, as a plugin's timer does.
    """

    def __init__(
        self,
        build: Callable[[TextIO], S],
        events: Callable[[], Iterator[Event]],
        meddle: Callable[..., object],
    ) -> None:
        self._build, self._events, self._meddle = build, events, meddle
        self.meddlings: list[Event] = []
        self.duration, self._has_end = 0.0, False
        for event in events():
            self.duration, self._has_end = event["t"], event["event"] == "end"
            if event["event"] == "meddle":
                self.meddlings.append(event)
        self.departure: Departure | None = None
        """The first difference from the trace that has been met."""
        self.rewind()

    def rewind(self) -> None:
        """Start again, with a new `simulation`."""
        self._comparison = _Comparison(self._events(), self._depart)
        self._to_come = deque(self.meddlings)
        self.deeds: list[str] = []
        """A few words on each meddling that has been repeated so far."""
        self.is_over = False
        self.simulation = self._build(self._comparison)
        self.start = self.time
        """Later than 0 for a run that began from a save."""
        self._wanted_ticks: float = _tick_at(self.start)

    @property
    def time(self) -> float:
        return self.simulation.world.time

    def advance(self, dt: float) -> None:
        """Go on by `dt` seconds, but not past the end of the trace."""
        if self.is_over:
            return
        last = _tick_at(max(self.start, self.duration))
        self._wanted_ticks = min(self._wanted_ticks + dt * TICKS_PER_SECOND, last)
        wanted = int(self._wanted_ticks + 1e-6)
        while self._to_come and (tick := _tick_at(self._to_come[0]["t"])) <= wanted:
            if _call_of(self._to_come[0]) and _tick_at(self.time) < tick:
                self._run_to(tick - 1)
                self._await_call(tick, replaced=0)
            self._run_to(tick)
            if self._to_come and _tick_at(self._to_come[0]["t"]) == tick:
                self._repeat(self._to_come.popleft())
        self._run_to(wanted)
        self.is_over = wanted == last or self.simulation.is_over
        if self.is_over and self._has_end:
            record_end(self.simulation.world)
        self._comparison.require_all_until(self.duration if self.is_over else round(self.time, 3))

    def _run_to(self, tick: int) -> None:
        simulation = self.simulation
        while not simulation.is_over and (left := tick - _tick_at(simulation.world.time)) > 0:
            simulation.update(left / TICKS_PER_SECOND)

    def _next_call(self, tick: int) -> Call | None:
        is_due = self._to_come and _tick_at(self._to_come[0]["t"]) == tick
        return _call_of(self._to_come[0]) if is_due else None

    def _await_call(self, tick: int, replaced: int) -> None:
        """Stop within this tick where a timer meddled. The run lacks `replaced` earlier ones."""
        if call := self._next_call(tick):
            clock = self.simulation.world.clock_for_replays
            place = call._replace(games_before=call.games_before - replaced)
            clock.insert_at(place, partial(self._replace_call, call, tick, replaced))

    def _replace_call(self, call: Call, tick: int, replaced: int) -> None:
        """Meddle in place of a timer that was set from outside, and so is not in this run."""
        is_missing = not self.simulation.world.clock_for_replays.is_due_now(call.name)
        while self._next_call(tick) == call:
            event = self._to_come.popleft()
            if is_missing:
                self._repeat(event)
        self._await_call(tick, replaced + is_missing)

    def _repeat(self, event: Event) -> None:
        if self._comparison.meddlings_met >= len(self.meddlings) - len(self._to_come):
            return  # the run has made this one itself
        details = {k: v for k, v in event.items() if k not in (*_COMMON_KEYS, IN_CALL)}
        what = details.pop("what", None)
        try:
            outcome = self._meddle(self.simulation, what, **details)
        except ModelError as error:
            self._depart(Departure(event["t"], f"its meddling cannot be repeated ({error})"))
        else:
            self.deeds.append(outcome if isinstance(outcome, str) else str(what))

    def _depart(self, departure: Departure) -> None:
        self.departure = self.departure or departure


class _Comparison(io.StringIO):
    """A trace stream that keeps nothing, and holds each line to the recorded one."""

    def __init__(self, recorded: Iterator[Event], depart: Callable[[Departure], None]) -> None:
        super().__init__()
        self._recorded, self._depart = recorded, depart
        self._expected = next(recorded, None)
        self._is_past_header = False
        self.meddlings_met = 0

    def write(self, line: str) -> int:
        if self._is_past_header and self._expected is not None:
            event = json.loads(line)
            if IN_CALL in self._expected:  # it only says where to repeat the meddling
                event[IN_CALL] = self._expected[IN_CALL]
            # A trace from an earlier version lacks the keys that events have gained since.
            if self._expected.items() <= event.items():
                self.meddlings_met += event["event"] == "meddle"
                self._expected = next(self._recorded, None)
            else:
                self._differs(self._expected, event)
        self._is_past_header = True
        return len(line)

    def require_all_until(self, time: float) -> None:
        if self._expected is not None and self._expected["t"] <= time:
            self._differs(self._expected, None)

    def _differs(self, expected: Event, event: Event | None) -> None:
        self._expected = None  # after the first difference, the rest tell nothing
        time = expected["t"] if event is None else min(expected["t"], event["t"])
        self._depart(Departure(time, _difference(expected, event)))


def _difference(expected: Event, event: Event | None) -> str:
    if event is None or expected["t"] < event["t"]:
        return f"the trace has {_in_brief(expected)}, which does not happen"
    if event["t"] < expected["t"]:
        return f"the run has {_in_brief(event)}, which the trace has not"
    if event["event"] == expected["event"] == "end":
        return "it ends in another state"
    if any(event[key] != expected[key] for key in _COMMON_KEYS):
        return f"the trace has {_in_brief(expected)}, but the run has {_in_brief(event)}"
    missing = object()
    key = next(k for k in expected if event.get(k, missing) != expected[k])
    was, now = (json.dumps(each.get(key))[:_LONGEST_DETAIL] for each in (expected, event))
    return f"in {_in_brief(expected)}, {key[:_LONGEST_DETAIL]} is {now}, not {was}"


def _in_brief(event: Event) -> str:
    subject = next((event[key] for key in ("action", "goal", "what") if key in event), None)
    words = (event["event"], subject, event["agent"] and f"by {event['agent']}")
    return "'" + " ".join(str(word)[:_LONGEST_DETAIL] for word in words if word) + "'"


def _call_of(event: Event) -> Call | None:
    match event.get(IN_CALL):
        case [int(own_before), int(games_before), str(name)]:
            return Call(own_before, games_before, name)
    return None


def _tick_at(time: float) -> int:
    return round(time * TICKS_PER_SECOND)
