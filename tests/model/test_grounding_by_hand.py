"""A* on lifted problems, against a grounding and a search that use nothing of the toolkit."""

import heapq
import math
from itertools import count, product

from hypothesis import given, reject, settings
from hypothesis import strategies as st

from goap import (
    Action,
    AStarPlanner,
    Goal,
    Problem,
    Target,
    add,
    at_least,
    at_most,
    is_not,
    same_as,
)
from goap.errors import ModelError

TAGS = ("item", "box")
BLANK = {"kind": None, "mark": None, "holding": None, "owner": None, "lit": False, "load": 0}
MOST_LOAD = 2

# An entry of a table is (fact, verb, operand).


def conditions_on(who):
    entries = [("holding", "is", None), ("mark", "is", "wood")]
    for a in who:
        entries += [
            (f"{a}.lit", "is", True),
            (f"{a}.lit", "is", False),
            (f"{a}.kind", "is", "wood"),
            (f"{a}.kind", "not", "wood"),
            (f"{a}.load", "least", 1),
            ("holding", "is", a),
            ("holding", "not", a),
            ("mark", "same", f"{a}.kind"),
        ]
        for b in (b for b in who if b != a):
            entries += [(f"{a}.{key}", "same", f"{b}.{key}") for key in ("kind", "lit", "load")]
            entries += [(f"{a}.kind", "same", f"{b}.kind"), (f"{a}.owner", "is", b)]
    return entries


def effects_on(who):
    entries = [("holding", "is", None), ("mark", "is", "stone")]
    for a in who:
        entries += [
            (f"{a}.lit", "is", True),
            (f"{a}.lit", "is", False),
            (f"{a}.kind", "is", "wood"),
            (f"{a}.load", "add", 1),
            ("holding", "is", a),
            ("mark", "same", f"{a}.kind"),
            (f"{a}.kind", "same", "mark"),
        ]
        for b in (b for b in who if b != a):
            entries += [(f"{a}.{key}", "same", f"{b}.{key}") for key in ("kind", "lit")]
            entries += [(f"{a}.owner", "is", b)]
    return entries


def table(entries, least, most):
    return st.lists(st.sampled_from(entries), min_size=least, max_size=most, unique_by=first)


def first(entry):
    return entry[0]


def parameters(draw, names):
    return {name: draw(st.sampled_from(TAGS)) for name in draw(st.sampled_from(names))}


@st.composite
def worlds(draw):
    things = {}
    for number in range(draw(st.sampled_from([3, 2]))):
        facts = {
            "kind": draw(st.sampled_from(["stone", "wood", "stone", None])),
            "lit": draw(st.sampled_from([False, True, None])),
            "owner": draw(st.sampled_from([None, "e0", "e1"])),
        }
        tags = draw(st.sampled_from([[TAGS[number % 2]], TAGS, ["item"]]))
        position = draw(st.integers(0, 3)), 0
        things[f"e{number}"] = position, tags, {k: v for k, v in facts.items() if v is not None}
    actions = []
    for _ in range(draw(st.sampled_from([3, 4, 2]))):
        names = [["a"], ["a", "b"], ["target"], ["target", "a"], ["target", "a", "b"], []]
        params = parameters(draw, names)
        who = [f"{{{name}}}" for name in params] or ["e0"]
        pre, effects = draw(table(conditions_on(who), 0, 2)), draw(table(effects_on(who), 1, 2))
        # A load that is added to has a limit, which keeps the states few.
        limits = {fact: (fact, "below", MOST_LOAD) for fact, verb, _ in effects if verb == "add"}
        pre = [entry for entry in pre if entry[0] not in limits] + [*limits.values()]
        actions.append((params, pre, effects, draw(st.sampled_from([1, 2, 0.5, 5]))))
    return things, actions, draw(goals(things, actions))


@st.composite
def goals(draw, things, actions):
    """Mostly what a few random steps bring about, as a goal drawn blindly seldom has a plan."""
    some, every = parameters(draw, [["x"], [], ["x", "y"]]), parameters(draw, [[], ["z"]])
    by_hand = ByHand(things, actions)
    visited = [by_hand.start]
    for _ in range(6):
        taken = filter(None, (by_hand.take(step, visited[-1]) for step in by_hand.steps))
        if fresh := [state for _, state in taken if state not in visited]:
            visited.append(draw(st.sampled_from(fresh)))
    entries = conditions_on([f"{{{name}}}" for name in some | every] + ["e0", "e1"])
    unmet = [c for c in entries if not by_hand.is_met((some, every, [c]), by_hand.start)]
    reached = [c for c in unmet if by_hand.is_met((some, every, [c]), visited[-1])]
    wanted = draw(st.permutations(reached))[:3] or draw(table(unmet or entries, 1, 1))
    wanted += draw(table(entries, 0, 1))
    return some, every, list({first(entry): entry for entry in wanted}.values())


