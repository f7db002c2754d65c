"""A planner, its actions and its problems may be shared between threads."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from goap import Action, ActionSet, AStarPlanner, ExhaustivePlanner, Goal, NeedsPlanner, Problem
from goap.planners.astar import cache

DONE = Goal("done", {"done": True})


def cost_of(found):
    return found.cost if found else None


def switches(seed):
    draw, facts = random.Random(seed), "abcdef"

    def table(size):
        return {fact: draw.random() < 0.7 for fact in draw.sample(facts, size)}

    actions = [Action(f"a{n}", table(n % 3), table(2), draw.randint(1, 5)) for n in range(12)]
    return Problem({}, Goal("goal", table(4)), actions)


def test_a_thread_that_cuts_in_while_the_cache_is_asked_does_not_swap_the_domain():
    planner = AStarPlanner()
    dear, cheap = Action("dear", {}, {"done": True}, 9), Action("cheap", {}, {"done": True})

    class Interrupted(ActionSet):
        __hash__ = ActionSet.__hash__

        def __eq__(self, other):
            if waiting:
                with ThreadPoolExecutor() as pool:
                    pool.submit(planner.plan, waiting.pop()).result(timeout=60)
            return super().__eq__(other)

    waiting = []
    planner.plan(Problem({}, DONE, [dear, cheap]))
    waiting.append(Problem({}, DONE, [cheap, dear]))
    assert planner.plan(Problem({}, DONE, Interrupted([dear, cheap]))).cost == 1
    assert not waiting


@pytest.mark.parametrize(
    ("make", "calls"), [(AStarPlanner, 400), (NeedsPlanner, 40), (ExhaustivePlanner, 20)]
)
def test_eight_threads_get_the_answers_of_one(make, calls, monkeypatch):
    monkeypatch.setattr(cache, "DOMAINS_KEPT", 4)
    expected = [cost_of(make().plan(switches(seed))) for seed in range(10)]
    planner, problems = make(), [switches(seed) for seed in range(10)]

    def wrong_answers(seed):
        asked = random.Random(seed).choices(range(10), k=calls)
        return [n for n in asked if cost_of(planner.plan(problems[n])) != expected[n]]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(wrong_answers, range(8))) == [[]] * 8
    finally:
        sys.setswitchinterval(interval)
