"""Long work that can stop and go on. `sliced_search` says how the parts fit together."""

from collections.abc import Callable, Generator, Iterable, Sequence
from threading import Lock
from typing import Generic, ParamSpec, Self, TypeAlias, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

Pausable: TypeAlias = Generator[float, None, T]
"""Work under way. At each pause it yields the work done since the last, and it returns a `T`."""

STRIDE = 250
"""The work to aim for between pauses, in the units of `MAX_WORK`. Set by hand."""


def finish(work: Generator[object, None, T]) -> T:
    """Run `work` to its end, with no pause."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def batches(items: Sequence[T], work_each: float) -> Iterable[tuple[Sequence[T], float]]:
    """`items` in runs of about one `STRIDE`, each with its work."""
    if len(items) * work_each <= STRIDE:
        return ((items, len(items) * work_each),)
    size = int(STRIDE / work_each) or 1
    runs = (items[first : first + size] for first in range(0, len(items), size))
    return ((run, len(run) * work_each) for run in runs)


def mapped(function: Callable[..., T], items: Sequence[object], work: float) -> Pausable[list[T]]:
    """`function` of each item, where one call takes about `work`."""
    results: list[T] = []
    for batch, done in batches(items, work):
        results += map(function, batch)
        yield done
    return results


class Tally:
    """The work since the last pause, for uneven steps: `if tally.add(n): yield tally.take()`."""

    work: float = 0

    def add(self, work: float) -> bool:
        """Whether a pause is now due."""
        self.work += work
        return self.work >= STRIDE

    def take(self) -> float:
        work, self.work = self.work, 0
        return work


class NotReady(Exception):  # a signal within the toolkit, not an error
    """From a function in an inner loop that is seldom slow: run `work`, and then call it again."""

    def __init__(self, work: Pausable[None]) -> None:
        self.work = work


def when_ready(function: Callable[[int], T], argument: int) -> Pausable[T]:
    """The result of a function that may raise `NotReady`."""
    while True:
        try:
            return function(argument)
        except NotReady as signal:
            work = signal.work
        yield from work


class BuiltInSteps(Generic[P]):
    """`Table(...)` builds one at once, and `yield from Table.in_steps(...)` does so with pauses."""

    def __init__(self, *args: P.args, **kwargs: P.kwargs) -> None:
        finish(self._build(*args, **kwargs))

    @classmethod
    def in_steps(cls, *args: P.args, **kwargs: P.kwargs) -> Pausable[Self]:
        built = cls.__new__(cls)
        yield from built._build(*args, **kwargs)  # noqa: SLF001
        return built

    def _build(self, *args: P.args, **kwargs: P.kwargs) -> Pausable[None]:
        """What `__init__` would do."""
        raise NotImplementedError


class SharedWork(Generic[T]):
    """Work that is done once. Whichever search or thread wants the result takes the next step."""

    def __init__(self, begin: Callable[[], Pausable[T]]) -> None:
        self._begin, self._lock = begin, Lock()
        self._steps: Pausable[T] | None = None
        self._result: T | None = None
        self.pauses: list[float] = []

    def result(self, *, in_full: bool = False) -> Pausable[T]:
        """With `in_full`, it pauses as if it did all the work, whoever has done that."""
        paused = 0
        while self._result is None:
            with self._lock:  # never held over a pause
                if not in_full and self._result is None:
                    self._take_step()
                    paused = len(self.pauses) - 1
                while self._result is None and paused >= len(self.pauses):
                    self._take_step()
                if self._result is not None:
                    break
                work = self.pauses[paused]
            paused += 1
            yield work
        if in_full:
            yield from self.pauses[paused:]
        return self._result

    def _take_step(self) -> None:
        steps, self._steps = self._steps, None
        if steps is None:
            steps, self.pauses = self._begin(), []
        try:
            self.pauses.append(next(steps))
        except StopIteration as end:
            self._result = end.value
        else:
            self._steps = steps  # not after an error, so that the next to ask begins afresh
