"""With the limit on bytes scaled down, what a search really allocates stays near it."""

import tracemalloc

import pytest

from goap import (
    Action,
    AnytimePlanner,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    Need,
    NeedsPlanner,
    Problem,
    Reason,
    add,
    at_least,
)
from goap.analysis import search_graph
from goap.planners.anytime import planner as anytime
from goap.planners.anytime import recipes
from goap.planners.anytime.operators import OperatorTables
from goap.planners.astar.cache import Compiled
from goap.planners.astar.compile import memo
from goap.planners.astar.heuristics.delete_relaxation import DeleteRelaxation
from goap.planners.astar.planner import query_for
from goap.planners.astar.state_space import StateSpace
from goap.planners.budget import BudgetExceeded

LIMIT = 1_000_000
FAR = {"x": at_least(10**7)}


def wide():
    numbers = [f"n{n}" for n in range(200)]
    step = Action("step", effects={fact: add(0.5) for fact in ["x", *numbers]})
    leap = Action("leap", effects={"x": add(1)}, cost=lambda state: 3)  # it may read any fact
    return Problem({}, Goal("far", FAR), [step, leap])


def branching():
    actions = [Action(f"a{n}", effects={"x": add(1 + n / 64)}, cost=2 + n) for n in range(100)]
    return Problem({}, Goal("far", FAR), actions)


def wide_and_branching(count=300):
    actions = [Action(f"a{n}", effects={"x": add(1), f"n{n}": add(1)}) for n in range(count)]
    goal = FAR | {f"n{n}": at_least(10**7) for n in range(count)}
    return Problem(dict.fromkeys(goal, 0), Goal("far", goal), actions)


def long_plan():
    return Problem({}, Goal("far", FAR), [Action("step", effects={"x": add(1)})])


