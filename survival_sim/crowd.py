"""A scenario for any number of survivors, made from one for a few.

The scenario's map holds a few times its own survivors. A larger crowd gets copies of the map
side by side, each with all the objects and predators of the first.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import count as counting
from itertools import product
from random import Random
from typing import Any, TypeVar

import attrs

from goap import InputError
from goap.files import MAX_NAME
from goap.grid import Cell, Grid
from survival_sim.config.kinds import MAX_PORTIONS, Kind
from survival_sim.config.levels import FULL, LEVELS
from survival_sim.config.scenario import (
    FEW,
    MAX_CREATURES,
    MAX_OBJECTS,
    AgentSpec,
    ObjectSpec,
    PredatorSpec,
    Scenario,
    Senses,
)
from survival_sim.config.terrain import MAX_SIDE, SIDES, Terrain

P = TypeVar("P", ObjectSpec, AgentSpec, PredatorSpec)

ROOM = 56  # a plain choice: the cells of open ground that each survivor should have
CROWD_SENSES = Senses(period=1, radius=10)  # for speed, which `benchmarks.crowds` measures
_RANDOM_STEPS = 120  # a plain choice: they end about ten cells away


def with_agents(scenario: Scenario, count: int) -> Scenario:
    """The scenario with exactly `count` survivors: its first few, or all of them and more."""
    if type(count) is not int or not 1 <= count <= MAX_CREATURES:
        raise InputError(f"there can be from 1 to {MAX_CREATURES:,} agents, not {count!r}")
    group = scenario.agents
    if count <= len(group):
        return attrs.evolve(scenario, agents=group[:count])
    if is_plain := scenario.plain_crowd and count > FEW:
        scenario = _plain(scenario)
        group = scenario.agents

    terrain = Terrain(scenario.map)
    copies = _count_copies(scenario, terrain, count)
    columns = _count_columns(terrain, copies)
    corners = [
        (copy % columns * terrain.width, copy // columns * terrain.height) for copy in range(copies)
    ]
    named = [spec.name for spec in group] + [spec.name for spec in scenario.predators]
    names = _UniqueNames(named + scenario.object_names())
    objects = [
        attrs.evolve(spec, name=name)
        for spec, name in zip(scenario.objects, scenario.object_names(), strict=True)
    ]
    for corner, spec in product(corners[1:], scenario.objects):
        objects.append(_moved(spec, corner, names.after(spec.name or spec.kind)))
    predators = list(scenario.predators)
    for corner, predator in product(corners[1:], scenario.predators):
        predators.append(_moved(predator, corner, names.after(predator.name)))
    newcomers, models = [], list(group)
    for number in range(len(group), count):
        turn = number % len(group)
        agent = _varied(models[turn], terrain.walking, Random(number))
        if is_plain:  # the next walks on from there, so that they spread over the map
            models[turn] = attrs.evolve(group[turn], position=agent.position)
        newcomers.append(_moved(agent, corners[number * copies // count], names.after(agent.name)))
    groups_per_copy = math.ceil(count / copies / len(group))
    return attrs.evolve(
        scenario,
        map=_side_by_side(terrain, copies, columns),
        agents=(*group, *newcomers),
        objects=tuple(objects),
        predators=tuple(predators),
        kinds={name: _multiplied(kind, groups_per_copy) for name, kind in scenario.kinds.items()},
        senses=Senses(
            period=max(scenario.senses.period, CROWD_SENSES.period),
            radius=min(scenario.senses.radius, CROWD_SENSES.radius),
        ),
    )


def _plain(scenario: Scenario) -> Scenario:
    """With no leader, packs, queues or unknown kinds, and with nobody in need at the start."""
    fields = attrs.fields_dict(AgentSpec)
    levels: dict[str, Any] = {level: fields[level].default for level in LEVELS}
    return attrs.evolve(
        scenario,
        agents=tuple(attrs.evolve(spec, leader=False, **levels) for spec in scenario.agents),
        kinds={
            name: attrs.evolve(kind, carry=0, capacity=None, known=True)
            for name, kind in scenario.kinds.items()
        },
    )


def _count_copies(scenario: Scenario, terrain: Terrain, count: int) -> int:
    """Enough to give everybody room, as far as the limits of a scenario allow."""
    group = len(scenario.agents)
    groups_per_copy = max(1, len(terrain.cells("grass", "sand")) // (ROOM * group))
    return min(
        math.ceil(count / (group * groups_per_copy)),
        (MAX_SIDE // terrain.width) * (MAX_SIDE // terrain.height),
        MAX_OBJECTS // max(1, len(scenario.objects)),
        MAX_CREATURES // max(1, len(scenario.predators)),
    )


def _count_columns(terrain: Terrain, copies: int) -> int:
    """As many as there are rows, so that the map keeps its shape, if that fits."""
    fewest = math.ceil(copies / (MAX_SIDE // terrain.height))
    return min(max(math.ceil(math.sqrt(copies)), fewest), MAX_SIDE // terrain.width)


def _side_by_side(terrain: Terrain, copies: int, columns: int) -> str:
    return "\n".join(
        (row * min(columns, copies - first)).ljust(columns * terrain.width, "~")
        for first in range(0, copies, columns)
        for row in terrain.rows
    )


def _moved(spec: P, corner: Cell, name: str) -> P:
    position = spec.position[0] + corner[0], spec.position[1] + corner[1]
    return attrs.evolve(spec, position=position, name=name)


def _varied(model: AgentSpec, walking: Grid, random: Random) -> AgentSpec:
    """Someone like `model`, a short walk from it, and so within reach of the same things."""
    x, y = model.position
    for dx, dy in random.choices(SIDES, k=_RANDOM_STEPS):
        if not walking.is_blocked(x + dx, y + dy):
            x, y = x + dx, y + dy

    def near(value: float, spread: float, least: float, most: float) -> float:
        return round(min(most, max(least, value + random.uniform(-spread, spread))), 2)

    return attrs.evolve(
        model,
        position=(x, y),
        leader=False,
        facing=round((model.facing + random.uniform(-60, 60)) % 360),
        hunger=near(model.hunger, 15, 0, FULL),
        thirst=near(model.thirst, 15, 0, FULL),
        tiredness=near(model.tiredness, 15, 0, FULL),
        bravery=near(model.bravery, 0.2, 0, 1),
        aim=near(model.aim, 0.1, 0, 1),
        strength=near(model.strength, 0.2 * model.strength, 0.01, 100),
        speed=near(model.speed, 0.1 * model.speed, 0.1, 20),
    )


def _multiplied(kind: Kind, times: int) -> Kind:
    """What runs out holds more and grows back sooner, so each survivor's share is as it was."""
    if kind.capacity is not None:
        kind = attrs.evolve(kind, capacity=min(MAX_PORTIONS, kind.capacity * times))
    if kind.portions is None:
        return kind
    regrow = None if kind.regrow_seconds is None else max(1, kind.regrow_seconds / times)
    portions = min(MAX_PORTIONS, kind.portions * times)
    return attrs.evolve(kind, portions=portions, regrow_seconds=regrow)


class _UniqueNames:
    """Gives out "Ada 2", "Ada 3" and so on, passing over the names that are taken."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._numbers: dict[str, Iterator[int]] = {}

    def after(self, stem: str) -> str:
        suffixes = (f" {number}" for number in self._numbers.setdefault(stem, counting(2)))
        names = (stem[: MAX_NAME - len(suffix)] + suffix for suffix in suffixes)
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name
