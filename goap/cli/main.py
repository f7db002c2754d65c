"""The `goap` command. Each subcommand has a module of its own."""

import click

from goap.cli.check import check
from goap.cli.command import Group
from goap.cli.explain import explain
from goap.cli.export import export
from goap.cli.graph import graph
from goap.cli.path import path
from goap.cli.plan import plan
from goap.cli.schema import schema
from goap.cli.serve import serve
from goap.cli.trace import trace
from goap.version import VERSION


@click.group(cls=Group, commands=[check, explain, export, graph, path, plan, schema, serve, trace])
@click.version_option(VERSION, prog_name="goap-toolkit", message="%(prog)s %(version)s")
def main() -> None:
    """Goal-oriented action planning.

    Exit code 0 is success, 1 is no plan, no path or a failed check, 2 is bad input, and 3 is
    running out of memory.
    """
