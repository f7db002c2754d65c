"""`goap path`: print or draw a path on a map."""

import re
import sys

import click

from goap.cli.command import Command, Exit
from goap.cli.options import check_outputs
from goap.cli.terminal import print_json
from goap.errors import InputError
from goap.files import atomic_output
from goap.grid import ALGORITHMS, Grid, Path, find_path
from goap.grid.geometry import Corner
from goap.grid.pathfinders import DEFAULT_ALGORITHM


def _as_corner(_context: click.Context, _argument: click.Parameter, text: str) -> Corner:
    match = re.fullmatch(r"\(?\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*\)?", text.strip())
    if match is None:
        raise click.BadParameter(f"{text!r} is not two whole numbers, as in 3,12.")
    return int(match[1]), int(match[2])


# Unknown options pass as arguments, so that -1,3 is reported as a corner off the map.
@click.command(cls=Command, context_settings={"ignore_unknown_options": True})
@click.argument("map_file", metavar="MAP")
@click.argument("start", callback=_as_corner)
@click.argument("goal", callback=_as_corner)
@click.option(
    "--algorithm",
    type=click.Choice(ALGORITHMS, case_sensitive=False),
    default=DEFAULT_ALGORITHM,
    show_default=True,
    help="The search to use.",
)
@click.option(
    "--moves",
    type=click.Choice([4, 8]),
    default=8,
    show_default=True,
    help="With 4, step only along the axes.",
)
@click.option("--passable", metavar="MARKS", default="", help="Marks that are also walkable.")
@click.option(
    "--blocking",
    metavar="LAYER",
    multiple=True,
    help="A layer of a Tiled map that holds walls. May be repeated.",
)
@click.option("--no-smooth", is_flag=True, help="Leave the path as the search found it.")
@click.option("--png", metavar="FILE", help="Draw the map and the path to FILE.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def path(
    map_file: str,
    start: Corner,
    goal: Corner,
    algorithm: str,
    moves: int,
    passable: str,
    blocking: tuple[str, ...],
    no_smooth: bool,
    png: str | None,
    as_json: bool,
) -> None:
    """Find a path on MAP between the cell corners START and GOAL, each given as X,Y."""
    check_outputs(png, inputs=[map_file])
    grid = Grid.load(map_file, passable=passable, blocking=blocking or None)
    try:
        found = find_path(grid, start, goal, algorithm=algorithm, smooth=not no_smooth, moves=moves)
    except InputError as error:
        raise InputError(error.cause, file=map_file, place=error.place) from None
    if png is not None:
        _save_picture(png, grid, start, goal, found)
    if found is None:
        if as_json:
            print_json({"found": False})
        else:
            print(f"No path: {start} and {goal} are cut off from each other.")
        sys.exit(Exit.FAILED)
    turns = max(0, len(found.points) - 2)
    if as_json:
        print_json({"found": True, "length": found.length, "turns": turns, "points": found.points})
    else:
        print(f"Path: length {found.length:.3f}, {turns} turn{'' if turns == 1 else 's'}")
        print(" ".join(f"{x},{y}" for x, y in found.points))


def _save_picture(file: str, grid: Grid, start: Corner, goal: Corner, found: Path | None) -> None:
    from goap.cli.path_picture import draw_path  # Pillow is slow to import

    with atomic_output(file) as draft:
        draw_path(grid, start, goal, () if found is None else found.points).save(draft, "PNG")
