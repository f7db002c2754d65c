"""Subgradient ascent (Held, Wolfe and Crowder, 1974): tunes the penalties of a Lagrangian bound.

Any penalties give a true bound, so these constants affect only speed. They were set by hand on the
errands of `benchmarks.frames`.
"""

import math
from collections.abc import Callable

from goap.planners.pausing import Pausable

Relaxed = Callable[[list[float]], Pausable[tuple[float, list[float]]]]
"""From penalties to a bound, and by how much its solution breaks each penalised constraint."""

FIRST_AIM = 0.15  # the rise that a step aims for, as a share of the first bound
PATIENCE = 6  # steps with no rise, after which the aim is halved
MOMENTUM = 0.8  # the share of a step's direction that the next one keeps


def best_penalties(
    relaxed: Relaxed, count: int, rounds: int, least: float = -math.inf
) -> Pausable[list[float]]:
    """The penalties, each `least` or more, that gave the highest bound in `rounds` tries."""
    best = penalties = direction = [0.0] * count
    highest, aim, stalled = -math.inf, 0.0, 0
    for _ in range(rounds):
        bound, excess = yield from relaxed(penalties)
        aim = aim or FIRST_AIM * bound
        if bound > highest:
            best, highest, stalled = penalties, bound, 0
        elif (stalled := stalled + 1) == PATIENCE:
            aim, stalled = aim / 2, 0
        excess = [e if e > 0 or p > least else 0 for e, p in zip(excess, penalties, strict=True)]
        direction = [e + MOMENTUM * d for e, d in zip(excess, direction, strict=True)]
        if not any(excess) or not any(direction):
            break
        step = (highest + aim - bound) / sum([d * d for d in direction])
        penalties = [max(least, p + step * d) for p, d in zip(penalties, direction, strict=True)]
    return best
