"""The record of every decision."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable
from io import StringIO
from typing import Any, TextIO, TypeAlias

from goap.agents.runtime.clock import Clock
from goap.agents.runtime.copying import copyable
from goap.errors import GoapError
from goap.model.callbacks import blame, name_of
from goap.model.values import plain
from goap.version import VERSION

FORMAT = 1
Event: TypeAlias = dict[str, Any]


class Trace:
    """Writes events to `stream` as JSON Lines, and keeps only the last few in `tail`.

    The first line is a header with the seed, the planner and whatever else is given here, such as
    the settings and the map: enough to simulate the run again.
    """

    def __init__(self, stream: TextIO | None = None, *, tail: int = 200, **header: Any) -> None:
        self._header: Event = {"format": FORMAT, "version": VERSION, **header}
        self.tail: deque[Event] = deque(maxlen=tail)
        self._stream = stream
        self._listeners: list[Callable[[Event], object]] = []

    def listen(self, listener: Callable[[Event], object]) -> None:
        """Have `listener` called with each event from now on."""
        self._listeners.append(listener)

    def write_header(self, seed: int, planner: object) -> None:
        """Write the header. The world does this when it is given the trace."""
        self._header.update(seed=seed, planner=type(planner).__name__)
        self._write(self._header)

    @property
    def header(self) -> Event:
        return dict(self._header)

    def redirect(self, stream: TextIO | None, **extras: Any) -> None:
        """Write to this stream from now on, beginning with the header and any `extras`."""
        self._stream = stream
        self._write({**self._header, **extras})

    def append(self, event: Event, clock: Clock) -> None:
        """A fault of the stream or a listener is not the agent's, so must not upset its step."""
        self.tail.append(event)
        try:
            self._write(event)
        except GoapError as error:
            clock.raise_later(error, error.__cause__)
        except Exception as error:
            clock.raise_later(blame(error, f"the trace's stream, {_at(event)}"), error)
        for listener in self._listeners:
            try:
                listener(event)
            except Exception as error:
                culprit = f"the trace listener {name_of(listener)!r}, {_at(event)}"
                clock.raise_later(blame(error, culprit), error)

    def __getstate__(self) -> dict[str, Any]:
        """A copy must not write to the original's file. Text in memory can be copied with it."""
        stream = self._stream
        stream = stream if isinstance(stream, StringIO) and not stream.closed else None
        return {**vars(self), "_stream": stream, "_listeners": list(map(copyable, self._listeners))}

    def _write(self, event: Event) -> None:
        if self._stream is not None:
            self._stream.write(json.dumps(event, default=_as_json) + "\n")


def _as_json(value: object) -> object:
    return str(value) if plain(value) is value else plain(value)


def _at(event: Event) -> str:
    about = [f", {key} {event[key]!r}" for key in ("agent", "action", "goal") if event.get(key)]
    return f"at the event {event['event']!r}{''.join(about)}"
