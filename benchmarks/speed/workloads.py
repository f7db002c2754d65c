"""What is planned, and what the right answers are."""

from __future__ import annotations

import csv
import heapq
import json
import random
from pathlib import Path
from typing import Any

import attrs

Facts = dict[str, Any]


@attrs.frozen
class Workload:
    """A problem file, starts to plan from, and each one's cheapest cost (None for no plan)."""

    path: Path
    starts: list[Facts]
    costs: list[float | None]
    warm_up: list[Facts] = attrs.field(factory=list, kw_only=True)


def read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))


def listed_in(folder: Path) -> dict[str, Workload]:
    """The problems that the folder's `expected.csv` lists, by name."""
    workloads = {}
    with (folder / "expected.csv").open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.DictReader(lines):
            path, cost = folder / row["file"], row["cheapest_cost"]
            expected = None if cost == "none" else float(cost)
            workloads[path.stem] = Workload(path, [read(path)["start"]], [expected])
    return workloads


def varied(path: Path, count: int, *, flip: float) -> Workload:
    """Different starts that leave the goal unmet, each fact flipped with the chance `flip`."""
    document, chance = read(path), random.Random(1)
    starts: dict[tuple[bool, ...], Facts] = {}
    for _ in range(100 * count):
        start = {f: value != (chance.random() < flip) for f, value in document["start"].items()}
        if not document["goal"].items() <= start.items():
            starts[tuple(start.values())] = start
        if len(starts) == count:
            drawn = list(starts.values())
            return Workload(path, drawn, [cheapest_cost(document, start) for start in drawn])
    raise ValueError(f"{path} has too few facts for {count} different starts")


def padded(workload: Workload, count: int, folder: Path) -> Workload:
    """The same work with `count` more actions, chained over facts of their own."""
    document = read(workload.path)
    for index in range(count):
        document["actions"][f"chore_{index}"] = {
            "pre": {f"chore_{index}_done": False}
            | ({f"chore_{index - 1}_done": True} if index % 10 else {}),
            "effects": {f"chore_{index}_done": True},
        }
    path = folder / workload.path.name
    path.write_text(json.dumps(document), encoding="utf-8")
    return attrs.evolve(workload, path=path)


def cheapest_cost(document: dict[str, Any], start: Facts) -> float | None:
    """Dijkstra's search back from a true-or-false goal. It shares no code with the planners."""
    bits = {fact: 1 << 2 * index for index, fact in enumerate(start)}

    def literals(facts: Facts, *, negated: bool = False) -> int:
        return sum(bits[fact] << (value != negated) for fact, value in facts.items())

    actions = [
        (
            literals(action.get("pre", {})),
            literals(action["effects"]),
            literals(action["effects"], negated=True),
            action.get("cost", 1),
        )
        for action in document["actions"].values()
    ]
    holding, seen = literals(start), set()
    queue: list[tuple[float, int]] = [(0, literals(document["goal"]))]
    while queue:
        cost, wanted = heapq.heappop(queue)
        if not wanted & ~holding:
            return cost
        if wanted not in seen:
            seen.add(wanted)
            for pre, made, unmade, price in actions:
                if wanted & made and not wanted & unmade:
                    heapq.heappush(queue, (cost + price, wanted & ~made | pre))
    return None
