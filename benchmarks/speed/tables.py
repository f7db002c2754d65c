"""Results as Markdown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import attrs

from benchmarks.speed.measuring import Measurement

ABSENT = "–"


@attrs.frozen
class Comparison:
    """Our measurement and a peer's on one workload of `plans` starts."""

    name: str
    ours: Measurement
    peer: Measurement | None
    plans: int = 1

    @property
    def speed(self) -> float | None:
        """How many times as fast as the peer we are."""
        return None if self.peer is None else self.peer.seconds / max(self.ours.seconds, 1e-9)


@attrs.frozen
class Row:
    """A target and its outcome. `met` is None where an absent peer leaves it open."""

    work: str
    target: str
    result: str
    met: bool | None
    comparisons: Sequence[Comparison]
    itemised: bool = False


def summary(rows: Iterable[Row]) -> str:
    verdicts = {True: "met", False: "**missed**", None: "not judged"}
    return _table(
        ["Work", "Target", "Result", "Verdict"],
        [([row.work, row.target, row.result, verdicts[row.met]], row.comparisons) for row in rows],
    )


def details(row: Row) -> str:
    lines = []
    for each in row.comparisons:
        peer = ABSENT if each.peer is None else each.peer.engine
        speed = ABSENT if each.speed is None else f"{figure(each.speed)}×"
        lines.append(([each.name, peer, speed], [each]))
    return _table(["Task", "Peer", "Speed"], lines)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _table(heads: list[str], lines: Sequence[tuple[list[str], Sequence[Comparison]]]) -> str:
    numbers = ["ms", "Peer ms", "Nodes", "Peer nodes", "Peak MB", "Peer MB"]
    table = [[*heads, *numbers, "Answers", "Peer's answers"]]
    table.append(["---"] * len(heads) + ["--:"] * len(numbers) + ["---"] * 2)
    for cells, comparisons in lines:
        plans = sum(each.plans for each in comparisons)
        ours = _cells([each.ours for each in comparisons], plans)
        peer = _cells([each.peer for each in comparisons if each.peer], plans)
        table.append(cells + [cell for pair in zip(ours, peer, strict=True) for cell in pair])
    return "\n".join(f"| {' | '.join(line)} |" for line in table)


def _cells(found: list[Measurement], plans: int) -> list[str]:
    """Time and nodes for the mean plan, the highest peak of memory, and what the checks found."""
    if not found:
        return [ABSENT] * 4
    stopped = sum(each.stopped for each in found)
    nodes = [each.nodes for each in found if each.nodes is not None]
    peaks = [each.megabytes for each in found if each.megabytes is not None]
    faults = sum((each.faults for each in found), Counter[str]())
    notes = [f"{count} {fault}" for fault, count in sorted(faults.items())]
    if stopped:
        notes.append(f"{stopped} stopped at the limit")
    reason = found[0].reason if plans == 1 else None
    return [
        ("≥ " if stopped else "") + figure(1000 * sum(each.seconds for each in found) / plans),
        figure(sum(nodes) / plans) if len(nodes) == len(found) else ABSENT,
        f"{max(peaks):.0f}" if peaks else ABSENT,
        (", ".join(notes) or "right") + (f" ({reason})" if reason else ""),
    ]
