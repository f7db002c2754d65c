"""Running a demo the way that its options ask: live or replayed, in a window or headless."""

from __future__ import annotations

import gc
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import TYPE_CHECKING, TextIO, TypeVar

import click

from goap.agents.harness.replay import Replay, S
from goap.agents.runtime.clock import TICK
from goap.cli.command import Exit
from goap.cli.live_run import LiveRun, built
from goap.cli.options import DemoOptions
from goap.cli.progress import Progress
from goap.cli.replaying import note_differences
from goap.cli.terminal import note, prints_to_stderr
from goap.errors import InputError
from goap.files.trace import TraceFile

if TYPE_CHECKING:
    from goap.view import Scene

V = TypeVar("V", bound="Scene")

GC_THRESHOLD = 20_000
"""A plain choice. With Python's default, a crowd stalls on full collections that free nothing."""
_SECONDS_PER_STRIDE = 10


def run_demo(
    options: DemoOptions,
    build: Callable[[TextIO | None], S],
    *,
    seconds: float,
    meddle: Callable[..., object],
    scene: Callable[[S, V | None], V],
    status: Callable[[S], str],
    report: Callable[[S], None],
    watching: Callable[[S], AbstractContextManager[object]] = nullcontext,
) -> None:
    """Run `build(trace_stream)` until it is over or its window is closed, then report on it.

    `seconds` is the run's length as far as it is known, and the moment of the screenshot.
    `scene` is also given the last scene that it made, if any, so as not to paint a map twice.
    The run happens inside `watching`, until the window loads another. A replay that departs from
    its trace exits with 1.
    """
    latest: V | None = None

    def next_scene(simulation: S) -> Scene:
        nonlocal latest
        latest = scene(simulation, latest)
        return latest

    with ExitStack() as stack:
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(GC_THRESHOLD)
        run: LiveRun[S] | Replay[S]
        outputs = stack.enter_context(ExitStack())
        if options.replay is None:
            run = LiveRun(options, build, outputs)
        else:
            run = _replay_of(options.replay, _from_its_start(options, build), meddle)
            note_differences(options.replay, [plugin.name for plugin in options.plugins])
            seconds = min(seconds, run.duration)
        outputs.enter_context(watching(run.simulation))
        if options.headless or not _watch(run, options, next_scene):
            _run_headless(run, options, seconds, next_scene, status)
        if isinstance(run, LiveRun):
            run.finish()
    report(run.simulation)
    if isinstance(run, Replay) and run.departure is not None:
        note(run.departure)
        raise click.exceptions.Exit(Exit.FAILED)
    if isinstance(run, Replay):
        note(f"The run matches the trace up to {round(run.time, 3):g} s.")


def _from_its_start(
    options: DemoOptions, build: Callable[[TextIO | None], S]
) -> Callable[[TextIO], S]:
    if options.saving is None or (save := options.saving.start) is None:
        return build

    def build_and_load(stream: TextIO) -> S:
        simulation, _ = built(options, build, save)
        simulation.world.trace.redirect(stream)
        return simulation

    return build_and_load


def _replay_of(
    trace: TraceFile, build: Callable[[TextIO], S], meddle: Callable[..., object]
) -> Replay[S]:
    try:
        return Replay(build, trace.events, meddle)
    except InputError as error:
        raise InputError(error.cause, file=error.file or trace.path, place=error.place) from None


def _watch(run: LiveRun[S] | Replay[S], options: DemoOptions, scene: Callable[[S], Scene]) -> bool:
    from goap.view import NoDisplay, show

    replay = run if isinstance(run, Replay) else None
    saves = run if isinstance(run, LiveRun) and options.saving is not None else None
    try:
        show(lambda: scene(run.simulation), replay=replay, saves=saves)
    except NoDisplay as error:
        note(f"Running headless: {error}")
        return False
    return True


def _run_headless(
    run: LiveRun[S] | Replay[S],
    options: DemoOptions,
    seconds: float,
    scene: Callable[[S], Scene],
    status: Callable[[S], str],
) -> None:
    world = run.simulation.world
    start, length = world.time, max(0, seconds - world.time)

    def run_to(time: float) -> None:
        while (left := time - world.time) > TICK / 2 and not run.is_over:
            run.advance(min(round(left / TICK) * TICK, _SECONDS_PER_STRIDE))
            progress.update(world.time, status(run.simulation))

    with ExitStack() as stack:
        stack.enter_context(prints_to_stderr(options.json))
        # Set up before the run, so that a missing OpenGL shows at once and the charts see it all.
        if options.screenshot is not None:
            from goap.view import Photographer

            photographer = stack.enter_context(Photographer(scene(run.simulation)))
        if options.record is not None:
            from goap.view.output.recording import Recording

            recording = stack.enter_context(Recording(scene(run.simulation), seconds=length))
        progress = stack.enter_context(Progress("Simulating", total=seconds))
        if options.record is not None:
            for frame in range(int(length / recording.interval) + 1):
                run_to(start + frame * recording.interval)
                recording.capture()
            recording.save(options.record)
        run_to(seconds)
        if options.screenshot is not None:
            photographer.save(options.screenshot)
        while not run.is_over:
            run.advance(_SECONDS_PER_STRIDE)
