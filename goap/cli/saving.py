"""`--save` and `--load`. A save is data: it says how to build the game, and never loads code."""

import functools
import json
import reprlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

import attrs
import click
from click.core import ParameterSource

from goap.agents import Simulation
from goap.cli.numbers import FiniteFloat
from goap.cli.options import DemoOptions, Saving, check_outputs
from goap.cli.replaying import recorded_planner, require_demo
from goap.errors import InputError
from goap.files.saves import SaveFile
from goap.files.trace import MAX_SECONDS, TraceFile

T = TypeVar("T")

_NOT_COMPARED = ("format", "version", "plugins")


def save_options(*, may_differ: Collection[str] = ()) -> Callable[[Callable[..., T]], Any]:
    """Add `--save`, `--save-at` and `--load` to a `Simulation`'s command, below `demo_options`.

    `may_differ` names the settings that need not be the save's, such as "scenario.seconds".
    """

    def decorate(command: Callable[..., T]) -> Callable[..., T]:
        @click.option("--save", metavar="FILE", help="Save the game as the run ends, or on F5.")
        @click.option(
            "--save-at",
            type=FiniteFloat(0, MAX_SECONDS),
            metavar="SECONDS",
            help="Save at this time instead, and run on. Implies --headless.",
        )
        @click.option("--load", metavar="FILE", help="Go on from a saved game.")
        @functools.wraps(command)
        def with_options(
            *arguments: Any,
            options: DemoOptions,
            save: str | None,
            save_at: float | None,
            load: str | None,
            **others: Any,
        ) -> T:
            if save_at is not None and save is None:
                raise click.UsageError("--save-at needs --save.")
            check_outputs(save)
            start = None if load is None else SaveFile(load)
            saving = Saving(None if save is None else Path(save), save_at, start, (*may_differ,))
            headless = options.headless or save_at is not None
            options = attrs.evolve(options, saving=saving, headless=headless)
            if options.replay is not None:
                _require_its_start(options.replay, start)
            elif start is not None:
                options = _with_seed_and_planner(options, start)
            options.check_outputs()
            return command(*arguments, options=options, **others)

        return with_options

    return decorate


def _with_seed_and_planner(options: DemoOptions, save: SaveFile) -> DemoOptions:
    """One that is given is left, to be compared with the save's."""
    source = click.get_current_context().get_parameter_source
    saved = {"seed": save.header["seed"], "planner": recorded_planner(save)}
    taken = {key: saved[key] for key in saved if source(key) is not ParameterSource.COMMANDLINE}
    return attrs.evolve(options, **taken)


def _require_its_start(trace: TraceFile, save: SaveFile | None) -> None:
    if (loaded := trace.header.get("loaded")) == (save and save.checksum):
        return
    if loaded is None:
        cause = "this trace does not begin from a save, so leave out --load"
    else:
        cause = f"this trace begins from {'another' if save else 'a'} save; give that with --load"
    raise InputError(cause, file=trace.path, place="loaded")


def require_plugins(save: SaveFile, options: DemoOptions) -> None:
    given = [plugin.name for plugin in options.plugins]
    if lacking := [name for name in save.header["plugins"] if name not in given]:
        needed = " ".join(f"--plugin {name}" for name in lacking)
        cause = f"a save loads no code, and this one needs {needed}"
        raise InputError(cause, file=save.path, place="plugins")


def restore(simulation: Simulation, save: SaveFile, may_differ: Collection[str]) -> list[str]:
    """Put the save onto a simulation that is just built. Returns what did not fit."""
    header = json.loads(json.dumps(simulation.world.trace.header))
    require_demo(save, header["demo"])
    for place, saved, asked in _differences(save.header, header):
        if place not in (*_NOT_COMPARED, *may_differ):
            values = f"the save has {_brief(saved)}, but the options give {_brief(asked)}"
            raise InputError(f"{values}; --load alone is enough", file=save.path, place=place)
    try:
        return simulation.restore(save.state)
    except InputError as error:
        place = ".".join(filter(None, ("world", error.place)))
        raise InputError(error.cause, file=save.path, place=place) from None


def _differences(saved: Any, asked: Any, place: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(saved, dict) and isinstance(asked, dict):
        for key in saved | asked:
            yield from _differences(saved.get(key), asked.get(key), f"{place}.{key}")
    elif saved != asked:
        yield place.removeprefix("."), saved, asked


def _brief(value: object) -> str:
    if isinstance(value, list) and any(isinstance(each, dict | list) for each in value):
        return f"a list of {len(value):,}"
    return "none" if value is None else reprlib.repr(value)
