"""Variations on a scenario, and runs of them."""

import io
import json
from random import Random

import attrs

from goap import AStarPlanner, NeedsPlanner
from survival_sim.config.levels import NEEDS
from survival_sim.config.terrain import Terrain
from survival_sim.simulation import MAX_NODES, Survival

PLANNERS = {"needs": NeedsPlanner, "astar": AStarPlanner}


def run(scenario, planner, *, seed=0, seconds=None):
    """The finished simulation, and the events of its trace."""
    if seconds is not None:
        scenario = attrs.evolve(scenario, seconds=seconds)
    stream = io.StringIO()
    chosen = PLANNERS[planner](max_nodes=MAX_NODES)
    sim = Survival(scenario, seed=seed, planner=chosen, trace_stream=stream)
    sim.run()
    return sim, [json.loads(line) for line in stream.getvalue().splitlines()[1:]]


def with_subject(scenario, **changes):
    """The scenario with its first agent changed."""
    subject, *others = scenario.agents
    return attrs.evolve(scenario, agents=(attrs.evolve(subject, **changes), *others))


def without(scenario, *names):
    """The scenario without the objects of these names or kinds."""
    kept = [spec for spec in scenario.objects if spec.name not in names and spec.kind not in names]
    return attrs.evolve(scenario, objects=tuple(kept))


def mirrored(scenario, *, across=True, down=False):
    """Flipped left for right, top for bottom, or both."""
    rows = scenario.map.split()
    width, height = len(rows[0]), len(rows)
    rows = [row[::-1] if across else row for row in (rows[::-1] if down else rows)]

    def flip(spec):
        x, y = spec.position
        cell = (width - 1 - x if across else x, height - 1 - y if down else y)
        return attrs.evolve(spec, position=cell)

    def turn(agent):
        facing = 180 - agent.facing if across else agent.facing
        return attrs.evolve(flip(agent), facing=(-facing if down else facing) % 360)

    return attrs.evolve(
        scenario,
        map="\n".join(rows),
        objects=tuple(map(flip, scenario.objects)),
        agents=tuple(map(turn, scenario.agents)),
        predators=tuple(map(flip, scenario.predators)),
    )


def varied(scenario, seed, *, shift=1, rates=0.1, traits=0.1):
    """Everything moved by up to `shift` cells, and rates and traits scaled by up to these shares.

    Each four seeds in a row cover all four mirror images.
    """
    random, terrain = Random(seed), Terrain(scenario.map)
    steps = range(-shift, shift + 1)

    def moved(spec):
        x, y = spec.position
        cells = [(x + dx, y + dy) for dx in steps for dy in steps]
        open_cells = [cell for cell in cells if terrain.objection_to(cell) is None]
        return attrs.evolve(spec, position=random.choice(open_cells))

    def scaled(value, share):
        return value * random.uniform(1 - share, 1 + share)

    def altered(agent):
        usual = {need: getattr(agent.rates, need) for need in NEEDS}
        new_rates = {need: scaled(rate, rates) for need, rate in usual.items()}
        return attrs.evolve(
            moved(agent),
            rates=attrs.evolve(agent.rates, **new_rates),
            bravery=min(1, scaled(agent.bravery, traits)),
            aim=min(1, scaled(agent.aim, traits)),
            strength=scaled(agent.strength, traits),
        )

    shaken = attrs.evolve(
        scenario,
        objects=tuple(map(moved, scenario.objects)),
        agents=tuple(map(altered, scenario.agents)),
        predators=tuple(map(moved, scenario.predators)),
    )
    return mirrored(shaken, across=seed % 2 == 1, down=seed % 4 >= 2)
