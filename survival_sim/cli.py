"""The `survival-sim` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs
import click

from goap.cli import (
    Command,
    DemoOptions,
    FiniteFloat,
    demo_options,
    print_json,
    run_demo,
    trace_stream,
)
from survival_sim.report_text import print_report
from survival_sim.scenario import DEFAULT_SCENARIO, MAX_SECONDS, load_scenario, scenario_names
from survival_sim.simulation import MAX_NODES, Survival

if TYPE_CHECKING:
    from goap.view import Scene


@click.command("survival-sim", cls=Command, context_settings={"default_map": {"planner": "needs"}})
@click.option(
    "--scenario",
    "name_or_file",
    default=DEFAULT_SCENARIO,
    show_default=True,
    metavar="NAME|FILE",
    help=f"One of {', '.join(scenario_names())}; or a file of your own, in TOML or JSON.",
)
@click.option(
    "--seconds",
    type=FiniteFloat(0, MAX_SECONDS),
    metavar="S",
    help="How long to simulate. By default, as long as the scenario says.",
)
@demo_options
def main(options: DemoOptions, name_or_file: str, seconds: float | None) -> None:
    """Agents who must eat, drink, sleep and stay alive, knowing only what they have seen."""
    scenario = load_scenario(name_or_file)
    if seconds is not None:
        scenario = attrs.evolve(scenario, seconds=seconds)
    with trace_stream(options) as stream:
        planner = options.make_planner(max_nodes=MAX_NODES)
        sim = Survival(
            scenario,
            seed=options.seed,
            planner=planner,
            trace_stream=stream,
            plugins=options.plugins,
        )
        run_demo(
            options,
            sim,
            seconds=scenario.seconds,
            make_scene=lambda: _scene(sim),
            status=lambda: f"{sum(survivor.alive for survivor in sim.survivors)} alive",
        )
    (print_json if options.json else print_report)(sim.report())


def _scene(sim: Survival) -> Scene:
    from survival_sim.view import SurvivalScene  # a headless run needs no drawing code

    return SurvivalScene(sim)
