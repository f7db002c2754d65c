import pytest
from hypothesis import strategies as st

from goap import Action, AStarPlanner, Goal, ModelError, Problem, at_least, subtract
from goap.testing import check_invariant, check_reachable

FED = Goal("fed", {"fed": True})
SOLVENT = {"money": at_least(0)}


def lunch(asks, goals=FED):
    buy = Action("buy", {"money": at_least(asks)}, {"money": subtract(5), "fed": True})
    return Problem({}, goals, [buy])


def test_a_good_domain_passes_both_checks():
    check_reachable(lunch(5), {"money": st.integers(5, 50)})
    check_invariant(lunch(5), st.fixed_dictionaries({"money": st.integers(0, 50)}), SOLVENT)


def test_the_simplest_start_with_no_plan_is_named():
    with pytest.raises(AssertionError, match=r"'fed' is unreachable from \{'money': 2\}"):
        check_reachable(lunch(5), {"money": st.integers(2, 50)})


def test_a_goal_does_not_hide_behind_another():
    problem = lunch(0, [Goal("fly", {"wings": True}), FED])
    with pytest.raises(AssertionError, match="'fly'"):
        check_reachable(problem, {"money": st.integers(0, 9)})


def test_a_spent_budget_is_not_called_unreachable():
    problem = lunch(0, Goal("broke", {"money": 0}))
    with pytest.raises(AssertionError, match=r"no plan \(budget\)"):
        check_reachable(problem, {"money": st.just(50)}, planner=AStarPlanner(max_nodes=2))


@pytest.mark.parametrize("invariant", [SOLVENT, lambda state: state["money"] >= 0])
def test_a_broken_invariant_names_the_step_and_the_start(invariant):
    with pytest.raises(AssertionError, match=r"after step 1 .*buy.* from \{'money': 3\}.*-2"):
        check_invariant(lunch(3), {"money": st.integers(0, 50)}, invariant)


def test_an_invariant_that_was_never_tested_does_not_pass():
    with pytest.raises(AssertionError, match="never tested"):
        check_invariant(lunch(5), {"money": st.integers(0, 4)}, SOLVENT)


@pytest.mark.parametrize("starts", [{"money": 3}, st.integers()])
def test_starts_of_the_wrong_shape_are_refused(starts):
    with pytest.raises(ModelError, match="starts must"):
        check_reachable(lunch(5), starts)


def test_a_misspelt_fact_cannot_pass_for_a_check():
    with pytest.raises(ModelError, match="no fact 'mony'; did you mean 'money'"):
        check_invariant(lunch(0), {"money": st.integers(0, 9)}, {"mony": at_least(0)})
    with pytest.raises(ModelError, match="no fact 'mony'; did you mean 'money'"):
        check_reachable(lunch(0), {"mony": st.integers(-9, 9)})


def test_a_planners_class_is_refused_in_words():
    with pytest.raises(ModelError, match=r"as in AStarPlanner\(\)"):
        check_reachable(lunch(5), {"money": st.just(5)}, planner=AStarPlanner)
