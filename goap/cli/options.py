"""The options that every demo takes."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import attrs
import click

from goap.cli.planners import DEFAULT_PLANNER, make_planner, planner_option
from goap.cli.plugins import Plugin, loaded_plugins
from goap.errors import InputError
from goap.files import check_writable
from goap.planners import Planner

T = TypeVar("T")

DEFAULT_SEED = 1


@attrs.frozen(kw_only=True)
class DemoOptions:
    """The shared options of one run. `headless` is also set by `--json` and `--screenshot`."""

    headless: bool = False
    json: bool = False
    seed: int = DEFAULT_SEED
    planner: str = DEFAULT_PLANNER
    trace: Path | None = None
    screenshot: Path | None = None
    plugins: tuple[Plugin, ...] = ()

    def make_planner(self, *, max_nodes: int | None = None) -> Planner:
        return make_planner(self.planner, max_nodes=max_nodes)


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
        plugin_files: tuple[str, ...],
        **others: Any,
    ) -> T:
        if screenshot is not None and Path(screenshot).suffix.lower() != ".png":
            raise InputError("the name of a screenshot must end in .png", file=screenshot)
        inputs = [value for value in others.values() if isinstance(value, str | Path)]
        inputs += plugin_files
        options = DemoOptions(
            headless=headless or json or screenshot is not None,
            json=json,
            seed=seed,
            planner=planner,
            trace=checked_output(trace, [*inputs, *([screenshot] if screenshot else [])]),
            screenshot=checked_output(screenshot, inputs),
        )
        with loaded_plugins(plugin_files, json=json) as plugins:
            return command(*arguments, options=attrs.evolve(options, plugins=plugins), **others)

    return with_options


def checked_output(name: str | None, in_use: list[str | Path]) -> Path | None:
    if name is None:
        return None
    check_writable(name)
    if any(os.path.realpath(name) == os.path.realpath(other) for other in in_use):
        raise InputError("this run already uses that file; choose another name", file=name)
    return Path(name)
