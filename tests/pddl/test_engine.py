from fractions import Fraction

import pytest
from unified_planning import shortcuts as up
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines import SequentialPlanValidator
from unified_planning.exceptions import UPUsageError
from unified_planning.test.examples import get_example_problems

from goap.pddl import engine
from goap.pddl.engine import GoapEngine


@pytest.fixture(scope="module", autouse=True)
def registered():
    up.get_environment().factory.add_engine("goap", "goap.pddl.engine", "GoapEngine")


def counter(goal, steps, kind=None):
    """`steps` gives the cost of adding each amount."""
    problem, count = up.Problem("counter"), up.Fluent("count", kind or up.RealType())
    problem.add_fluent(count, default_initial_value=0)
    costs = {}
    for number, (amount, cost) in enumerate(steps.items()):
        action = up.InstantaneousAction(f"add{number}")
        action.add_increase_effect(count, amount)
        problem.add_action(action)
        costs[action] = cost
    problem.add_goal(goal(count))
    problem.add_quality_metric(up.MinimizeActionCosts(costs))
    return problem


def parity():
    """No plan, endless states, and no bound that shows it."""
    return counter(lambda n: up.Equals(n * n, 2), {1: 1, -1: 1})


def cost_of(problem, result):
    validation = SequentialPlanValidator().validate(problem, result.plan)
    assert validation
    return sum((validation.metric_evaluations or {}).values())


def test_the_librarys_own_examples_of_the_declared_kinds_are_solved():
    cases = [c for c in get_example_problems().values() if GoapEngine.supports(c.problem.kind)]
    assert len(cases) >= 20
    for case in cases:
        with up.OneshotPlanner(name="goap") as one, up.AnytimePlanner(name="goap") as many:
            results = one.solve(case.problem), list(many.get_solutions(case.problem))[-1]
        for result in results:
            has_metric = case.problem.quality_metrics
            assert result.status is (
                Status.SOLVED_OPTIMALLY if has_metric else Status.SOLVED_SATISFICING
            )
            if SequentialPlanValidator.supports(case.problem.kind):
                assert cost_of(case.problem, result) == (case.optimum if has_metric else 0)


def test_the_factory_may_choose_it_as_an_optimal_planner(monkeypatch):
    monkeypatch.setattr(up.get_environment().factory, "preference_list", ["goap"])
    problem = counter(lambda n: n >= 6, {1: 2, 5: 7})
    with up.OneshotPlanner(
        problem_kind=problem.kind, optimality_guarantee="SOLVED_OPTIMALLY"
    ) as planner:
        assert cost_of(problem, planner.solve(problem)) == 9


def test_anytime_results_get_cheaper_and_end_with_the_cheapest(monkeypatch):
    monkeypatch.setattr(engine, "_SLICE", 0)
    problem = counter(lambda n: up.Equals(n, 31), {1: 3, 7: 9, 11: 16, 30: 60})
    *early, last = GoapEngine().get_solutions(problem)
    costs = [cost_of(problem, each) for each in early]
    assert {each.status for each in early} == {Status.INTERMEDIATE}
    assert costs == sorted(set(costs), reverse=True)
    assert (last.status, cost_of(problem, last)) == (Status.SOLVED_OPTIMALLY, 45)


def test_only_a_proof_is_called_one():
    assert GoapEngine().solve(counter(lambda n: n < 0, {1: 1})).status is Status.UNSOLVABLE_PROVEN
    stopped = GoapEngine(max_nodes=20).solve(parity())
    assert stopped.status is Status.UNSOLVABLE_INCOMPLETELY
    assert "max_nodes" in stopped.log_messages[0].message


def test_a_timeout_stops_either_search():
    results = [
        GoapEngine().solve(parity(), timeout=0.05),
        *GoapEngine().get_solutions(parity(), timeout=0.05),
    ]
    assert [(each.status, each.plan) for each in results] == [(Status.TIMEOUT, None)] * 2


@pytest.mark.parametrize(
    ("goal", "steps", "status"),
    [
        (lambda n: up.Equals(n, 1), {Fraction(1, 10): 1}, Status.SOLVED_OPTIMALLY),
        (lambda n: up.Equals(n, 1), {Fraction(1, 3): 1}, Status.UNSOLVABLE_INCOMPLETELY),
        (lambda n: up.Equals(n, 1), {Fraction(1, 3): 1, 1: 9}, Status.SOLVED_SATISFICING),
        (  # three rounded thirds are within this, and exact ones are not
            lambda n: up.And(n > Fraction(9, 10), n < 1),
            {Fraction(1, 3): 1},
            Status.UNSOLVABLE_INCOMPLETELY,
        ),
    ],
)
def test_rounding_never_gives_a_false_proof_or_plan(goal, steps, status):
    assert GoapEngine(max_nodes=100).solve(counter(goal, steps)).status is status


def test_copying_a_static_predicate_for_all_objects_both_adds_and_deletes():
    lamp, problem = up.UserType("lamp"), up.Problem("scene")
    lit, preset = (
        problem.add_fluent(name, x=lamp, default_initial_value=False) for name in ("lit", "preset")
    )
    hall, porch = (problem.add_object(name, lamp) for name in ("hall", "porch"))
    recall, each = up.InstantaneousAction("recall"), up.Variable("each", lamp)
    recall.add_effect(lit(each), preset(each), forall=[each])
    problem.add_action(recall)
    problem.set_initial_value(preset(hall), True)
    problem.set_initial_value(lit(porch), True)
    problem.add_goal(up.And(lit(hall), up.Not(lit(porch))))
    assert [str(step) for step in GoapEngine().solve(problem).plan.actions] == ["recall"]


@pytest.mark.parametrize("twin", ["fluent", "action"])
def test_names_that_would_be_written_alike_are_refused(twin):
    thing, problem = up.UserType("thing"), up.Problem("twins")
    box = problem.add_object("box", thing)
    full = problem.add_fluent("full", x=thing, default_initial_value=False)
    other = problem.add_fluent(
        "full(box)" if twin == "fluent" else "b", default_initial_value=False
    )
    fill = up.InstantaneousAction("fill", x=thing)
    fill.add_effect(full(fill.x), True)
    second = up.InstantaneousAction("fill(box)" if twin == "action" else "c")
    second.add_effect(other, True)
    problem.add_actions([fill, second])
    problem.add_goal(up.And(full(box), other))
    result = GoapEngine().solve(problem)
    assert result.status is Status.UNSUPPORTED_PROBLEM
    assert "(box)'; rename one" in result.log_messages[0].message


def test_what_it_cannot_do_is_said():
    with pytest.raises(UPUsageError):
        GoapEngine().solve(get_example_problems()["matchcellar"].problem)
    result = GoapEngine().solve(counter(lambda n: n >= 1, {1: -1}))
    assert result.status is Status.UNSUPPORTED_PROBLEM
    assert "negative cost" in result.log_messages[0].message
    with pytest.warns(UserWarning, match="ignores heuristic"):
        GoapEngine().solve(counter(lambda n: n >= 1, {1: 1}), heuristic=len)
