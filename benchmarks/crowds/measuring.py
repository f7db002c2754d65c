"""One run each. All times are the process's CPU time, in seconds."""

from __future__ import annotations

import gc
import math
import sys
from statistics import fmean, median
from time import process_time
from typing import Any, NamedTuple

from benchmarks.crowds.demos import Demo
from goap.view import NoDisplay, Photographer

FRAME = 1 / 60
FRAMED_SHARE = 0.25
"""How long the run goes on frame by frame, as a share of its span."""
PICTURES = 5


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
    """A part of a long run, and the blocks of memory that Python held at its end."""

    stretch: Stretch
    blocks: int


def pace(demo: Demo, agents: int, seed: int, *, draw: bool) -> Pace:
    simulation = _warmed_up(demo, agents, seed, 2 * demo.span)
    stretch = _run(simulation, demo.span)
    frames = []
    for _ in range(math.ceil(demo.span * FRAMED_SHARE / FRAME)):
        began = process_time()
        simulation.update(FRAME)
        frames.append(process_time() - began)
    frames.sort()
    p99 = frames[math.ceil(0.99 * len(frames)) - 1]
    drawing = _drawing(demo, simulation) if draw else None
    return Pace(stretch, median(frames), p99, frames[-1], fmean(frames) / FRAME, drawing)


def ages(demo: Demo) -> list[Age]:
    """Ten equal parts of one run, after the warm-up."""
    simulation = _warmed_up(demo, demo.long_run_agents, 1, 10 * demo.long_run_span)
    found = []
    for _ in range(10):
        stretch = _run(simulation, demo.long_run_span)
        gc.collect()
        found.append(Age(stretch, sys.getallocatedblocks()))
    return found


def _warmed_up(demo: Demo, agents: int, seed: int, seconds_to_go: float) -> Any:
    gc.set_threshold(demo.gc_threshold)
    simulation = demo.build(agents, seed, demo.warm_up + seconds_to_go + 1)
    simulation.update(demo.warm_up)
    return simulation


def _run(simulation: Any, seconds: float) -> Stretch:
    """In long strides, so that the cost of a call does not flatter the ratio to a small crowd."""
    strides, cpu, counts = 30, 0.0, []
    marks: list[float] = []  # the start and the end of each collection
    gc.callbacks.append(lambda *_: marks.append(process_time()))
    for _ in range(strides):
        began = process_time()
        simulation.update(seconds / strides)
        cpu += process_time() - began
        counts.append(len(simulation.world.agents))
    gc.callbacks.pop()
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
            began = process_time()
            photographer.image()
            times.append(process_time() - began)
    return median(times[1:])  # the first also paints the ground and loads the textures
