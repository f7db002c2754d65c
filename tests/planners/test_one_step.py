import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap import Action, AStarPlanner, ExhaustivePlanner, Goal, Problem, Target
from goap.planners.astar.pruning.one_step import one_step_plan
from goap.planners.pausing import finish

DONE = Goal("done", {"done": True})
POINTS = st.tuples(st.integers(0, 9), st.integers(0, 9))
OTHERS = [
    Action("unlock", effects={"open": True}),
    Action("slip in", pre={"open": True}, effects={"done": True}, target="spot", cost=0),
    Action("phone", effects={"done": True}, cost=4),
    Action("teleport", effects={"at": "spot 0"}, cost=0.5),
    Action(
        "haggle", effects={"done": True}, target="spot", cost=lambda s, _: 0 if s["open"] else 9
    ),
    Action("sneak", effects={"done": True}, target="spot", cost=0, when=lambda s, _: s["open"]),
    Action("undo", effects={"done": False}, target="spot", cost=0),
]


def errand(points, others=(), start=(0, 0), detours=False):
    spots = [Target(f"spot {n}", point, "spot") for n, point in enumerate(points)]
    actions = [Action("visit", effects={"done": True}, target="spot", cost=3), *others]
    return Problem({}, DONE, actions, targets=spots, position=start, detours=detours)


def test_the_nearest_errand_is_found_without_compiling():
    planner = AStarPlanner()
    plan = planner.plan(errand([(9, 0), (0, 2), (2, 0)]))
    assert ([step.action.target.name for step in plan.steps], plan.cost) == (["spot 1"], 5)
    assert not planner._compiled


def test_with_detours_it_takes_a_search():
    assert finish(one_step_plan(DONE, errand([(1, 0)], detours=True))) is None


@given(
    st.lists(POINTS, min_size=1, max_size=4),
    st.lists(st.sampled_from(OTHERS), max_size=3, unique=True),
    POINTS,
)
def test_no_cheaper_plan_is_overlooked(points, others, start):
    problem = errand(points, others, start)
    best = ExhaustivePlanner().plan(problem)
    assert AStarPlanner().plan(problem).cost == pytest.approx(best.cost)
