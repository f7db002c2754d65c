"""Random problems. Every number is bounded, so the reference planner can see all the states."""

import math
from enum import Enum

import attrs
from hypothesis import strategies as st

from goap import (
    Action,
    Goal,
    Need,
    Problem,
    Target,
    add,
    at_least,
    at_most,
    between,
    computed,
    is_not,
    less_than,
    more_than,
    one_of,
)


class Mood(Enum):
    CALM = 1
    ANGRY = 2


VALUES = {
    "lit": [True, False],
    "open": [True, False],
    "wood": [1, 0, 2, 3],
    "water": [0.3, 0, 0.1, 0.2],
    "tool": ["axe", "saw", None],
    "mood": [Mood.CALM, Mood.ANGRY, None],
    "hunger": [2, 0, 4, 5, 7],
    "thirst": [3, 0, 5],
    "at": ["a", "b", "c"],
}
STEPS = {
    "wood": [1, -1, 2, -2],
    "water": [0.1, -0.1, 0.2],
    "hunger": [-6, -2, -1, 1],
    "thirst": [-8, -2],
}
BOUNDS = {"water": (0, 0.3), "hunger": (0, 8), "thirst": (0, 8)}
NEEDS = ["hunger", "thirst"]


@attrs.frozen
class IfEqual:
    """A user's function that prints readably in a failing example."""

    fact: str
    value: object
    then: object
    otherwise: object

    def __call__(self, state, target):
        return self.then if state[self.fact] == self.value else self.otherwise


def uneven_distance(start, end):
    """No metric: long walks cost more than their parts, and some are cut off."""
    length = math.dist(start, end)
    return math.inf if length == 3 else length**2


def least_distance(start, end):
    return min(math.dist(start, end), uneven_distance(start, end))


def _conditions(fact):
    values = VALUES[fact]
    tests = [*values, *map(is_not, values), one_of(values[:2])]
    if fact in STEPS:
        limits = (at_least, at_most, more_than, less_than)
        tests = [limit(value) for value in values for limit in limits] + tests
        tests.append(between(*sorted(values[:2])))
    return tests


CONDITIONS = {fact: _conditions(fact) for fact in VALUES}


class Maker:
    """Builds a problem from a `random.Random`, over a few facts so that its parts interact."""

    def __init__(self, random, *, functions, targets, needs):
        self.random, self.pick, self.functions = random, random.choice, functions
        self.needs = NEEDS[: random.randint(1, 2)] if needs else []
        plain = [fact for fact in VALUES if fact not in (*NEEDS, "at")]
        self.facts = random.sample(plain, random.randint(2, 3 if needs else 4)) + self.needs
        self.targets = []
        if targets:
            self.targets = [Target(n, (random.randint(0, 4), 0), self.pick("xy")) for n in "abc"]
            self.facts += ["at"] * self.chance(0.3)

    def chance(self, probability):
        return self.random.random() < probability

    def some_facts(self, fewest, most):
        return self.random.sample(self.facts, self.random.randint(fewest, most))

    def conditions(self, fewest, most):
        return {fact: self.pick(CONDITIONS[fact]) for fact in self.some_facts(fewest, most)}

    def function(self, results, reads):
        fact = self.pick(self.facts)
        reads.append(fact)
        return IfEqual(fact, self.pick(VALUES[fact]), *self.random.sample(results, 2))

    def sliding(self, amounts, reads):
        slides = self.functions and self.chance(0.2)
        return self.function(amounts, reads) if slides else self.pick(amounts)

    def effect(self, fact, reads):
        if self.functions and self.chance(0.15):
            own = []
            function = self.function(VALUES[fact], own)
            if self.chance(0.5):
                return computed(function, reads=own)
            reads += own
            return computed(function)
        if fact in STEPS and self.chance(0.7):
            return add(self.pick(STEPS[fact]))
        return self.pick(VALUES[fact])

    def action(self, name):
        reads = []
        costs = self.pick([[0, 1, 2.5], [1, 2, 7], [0.1, 0.2, 3]])
        return Action(
            name,
            self.conditions(0, self.pick([1, 2])),
            {fact: self.effect(fact, reads) for fact in self.some_facts(1, 2)},
            self.sliding(costs, reads),
            min_cost=self.pick([0, min(costs)]),
            duration=self.sliding([0, 1, 3], reads),
            when=self.function([True, False], reads)
            if self.functions and self.chance(0.2)
            else None,
            reads=reads if self.chance(0.85) else None,
            target=self.pick(["x", "y", None]) if self.targets else None,
            reach=self.pick([0, 0, 1, 2]),
        )

    def start(self):
        start = {fact: self.pick(VALUES[fact]) for fact in self.facts if self.chance(0.8)}
        # Computed effects alone do not tell a fact's kind, so its default would be unknown.
        return {fact: None for fact in ("tool", "mood", "at") if fact in self.facts} | start

    def problems(self):
        """Problems that share their actions but differ in the rest, to try a warm cache."""
        pick = self.pick
        actions = [self.action(f"act{n}") for n in range(self.random.randint(3, 8))]
        goals = [Goal(f"goal{n}", self.conditions(1, 2), pick([0, 1])) for n in range(pick([1, 2]))]
        return [
            Problem(
                self.start(),
                goals,
                actions,
                needs=[Need(fact, pick([1, 1, 2, 0]), pick([4, 5, 7])) for fact in self.needs],
                bounds={**BOUNDS, "wood": pick([(0, 3), (0, 3), (-1, 6)])},
                targets=self.targets,
                position=pick([(0, 0), (2, 0), None]),
                speed=pick([1, 1, 0.5]),
                distance=pick([math.dist, math.dist, uneven_distance]),
                least_distance=pick([None, least_distance]),
            )
            for _ in range(4)
        ]


class ErrandMaker(Maker):
    """A chain of slow steps with meals on offer, so that the rule on needs usually bites."""

    def problems(self):
        pick = self.pick

        def timed(name, pre, effects):
            return Action(
                name,
                pre,
                effects,
                pick([0, 1, 2, 4]),
                duration=pick([0, 1, 2, 3]),
                target=pick(["x", None, None]) if self.targets else None,
                reach=pick([0, 1]),
            )

        actions = [timed(f"leg{n}", {"leg": n}, {"leg": add(1)}) for n in (0, 1, 2, pick([0, 1]))]
        for fact in self.needs * 2:
            pre = pick([{}, {}, {"leg": pick([0, 1, 2])}, {fact: at_least(3)}])
            actions.append(timed(fact, pre, {fact: pick([0, 2, 6, add(-1), add(-3), add(-9)])}))
        actions.append(timed("dawdle", {}, {}))
        return [
            Problem(
                {fact: self.random.randint(0, 6) for fact in self.needs},
                Goal("arrive", {"leg": 3}),
                actions,
                needs=[Need(fact, 1, pick([4, 5])) for fact in self.needs],
                bounds=BOUNDS,
                targets=self.targets,
                position=(0, 0),
            )
            for _ in range(2)
        ]


def related_problems(*, functions=False, targets=False, needs=False, errands=False):
    maker = ErrandMaker if errands else Maker
    options = {"functions": functions, "targets": targets, "needs": needs}
    # A seed gives far richer problems in the time than drawing each choice, but does not shrink.
    return st.randoms(use_true_random=True).map(lambda random: maker(random, **options).problems())
