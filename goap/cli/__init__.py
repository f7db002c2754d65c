"""The `goap` command, and the options and manners that the demos share with it."""

from goap.cli.command import Command, Group
from goap.cli.demo import run_demo
from goap.cli.numbers import FiniteFloat, WholeNumber
from goap.cli.options import DEFAULT_SEED, DemoOptions, checked_output, demo_options
from goap.cli.planners import DEFAULT_PLANNER, PLANNERS, make_planner, planner_option
from goap.cli.plugins import Plugin
from goap.cli.progress import Progress
from goap.cli.terminal import console, note, print_json, printable

__all__ = [
    "DEFAULT_PLANNER",
    "DEFAULT_SEED",
    "PLANNERS",
    "Command",
    "DemoOptions",
    "FiniteFloat",
    "Group",
    "Plugin",
    "Progress",
    "WholeNumber",
    "checked_output",
    "console",
    "demo_options",
    "make_planner",
    "note",
    "planner_option",
    "print_json",
    "printable",
    "run_demo",
]
