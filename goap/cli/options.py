"""The options that every demo takes."""

import functools
import os
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import attrs
import click

from goap.cli.planners import DEFAULT_PLANNER, make_planner, planner_option
from goap.cli.plugins import Plugin, loaded_plugins
from goap.cli.replaying import recorded_planner, recorded_settings, refuse_other_settings
from goap.errors import InputError
from goap.files import check_writable
from goap.files.saves import SaveFile
from goap.files.trace import TraceFile
from goap.planners import Planner

T = TypeVar("T")

DEFAULT_SEED = 1


class Saving(NamedTuple):
    """`--save`, `--save-at` and `--load`, and the settings that need not be the save's."""

    file: Path | None = None
    time: float | None = None
    start: SaveFile | None = None
    may_differ: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class DemoOptions:
    """The shared options of one run.

    `headless` is also set by `--json`, `--screenshot` and `--record`. In a replay, `seed` and
    `planner` are the trace's.
    """

    headless: bool = False
    json: bool = False
    seed: int = DEFAULT_SEED
    planner: str = DEFAULT_PLANNER
    trace: Path | None = None
    screenshot: Path | None = None
    record: Path | None = None
    replay: TraceFile | None = None
    plugins: tuple[Plugin, ...] = ()
    saving: Saving | None = None
    """None for a command without `save_options`."""

    def make_planner(self, *, max_nodes: int | None = None) -> Planner:
        return make_planner(self.planner, max_nodes=max_nodes)

    def replayed(
        self, demo: str, key: str, cls: type[T], *, allowing: Collection[str] = ()
    ) -> T | None:
        """The settings under `key` in the header of the trace being replayed, if one is.

        It then refuses the command's own options, but for those that `allowing` names.
        """
        if self.replay is None:
            return None
        refuse_other_settings(allowing)
        return recorded_settings(self.replay, demo, key, cls)

    def loaded(self, demo: str, key: str, cls: type[T]) -> T | None:
        """The settings under `key` in the save being loaded, if one is."""
        save = None if self.saving is None else self.saving.start
        return None if save is None else recorded_settings(save, demo, key, cls)

    def check_outputs(self, *others: str | None, inputs: Iterable[str | Path] = ()) -> None:
        """Refuse an output, shared or not, that is unwritable or that the run already uses."""
        in_use = [*inputs, *(plugin.file for plugin in self.plugins)]
        if self.replay is not None:
            in_use.append(Path(self.replay.path))
        outputs = self.screenshot, self.record, self.trace, *others
        file, _, start, _ = self.saving or Saving()
        check_outputs(*outputs, file, inputs=in_use)
        if start is not None:  # only a new save may replace it
            check_outputs(*outputs, inputs=[Path(start.path)])


def demo_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the shared options to a click command, which gets them as one argument, `options`.

    The output files are known to be writable by the time that the command runs. An error
    that a plugin causes while it runs is given the plugin's file and line.
    """

    @click.option("--headless", is_flag=True, help="Run with no window, and print a report.")
    @click.option("--json", is_flag=True, help="Print the report as JSON. Implies --headless.")
    @click.option(
        "--seed",
        type=click.INT,
        default=DEFAULT_SEED,
        show_default=True,
        metavar="N",
        help="The same seed gives the same run.",
    )
    @planner_option
    @click.option("--trace", metavar="FILE", help="Write every decision to FILE, as JSON Lines.")
    @click.option(
        "--screenshot", metavar="FILE.png", help="Draw the run's end to a file, showing no window."
    )
    @click.option("--record", metavar="FILE.gif", help="Film the run, showing no window.")
    @click.option("--replay", metavar="FILE", help="Play a trace again, with a timeline.")
    @click.option(
        "--plugin",
        "plugin_files",
        multiple=True,
        metavar="FILE.py",
        help="Add the actions, goals and objects of a Python file. May be repeated.",
    )
    @functools.wraps(command)
    def with_options(
        *arguments: Any,
        headless: bool,
        json: bool,
        seed: int,
        planner: str,
        trace: str | None,
        screenshot: str | None,
        record: str | None,
        replay: str | None,
        plugin_files: tuple[str, ...],
        **others: Any,
    ) -> T:
        options = DemoOptions(
            headless=headless or json or screenshot is not None or record is not None,
            json=json,
            seed=seed,
            planner=planner,
            trace=_output(trace),
            screenshot=_picture(screenshot, "a screenshot", ".png"),
            record=_picture(record, "a recording", ".gif"),
        )
        if replay is not None:
            recorded = TraceFile(replay)
            seed, planner = recorded.header["seed"], recorded_planner(recorded)
            options = attrs.evolve(options, replay=recorded, seed=seed, planner=planner)
        inputs = [value for value in others.values() if isinstance(value, str | Path)]
        options.check_outputs(inputs=[*inputs, *plugin_files])
        with loaded_plugins(plugin_files, json=json) as plugins:
            return command(*arguments, options=attrs.evolve(options, plugins=plugins), **others)

    return with_options


def _picture(name: str | None, what: str, suffix: str) -> Path | None:
    if name is not None and Path(name).suffix.lower() != suffix:
        raise InputError(f"the name of {what} must end in {suffix}", file=name)
    return _output(name)


def _output(name: str | None) -> Path | None:
    check_outputs(name)  # as typed, since a Path drops the slash that ends a folder's name
    return None if name is None else Path(name)


def check_outputs(*outputs: str | Path | None, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse an output that cannot be written, is given twice, or is one of the `inputs`."""
    in_use = list(inputs)
    for output in outputs:
        if output is not None:
            check_writable(output)
            if any(_is_same_file(output, other) for other in in_use):
                cause = "this run already uses that file; choose another name"
                raise InputError(cause, file=output)
            in_use.append(output)


def _is_same_file(one: str | Path, other: str | Path) -> bool:
    try:
        return Path(one).samefile(other)  # even in another case, where the system ignores case
    except (OSError, ValueError):
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
