"""The `shop-sim` command."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from goap.cli import (
    DemoOptions,
    Group,
    checked_output,
    demo_options,
    print_json,
    run_demo,
    trace_stream,
)
from shop_sim.experiment import experiment
from shop_sim.options import ShopOptions, shop_options
from shop_sim.report_text import print_report
from shop_sim.reports import customer_rows, day_report
from shop_sim.shop import Shop

if TYPE_CHECKING:
    from goap.view import Scene


@click.group("shop-sim", cls=Group, invoke_without_command=True, commands=[experiment])
@shop_options
@click.option("--report", metavar="FILE.html", help="Write a page of charts about the day.")
@click.option("--customers", metavar="FILE.csv", help="Write a row for each customer.")
@demo_options
def main(
    options: DemoOptions, chosen: ShopOptions, report: str | None, customers: str | None
) -> None:
    """A day in a shop whose employees and customers all plan for themselves."""
    if _leaves_it_to_a_subcommand():
        return
    settings = chosen.load()
    in_use = [*chosen.files(), *(plugin.file for plugin in options.plugins)]
    for output in (options.trace, options.screenshot, report, customers):
        if output is not None:
            checked_output(str(output), in_use)
            in_use.append(output)
    with trace_stream(options) as stream, ExitStack() as recorders:
        shop = Shop(
            settings,
            seed=options.seed,
            planner=options.make_planner(),
            trace_stream=stream,
            plugins=options.plugins,
        )
        if report is not None:
            recorders.enter_context(day_report(shop, report))
        if customers is not None:
            recorders.enter_context(customer_rows(shop, customers))
        run_demo(
            options,
            shop,
            seconds=shop.closing_time,
            make_scene=lambda: _scene(shop),
            status=lambda: f"{shop.ledger.served} served, {len(shop.customers)} inside",
        )
    if options.json:
        print_json(shop.report())
    else:
        print_report(shop.report(), is_managed=shop.manager.is_on)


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
