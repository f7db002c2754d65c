"""Time one engine on one job: JSON in on stdin, JSON out on stdout.

This runs as a script, so that the checkout's `goap` cannot hide goap-ai's package of that name.
"""

from __future__ import annotations

import gc
import json
import math
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from engines import ENGINES  # type: ignore[import-not-found]

REPEAT_FOR = 0.15
"""Seconds of CPU within which a quick job is begun afresh, to keep its best time."""


def peak_megabytes() -> float | None:
    """The most memory that this process has held, where the system tells."""
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, ru_maxrss starts from the parent's
        for line in status.read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) / 2**10
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    job = json.load(sys.stdin)
    limit, deadline = job["limit"], math.inf
    best: dict[str, Any] = {"seconds": limit, "outcomes": []}
    reporting = threading.Lock()

    def report() -> None:
        with reporting:
            best.setdefault("megabytes", peak_megabytes())
            print(json.dumps(best), flush=True)
            os._exit(0)  # also ends a search under way, and spares the freeing of a large one

    def watch() -> None:
        while time.process_time() < deadline:
            time.sleep(0.05)
        report()

    threading.Thread(target=watch, daemon=True).start()
    timed = ENGINES[job["engine"]](job)
    stop_repeating = time.process_time() + REPEAT_FOR
    while True:
        gc.collect()
        deadline = time.process_time() + limit
        began = time.thread_time()
        answers = timed()
        seconds = time.thread_time() - began
        deadline = math.inf
        best.setdefault("megabytes", peak_megabytes())
        with reporting:
            if seconds < limit:
                best["seconds"] = min(seconds, best["seconds"])
                if answers not in best["outcomes"]:
                    best["outcomes"].append(answers)
        if time.process_time() > stop_repeating:
            report()
        timed = ENGINES[job["engine"]](job)


if __name__ == "__main__":
    main()
