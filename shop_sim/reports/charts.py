"""Charts over a run, as SVG to put in a page. Names and legends are left to the page."""

import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from shop_sim.config.units import HOUR
from shop_sim.reports.recording import DayRecording, TimeSeries
from shop_sim.reports.time_axis import mark_time

_STYLE = {
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": "#c9ced6",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8ebef",
    "xtick.color": "#c9ced6",
    "xtick.labelcolor": "#5d6673",
    "ytick.labelcolor": "#5d6673",
    "ytick.major.size": 0,
}
WIDE, HALF, SMALL = (10.0, 2.4), (4.8, 2.2), (2.4, 1.3)
"""Sizes in inches."""


class Line(NamedTuple):
    label: str
    points: Sequence[tuple[float, float]]
    """Each a position in the recording, and a value."""
    colour: str


def sampled(label: str, series: TimeSeries, colour: str) -> Line:
    return Line(label, series.points(), colour)


def hourly(label: str, recording: DayRecording, values: Sequence[float], colour: str) -> Line:
    """A step for each of the report's hours."""
    points = [
        (recording.position(edge * HOUR), value)
        for hour, value in zip(recording.shop.ledger.periods.hours(), values, strict=True)
        for edge in (hour, hour + 1)
    ]
    return Line(label, points or [(0, 0)], colour)


def chart(
    recording: DayRecording,
    lines: Sequence[Line],
    *,
    key: str,
    size: tuple[float, float],
    top: float | None = None,
    percent: bool = False,
) -> str:
    """The first line is shaded. `key` keeps this chart's ids apart from the page's others."""
    with style.context(["default", {**_STYLE, "svg.hashsalt": key}]):
        figure = Figure(figsize=size, layout="constrained")
        axes = figure.subplots()
        for line in lines:
            positions, values = zip(*line.points, strict=True)
            axes.plot(positions, values, color=line.colour, linewidth=0.9 if size == SMALL else 1.4)
            if line is lines[0]:
                axes.fill_between(positions, values, color=line.colour, alpha=0.14, linewidth=0)
        mark_time(axes, recording, size[0])
        highest = max(1, axes.dataLim.ymax) if top is None else top
        axes.set_ylim(min(0, axes.dataLim.ymin * 1.05), highest * 1.05)
        axes.yaxis.set_major_locator(
            MaxNLocator(round(size[1] * 2.5), integer=not percent, steps=[1, 2, 5, 10])
        )
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0) if percent else "{x:,.0f}")
        return _inline_svg(figure)


def _inline_svg(figure: Figure) -> str:
    """The SVG without its XML header and namespaces, or the ids that would repeat in a page."""
    file = io.StringIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(file, format="svg", metadata=metadata, transparent=True)
    svg = file.getvalue()
    svg = re.sub(r' xmlns(:\w+)?="[^"]*"', "", svg[svg.index("<svg") :])
    return re.sub(r'<g id="[^"]*"', "<g", svg)
