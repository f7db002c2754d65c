"""The sample's guards, in Godot and in real time: `python -m benchmarks.serve`.

They patrol, and then all hear one alarm. It needs Linux and Godot 4, on the PATH or in GODOT.
"""

import json
import sys
import tempfile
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
            self._totals["runtime"] += process_time() - began
            self._totals["replies"] += 1

        def counted_take() -> list[Json]:
            orders = take()
            self._totals["orders"] += len(orders)
            return orders

        game.advance, game.orders.take = timed_advance, counted_take
        return loaded

    def _times(self, params: Json) -> Json:
        return self._totals | {"server": process_time()}


def measure(project: Project, agents: int, seconds: int, **options: int) -> list[Json]:
    """What each phase added to the totals."""
    server = [sys.executable, "-c", "import benchmarks.serve as b; b.TimedServer().serve()"]
    settings = {"agents": agents, "seconds": seconds, "server": server, "options": options}
    (project.folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    output = project.run("--script", "serve.gd", timeout=120 + 10 * seconds)
    phases = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    if "ERROR" in output or not phases:
        raise RuntimeError(output)
    return phases


def row(phase: Json) -> str:
    ms = 1000 / phase["frames"]
    runtime, protocol = ms * phase["runtime"], ms * (phase["server"] - phase["runtime"])
    cells = [
        phase["name"],
        *(f"{phase[key] / phase['wall']:.1f}" for key in ("frames", "replies", "orders")),
        f"{phase['longest_wait'] * 1000:.0f}",
        f"{runtime:.2f}",
        f"{protocol:.2f}",
        f"{ms * phase['godot']:.2f}",
        f"{phase['add_on_median'] * 1000:.2f}",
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
        phases = measure(project, agents, seconds, nodes_per_tick=nodes_per_tick)
    click.echo(
        "| Phase | Frames/s | Replies/s | Orders/s | Longest wait, ms | Runtime, ms | Protocol, ms"
        " | Godot, ms | Add-on, ms | Share of a core |"
    )
    click.echo("|---|" + "--:|" * 9)
    for phase in phases:
        click.echo(row(phase))


if __name__ == "__main__":
    main()
