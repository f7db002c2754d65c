"""`goap graph`: write or draw a problem's action graph or search graph."""

import click

from goap.cli.command import Command
from goap.cli.numbers import WholeNumber
from goap.cli.options import check_outputs
from goap.cli.planners import DEFAULT_PLANNER, make_planner
from goap.cli.problems import load, problem_arguments
from goap.cli.terminal import note
from goap.model import NoPlan


@click.command(cls=Command)
@problem_arguments
@click.option("--search", is_flag=True, help="Show the states searched, in place of the actions.")
@click.option(
    "--states",
    type=WholeNumber(1),
    metavar="N",
    help="Show N states besides the plan's (40 by default). Implies --search.",
)
@click.option(
    "--format",
    type=click.Choice(["dot", "mermaid"], case_sensitive=False),
    help="The language to write: dot by default.",
)
@click.option("-o", "--output", metavar="OUT", help="Write to a .dot, .mmd, .png or .svg file.")
def graph(
    file: str,
    task: str | None,
    search: bool,
    states: int | None,
    format: str | None,
    output: str | None,
) -> None:
    """Write or draw the actions of FILE, or a PDDL domain and TASK, with the plan marked."""
    from goap.analysis.drawing import format_of, save_graph, to_dot, to_mermaid  # slow to import
    from goap.analysis.drawing.text import mermaid_warning
    from goap.analysis.graphs import MAX_STATES, action_graph, search_graph

    if output is not None:
        check_outputs(output, inputs=filter(None, [file, task]))
        format = format_of(output, format)
    problem = load(file, task)
    result = make_planner(DEFAULT_PLANNER).plan(problem)
    plan = None if isinstance(result, NoPlan) else result
    if search or states:
        drawn = search_graph(problem, plan, max_nodes=states or MAX_STATES)
    else:
        drawn = action_graph(problem, plan)
    if output is None:
        # As bytes, since both languages are UTF-8 whatever the terminal is.
        click.echo((to_mermaid if format == "mermaid" else to_dot)(drawn).encode(), nl=False)
    else:
        save_graph(drawn, output, format=format)
    if format == "mermaid" and (warning := mermaid_warning(drawn)):
        note(f"{warning} DOT has no such limit.")
    if isinstance(result, NoPlan):
        note(f"No plan is marked ({result.reason}); goap explain says why.")