def as_problem(things, actions, goal):
    def conditions(entries):
        verbs = {"not": is_not, "least": at_least, "same": same_as, "add": add}
        verbs |= {"is": lambda value: value, "below": lambda limit: at_most(limit - 1)}
        return {fact: verbs[verb](operand) for fact, verb, operand in entries}

    lifted = [
        Action(
            f"act{number}",
            conditions(pre),
            conditions(effects),
            cost,
            target=params.get("target"),
            params={name: tag for name, tag in params.items() if name != "target"},
            nearest=None,
        )
        for number, (params, pre, effects, cost) in enumerate(actions)
    ]
    some, every, wanted = goal
    return Problem(
        {},
        Goal("goal", conditions(wanted), for_any=some, for_all=every),
        lifted,
        targets=[Target(name, at, tags, facts=facts) for name, (at, tags, facts) in things.items()],
        position=(0, 0),
    )


class ByHand:
    def __init__(self, things, actions):
        self.things = things
        self.start = {f"{name}.{key}": blank for name in things for key, blank in BLANK.items()}
        self.start |= {"holding": None, "mark": None, "position": (0, 0)}
        for name, (_, _, facts) in things.items():
            self.start |= {f"{name}.{key}": value for key, value in facts.items()}
        self.steps = {
            (f"act{number}", *names.values()): (names, pre, effects, cost)
            for number, (params, pre, effects, cost) in enumerate(actions)
            for names in self.bindings(params)
        }

    def bindings(self, params):
        pools = [
            [n for n, thing in self.things.items() if tag in thing[1]] for tag in params.values()
        ]
        return [dict(zip(params, names, strict=True)) for names in product(*pools)]

    @staticmethod
    def filled(entries, names):
        for fact, verb, operand in entries:
            operand = operand.format_map(names) if isinstance(operand, str) else operand
            yield fact.format_map(names), verb, operand

    def hold(self, entries, names, state):
        tests = {
            "is": lambda value, operand: value == operand,
            "not": lambda value, operand: value != operand,
            "least": lambda value, operand: value >= operand,
            "below": lambda value, operand: value < operand,
            "same": lambda value, operand: value == state[operand],
        }
        return all(
            tests[verb](state[f], operand) for f, verb, operand in self.filled(entries, names)
        )

    def is_met(self, goal, state):
        some, every, wanted = goal
        return any(
            all(self.hold(wanted, one | each, state) for each in self.bindings(every))
            for one in self.bindings(some)
        )

    def take(self, step, state):
        names, pre, effects, cost = self.steps[step]
        if not self.hold(pre, names, state):
            return None
        after = dict(state)
        for fact, verb, operand in self.filled(effects, names):
            if verb == "add":
                after[fact] += operand
            else:
                after[fact] = state[operand] if verb == "same" else operand
        if "target" in names:
            after["position"] = self.things[names["target"]][0]
        return cost + math.dist(state["position"], after["position"]), after

    def cheapest(self, goal):
        order, seen = count(1), set()
        frontier = [(0, 0, self.start)]
        while frontier:
            cost, _, state = heapq.heappop(frontier)
            if (key := tuple(state.values())) in seen:
                continue
            seen.add(key)
            if self.is_met(goal, state):
                return cost
            for price, after in filter(None, (self.take(step, state) for step in self.steps)):
                heapq.heappush(frontier, (cost + price, next(order), after))
        return None


def compare(world):
    things, actions, goal = world
    try:
        problem = as_problem(things, actions, goal)
    except ModelError as error:
        if "must stay as it is" not in str(error):  # the manual's limit on a goal's same_as
            raise
        reject()
    found, by_hand = AStarPlanner().plan(problem), ByHand(things, actions)
    cheapest = by_hand.cheapest(goal)
    if cheapest is None:
        assert not found
        assert found.reason == "unreachable"
        return found
    assert found
    state, total = by_hand.start, 0
    for step in found.steps:
        price, state = by_hand.take((step.name, *(e.name for e in step.action.entities)), state)
        total += price
    assert by_hand.is_met(goal, state)
    assert found.cost == total == cheapest
    return found


@settings(max_examples=settings().max_examples // 2)
@given(worlds())
def test_a_star_matches_an_exhaustive_search_over_a_grounding_by_hand(world):
    compare(world)
