"""Overhearing the calls to an object's public methods, and leaving it as it was afterwards."""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

from goap.agents import Task

_ABSENT = object()


class Spies:
    def __init__(self) -> None:
        self._placed: dict[tuple[int, str], tuple[object, object, object]] = {}

    def place(self, owner: object, method: str, spy: Callable[..., Any]) -> None:
        """Send calls to `spy`, with the real method as the first argument."""
        own, key = vars(owner), (id(owner), method)
        if key in self._placed and own.get(method) is self._placed[key][1]:
            return
        real = getattr(owner, method)
        if not callable(real):  # the game uses the name for a value of its own
            return
        wrapper = update_wrapper(partial(spy, real), real, updated=())
        self._placed[key] = owner, wrapper, own.get(method, _ABSENT)
        own[method] = wrapper

    def remove_all(self) -> None:
        for (_, method), (owner, wrapper, before) in self._placed.items():
            own = vars(owner)
            if own.get(method) is not wrapper:  # the game has put something else there
                continue
            if before is _ABSENT:
                del own[method]
            else:
                own[method] = before
        self._placed.clear()


def has_own(task: Task, method: str) -> bool:
    """Whether the game gave this method. The runtime skips some that it did not give."""
    return getattr(getattr(task, method), "__func__", None) is not getattr(Task, method)
