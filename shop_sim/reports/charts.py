"""Charts over the day, as SVG to put in a page. Names and legends are left to the page."""

import io
import re
from collections.abc import Sequence

import attrs
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator, PercentFormatter

from shop_sim.reports.recording import PERIOD, DayRecording, TimeSeries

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
_DAY = 24 * 60
_TICK_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, *(_DAY * 2**n for n in range(8)))


@attrs.frozen
class Line:
    label: str
    series: TimeSeries
    colour: str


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
    shop = recording.shop
    opening = shop.settings.opening_hour * 60
    start = opening + recording.began / 60
    end = opening + max(shop.world.time, recording.began + PERIOD) / 60
    with style.context(["default", {**_STYLE, "svg.hashsalt": key}]):
        figure = Figure(figsize=size, layout="constrained")
        axes = figure.subplots()
        for line in lines:
            seconds, values = zip(*line.series.points(), strict=True)
            minutes = [start + second / 60 for second in seconds]
            axes.plot(minutes, values, color=line.colour, linewidth=1.4)
            if line is lines[0]:
                axes.fill_between(minutes, values, color=line.colour, alpha=0.14, linewidth=0)
        _mark_time(axes, start, end, most=round(size[0] * 1.3))
        highest = max(1, axes.dataLim.ymax) if top is None else top
        axes.set_ylim(min(0, axes.dataLim.ymin * 1.05), highest * 1.05)
        axes.yaxis.set_major_locator(
            MaxNLocator(round(size[1] * 2.5), integer=not percent, steps=[1, 2, 5, 10])
        )
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0) if percent else "{x:,.0f}")
        return _inline_svg(figure)


def _mark_time(axes: Axes, start: float, end: float, *, most: int) -> None:
    """Times are in minutes from the first midnight."""
    step = next((m for m in _TICK_MINUTES if (end - start) / m <= most), _TICK_MINUTES[-1])

    def label(minutes: float, _position: int) -> str:
        day, minute = divmod(round(minutes), _DAY)
        if step >= _DAY or (day and not minute):
            return f"day {day + 1}"
        return f"{minute // 60}:{minute % 60:02}"

    axes.set_xlim(start, end)
    axes.xaxis.set_major_locator(MultipleLocator(step))
    axes.xaxis.set_major_formatter(FuncFormatter(label))


def _inline_svg(figure: Figure) -> str:
    """The SVG without its XML header and namespaces, or the ids that would repeat in a page."""
    file = io.StringIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(file, format="svg", metadata=metadata, transparent=True)
    svg = file.getvalue()
    svg = re.sub(r' xmlns(:\w+)?="[^"]*"', "", svg[svg.index("<svg") :])
    return re.sub(r'<g id="[^"]*"', "<g", svg)
