"""A chart's axis of clock times and days, without the time in which the shop stood empty."""

import math
from collections.abc import Iterator
from itertools import pairwise

from matplotlib.axes import Axes

from shop_sim.config.units import HOUR, MINUTE
from shop_sim.reports.labels import day_label
from shop_sim.reports.recording import DayRecording

_STEPS = tuple(minutes * MINUTE for minutes in (1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360))
_MARGIN, _PER_LETTER, _PER_TIME, _PER_DIVIDER = 0.45, 0.08, 0.46, 0.2
"""Inches, as they look at the charts' size of type."""


def mark_time(axes: Axes, recording: DayRecording, inches: float) -> None:
    """A position along the axis is in recorded seconds."""
    inch = recording.length / (inches - _MARGIN)
    days = _days(recording)
    room = _PER_TIME * inch * (1 if len(days) > 1 else 1.3)
    per_day = recording.length / max(1, len(days))
    times = dict(_clock_times(recording, room)) if per_day >= 2 * room else {}
    axes.set_xlim(0, recording.length)
    axes.set_xticks(list(times), list(times.values()))
    if len(days) > 1:
        edges = [*days.values(), recording.length]
        middles = [(start + end) / 2 for start, end in pairwise(edges)]
        widths = sorted(end - start for start, end in pairwise(middles))
        labels = _day_labels(list(days), widths[0] / inch)
        shown = dict(_spaced(zip(middles, labels, strict=True), _inches_for(labels) * inch))
        axes.xaxis.remove_overlapping_locs = False
        axes.set_xticks(list(shown), list(shown.values()), minor=True)
        axes.tick_params(axis="x", which="minor", length=0, pad=19 if times else 4)
        for edge in edges[1:-1] if per_day >= _PER_DIVIDER * inch else ():
            axes.axvline(edge, color="#aab1bc", linewidth=0.7)


def _days(recording: DayRecording) -> dict[str, float]:
    """Where each of the report's days starts."""
    timetable, starts = recording.shop.timetable, dict[str, float]()
    for hour in recording.shop.ledger.periods.hours():
        start, end = recording.position(hour * HOUR), recording.position((hour + 1) * HOUR)
        if start < end:
            starts.setdefault(timetable.calendar.name(timetable.day_at(hour * HOUR)), start)
    return starts


def _clock_times(recording: DayRecording, room: float) -> Iterator[tuple[float, str]]:
    """On round times, at least `room` apart."""
    timetable = recording.shop.timetable
    if step := next((step for step in _STEPS if step >= room), None):
        times = (
            number * step - timetable.origin
            for start, end, _ in recording.stretches
            if start < end
            for number in range(
                math.ceil((timetable.origin + start) / step),
                math.floor((timetable.origin + end) / step) + 1,
            )
        )
        yield from _spaced(((recording.position(t), timetable.clock_at(t)) for t in times), room)


def _day_labels(days: list[str], inches: float) -> list[str]:
    """Within a week, the weekday alone will do."""
    labels = [day_label(day) for day in days]
    for letters in (3, 2) if len(days) <= 7 else ():
        if _inches_for(labels) > inches:
            labels = [label[:letters] for label in labels]
    return labels


def _inches_for(labels: list[str]) -> float:
    return (max(map(len, labels)) + 1) * _PER_LETTER


def _spaced(ticks: Iterator[tuple[float, str]], room: float) -> Iterator[tuple[float, str]]:
    last = -math.inf
    for position, label in ticks:
        if position - last >= room:
            last = position
            yield position, label
