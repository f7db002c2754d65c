"""A run's report as one HTML page that needs nothing else."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any

from goap.cli import printable
from shop_sim.reports import labels
from shop_sim.reports.charts import HALF, SMALL, WIDE, Line, chart, hourly, sampled
from shop_sim.reports.recording import Activity, DayRecording

BLUE, AMBER, GREEN, TEAL, RED = "#2f6fb5", "#dd8f1f", "#3a8f5c", "#35a5ab", "#c4513f"
_ACTIVITY_COLOURS = {
    Activity.SERVING: BLUE,
    Activity.AT_TILL: "#a9c8ea",
    Activity.HELPING: "#7fc29b",
    Activity.RESTOCKING: AMBER,
    Activity.DELIVERIES: "#d98c7f",
    Activity.CLEANING: TEAL,
    Activity.OTHER: "#9a7bc8",
    Activity.WALKING: "#ecd3a0",
    Activity.RESTING: "#dfe3e8",
}
_STOCK_FIGURES = {
    "Opening stock": "{opening:,}",
    "Delivered": "{delivered:,}",
    "Sold": "{sold:,}",
    "Left": "{left:,}",
    "Minutes bare": "{bare_minutes:,.1f}",
    "Minutes sold out": "{sold_out_minutes:,.1f}",
}


def page(recording: DayRecording) -> str:
    report = recording.shop.report()
    is_one_day = not labels.is_several_days(report)
    period = "day" if is_one_day else "run"
    title = f"{'A day' if is_one_day else labels.length_text(report)} in the shop"
    manager = "a manager" if True in recording.managed else "no manager"
    if len(recording.managed) > 1:
        manager += f" for part of the {period}"
    facts = (
        labels.dates_text(report),
        labels.length_text(report) if is_one_day else "",
        f"{labels.counted(report['employees'], 'employee')} and {manager}",
        f"seed {report['seed']}",
        "" if recording.shop.is_over else f"stopped before the end of the {period}",
        "charts leave out the time when the shop is shut and empty"
        * (len(recording.stretches) > 1),
    )
    styles = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} (seed {report["seed"]})</title>
<style>
{styles}</style>
</head>
<body>
<h1>{title}</h1>
<p>{" · ".join(filter(None, facts))}</p>
<dl class="figures">{"".join(_key_figures(report))}</dl>
{"" if is_one_day else _section("By the day", _days(report))}
{"".join(_charts(recording, report))}
{_section("Stock on the shelves", _stock(recording))}
{_section("Deliveries, and what ran out", _supply(report))}
{_section("Where each employee's time went", _time_spent(recording))}
{_section("Why sales were lost", _losses(report))}
{_section("By the hour", _hours(report))}
</body>
</html>
"""


def _key_figures(report: Mapping[str, Any]) -> Iterator[str]:
    is_used = report["self_checkout_served"] or report["self_checkout_needed_help"]
    alone = "Self-checkout", "{self_checkout_served:,}", "{self_checkout_needed_help:,} needed help"
    for label, figure, remark in (
        ("Profit", "{profit:,.2f}", "goods {cost_of_goods:,.2f}, wages {wages:,.2f}"),
        ("Revenue", "{revenue:,.2f}", "{items_sold:,} items sold"),
        ("Lost sales", "{lost_sales:,.2f}", "wanted but not bought"),
        ("Customers served", "{served:,}", "of {arrived:,}; {lost:,} lost"),
        *([alone] if is_used else []),
        ("Mean wait", "{mean_wait:.0f} s", "95% within {p95_wait:.0f} s"),
        ("Longest queue", "{longest_queue:,}", "customers"),
        ("Cleanliness", "{mean_cleanliness:.0%}", "{lowest_cleanliness:.0%} at its worst"),
        ("On the shelf", "{on_shelf_availability:.1%}", "of the time, for each product"),
    ):
        tile = f"<div><dt>{label}</dt><dd><b>{figure}</b>{remark}</dd></div>\n"
        yield tile.format_map(report)


def _charts(recording: DayRecording, report: Mapping[str, Any]) -> Iterator[str]:
    def plot(title: str, size: tuple[float, float], *lines: Line, percent: bool = False) -> str:
        legend = _legend((line.label, line.colour) for line in lines)
        svg = chart(recording, lines, key=title, size=size, percent=percent)
        return _section(title, legend + svg)

    def by_hour(label: str, key: str, colour: str) -> Line:
        return hourly(label, recording, [hour[key] for hour in report["hours"]], colour)

    if len(report["hours"]) > 1:
        arrived, lost = by_hour("Arrived", "arrived", BLUE), by_hour("Lost", "lost", RED)
        yield plot("Customers in each hour", WIDE, arrived, lost)
        mean, most = by_hour("Mean", "mean_wait", BLUE), by_hour("95% within", "p95_wait", AMBER)
        yield plot("Seconds in the queue, by the hour of arrival", WIDE, mean, most)
        yield plot("Staff in each hour", WIDE, by_hour("At work, not on a break", "staff", GREEN))
    yield plot(
        "Queue and open tills",
        WIDE,
        sampled("Customers queuing", recording.queue, BLUE),
        sampled("Tills open", recording.tills_open, AMBER),
    )
    yield '<div class="pair">'
    yield plot(
        "Takings",
        HALF,
        sampled("Revenue so far", recording.revenue, GREEN),
        sampled("Profit so far", recording.profit, BLUE),
    )
    floor = sampled("Sales floor", recording.cleanliness, TEAL)
    yield plot("Cleanliness", HALF, floor, percent=True)
    yield "</div>"


def _days(report: Mapping[str, Any]) -> str:
    rows = [(labels.day_label(day["day"]), day) for day in report["days"]]
    return _table("Day", rows, labels.DAY_FIGURES)


def _hours(report: Mapping[str, Any]) -> str:
    """Of several days, each is folded away."""
    days: dict[str, list[tuple[str, Mapping[str, Any]]]] = {}
    for hour in report["hours"]:
        days.setdefault(hour["day"], []).append((hour["time"], hour))
    tables = {day: _table("Hour", rows, labels.HOUR_FIGURES) for day, rows in days.items()}
    if len(tables) <= 1:
        return "".join(tables.values()) or "<p>The doors have not opened.</p>"
    return "".join(
        f"<details><summary>{labels.day_label(day)}</summary>{table}</details>\n"
        for day, table in tables.items()
    )


def _table(
    heading: str, rows: Sequence[tuple[str, Mapping[str, Any]]], figures: Mapping[str, str]
) -> str:
    def line(label: str, cells: Iterable[str]) -> str:
        return f"<tr><th>{label}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>\n"

    body = "".join(line(label, labels.cells(row, figures)) for label, row in rows)
    return f'<table class="ruled"><thead>{line(heading, figures)}</thead>{body}</table>'


def _stock(recording: DayRecording) -> str:
    figures = []
    for number, (shelf, series) in enumerate(recording.stock.items()):
        line = sampled(shelf.product, series, AMBER)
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
    rows = [(_text(product), figures) for product, figures in report["stock"].items()]
    return f"<p>{summary}</p>{_table('Product', rows, _STOCK_FIGURES)}"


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
