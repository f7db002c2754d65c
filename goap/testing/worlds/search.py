"""`check_world`: drawing sequences of outside events, and cutting down one that fails."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import attrs
from hypothesis import strategies as st

from goap.agents import Agent, Simulation, World
from goap.errors import ModelError
from goap.model.values import as_amount
from goap.testing.sampling import varied_sample
from goap.testing.worlds.checker import TICKS_PER_SECOND, LawChecker
from goap.testing.worlds.laws import BrokenInvariant, BrokenLaw

MOST_EVENTS = 8
_BUILT_IN = ("interrupt", "pause", "resume", "remove")


class OutsideEvent(NamedTuple):
    tick: int
    kind: str | int
    """One of the built-in kinds, or an index into `changes`."""
    subject: str | int
    """A name, or until the event has first happened, a number that picks one."""


class Failure(NamedTuple):
    error: Exception
    events: list[OutsideEvent]
    tick: int

    @property
    def kind(self) -> object:
        return self.error.law if isinstance(self.error, BrokenLaw) else type(self.error)


def check_world(
    build: Callable[[], World | Simulation],
    invariant: Callable[[World], object] | None = None,
    changes: Iterable[Callable[[World], object]] = (),
    seconds: float = 30,
    examples: int = 50,
    seed: int = 0,
) -> None:
    """Raise `AssertionError`, with a short case as code, if a law or `invariant(world)` breaks.

    Each example runs a fresh `build()` for `seconds`, while entities are removed, agents are
    interrupted, paused and resumed, and `changes` are called with the world.
    """
    __tracebackhide__ = True
    if not isinstance(changes, Iterable):
        raise ModelError(f"changes must be a list of functions of the world, not {changes!r}")
    ticks = round(as_amount(seconds, "seconds") * TICKS_PER_SECOND)
    game = _Game(build, invariant, tuple(changes), ticks)
    for events in varied_sample(game.sequences(), examples=examples, seed=seed):
        if failure := game.play(events):
            failure = _reduced(failure, game)
            error = failure.error
            is_verdict = isinstance(error, BrokenLaw | BrokenInvariant)
            what = error if is_verdict else f"the game raised {type(error).__name__}: {error}"
            raise AssertionError(
                f"after {_seconds(failure.tick)} s, {what}\n\n{game.as_code(failure)}"
            ) from (error.__cause__ if is_verdict else error)


@attrs.define
class _Game:
    build: Callable[[], World | Simulation]
    invariant: Callable[[World], object] | None
    changes: tuple[Callable[[World], object], ...]
    ticks: int
    _last_built: object = None

    def __attrs_post_init__(self) -> None:
        if not callable(self.build):
            raise ModelError(f"build must be a function that makes a World, not {self.build!r}")
        for function in self.changes if self.invariant is None else (self.invariant, *self.changes):
            if not callable(function):
                raise ModelError(f"expected a function of the world, not {function!r}")
        if self.ticks < 1:
            raise ModelError("seconds must be at least one tick, 1/60")

    def sequences(self) -> st.SearchStrategy[list[OutsideEvent]]:
        kinds: st.SearchStrategy[str | int] = st.sampled_from(_BUILT_IN)
        if self.changes:
            kinds = st.sampled_from(range(len(self.changes))) | kinds
        # Most games do most in their first seconds.
        ticks = st.integers(0, self.ticks - 1) | st.integers(0, self.ticks // 6)
        event = st.builds(OutsideEvent, ticks, kinds, st.integers(0, 1000))
        return st.lists(event, max_size=MOST_EVENTS).map(_in_order)

    def play(self, events: Sequence[OutsideEvent]) -> Failure | None:
        done: list[OutsideEvent] = []
        try:
            game = self.build()
        except Exception as error:
            return Failure(error, done, 0)
        checker = LawChecker(game, self.invariant)
        world, tick = checker.world, 0
        if world is self._last_built:
            raise ModelError("build must make a fresh World each time, but gave the same one twice")
        self._last_built, start = world, world.time
        try:
            with checker:
                for event in events:
                    checker.update((event.tick - tick) / TICKS_PER_SECOND)
                    tick = event.tick
                    if isinstance(game, Simulation) and game.is_over:
                        break
                    if named := _named(event, world, done):
                        done.append(named)
                        self._apply(named, world)
                checker.update((self.ticks - tick) / TICKS_PER_SECOND)
        except Exception as error:
            return Failure(error, done, round((world.time - start) * TICKS_PER_SECOND))
        return None

    def _apply(self, event: OutsideEvent, world: World) -> None:
        if isinstance(event.kind, int):
            self.changes[event.kind](world)
        elif event.kind == "remove":
            world.remove(world[str(event.subject)])
        else:
            getattr(world[str(event.subject)], event.kind)()

    def as_code(self, failure: Failure) -> str:
        arguments = [f"{_name(self.build, 'build')}()"]
        if self.invariant is not None:
            arguments.append(_name(self.invariant, "invariant"))
        lines, tick = ["world = checker.world"], 0
        for event in failure.events:
            lines += _waiting(event.tick - tick)
            tick, subject = event.tick, f"world[{event.subject!r}]"
            if isinstance(event.kind, int):
                lines.append(f"{self._name_of_change(event.kind)}(world)")
            elif event.kind == "remove":
                lines.append(f"world.remove({subject})")
            else:
                lines.append(f"{subject}.{event.kind}()")
        lines += _waiting(failure.tick - tick)
        head = f"with LawChecker({', '.join(arguments)}) as checker:"
        return "\n    ".join([f"from goap.testing import LawChecker\n\n{head}", *lines])

    def _name_of_change(self, index: int) -> str:
        names = [_name(change, f"changes[{i}]") for i, change in enumerate(self.changes)]
        return names[index] if names.count(names[index]) == 1 else f"changes[{index}]"


def _named(event: OutsideEvent, world: World, done: list[OutsideEvent]) -> OutsideEvent | None:
    """The event with the name of its subject, or None if there is no such thing just now."""
    if isinstance(event.kind, int):
        return event
    names = [each.name for each in (world.entities if event.kind == "remove" else world.agents)]
    if event.kind == "pause":
        names = [name for name in names if _pauses_as_usual(world[name])]
    if event.kind == "resume":
        names = [e.subject for e in done if e.kind == "pause" and e.subject in names]
    if isinstance(event.subject, str):
        return event if event.subject in names else None
    return event._replace(subject=names[event.subject % len(names)]) if names else None


def _pauses_as_usual(agent: Agent) -> bool:
    """A game may use these names for ends of its own."""
    return all(
        getattr(type(agent), name) is getattr(Agent, name) and callable(getattr(agent, name))
        for name in ("pause", "resume")
    )


def _reduced(failure: Failure, game: _Game) -> Failure:
    """A failure of the same kind, from which no one or two events can be left out."""
    while True:
        for events in _simpler(failure.events):
            if (other := game.play(events)) and other.kind == failure.kind:
                failure = other
                break
        else:
            return failure


def _simpler(events: list[OutsideEvent]) -> Iterator[list[OutsideEvent]]:
    for size in sorted({0, 1, len(events) - 2, len(events) - 1} & {*range(len(events))}):
        yield from map(list, combinations(events, size))
    for index, event in enumerate(events):
        second = event.tick // TICKS_PER_SECOND
        for tick in sorted({0, second // 2 * TICKS_PER_SECOND, second * TICKS_PER_SECOND}):
            if tick < event.tick:
                yield _in_order([*events[:index], event._replace(tick=tick), *events[index + 1 :]])


def _in_order(events: list[OutsideEvent]) -> list[OutsideEvent]:
    return sorted(events, key=lambda event: event.tick)


def _name(function: Any, otherwise: str) -> str:
    name = getattr(function, "__name__", "")
    is_usable = name.isidentifier() and name not in ("world", "checker")
    return name if is_usable and not hasattr(function, "__self__") else otherwise


def _waiting(ticks: int) -> list[str]:
    return [f"checker.update({_seconds(ticks)})"] if ticks else []


def _seconds(ticks: int) -> str:
    return f"{ticks / TICKS_PER_SECOND:.2f}".rstrip("0").rstrip(".")  # rounds back to the same tick
