"""Warning of a name in a subclass that was probably meant to be one of the toolkit's."""

from __future__ import annotations

import warnings
from collections.abc import Collection
from difflib import get_close_matches

# Plain choices: `on_arrival` and `efects` are caught, and `on_stop` and `target_kind` are not.
_HOOK_LIKENESS, _SETTING_LIKENESS = 0.8, 0.85


def warn_of_near_misses(defined: Collection[str], known: Collection[str], where: str) -> None:
    unused = [name for name in known if name not in defined]
    for name in defined:
        if name in known or name.startswith("_"):
            continue
        likeness = _HOOK_LIKENESS if name.lower().startswith("on") else _SETTING_LIKENESS
        for meant in get_close_matches(name.lower(), unused, n=1, cutoff=likeness):
            message = f"{where} has {name!r}, which nothing will use; did you mean {meant!r}?"
            warnings.warn(message, stacklevel=4)
