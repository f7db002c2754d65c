import math
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap import Agent, Entity, Goal, ModelError, Task, World
from goap.agents import Offer, assign, plan_cost

DUG = Goal("dig", {"dug": True})


class Dig(Task):
    target = "plot"
    effects = {"dug": True}
    cost = 2


def diggers():
    world = World(0)
    world.add(Entity("plot", (0, 0), "plot"))
    return [world.add(Agent(f"at {x}", (x, 0), actions=[Dig])) for x in (9, 3)]


def test_the_agent_with_the_cheaper_plan_is_chosen():
    far, near = diggers()
    offer = Offer(DUG, 20)
    assert (plan_cost(far, DUG), plan_cost(near, DUG)) == (11, 5)
    assert assign([far, near], [offer]) == {near: offer}
    assert assign([far, near], [offer, offer]) == {far: offer, near: offer}
    assert near.plan is None


def test_a_goal_that_has_no_plan_or_does_not_pay_is_left():
    assert assign(diggers(), [Offer(DUG, 5), Offer(Goal("fly", {"flying": True}), 99)]) == {}


def test_a_value_must_be_finite():
    with pytest.raises(ModelError, match="finite"):
        Offer(DUG, math.nan)


@given(st.lists(st.integers(0, 20), min_size=12, max_size=12))
def test_no_other_pairing_gains_more(numbers):
    agents = [Agent(str(row)) for row in range(3)]
    offers = [Offer(Goal(str(i), {"done": True}), numbers[9 + i]) for i in range(3)]

    def cost(agent, goal):
        return numbers[3 * int(agent.name) + int(goal.name)]

    def gain(pairs):
        return sum(max(0, offer.value - cost(agent, offer.goal)) for agent, offer in pairs)

    best = max(gain(zip(agents, order, strict=True)) for order in permutations(offers))
    assert gain(assign(agents, offers, cost=cost).items()) == best
