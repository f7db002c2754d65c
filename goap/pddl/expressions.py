"""Checking conditions, numbers and effects, and writing them as unified-planning reads them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from goap.pddl.declarations import ROOT, Declarations, undeclared
from goap.pddl.s_expressions import Node, typed_list

_NEVER = "never--true"
_NUMBER = re.compile(r"[-+]?(\d{1,15}(\.\d{0,30})?|\.\d{1,30})(e[-+]?\d\d?)?", re.ASCII)
_PARSERS_WORDS = frozenset(
    {"always", "sometime", "sometime-before", "sometime-after", "at-most-once", "oneof", "unknown"}
)
_SCALINGS = {"scale-up": "*", "scale-down": "/"}
_REFUSED = {
    "preference": "preferences",
    "is-violated": "preferences",
    "probabilistic": "probabilistic effects",
    "oneof": "uncertainty (oneof)",
    "unknown": "uncertainty (unknown)",
}


class Variable(NamedTuple):
    name: str
    """Unlike any other's, so that quantifiers can be merged."""
    type: str

    def __str__(self) -> str:
        return f"{self.name} - {self.type}"


Scope = Mapping[str, Variable]


class ExpressionWriter:
    def __init__(self, declared: Declarations) -> None:
        self._declared, self._count = declared, 0

    def variables(self, node: Node) -> dict[str, Variable]:
        if node.word:
            raise node.expected("a list of variables, such as (?x - place)")
        found: dict[str, Variable] = {}
        for each, kind in typed_list(node.items):
            if each.name("?") in found:
                raise each.error(f"{each.word!r} is declared twice")
            self._count += 1
            found[each.word] = Variable(f"{each.word}-{self._count}", self._declared.type_of(kind))
        return found

    def condition(self, node: Node, scope: Scope) -> str:
        node = _unwrapped(node)
        head, operands = node.head, node.items[1:]
        if not node.word and not node.items:
            return "(and)"
        if head in ("and", "or", "not", "imply"):
            if head in ("not", "imply"):
                operands = node.operands(1 if head == "not" else 2)
            return joined(head, *[self.condition(each, scope) for each in operands])
        if head in ("forall", "exists"):
            variables = self.variables(node.operands(2)[0])
            body = self.condition(operands[1], {**scope, **variables})
            return self._quantified(head, list(variables.values()), body) if variables else body
        if head == "=" and any(map(self._is_object, node.operands(2))):
            return joined(head, *[self._argument(each, scope)[0] for each in operands])
        if head in ("<", "<=", "=", ">=", ">"):
            return joined(head, *[self.number(each, scope) for each in node.operands(2)])
        return self.atom(node, scope)

    def number(self, node: Node, scope: Scope) -> str:
        node = _unwrapped(node)
        head, operands = node.head, node.items[1:]
        if _NUMBER.fullmatch(node.word):
            return node.word
        if head in ("+", "*", "-", "/"):
            is_negation = head == "-" and len(operands) == 1
            if not operands or (head in ("-", "/") and not is_negation):
                operands = node.operands(2)
            return joined(head, *[self.number(each, scope) for each in operands])
        return self.function(node, scope)

    def function(self, node: Node, scope: Scope) -> str:
        if node.word in self._declared.functions:
            node = Node(node.file, node.line, items=[node])
        if not node.head:
            raise node.expected("a number, or a function such as (fuel ?x)")
        return self._call(node, scope, self._declared.functions, "function")

    def atom(self, node: Node, scope: Scope) -> str:
        if node.word in self._declared.predicates:
            node = Node(node.file, node.line, items=[node])
        if not node.head:
            raise node.expected("a predicate in brackets, such as (at ?x)")
        return self._call(node, scope, self._declared.predicates, "predicate")

    def effects(
        self, node: Node, scope: Scope, over: Sequence[Variable] = (), when: Sequence[str] = ()
    ) -> Iterator[str]:
        """Each with one forall and one when at most, as the parser takes no deeper nesting."""
        if node.head == "and" or not (node.word or node.items):
            for each in node.items[1:]:
                yield from self.effects(each, scope, over, when)
        elif node.head == "forall":
            new = self.variables(node.operands(2)[0])
            yield from self.effects(node.items[2], {**scope, **new}, [*over, *new.values()], when)
        elif node.head == "when":
            condition = self.condition(node.operands(2)[0], scope)
            yield from self.effects(node.items[2], scope, over, [*when, condition])
        else:
            effect = self._change(node, scope)
            # The parser drops a variable that is not used, and so would add an amount just once.
            used = re.findall(r"\?[^ ()]+", effect)
            when = [*when, *[f"(not {self._never(v)})" for v in over if v.name not in used]]
            effect = joined("when", joined("and", *when), effect) if when else effect
            yield joined("forall", joined(*over), effect) if over else effect

    def _change(self, node: Node, scope: Scope) -> str:
        head = node.head
        if head == "not":
            return joined(head, self.atom(node.operands(1)[0], scope))
        if head not in ("assign", "increase", "decrease", *_SCALINGS):
            return self.atom(node, scope)
        changed, amount = (
            self.function(node.operands(2)[0], scope),
            self.number(node.items[2], scope),
        )
        if head in _SCALINGS:
            return joined("assign", changed, joined(_SCALINGS[head], changed, amount))
        return joined(head, changed, amount)

    def _quantified(self, head: str, variables: list[Variable], body: str) -> str:
        """In a form that the parser does not simplify, as it would forget the variables' types."""
        if head == "exists":
            return joined("not", self._quantified("forall", variables, joined("not", body)))
        return joined(head, joined(*variables), joined("or", body, *map(self._never, variables)))

    def _never(self, variable: Variable) -> str:
        """A false condition that uses the variable."""
        self._declared.predicates[_NEVER] = [ROOT]
        return joined(_NEVER, variable.name)

    def _call(self, node: Node, scope: Scope, known: Mapping[str, list[str]], what: str) -> str:
        if node.head not in known:
            if node.head in _REFUSED:
                raise node.error(f"not supported: {_REFUSED[node.head]}")
            if node.head in ("or", "exists", "imply", "when", "=", "and", "not", "forall"):
                raise node.error(f"{node.head!r} cannot stand here; expected a {what}")
            raise undeclared(node.items[0], what, known)
        pairs = zip(node.operands(len(known[node.head])), known[node.head], strict=True)
        arguments = []
        for each, wanted in pairs:
            name, kind = self._argument(each, scope)
            if not self._declared.is_a(kind, wanted):
                if each.word not in scope or not self._declared.is_a(wanted, kind):
                    raise each.error(f"{each.word!r} is of type {kind!r}, not {wanted!r}")
                self._declared.untyped.add(node.head)
            arguments.append(name)
        return joined(self.fluent_name(node.head), *arguments)

    def fluent_name(self, name: str) -> str:
        """The parser would mistake one that is named like an object, or like a word of its own."""
        return f"{name}_" if name in self._declared.objects or name in _PARSERS_WORDS else name

    def _is_object(self, node: Node) -> bool:
        is_number = _NUMBER.fullmatch(node.word) or node.word in self._declared.functions
        return bool(node.word) and (node.word in self._declared.objects or not is_number)

    def _argument(self, node: Node, scope: Scope) -> tuple[str, str]:
        """Its name and its type."""
        objects = self._declared.objects
        if node.word in scope:
            return scope[node.word]
        if node.word in objects:
            return node.word, objects[node.word]
        if node.word.startswith("?"):
            raise undeclared(node, "variable", scope)
        raise undeclared(node, "object", objects) if node.word else node.expected("an object")


def _unwrapped(node: Node) -> Node:
    """Without the spare brackets of `((p))` or `(5)`."""
    while len(node.items) == 1 and (not node.head or is_number(node.items[0])):
        node = node.items[0]
    return node


def is_number(node: Node) -> bool:
    return _NUMBER.fullmatch(node.word) is not None


def joined(*parts: object) -> str:
    return f"({' '.join(map(str, parts))})"
