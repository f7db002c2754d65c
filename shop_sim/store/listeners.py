"""How a thing announces a change without knowing who cares."""

from collections.abc import Callable


class Listeners(list[Callable[[], object]]):
    """Call it to call each listener, in order."""

    def __call__(self) -> None:
        for listener in self:
            listener()
