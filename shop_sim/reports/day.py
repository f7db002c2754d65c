"""Record a run, then write its page."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from goap.files import atomic_output, check_writable
from shop_sim.reports.recording import DayRecording
from shop_sim.shop import Shop


@contextmanager
def day_report(shop: Shop, path: str | os.PathLike[str]) -> Iterator[None]:
    """Watch the shop during the block, and write an HTML page if the block ends normally."""
    check_writable(path)
    recording = DayRecording(shop)
    try:
        yield
    finally:
        recording.stop()

    from shop_sim.reports.page import page  # matplotlib is slow to import

    with atomic_output(path) as draft:
        draft.write_text(page(recording), encoding="utf-8", newline="\n")
