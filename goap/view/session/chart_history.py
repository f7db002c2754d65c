"""The past values of a scene's charts, in a fixed amount of memory."""

import math
from collections.abc import Callable, Sequence

from goap.agents import World
from goap.view.scene.scene import Chart

POINTS = 96
SAMPLE_PERIOD = 2.0  # simulated seconds
_LEAST_MARKED_GAP = 3600.0  # simulated seconds


class Series:
    """Means over equal spans. When there are too many, neighbours merge and the span doubles."""

    def __init__(self) -> None:
        self.points: list[float] = []
        self.gaps: list[float] = []
        """Where a long time was left out, counted in points."""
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
            self.gaps = [gap / 2 for gap in self.gaps]
            self._span *= 2

    def mark_gap(self) -> None:
        self.gaps.append(len(self.points) + self._count / self._span)


class ChartHistory:
    """Samples on the world's clock, so the charts are the same at any speed or frame rate.

    The timer only reads, and leaves the order of the world's own events as it was. Times that
    are quiet, such as nights, are left out.
    """

    def __init__(
        self, world: World, charts: Sequence[Chart], quiet_for: Callable[[], float] = float
    ) -> None:
        self._quiet_for, self._left_out = quiet_for, 0.0
        self.series = [(chart, Series()) for chart in charts]
        self._timer = world.every(SAMPLE_PERIOD, self._sample, saved=False)

    def _sample(self) -> None:
        if self._quiet_for():
            self._left_out += SAMPLE_PERIOD
            return
        for chart, series in self.series:
            if self._left_out >= _LEAST_MARKED_GAP:
                series.mark_gap()
            series.add(chart.read())
        self._left_out = 0

    def close(self) -> None:
        self._timer.cancel()
