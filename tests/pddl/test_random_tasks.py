"""Random tasks cost what a direct interpreter of PDDL says that they do."""

import heapq
import operator
from itertools import count, product

from hypothesis import given, settings
from hypothesis import strategies as st

from goap import AStarPlanner
from goap.files import load_pddl

OBJECTS = {"thing": ["a", "b", "c"], "box": ["b", "c"]}
ARITIES = {"p": 0, "q": 1, "r": 1, "link": 2}
OPERATORS = {"<": operator.lt, ">=": operator.ge, "+": operator.add, "-": operator.sub}
NUMBERS = [("x",), ("y",)]


class Writer:
    def __init__(self, random):
        self.pick = random.choice

    def atom(self, scope, names=tuple(ARITIES)):
        name = self.pick(names)
        return name, *(self.pick([*scope, *scope, *"abc"]) for _ in range(ARITIES[name]))

    def quantified(self, word, body, scope, depth):
        name = self.pick(["?u", "?v", "?w"])  # which may hide another
        return word, (name, "-", self.pick(list(OBJECTS))), body([*scope, name], depth - 1)

    def condition(self, scope, depth):
        kinds = ["atom"] * 4 + ["=", "<", ">="]
        kind = self.pick(kinds + ["and", "or", "imply", "not", "forall", "exists"] * depth)
        if kind == "atom":
            return self.atom(scope)
        if kind == "=":
            return kind, self.pick([*scope, "a"]), self.pick([*scope, "b"])
        if kind in OPERATORS:
            return kind, self.pick([*NUMBERS, ("+", *NUMBERS)]), self.pick([1, 2, ("y",)])
        if kind in ("forall", "exists"):
            return self.quantified(kind, self.condition, scope, depth)
        return kind, *(self.condition(scope, depth - 1) for _ in range(1 + (kind != "not")))

    def effect(self, scope, depth):
        kind = self.pick(["add", "add", "not", "cost"] + ["when", "forall"] * depth)
        if kind == "when":
            return kind, self.condition(scope, 1), self.effect(scope, depth - 1)
        if kind == "forall":
            return self.quantified(kind, self.effect, scope, depth)
        if kind == "cost":
            return "increase", ("total-cost",), self.pick([1, 3, ("x",)])
        atom = self.atom(scope, "pqr")
        return atom if kind == "add" else ("not", atom)

    def action(self):
        scope = self.pick([[], ["?u"], ["?u", "?v"]])
        parameters = tuple(w for name in scope for w in (name, "-", self.pick(list(OBJECTS))))
        number = self.pick(NUMBERS)
        counting = ("when", ("<", number, 2), ("increase", number, 1))
        change = self.pick([counting, counting, ("assign", number, self.pick([0, *NUMBERS]))])
        effects = [self.effect(scope, self.pick([0, 2])) for _ in range(3)]
        fare = "increase", ("total-cost",), self.pick([0, 1, 2])
        precondition = "and", *(self.condition(scope, 1) for _ in range(self.pick([0, 1, 1, 2])))
        return parameters, precondition, ("and", *effects, change, fare)


def text(node):
    return f"({' '.join(map(text, node))})" if isinstance(node, tuple) else str(node)


def bindings(variables, binding):
    for objects in product(*(OBJECTS[kind] for kind in variables[2::3])):
        yield binding | dict(zip(variables[::3], objects, strict=True))


def value(node, state, binding):
    if not isinstance(node, tuple):
        return binding.get(node, node)
    head, *rest = node
    if head in ("forall", "exists"):
        each = [value(rest[1], state, inner) for inner in bindings(rest[0], binding)]
        return all(each) if head == "forall" else any(each)
    values = [value(each, state, binding) for each in rest]
    binary = {**OPERATORS, "=": operator.eq, "imply": operator.le}
    if head in binary:
        return binary[head](*values)
    junctions = {"and": all, "or": any, "not": lambda values: not values[0]}
    return junctions[head](values) if head in junctions else state.get((head, *values), False)


def changes(node, state, binding):
    head, *rest = node
    if head == "forall":
        for inner in bindings(rest[0], binding):
            yield from changes(rest[1], state, inner)
    elif head in ("and", "when"):
        if head == "and" or value(rest.pop(0), state, binding):
            for each in rest:
                yield from changes(each, state, binding)
    elif head in ("increase", "assign"):
        yield head, rest[0], value(rest[1], state, binding)
    else:
        atom = rest[0] if head == "not" else node
        yield "assign", tuple(binding.get(word, word) for word in atom), head != "not"


def successors(actions, state):
    for parameters, precondition, effect in actions:
        for binding in bindings(parameters, {}):
            if value(precondition, state, binding):
                after = dict(state)
                for how, key, new in sorted(changes(effect, state, binding), key=lambda c: c[2]):
                    after[key] = new + after.get(key, 0) if how == "increase" else new
                yield after.pop(("total-cost",)), {key: new for key, new in after.items() if new}


def cheapest(actions, start, goal):
    order, seen = count(), set()
    queue = [(0, 0, start)]
    while queue:
        cost, _, state = heapq.heappop(queue)
        if value(goal, state, {}):
            return cost
        if (key := frozenset(state.items())) not in seen:
            seen.add(key)
            for step, after in successors(actions, state):
                heapq.heappush(queue, (cost + step, next(order), after))
    return None


@settings(max_examples=25, deadline=None)
@given(random=st.randoms(use_true_random=True))
def test_the_cheapest_cost_is_the_interpreters(tmp_path_factory, random):
    writer = Writer(random)
    actions = [writer.action() for _ in range(3)]
    start = {writer.atom([], ("q", "r", "link", "link")): True for _ in range(5)}
    end = start
    for _ in range(6):
        end = random.choice([after for _, after in successors(actions, end)] or [end])
    goals = [("and", writer.condition([], 0), writer.condition([], 2)) for _ in range(60)]
    goal = max(goals, key=lambda each: (not value(each, start, {}), value(each, end, {})))
    written = [
        f"(:action a{n} :parameters {text(a)} :precondition {text(b)} :effect {text(c)})"
        for n, (a, b, c) in enumerate(actions)
    ]
    folder = tmp_path_factory.mktemp("pddl")
    (folder / "d").write_text(f"""(define (domain d) (:types box - thing)
        (:constants a - thing b c - box) (:functions (x) (y) (total-cost))
        (:predicates (p) (q ?t - thing) (r ?t - thing) (link ?s ?t - thing))
        {" ".join(written)})""")
    (folder / "t").write_text(f"""(define (problem t) {text((":init", *start, "(= x 0) (= y 0)"))}
        (:goal {text(goal)}) (:metric minimize (total-cost)))""")
    found = AStarPlanner().plan(load_pddl(folder / "d", folder / "t"))
    assert (found.cost if found else None) == cheapest(actions, start, goal)
