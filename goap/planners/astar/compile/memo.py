"""A bounded memo for the inner loops, where a hit must cost one dict look-up and no call."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

MEMO_SIZE = 512  # a plain choice, not measured
FAMILY_BYTES = 25_000_000  # a limit on a set of memos, checked by `benchmarks.memory`


def size_for(memos: int, bits: int) -> int:
    """The size for each of many memos of `bits`-bit masks, so that together they stay small."""
    return max(2, min(MEMO_SIZE, FAMILY_BYTES // ((memos or 1) * (100 + bits // 7))))


class Memo(dict[K, V]):
    """`memo[key]` is `function(key)`. It is emptied when it holds `size` entries."""

    __slots__ = ("_function", "_size")

    def __init__(self, function: Callable[[K], V], size: int = MEMO_SIZE) -> None:
        self._function, self._size = function, size

    def __missing__(self, key: K) -> V:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._function(key)
        return value
