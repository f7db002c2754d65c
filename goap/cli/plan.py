"""`goap plan`: solve a problem file."""

import sys

import click

from goap.cli.command import Command, Exit
from goap.cli.numbers import FiniteFloat, WholeNumber
from goap.cli.planners import make_planner, planner_option
from goap.cli.problems import is_pddl, load, problem_arguments
from goap.cli.terminal import print_json, printable
from goap.model import NoPlan, Plan, Problem
from goap.pddl.plans import competition_lines
from goap.serve.plans import explanation_of, result_as_json


@click.command(cls=Command)
@problem_arguments
@planner_option
@click.option(
    "--max-nodes", type=WholeNumber(1), metavar="N", help="Stop a search after expanding N nodes."
)
@click.option(
    "--timeout", type=FiniteFloat(0, min_open=True), metavar="S", help="Stop after S seconds."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--ipc", is_flag=True, help="Print a PDDL plan in the competitions' format.")
def plan(
    file: str,
    task: str | None,
    planner: str,
    max_nodes: int | None,
    timeout: float | None,
    as_json: bool,
    ipc: bool,
) -> None:
    """Find the cheapest plan for a TOML or JSON problem FILE, or a PDDL domain and TASK."""
    if ipc and (as_json or not is_pddl(file, task)):
        raise click.UsageError("--ipc is for DOMAIN.pddl TASK.pddl, without --json")
    problem = load(file, task)
    result = make_planner(planner, max_nodes=max_nodes, timeout=timeout).plan(problem)
    if as_json:
        print_json(result_as_json(problem, result))
    else:
        for line in (_as_ipc if ipc else _as_lines)(problem, result):
            print(printable(line))
    if not result:
        sys.exit(Exit.FAILED)


def _as_ipc(problem: Problem, result: Plan | NoPlan) -> list[str]:
    if isinstance(result, NoPlan):
        return [f"; {line}" for line in _as_lines(problem, result)]
    return competition_lines(result)


def _as_lines(problem: Problem, result: Plan | NoPlan) -> list[str]:
    several_goals = len(problem.goals) > 1
    lines = [
        f"No plan for {failure.goal.name} ({failure.reason})."
        for failure in result.failures
        if several_goals and failure.goal is not None
    ]
    if isinstance(result, NoPlan):
        lines += ["No plan.", *explanation_of(problem, result)]
    elif result.goal is None:
        return [f"Nothing to do: {'every' if several_goals else 'the'} goal is already met."]
    else:
        title = f"Plan for {result.goal.name}" if several_goals else "Plan"
        lines.append(f"{title}: {_count(len(result.steps), 'step')}, cost {result.cost:.12g}")
        lines += _step_lines(result)
    return [*lines, f"Expanded {_count(result.expanded, 'node')} in {result.seconds:.3f} s."]


def _step_lines(found: Plan) -> list[str]:
    names = [printable(step) for step in found.steps]
    width = max(map(len, names))
    return [
        f"{number:4}. {name:{width}}  {step.cost:.12g}"
        for number, (name, step) in enumerate(zip(names, found.steps, strict=True), start=1)
    ]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
