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


@given(st.integers(0, 5), st.integers(0, 5), st.randoms())
def test_no_other_pairing_gains_more(agent_count, offer_count, random):
    agents = [Agent(str(row)) for row in range(agent_count)]
    goals = [Goal(str(column), {"done": True}) for column in range(offer_count)]
    offers = [Offer(goal, random.randrange(30)) for goal in goals]
    costs = {(a, goal): random.choice([*range(20), math.inf]) for a in agents for goal in goals}

    def gains(pairs):
        return [offer.value - costs[agent, offer.goal] for agent, offer in pairs if offer]

    orders = permutations(offers + [None] * (agent_count - offer_count), agent_count)
    best = max(sum(max(0, g) for g in gains(zip(agents, order, strict=True))) for order in orders)
    found = assign(agents, offers, cost=lambda agent, goal: costs[agent, goal])
    assert sum(gains(found.items())) == best
    assert all(gain > 0 for gain in gains(found.items()))
    assert len(set(found.values())) == len(found)
