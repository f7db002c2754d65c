"""One random game, played under the law checker."""

from __future__ import annotations

import time
from collections import Counter
from random import Random
from typing import NamedTuple

from benchmarks.games.outside_events import disturb
from benchmarks.games.random_games import RandomGame
from goap.testing import LawChecker

SECONDS_OF_EVENTS = 6
SECONDS_OF_CALM = (1, 1, 1, 1, 1, 25)
"""One game in six goes on long enough for idling or an endless chase to show."""


class Outcome(NamedTuple):
    seed: int
    fault: str | None
    simulated: float
    cpu: float
    counts: Counter[str]
    """Of the trace's events by kind, and of the "outside" events."""


def play(seed: int) -> Outcome:
    began, random, fault = time.process_time(), Random(seed), None
    counts: Counter[str] = Counter()
    game = RandomGame(random)
    game.world.trace.listen(lambda event: counts.update([event["event"]]))
    try:
        with LawChecker(game.world) as checker:
            while game.world.time < SECONDS_OF_EVENTS:
                checker.update(random.choice([0, 1 / 60, random.random(), 2 * random.random()]))
                disturb(game)
                counts["outside"] += 1
            checker.update(random.choice(SECONDS_OF_CALM))
    except Exception as error:
        fault = f"{type(error).__name__}: {error}"
    return Outcome(seed, fault, game.world.time, time.process_time() - began, counts)
