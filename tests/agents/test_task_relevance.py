"""Binding only the tasks that could serve the goals, which must not change what a plan costs."""

from functools import partial
from operator import methodcaller
from unittest.mock import patch

import pytest
from hypothesis import Phase, example, find, given, settings
from hypothesis import strategies as st

from goap import (
    Agent,
    AStarPlanner,
    Entity,
    Goal,
    ModelError,
    Need,
    NeedsPlanner,
    Task,
    add,
    at_least,
    less_than,
    subtract,
)
from goap.agents.actions import task_writers
from goap.agents.deciding import task_set
from goap.agents.deciding.task_relevance import MOST_FACTS
from tests.agents.watching import Counting, events, finished, new_world

FLAGS = st.sampled_from("abcdefgh")
NUMBERS = [{}] * 20
PRE = [*NUMBERS, {"wood": at_least(2)}, {"hunger": less_than(5)}, {"at": "east"}]
EFFECTS = [*NUMBERS, {"wood": add(1)}, {"hunger": subtract(9)}, {"hunger": add(4)}, {"at": "east"}]


def dearer_unless(fact, state):
    return 1 if state[fact] else 9


@st.composite
def tasks(draw):
    task = {
        "pre": draw(st.dictionaries(FLAGS, st.booleans(), max_size=2)) | draw(st.sampled_from(PRE)),
        "effects": draw(st.dictionaries(FLAGS, st.booleans(), min_size=1, max_size=2))
        | draw(st.sampled_from(EFFECTS)),
        "cost": draw(st.integers(1, 9)),
        "duration": draw(st.sampled_from([0, 1, 6])),
        "target": draw(st.sampled_from([None, None, "east", "west"])),
    }
    if fact := draw(st.sampled_from([None] * 4 + [*"ab"])):
        task |= {"cost": partial(dearer_unless, fact), "reads": [fact]}
    if task["target"] and draw(st.booleans()):  # which makes it lifted
        part, value = draw(st.sampled_from(["pre", "effects"])), draw(st.booleans())
        task[part] |= {"{target}.lit": value}
        task["targets"] = methodcaller("known", task["target"])
    if draw(st.integers(0, 5)) == 0:
        task["pre"] |= {"east.lit": True}
    return task


GAMES = st.fixed_dictionaries(
    {
        "tasks": st.lists(tasks(), min_size=6, max_size=10),
        "facts": st.dictionaries(FLAGS, st.booleans()),
        "goals": st.lists(FLAGS, min_size=1, max_size=2, unique=True),
        "hunger": st.sampled_from([None, 0, 6]),
    }
)


def first_decision(game, planner):
    world = new_world(planner=planner)
    world.add(Entity("east", (4, 0), "east"))
    world.add(Entity("west", (-3, 0), "west"))
    agent = world.add(
        Agent(
            "ann",
            actions=[Task(name=f"task{n}", **task) for n, task in enumerate(game["tasks"])],
            goals=[Goal(fact, {fact: True}, -n) for n, fact in enumerate(game["goals"])],
            facts=game["facts"] | {"hunger": game["hunger"] or 0},
            needs=[] if game["hunger"] is None else [Need("hunger", rate=1, critical=10)],
            bounds={"hunger": (0, 20), "wood": (0, 3)},
        )
    )
    with patch.object(task_set, "_FEW_TASKS", 0):  # or two goals would be given every task
        world.update(1 / 60)
    decided = [*events(world, "no_plan"), *events(world, "plan")[:1]]
    return [(e["goal"], e.get("cost")) for e in decided], agent.actions.binding


def game_of(*tasks, facts=None, hunger=None):
    idle = {"effects": {"h": True}}
    return {"tasks": [*tasks, idle], "facts": facts or {}, "goals": ["a"], "hunger": hunger}


