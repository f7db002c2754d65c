"""The `shop-sim` command."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from goap.cli import (
    DemoOptions,
    FiniteFloat,
    Group,
    WholeNumber,
    checked_output,
    demo_options,
    print_json,
    run_demo,
    trace_stream,
)
from shop_sim.experiment import experiment
from shop_sim.report_text import print_report
from shop_sim.reports import customer_rows, day_report
from shop_sim.settings import MAX_ARRIVALS, MAX_EMPLOYEES, MAX_MINUTES, load_shop
from shop_sim.shop import Shop

if TYPE_CHECKING:
    from goap.view import Scene


@click.group("shop-sim", cls=Group, invoke_without_command=True, commands=[experiment])
@click.option("--shop", "shop_file", metavar="FILE", help="A shop of your own, in TOML or JSON.")
@click.option(
    "--minutes",
    type=FiniteFloat(0, MAX_MINUTES),
    metavar="M",
    help="How long the doors are open. The default shop's are open for 480.",
)
@click.option(
    "--employees", type=WholeNumber(0, MAX_EMPLOYEES), metavar="N", help="How many are at work."
)
@click.option(
    "--arrivals",
    type=FiniteFloat(0, MAX_ARRIVALS),
    metavar="PER_HOUR",
    help="A constant rate of customers, in place of the hourly profile.",
)
@click.option(
    "--manager/--no-manager",
    default=None,
    help="Whether a manager hands out the jobs. By default, as the shop file says.",
)
@click.option("--report", metavar="FILE.html", help="Write a page of charts about the day.")
@click.option("--customers", metavar="FILE.csv", help="Write a row for each customer.")
@demo_options
def main(
    options: DemoOptions,
    shop_file: str | None,
    minutes: float | None,
    employees: int | None,
    arrivals: float | None,
    manager: bool | None,
    report: str | None,
    customers: str | None,
) -> None:
    """A day in a shop whose employees and customers all plan for themselves."""
    if _leaves_it_to_a_subcommand():
        return
    inputs: list[str | Path] = [
        name for name in (shop_file, *(plugin.file for plugin in options.plugins)) if name
    ]
    page = checked_output(report, inputs)
    rows = checked_output(customers, [*inputs, *([page] if page else [])])
    settings = load_shop(shop_file).overridden(
        minutes=minutes, employees=employees, arrivals=arrivals, manager=manager
    )
    with trace_stream(options) as stream, ExitStack() as recorders:
        shop = Shop(
            settings,
            seed=options.seed,
            planner=options.make_planner(),
            trace_stream=stream,
            plugins=options.plugins,
        )
        if page is not None:
            recorders.enter_context(day_report(shop, page))
        if rows is not None:
            recorders.enter_context(customer_rows(shop, rows))
        run_demo(
            options,
            shop,
            seconds=shop.closing_time,
            make_scene=lambda: _scene(shop),
            status=lambda: f"{shop.ledger.served} served, {len(shop.customers)} inside",
        )
    (print_json if options.json else print_report)(shop.report())


def _leaves_it_to_a_subcommand() -> bool:
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        return False
    for name in context.params:
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"options go after {context.invoked_subcommand!r}, not before.")
    return True


def _scene(shop: Shop) -> Scene:
    from shop_sim.view import ShopScene  # a headless run needs no drawing code

    return ShopScene(shop)
