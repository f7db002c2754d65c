"""Writing to the terminal, so that users' text stays text."""

from __future__ import annotations

import json
import sys
import unicodedata
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_OVERRIDES = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def printable(text: object) -> str:
    """`text` on one line, with control characters spelled out and so made harmless."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in _UNSAFE_CATEGORIES
        or character in _DIRECTION_OVERRIDES
        else character
        for character in str(text)
    )


def console(*, stderr: bool = False) -> Console:
    """A rich console that reads no markup or emoji codes. Pass names through `printable`."""
    from rich.console import Console  # slow to import, and `--json` needs none of it

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which here means "no plan"

    return PipeAwareConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def note(message: object) -> None:
    """Say one line on standard error."""
    if sys.stderr is not None:  # or else `print` would fall back on standard output
        print(printable(message), file=sys.stderr, flush=True)


def prints_to_stderr(is_wanted: bool) -> AbstractContextManager[object]:
    """Send `print` to standard error, so that a user's code cannot spoil the JSON that follows."""
    return redirect_stdout(sys.stderr) if is_wanted else nullcontext()


def print_json(result: object) -> None:
    """Write a result to standard output as one line of strict, ASCII-only JSON."""
    print(json.dumps(result, allow_nan=False))
