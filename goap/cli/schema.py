"""`goap schema`: the JSON Schema of problem and domain files."""

import click

from goap.cli.command import Command
from goap.files import text_output


@click.command(cls=Command)
@click.option("-o", "--output", metavar="OUT", help="Write to this file.")
def schema(output: str | None) -> None:
    """Print the JSON Schema of problem and domain files, for an editor."""
    from importlib.resources import files  # kept out of the other commands' start-up

    text = files("goap.files").joinpath("schema.json").read_text(encoding="utf-8")
    if output is None:
        print(text, end="")
    else:
        with text_output(output) as file:
            file.write(text)
