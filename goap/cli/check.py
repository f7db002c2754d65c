"""`goap check`: look for mistakes in a problem file."""

import sys

import attrs
import click

from goap.cli.command import Command, Exit
from goap.cli.problems import is_pddl, problem_arguments
from goap.cli.terminal import print_json, printable


@click.command(cls=Command)
@problem_arguments
@click.option(
    "--outside",
    multiple=True,
    metavar="FACT",
    help="A fact, or a pattern, that something other than the actions changes. Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def check(file: str, task: str | None, outside: tuple[str, ...], as_json: bool) -> None:
    """Look for typos, useless actions and goals out of reach in FILE, or a PDDL domain and TASK."""
    from goap import analysis  # kept out of the other commands' start-up
    from goap.analysis.pddl_checks import check_pddl
    from goap.files.pddl import load_translation

    if is_pddl(file, task):
        report = check_pddl(load_translation(file, task or ""), outside=outside)
    else:
        report = analysis.check(file, outside=outside)
    if as_json:
        print_json({"ok": report.ok, "findings": [attrs.asdict(f) for f in report.findings]})
    else:
        for line in report.lines:
            print(printable(line))
    if not report:
        sys.exit(Exit.FAILED)
