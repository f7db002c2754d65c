"""The `shop-sim` command."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import attrs
import click
from click.core import ParameterSource

from goap.cli import DemoOptions, Group, demo_options, print_json, run_demo, save_options
from shop_sim.experiment import experiment
from shop_sim.meddling import meddle
from shop_sim.options import ShopOptions, shop_options
from shop_sim.reports import customer_rows, day_report, hour_rows
from shop_sim.reports.text import print_report
from shop_sim.rota.command import rota
from shop_sim.settings import ShopSettings
from shop_sim.shop import Shop

if TYPE_CHECKING:
    from shop_sim.view import ShopScene


@click.group("shop-sim", cls=Group, invoke_without_command=True, commands=[experiment, rota])
@shop_options
@click.option("--report", metavar="FILE.html", help="Write a page of charts about the run.")
@click.option("--customers", metavar="FILE.csv", help="Write a row for each customer.")
@click.option("--hours", metavar="FILE.csv", help="Write a row for each hour.")
@demo_options
@save_options()
def main(
    options: DemoOptions,
    chosen: ShopOptions,
    report: str | None,
    customers: str | None,
    hours: str | None,
) -> None:
    """A day in a shop whose employees and customers all plan for themselves."""
    if _has_subcommand():
        return
    outputs = {day_report: report, customer_rows: customers, hour_rows: hours}
    allowed = ("report", "customers", "hours")
    settings = options.replayed("shop", "settings", ShopSettings, allowing=allowed)
    if settings is None:
        settings = chosen.load(options.loaded("shop", "settings", ShopSettings))
    elif any(outputs.values()):  # they record one run from its start, so it must not be rewound
        options = attrs.evolve(options, headless=True)
    options.check_outputs(*outputs.values(), inputs=() if options.replay else chosen.files())

    @contextmanager
    def recorders(shop: Shop) -> Iterator[None]:
        with ExitStack() as stack:
            for recorder, path in outputs.items():
                if path is not None:
                    stack.enter_context(recorder(shop, path))
            yield

    run_demo(
        options,
        lambda stream: Shop(
            settings,
            seed=options.seed,
            planner=options.make_planner(),
            trace_stream=stream,
            plugins=options.plugins,
        ),
        seconds=settings.closing_time,
        meddle=meddle,
        scene=_scene,
        status=lambda shop: f"{shop.ledger.served} served, {len(shop.customers)} inside",
        report=(lambda shop: print_json(shop.report())) if options.json else _print_text,
        watching=recorders,
    )


def _print_text(shop: Shop) -> None:
    print_report(shop.report(), is_managed=shop.manager.is_on)


def _has_subcommand() -> bool:
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        return False
    for name in context.params:
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"options go after {context.invoked_subcommand!r}, not before.")
    return True


def _scene(shop: Shop, earlier: ShopScene | None) -> ShopScene:
    from shop_sim.view import ShopScene  # a headless run needs no drawing code

    return ShopScene(shop, earlier)
