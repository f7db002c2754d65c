"""A cache round a method that a copy of its owner does not share."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar

T = TypeVar("T")


def memoised(function: Callable[..., T], size: int) -> Callable[..., T]:
    """Like `lru_cache(size)(function)`, which `deepcopy` shares and `pickle` may refuse.

    A copy starts empty, and calls the copy of `function`.
    """
    return _Memoised(lru_cache(size)(function))


class _Memoised(partial[Any]):  # a `partial`, so that a hit runs no Python
    def __reduce__(self) -> tuple[Any, ...]:
        cached: Any = self.func
        return memoised, (cached.__wrapped__, cached.cache_parameters()["maxsize"])
