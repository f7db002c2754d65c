"""The sample's guards, in Godot: `python -m benchmarks.serve`.

They patrol, and then all hear one alarm: in lockstep as fast as it goes, and again in real time.
It needs Linux and Godot 4, on the PATH or in GODOT.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import process_time

import click

from benchmarks.godot import MISSING, Project, find_godot
from goap.cli import PLANNERS, Command, WholeNumber
from goap.serve.rpc import Json
from goap.serve.session import Session
from goap.serve.transport import serve_streams

FRAME_MS = 1000 / 60


class TimedServer:
    """`goap serve`, with a method `times` that gives its running totals."""

    def __init__(self) -> None:
        self._session = Session(PLANNERS)
        self._slowest = 0.0
        self._totals = dict.fromkeys(("runtime", "replies", "orders"), 0.0)

    def serve(self) -> None:
        methods = self._session.methods | {"load": self._load, "times": self._times}
        serve_streams(sys.stdin.buffer, sys.stdout.buffer, methods)

    def _load(self, params: Json) -> object:
        loaded = self._session.methods["load"](params)
        game = self._session.game
        advance, take = game.advance, game.orders.take

        def timed_advance(seconds: float) -> None:
            began = process_time()
            advance(seconds)
            spent = process_time() - began
            self._slowest = max(self._slowest, spent)
            self._totals["runtime"] += spent
            self._totals["replies"] += 1

        def counted_take() -> list[Json]:
            orders = take()
            self._totals["orders"] += len(orders)
            return orders

        game.advance, game.orders.take = timed_advance, counted_take
        return loaded

    def _times(self, params: Json) -> Json:
        slowest, self._slowest = self._slowest, 0.0
        return {"totals": self._totals | {"server": process_time()}, "slowest": slowest}


def measure(
    project: Project, agents: int, seconds: int, *, lockstep: bool, **options: int
) -> list[Json]:
    """What each phase added to the totals."""
    server = [sys.executable, "-c", "import benchmarks.serve as b; b.TimedServer().serve()"]
    settings = {"agents": agents, "seconds": seconds, "server": server, "options": options}
    pace = ("--fixed-fps" if lockstep else "--max-fps", "60")
    (project.folder / "settings.json").write_text(
        json.dumps(settings | {"lockstep": lockstep}), encoding="utf-8"
    )
    output = project.run(*pace, "--script", "serve.gd", timeout=120 + 30 * seconds)
    phases = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    if "ERROR" in output or not phases:
        raise RuntimeError(output)
    return phases


def row(phase: Json) -> str:
    ms = 1000 / phase["frames"]
    runtime, protocol = ms * phase["runtime"], ms * (phase["server"] - phase["runtime"])
    cells = [
        phase["name"],
        *(f"{phase[key] / phase['wall']:.0f}" for key in ("frames", "replies")),
        f"{phase['orders'] / phase['frames']:.1f}",
        f"{runtime:.2f}",
        f"{phase['slowest'] * 1000:.0f}",
        f"{protocol:.2f}",
        f"{ms * phase['godot']:.2f}",
        f"{phase['add_on'] * 1000:.2f}",
        f"{(runtime + protocol + ms * phase['godot']) / FRAME_MS:.0%}",
    ]
    return f"| {' | '.join(cells)} |"


@click.command(cls=Command, help=__doc__)
@click.option("--agents", type=WholeNumber(1, 5000), default=200, show_default=True)
@click.option("--seconds", type=WholeNumber(1, 600), default=10, show_default=True)
@click.option("--nodes-per-tick", type=WholeNumber(1, 10**9), default=200, show_default=True)
def main(agents: int, seconds: int, nodes_per_tick: int) -> None:
    if (godot := find_godot()) is None:
        raise click.ClickException(f"this {MISSING}")
    with tempfile.TemporaryDirectory() as folder:
        project = Project(godot, Path(folder), Path(__file__).with_suffix(".gd"))
        run = partial(measure, project, agents, seconds, nodes_per_tick=nodes_per_tick)
        phases = run(lockstep=True) + run(lockstep=False)
    click.echo(
        "| Phase | Frames/s | Replies/s | Orders | Runtime, ms | Its slowest | Protocol, ms"
        " | Godot, ms | Add-on, ms | Share of a core |"
    )
    click.echo("|---|" + "--:|" * 9)
    for phase in phases:
        click.echo(row(phase))


if __name__ == "__main__":
    main()
