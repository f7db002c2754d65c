import math

from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Agent, Entity, Goal, Sensor, Task
from goap.agents import MemoryList, Sight
from goap.grid import Grid
from tests.agents.watching import events, new_world, reasons

EAT = Task(name="eat", target="food", effects={"fed": True})


def watcher(world, *lists, rows=("." * 30,), **options):
    eyes = Sensor(Sight(Grid.from_text("\n".join(rows)), radius=25))
    return world.add(Agent("ann", (10.5, 0.5), sensors=[eyes], memory=lists, **options))


def food(world, x, **attributes):
    return world.add(Entity(f"food {x}", (x + 0.5, 0.5), "food", **attributes))


def remembered(agent):
    return sorted(int(memory.position[0]) for memory in agent.memory["food"])


def test_it_does_not_act_on_what_is_behind_it_or_behind_a_wall():
    world = new_world()
    food(world, 8), food(world, 20)
    hungry = {"actions": [EAT], "goals": [Goal("fed", {"fed": True})]}
    ann = watcher(world, MemoryList("food"), rows=["." * 15 + "@" + "." * 14], **hungry)
    world.update(10)
    assert events(world, "start") == []
    ann.facing = 180
    world.update(10)
    assert [event["target"] for event in events(world, "finish")] == ["food 8"]


def test_a_sixth_pushes_out_the_least_useful():
    world = new_world()
    for x, worth in zip(range(12, 17), [3, 1, 4, 5, 6], strict=True):
        food(world, x, worth=worth)
    by_worth = MemoryList("food", note=lambda f: {"worth": f.worth}, rate=lambda _, f: f.worth)
    ann = watcher(world, by_worth)
    world.update(1)
    food(world, 20, worth=2)
    world.update(1)
    assert remembered(ann) == [12, 14, 15, 16, 20]
    assert len(events(world, "see")) == 6


def test_a_memory_stays_until_its_place_is_seen_empty():
    world = new_world()
    berries = food(world, 15, ripe=True)
    ann = watcher(world, MemoryList("food", note=lambda f: {"ripe": f.ripe}))
    world.update(1)
    ann.facing, berries.ripe = 180, False
    world.remove(berries)
    world.update(5)
    (stale,) = ann.memory["food"]
    assert (stale.ripe, stale.in_sight, stale.position) == (True, False, (15.5, 0.5))
    ann.facing = 0
    world.update(1)
    assert remembered(ann) == []


def test_a_step_ends_when_its_target_is_seen_to_be_gone():
    world = new_world()
    berries = food(world, 25)
    watcher(world, MemoryList("food"), actions=[EAT], goals=[Goal("fed", {"fed": True})])
    world.update(2)
    world.remove(berries)
    world.update(1)
    assert [event["cause"] for event in events(world, "abort")] == ["food 25 is gone"]


def test_a_new_danger_raises_the_alarm_once_and_a_friend_does_not():
    world = new_world()
    dangers = MemoryList("danger", alarm=True, accepts=lambda _, other: other.name != "friend")
    nap = Task(name="nap", effects={"rested": True}, duration=99)
    watcher(world, dangers, actions=[nap], goals=[Goal("rested", {"rested": True})])
    world.update(1)
    for name in ("friend", "wolf"):
        world.add(Entity(name, (15, 0.5), "danger"))
    world.update(9)
    assert reasons(world) == ["start", "it saw wolf"]


POINTS = st.tuples(st.floats(-60, 60), st.floats(-60, 60))


@settings(max_examples=40)
@given(st.lists(st.tuples(POINTS, POINTS, st.floats(0.5, 9)), max_size=25), st.data())
def test_near_agrees_with_looking_at_everything(walks, data):
    world = new_world()
    world.near((0, 0), 1)
    for index, (start, end, speed) in enumerate(walks):
        world.add(Entity(f"stone {index}", start)).position = end
        world.add(Agent(f"walker {index}", start, speed=speed)).walk_to(end)
    for entity in world.entities[::5]:
        world.remove(entity)
    for _ in range(6):
        world.update(data.draw(st.floats(0, 4)))
        radius = data.draw(st.floats(0, 10))
        for point in [entity.position for entity in world.entities]:
            expected = [e for e in world.entities if math.dist(point, e.position) <= radius]
            assert world.near(point, radius) == expected


def test_a_list_restored_from_a_larger_one_is_cut_down_at_the_next_look():
    def build(size):
        world = new_world()
        for x in (12, 14, 16, 18):
            food(world, x)
        return world, watcher(world, MemoryList("food", size=size))

    (saved, _), (world, ann) = build(4), build(2)
    saved.update(1)
    world.restore(saved.save())
    ann.memory.observe([world["food 12"]], lambda place: False)
    assert remembered(ann) == [12, 14]
