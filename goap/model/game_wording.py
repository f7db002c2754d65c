"""A game's own words for a task or a goal."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import attrs

from goap.errors import ModelError

Text: TypeAlias = str | Callable[..., str | None] | None


@attrs.frozen
class Wording:
    """Each part is text, or a function of `(agent)` or `(agent, target)` that gives text or None.

    In text, `{target}`, `{PARAMETER}` and `{FACT}` are filled in. A part that is left out is made
    from names and facts. A task's `reason` comes before its goal's. Nothing is read until a
    sentence is asked for.

    `{FACT:one|many}` counts in words. A function must be pure. If it gives None, or a field cannot
    be filled, the sentence from names is used. As a keyword, `wording="text"` gives only the
    phrase.
    """

    phrase: Text = None
    """What is done, starting with its verb: "open {target}"."""
    reason: Text = attrs.field(default=None, kw_only=True)
    """Why now: "{queue:person is|people are} queueing"."""
    going: Text = attrs.field(default=None, kw_only=True)
    """For a task, what is said during its walk: "going to {target}"."""
    otherwise: Text = attrs.field(default=None, kw_only=True)
    """For a goal, why it is met or not wanted: "nobody is queueing"."""

    def __attrs_post_init__(self) -> None:
        for part, given in attrs.asdict(self, recurse=False).items():
            if not (given is None or isinstance(given, str) or callable(given)):
                raise ModelError(f"a wording's {part} must be text or a function, not {given!r}")


def as_wording(given: object, what: str) -> Wording | None:
    """Text alone is the phrase."""
    if given is None or isinstance(given, Wording):
        return given
    if not isinstance(given, str):
        raise ModelError(f"{what} must be text or a Wording, not {given!r}")
    return Wording(given)
