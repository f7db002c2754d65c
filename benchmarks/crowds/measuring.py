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
    cpu: float
    agents: float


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
    simulation = demo.build(agents, seed, demo.warm_up + 2 * demo.span + 1)
    simulation.update(demo.warm_up)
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
    simulation = demo.build(demo.long_run_agents, 1, demo.warm_up + 10 * demo.long_run_span + 1)
    simulation.update(demo.warm_up)
    found = []
    for _ in range(10):
        stretch = _run(simulation, demo.long_run_span)
        gc.collect()
        found.append(Age(stretch, sys.getallocatedblocks()))
    return found


def _run(simulation: Any, seconds: float) -> Stretch:
    """In long strides, so that the cost of a call does not flatter the ratio to a small crowd."""
    strides, cpu, counts = 30, 0.0, []
    for _ in range(strides):
        began = process_time()
        simulation.update(seconds / strides)
        cpu += process_time() - began
        counts.append(len(simulation.world.agents))
    return Stretch(cpu, fmean(counts))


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
