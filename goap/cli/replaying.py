"""What is taken from the header of a trace or a save. It is data, and never loads code."""

from collections.abc import Collection, Sequence
from typing import TypeVar

import click
from click.core import ParameterSource

from goap.cli.planners import PLANNERS
from goap.cli.terminal import note
from goap.errors import InputError
from goap.files import structure
from goap.files.saves import SaveFile
from goap.files.trace import TraceFile
from goap.version import VERSION

T = TypeVar("T")

_GO_WITH_A_REPLAY = ("replay", "headless", "json", "screenshot", "record", "plugin_files", "load")
_LONGEST_NAME = 60


def recorded_planner(trace: TraceFile | SaveFile) -> str:
    """The name by which `--planner` knows the planner that made the trace."""
    recorded = trace.header.get("planner")
    for name, planner in PLANNERS.items():
        if planner.__name__ == recorded:
            return name
    cause = f"the run needs a planner that this command has not, {_brief(recorded)}"
    raise InputError(cause, file=trace.path, place="planner")


def require_demo(trace: TraceFile | SaveFile, demo: str) -> None:
    if (other := trace.header.get("demo")) != demo:
        maker = "a program of its own" if other is None else f"the {_brief(other)} demo"
        noun, place = ("save", "demo") if isinstance(trace, SaveFile) else ("trace", None)
        cause = f"this {noun} is of {maker}, not of the {demo!r} demo"
        raise InputError(cause, file=trace.path, place=place)


def recorded_settings(trace: TraceFile | SaveFile, demo: str, key: str, cls: type[T]) -> T:
    require_demo(trace, demo)
    try:
        return structure(trace.header.get(key), cls)
    except InputError as error:
        place = ".".join(filter(None, (key, error.place)))
        raise InputError(error.cause, file=trace.path, place=place) from None


def refuse_other_settings(allowed: Collection[str]) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if is_given and option.name not in (*_GO_WITH_A_REPLAY, *allowed):
            cause = "which runs as the trace's header says"
            raise click.UsageError(f"{option.opts[0]} does not go with --replay, {cause}.")


def note_differences(trace: TraceFile, plugins: Sequence[str]) -> None:
    """Say beforehand what is likely to make the run depart from the trace."""
    if trace.cut_at is not None:
        note(f"The trace is cut off in line {trace.cut_at}, so it plays to {trace.duration:g} s.")
    if (version := trace.header.get("version")) != VERSION:
        note(f"The trace is from version {_brief(version)}, and this is {VERSION}.")
    if (recorded := trace.header.get("plugins", [])) != list(plugins):
        made = f"the plugins {_brief(recorded)}" if recorded else "no plugin"
        note(f"The trace was made with {made}. A replay loads only those given with --plugin.")


def _brief(value: object) -> str:
    return repr(value)[:_LONGEST_NAME]
