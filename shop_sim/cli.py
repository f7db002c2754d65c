"""The `shop-sim` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from goap.cli import (
    Command,
    DemoOptions,
    FiniteFloat,
    WholeNumber,
    demo_options,
    print_json,
    run_demo,
    trace_stream,
)
from shop_sim.report_text import print_report
from shop_sim.settings import MAX_ARRIVALS, MAX_EMPLOYEES, MAX_MINUTES, load_shop
from shop_sim.shop import Shop

if TYPE_CHECKING:
    from goap.view import Scene


@click.command("shop-sim", cls=Command)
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
@demo_options
def main(
    options: DemoOptions,
    shop_file: str | None,
    minutes: float | None,
    employees: int | None,
    arrivals: float | None,
) -> None:
    """A day in a shop whose employees and customers all plan for themselves."""
    settings = load_shop(shop_file).overridden(
        minutes=minutes, employees=employees, arrivals=arrivals
    )
    with trace_stream(options) as stream:
        shop = Shop(
            settings,
            seed=options.seed,
            planner=options.make_planner(),
            trace_stream=stream,
            plugins=options.plugins,
        )
        run_demo(
            options,
            shop,
            seconds=shop.closing_time,
            make_scene=lambda: _scene(shop),
            status=lambda: f"{shop.ledger.served} served, {len(shop.customers)} inside",
        )
    (print_json if options.json else print_report)(shop.report())


def _scene(shop: Shop) -> Scene:
    from shop_sim.view import ShopScene  # a headless run needs no drawing code

    return ShopScene(shop)
