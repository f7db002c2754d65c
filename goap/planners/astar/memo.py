"""A table that fills itself, up to a limit."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

MEMO_SIZE = 512


class Memo(dict[K, V]):
    """`memo[key]` is `function(key)`, at the price of a dict look-up once it is known."""

    __slots__ = ("_function",)

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, key: K) -> V:
        if len(self) >= MEMO_SIZE:
            self.clear()
        value = self[key] = self._function(key)
        return value
