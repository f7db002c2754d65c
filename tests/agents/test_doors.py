"""Doors that facts open: in plans, and under a walking agent."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Agent, Entity, Goal, GridNavigator, Task, World, add, at_least, same_as
from goap.agents.movement.door_map import MOST_LAYOUTS
from goap.analysis.obstacles import obstacles
from goap.errors import GoapError
from goap.grid import Grid
from goap.planners import AStarPlanner, ExhaustivePlanner, NeedsPlanner

WALLED = ".....#.....\n" * 5
GAPPED = ".....#.....\n" * 4 + "...........\n"
DOOR, OPEN = (5, 0), {"gate.open": True}
TAKE = Task(name="take", target="key", effects={"has_key": True})
UNLOCK = Task(name="unlock", target="gate", pre={"has_key": True}, effects={"{target}.open": True})
LOOT = Task(name="loot", target="chest", effects={"rich": True})
RICH = Goal("rich", {"rich": True})
PLANNERS = [AStarPlanner, ExhaustivePlanner, NeedsPlanner]


def vault(text=WALLED, *, is_open=False, open_when=OPEN, planner=None, **options):
    navigator = GridNavigator(Grid.from_text(text), **options)
    navigator.door([DOOR], open_when=open_when)
    world = World(navigator=navigator, planner=planner)
    world.add(Entity("gate", (5.5, 0.5), "gate", facts={"open": is_open}))
    world.add(Entity("key", (1.5, 0.5), "key"))
    world.add(Entity("chest", (9.5, 0.5), "chest"))
    return world


def thief(world, *actions, name="ann", at=(0.5, 0.5), goal=RICH, **options):
    agent = world.add(Agent(name, at, actions=actions, goals=[goal], **options))
    world.update(1 / 60)
    return agent


def steps(agent):
    return [step.name for step in agent.plan.steps]


def cells_visited(world, agent, seconds):
    cells = set()
    for _ in range(round(seconds * 60)):
        world.update(1 / 60)
        cells.add(tuple(map(math.floor, agent.position)))
    return cells


def events(world, kind):
    return [event for event in world.trace.tail if event["event"] == kind]


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("text", [WALLED, "...........\n" + WALLED])
def test_the_key_is_fetched_with_no_precondition_on_the_loot(planner, text):
    world = vault(text, planner=planner())
    ann = thief(world, TAKE, UNLOCK, LOOT)
    assert steps(ann) == ["take", "unlock", "loot"]
    assert ann.plan.cost == pytest.approx(12)
    world.update(13)
    assert ann.facts["rich"] and not events(world, "abort")


@pytest.mark.parametrize(("cost", "plan"), [(0.5, ["unlock", "loot"]), (9, ["loot"])])
def test_the_long_way_round_is_taken_when_it_is_cheaper(cost, plan):
    unlock = Task(name="unlock", target="gate", effects=OPEN, cost=cost)
    assert steps(thief(vault(GAPPED), unlock, LOOT)) == plan


def test_a_door_may_be_open_to_one_agent_only():
    world = vault(open_when={"has_key": True})
    ann, bob = thief(world, LOOT, facts={"has_key": True}), thief(world, LOOT, name="bob")
    world.update(12)
    assert ann.facts["rich"] and not bob.facts["rich"]
    bob.facts["has_key"] = True
    world.update(12)
    assert bob.facts["rich"]


@pytest.mark.parametrize("interruptible", [True, False])
@pytest.mark.parametrize(("text", "gets_there"), [(GAPPED, True), (WALLED, False)])
def test_a_door_that_shuts_at_the_last_moment_is_not_walked_through(
    text, gets_there, interruptible
):
    world = vault(text, is_open=True)
    loot = Task(name="loot", target="chest", effects={"rich": True}, interruptible=interruptible)
    ann = thief(world, loot)
    while ann.position[0] < 4.98:
        world.update(1 / 60)
    world["gate"].facts["open"] = False
    assert DOOR not in cells_visited(world, ann, 20)
    assert ann.facts["rich"] == gets_there


def test_a_walk_of_the_games_own_is_rerouted():
    world = vault(GAPPED, is_open=True)
    ann = world.add(Agent("ann", (0.5, 0.5)))
    assert ann.walk_to((9.5, 0.5))
    world.update(2)
    world["gate"].facts["open"] = False
    assert DOOR not in cells_visited(world, ann, 20)
    assert ann.position == (9.5, 0.5)


@pytest.mark.parametrize("interruptible", [True, False])
def test_a_door_shut_in_its_face_is_opened_again_with_no_ban(interruptible):
    world = vault(is_open=True)
    loot = Task(name="loot", target="chest", effects={"rich": True}, interruptible=interruptible)
    ann = thief(world, UNLOCK, loot, facts={"has_key": True})
    world.update(2)
    world["gate"].facts["open"] = False
    world.update(0.1)
    assert steps(ann) == ["unlock", "loot"]


def test_a_door_that_opens_wakes_the_cut_off_and_shortens_a_walk():
    world = vault()
    ann = thief(world, LOOT)
    world.update(5)
    world["gate"].facts["open"] = True
    world.update(10)
    assert ann.facts["rich"]

    world = vault(GAPPED)
    ann = thief(world, LOOT)
    world["gate"].facts["open"] = True
    assert DOOR in cells_visited(world, ann, 10)


def test_a_door_that_opens_gives_a_cheaper_target():
    world = vault(".....#.....\n" * 40)
    world.add(Entity("far", (0.5, 39.5), "chest"))
    ann = thief(world, LOOT)
    world.update(2)
    assert ann.step.target.name == "far"
    world["gate"].facts["open"] = True
    world.update(1.1)
    assert ann.step.target.name == "chest"


@pytest.mark.parametrize("moves", [4, 8])
def test_an_agent_that_a_door_shuts_on_steps_out(moves):
    world = vault(is_open=True, moves=moves)
    ann = thief(world, LOOT)
    world.update(5)
    assert tuple(map(math.floor, ann.position)) == DOOR
    world["gate"].facts["open"] = False
    world.update(6)
    assert ann.facts["rich"]


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("gate", [(5.5, 0.5), (5, 0)])
@pytest.mark.parametrize("reach_by", ["walk", "sight"])
@pytest.mark.parametrize("reach", [0, 2])
@pytest.mark.parametrize(("x", "chest"), [(3.5, "west"), (10.5, "chest")])
def test_a_shut_door_is_used_from_either_side_and_left_on_that_side(
    planner, gate, reach_by, reach, x, chest
):
    world = vault(planner=planner())
    world["gate"].position = gate
    world.add(Entity("west", (0.5, 4.5), "chest"))
    knock = Task(
        name="knock", target="gate", effects={"knocked": True}, reach=reach, reach_by=reach_by
    )
    loot = Task(name="loot", target="chest", pre={"knocked": True}, effects={"rich": True})
    ann = thief(world, knock, loot, at=(x, 3.5))
    assert [str(step) for step in ann.plan.steps] == ["knock(gate)", f"loot({chest})"]
    while not ann.facts["knocked"] and world.time < 20:
        world.update(1 / 60)
    assert math.dist(ann.position, gate) <= max(reach, 1.6) + 1e-6
    ann.reconsider()
    world.update(20)
    assert ann.facts["rich"] and ann.facts["at"] == chest and not events(world, "abort")


def test_a_lever_pulled_from_outside_does_not_put_the_agent_inside():
    world = vault()
    world.add(Entity("bell", (6.5, 2.5), "bell"))
    ring = Task(name="ring", target="bell", effects={"rang": True}, reach=3, reach_by="line")
    loot = Task(name="loot", target="chest", pre={"rang": True}, effects={"rich": True})
    assert thief(world, ring, loot).plan is None


def test_a_shut_door_blocks_sight():
    shoot = Task(name="shoot", target="chest", effects={"rich": True}, reach=20, reach_by="sight")
    assert steps(thief(vault(), TAKE, UNLOCK, shoot)) == ["take", "unlock", "shoot"]
    assert thief(vault(is_open=True), shoot).plan.steps[0].walk == 0


def test_distance_to_looks_through_a_door_only_where_there_is_no_other_way():
    assert thief(vault()).distance_to((9.5, 0.5)) == 9
    assert thief(vault(GAPPED)).distance_to((9.5, 0.5)) > 11


@pytest.mark.parametrize("effects", [{"rich": True}, {"rich": True, "{target}.empty": True}])
@pytest.mark.parametrize("decoys", [6, 100])
@pytest.mark.parametrize("wanted_x", [0.5, 12.5])
def test_targets_behind_a_door_that_never_opens_hide_no_others(effects, decoys, wanted_x):
    navigator = GridNavigator(Grid.from_text("........#..#.\n........####.\n" + "." * 13))
    navigator.grid.block(8, 2)
    navigator.door([(8, 0)], {"never": True})
    navigator.door([(8, 2)], {"has_key": True})
    world = World(navigator=navigator)
    for number in range(decoys):
        world.add(Entity(f"decoy{number}", (9.5, 0.5), "chest"))
    world.add(Entity("wanted", (wanted_x, 0.5), "chest"))
    world.add(Entity("key", (7.5, 1.5), "key"))
    ann = thief(world, TAKE, Task(name="loot", target="chest", effects=effects), at=(7.5, 0.5))
    assert ann.plan.steps[-1].target.name == "wanted"


def test_the_gate_is_grounded_among_many_nearer_ones():
    world = vault()
    for number in range(40):
        world.add(Entity(f"prop{number}", (0.5, 1.5), "gate", facts={"open": False}))
    assert str(thief(world, TAKE, UNLOCK, LOOT).plan.steps[1]) == "unlock(gate)"


def test_a_key_that_turns_up_wakes_the_agent():
    world = vault()
    world.remove(key := world["key"])
    ann = thief(world, TAKE, UNLOCK, LOOT, rethink_period=0.1)
    [event] = events(world, "no_plan")
    assert event["cause"] == (
        "the goal needs rich; loot would help, but chest is behind a door that needs gate.open"
    )
    world.add(key)
    world.update(15)
    assert ann.facts["rich"]


def test_a_door_may_count():
    world = vault(open_when={"coins": at_least(3)})
    earn = Task(name="earn", effects={"coins": add(1)})
    assert steps(thief(world, earn, LOOT)) == ["earn"] * 3 + ["loot"]


def test_an_airlock_is_entered_by_a_step_that_serves_nothing_else():
    navigator = GridNavigator(Grid(7, 1))
    navigator.door([(2, 0)], {"cycled": False})
    navigator.door([(4, 0)], {"cycled": True})
    world = World(navigator=navigator)
    world.add(Entity("mat", (3.5, 0.5), "mat"))
    world.add(Entity("chest", (6.5, 0.5), "chest"))
    cycle = Task(name="cycle", effects={"cycled": True})
    ann = thief(world, Task(name="enter", target="mat"), cycle, LOOT)
    assert steps(ann) == ["enter", "cycle", "loot"]
    world.update(12)
    assert ann.facts["rich"]


def test_a_change_to_the_grid_reaches_every_layout():
    world = vault()
    ann = thief(world, LOOT)
    world.navigator.grid.unblock(5, 4)
    world.ground_changed()
    assert DOOR not in cells_visited(world, ann, 20) and ann.facts["rich"]


def many_doors(text, cells, chest, planner):
    navigator = GridNavigator(Grid.from_text(text))
    world = World(navigator=navigator, planner=planner)
    for number, (x, y) in enumerate(cells):
        navigator.door([(x, y)], {f"gate{number}.open": True})
        world.add(Entity(f"gate{number}", (x + 0.5, y + 0.5), "gate", facts={"open": False}))
    world.add(Entity("chest", chest, "chest"))
    return world, thief(world, UNLOCK, LOOT, facts={"has_key": True})


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_thirty_doors_in_a_row(planner):
    world, ann = many_doors("." * 62, [(x, 0) for x in range(1, 61, 2)], (61.5, 0.5), planner())
    assert steps(ann) == ["unlock"] * 30 + ["loot"]
    assert len(world.navigator.door_map._layouts) <= MOST_LAYOUTS
    world.update(100)
    assert ann.facts["rich"]


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_doors_to_dead_ends_are_not_searched(planner):
    text = "\n".join(["." * 60, "#" * 60, "#." * 30])
    _, ann = many_doors(text, [(x, 1) for x in range(1, 60, 2)], (59.5, 2.5), planner(max_nodes=9))
    assert [str(step) for step in ann.plan.steps] == ["unlock(gate29)", "loot(chest)"]


def test_thirty_doors_in_one_wall_are_not_tried_in_every_combination():
    text = "\n".join(["." * 60] * 2 + ["#" * 60] + ["." * 60] * 2)
    cells = [(x, 2) for x in range(1, 60, 2)]
    _, ann = many_doors(text, cells, (29.5, 4.5), AStarPlanner(max_nodes=500))
    assert steps(ann) == ["unlock", "loot"]


@pytest.mark.parametrize("options", [{"clearance": 0.9}, {"moves": 4}, {}])
def test_a_thick_door_on_ground_with_costs(options):
    grid = Grid.from_text(".....##.....\n" * 8)
    grid.set_cost(3, 3, 3)
    navigator = GridNavigator(grid, **options)
    navigator.door([(x, y) for x in (5, 6) for y in (2, 3, 4)], OPEN)
    world = World(navigator=navigator)
    world.add(Entity("gate", (6.5, 3.5), "gate", facts={"open": False}))
    world.add(Entity("chest", (9.5, 6.5), "chest"))
    ann = thief(world, UNLOCK, LOOT, at=(1.5, 1.5), facts={"has_key": True})
    assert steps(ann) == ["unlock", "loot"]
    world.update(30)
    assert ann.facts["rich"] and not events(world, "abort")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from([WALLED, GAPPED]), st.lists(st.integers(1, 120), max_size=12))
def test_a_swinging_door_is_never_entered_while_shut_and_holds_nobody_up(text, spells):
    world = vault(text)
    ann, gate = thief(world, TAKE, UNLOCK, LOOT), world["gate"].facts
    for ticks in spells:
        gate["open"] = not gate["open"]
        for _ in range(ticks):
            was_open = gate["open"]
            was_in = 5 <= ann.position[0] <= 6 and ann.position[1] <= 1
            world.update(1 / 60)
            if 5 < ann.position[0] < 6 and ann.position[1] < 1:
                assert was_in or was_open or gate["open"]
    world.update(25)
    assert ann.facts["rich"]


@pytest.mark.parametrize(
    ("cells", "open_when", "message"),
    [
        ([], OPEN, "list of pairs"),
        ((1, 1), OPEN, r"such as \[\(5, 2\)\], not \(1, 1\)"),
        (None, OPEN, "list of pairs"),
        ([(1.5, 1)], OPEN, "whole numbers"),
        ([(11, 0)], OPEN, "off the 11 x 5 map"),
        ([(1, 1), DOOR], OPEN, "already belongs to a door"),
        ([(1, 1)], {}, "at least one condition"),
        ([(1, 1)], "gate.open", "must be a dict"),
        ([(1, 1)], {"{target}.open": True}, "neither a parameter"),
        ([(1, 1)], {"a": same_as("b")}, "nor same_as"),
        ([(1, 1)], {"at": "gate"}, "cannot use 'at'"),
        ([(1, 1)], {"gate.open": "ajar"}, "gate.open"),
    ],
)
def test_a_bad_door_is_refused_whole(cells, open_when, message):
    navigator = vault().navigator
    with pytest.raises(GoapError, match=message):
        navigator.door(cells, open_when)
    assert navigator.door_map.door_at == {DOOR: 0}


def test_the_obstacles_to_a_goal_name_what_would_open_the_door():
    [text] = obstacles(thief(vault(), LOOT), "rich")
    assert "behind a door that needs gate.open" in text
