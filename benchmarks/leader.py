"""A led team against an equal one with no leader: `python -m benchmarks.leader`.

Each seed draws a battlefield and a band of four, which fights its own double from the opposite
side. The seed's parity says which side has the leader, or in the control is counted.
"""

from __future__ import annotations

import math
from collections import Counter
from itertools import product
from random import Random
from typing import Literal

import attrs
import click

from goap import AStarPlanner, NeedsPlanner
from goap.grid import Cell
from survival_sim import Survival
from survival_sim.config.scenario import AgentSpec, Scenario
from survival_sim.simulation import MAX_NODES

TARGET = 0.65
BAND = 4
SECONDS = 90
WIDTH, HEIGHT = 26, 14
TEAMS = ("red", "blue")
PLANNERS = {"needs": NeedsPlanner, "astar": AStarPlanner}
_START_COLUMNS, _WALL_COLUMNS = range(2, 7), range(7, 11)
_ARMS: tuple[tuple[Literal["melee", "ranged"], ...], ...] = (
    ("ranged",),
    ("ranged",),
    ("melee", "ranged"),
    ("melee", "ranged"),
    ("melee",),
)
_Z = 1.96


def war(seed: int, *, led: bool) -> Scenario:
    random = Random(seed)
    ground = _battlefield(random)
    cells = [cell for cell in product(_START_COLUMNS, range(HEIGHT)) if cell not in ground]
    west = [
        AgentSpec(
            name=f"red {number}",
            team="red",
            position=cell,
            facing=random.uniform(-20, 20),
            sight=16,
            weapons=random.choice(_ARMS),
            aim=random.uniform(0.6, 0.85),
            strength=random.uniform(0.8, 1.3),
            bravery=random.uniform(0.3, 0.9),
        )
        for number, cell in enumerate(random.sample(cells, BAND))
    ]
    east = [
        attrs.evolve(
            spec,
            name=f"blue {number}",
            team="blue",
            position=_opposite(spec.position),
            facing=spec.facing + 180,
        )
        for number, spec in enumerate(west)
    ]
    ours = (west, east)[seed % 2]
    ours[0] = attrs.evolve(ours[0], leader=led)
    rows = ("".join(ground.get((x, y), ".") for x in range(WIDTH)) for y in range(HEIGHT))
    return Scenario(map="\n".join(rows), agents=(*west, *east), seconds=SECONDS)


def _battlefield(random: Random) -> dict[Cell, str]:
    """Two low walls and two trees for each side."""
    ground = {}
    for mark in "ooTT":
        x, y = random.choice(_WALL_COLUMNS), random.randrange(1, HEIGHT - 2)
        for cell in [(x, y), (x, y + 1)] if mark == "o" else [(x, y)]:
            ground[cell] = ground[_opposite(cell)] = mark
    return ground


def _opposite(cell: Cell) -> Cell:
    return WIDTH - 1 - cell[0], HEIGHT - 1 - cell[1]


def outcome(seed: int, *, led: bool, planner: str = "needs") -> str:
    """For the seed's side: "won", "lost", or "drawn" if neither is beaten in time."""
    sim = Survival(war(seed, led=led), seed=seed, planner=PLANNERS[planner](max_nodes=MAX_NODES))
    for _ in range(SECONDS):
        sim.world.update(1)
        alive = Counter(survivor.team for survivor in sim.survivors if survivor.alive)
        ours, theirs = alive[TEAMS[seed % 2]], alive[TEAMS[1 - seed % 2]]
        if _is_beaten(theirs, by=ours) or _is_beaten(ours, by=theirs):
            return "won" if ours > theirs else "lost"
    return "drawn"


def _is_beaten(alive: int, *, by: int) -> bool:
    """All are dead, or they are two fewer than the enemy."""
    return by > 0 and (alive == 0 or alive <= by - 2)


def wilson_interval(wins: int, wars: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    middle = wins + _Z**2 / 2
    reach = _Z * math.sqrt(wins * (wars - wins) / wars + _Z**2 / 4)
    return (middle - reach) / (wars + _Z**2), (middle + reach) / (wars + _Z**2)


@click.command()
@click.option("--seeds", type=click.IntRange(1), default=100, help="How many wars of each kind.")
@click.option("--first-seed", type=click.IntRange(0), default=0, help="Tune from 1000 on.")
@click.option("--planner", type=click.Choice(list(PLANNERS)), default="needs")
@click.option("--control/--no-control", default=True, help="Also fight with no leader at all.")
def main(seeds: int, first_seed: int, planner: str, control: bool) -> None:
    print("| Against an unled team | Won | Drawn | Lost | Share won | 95% interval |")
    print("|---|---|---|---|---|---|")
    shares = {}
    for led in (True, False) if control else (True,):
        wars = range(first_seed, first_seed + seeds)
        tally = Counter(outcome(seed, led=led, planner=planner) for seed in wars)
        shares[led] = tally["won"] / seeds
        low, high = wilson_interval(tally["won"], seeds)
        counts = " | ".join(str(tally[result]) for result in ("won", "drawn", "lost"))
        row = f"{'Led' if led else 'Unled'} | {counts} | {shares[led]:.0%}"
        print(f"| {row} | {low:.0%} to {high:.0%} |", flush=True)
    if shares[True] < TARGET:
        raise click.ClickException(f"the led team won less than {TARGET:.0%} of its wars")


if __name__ == "__main__":
    main()
