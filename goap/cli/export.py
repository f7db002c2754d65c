"""`goap export`: write a problem for other planners."""

from pathlib import Path

import click

from goap import files
from goap.cli.command import Command
from goap.cli.terminal import note
from goap.errors import InputError, ModelError


@click.command(cls=Command)
@click.argument("file")
@click.option(
    "--pddl",
    "folder",
    metavar="FOLDER",
    required=True,
    help="Write domain.pddl and task.pddl here.",
)
def export(file: str, folder: str) -> None:
    """Write the problem in FILE as PDDL, with the same cheapest cost."""
    if not folder:
        raise click.UsageError("--pddl needs the name of a folder")
    if Path(file).suffix.lower() == ".pddl":
        raise InputError("this is PDDL already; give a TOML or JSON problem", file=file)
    problem = files.load_problem(file)
    try:
        notes = files.save_pddl(problem, folder, name=Path(file).stem)
    except ModelError as error:
        raise InputError(str(error), file=file) from None
    for each in notes:
        note(each)
