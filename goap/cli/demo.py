"""Running a demo the way that its options ask: in a window, for a picture, or headless."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TextIO

from goap.agents import World
from goap.cli.options import DemoOptions
from goap.cli.progress import Progress
from goap.cli.terminal import note, prints_aside
from goap.files import atomic_output

if TYPE_CHECKING:
    from goap.view import Scene

_SECONDS_PER_STRIDE = 10


class Simulation(Protocol):
    @property
    def world(self) -> World: ...
    @property
    def is_over(self) -> bool: ...
    def update(self, dt: float) -> None: ...


@contextmanager
def trace_stream(options: DemoOptions) -> Iterator[TextIO | None]:
    """The stream for `--trace`.

    A new file is written as the run goes, so that it outlives a crash. An existing one is
    replaced only by a run that ends well.
    """
    if options.trace is None:
        yield None
        return
    with atomic_output(options.trace) as draft:
        is_new = not options.trace.exists()
        with (options.trace if is_new else draft).open("w", encoding="utf-8", newline="\n") as out:
            yield out
        if is_new:
            options.trace.replace(draft)


def run_demo(
    options: DemoOptions,
    simulation: Simulation,
    *,
    seconds: float,
    make_scene: Callable[[], Scene],
    status: Callable[[], str],
) -> None:
    """Run until the simulation is over or its window is closed.

    `seconds` is the run's length as far as it is known, and the moment of the screenshot.
    """
    if not options.headless and _watch(make_scene):
        return
    with ExitStack() as stack:
        stack.enter_context(prints_aside(options.json))
        take_picture = None
        if options.screenshot is not None:
            take_picture = _set_up_picture(stack, make_scene, options.screenshot)
        progress = stack.enter_context(Progress("Simulating", total=seconds))
        while (left := seconds - simulation.world.time) > 1 / 120 and not simulation.is_over:
            simulation.update(min(left + 1 / 120, _SECONDS_PER_STRIDE))
            progress.update(simulation.world.time, status())
        if take_picture is not None:
            take_picture()
        while not simulation.is_over:
            simulation.update(_SECONDS_PER_STRIDE)


def _watch(make_scene: Callable[[], Scene]) -> bool:
    from goap.view import NoDisplay, show

    try:
        show(make_scene)
    except NoDisplay as error:
        note(f"Running headless: {error}")
        return False
    return True


def _set_up_picture(
    stack: ExitStack, make_scene: Callable[[], Scene], path: Path
) -> Callable[[], None]:
    """Done before the run, so that a missing OpenGL shows at once and the charts see it all."""
    from goap.view import Photographer

    photographer = stack.enter_context(Photographer(make_scene()))
    return lambda: photographer.save(path)
