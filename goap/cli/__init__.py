"""The `goap` command, and the options and manners that the demos share with it."""

from goap.cli.command import Command, Group
from goap.cli.demo import run_demo
from goap.cli.numbers import FiniteFloat, WholeNumber
from goap.cli.options import DemoOptions, check_outputs, demo_options
from goap.cli.planners import PLANNERS
from goap.cli.plugins import Plugin, loaded_plugins
from goap.cli.progress import Progress
from goap.cli.saving import save_options
from goap.cli.terminal import console, note, print_json, printable

__all__ = [
    "PLANNERS",
    "Command",
    "DemoOptions",
    "FiniteFloat",
    "Group",
    "Plugin",
    "Progress",
    "WholeNumber",
    "check_outputs",
    "console",
    "demo_options",
    "loaded_plugins",
    "note",
    "print_json",
    "printable",
    "run_demo",
    "save_options",
]
