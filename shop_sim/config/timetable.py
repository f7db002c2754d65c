"""When the doors are open, how many come and who works, in seconds from the start of a run."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple, TypeVar

from goap import InputError
from shop_sim.config.days import EVERY_DAY, Calendar
from shop_sim.config.footfall import Interval
from shop_sim.config.shifts import Shift
from shop_sim.config.units import DAY, HOUR, clock_text

S = TypeVar("S", bound=tuple[float, ...])


class Span(NamedTuple):
    start: float
    end: float


class Duty(NamedTuple):
    """A shift on one day of the run."""

    shift: Shift
    day: int
    start: float
    end: float
    pause: Span | None

    @property
    def break_length(self) -> float:
        return 0 if self.pause is None else self.pause.end - self.pause.start


class Timetable:
    """The intervals and shifts that it is given count from midnight.

    A run starts on the hour, before anyone comes.
    """

    def __init__(
        self,
        calendar: Calendar,
        intervals: Sequence[Interval],
        rota: Sequence[Shift],
        last_orders: float,
    ) -> None:
        self.calendar = calendar
        self.open_days = tuple(dict.fromkeys(_days_of(intervals)))
        placed = sorted(self._placed(rota), key=lambda pair: pair[1] * DAY + pair[0].start)
        first = min([intervals[0][0], *(day * DAY + shift.start for shift, day in placed[:1])])
        self.origin = origin = first // HOUR * HOUR
        """The seconds from the first midnight to the start of the run."""
        self.intervals = tuple((start - origin, end - origin, n) for start, end, n in intervals)
        self.openings = tuple(_joined(Span(start, end) for start, end, _ in self.intervals))
        self.trading = tuple(_joined(self.openings, extension=last_orders))
        """From each opening to its last orders, joined where the doors open again before those."""
        self.duties = tuple(_duty(shift, day, day * DAY - origin) for shift, day in placed)
        """In order of their starts."""
        if rota and not self.duties:
            days = f"{calendar.name(self.open_days[0])} to {calendar.name(self.open_days[-1])}"
            raise InputError(f"no shift is on a day of this run, which is {days}", place="rota")
        self._require_no_overlap()

    def opening_at(self, time: float) -> Span:
        """The last opening that has begun by then, or else the first."""
        return _latest(self.openings, time)

    def last_orders_at(self, time: float) -> float:
        """When those who are inside at that time, and not at a till, are sent home."""
        return _latest(self.trading, time).end

    def is_open(self, time: float) -> bool:
        start, end = self.opening_at(time)
        return start <= time < end

    def rate_at(self, time: float) -> float:
        """Customers an hour."""
        start, end, rate = _latest(self.intervals, time)
        return rate if start <= time < end else 0

    def customers_between(self, start: float, end: float) -> float:
        """How many are expected."""
        return sum(seconds * each[2] for each, seconds in _parts(self.intervals, start, end)) / HOUR

    def seconds_open(self, start: float, end: float) -> float:
        return sum(seconds for _, seconds in _parts(self.openings, start, end))

    def day_at(self, time: float) -> int:
        return int((self.origin + time) // DAY)

    def clock_at(self, time: float) -> str:
        return clock_text(self.origin + time)

    def _placed(self, rota: Sequence[Shift]) -> Iterator[tuple[Shift, int]]:
        for day in range(self.open_days[-1] + 1):
            for shift in rota:
                is_day_off = shift.day == EVERY_DAY and day not in self.open_days
                if self.calendar.is_named(day, shift.day) and not is_day_off:
                    yield shift, day

    def _require_no_overlap(self) -> None:
        latest: dict[str, Duty] = {}
        for duty in self.duties:
            name, day = duty.shift.name, self.calendar.name(duty.day)
            if name in latest and duty.start < latest[name].end:
                shifts = f"{latest[name].shift.hours_text} and {duty.shift.hours_text}"
                cause = f"{name!r} has two shifts at once on day {day}: {shifts}"
                raise InputError(cause, place="rota")
            latest[name] = duty


def _days_of(intervals: Sequence[Interval]) -> Iterator[int]:
    for start, end, _ in intervals:
        first = int(start // DAY)
        yield from range(first, max(first + 1, math.ceil(end / DAY)))


def _latest(spans: Sequence[S], time: float) -> S:
    return spans[max(0, bisect_right(spans, time, key=itemgetter(0)) - 1)]


def _parts(spans: Sequence[S], start: float, end: float) -> Iterator[tuple[S, float]]:
    """The spans that overlap that time, each with the seconds for which it does."""
    first = bisect_right(spans, start, key=itemgetter(1))
    for span in spans[first : bisect_right(spans, end, key=itemgetter(0))]:
        yield span, min(end, span[1]) - max(start, span[0])


def _joined(spans: Iterable[Span], extension: float = 0) -> list[Span]:
    """Each ends on a whole second, and is then extended."""
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1].end:
            start = joined.pop().start
        joined.append(Span(start, math.ceil(end) + float(extension)))
    return joined


def _duty(shift: Shift, day: int, midnight: float) -> Duty:
    pause = None
    if shift.break_start is not None and shift.break_end is not None:
        pause = Span(midnight + shift.break_start, midnight + shift.break_end)
    return Duty(shift, day, midnight + shift.start, midnight + shift.end, pause)
