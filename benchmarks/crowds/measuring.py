"""One run each. All times are the process's CPU time, in seconds."""

from __future__ import annotations

import gc
import math
import sys
from collections.abc import Callable
from statistics import fmean, median
from time import process_time
from typing import Any, NamedTuple

from benchmarks.crowds.demos import Demo
from benchmarks.crowds.turns import Turns
from goap.view import NoDisplay, Photographer

FRAME = 1 / 60
FRAMED_SHARE = 0.25
"""How long the run goes on frame by frame, as a share of its span."""
PICTURES = 5
STRIDES = 10


class Stretch(NamedTuple):
    """`collecting` is the share of `cpu` that went to Python's garbage collector."""

    cpu: float
    agents: float
    collecting: float


class Pace(NamedTuple):
    """`load` is the CPU time of a simulated second, cut into frames."""

    stretch: Stretch
    median: float
    p99: float
    worst: float
    load: float
    drawing: float | None


class Age(NamedTuple):
    """A long run, and the blocks of memory that Python held after each of its strides."""

    stretch: Stretch
    blocks: list[int]


def pace(demo: Demo, agents: int, seed: int, turns: Turns, *, draw: bool) -> Pace:
    simulation = _warmed_up(demo, agents, seed, 2 * demo.span)
    stretch = _run(simulation, demo.span, turns)
    with turns.take():
        frames = sorted(_timed(simulation.update, FRAME) for _ in range(_count_frames(demo)))
        drawing = _drawing(demo, simulation) if draw else None
    p99 = frames[math.ceil(0.99 * len(frames)) - 1]
    return Pace(stretch, median(frames), p99, frames[-1], fmean(frames) / FRAME, drawing)


def age(demo: Demo, parts: int, seed: int, turns: Turns) -> Age:
    """A run of so many times `long_run_span`, after the warm-up."""
    seconds, blocks = parts * demo.long_run_span, []
    simulation = _warmed_up(demo, demo.long_run_agents, seed, seconds)

    def weigh() -> None:
        gc.collect()
        blocks.append(sys.getallocatedblocks())

    return Age(_run(simulation, seconds, turns, weigh), blocks)


def _count_frames(demo: Demo) -> int:
    return math.ceil(demo.span * FRAMED_SHARE / FRAME)


def _timed(work: Callable[..., object], *arguments: float) -> float:
    began = process_time()
    work(*arguments)
    return process_time() - began


def _warmed_up(demo: Demo, agents: int, seed: int, seconds_to_go: float) -> Any:
    gc.set_threshold(demo.gc_threshold)
    simulation = demo.build(agents, seed, demo.warm_up + seconds_to_go + 1)
    simulation.update(demo.warm_up)
    return simulation


def _run(
    simulation: Any, seconds: float, turns: Turns, between: Callable[[], None] = lambda: None
) -> Stretch:
    """In long strides, so that the cost of a call does not flatter the ratio to a small crowd."""
    cpu, counts = 0.0, []
    marks: list[float] = []  # the start and the end of each collection
    for _ in range(STRIDES):
        with turns.take():
            gc.callbacks.append(lambda *_: marks.append(process_time()))
            cpu += _timed(simulation.update, seconds / STRIDES)
            gc.callbacks.pop()
        counts.append(len(simulation.world.agents))
        between()
    collecting = sum(marks[1::2]) - sum(marks[::2])
    return Stretch(cpu, fmean(counts), collecting / cpu if cpu else 0)


def _drawing(demo: Demo, simulation: Any) -> float | None:
    try:
        photographer = Photographer(demo.scene(simulation), size=(1280, 720))
    except NoDisplay:
        return None
    times = []
    with photographer:
        for _ in range(1 + PICTURES):
            simulation.update(FRAME)
            times.append(_timed(photographer.image))
    return median(times[1:])  # the first also paints the ground and loads the textures
