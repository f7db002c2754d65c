"""A demo's run as it happens, which may be saved, and exchanged for a saved one."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import Generic, TextIO, cast

from goap.agents import Simulation
from goap.agents.harness.replay import S, record_end
from goap.agents.runtime.clock import TICK
from goap.cli.options import DemoOptions, Saving
from goap.cli.saving import require_plugins, restore
from goap.cli.terminal import note
from goap.errors import InputError
from goap.files import text_output
from goap.files.saves import SaveFile, write_save


def built(
    options: DemoOptions, build: Callable[[TextIO | None], S], save: SaveFile
) -> tuple[S, list[str]]:
    """A new simulation in the saved state, and what did not fit. No other is touched."""
    require_plugins(save, options)
    simulation, saving = build(None), options.saving or Saving()
    return simulation, restore(cast(Simulation, simulation), save, saving.may_differ)


class LiveRun(Generic[S]):
    """It has the interface of a `Replay`. What records the run is closed with `outputs`."""

    def __init__(
        self, options: DemoOptions, build: Callable[[TextIO | None], S], outputs: ExitStack
    ) -> None:
        self._options, self._build, self._outputs = options, build, outputs
        self._saving = saving = options.saving or Saving()
        self._is_save_due, self._is_traced = saving.file is not None, options.trace is not None
        self._last_save = None if saving.start is None else saving.start.path
        if saving.start is None:
            self.simulation = build(outputs.enter_context(_trace_stream(options.trace)))
            return
        self._take_up(saving.start)
        world = self.simulation.world
        if saving.time is not None and saving.time < world.time - TICK / 2:
            cause = f"it was saved at {world.time:g} s, which is after --save-at"
            raise InputError(cause, file=saving.start.path, place="world.tick")
        if self.is_over:
            note("The saved run is already over.")
        stream = outputs.enter_context(_trace_stream(options.trace))
        world.trace.redirect(stream, loaded=saving.start.checksum)

    @property
    def is_over(self) -> bool:
        return self.simulation.is_over

    def advance(self, dt: float) -> None:
        if self._is_save_due and self._saving.time is not None:
            until_save = round((self._saving.time - self.simulation.world.time) / TICK) * TICK
            if until_save <= dt:
                self.simulation.update(until_save)
                self.save()
                dt -= until_save
        self.simulation.update(dt)

    def finish(self) -> None:
        if self._is_save_due:
            self.save()
        if self._is_traced:
            record_end(self.simulation.world)

    def save(self) -> str:
        simulation, file = cast(Simulation, self.simulation), self._file
        write_save(file, simulation.world.trace.header, simulation.save())
        self._is_save_due, self._last_save = False, file
        return f"Saved to {file}"

    def load(self) -> str:
        """Take up the last save. A file records one run, so those being written end here."""
        save = SaveFile(self._last_save or self._file)
        before, was_traced = self.simulation, self._is_traced
        misfits = self._take_up(save)
        if was_traced:
            record_end(before.world)
            self._is_traced = False
        self._outputs.close()
        remarks = [f"Loaded {save.path}"]
        remarks += ["The trace ends here"] * was_traced
        return ". ".join(remarks + [f"Not as saved: {misfit}" for misfit in misfits[:1]])

    @property
    def _file(self) -> Path:
        return self._saving.file or Path(f"{self.simulation.world.trace.header['demo']}-save.json")

    def _take_up(self, save: SaveFile) -> list[str]:
        self.simulation, misfits = built(self._options, self._build, save)
        for misfit in misfits:
            note(f"{save.path}: {misfit}")
        return misfits


def _trace_stream(path: Path | None) -> AbstractContextManager[TextIO | None]:
    """A new file is written as the run goes, so that it outlives a crash.

    An existing one is replaced only by a run that ends well.
    """
    return nullcontext() if path is None else text_output(path, in_place=not path.exists())