@given(GAMES)
@example(  # a condition that holds is undone, and must be met again
    game_of(
        {"pre": {"b": True, "c": True}, "effects": {"a": True}},
        {"effects": {"b": True, "c": False}},
        {"effects": {"c": True}},
        {"effects": {"a": True}, "cost": 9},
        facts={"c": True},
    )
)
@example(  # a meal first is cheaper than the quick way
    game_of(
        {"effects": {"a": True}, "duration": 6},
        {"effects": {"a": True}, "cost": 9},
        {"effects": {"hunger": subtract(9)}},
        hunger=6,
    )
)
@example(  # a step that only makes another cheaper
    game_of(
        {"effects": {"a": True}, "cost": partial(dearer_unless, "b"), "reads": ["b"]},
        {"effects": {"b": True}},
    )
)
@example(game_of({"effects": {"a": True}, "target": "east"}, {"effects": {"at": "east"}}))
@settings(max_examples=300)
def test_a_plan_costs_what_it_would_with_every_task_bound(game):
    whole, binding = first_decision(game, Counting(AStarPlanner()))
    assert not binding.is_partial
    assert first_decision(game, AStarPlanner())[0] == whole


@given(GAMES)
@settings(max_examples=200)
def test_the_needs_planner_takes_up_the_same_goal(game):
    partly, whole = (first_decision(game, p)[0] for p in (NeedsPlanner(), Counting(NeedsPlanner())))
    assert [goal for goal, _ in partly] == [goal for goal, _ in whole]


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_those_games_include_partial_bindings_with_needs_and_lifted_tasks(planner):
    def is_such(game):
        binding = first_decision(game, planner())[1]
        return game["hunger"] is not None and binding.is_partial and bool(binding.lifted)

    quickly = settings(max_examples=300, phases=[Phase.generate])
    assert is_such(find(GAMES, is_such, settings=quickly))


def smithy(planner=None, **options):
    """Ann holds the hammer that forging needs, and could fetch another."""
    asked = []

    class Fetch(Task):
        target, effects = "hammer", {"has_hammer": True}

        def targets(self, agent):
            asked.append(agent.world.time)
            return agent.known("hammer")

    world = new_world(planner=planner, **options)
    world.add(Entity("hammer", (1, 0), "hammer"))
    forge = Task(name="forge", pre={"has_hammer": True}, effects={"forged": True}, duration=2)
    goal = Goal("work", {"forged": True}, repeat=True)
    ann = Agent("ann", actions=[forge, Fetch()], goals=[goal], facts={"has_hammer": True})
    return world, world.add(ann), asked


def test_a_task_is_asked_for_targets_only_once_it_could_help():
    world, ann, asked = smithy()
    world.update(3)
    world.add(Entity("spare", (2, 0), "hammer"))
    world.update(0.5)
    assert finished(world) == ["forge"] and not asked
    ann.facts["has_hammer"] = False
    world.update(4)
    assert finished(world) == ["forge", "fetch", "forge"]


def test_a_games_own_planner_is_given_every_task():
    class Own(AStarPlanner):
        def plan(self, problem):
            given.append([action.name for action in problem.actions])
            return super().plan(problem)

    given = []
    smithy(Own())[0].update(1)
    assert given == [["forge", "fetch"]]


def test_a_task_whose_effects_change_in_play_is_seen_to_help():
    world, ann, _ = smithy()
    conjure = ann.actions.add(Task(name="conjure", effects={"dizzy": True}, cost=0.5))
    world.update(1)
    conjure.effects["forged"] = True
    world.update(1.1)
    assert finished(world)[:2] == ["forge", "conjure"]


def test_a_long_chain_of_tasks_is_followed_to_its_end():
    links = [
        Task(name=f"link{n}", pre={f"done{n}": True}, effects={f"done{n + 1}": True})
        for n in range(2 * MOST_FACTS)
    ]
    world, goal = new_world(), Goal("end", {f"done{len(links)}": True})
    dear = Task(name="leap", effects=dict.fromkeys(goal.facts, True), cost=99)
    idle = Task(name="idle", effects={"idled": True})
    ann = world.add(Agent("ann", actions=[*links, dear, idle], goals=goal, facts={"done0": True}))
    world.update(1 / 60)
    assert ann.plan.cost == len(links)


def test_an_absent_name_still_reads_as_none():
    world, ann, _ = smithy()
    ann.actions.add(Task(name="marry", effects={"spouse": "bo"}))
    world.update(1)
    assert ann.introspect().state["spouse"] is None


@pytest.mark.parametrize("ticks", range(1, 4))
def test_a_partial_search_under_way_is_saved(ticks):
    def level():
        world, ann, _ = smithy(nodes_per_tick=1)
        ann.add_need(Need("hunger", rate=1, critical=5))
        ann.actions.add(Task(name="eat", effects={"hunger": 0}))
        return world

    world, fresh = level(), level()
    world.update(ticks / 60)
    assert world["ann"].actions.binding.is_partial
    assert fresh.restore(world.save()) == []
    for each in (world, fresh):
        each.trace.tail.clear()
        each.update(9)
    assert list(fresh.trace.tail) == list(world.trace.tail)
    assert "eat" in finished(world)


