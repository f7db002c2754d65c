"""How everyone fared, for a person to read."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from rich.table import Table

from goap.cli import console, printable

_LEVELS = {"health": "Health", "hunger": "Hunger", "thirst": "Thirst", "tiredness": "Tired"}
_NEEDS_ABREAST = 5  # as many as fit 80 columns


def print_report(report: Mapping[str, Any]) -> None:
    agents = report["agents"]
    alive = sum(agent["alive"] for agent in agents)
    screen = console()
    screen.print(
        f"{printable(report['scenario'])}: {alive} of {len(agents)} alive after "
        f"{_clock(report['seconds'])} (seed {report['seed']})\n"
    )
    screen.print(_table(agents))
    for first in range(0, len(own := report["needs"]), _NEEDS_ABREAST):
        screen.print("", _own_needs(agents, own[first : first + _NEEDS_ABREAST]))
    dead = sorted((agent for agent in agents if not agent["alive"]), key=lambda a: a["died_at"])
    if dead:
        screen.print()
    for agent in dead:
        death = f"{agent['name']} died at {_clock(agent['died_at'])}: {agent['cause_of_death']}"
        screen.print(printable(death))
    actions: Counter[str] = Counter()
    for agent in agents:
        actions.update(agent["actions"])
    counts = ", ".join(f"{name} {count:,}" for name, count in actions.most_common())
    screen.print(f"\nPlans: {report['plans']:,}\nActions: {printable(counts) or 'none'}")
    if objects := ", ".join(f"{tag} {count:,}" for tag, count in report["objects"].items()):
        screen.print(f"Added objects: {printable(objects)}")


def _table(agents: list[Mapping[str, Any]]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Name", overflow="fold")
    table.add_column("Team", overflow="fold")
    for title in (*_LEVELS.values(), "Meals", "Drinks"):
        table.add_column(title, justify="right", no_wrap=True)
    for agent in agents:
        taken = Counter(entry["kind"] for entry in agent["consumed"])
        levels = [f"{agent[level]:.0f}" for level in _LEVELS]
        if not agent["alive"]:
            levels[0] = "dead"
        who = map(printable, (agent["name"], agent["team"]))
        table.add_row(*who, *levels, f"{taken['food']:,}", f"{taken['drink']:,}")
    return table


def _own_needs(agents: list[Mapping[str, Any]], needs: list[str]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Name", overflow="fold")
    for title in (need.replace("_", " ").capitalize() for need in needs):
        table.add_column(printable(title), justify="right", overflow="fold")
    for agent in agents:
        table.add_row(printable(agent["name"]), *(f"{agent[need]:.0f}" for need in needs))
    return table


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"
