"""The rule for planning again, one row for each case."""

import pytest

from goap import Goal
from goap.agents.deciding.goal_set import Ranked
from goap.agents.deciding.policy import Challenge, Changes, CurrentPlan, Drop, Keep, Replan, decide


def entry(name, priority, *, varies=False):
    goal = Goal(name, {name: True}, (lambda state: priority) if varies else priority)
    return Ranked(goal, priority, goal)


flee, eat, rest = entry("flee", 10.1), entry("eat", 10), entry("rest", 1)
new_eat = entry("eat", 10)
thirst, great_thirst = entry("drink", 11, varies=True), entry("drink", 12, varies=True)
sub_goal = eat._replace(goal=Goal("cook", {"cooked": True}))
eating = CurrentPlan(eat.goal)
broken = eating._replace(is_broken=True)
NOTHING, ALARM, LOOK = Changes(), Changes(alarm="asked"), Changes(second_look="maybe")
AGAIN = "a second look"

TABLE = {
    "idle with no goals": ([], None, NOTHING, Keep()),
    "idle with a goal": ([eat], None, NOTHING, Replan("eat is unmet", [eat])),
    "idle and blocked": ([eat], None, Changes(blocked={"eat"}), Keep()),
    "idle with one goal blocked": (
        [eat, rest], None, Changes(blocked={"eat"}), Replan("rest is unmet", [eat, rest]),
    ),
    "blocked, but a way may have opened": (
        [eat], None, LOOK._replace(blocked={"eat"}), Replan("maybe", [eat], is_second_look=True),
    ),
    "idle and alarmed": ([eat], None, ALARM, Replan("asked", [eat])),
    "nothing has changed": ([eat, rest], eating, NOTHING, Keep()),
    "goal not wanted": ([rest], eating, ALARM, Drop("eat is no longer wanted", [rest])),
    "goal replaced": ([new_eat], eating, ALARM, Replan("eat has changed", [new_eat])),
    "plan ran out": (
        [eat], CurrentPlan(eat.goal, has_steps_left=False), ALARM,
        Drop("the plan did not meet eat", [eat]),
    ),
    "an alarm has no margin": ([thirst, eat], eating, ALARM, Replan("asked", [thirst, eat])),
    "a broken plan keeps its margin": (
        [thirst, eat], broken, NOTHING, Replan("the plan no longer works", [eat, thirst]),
    ),
    "fixed priorities need no margin": (
        [flee, eat], eating, NOTHING, Challenge(AGAIN, [flee, eat], [flee]),
    ),
    "a varying rival within the margin": ([thirst, eat], eating, NOTHING, Keep()),
    "a varying rival beyond the margin": (
        [great_thirst, eat], eating, NOTHING, Challenge(AGAIN, [great_thirst, eat], [great_thirst]),
    ),
    "a sub-goal": ([sub_goal, eat], eating, NOTHING, Challenge(AGAIN, [sub_goal, eat], [sub_goal])),
    "a blocked rival": ([flee, eat], eating, Changes(blocked={"flee"}), Keep()),
    "a cheaper way may have opened": (
        [eat, rest], eating, LOOK, Challenge(AGAIN, [eat, rest], [], is_second_look=True),
    ),
}  # fmt: skip


@pytest.mark.parametrize(("ranked", "current", "changes", "expected"), TABLE.values(), ids=TABLE)
def test_the_decision(ranked, current, changes, expected):
    decision = decide(ranked, current, changes, margin=0.15)
    assert (type(decision), decision) == (type(expected), expected)
