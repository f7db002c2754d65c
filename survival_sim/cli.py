"""The `survival-sim` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, TextIO

import attrs
import click
from click.core import ParameterSource

from goap import InputError
from goap.cli import (
    Command,
    DemoOptions,
    FiniteFloat,
    WholeNumber,
    demo_options,
    print_json,
    run_demo,
    save_options,
)
from survival_sim.config.kinds import MAX_SECONDS
from survival_sim.config.scenario import (
    DEFAULT_SCENARIO,
    MAX_CREATURES,
    Scenario,
    read_scenario,
    scenario_names,
)
from survival_sim.crowd import with_agents
from survival_sim.meddling import meddle
from survival_sim.report_text import print_report
from survival_sim.simulation import MAX_NODES, Survival

if TYPE_CHECKING:
    from survival_sim.view import SurvivalScene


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
@click.option(
    "--agents",
    type=WholeNumber(1, MAX_CREATURES),
    metavar="N",
    help="How many survivors there are. The world grows to hold a crowd.",
)
@demo_options
@save_options(may_differ=["scenario.seconds"])
def main(
    options: DemoOptions, name_or_file: str, seconds: float | None, agents: int | None
) -> None:
    """Agents who must eat, drink, sleep and stay alive, knowing only what they have seen."""
    scenario = options.replayed("survival", "scenario", Scenario)
    source = click.get_current_context().get_parameter_source("name_or_file")
    scenario = scenario or options.loaded("survival", "scenario", Scenario)
    recording = options.replay or (options.saving and options.saving.start)
    origin = recording.path if recording else None
    if scenario is None or source is ParameterSource.COMMANDLINE:
        scenario, files = read_scenario(name_or_file, for_plugins=bool(options.plugins))
        options.check_outputs(inputs=files)
        origin = str(files[0])
    if seconds is not None:
        scenario = attrs.evolve(scenario, seconds=seconds)
    if agents is not None:
        scenario = with_agents(scenario, agents)

    def build(stream: TextIO | None) -> Survival:
        planner = options.make_planner(max_nodes=MAX_NODES)
        try:
            return Survival(
                scenario,
                seed=options.seed,
                planner=planner,
                trace_stream=stream,
                plugins=options.plugins,
            )
        except InputError as error:
            if error.file != scenario.name:  # a scenario knows its name, but not its file
                raise
            raise InputError(error.cause, file=origin, place=error.place) from None

    run_demo(
        options,
        build,
        seconds=scenario.seconds,
        meddle=meddle,
        scene=_scene,
        status=lambda sim: f"{sum(survivor.alive for survivor in sim.survivors)} alive",
        report=lambda sim: (print_json if options.json else print_report)(sim.report()),
    )


def _scene(sim: Survival, earlier: SurvivalScene | None) -> SurvivalScene:
    from survival_sim.view import SurvivalScene  # a headless run needs no drawing code

    return SurvivalScene(sim, earlier)