@pytest.mark.parametrize(
    "declared", [{}, {"writes": ["rich"]}, {"sets_only": "forged"}, {"sets_only": ["x", "forged"]}]
)
def test_a_function_of_effects_is_used_for_all_that_it_may_set(declared):
    world, ann, _ = smithy()
    buy = Task(name="buy", target="hammer", effects=lambda _: {"forged": True}, **declared)
    ann.actions["forge"].cost = 50
    ann.actions.add(buy)
    world.update(1 / 60)
    assert [step.name for step in ann.plan.steps] == ["buy"]


@pytest.mark.parametrize(("declared", "is_asked"), [(None, True), (["{target}.shiny"], False)])
def test_sets_only_spares_a_function_of_effects(declared, is_asked):
    def shine(hammer):
        asked.append(hammer)
        return {f"{hammer.name}.shiny": True}

    world, ann, asked = smithy()
    ann.actions.add(Task(name="polish", target="hammer", effects=shine, sets_only=declared))
    world.update(1)
    assert bool(asked) is is_asked
    ann.goals.add(Goal("proud", {"hammer.shiny": True}, priority=1))
    world.update(1.5)
    assert finished(world) == ["polish"]


def test_an_effect_beyond_sets_only_is_an_error():
    world, ann, _ = smithy()
    effects = {"forged": True, "poor": True}
    ann.actions.add(
        Task(name="buy", target="hammer", effects=lambda _: effects, sets_only="forged")
    )
    with pytest.raises(
        ModelError, match=r"'buy': it sets 'poor', which is not in sets_only=\['forg"
    ):
        world.update(1)


def test_a_jump_to_a_place_that_only_another_task_aims_at_spares_a_walk():
    world = new_world()
    world.add(Entity("portal", (50, 0), "portal"))
    world.add(Entity("chest", (52, 0), "chest"))
    actions = [
        Task(name="warp", effects={"at": "portal"}),
        Task(name="loot", target="chest", effects={"rich": True}),
        Task(name="polish", target="portal", effects={"shiny": True}),
    ]
    goal = Goal("rich", {"rich": True})
    ann = world.add(Agent("ann", actions=actions, goals=goal, facts={"at": None}))
    world.update(1 / 60)
    assert [step.name for step in ann.plan.steps] == ["warp", "loot"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"pre": {"name": at_least(1)}}, "'name' is a number in the preconditions"),
        ({"reserves": True}, "no target to reserve or keep"),
        ({"keeps": "hand"}, "no target to reserve or keep"),
    ],
)
def test_a_mistake_in_a_task_is_reported_before_the_task_could_help(mistake, message):
    world, ann, _ = smithy()
    ann.facts["name"] = "Ann"
    world.update(1)
    ann.actions.add(Task(name="sing", effects={"sung": True}, **mistake))
    with pytest.raises(ModelError, match=message):
        world.update(2)


def test_a_new_task_does_not_have_the_others_read_again(monkeypatch):
    world, ann, _ = smithy()
    world.update(1)
    read, without_target = [], task_writers.without_target
    monkeypatch.setattr(
        task_writers, "without_target", lambda task: read.append(task) or without_target(task)
    )
    sing = ann.actions.add(Task(name="sing", effects={"sung": True}))
    world.update(2)
    assert read == [sing]


def test_a_goal_with_no_plan_keeps_its_cause_while_another_search_waits():
    world, ann, _ = smithy(nodes_per_tick=1)
    ann.actions.remove("fetch")
    ann.facts["has_hammer"] = False
    ann.actions.add(Task(name="wake", effects={"awake": True}))
    ann.actions.add(Task(name="run", pre={"awake": True}, effects={"safe": True}))
    world.update(3)
    ann.goals.add(Goal("flee", {"safe": True}, 9))
    causes = set()
    while ann.plan is None:
        causes.update(goal.cause for goal in ann.snapshot().goals if goal.cause)
        world.update(1 / 60)
    assert causes == {"forge needs has_hammer, and no action brings that about"}
