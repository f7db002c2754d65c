"""Just enough English grammar to make sentences of names."""

import re
from collections.abc import Sequence
from enum import Enum

_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_STRESSED_AT_END = re.compile(r"(begin|forget|patrol|control|equip|commit|submit|admit|emit)$")
_ONE_SHORT_SYLLABLE = re.compile(r"(un|re(?=s[eu]|run|fit))?(s?qu|[^aeiou])*[aeiou][^aeiouwxy]")
_ADJECTIVE = re.compile(
    r".+([^e]ed|ful|less|ous|able|ible|[^aeiou]{2}y|py|zy|sy|ing)|fed|lit|seen|done|gone|built|made"
    r"|paid|sold|won|lost|found|held|taken|broken|hidden|known|eaten|open|shut|full|empty|ready"
    r"|wary|safe|alive|dead|asleep|awake|alert|clean|dry|wet|warm|cold|hot|free|loose|ripe|rich"
    r"|near|inside|outside|home|hurt|low|high|dark|on|off|up|down"
)


def words_of(name: str) -> str:
    """`fetch_axe` and `FetchAxe` as "fetch axe"."""
    if " " not in name and re.search(r"[a-z][A-Z]", name):
        name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).lower()
    return " ".join(name.replace("_", " ").split()) or name


def quoted(name: str) -> str:
    """For a name that may be a verb, a noun or an adjective."""
    return f"“{words_of(name)}”"


def gerund(phrase: str) -> str:
    """Turn "chop the oak" into "chopping the oak"."""
    verb, space, rest = phrase.partition(" ")
    if not (verb.isascii() and verb.isalpha()) or re.fullmatch(r".*[aeiouy].*ing", verb):
        return phrase
    verb = verb.lower()
    if verb.endswith("ie"):
        verb = f"{verb[:-2]}y"
    elif re.search(r"..(?<![eoy])e$", verb) and verb != "queue":
        verb = verb[:-1]
    elif _ONE_SHORT_SYLLABLE.fullmatch(verb) or _STRESSED_AT_END.search(verb):
        verb += verb[-1]
    return f"{verb}ing{space}{rest}"


def is_adjective(word: str) -> bool:
    return _ADJECTIVE.fullmatch(word) is not None


def definite(name: str) -> str:
    """As in "the axe", but "till 2" and "Rex"."""
    name = name.replace("_", " ")
    is_common = name.islower() and not re.search(r"\d|^(the|an?) ", name)
    return f"the {name}" if is_common else name


def indefinite(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


def counted(number: float, one: str, many: str) -> str:
    """As in "one person is", "six people are" or "40 people are"."""
    is_small = number == int(number) and 0 <= number < len(_NUMBERS)
    return f"{_NUMBERS[int(number)] if is_small else spoken(number)} {one if number == 1 else many}"


def spoken(value: object) -> str:
    if isinstance(value, Enum):
        return words_of(value.name).lower()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.2g}"
    return "nothing" if value is None else str(getattr(value, "name", value)).replace("_", " ")


def joined(parts: Sequence[str], word: str = "and", most: int = 3) -> str:
    """As in "a, b and c", or with too many, "a, b and 4 more"."""
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1:,} more"]
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def sentence(claim: str, reason: str | None = None) -> str:
    """With a capital and a full stop, on one line."""
    text = " ".join((f"{claim}: {reason}" if reason else claim).split())
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "!", "?")))
