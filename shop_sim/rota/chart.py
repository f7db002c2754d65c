"""A rota's picture: for each day, the staff at work against the need and the customers."""

from os import PathLike

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from goap.files import atomic_output
from shop_sim.config.units import DAY, HOUR
from shop_sim.rota.rules import SLOT
from shop_sim.rota.search import Solution
from shop_sim.rota.slots import heads

MOST_DAYS = 28
_STAFF, _NEED, _CUSTOMERS = "#a9cbe8", "#16324f", "#d1701c"
_HEADROOM = 1.15


def write_chart(solution: Solution, path: str | PathLike[str]) -> None:
    figure = draw(solution)
    with atomic_output(path) as draft:
        figure.savefig(draft, format="png", dpi=110)


def draw(solution: Solution) -> Figure:
    """All the days share their scales."""
    timetable = solution.settings.timetable
    need, staff, rates = heads(solution.need), heads(solution.present), solution.rates
    days = timetable.open_days[:MOST_DAYS]
    columns = 1 if len(days) <= 3 else 2
    rows = -(-len(days) // columns)
    figure = Figure(figsize=(11, 1.6 + 1.9 * max(rows, 1.5)), layout="constrained")
    shown = f", for the first {MOST_DAYS} days" * (len(timetable.open_days) > MOST_DAYS)
    figure.suptitle(f"Staff against need{shown}")
    times = [slot % DAY for slot in (*need, *staff)]
    edges = range(min(times) // HOUR * HOUR, -(-(max(times) + SLOT) // HOUR) * HOUR + 1, SLOT)
    hours = [edge / HOUR for edge in edges]
    for number, day in enumerate(days, 1):
        slots = [day * DAY + edge for edge in edges[:-1]]
        axes = figure.add_subplot(rows, columns, number)
        right = axes.twinx()
        at_work, wanted = [staff[slot] for slot in slots], [need[slot] for slot in slots]
        coming = [rates.get(slot, 0) for slot in slots]
        handles = [
            axes.stairs(at_work, hours, fill=True, color=_STAFF, label="At work, less breaks"),
            axes.stairs(wanted, hours, color=_NEED, linewidth=1.8, label="Needed"),
            right.stairs(coming, hours, color=_CUSTOMERS, linestyle=":", label="Customers an hour"),
        ]
        axes.set_title(_title(solution, day), loc="left", fontsize=10)
        axes.set_ylim(0, _HEADROOM * max(*need.values(), *staff.values()))
        right.set_ylim(0, _HEADROOM * max(rates.values()))
        _label(axes, right, hours[0], hours[-1], columns)
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _title(solution: Solution, day: int) -> str:
    calendar = solution.settings.timetable.calendar
    name = calendar.name(day)
    return f"{calendar.weekday(day).title()} {name}" if calendar.first_date else f"Day {name}"


def _label(axes: Axes, right: Axes, first: float, last: float, columns: int) -> None:
    axes.set_xlim(first, last)
    axes.xaxis.set_major_locator(MultipleLocator(-(-(last - first) * columns // 16)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda hour, _: f"{hour:02.0f}:00"))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set_ylabel("People")
    right.set_ylabel("Customers an hour", color=_CUSTOMERS)
    right.tick_params(axis="y", colors=_CUSTOMERS)
    for each in (axes, right):
        each.spines["top"].set_visible(False)
        each.tick_params(labelsize=9)
