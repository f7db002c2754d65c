"""Block A* with each size of block: `python -m benchmarks.block_sizes FOLDER`.

The folder and the method are those of `benchmarks.paths`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean

import click

from benchmarks.paths import WARM_UP, read_queries, timed
from goap.grid import Grid, find_path
from goap.grid.geometry import Corner, length_of

SIZES = (4, 4), (6, 6), (8, 8), (10, 10), (12, 12), (16, 12), (16, 16)


def search(grid: Grid, block: tuple[int, int], start: Corner, goal: Corner) -> Sequence[Corner]:
    path = find_path(grid, start, goal, block=block)
    return path.points if path else ()


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    print("block    first ms  warm ms  length on the worst map")
    for block in SIZES:
        first, warm, lengths = [], [], []
        for file in sorted(folder.glob("*.map")):
            queries = read_queries(file.with_suffix(".csv"), Grid.load(file))
            on_this_map = partial(search, Grid.load(file), block)
            times, paths = zip(*(timed(on_this_map, query) for query in queries), strict=True)
            first.append(times[0])
            warm += times[WARM_UP:]
            pairs = zip(paths, queries, strict=True)
            lengths.append(fmean(length_of(path) / query.shortest for path, query in pairs))
        print(
            f"{block[0]:2} × {block[1]:<2} {geometric_mean(first) * 1000:9.2f}"
            f"{geometric_mean(warm) * 1000:9.2f}{max(lengths):9.4f}"
        )


if __name__ == "__main__":
    main()
