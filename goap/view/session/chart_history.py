"""The past values of a scene's charts, in a fixed amount of memory."""

import math
from collections.abc import Sequence

from goap.agents import World
from goap.view.scene.scene import Chart

POINTS = 96
SAMPLE_PERIOD = 2.0  # simulated seconds


class Series:
    """Means over equal spans. When there are too many, neighbours merge and the span doubles."""

    def __init__(self) -> None:
        self.points: list[float] = []
        self._span = 1
        self._total, self._count = 0.0, 0

    def add(self, value: float) -> None:
        self._total += value if math.isfinite(value) else 0
        self._count += 1
        if self._count < self._span:
            return
        self.points.append(self._total / self._count)
        self._total, self._count = 0.0, 0
        if len(self.points) == POINTS:
            pairs = zip(self.points[::2], self.points[1::2], strict=True)
            self.points = [(first + second) / 2 for first, second in pairs]
            self._span *= 2


class ChartHistory:
    """Samples on the world's clock, so the charts are the same at any speed or frame rate.

    The timer only reads, and leaves the order of the world's own events as it was.
    """

    def __init__(self, world: World, charts: Sequence[Chart]) -> None:
        self.series = [(chart, Series()) for chart in charts]
        self._timer = world.every(SAMPLE_PERIOD, self._sample)

    def _sample(self) -> None:
        for chart, series in self.series:
            series.add(chart.read())

    def close(self) -> None:
        self._timer.cancel()
