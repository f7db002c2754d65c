"""A random survival world, as the data of a scenario file, and random things to do to it."""

from __future__ import annotations

from typing import Any

from benchmarks.soak.dice import Dice, as_text
from goap.grid import Cell
from survival_sim import Survival
from survival_sim.config.levels import NEED_MET_BY


def random_world(dice: Dice) -> dict[str, Any]:
    text, ground = _land(dice)
    sorts = ["food", "drink", *dice.choices(("food", "food", "drink", "shelter", "fire"), k=4)]
    kinds = {f"{sort}{n}": _kind(dice, sort) for n, sort in enumerate(sorts) if dice.chance(0.8)}
    teams, sated = dice.choice((1, 1, 2, 3)), dice.randint(10, 45)
    wanting = sated + dice.number(1, 30)
    return {
        "map": text,
        "seconds": dice.randint(70, 170),
        "kinds": kinds,
        "objects": [
            {"kind": kind, "position": dice.choice(ground)}
            for kind in kinds
            for _ in range(dice.choice((0, 1, 1, 2, 3, 7)))
        ],
        "agents": [
            _agent(dice, f"agent {n}", f"team {n % teams}", dice.choice(ground))
            for n in range(dice.randint(teams, teams + 1))
        ],
        "predators": [
            {
                "name": f"beast {n}",
                "position": dice.choice(ground),
                **dice.table(0.6, strength=(0.1, 4.0), speed=(0.3, 4.0), range=(0, 15)),
            }
            for n in range(dice.choice((0, 0, 0, 0, 1, 1, 2)))
        ],
        "body": {
            "sated": sated,
            "wanting": wanting,
            "critical": dice.number(wanting, 100) if dice.chance(0.3) else 80,
            **dice.table(0.5, starving=(0.0, 2.0), mending=(0.0, 2.0)),
        },
        "senses": {
            "period": dice.choice((0.3, 0.5, 1, 1, 2, 2)),
            **dice.table(0.3, radius=(2, 20)),
        },
        "combat": {
            **dice.table(0.3, melee_damage=(0.1, 40.0), melee_seconds=(0.3, 3.0)),
            **dice.table(0.3, shot_damage=(0.1, 40.0), shot_seconds=(0.3, 3.0), shot_range=(2, 15)),
            **dice.table(0.3, cover_protection=(0.0, 1.0), predator_sight=(1, 10)),
        },
    }


def _land(dice: Dice) -> tuple[str, list[Cell]]:
    """Walls and channels, long enough to cut the ground into islands, and its open cells."""
    width, height = dice.randint(4, 40), dice.randint(4, 30)
    marks = {(x, y): "." for x in range(width) for y in range(height)}
    for _ in range(dice.number(0, width * height // 25)):
        mark, longest = dice.choice("##~~To,"), dice.choice((1, 1, 4, 4, 10, 30))
        marks.update((cell, mark) for cell in dice.patch(width, height, longest) if cell in marks)
    marks[dice.cell(width, height)] = "."
    return as_text(marks, width, height), [cell for cell, mark in marks.items() if mark in ".,"]


def _kind(dice: Dice, sort: str) -> dict[str, Any]:
    if sort == "fire":
        return {"kind": sort}
    kind = {"kind": sort, **_use(dice, NEED_MET_BY[sort])}
    if dice.chance(0.5):
        kind |= {"portions": dice.number(1, 6), **dice.table(0.6, regrow_seconds=(1, 90))}
    if sort == "food" and dice.chance(0.3):
        kind["gather_seconds"] = dice.number(0, 8)
        kind["cooked"] = {**_use(dice, "hunger"), "cook_seconds": dice.number(0, 15)}
        if dice.chance(0.3):
            del kind["benefits"]
    return kind


def _use(dice: Dice, need: str) -> dict[str, Any]:
    others = {other: (0, 20) for other in (*NEED_MET_BY.values(), "health") if other != need}
    relief = dice.randint(1, 12) if dice.chance(0.2) else dice.randint(12, 100)
    return {
        "benefits": {need: relief, **dice.table(0.1, **others)},
        "harms": dice.table(0.15, **others),
        "seconds": dice.number(0, dice.choice((4, 25))),
    }


def _agent(dice: Dice, name: str, team: str, cell: Cell) -> dict[str, Any]:
    needs = NEED_MET_BY.values()
    return {
        "name": name,
        "team": team,
        "position": cell,
        "rates": dice.table(0.5, **dict.fromkeys(needs, (0.0, 1.5))),
        "weapons": [weapon for weapon in ("melee", "ranged") if dice.chance(0.6)],
        "uses_cover": dice.chance(0.7),
        **dice.table(0.8, facing=(0, 360), **dict.fromkeys(needs, (0, 100))),
        **dice.table(0.4, health=(1, 100), speed=(0.5, 6.0), sight=(1, 20)),
        **dice.table(0.7, bravery=(0.0, 1.0), strength=(0.1, 4.0), aim=(0.0, 1.0)),
    }


def random_meddling(dice: Dice, sim: Survival) -> dict[str, Any]:
    """Half of the time it is done right by a survivor."""
    at = dice.cell(sim.terrain.width, sim.terrain.height)
    if dice.chance(0.5):
        x, y = dice.choice(sim.survivors).position
        at = int(x) + dice.randint(-2, 2), int(y) + dice.randint(-2, 2)
    return {"what": dice.choices(("wall", "food", "predator"), (12, 3, 1))[0], "at": at}
