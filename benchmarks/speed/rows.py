"""The targets, each with the work that it is judged on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import attrs

from benchmarks.speed.measuring import PYPERPLAN, Bench
from benchmarks.speed.tables import Comparison, Row, figure
from benchmarks.speed.workloads import Workload, listed_in, padded, varied

COMBAT = "combat30"
ENDLESS = "noplan-unbounded"


@attrs.frozen
class Run:
    """What every row is given. Rows with many tasks spread them over the `pool`."""

    folder: Path
    bench: Bench
    pool: Executor
    starts: int

    def combat(self) -> Workload:
        return listed_in(self.folder / "pitfalls")[COMBAT]


def combat(run: Run) -> Iterator[Row]:
    for name, flip in (("nearby", 0.2), ("uniform", 0.5)):
        workload = varied(run.combat().path, run.starts, flip=flip)
        found = Comparison(COMBAT, *run.bench.beside("goap-ai", workload), run.starts)
        yield _faster(f"`{COMBAT}`, {run.starts} {name} starts", "goap-ai", 10, [found])


def first_plan(run: Run) -> Iterator[Row]:
    found = Comparison(COMBAT, *run.bench.beside("goap-ai", run.combat()))
    yield _no_slower(f"A first plan on `{COMBAT}`", "goap-ai's time", 2, found)


def crafting(run: Run) -> Iterator[Row]:
    workloads = listed_in(run.folder / "crafting")
    endless = workloads.pop(ENDLESS, None)
    found = run.pool.map(
        lambda name: Comparison(name, *run.bench.beside("goapauto", workloads[name])), workloads
    )
    row = _faster(f"Crafting, {len(workloads)} tasks", "goapauto", 20, list(found))
    yield attrs.evolve(row, itemised=True)
    if endless:
        (ours,) = run.bench.interleave(("ours", endless))
        result, met = f"{figure(ours.seconds)} s", ours.right and ours.seconds <= 5
        yield Row(f"`{ENDLESS}`", "ends within 5 s", result, met, [Comparison(ENDLESS, ours, None)])


def competition(run: Run) -> Iterator[Row]:
    workloads = listed_in(run.folder / "competition")
    families: dict[str, list[str]] = {}
    for name in workloads:
        families.setdefault(name.rpartition("-")[0], []).append(name)

    def compare(family: list[str]) -> list[Comparison]:
        found, favourite = [], PYPERPLAN[0]
        for name in family:
            ours, peer = run.bench.beside_pyperplan(workloads[name], favourite=favourite)
            favourite = peer.engine if peer else favourite
            found.append(Comparison(name, ours, peer))
        return found

    found = [each for family in run.pool.map(compare, families.values()) for each in family]
    right = sum(each.ours.right for each in found)
    slowest = max(each.ours.seconds for each in found)
    yield Row(
        f"Competition, {len(found)} tasks",
        "all cheapest, each under 15 s",
        f"{right} cheapest, the slowest {figure(slowest)} s",
        right == len(found) and slowest < 15,
        found,
        itemised=True,
    )
    hard = [each for each in found if each.peer and each.peer.seconds >= 0.05]
    if hard:
        yield _faster(f"The {len(hard)} that take pyperplan 50 ms or more", "pyperplan", 5, hard)


def irrelevant(run: Run) -> Iterator[Row]:
    count = run.starts
    drawn = varied(run.combat().path, 2 * count, flip=0.2)
    plain = Workload(
        drawn.path, drawn.starts[count:], drawn.costs[count:], warm_up=drawn.starts[:count]
    )
    with TemporaryDirectory() as folder:
        crowded = padded(plain, 1000, Path(folder))
        with_them, without = run.bench.interleave(("ours", crowded), ("ours", plain))
    found = Comparison(COMBAT, with_them, without, count)
    yield _no_slower("Later plans with 1,000 irrelevant actions", "the time without", 1.2, found)


def _faster(work: str, peer: str, target: float, found: list[Comparison]) -> Row:
    speeds = [each.speed for each in found if each.speed is not None]
    speed = geometric_mean(speeds) if speeds else None
    met = None if speed is None else speed >= target
    return _judged(work, f"{target}× {peer}'s speed", speed, met, found)


def _no_slower(work: str, than: str, target: float, found: Comparison) -> Row:
    slowdown = None if found.speed is None else 1 / found.speed
    met = None if slowdown is None else slowdown <= target
    return _judged(work, f"at most {target}× {than}", slowdown, met, [found])


def _judged(
    work: str, target: str, ratio: float | None, met: bool | None, found: list[Comparison]
) -> Row:
    """No speed makes up for an answer that is wrong or missing."""
    result = "no peer" if ratio is None else f"{figure(ratio)}×"
    return Row(work, target, result, all(each.ours.right for each in found) and met, found)


ROWS: dict[str, Callable[[Run], Iterator[Row]]] = {
    "combat": combat,
    "first-plan": first_plan,
    "crafting": crafting,
    "competition": competition,
    "irrelevant": irrelevant,
}
