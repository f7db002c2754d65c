"""Goals with alternatives, in every planner."""

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import (
    Action,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    ModelError,
    NeedsPlanner,
    Problem,
    Reason,
    Target,
    add,
    at_least,
    subtract,
)
from goap.planners.astar.planner import FEW_ALTERNATIVES
from goap.testing import as_code, check_planner, problems
from tests.planners.strategies import CONDITIONS, related_problems
from tests.planners.test_against_reference import assert_as_good
from tests.planners.test_speed_ups import SWITCHES, tuned

MANY = [{f"never{n}": True} for n in range(FEW_ALTERNATIVES)]
PADDINGS = pytest.mark.parametrize("padding", [[], MANY], ids=["side by side", "as one"])


@st.composite
def with_alternatives(draw):
    flags = {name: draw(st.booleans()) for name in ("functions", "targets", "needs")}
    related = draw(related_problems(**flags))
    facts = sorted({fact for action in related[0].actions for fact in action.effects})
    random = draw(st.randoms(use_true_random=True))
    tables = [
        {fact: random.choice(CONDITIONS[fact]) for fact in random.choices(facts, k=3)}
        for _ in range(random.randint(1, 3))
    ]
    return related, [related[0].goals[0].conditions, *tables]


@PADDINGS
@settings(max_examples=settings().max_examples // 2)
@given(with_alternatives(), st.integers(1, 12))
def test_astar_equals_the_reference_whole_sliced_and_within_a_budget(padding, drawn, nodes):
    related, tables = drawn
    planners = [AStarPlanner(), tuned(SWITCHES["all"]), tuned(SWITCHES["escalation"])]
    for problem in related:
        problem = attrs.evolve(problem, goals=Goal.any_of("any", tables + padding))
        best = ExhaustivePlanner().plan(problem)
        for planner in planners:
            assert_as_good(problem, planner.plan(problem), best)
        search = AStarPlanner().start(problem)
        while search.run(nodes=1) is None:
            pass
        assert_as_good(problem, search.result, best)
        if not problem.needs:
            limited = AStarPlanner(max_nodes=nodes).plan(problem)
            assert limited.expanded <= nodes
            if limited or limited.reason is not Reason.BUDGET:
                assert_as_good(problem, limited, best)
            assert not best or AStarPlanner(weight=2).plan(problem).cost <= 2 * best.cost + 1e-9
        if found := NeedsPlanner().plan(problem):
            assert not found.steps or found.goal.is_met(problem.replay(found.steps)[-1][1])
        else:
            assert not best or found.reason is not Reason.UNREACHABLE


@pytest.mark.parametrize("planner", [AStarPlanner, ExhaustivePlanner])
def test_the_contract_holds(planner):
    check_planner(planner, problems=problems(max_alternatives=3), examples=15)


@PADDINGS
@pytest.mark.parametrize("planner", [AStarPlanner, ExhaustivePlanner, NeedsPlanner])
def test_an_endless_or_dear_alternative_does_not_hide_a_cheap_one(planner, padding):
    actions = [
        Action("earn", effects={"gold": add(2)}),
        Action("spend", effects={"gold": subtract(2)}),
        Action("fly", effects={"flown": True}, cost=50),
        Action("walk", effects={"walked": True}, cost=9),
    ]
    goal = Goal.any_of("go", [{"gold": 7}, {"flown": True}, {"walked": True}, *padding])
    assert [step.name for step in planner().plan(Problem({}, goal, actions)).steps] == ["walk"]


def test_a_hopeless_alternative_with_free_steps_is_proved_so():
    actions = [
        Action("earn", effects={"gold": add(1)}, cost=0),
        Action("spend", effects={"gold": subtract(1)}, cost=0),
        Action("buy", {"gold": at_least(3), "shop": True}, {"fed": True}, cost=0),
        Action("open", {"key": True}, {"shop": True}, cost=0),
        Action("cut", {"shop": True}, {"key": True}, cost=0),
        Action("hunt", effects={"meat": True}, cost=9),
    ]
    goal = Goal.any_of("eat", [{"fed": True}, {"meat": True}])
    assert AStarPlanner().plan(Problem({}, goal, actions)).cost == 9


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_the_nearest_of_hundreds_is_found(planner):
    logs = [Target(f"log{n}", (300 - n, 0), "log") for n in range(300)]
    actions = []
    for log in logs:
        actions.append(Action("take", {"load": None}, {"load": log.name}, target=log))
        actions.append(Action("burn", {"load": log.name}, {"load": None, log.name: True}))
    goal = Goal.any_of("fire", [{log.name: True} for log in logs])
    found = planner().plan(Problem({}, goal, actions, position=(0, 0)))
    assert found.cost == 3
    assert planner is NeedsPlanner or found.expanded < 10


def test_it_prints_as_code():
    problem = Problem({}, Goal.any_of("g", [{"a": True}, {"n": at_least(2)}], 3, repeat=True))
    exec(as_code(problem), names := {})
    assert names["problem"] == problem


@pytest.mark.parametrize("alternatives", [[], {"a": True}, "ab", None, [{"a": True}, 3]])
def test_what_is_no_list_of_conditions_is_refused(alternatives):
    with pytest.raises(ModelError, match="of goal 'g' must be a"):
        Goal.any_of("g", alternatives)
