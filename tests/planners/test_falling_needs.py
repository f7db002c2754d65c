"""A need that falls is the mirror image of one that rises."""

import attrs
import pytest
from hypothesis import given, settings

from goap import AStarPlanner, ExhaustivePlanner, Goal, ModelError, Need, NeedsPlanner, add
from goap.analysis import explain
from goap.model.conditions import Condition
from goap.model.effects import Add, Assign, Computed
from tests.planners.strategies import IfEqual
from tests.planners.test_against_reference import assert_as_good, problems_with
from tests.planners.test_speed_ups import SWITCHES, tuned


def mirrored(problem, fact="hunger"):
    """The problem with `fact` negated wherever it stands."""

    def function(old):
        reads_it = isinstance(old, IfEqual) and old.fact == fact
        return attrs.evolve(old, value=-old.value) if reads_it else old

    def entry(name, old):
        if isinstance(old, Computed):
            new = function(old.function)
            if name == fact:
                new = attrs.evolve(new, then=-new.then, otherwise=-new.otherwise)
            return Computed(new, old.reads)
        if name != fact:
            return old
        if isinstance(old, Condition):
            allowed = old.allowed and tuple(-value for value in old.allowed)
            return Condition(float, allowed, tuple(-v for v in old.excluded), -old.high, -old.low)
        if isinstance(old, Add):
            return add(-old.amount)
        return -old.value if isinstance(old, Assign) else -old

    def table(old):
        return {name: entry(name, each) for name, each in old.items()}

    def action(old):
        functions = {name: function(getattr(old, name)) for name in ("cost", "duration", "when")}
        return attrs.evolve(old, pre=table(old.pre), effects=table(old.effects), **functions)

    low, high = problem.bounds[fact]
    return attrs.evolve(
        problem,
        state=table(problem.state),
        goals=[attrs.evolve(goal, conditions=table(goal.conditions)) for goal in problem.goals],
        actions=map(action, problem.actions),
        needs=[Need(fact, -n.rate, -n.critical) if n.fact == fact else n for n in problem.needs],
        bounds={**problem.bounds, fact: (-high, -low)},
    )


def summary(found):
    return (found.cost, list(map(str, found.steps))) if found else found.reason


@pytest.mark.parametrize(
    "features", ["needs", "functions targets needs", "errands needs", "errands targets needs"]
)
def test_every_planner_treats_the_mirror_image_alike(features):
    @settings(max_examples=settings().max_examples // 6)
    @given(problems_with(features))
    def check(problems):
        for rising in problems:
            if not rising.needs[0].rate:
                continue
            falling = mirrored(rising)
            best = ExhaustivePlanner().plan(falling)
            assert summary(best) == summary(ExhaustivePlanner().plan(rising))
            assert summary(NeedsPlanner().plan(falling)) == summary(NeedsPlanner().plan(rising))
            for planner in (AStarPlanner(), tuned(SWITCHES["all"])):
                assert_as_good(falling, planner.plan(falling), best)
            if best and best.goal:
                given_up = NeedsPlanner(max_nodes=1).plan(attrs.evolve(falling, actions=[]))
                assert best.goal.name not in explain(falling, given_up, work=2000).unreachable

    check()


def test_urgency_grows_as_the_level_falls():
    battery = Need("battery", rate=-1, critical=20, weight=3)
    assert [battery.urgency(level) for level in (25, 20, 15)] == [1.5, 3, 6]


def test_its_goal_is_to_be_above_a_level():
    battery = Need("battery", rate=-1, critical=20)
    goal = battery.goal("charged", above=50)
    assert isinstance(goal, Goal)
    assert [goal.conditions["battery"].holds(level) for level in (50, 51)] == [False, True]
    with pytest.raises(ModelError, match="falls, so its goal takes above="):
        battery.goal("charged", 50)
    with pytest.raises(ModelError, match="rises, so its goal takes below="):
        Need("hunger", 1, 80).goal("fed", above=5)
