import random
import re
import subprocess
import sys
from functools import cache
from unittest import SkipTest

import pytest

from goap import (
    Action,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    ModelError,
    NeedsPlanner,
    Plan,
    Problem,
    Target,
)
from goap.testing import PlannerContract, check_planner, problems, properties
from goap.testing.reducing import reduced
from goap.testing.sampling import sample
from tests.testing import broken

LIGHT = Problem({}, Goal("lit", {"lit": True}), [Action("light", effects={"lit": True})])


@cache
def drawn_for(seed):
    """What `check_planner` draws for a seed, drawn once for all planners."""
    return sample(problems(), examples=200, seed=seed)


@pytest.fixture(params=[0, 1, 2])
def drawn(request):
    return drawn_for(request.param)


def pasted(message):
    names = {}
    exec(message.split("\n\n", 1)[1], names)
    return names["problem"]


class TestAStar(PlannerContract):
    planner = AStarPlanner

    @classmethod
    def setup_class(cls):
        cls.problems = drawn_for(cls.seed)


def test_the_other_planners_pass():
    cases = drawn_for(1)[::2]
    check_planner(ExhaustivePlanner, problems=cases)
    check_planner(lambda: NeedsPlanner(), optimal=False, problems=cases)
    check_planner(broken.Correct, problems=cases)


@pytest.mark.parametrize("planner", broken.PROPERTIES_BROKEN)
def test_a_broken_planner_is_caught_with_a_small_problem_that_fails_again(planner, drawn):
    expected = broken.PROPERTIES_BROKEN[planner]
    # Faults that only the last properties find are common, so a few problems do.
    cases = drawn[::8] if expected in ("ignores_names", "budget_kept", "repeatable") else drawn
    with pytest.raises(AssertionError, match=f"fails the property '({expected})'") as failure:
        check_planner(planner, problems=cases)
    problem = pasted(str(failure.value))
    assert len(problem.actions) <= 5
    promise = getattr(properties, re.search(r"property '(\w+)'", str(failure.value))[1])
    with pytest.raises(properties.Violation):
        promise(planner, problem)


@pytest.mark.parametrize(
    "case", ["test_ignores_order", "test_ignores_irrelevant_action", "test_never_dearer"]
)
def test_each_comparison_catches_a_planner_that_takes_what_comes_first(case, drawn):
    class DepthFirst(broken.Correct):
        def rank(self, cost, steps, unmet):
            return -len(steps)

    class Contract(PlannerContract):
        planner = DepthFirst
        problems = drawn

    with pytest.raises(AssertionError, match=case.removeprefix("test_")):
        getattr(Contract(), case)()


def test_a_planner_that_is_not_optimal_is_excused_the_rest(drawn):
    class Contract(PlannerContract):
        planner = broken.Greedy
        optimal = False
        problems = drawn[::4]

    Contract().test_sound()
    with pytest.raises(SkipTest):
        Contract().test_cheapest()
    check_planner(broken.Greedy, optimal=False, problems=drawn[::4])


def test_an_erratic_planner_is_not_repeatable(drawn):
    dice = random.Random(0)

    class Erratic(broken.Correct):
        def rank(self, cost, steps, unmet):
            return dice.random()

    with pytest.raises(AssertionError, match="'repeatable'"):
        check_planner(Erratic, optimal=False, problems=drawn[::4])


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: None, "None, which is neither a Plan nor a NoPlan"),
        (lambda: Plan(["light"], cost=1), "'light', which is not a Step"),
        (lambda: Plan([], "lit"), "which is not a Goal"),
        (lambda: Plan([], cost=None), "which is not a number"),
        (lambda: Plan([]), "'lit' is unmet"),
    ],
)
def test_a_crash_or_a_wrong_type_is_reported_like_any_fault(answer, complaint):
    class Odd:
        def plan(self, problem):
            return answer()

    with pytest.raises(AssertionError, match=complaint) as failure:
        check_planner(Odd, problems=[LIGHT])
    assert not pasted(str(failure.value)).actions


def test_problems_of_ones_own_may_have_targets_and_lambdas():
    actions = [
        Action("buy", effects={"wood": True}, cost=lambda state: 9 + state["tax"]),
        Action("fell", effects={"wood": True}, target="tree"),
    ]
    trees = [Target("oak", (3, 4), "tree")]
    own = Problem({"tax": 1}, Goal("wood", {"wood": True}), actions, targets=trees, position=(0, 0))
    check_planner(AStarPlanner, problems=[own])
    with pytest.raises(AssertionError, match="'cheapest'"):
        check_planner(broken.BreadthFirst, problems=[own])


def test_a_check_of_nothing_is_refused():
    with pytest.raises(ModelError, match="must be a class"):
        check_planner(AStarPlanner())
    with pytest.raises(ModelError, match="at least one Problem"):
        check_planner(AStarPlanner, problems=[])
    with pytest.raises(ModelError, match="examples must be"):
        check_planner(AStarPlanner, examples=0)


def run_python(code, folder):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


def test_a_check_leaves_no_files(tmp_path):
    code = "import goap, goap.testing as t; t.check_planner(goap.AStarPlanner, examples=5)"
    assert run_python(code, tmp_path).returncode == 0
    assert not list(tmp_path.iterdir())


def test_without_hypothesis_the_error_says_what_to_install(tmp_path):
    code = "import sys; sys.modules['hypothesis'] = None; import goap.testing"
    assert "pip install hypothesis" in run_python(code, tmp_path).stderr


def test_a_strategy_that_was_not_called_is_refused_in_words():
    with pytest.raises(ModelError, match="a strategy or a list"):
        check_planner(AStarPlanner, problems=problems)


def test_a_route_whose_every_step_is_needed_is_still_shortened():
    route = [Action(f"step_{n}", {"stage": n}, {"stage": n + 1}) for n in range(6)]
    leap = Action("leap", effects={"stage": 6}, cost=9)
    problem = Problem({}, Goal("arrive", {"stage": 6}), [*route, leap])

    def is_a_long_way_round(case):
        found = AStarPlanner().plan(case)
        return bool(found) and found.cost == 6

    assert len(reduced(problem, is_a_long_way_round).actions) == 1
