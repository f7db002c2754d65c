"""A run on a worker, which may be another machine or an old process, and so have other code."""

import pickle
import platform
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from importlib import import_module
from typing import Any, NamedTuple

from goap import GoapError
from shop_sim.experiment.digests import MISSING, TOOLKIT, Digests, installed_digest, loaded_digest

_TOOLKIT_NAME = "goap-toolkit"
_REMEDY = "give it the same as here, and restart it"
# The package imports this module before `runs`. If that came first, this process had loaded a
# version that took no digests, and the files were upgraded under it.
_IS_HALF_UPGRADED = "shop_sim.experiment.runs" in sys.modules


class OtherCode(GoapError):
    """A worker's code is not that of the process that sent the run."""


def submit(executor: Executor, play: Callable[[], Any], code: Digests) -> Future[Any]:
    """Have `play` called by a worker whose modules have these digests. Any other refuses.

    The executor is given only bytes and a standard function. Dask's scheduler and workers unpickle
    what they are given, and with another version that would fail before any check of ours.
    """
    return executor.submit(pickle.loads, pickle.dumps(_Call(pickle.dumps(play), code)))


def refusal(error: BaseException | None) -> str | None:
    """What to tell the user, if a run ended with `error` because its worker has other code."""
    if isinstance(error, OtherCode):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and f"{__name__}.".startswith(f"{error.name}."):
        return f"a worker has an older goap-toolkit, or none; {_REMEDY}"
    return None


class _Call(NamedTuple):
    """Unpickling it does the run."""

    play: bytes
    code: Digests

    def __reduce__(self) -> tuple[Any, ...]:
        return _play_if_same, tuple(self)


def _play_if_same(play: bytes, code: Digests) -> Any:
    import_module("shop_sim.experiment")  # waits for any thread that is still importing it
    if _IS_HALF_UPGRADED:
        raise _outdated(_TOOLKIT_NAME)
    _require(tuple(pair for pair in code if pair[0] in TOOLKIT), loaded_digest)
    modules = len(sys.modules)
    try:
        return pickle.loads(play)()
    finally:
        # A plugin may add to `sys.path`, so what it imports can be found only now. Other code is
        # also the likeliest cause of an error, so it is reported in the error's place.
        _require(code, loaded_digest)
        if len(sys.modules) != modules:  # the run read source files, which may have changed
            _require(code, installed_digest)


def _require(code: Digests, digest_of: Callable[[str], str]) -> None:
    for name, expected in code:
        if (found := digest_of(name)) == expected:
            continue
        what = _TOOLKIT_NAME if name in TOOLKIT else f"the plugin's import {name!r}"
        if installed_digest(name) == expected:
            raise _outdated(what)
        fault = "lacks" if found == MISSING else "has another version of"
        raise OtherCode(f"a worker on {platform.node()} {fault} {what}; {_REMEDY}")


def _outdated(what: str) -> OtherCode:
    return OtherCode(f"a worker on {platform.node()} loaded {what} before it changed; restart it")
