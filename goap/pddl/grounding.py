"""Grounding by relaxed reachability (Helmert, 2009).

An action is bound only to atoms that are true at the start, or that an action found earlier adds.
Each new atom is joined with those before it, so no binding is looked for twice.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goap.errors import InputError
from goap.pddl.instantiation import Instantiator, LimitError, Operator
from goap.pddl.lifted import (
    Argument,
    Atom,
    Binding,
    Expression,
    LiftedTask,
    Objects,
    Same,
    Schema,
    arguments_in,
    members,
)

MAX_ACTIONS = 50_000


class _Relation:
    """The rows of a predicate or a type, with a hash index for each way to look them up."""

    def __init__(self) -> None:
        self.rows: list[Objects] = []
        self._indexes: dict[tuple[int, ...], dict[Objects, list[Objects]]] = {}

    def add(self, row: Objects) -> None:
        self.rows.append(row)
        for columns, index in self._indexes.items():
            index.setdefault(tuple(row[column] for column in columns), []).append(row)

    def index(self, columns: tuple[int, ...]) -> dict[Objects, list[Objects]]:
        if columns not in self._indexes:
            index = self._indexes[columns] = {}
            for row in self.rows:
                index.setdefault(tuple(row[column] for column in columns), []).append(row)
        return self._indexes[columns]


class _Stage(NamedTuple):
    """One atom of a join."""

    rows: dict[Objects, list[Objects]]
    key: Atom
    """The arguments that are known by now."""
    binds: list[tuple[int, Argument, frozenset[str]]]
    """For each new variable, its column, its number and the objects of its type."""
    tests: Sequence[Expression]
    """The static conditions whose last variable this binds."""


def reachable_operators(task: LiftedTask, instantiator: Instantiator) -> list[Operator]:
    """In the order of the schemas, and then of the objects' names."""
    return _Grounder(task, instantiator).operators()


class _Grounder:
    def __init__(self, task: LiftedTask, instantiator: Instantiator) -> None:
        self._task, self._instantiator = task, instantiator
        self._relations = {name: _Relation() for name in task.start}
        self._found: dict[str, dict[Objects, Operator | None]] = {s.name: {} for s in task.schemas}
        self._count = 0
        self._reached: set[tuple[str, Objects]] = set()
        self._queue: deque[tuple[str, Objects]] = deque()

    def operators(self) -> list[Operator]:
        changing = self._instantiator.changing
        for name, rows in self._task.start.items():
            for row in rows:
                self._relations[name].add(row)
                self._reached.add((name, row))
        triggers: dict[str, list[tuple[Schema, list[_Stage]]]] = {}
        for schema in self._task.schemas:
            self._run(schema, self._join_order(schema, None), None)
            for part in members(schema.precondition):
                if isinstance(part, Atom) and part.name in changing:
                    stages = self._join_order(schema, part)
                    triggers.setdefault(part.name, []).append((schema, stages))
        while self._queue:
            name, row = self._queue.popleft()
            self._relations[name].add(row)
            for schema, stages in triggers.get(name, ()):
                # If the new row fits the constants in the first atom, it is the last that does.
                if row in stages[0].rows.get(stages[0].key.objects({}), ())[-1:]:
                    self._run(schema, stages, row)
        return [each for own in self._found.values() for row in sorted(own) if (each := own[row])]

    def _join_order(self, schema: Schema, first: Atom | None) -> list[_Stage]:
        """Greedily, the atom with the fewest unbound variables. Last, the variables in no atom."""
        types: dict[Argument, str] = dict(schema.parameters)
        parts = list(members(schema.precondition))
        atoms = [part for part in parts if isinstance(part, Atom)]
        tests = [
            part
            for part in parts
            if not isinstance(part, Atom) and self._instantiator.is_static(part)
        ]
        unbound, stages = dict(types), list[_Stage]()

        def effort(atom: Atom) -> tuple[bool, bool, int, int]:
            new = len(unbound.keys() & atom.arguments)
            is_product = 0 < new == len(atom.arguments)
            return atom != first, is_product, new, len(self._relations[atom.name].rows)

        while atoms or unbound:
            if atoms:
                atoms.remove(atom := min(atoms, key=effort))
                relation, arguments = self._relations[atom.name], atom.arguments
            else:
                relation, arguments = _Relation(), (next(iter(unbound)),)
                for name in self._task.objects.get(types[arguments[0]], ()):
                    relation.add((name,))
            known = tuple(column for column, each in enumerate(arguments) if each not in unbound)
            binds = []
            for column, each in enumerate(arguments):
                if column in known:
                    continue
                variable = each
                if unbound.pop(each, None) is None:  # twice in one atom: bind a spare, and compare
                    variable = -1 - column
                    tests.append(Same(variable, each))
                binds.append((column, variable, frozenset(self._task.objects.get(types[each], ()))))
            due = [test for test in tests if unbound.keys().isdisjoint(arguments_in(test))]
            tests = [test for test in tests if test not in due]
            key = Atom("", tuple(arguments[column] for column in known))
            stages.append(_Stage(relation.index(known), key, binds, due))
        return stages

    def _run(self, schema: Schema, stages: list[_Stage], first: Objects | None) -> None:
        """With `first`, only the bindings that have that row for the first atom."""
        found = self._found[schema.name]
        try:
            for binding in self._matches(stages, 0, {}, first):
                row = tuple(binding[number] for number, _ in schema.parameters)
                if row not in found:
                    operator = found[row] = self._instantiator.operator(schema, binding)
                    if operator is not None:
                        self._reach(operator)
                    if self._count > MAX_ACTIONS:
                        raise LimitError(f"{MAX_ACTIONS:,} actions")
        except LimitError as limit:
            raise self._refusal(schema, str(limit)) from None

    def _matches(
        self, stages: list[_Stage], depth: int, binding: Binding, only: Objects | None = None
    ) -> Iterator[Binding]:
        if depth == len(stages):
            yield binding
            return
        index, key, binds, tests = stages[depth]
        rows = index.get(key.objects(binding), ()) if only is None else (only,)
        self._instantiator.count(len(rows))
        for row in rows:
            for column, number, allowed in binds:
                if row[column] not in allowed:
                    break
                binding[number] = row[column]
            else:
                if not tests or all(self._instantiator.condition(t, binding) for t in tests):
                    yield from self._matches(stages, depth + 1, binding)

    def _reach(self, operator: Operator) -> None:
        self._count += 1
        for _, fact, _, value in operator.changes:
            atom = self._instantiator.atoms.get(fact) if value is True else None
            if atom is not None and atom not in self._reached:
                self._reached.add(atom)
                self._queue.append(atom)

    def _refusal(self, schema: Schema, limit: str) -> InputError:
        sizes = [
            f"{len(self._task.objects.get(kind, ())):,} {kind}" for _, kind in schema.parameters
        ]
        over = f" ({' × '.join(sizes)})" if sizes else ""
        return InputError(f"grounding passes the limit of {limit}, at action {schema.name!r}{over}")
