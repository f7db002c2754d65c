"""Checking a domain and a task, and writing them again in the form that the parser takes.

unified-planning wants sections in one order and none of them empty, and many of its errors name
no file or line. So mistakes are found here, while the lines are known.
"""

from collections.abc import Iterator, Sequence

from goap.errors import InputError, did_you_mean
from goap.pddl.declarations import ROOT, Declarations
from goap.pddl.expressions import ExpressionWriter, is_number, joined
from goap.pddl.s_expressions import Node

_SECTIONS = {
    "domain": (":requirements", ":types", ":constants", ":predicates", ":functions", ":action"),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"),
}
_ACTION_KEYS = ":parameters", ":precondition", ":effect"
_REFUSED = {
    ":durative-action": "durative actions",
    ":derived": "derived predicates",
    ":axiom": "derived predicates",
    ":process": "processes",
    ":event": "events",
    ":constraints": "trajectory constraints",
    ":task": "hierarchical tasks",
    ":method": "hierarchical tasks",
    ":htn": "hierarchical tasks",
    ":observe": "sensing actions",
    ":agent": "several agents",
}
_TIME, _COST = "total-time", "total-cost"


class Definition:
    """The `(define ...)` of one file. `kind` is `domain` or `problem`."""

    def __init__(self, nodes: Sequence[Node], kind: str, file: str) -> None:
        nodes = [node for node in nodes if node.head != "in-package"]  # Lisp, in the oldest files
        shape = f"(define ({kind} NAME) ...)"
        if not nodes:
            raise InputError(f"the file is empty; expected {shape}", file=file)
        self._node = node = nodes[0]
        if node.head != "define" or len(node.items) < 2 or node.items[1].head not in _SECTIONS:
            raise node.expected(shape)
        if (given := node.items[1].head) != kind:
            raise node.error(f"this defines a {given}; give the domain first, and then the task")
        if len(nodes) > 1:
            raise nodes[1].error("this comes after the ')' that closes 'define'")
        self.name = node.items[1].operands(1)[0].word
        for section in node.items[2:]:
            _require_key(section.items[0] if section.head else section, _SECTIONS[kind])
            if section.word:
                raise section.expected(f"({section.word} ...)")

    def sections(self, key: str) -> list[Node]:
        return [section for section in self._node.items[2:] if section.head == key]

    def contents(self, key: str) -> list[Node]:
        return [item for section in self.sections(key) for item in section.items[1:]]

    def single(self, key: str) -> Node | None:
        sections = self.sections(key)
        if len(sections) > 1:
            raise sections[1].error(f"there is a second {key}")
        return sections[0] if sections else None

    def required(self, key: str) -> Node:
        if (section := self.single(key)) is None:
            raise self._node.error(f"there is no {key}")
        return section


def standard_form(domain: Definition, task: Definition) -> tuple[str, str]:
    declared = Declarations()
    declared.add_types(domain.contents(":types"))
    declared.add_objects(domain.contents(":constants"))
    declared.add_objects(task.contents(":objects"))
    declared.add_predicates(domain.contents(":predicates"))
    declared.add_functions(domain.contents(":functions"))
    counts_steps = _TIME not in declared.functions  # with no durations, time is the plan's length
    declared.functions.setdefault(_TIME, [])
    declared.functions.setdefault(_COST, [])
    writer = ExpressionWriter(declared)

    metric = _metric(task.single(":metric"), writer)
    always = [f"(increase ({_TIME}) 1)"] if counts_steps and f"({_TIME})" in metric else []
    actions: dict[str, str] = {}
    for node in domain.sections(":action"):
        name, text = _action(node, writer, always)
        if name in actions:
            raise node.error(f"action {name!r} is declared twice")
        actions[name] = text
    start = {f"({name})": "0" for name in ((_TIME, _COST) if counts_steps else (_COST,))}
    atoms = list(_initial_atoms(task.contents(":init"), writer, start))
    atoms += [joined("=", function, value) for function, value in start.items()]
    goal = writer.condition(task.required(":goal").operands(1)[0], {})

    def signature(name: str, kinds: list[str]) -> str:
        kinds = [ROOT] * len(kinds) if name in declared.untyped else kinds
        return joined(writer.fluent_name(name), *[f"?x{n} - {k}" for n, k in enumerate(kinds)])

    sections = {
        ":types": [*map(" - ".join, declared.parents.items()), ROOT],
        ":constants": list(map(" - ".join, declared.objects.items())),
        ":predicates": [signature(*each) for each in declared.predicates.items()],
        ":functions": [signature(*each) for each in declared.functions.items()],
    }
    parts = [joined(key, *items) for key, items in sections.items() if items]
    return (
        joined("define (domain d)", *parts, *actions.values()),
        joined(
            "define (problem p) (:domain d)", joined(":init", *atoms), f"(:goal {goal})", metric
        ),
    )


def _require_key(node: Node, known: Sequence[str]) -> None:
    if node.word in _REFUSED:
        raise node.error(f"not supported: {_REFUSED[node.word]} ({node.word})")
    if node.word not in known:
        error = node.expected(f"one of {', '.join(known)}")
        raise node.error(error.cause + did_you_mean(node.word, known))


def _action(node: Node, writer: ExpressionWriter, always: list[str]) -> tuple[str, str]:
    if len(node.items) < 2:
        raise node.error("the action has no name")
    name, given, rest = node.items[1].name(), dict[str, Node](), iter(node.items[2:])
    for key in rest:
        _require_key(key, _ACTION_KEYS)
        if key.word in given:
            raise key.error(f"there is a second {key.word}")
        if (value := next(rest, None)) is None:
            raise key.error(f"nothing follows {key.word}")
        given[key.word] = value
    parameters, precondition, effect = (given.get(k, Node(node.file, 0)) for k in _ACTION_KEYS)
    scope = writer.variables(parameters)
    return name, joined(
        f":action {name} :parameters {joined(*scope.values())}",
        f":precondition {writer.condition(precondition, scope)}",
        f":effect {joined('and', *writer.effects(effect, scope), *always)}",
    )


def _initial_atoms(
    nodes: Sequence[Node], writer: ExpressionWriter, values: dict[str, str]
) -> Iterator[str]:
    """The functions' values go into `values`."""
    given: dict[str, str] = {}
    for node in nodes:
        if node.head == "and":
            yield from _initial_atoms(node.items[1:], writer, values)
        elif node.head == "not":
            writer.atom(node.operands(1)[0], {})  # false anyway, but it may be misspelt
        elif node.head == "=":
            function, value = writer.function(node.operands(2)[0], {}), node.items[2]
            if not is_number(value):
                raise value.expected("a number of up to 15 digits")
            if float(given.setdefault(function, value.word)) != float(value.word):
                raise node.error(f"{function} is given two values")
        elif node.head == "at" and len(node.items) == 3 and is_number(node.items[1]):
            raise node.error("not supported: timed initial literals")
        else:
            yield writer.atom(node, {})
    values |= given


def _metric(node: Node | None, writer: ExpressionWriter) -> str:
    if node is None:
        return ""
    direction, expression = node.operands(2)
    if direction.word == "maximize":
        raise node.error("not supported: a metric to maximize")
    if direction.word != "minimize":
        raise direction.expected("minimize")
    # As a sum, since the parser's own handling of total-cost fails if every action costs 1, and
    # takes only one increase from each.
    return f"(:metric minimize (+ 0 {writer.number(expression, {})}))"
