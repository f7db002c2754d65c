"""Exports random problems as PDDL, reads them back, and compares the cheapest costs.

    python -m benchmarks.pddl_export [--count 500] [--seed 0]

The problems are those of `goap.testing`, with what they lack put in at random: needs, walks, enums,
None, absent facts, fractions, `same_as`, chances and awkward names.
"""

import argparse
import math
import sys
from collections import Counter
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from goap import (
    Action,
    AStarPlanner,
    ExhaustivePlanner,
    Need,
    Problem,
    Reason,
    Target,
    add,
    at_most,
    is_not,
    one_of,
    only_if,
    same_as,
)
from goap.errors import ModelError
from goap.files import load_pddl, save_pddl
from goap.model.chance import with_chance
from goap.testing import problems

MAX_NODES = 20_000
Mood = Enum("Mood", ["CALM", "calm"])
NAMES = ["and", "total-cost", "Axe", "axe ", "a-b", "a b", "1", "木", "é", "e", "x\n(;", "goal met"]


@st.composite
def varied_problems(draw, *, functions=False):
    entities = draw(st.sampled_from([False, False, True]))
    problem = draw(
        problems(
            max_alternatives=3,
            max_goals=3,
            entities=entities,
            functions=functions or entities,  # with entities, they are only `same_as`
            conditional_effects=draw(st.booleans()),
            numbers=draw(st.sampled_from([True, True, False])),
        )
    )
    for vary in (_with_strings, _with_needs, _with_walks, _with_chances):
        if draw(st.booleans()):
            problem = vary(draw, problem)
    return problem


def _pick(draw, *options):
    return draw(st.sampled_from(options))


def _with_more(draw, problem, pre, effects, **changes):
    """Each action may get one of the entries in `pre`, and one of those in `effects`."""
    actions = [
        attrs.evolve(
            action,
            pre={**action.pre, **_pick(draw, {}, {}, {}, *pre)},
            effects={**action.effects, **_pick(draw, {}, *effects)},
            duration=_pick(draw, 1, 0, 2.5),
        )
        for action in problem.actions
    ]
    return attrs.evolve(problem, actions=actions, **changes)


def _with_strings(draw, problem):
    one, other = draw(st.permutations(NAMES[2:]))[:2]
    values = _pick(draw, [Mood.CALM, Mood.calm], ["a b", "A-B"], ["None", ""])
    effects = [{fact: value} for fact in (one, other) for value in [*values, None]]
    effects += [{one: same_as(other)}, {other: only_if({one: None}, values[0], same_as(one))}]
    pre = [{one: is_not(values[0])}, {other: one_of(None, values[1])}, {one: same_as(other)}]
    state = {**problem.state, **_pick(draw, {}, {one: values[0]}, {other: None})}
    named = [attrs.evolve(each, name=_pick(draw, *NAMES)) for each in problem.actions]
    setter = Action("set", {}, {one: values[1], other: values[0]}, cost=1.5)
    problem = attrs.evolve(problem, actions=[*named, setter])
    return _with_more(draw, problem, pre, effects, state=state)


def _with_needs(draw, problem):
    sign = _pick(draw, 1, -1)
    need = Need("need", sign * _pick(draw, 1, 0.5, 2), sign * _pick(draw, 2, 1, 3.5, 0))
    reliefs = [add(-sign * 2), add(-sign * 0.5), 0, sign * 3, same_as("spare")]
    others = [add(sign), sign * 9, only_if({"need": at_most(sign)}, add(-sign), add(sign))]
    rests = [
        Action("rest", {}, {"need": _pick(draw, *reliefs)}, cost=0.7, duration=_pick(draw, 0, 1, 4))
        for _ in range(2)
    ]
    problem = _with_more(
        draw,
        problem,
        [{"need": need.better_than(sign * 1.5)}],
        [{}] * 6 + [{"need": effect} for effect in reliefs + others],
        needs=[need],
        bounds={**problem.bounds, "need": sorted([0, sign * _pick(draw, 5, 3)])},
        state={
            **problem.state,
            "spare": _pick(draw, 1, -1, 7),
            "need": sign * _pick(draw, 0, 1, 4),
        },
    )
    return attrs.evolve(problem, actions=[*problem.actions, *rests])


def _with_walks(draw, problem):
    if problem.targets:
        return attrs.evolve(problem, speed=_pick(draw, 2, 0.5), position=None)
    # On a line if there are needs, or their levels would be too many to search.
    y = 0 if problem.needs else 1
    targets = [Target(name, (x, y * x * x), "spot") for x, name in enumerate(NAMES[-3:])]
    actions = [
        attrs.evolve(each, target=_pick(draw, None, "spot", *targets), reach=_pick(draw, 0, 0.5))
        for each in problem.actions
    ]
    return attrs.evolve(problem, actions=actions, targets=targets, position=(3, 0))


def _with_chances(draw, problem):
    def risky(action):
        if action.when is not None or callable(action.cost):
            return action
        chance = _pick(draw, 1, 0.5, 0.3, 0.9, 0.7, 0)
        return attrs.evolve(action, reads=(), **with_chance(chance, action.cost, None, ""))

    return attrs.evolve(problem, actions=map(risky, problem.actions))


def cheapest(problem, planner):
    """Infinite if there is no plan, and None if the search did not end."""
    result = planner(max_nodes=MAX_NODES).plan(problem)
    return result.cost if result else math.inf if result.reason is Reason.UNREACHABLE else None


def read_back(problem: Problem, folder: Path) -> Problem:
    save_pddl(problem, folder)
    return load_pddl(folder / "domain.pddl", folder / "task.pddl")


def outcome(problem: Problem, folder: Path) -> str:
    try:
        copy = read_back(problem, folder)
    except ModelError as error:
        if "is a function" not in str(error):
            raise
        return "refused, for a function"
    before, after = cheapest(problem, ExhaustivePlanner), cheapest(copy, AStarPlanner)
    if before is None or after is None:
        return "undecided"
    if not math.isclose(before, after, abs_tol=1e-7):  # each step's cost is read to nine decimals
        print(f"{before} became {after}: {problem!r}")
        return "different"
    return "no plan, both" if before == math.inf else "same cost"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=500, help="problems with no functions")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts = Counter()
    with TemporaryDirectory() as folder:
        for functions, count in ((False, options.count), (True, options.count // 10 + 1)):

            @seed(options.seed)
            @settings(
                max_examples=count,
                database=None,
                deadline=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(varied_problems(functions=functions), st.just(functions))
            def run(problem, functions):
                counts[functions, outcome(problem, Path(folder))] += 1

            run()
    for (functions, name), count in sorted(counts.items()):
        print(f"{'may have' if functions else 'no'} functions: {count} {name}")
    sys.exit(any(name == "different" for _, name in counts))


if __name__ == "__main__":
    main()
