"""A restored save runs on as the original does, and a damaged one changes nothing."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Agent, Entity, Goal, Need, Task, World
from goap.agents import Experience, MemoryList
from goap.agents.saving import format as keys
from goap.agents.saving.parts import parts_of
from goap.errors import InputError
from tests.agents.saved_games import (
    GONE,
    JUNK,
    Disturbed,
    Village,
    build,
    damaged,
    places_in,
    through_json,
    trace_of,
)

SEEDS, TICKS = st.integers(0, 10_000), st.integers(0, 500)
AHEAD = 200


def assert_runs_on_exactly(kind, seed, tick):
    world, spawn = build(kind, seed)
    world.update(tick / 60)
    data = through_json(world.save())
    expected = trace_of(world, AHEAD)

    fresh, fresh_spawn = build(kind, seed)
    assert fresh.restore(data, spawn=fresh_spawn) == []
    assert trace_of(fresh, AHEAD) == expected
    assert world.restore(data, spawn=spawn) == []  # which has run on
    assert trace_of(world, AHEAD) == expected


@settings(max_examples=40)
@given(SEEDS, TICKS)
def test_a_random_game_runs_on_exactly(seed, tick):
    assert_runs_on_exactly(Disturbed, seed, tick)


@settings(max_examples=10)
@given(SEEDS, TICKS)
def test_a_random_village_runs_on_exactly(seed, tick):
    assert_runs_on_exactly(Village, seed, tick)


@settings(max_examples=8)
@given(st.sampled_from([Disturbed, Village]), SEEDS)
def test_saving_does_not_change_the_run(kind, seed):
    saved, unsaved = build(kind, seed)[0], build(kind, seed)[0]
    for _ in range(6):
        saved.save()
        assert trace_of(saved, 37) == trace_of(unsaved, 37)


@settings(max_examples=10)
@given(SEEDS, TICKS)
def test_a_restored_world_saves_the_same_data(seed, tick):
    world, (fresh, spawn) = build(Disturbed, seed)[0], build(Disturbed, seed)
    world.update(tick / 60)
    fresh.restore(through_json(data := world.save()), spawn=spawn)
    assert fresh.save() == data == through_json(data)


@settings(max_examples=6)
@given(SEEDS, st.randoms(use_true_random=True))
def test_a_damaged_save_is_refused_with_its_place_or_else_loads(seed, dice):
    world, spawn = build(Village, seed)
    world.update(2)
    data = through_json(world.save())
    world.update(1)
    places, before = list(places_in(data)), world.save()
    for _ in range(12):
        try:
            world.restore(damaged(data, dice.choice(places), dice.choice(JUNK)), spawn=spawn)
        except InputError as error:
            assert error.place
            assert world.save() == before
        else:
            before = through_json(world.save())


def level(*, tasks=("fetch", "chop"), things=("axe", "tree"), goals=("warm",), cost=1, **options):
    every_task = [
        Task(name="fetch", target="axe", keeps="axe", duration=1, cost=cost),
        Task(name="chop", target="tree", pre={"has_axe": True}, effects={"wood": True}, duration=2),
        Task(name="gather", effects={"wood": True}, cost=20, duration=1),
        Task(name="sing", effects={"sung": True}),
    ]
    every_goal = [Goal("warm", {"wood": True}, 2), Goal("merry", {"sung": True}, 1)]
    world = World(3, facts={"day": True}, **options)
    for name in things:
        world.add(Entity(name, (4, 0) if name == "axe" else (4, 3), name.split()[-1]))
    ann = Agent(
        "ann",
        actions=[task for task in every_task if task.name in tasks],
        goals=[goal for goal in every_goal if goal.name in goals],
        memory=[MemoryList("bird")],
        experience=Experience(),
    )
    world.add(ann)
    return world


def saved_at(seconds, world):
    world.update(seconds)
    return through_json(world.save())


def finished_after(data, world):
    notes = world.restore(data)
    events = [each for each in trace_of(world, 1800) if isinstance(each, dict) and "event" in each]
    return [event["action"] for event in events if event["event"] == "finish"], notes


ALL = ("fetch", "chop", "gather", "sing")


@pytest.mark.parametrize(
    ("before", "after", "seconds", "finished", "noted"),
    [
        ({}, {"tasks": ALL}, 2, ["fetch", "chop"], []),
        ({}, {"cost": 2}, 2, ["fetch", "chop"], []),
        ({"tasks": ALL}, {"tasks": ("fetch", "gather")}, 2, ["gather"], ["no action 'chop'"]),
        ({"tasks": ALL}, {"tasks": ("chop", "gather")}, 2, ["gather"], ["no longer fits"]),
        ({"tasks": ("fetch",)}, {}, 2, ["fetch", "chop"], []),
        ({"tasks": ALL}, {"tasks": ALL, "things": ("tree",)}, 2, ["gather"], ["'axe' is not"]),
        ({"tasks": ALL}, {"tasks": ALL, "things": ("tree",)}, 6, ["gather"], ["'axe' is not"]),
        ({}, {"things": ("axe", "new tree")}, 6, ["chop"], ["'tree' is not"]),
        ({"things": ("axe",)}, {}, 2, ["fetch", "chop"], []),
        ({}, {"tasks": ALL, "goals": ("warm", "merry")}, 6, ["chop", "sing"], []),
        ({}, {"tasks": ALL, "goals": ("merry",)}, 2, ["sing"], ["no goal 'warm'"]),
    ],
)
def test_a_save_loads_after_the_game_has_changed(before, after, seconds, finished, noted):
    world = level(**after)
    done, notes = finished_after(saved_at(seconds, level(**before)), world)
    assert done == finished
    assert all(text in " ".join(notes) for text in noted)
    assert bool(notes) == bool(noted)
    assert all(each.in_world for each in world.reservations.held_by(world["ann"]))


def test_an_agent_that_the_level_has_gained_starts_as_the_save_goes_on():
    world, thirst = level(), Need("thirst", rate=1, critical=50)
    drink = Task(name="drink", effects={"thirst": 0})
    world.add(Agent("bo", actions=[drink], goals=thirst.goal("drink", below=20), needs=[thirst]))
    assert finished_after(saved_at(2, level()), world) == (["fetch", "chop", "drink"], [])


def test_a_save_loads_under_another_budget():
    def budgeted(nodes):
        return level(nodes_per_tick=nodes, wakes_per_tick=nodes)

    for before, after in ((1, None), (None, 1)):
        for ticks in range(6):
            data = saved_at(ticks / 60, budgeted(before))
            assert finished_after(data, budgeted(after)) == (["fetch", "chop"], [])


def test_what_play_took_away_stays_away_and_what_it_added_goes():
    world = level(tasks=ALL, goals=("warm", "merry"))
    world.update(1)
    world.remove(world["tree"])
    world["ann"].actions.remove("sing")
    world["ann"].goals.remove("merry")
    del world.facts["day"]
    data = saved_at(1, world)
    world.add(Entity("rock"))
    world.facts["night"] = world["ann"].facts["cold"] = True
    for each in (world, level(tasks=ALL, goals=("warm", "merry"))):
        assert each.restore(data) == []
        assert [entity.name for entity in each.entities] == ["axe", "ann"]
        assert "sing" not in each["ann"].actions and "merry" not in each["ann"].goals
        assert not each.facts and "cold" not in each["ann"].facts


@pytest.mark.parametrize(
    ("path", "junk", "message"),
    [
        (("format",), 2, "format: this is format 2, which is newer than the 1"),
        (("format",), GONE, "format: it is missing"),
        (("tick",), -1, "tick: expected 0 or more, not -1"),
        (("entities", 0, "position"), [1], r"entities\[0\].position: expected a point of 2"),
        (("entities", 2, "agent", "plan", "done"), 9, "plan.done: the plan has too few steps"),
        (("entities", 2, "facts", "wood"), "lots", "the fact 'wood' is a bool in goal 'warm'"),
        (("actions", 0, "target"), "moon", r"actions\[0\].target: expected the name of one"),
        (("facts", "day"), {"enum": ["os", "system"]}, "facts.day: the game has no enum 'os'"),
        (("random", 0), "AAAA", "random: expected the state of a random stream"),
    ],
)
def test_damage_is_named_and_the_world_runs_on_untouched(path, junk, message):
    world, twin = level(), level()
    data = damaged(saved_at(2, world), path, junk)
    world.update(1)
    twin.update(3)
    with pytest.raises(InputError, match=message):
        world.restore(data, spawn=pytest.fail)
    assert trace_of(world, 900) == trace_of(twin, 900)


@pytest.mark.parametrize("data", [None, [], "{}", 3])
def test_what_is_no_save_is_refused(data):
    with pytest.raises(InputError, match="the save: expected an object"):
        level().restore(data)


def test_whole_numbers_may_come_back_as_floats():
    world, fresh = level(), level()
    fresh.restore(json.loads(json.dumps(saved_at(4.5, world)), parse_int=float))
    assert trace_of(fresh, 900)[:-1] == trace_of(world, 900)[:-1]


def test_the_sample_of_format_1_still_loads():
    """It was saved from `level()` after 6 seconds. Never write it again."""
    data = json.loads(Path(__file__).with_name("save_format_1.json").read_text())
    world = level()
    assert world.restore(data) == []
    ann = world["ann"]
    assert (world.time, str(ann.step)) == (6, "chop(tree)")
    assert ann.position == pytest.approx((4, 59 / 60))
    assert ann.inventory["axe"] is world["axe"] and ann.experience.has_tried("fetch")
    events = trace_of(world, 600)
    assert (events[0]["t"], events[0]["event"], ann.facts["wood"]) == (10.017, "finish", True)


# What a part has that is given to it, worked out again, or saved under a key that is not a field.
NOT_FIELDS = {
    "Controller": "settings goals context beliefs tasks turn idle_watch news giving_up plan step"
    " is_active has_claims asked cut_short",
    "Triggers": "events clock actor facts wake listening",
    "PlanMonitor": "context beliefs tasks mirror goal plan task_of aim rests_on draws",
    "StepRunner": "task step target awaited context on_end on_chase actor runtime body clock"
    " entities vanished conditions approach trial",
    "StepTiming": "clock",
    "StepConditions": "beliefs task tasks runtime target action excused",
    "Approach": "action body walk_to destination target walk",
    "Body": "actor navigator speed locate position journey clock arrival placed_until gaze walk"
    " wayfinder orders_issued on_route on_depart on_leave",
    "Beliefs": "own shared bounds needs body clock acting actor goals kinds on_critical mirror"
    " claims values state kinds_of_goals thresholds",
    "Inventory": "facts holder attached",
    "Memory": "actor in_use on_change on_new lists known as_tuples unsettled stillness world"
    " runtime",
    "NewsWatch": "runtime actor range_left on_hope outlook",
    "IdleWatch": "context on_hope budget last",
    "DoorWatch": "body values events clock on_change map conditions facts opened is_stopped",
}


def test_no_state_of_the_runtime_is_overlooked():
    world = level()
    world.update(2)
    ann = world["ann"]
    controller, context, doors, _ = parts_of(ann)
    step = controller.step
    records = {
        keys.THINKING: controller,
        keys.TRIGGERS: controller.triggers,
        keys.PLAN: controller.plan,
        keys.STEP: step,
        keys.TIMING: step._timing,
        keys.STEP_CONDITIONS: step._conditions,
        keys.APPROACH: step._approach,
        keys.BODY: ann._body,
        keys.BELIEFS: context.beliefs,
        keys.INVENTORY: ann.inventory,
        keys.MEMORY: ann.memory,
        keys.NEWS: controller._news,
        keys.IDLE_WATCH: controller._idle_watch,
        keys.DOORS: doors,
    }
    for record, part in records.items():
        others = vars(part).keys() - {field.attribute for field in record.fields.values()}
        name = type(part).__name__
        assert {each.lstrip("_") for each in others} <= set(NOT_FIELDS[name].split()), name


def test_a_spin_goes_on_after_a_restore():
    def level():
        world = World()
        return world, world.add(Agent("guard"))

    (world, guard), (loaded, twin) = level(), level()
    world.update(1)
    guard.spin(30)
    world.update(1)
    loaded.restore(world.save())
    loaded.update(1)
    assert twin.facing == 60
