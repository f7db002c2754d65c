"""Showing on standard error how far a long run has got."""

from time import monotonic
from typing import Self

from goap.cli.terminal import console, note, printable

_SECONDS_BETWEEN_FRAMES = 0.1
_SECONDS_BETWEEN_LINES = 2.0


class Progress:
    """`with Progress("Simulating", total=hours) as progress: progress.update(done, "09:30")`.

    A terminal gets a bar that vanishes at the end. A log gets a plain line at the start and then
    one every few seconds. `update` is cheap, so call it as often as is convenient.
    """

    def __init__(self, label: str, *, total: float) -> None:
        from rich import progress  # slow to import

        self._label = printable(label)
        self._total = total
        self._due = 0.0
        screen = console(stderr=True)
        self._on_terminal = screen.is_interactive
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("{task.fields[status]}", markup=False),
            console=screen,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task(self._label, total=total, status="")

    def __enter__(self) -> Self:
        if self._on_terminal:
            self._bar.start()
        self.update(0)
        return self

    def __exit__(self, *error: object) -> None:
        if self._on_terminal:
            self._bar.stop()

    def update(self, done: float, status: str = "") -> None:
        """`done` of `total` is finished, and `status` says a few words more."""
        now = monotonic()
        if now < self._due:
            return
        if self._on_terminal:
            self._due = now + _SECONDS_BETWEEN_FRAMES
            self._bar.update(self._task, completed=done, status=printable(status), refresh=True)
        else:
            self._due = now + _SECONDS_BETWEEN_LINES
            share = min(1, done / self._total) if self._total else 1
            note(f"{self._label}: {share:.0%}  {status}".rstrip())
