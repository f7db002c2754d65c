"""The strategies and the contract, on problems with entities and parameters."""

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Action, AStarPlanner, Goal, NeedsPlanner, Problem, Target
from goap.planners import ExhaustivePlanner
from goap.testing import as_code, check_planner, check_reachable, problems
from goap.testing.sampling import sample


def pasted(code):
    names = {}
    exec(code, names)
    return names["problem"]


@pytest.mark.parametrize("solvable", [True, False])
@settings(max_examples=25)
@given(data=st.data())
def test_they_are_as_solvable_as_asked_and_print_as_code(solvable, data):
    problem = data.draw(problems(entities=True, solvable=solvable))
    assert problem.unmet_goals()
    assert bool(ExhaustivePlanner().plan(problem)) == solvable
    again = pasted(as_code(problem))
    assert (again, again.given_goals) == (problem, problem.given_goals)


def test_they_have_every_kind_of_lifting():
    code = "".join(map(as_code, sample(problems(entities=True), examples=60, seed=0)))
    for word in ("for_any=", "for_all=", "same_as(", "params=", "{target}", "facts="):
        assert word in code


@settings(max_examples=25)
@given(problems(entities=True, functions=False))
def test_without_functions_a_planner_meets_none(problem):
    assert all(
        action.when is None and not action.function_reads for action in problem.bound_actions
    )


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_the_planners_keep_the_contract(planner):
    drawn = problems(entities=True)
    check_planner(planner, optimal=planner is AStarPlanner, problems=drawn, examples=25)


class ShunsRepeats:
    """Never binds one entity twice."""

    def plan(self, problem):
        kept = [a for a in problem.bound_actions if len(set(a.entities)) == len(a.entities)]
        return AStarPlanner().plan(attrs.evolve(problem, goals=problem.goals, actions=kept))


def test_a_fault_is_cut_down_to_a_lifted_problem():
    with pytest.raises(AssertionError, match="'complete'") as failure:
        check_planner(ShunsRepeats, problems=problems(entities=True), examples=500)
    problem = pasted(str(failure.value).partition("\n\n")[2])
    assert (len(problem.actions), len(problem.targets)) == (1, 1)
    assert problem.actions[0].params
    assert ExhaustivePlanner().plan(problem)
    assert not ShunsRepeats().plan(problem)


def test_a_lifted_goal_is_grounded_afresh_for_each_start():
    lamps = [Target(name, (0, 0), "lamp", facts={"works": name == "a"}) for name in "ab"]
    light = Action("light", {"{target}.works": True}, {"{target}.lit": True}, target="lamp")
    goal = Goal("see", {"{x}.works": True, "{x}.lit": True}, for_any={"x": "lamp"})
    problem = Problem({}, goal, [light], targets=lamps)
    check_reachable(problem, {"a.works": st.booleans(), "b.works": st.just(True)})
    with pytest.raises(AssertionError, match="unreachable"):
        check_reachable(problem, {"a.works": st.booleans()})
