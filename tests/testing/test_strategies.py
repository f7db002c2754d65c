import pytest
from hypothesis import Phase, given, settings

from goap import Action, ExhaustivePlanner, Goal, ModelError, Need, Problem, State
from goap.testing import actions, as_code, problems, states
from goap.testing.sampling import for_all, sample

quick = settings(max_examples=50)


def rebuilt(problem):
    names = {}
    exec(as_code(problem), names)
    return names


@quick
@given(problems(solvable=True, max_actions=3))
def test_a_solvable_problem_has_a_plan_of_some_steps(problem):
    assert len(problem.actions) <= 3
    assert ExhaustivePlanner().plan(problem).steps


@quick
@given(problems(solvable=False))
def test_an_unsolvable_problem_is_proved_so(problem):
    assert ExhaustivePlanner().plan(problem).reason == "unreachable"


@quick
@given(problems())
def test_printed_code_rebuilds_an_equal_problem(problem):
    names = rebuilt(problem)
    for again in (names["problem"], eval(repr(problem), names)):
        assert (again.state, again.goals, again.bounds) == (
            problem.state,
            problem.goals,
            problem.bounds,
        )
        assert list(again.actions) == list(problem.actions)
        assert again == problem == again


def test_needs_and_open_bounds_are_printed_too():
    problem = Problem({}, Goal("g", {"n": 1}), needs=[Need("n", 1, 9)], bounds={"n": (0, None)})
    assert rebuilt(problem)["problem"] == problem


@quick
@given(problems(numbers=False, strings=False, zero_costs=False, functions=False, max_goals=1))
def test_features_can_be_turned_off(problem):
    assert len(problem.goals) == 1
    assert all(type(value) is bool for value in problem.state.values())
    for action in problem.actions:
        assert action.cost > 0
        assert action.when is None
        assert all(part.kind is bool for part in [*action.pre.values(), *action.effects.values()])


@quick
@given(states(), actions())
def test_states_and_actions_fit_together(state, action):
    assert isinstance(state, State)
    assert isinstance(action, Action)
    assert {*action.pre, *action.effects} <= set(Problem(state, [], [action]).state)


def test_a_seed_decides_the_problems():
    first, again, other = (sample(problems(), examples=10, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_hypothesis_shrinks_to_the_least_problem():
    def check(problem):
        assert len(ExhaustivePlanner().plan(problem).steps) < 2, len(problem.actions)

    with pytest.raises(AssertionError, match=r"^[12]\n"):
        for_all(problems(solvable=True), check, examples=100, seed=0)


def test_hypothesis_reports_a_problem_as_code():
    @settings(phases=[Phase.generate])
    @given(problems())
    def fails(problem):
        raise KeyError

    with pytest.raises(KeyError) as failure:
        fails()
    assert "problem=Problem(\n" in "".join(failure.value.__notes__)
    assert "Action('act_1', " in "".join(failure.value.__notes__)


def test_a_size_below_one_is_refused():
    with pytest.raises(ModelError, match="max_actions"):
        problems(max_actions=0)
