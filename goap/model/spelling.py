"""Telling a typo from a family of names such as `room_a` and `room_b`.

A typo is a letter added, dropped, changed or swapped, another case or separator, or two words
swapped.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

LONGEST = 80
SHORTEST_WORD = 3


class Spelling:
    """Finds among `names` the one that another name was probably meant to be."""

    def __init__(self, names: Iterable[str]) -> None:
        self._words = {name: _words(name) for name in names if len(name) <= LONGEST}

    def meant(self, name: str) -> str | None:
        """The only name that is one typo from `name`. If there are several, they are a family."""
        if len(name) > LONGEST:
            return None
        words = _words(name)
        alike = {other for key in _keys(words) for other in self._index.get(key, [])[:8]} - {name}
        close = [other for other in alike if self._is_typo(name, other)]
        return close[0] if len(close) == 1 else None

    def _is_typo(self, name: str, other: str) -> bool:
        words, others = _words(name), self._words[other]
        if [w for w in words if w.isdigit()] != [w for w in others if w.isdigit()]:
            return False
        if "".join(words) == "".join(others):
            return min(map(len, words), default=0) > 1 or words != others
        if len(words) != len(others):
            return False
        differing = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
        if len(differing) != 1:  # hot_water for water_hot, but not on_a_b for on_b_a
            is_short = len(words) == 2 and min(map(len, words)) >= SHORTEST_WORD
            return is_short and words == others[::-1] and self._shapes[len(words), words[0]] <= 1
        ((typed, right),) = differing
        is_used_elsewhere = self._uses[typed] > (name in self._words)
        return not is_used_elsewhere and _one_edit_apart(typed, right)

    @cached_property
    def _index(self) -> dict[object, list[str]]:
        index: dict[object, list[str]] = {}
        for name, words in self._words.items():
            for key in _keys(words):
                index.setdefault(key, []).append(name)
        return index

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(word for words in self._words.values() for word in set(words))

    @cached_property
    def _shapes(self) -> Counter[tuple[int, str]]:
        """How many names of each length in words begin with each word."""
        return Counter((len(words), words[0]) for words in self._words.values() if words)


def _words(name: str) -> list[str]:
    name = unicodedata.normalize("NFKC", name)  # so that full-width letters are a typo too
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _keys(words: list[str]) -> set[object]:
    """Two names that are one typo apart share at least one of these."""
    return {tuple(sorted(words)), *_shortened("".join(words))}


def _shortened(word: str) -> set[str]:
    return {word[:n] + word[n + 1 :] for n in range(len(word) + 1)}


def _one_edit_apart(typed: str, right: str) -> bool:
    if len(right) < SHORTEST_WORD:
        return False
    if len(typed) != len(right):
        return typed in _shortened(right) or right in _shortened(typed)
    wrong = [n for n in range(len(right)) if typed[n] != right[n]]
    if len(wrong) == 1:
        return wrong != [0]  # wood and food are both words
    pair = slice(wrong[0], wrong[0] + 2)
    return wrong == [wrong[0], wrong[0] + 1] and typed[pair] == right[pair][::-1]
