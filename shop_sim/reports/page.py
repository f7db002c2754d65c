"""The day's report as one HTML page that needs nothing else."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from importlib.resources import files
from typing import Any

from goap.cli import printable
from shop_sim.reports.charts import HALF, SMALL, WIDE, Line, chart
from shop_sim.reports.recording import Activity, DayRecording

BLUE, AMBER, GREEN, TEAL, RED = "#2f6fb5", "#dd8f1f", "#3a8f5c", "#35a5ab", "#c4513f"
_ACTIVITY_COLOURS = {
    Activity.SERVING: BLUE,
    Activity.AT_TILL: "#a9c8ea",
    Activity.RESTOCKING: AMBER,
    Activity.CLEANING: TEAL,
    Activity.OTHER: "#9a7bc8",
    Activity.WALKING: "#ecd3a0",
    Activity.RESTING: "#dfe3e8",
}


def page(recording: DayRecording) -> str:
    report = recording.shop.report()
    hours, minutes = divmod(round(report["minutes"]), 60)
    staff = f"{report['employees']} employee{'' if report['employees'] == 1 else 's'}"
    manager = "a manager" if True in recording.managed else "no manager"
    if len(recording.managed) > 1:
        manager += " for part of the day"
    unfinished = "" if recording.shop.is_over else " · stopped before the end of the day"
    styles = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>A day in the shop (seed {report["seed"]})</title>
<style>
{styles}</style>
</head>
<body>
<h1>A day in the shop</h1>
<p>{hours} h {minutes:02} min · {staff} and {manager} · seed {report["seed"]}{unfinished}</p>
<dl class="figures">{"".join(_key_figures(report))}</dl>
{"".join(_over_the_day(recording))}
{_section("Stock on the shelves", _stock(recording))}
{_section("Deliveries, and what ran out", _supply(report))}
{_section("Where each employee's time went", _time_spent(recording))}
{_section("Why sales were lost", _losses(report))}
</body>
</html>
"""


def _key_figures(report: Mapping[str, Any]) -> Iterator[str]:
    for label, figure, remark in (
        ("Profit", "{profit:,.2f}", "goods {cost_of_goods:,.2f}, wages {wages:,.2f}"),
        ("Revenue", "{revenue:,.2f}", "{items_sold:,} items sold"),
        ("Lost sales", "{lost_sales:,.2f}", "wanted but not bought"),
        ("Customers served", "{served:,}", "of {arrived:,}; {lost:,} lost"),
        ("Mean wait", "{mean_wait:.0f} s", "95% within {p95_wait:.0f} s"),
        ("Longest queue", "{longest_queue:,}", "customers"),
        ("Cleanliness", "{mean_cleanliness:.0%}", "{lowest_cleanliness:.0%} at its worst"),
        ("On the shelf", "{on_shelf_availability:.1%}", "of the time, for each product"),
    ):
        tile = f"<div><dt>{label}</dt><dd><b>{figure}</b>{remark}</dd></div>\n"
        yield tile.format_map(report)


def _over_the_day(recording: DayRecording) -> Iterator[str]:
    def plot(title: str, size: tuple[float, float], *lines: Line, percent: bool = False) -> str:
        legend = _legend((line.label, line.colour) for line in lines)
        svg = chart(recording, lines, key=title, size=size, percent=percent)
        return _section(title, legend + svg)

    yield plot(
        "Queue and open tills",
        WIDE,
        Line("Customers queuing", recording.queue, BLUE),
        Line("Tills open", recording.tills_open, AMBER),
    )
    yield '<div class="pair">'
    yield plot(
        "Takings",
        HALF,
        Line("Revenue so far", recording.revenue, GREEN),
        Line("Profit so far", recording.profit, BLUE),
    )
    yield plot("Cleanliness", HALF, Line("Sales floor", recording.cleanliness, TEAL), percent=True)
    yield "</div>"


