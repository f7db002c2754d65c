"""PDDL's text as nested lists, each part of which knows its line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import attrs

from goap.errors import InputError

MAX_DEPTH = 32  # unified-planning's parser is recursive
_TOKEN = re.compile(r"[()]|\??[^\s()?]+|\?")
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_LONGEST_SHOWN = 60


@attrs.frozen
class Node:
    """A word, or if `word` is empty a list."""

    file: str
    line: int
    word: str = ""
    items: list[Node] = attrs.Factory(list)

    @property
    def head(self) -> str:
        return self.items[0].word if self.items else ""

    def __str__(self) -> str:
        return self.word or f"({' '.join(map(str, self.items))})"

    def error(self, cause: str) -> InputError:
        return InputError(cause, file=self.file, place=f"line {self.line}")

    def expected(self, what: str) -> InputError:
        text = str(self)
        shown = text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
        return self.error(f"expected {what}, not {shown!r}")

    def operands(self, count: int) -> list[Node]:
        """What follows the head, which must be so many."""
        if (given := len(self.items) - 1) != count:
            takes = f"{count} argument{'s' * (count != 1)}"
            raise self.error(f"{self.head!r} takes {takes}, not {given}")
        return self.items[1:]

    def name(self, prefix: str = "") -> str:
        if not (self.word.startswith(prefix) and _NAME.fullmatch(self.word, len(prefix))):
            raise self.expected(
                "a variable such as ?x" if prefix else "a name of a-z, 0-9, - and _"
            )
        return self.word


def parse(text: str, file: str) -> list[Node]:
    """In lower case, and with no comments."""
    stack = [Node(file, 1)]
    for line, content in enumerate(text.lower().split("\n"), start=1):
        for token in _TOKEN.findall(content.partition(";")[0]):
            if token == ")":
                if len(stack) == 1:
                    raise Node(file, line).error("this ')' closes nothing; one too many so far")
                stack.pop()
                continue
            node = Node(file, line, "" if token == "(" else token)
            if token in (":action", ":goal", ":init") and len(stack) > 3:
                raise stack[2].error(f"a ')' is missing between here and line {line}")
            stack[-1].items.append(node)
            if token == "(":
                stack.append(node)
                if len(stack) > MAX_DEPTH:
                    raise node.error(f"brackets are nested deeper than the limit of {MAX_DEPTH}")
    if len(stack) > 1:
        raise stack[-1].error("this '(' is never closed; a ')' is missing")
    return stack[0].items


def typed_list(items: Sequence[Node], default: str = "object") -> Iterator[tuple[Node, Node]]:
    """`a b - t c` is a and b of type t, and c of type object."""
    waiting: list[Node] = []
    rest = iter(items)
    for item in rest:
        if not item.word.startswith("-"):
            waiting.append(item)
            continue
        kind = attrs.evolve(item, word=item.word[1:]) if item.word != "-" else next(rest, None)
        if kind is None:
            raise item.error("a type must follow '-'")
        yield from ((each, kind) for each in waiting)
        waiting = []
    yield from ((each, attrs.evolve(each, word=default)) for each in waiting)
