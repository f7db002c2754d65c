"""The queue at an object that only so many can use at once."""

from collections.abc import Callable
from itertools import islice


class Queue:
    """First come, first served. The first `capacity` of its members have their turn."""

    saved = ("_capacity", "_seconds_each", "_members")

    def __init__(self, capacity: int | None, seconds_each: float) -> None:
        self._capacity, self._seconds_each = capacity, seconds_each
        self._members: dict[object, Callable[[], None]] = {}

    def __contains__(self, member: object) -> bool:
        return member in self._members

    def join(self, member: object, on_turn: Callable[[], None]) -> None:
        self._members.setdefault(member, on_turn)
        self._give_turns()

    def leave(self, member: object) -> None:
        del self._members[member]
        self._give_turns()

    def seconds_until_turn(self, member: object = None) -> float:
        """By default, for one who would join now."""
        if self._capacity is None:
            return 0
        ahead = [*self._members].index(member) if member in self else len(self._members)
        return max(0, ahead + 1 - self._capacity) * self._seconds_each / self._capacity

    def _give_turns(self) -> None:
        for on_turn in tuple(islice(self._members.values(), self._capacity)):
            on_turn()
