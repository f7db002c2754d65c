"""Changes made from outside a run: checked, recorded and only then made, so that they replay."""

from __future__ import annotations

import inspect
import json
import reprlib
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from goap.agents.world import World
from goap.errors import ModelError, did_you_mean

Deed: TypeAlias = Callable[[], str]
"""Makes a change that has been checked, and says in a sentence what it did."""
IN_CALL = "in-call"
"""The key of a `meddle` event for the clock's `running_call`. No detail can have this name."""


class Meddler:
    """The ways to meddle with one sort of simulation, by name.

    A way is a function of the simulation and of keyword-only details. It changes nothing: it raises
    `ModelError`, or returns the deed.
    """

    def __init__(self, **ways: Callable[..., Deed]) -> None:
        self._ways = ways

    def apply(self, simulation: Any, what: object, details: Mapping[str, Any]) -> str:
        """Meddle with `simulation`, which has a `world` and `is_over`."""
        if not isinstance(what, str) or what not in self._ways:
            hint = did_you_mean(str(what)[:40], self._ways)
            raise ModelError(f"there is no meddling called {reprlib.repr(what)}{hint}")
        way = self._ways[what]
        _check_names(what, way, details)
        if simulation.is_over:
            raise ModelError("the run is over")
        deed = way(simulation, **details)
        world: World = simulation.world
        if call := world.clock_for_replays.running_call:
            details = {**details, IN_CALL: call}
        world.record("meddle", what=what, **json.loads(json.dumps(details)))  # as a file holds them
        return deed()

    @staticmethod
    def cell(at: object, width: int, height: int) -> tuple[int, int]:
        """The detail `at`, as a cell of a map of this size."""
        if not (isinstance(at, list | tuple) and [type(part) for part in at] == [int, int]):
            raise Meddler.misfit("at", "a cell, [x, y]", at)
        x, y = at
        if not (0 <= x < width and 0 <= y < height):
            raise ModelError("that is off the map")
        return x, y

    @staticmethod
    def misfit(detail: str, expected: str, given: object) -> ModelError:
        return ModelError(f"{detail} must be {expected}, not {reprlib.repr(given)}")


def _check_names(what: str, way: Callable[..., Deed], details: Mapping[str, Any]) -> None:
    _, *parameters = inspect.signature(way).parameters.values()
    known = [parameter.name for parameter in parameters]
    for name in details:
        if name not in known:
            hint = did_you_mean(name[:40], known)
            raise ModelError(f"{what} takes no {reprlib.repr(name)}{hint}")
    for parameter in parameters:
        if parameter.default is parameter.empty and parameter.name not in details:
            raise ModelError(f"{what} needs {parameter.name!r}")