def _stock(recording: DayRecording) -> str:
    figures = []
    for number, (shelf, series) in enumerate(recording.stock.items()):
        line = Line(shelf.product, series, AMBER)
        svg = chart(recording, [line], key=f"stock {number}", size=SMALL, top=shelf.room)
        caption = f"<b>{_text(shelf.product)}</b> {shelf.sold:,} sold"
        figures.append(f"<figure><figcaption>{caption}</figcaption>{svg}</figure>")
    return f'<div class="stock">{"".join(figures)}</div>'


def _supply(report: Mapping[str, Any]) -> str:
    summary = "There were no deliveries."
    if report["deliveries"]:
        summary = (
            "Deliveries: {deliveries:,}. Crates: {crates_delivered:,}, "
            "of which {crates_waiting:,} are still to be put away."
        ).format_map(report)
    titles = "Opening stock", "Delivered", "Sold", "Left", "Minutes bare", "Minutes sold out"
    head = "".join(f"<td>{title}</td>" for title in titles)
    cells = (
        "<td>{opening:,}</td><td>{delivered:,}</td><td>{sold:,}</td><td>{left:,}</td>"
        "<td>{bare_minutes:,.1f}</td><td>{sold_out_minutes:,.1f}</td>"
    )
    rows = "".join(
        f"<tr><th>{_text(product)}</th>{cells.format_map(figures)}</tr>\n"
        for product, figures in report["stock"].items()
    )
    return f"<p>{summary}</p><table><thead><tr><th>Product</th>{head}</tr></thead>{rows}</table>"


def _time_spent(recording: DayRecording) -> str:
    if not recording.seconds_spent:
        return "<p>Nobody was at work.</p>"
    rows = []
    for name, seconds in recording.seconds_spent.items():
        bars = "".join(
            _share(activity, seconds[activity], seconds.total())
            for activity in Activity
            if seconds[activity]
        )
        rows.append(f'<tr><th>{_text(name)}</th><td class="bar"><div>{bars}</div></td></tr>\n')
    legend = _legend(
        (activity.value, colour)
        for activity, colour in _ACTIVITY_COLOURS.items()
        if any(seconds[activity] for seconds in recording.seconds_spent.values())
    )
    return f"{legend}<table>{''.join(rows)}</table>"


def _share(activity: Activity, seconds: int, total: int) -> str:
    share = seconds / total
    ink = ";color:#fff" if activity is Activity.SERVING else ""
    label = f"{share:.0%}" if share >= 0.045 else ""  # a narrower bar has no room for it
    return (
        f'<span style="width:{share:.2%};background:{_ACTIVITY_COLOURS[activity]}{ink}" '
        f'title="{activity.value}: {seconds / 60:,.1f} min">{label}</span>'
    )


def _losses(report: Mapping[str, Any]) -> str:
    sales, customers = report["lost_sales_by_cause"], report["lost_by_cause"]
    causes = sorted({**sales, **customers}, key=lambda cause: -sales.get(cause, 0))
    if not causes:
        return "<p>No sales were lost.</p>"
    largest = max(sales.values(), default=0) or 1
    rows = "".join(
        f'<tr><th>{_text(cause)}</th><td class="bar"><div>'
        f'<span style="width:{sales.get(cause, 0) / largest:.2%};background:{RED}"></span></div>'
        f"</td><td>{sales.get(cause, 0):,.2f}</td><td>{customers.get(cause, 0):,}</td></tr>\n"
        for cause in causes
    )
    head = "<tr><th>Cause</th><td></td><td>Sales</td><td>Customers lost</td></tr>"
    return f"<table><thead>{head}</thead>{rows}</table>"


def _section(title: str, content: str) -> str:
    return f"<section><h2>{title}</h2>\n{content}</section>\n"


def _legend(entries: Iterable[tuple[str, str]]) -> str:
    items = (f'<li><i style="background:{colour}"></i>{label}</li>' for label, colour in entries)
    return f'<ul class="legend">{"".join(items)}</ul>'


def _text(name: str) -> str:
    return escape(printable(name))
