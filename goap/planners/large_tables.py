"""Growing and freeing a search's tables in steps. For a large dict, either takes many frames."""

from typing import Any, Generic, TypeAlias, TypeVar, cast

from goap.planners.pausing import STRIDE, Pausable

K = TypeVar("K")
V = TypeVar("V")

LARGE = 20_000  # entries that a dict copies in about a millisecond; set by hand
SHARDS = 251  # a prime, as the low bits of packed states are far from random
_AT_ONCE = 1_000  # entries moved or freed in about one `STRIDE`


class ShardedDict(Generic[K, V]):
    """Many small dicts, chosen by the key's hash, so that none takes long to resize."""

    __slots__ = ("shards",)

    def __init__(self) -> None:
        self.shards: list[dict[K, V]] = [{} for _ in range(SHARDS)]

    def __getitem__(self, key: K) -> V:
        return self.shards[hash(key) % SHARDS][key]

    def __setitem__(self, key: K, value: V) -> None:
        self.shards[hash(key) % SHARDS][key] = value

    def get(self, key: K, default: V) -> V:
        return self.shards[hash(key) % SHARDS].get(key, default)

    def setdefault(self, key: K, default: V) -> V:
        return self.shards[hash(key) % SHARDS].setdefault(key, default)


Container: TypeAlias = list[Any] | dict[Any, Any]


def sharded(table: dict[K, V], held: list[Container], key_size: int = 1) -> Pausable[dict[K, V]]:
    """A stand-in for `table`, which is emptied into it. Its shards are added to `held`.

    A key takes up to `key_size` times the usual work to hash.
    """
    if isinstance(table, ShardedDict):
        return table
    spread = ShardedDict[K, V]()
    held += spread.shards
    while table:
        for _ in range(min(1 + _AT_ONCE // key_size, len(table))):
            key, value = table.popitem()
            spread[key] = value
        yield 2 * STRIDE
    return cast("dict[K, V]", spread)


def free(held: list[Container], entry_size: int = 1) -> Pausable[None]:
    """Empty `held` and everything in it. An entry takes up to `entry_size` times the usual work."""
    at_once = 1 + _AT_ONCE // entry_size
    while held:
        container = held.pop()
        while count := min(at_once, len(container)):
            if isinstance(container, list):
                del container[-count:]
            else:
                for _ in range(count):
                    container.popitem()
            yield STRIDE * count / at_once
