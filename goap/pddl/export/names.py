"""Legal and distinct PDDL names for the names that users give."""

import re
import unicodedata

_LONGEST = 80
_KEYWORDS = """
    define domain problem either object number undefined and or not imply exists forall when assign
    increase decrease scale-up scale-down minimize maximize total-cost total-time at over start end
    all always sometime within at-most-once sometime-after sometime-before always-within hold-during
    hold-after preference is-violated oneof unknown probabilistic abs sin cos tan asin acos atan
    atan2 inf infinity nan true false
"""  # PDDL's own, and those that common parsers add


class Names:
    """One for a whole domain, as some parsers do not let an action share a predicate's name."""

    def __init__(self) -> None:
        self.meanings: dict[str, str] = {}
        """What each name stands for, in the user's words."""
        self._keywords = frozenset(_KEYWORDS.split())
        self._counts: dict[str, int] = {}

    def new(self, meaning: str, sort: str) -> str:
        """`sort` is a word to begin with, if the name cannot stand alone."""
        letters = unicodedata.normalize("NFKD", meaning).casefold()
        letters = "".join(each for each in letters if not unicodedata.combining(each))
        stem = "-".join(re.findall(r"[a-z0-9_]+", letters))[:_LONGEST]
        if not stem[:1].isalpha() or stem in self._keywords:
            stem = f"{sort}-{stem}"
        name = stem = stem.rstrip("-")
        while name in self.meanings or name in self._keywords:
            count = self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem}-{count}"
        self.meanings[name] = meaning
        return name
