"""Every error that the toolkit raises on purpose."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable
from os import PathLike, fspath

# Comparing names is slow, and a hint must not hold up its refusal.
_LONGEST_COMPARED = 100
_MOST_COMPARED = 2_000


class GoapError(Exception):
    """The base of the toolkit's errors. Its message is fit to show without a traceback."""


class ModelError(GoapError, ValueError):
    """A fact, action, goal or problem is defined in a way that makes no sense."""


class MixedKindsError(ModelError):
    """One `fact` is used as two kinds, such as a bool and a number."""

    def __init__(self, message: str, fact: str = "") -> None:
        super().__init__(message)
        self.fact = fact


class CallbackError(GoapError):
    """A user's cost, check, sensor or hook raised. The original is `__cause__`."""


class InputError(GoapError, ValueError):
    """A file or an argument cannot be used. Reads `file: place: cause`."""

    def __init__(
        self, cause: str, *, file: str | PathLike[str] | None = None, place: str | None = None
    ) -> None:
        self.cause = cause
        self.file = None if file is None else fspath(file)
        self.place = place
        super().__init__(": ".join(part for part in (self.file, place, cause) if part))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return `"; did you mean 'x'?"` to end a message with, or nothing if no name is close."""
    from difflib import get_close_matches  # only needed once something has gone wrong

    names = sorted(known)
    first = max(0, min(bisect(names, word) - _MOST_COMPARED // 2, len(names) - _MOST_COMPARED))
    close = get_close_matches(word[:_LONGEST_COMPARED], names[first : first + _MOST_COMPARED], n=1)
    return f"; did you mean {close[0]!r}?" if close else ""
