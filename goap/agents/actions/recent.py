"""A bounded cache for the grounding of tasks."""

from typing import Any, TypeVar

V = TypeVar("V")


class Recent(dict[object, V | None]):
    """`cache[key]` is None if absent. Of its two generations, a hit in the young runs no Python."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._old: dict[object, V | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Recent, (self.size,)  # a copy starts empty, as some keys are ids

    def __missing__(self, key: object) -> V | None:
        value = self._old.pop(key, None)
        return None if value is None else self.put(key, value)

    def drop(self, key: object) -> None:
        self.pop(key, None)
        self._old.pop(key, None)

    def put(self, key: object, value: V) -> V:
        if len(self) >= self.size:
            self._old = self.copy()
            self.clear()
        self[key] = value
        return value
