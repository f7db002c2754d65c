"""A run's report, for a person to read."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.table import Table

from goap.cli import console, printable
from shop_sim.reports import labels

Row = tuple[str, str, str]

MOST_DAYS = 31


def print_report(report: Mapping[str, Any], *, is_managed: bool) -> None:
    staff = labels.counted(report["employees"], "employee")
    staff += " and a manager" if is_managed else " and no manager"
    screen = console()
    seed = report["seed"]
    screen.print(f"{labels.length_text(report)} in the shop, with {staff} (seed {seed})")
    if dates := labels.dates_text(report):
        screen.print(dates)
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(no_wrap=True)
    table.add_column(justify="right", no_wrap=True)
    table.add_column()
    for title, rows in (
        ("Customers", _customers(report)),
        ("Money", _money(report)),
        ("The shop", _upkeep(report)),
    ):
        table.add_row()
        table.add_row(title, style="bold")
        for label, figure, remark in rows:
            table.add_row(f"  {label}", figure, printable(remark))
    screen.print(table)
    if len(report["hours"]) > 1:
        screen.print()
        screen.print(_periods(report))
    if len(report["days"]) > MOST_DAYS:
        screen.print(f"  and {len(report['days']) - MOST_DAYS} more, which --json lists")


def _periods(report: Mapping[str, Any]) -> Table:
    """One day by the hour, or several by the day."""
    if labels.is_several_days(report):
        title, figures = "By the day", labels.DAY_FIGURES
        rows = {labels.day_label(day["day"]): day for day in report["days"][:MOST_DAYS]}
    else:
        title, figures = "By the hour", labels.HOUR_FIGURES
        rows = {hour["time"]: hour for hour in report["hours"]}
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    table.add_column(title, overflow="fold")
    for heading in figures:
        table.add_column(f" {heading}", justify="right", overflow="fold")
    for label, row in rows.items():
        table.add_row(f"  {label}", *labels.cells(row, figures))
    return table


def _customers(report: Mapping[str, Any]) -> Iterator[Row]:
    yield "Arrived", f"{report['arrived']:,}", ""
    yield "Served", f"{report['served']:,}", f"{report['items_sold']:,} items"
    alone, calls = report["self_checkout_served"], report["self_checkout_needed_help"]
    if alone or calls:
        helped = f"{calls:,} needed help, and {report['self_checkout_helped']:,} got it"
        yield "Self-checkout", f"{alone:,}", helped
    yield "Lost", f"{report['lost']:,}", _largest_first(report["lost_by_cause"], ",")
    if report["inside"]:
        yield "Still inside", f"{report['inside']:,}", ""
    remark = f"95% within {report['p95_wait']:.0f} s; longest queue {report['longest_queue']}"
    yield "Mean wait", f"{report['mean_wait']:.0f} s", remark
    if labels.is_several_days(report) and report["p95_wait"]:
        worst = max(report["hours"], key=lambda hour: hour["mean_wait"])
        when = f"{labels.day_label(worst['day'])}, {worst['time']}"
        remark = f"{when}: {worst['arrived']:,} arrived, {worst['staff']:.1f} at work"
        yield "Worst hour's wait", f"{worst['mean_wait']:.0f} s", remark
    if report["self_checkout_served"] or report["self_checkout_needed_help"]:
        remark = f"served; {report['self_checkout_needed_help']:,} needed help"
        yield "Self-checkouts", f"{report['self_checkout_served']:,}", remark


def _money(report: Mapping[str, Any]) -> Iterator[Row]:
    yield "Revenue", f"{report['revenue']:,.2f}", ""
    yield "Goods", f"{report['cost_of_goods']:,.2f}", ""
    yield "Wages", f"{report['wages']:,.2f}", ""
    yield "Profit", f"{report['profit']:,.2f}", ""
    causes = _largest_first(report["lost_sales_by_cause"], ",.2f")
    yield "Lost sales", f"{report['lost_sales']:,.2f}", causes


def _upkeep(report: Mapping[str, Any]) -> Iterator[Row]:
    worst = f"{report['lowest_cleanliness']:.0%} at its worst"
    yield "Cleanliness", f"{report['mean_cleanliness']:.0%}", worst
    yield "On the shelf", f"{report['on_shelf_availability']:.1%}", "of the time, for each product"
    yield from _supply(report)
    yield "Plans", f"{report['plans']:,}", ""
    actions = report["actions"]
    kinds = "" if labels.is_several_days(report) else _largest_first(actions, ",")
    yield "Actions", f"{sum(actions.values()):,}", kinds
    if objects := report["objects"]:
        yield "Added objects", f"{sum(objects.values()):,}", _largest_first(objects, ",")


def _supply(report: Mapping[str, Any]) -> Iterator[Row]:
    if report["deliveries"]:
        remark = "{crates_delivered:,} crates, {crates_waiting:,} still to put away"
        yield "Deliveries", f"{report['deliveries']:,}", remark.format_map(report)
    if ran_out := report["ran_out"]:
        minutes = {name: report["stock"][name]["sold_out_minutes"] for name in ran_out}
        yield "Ran out", f"{len(ran_out):,}", f"minutes sold out: {_largest_first(minutes, ',.1f')}"


def _largest_first(counts: Mapping[str, float], style: str) -> str:
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    return ", ".join(f"{name} {count:{style}}" for name, count in ranked)
