"""A world's named random streams, of which it keeps track so that they can be saved."""

from __future__ import annotations

from itertools import count
from random import Random
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

Key: TypeAlias = tuple[str, int]
"""A stream's name, and which of the live streams of that name it is."""


class Streams:
    """A stream that the game has let go of is forgotten."""

    def __init__(self) -> None:
        self.live: WeakValueDictionary[Key, Random] = WeakValueDictionary()
        self.unclaimed: dict[Key, Random] = {}
        """Restored streams that the game has not asked for again."""

    def new(self, seed: object, name: str) -> Random:
        keys = ((str(name), nth) for nth in count())
        key = next(key for key in keys if key in self.unclaimed or key not in self.live)
        stream = self.unclaimed.pop(key) if key in self.unclaimed else seeded(seed, name)
        self.live[key] = stream
        return stream

    def __getstate__(self) -> Any:
        return dict(self.live), self.unclaimed

    def __setstate__(self, state: Any) -> None:
        self.live, self.unclaimed = WeakValueDictionary(state[0]), state[1]


def seeded(seed: object, name: str) -> Random:
    return Random(f"{seed}/{name}")
