"""`goap trace`: read a run's trace, and point out what looks wrong in it."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from goap.cli.command import Command
from goap.cli.terminal import note, printable
from goap.errors import InputError, did_you_mean
from goap.files.trace import TraceFile

_WIDEST_NAME = 24
_NOBODY = "*"


@click.command(cls=Command)
@click.argument("file")
@click.option("--agent", metavar="NAME", help="Only this agent, and what befell the whole world.")
@click.option("--findings", "findings_only", is_flag=True, help="Leave out the timeline.")
def trace(file: str, agent: str | None, findings_only: bool) -> None:
    """Print the timeline of a trace FILE, then any flitting, loops, failures and idleness."""
    from goap.analysis.symptoms import find_symptoms  # kept out of the other commands' start-up
    from goap.analysis.timeline import clock, describe

    source = TraceFile(file)
    names: dict[str, None] = {}
    symptoms = find_symptoms(_noting_names(source.events(), names))
    if agent is not None and agent not in names:
        cause = f"no agent in it is named {agent!r}{did_you_mean(agent, names) or _some_of(names)}"
        raise InputError(cause, file=file)
    if source.cut_at is not None:
        note(f"note: {file} is cut off in line {source.cut_at}, and is read up to there")
    if not findings_only:
        time_width = len(clock(source.duration))
        name_width = min(_WIDEST_NAME, max(map(len, [agent] if agent else names), default=1))
        for event in source.events():
            if agent is None or event["agent"] in (agent, None):
                name = _NOBODY if event["agent"] is None else event["agent"]
                _say(f"{clock(event['t']):>{time_width}}  {name:{name_width}}  {describe(event)}")
        print()
    symptoms = [symptom for symptom in symptoms if agent in (None, symptom.agent)]
    print("Findings:" if symptoms else "No flitting, repeated failures or long idleness.")
    for symptom in symptoms:
        _say(f"  {symptom}")


def _noting_names(
    events: Iterable[dict[str, Any]], names: dict[str, None]
) -> Iterator[dict[str, Any]]:
    for event in events:
        if event["agent"] is not None:
            names[event["agent"]] = None
        yield event


def _some_of(names: Iterable[str]) -> str:
    first = [repr(name[:40]) for name in list(names)[:3]]
    return f"; its agents include {', '.join(first)}" if first else ""


def _say(line: str) -> None:
    print(line if line.isprintable() else printable(line))  # `isprintable` is far quicker
