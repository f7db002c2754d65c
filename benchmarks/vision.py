"""Compare vision with tcod's shadowcasting: `python -m benchmarks.vision FOLDER`.

Agreement is the cells that both see over the cells that either sees, all the way round.
tcod has no cone, and is timed on a window cut to the radius, its quickest use on a large map.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from time import process_time

import click
import numpy as np
from numpy.typing import NDArray
from tcod.constants import FOV_SHADOW, FOV_SYMMETRIC_SHADOWCAST
from tcod.map import compute_fov

from goap.cli import Command, WholeNumber
from goap.errors import InputError
from goap.grid import Cell, Grid, visible_cells

EYES, ROUNDS = 200, 3
COLUMNS = (
    "Map",
    "Agreement, `FOV_SHADOW`",
    "Cells only we see",
    "Agreement, symmetric",
    "360°, µs",
    "136°, µs",
    "tcod, µs",
    "360° over tcod",
)

Mask = NDArray[np.bool_]


def tcod_view(clear: Mask, eye: Cell, radius: int, algorithm: int) -> tuple[Mask, Cell]:
    """What tcod sees in a window round the eye, and that window's top left cell."""
    x, y = eye
    left, top = max(x - radius, 0), max(y - radius, 0)
    window = clear[top : y + radius + 1, left : x + radius + 1]
    # With no radius of its own, since tcod's algorithms differ over the cells on the rim.
    return compute_fov(window, (y - top, x - left), algorithm=algorithm), (left, top)


def tcod_cells(clear: Mask, eye: Cell, radius: int, algorithm: int) -> set[Cell]:
    view, (left, top) = tcod_view(clear, eye, radius, algorithm)
    cells = [(left + x, top + y) for y, x in np.argwhere(view).tolist()]
    return {(x, y) for x, y in cells if (x - eye[0]) ** 2 + (y - eye[1]) ** 2 <= radius**2}


def agreement(ours: list[set[Cell]], theirs: list[set[Cell]]) -> float:
    pairs = list(zip(ours, theirs, strict=True))
    return sum(len(a & b) for a, b in pairs) / sum(len(a | b) for a, b in pairs)


def microseconds(calls: list[Callable[[], object]]) -> float:
    times = []
    for _ in range(ROUNDS):
        started = process_time()
        for call in calls:
            call()
        times.append(process_time() - started)
    return min(times) / len(calls) * 1e6


def measure(file: Path, radius: int) -> list[str]:
    grid, rng = Grid.load(file), Random(1)
    clear = np.array(
        [[not grid.is_blocked(x, y) for x in range(grid.width)] for y in range(grid.height)]
    )
    if not clear.any():
        raise InputError("the map has no open cell to look from", file=file)
    eyes = [(x, y) for y, x in rng.choices(np.argwhere(clear).tolist(), k=EYES)]

    ours = [visible_cells(grid, eye, radius, cone=360) for eye in eyes]
    shadow = [tcod_cells(clear, eye, radius, FOV_SHADOW) for eye in eyes]
    symmetric = [tcod_cells(clear, eye, radius, FOV_SYMMETRIC_SHADOWCAST) for eye in eyes]
    only_ours = sum(len(a - b) for a, b in zip(ours, shadow, strict=True)) / sum(map(len, ours))

    look = partial(visible_cells, grid, radius=radius)
    all_round = microseconds([partial(look, eye, cone=360) for eye in eyes])
    cone = microseconds([partial(look, eye, facing=rng.uniform(0, 360)) for eye in eyes])
    peer = microseconds([partial(tcod_view, clear, eye, radius, FOV_SHADOW) for eye in eyes])
    return [
        file.stem,
        f"{agreement(ours, shadow):.1%}",
        f"{only_ours:.2%}",
        f"{agreement(ours, symmetric):.1%}",
        *[f"{time:.0f}" for time in (all_round, cone, peer)],
        f"{all_round / peer:.1f}×" if peer else "too quick to time",
    ]


@click.command(cls=Command, help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--radius", type=WholeNumber(1), default=10, show_default=True)
def main(folder: Path, radius: int) -> None:
    files = sorted(folder.glob("*.map"))
    if not files:
        raise InputError("the folder has no .map files", file=folder)
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for file in files:
        print(f"| {' | '.join(measure(file, radius))} |", flush=True)


if __name__ == "__main__":
    main()