def many_tests(count=700):
    actions = [Action(f"a{n}", {"x": n}, {"x": n + 1}) for n in range(count)]
    return Problem({}, Goal("far", {"x": count}), actions)


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr("goap.planners.budget.MAX_BYTES", LIMIT)
    monkeypatch.setattr(memo, "FAMILY_BYTES", LIMIT // 30)


def traced(call, problem):
    tracemalloc.start()
    try:
        return call(problem), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("planner", [AnytimePlanner, AStarPlanner, ExhaustivePlanner, NeedsPlanner])
@pytest.mark.parametrize("make", [wide, branching, wide_and_branching, long_plan])
def test_a_search_stops_before_it_outgrows_its_memory(planner, make):
    result, peak = traced(planner().plan, make())
    assert result.reason == Reason.BUDGET
    assert peak < LIMIT * 4 / 3


def test_a_domain_whose_masks_would_not_fit_is_not_compiled():
    result, peak = traced(AStarPlanner().plan, many_tests())
    assert (result.reason, result.expanded) == (Reason.BUDGET, 0)
    assert peak < LIMIT * 4 / 3


@pytest.mark.parametrize("planner", [AStarPlanner, ExhaustivePlanner, NeedsPlanner])
def test_the_room_grows_with_the_budget(planner):
    usual = planner()
    double = planner(max_nodes=2 * usual.budget.max_nodes)
    assert double.plan(long_plan()).expanded > 1.5 * usual.plan(long_plan()).expanded


def test_a_search_graph_is_cut_short_by_its_memory():
    search_graph(long_plan(), max_nodes=1)  # networkx is imported
    graph, peak = traced(search_graph, wide_and_branching())
    assert graph.graph["cut_short"]
    assert peak < LIMIT * 4 / 3


def test_memos_are_smaller_where_there_are_many():
    """There is one for each fact that a function may read, and one for each amount added to it."""
    problem = wide()
    domain = Compiled(query_for(problem.goals[0], problem)).domain
    memos = domain.bits_for + [sums for _, sums in domain.operators[0].sums]
    for each in memos:
        for value in range(10):
            each[value]
    assert len(memos) > 400
    assert sum(map(len, memos)) * 100 < 3 * memo.FAMILY_BYTES


def test_the_domains_of_alternatives_must_fit_together():
    goal = Goal.any_of("far", [{"x": 300, "y": at_least(n)} for n in range(7)])
    result, peak = traced(AStarPlanner().plan, Problem({"y": 9}, goal, many_tests(300).actions))
    assert result.reason == Reason.BUDGET
    assert peak < LIMIT


def test_a_memo_keeps_to_its_size():
    doubles = memo.Memo(lambda n: 2 * n, memo.size_for(memos=20, bits=700))
    assert [doubles[n] for n in range(100)] == list(range(0, 200, 2))
    assert len(doubles) <= 8


def test_an_expansion_that_cannot_fit_is_not_begun(monkeypatch):
    monkeypatch.setattr("goap.planners.budget.MAX_BYTES", 3 * LIMIT)
    planner, problem = AStarPlanner(), wide_and_branching(600)
    planner.plan(problem)  # so that compiling is not counted
    result, peak = traced(planner.plan, problem)
    assert result.reason == Reason.BUDGET
    assert peak < LIMIT / 4


def test_the_relaxation_adds_one_set_of_operators_for_each_condition():
    problem = many_tests()
    compiled = Compiled(query_for(problem.goals[0], problem))
    operators, width = len(compiled.domain.operators), compiled.domain.width
    _, peak = traced(DeleteRelaxation, compiled.domain)
    assert peak < width * operators / 7 + 250 * operators


def test_rows_are_counted_with_their_new_numbers():
    """A lookahead stores no nodes, so only the count of rows stops it."""

    def fill(space):
        state = space.start
        with pytest.raises(BudgetExceeded):
            while True:
                state = space.successors(state)[0][2]

    problem = wide()
    compiled = Compiled(query_for(problem.goals[0], problem))
    _, peak = traced(fill, StateSpace(compiled.domain, compiled.applicable, problem, False, LIMIT))
    assert peak < LIMIT * 4 / 3


def test_all_the_searches_of_anytime_share_one_limit(monkeypatch):
    """With needs some ignore the rule on them, and others keep it."""
    rooms, build = [], StateSpace.__init__

    def noting_room(self, domain, applicable, problem, mind_needs, max_bytes):
        rooms.append(max_bytes - domain.bytes)
        build(self, domain, applicable, problem, mind_needs, max_bytes)

    monkeypatch.setattr(StateSpace, "__init__", noting_room)
    work = Action("work", effects={"x": add(1)}, duration=1)
    drink = Action("drink", effects={"thirst": 0})
    goal, needs = Goal("done", {"x": at_least(20)}), [Need("thirst", 1, 5)]
    found = AnytimePlanner().plan(Problem({"thirst": 0}, goal, [work, drink], needs=needs))
    assert found.cost > 20
    assert len(rooms) >= 3
    assert sum(rooms) < LIMIT


def test_a_trial_of_recipes_that_is_cut_short_frees_its_queues(monkeypatch):
    stored, greedy_plan = [], recipes._greedy_plan

    def noting_stored(task, trial):
        first = len(task.space.held)
        end = yield from greedy_plan(task, trial)
        stored.append((end, sum(map(len, task.space.held[first:]))))
        return end

    monkeypatch.setattr(recipes, "_greedy_plan", noting_stored)
    monkeypatch.setattr(recipes, "NODES_PER_STEP", 1)
    monkeypatch.setattr(anytime.Portfolio, "_prove", lambda self: iter(()))
    actions = [Action(f"a{n}", effects={"x": add(n)}, cost=n + 1) for n in (1, 2, 3)]
    AnytimePlanner().plan(Problem({}, Goal("some", {"x": at_least(9)}), actions))
    assert set(stored) == {(None, 0)}


def test_anytime_leaves_to_astar_a_domain_whose_tables_would_not_fit(monkeypatch):
    problem = many_tests(100)
    domain = Compiled(query_for(problem.goals[0], problem)).domain
    monkeypatch.setattr("goap.planners.budget.MAX_BYTES", domain.bytes + 60_000)
    monkeypatch.delattr(OperatorTables, "_read_operators")  # building them would fail
    found = AnytimePlanner().plan(problem)
    assert found.cost == found.bound == 100
