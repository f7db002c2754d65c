"""`goap explain`: why this plan, and why not another."""

import sys

import click

from goap.cli.command import Command, Exit
from goap.cli.numbers import WholeNumber
from goap.cli.planners import DEFAULT_PLANNER, make_planner
from goap.cli.problems import load, problem_arguments
from goap.cli.terminal import print_json, printable
from goap.errors import InputError
from goap.model import NoPlan


@click.command(cls=Command)
@problem_arguments
@click.option("--why-not", metavar="ACTION", help="Also give the best plan that uses ACTION.")
@click.option(
    "--alternatives",
    "count",
    type=WholeNumber(0),
    default=3,
    show_default=True,
    metavar="N",
    help="List the N next cheapest plans.",
)
@click.option(
    "--max-nodes", type=WholeNumber(1), metavar="N", help="Allow N nodes for each question."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def explain(
    file: str,
    task: str | None,
    why_not: str | None,
    count: int,
    max_nodes: int | None,
    as_json: bool,
) -> None:
    """Explain the plan for FILE, or a PDDL domain and TASK, step by step, or why there is none."""
    from goap import analysis  # slow to import
    from goap.analysis.alternatives import MAX_NODES
    from goap.analysis.why_not import actions_named

    problem = load(file, task)
    if why_not is not None:
        try:
            actions_named(problem, why_not)
        except InputError as error:
            raise InputError(error.cause, file=file, place="--why-not") from None
    result = make_planner(DEFAULT_PLANNER, max_nodes=max_nodes).plan(problem)
    data: dict[str, object]
    if isinstance(result, NoPlan):
        explanation = analysis.explain(problem, result)
        data = {"found": False, "reason": result.reason, "explanation": str(explanation)}
        lines = [f"No plan. {explanation.lines[0]}", *explanation.lines[1:]]
    else:
        budget = max_nodes or MAX_NODES
        report = analysis.explain_plan(
            problem, result, why_not=why_not, count=count, max_nodes=budget
        )
        data, lines = report.as_dict(), report.lines()
    if as_json:
        print_json(data)
    else:
        print("\n".join(map(printable, lines)))
    if not result:
        sys.exit(Exit.FAILED)
