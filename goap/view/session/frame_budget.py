"""A time budget for simulating in each frame, which keeps the window responsive."""

from collections.abc import Callable
from time import perf_counter

SLICE = 0.06  # real seconds of simulating in one frame
_SHORTEST_STRIDE, _LONGEST_STRIDE = 0.1, 10.0  # simulated seconds


def run_for_a_slice(update: Callable[[float], object], seconds: float) -> float:
    """Simulate `seconds`, or as many of them as fit in a slice of real time. Returns the rest.

    Strides start short and double while they are quick. How time is cut never changes a run.
    """
    stride, now = _SHORTEST_STRIDE, perf_counter()
    deadline = now + SLICE
    while seconds > 0 and now < deadline:
        dt = min(stride, seconds)
        update(dt)
        seconds -= dt
        began, now = now, perf_counter()
        if now - began < SLICE / 8:
            stride = min(2 * stride, _LONGEST_STRIDE)
    return seconds
