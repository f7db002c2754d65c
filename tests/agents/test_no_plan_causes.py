import pytest

from goap import (
    ActionFailed,
    Agent,
    AStarPlanner,
    Entity,
    Goal,
    NeedsPlanner,
    Task,
    World,
    add,
    at_least,
    subtract,
)
from goap.agents import MemoryList
from goap.analysis.timeline import describe

OUT = Goal("escape", {"out": True})
LEAVE = Task(name="leave", pre={"open": True}, effects={"out": True}, duration=99)
UNLOCK = Task(name="unlock", pre={"has_key": True}, effects={"open": True}, duration=99)
TAKE = Task(name="take", target="key", keeps="key")
WOULD_HELP = "unlock needs has_key; take would help, but "


def cause_for(world, actions, goal=OUT, name="ann", **options):
    agent = world.add(Agent(name, actions=actions, goals=goal, **options))
    world.update(1)
    events = [e for e in world.trace.tail if e["event"] == "no_plan" and e["agent"] == name]
    assert events[-1]["cause"] == agent.snapshot().goals[0].cause
    assert describe(events[-1]).endswith("; " + events[-1]["cause"])
    return events[-1]["cause"]


def with_key(position=(0, 0)):
    world = World()
    world.add(Entity("brass key", position, "key"))
    return world


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_the_root_of_the_chain_is_named(planner):
    cause = cause_for(World(planner=planner()), [LEAVE, UNLOCK])
    assert cause == "unlock needs has_key, and no action brings that about"


def test_a_number_that_only_moves_the_wrong_way_is_named():
    bribe = Task(
        name="bribe", pre={"gold": at_least(5)}, effects={"open": True, "gold": subtract(5)}
    )
    cause = cause_for(World(), [LEAVE, bribe], facts={"gold": 2})
    assert cause == "bribe needs gold at least 5 (it is 2), and no action brings that about"


def test_a_circle_is_named():
    cut = Task(name="cut", pre={"open": True}, effects={"has_key": True})
    cause = cause_for(World(), [LEAVE, UNLOCK, cut])
    assert cause == "unlock needs has_key, and no action that can run brings that about"


def test_a_withheld_task_is_named_with_the_reason():
    def slip(agent, target):
        raise ActionFailed("slipped")

    clumsy = Task(name="take", target="key", keeps="key", on_arrive=slip)
    fussy = Task(name="take", target="key", keeps="key", when=lambda s: s["lit"], reads=["lit"])
    taken = with_key()
    taken.add(Agent("bob", actions=[LEAVE, UNLOCK, TAKE], goals=OUT))
    taken.update(1)
    for world, take, options, why in [
        (World(), TAKE, {}, "there is no key"),
        (with_key(), TAKE, {"memory": [MemoryList("key")]}, "ann knows of no key"),
        (with_key((9, 0)), TAKE, {"speed": 0}, "brass key is out of reach"),
        (taken, TAKE, {}, "brass key is reserved by bob"),
        (with_key(), clumsy, {}, "it is cooling down after a failure at brass key"),
        (with_key(), fussy, {}, "its when= check refuses while lit is False"),
    ]:
        assert cause_for(world, [LEAVE, UNLOCK, take], **options) == WOULD_HELP + why


def test_a_spent_budget_is_named_with_what_is_unmet():
    dig, deep = Task(name="dig", effects={"depth": add(1)}), Goal("deep", {"depth": at_least(99)})
    cause = cause_for(World(), [dig], deep, planner=AStarPlanner(max_nodes=5))
    assert cause == "the search ran out of budget; the goal needs depth at least 99 (it is 0)"


def test_a_snapshot_names_what_blocks_now():
    world, leave = World(), Task(name="leave", pre={"a": True, "b": True}, effects={"out": True})
    assert "needs a," in cause_for(world, [leave])
    world.agents[0].facts["a"] = True
    assert "needs b," in world.agents[0].snapshot().goals[0].cause
