"""The types, objects, predicates and functions that a domain and its task declare."""

from collections.abc import Iterable, Sequence

from goap.errors import InputError, did_you_mean
from goap.pddl.s_expressions import Node, typed_list

ROOT = "object"


class Declarations:
    def __init__(self) -> None:
        self.parents: dict[str, str] = {}
        self.objects: dict[str, str] = {}
        self.predicates: dict[str, list[str]] = {}
        self.functions: dict[str, list[str]] = {}
        self.untyped: set[str] = set()
        """The predicates and functions that some variable of a wider type is given to."""

    def add_types(self, items: Sequence[Node]) -> None:
        for node, parent in typed_list(items):
            name, above = node.name(), _type_name(parent)
            if above == ROOT:
                if name != ROOT:
                    self.parents.setdefault(name, ROOT)
                continue
            if self.parents.get(name, ROOT) not in (ROOT, above):
                raise node.error(f"not supported: a type with two parents, {name!r}")
            self.parents.setdefault(above, ROOT)
            if self.is_a(above, name):
                raise node.error(f"type {name!r} is a subtype of itself")
            self.parents[name] = above

    def add_objects(self, items: Sequence[Node]) -> None:
        for node, given in typed_list(items):
            kind = self.type_of(given)
            if self.objects.setdefault(node.name(), kind) != kind:
                raise node.error(f"{node.word!r} is declared again, with another type")

    def add_predicates(self, items: Sequence[Node]) -> None:
        for node in items:
            self._add_signature(node, self.predicates)

    def add_functions(self, items: Sequence[Node]) -> None:
        for node, kind in typed_list(items, "number"):
            if kind.word != "number":
                raise kind.error(f"not supported: object fluents, such as {node.head!r}")
            self._add_signature(node, self.functions)

    def _add_signature(self, node: Node, table: dict[str, list[str]]) -> None:
        if not node.items:
            raise node.expected("a declaration such as (at ?x - place)")
        name = node.items[0].name()
        if name in self.predicates or name in self.functions:
            raise node.error(f"{name!r} is declared twice")
        table[name] = []
        for variable, kind in typed_list(node.items[1:]):
            variable.name("?")
            table[name].append(ROOT if kind.head == "either" else self.type_of(kind))

    def type_of(self, node: Node) -> str:
        if (name := _type_name(node)) != ROOT and name not in self.parents:
            raise undeclared(node, "type", self.parents)
        return name

    def is_a(self, kind: str, other: str) -> bool:
        while kind not in (other, ROOT):
            kind = self.parents[kind]
        return kind == other


def undeclared(node: Node, what: str, known: Iterable[str]) -> InputError:
    return node.error(f"there is no {what} {node.word!r}{did_you_mean(node.word, known)}")


def _type_name(node: Node) -> str:
    if node.head == "either":
        raise node.error("not supported: 'either', except in :predicates and :functions")
    return node.name()
