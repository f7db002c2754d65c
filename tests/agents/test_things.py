"""Agents that plan about things: entities' facts, parameters, offers, sharing and misses."""

import copy
import math
import pickle
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goap import (
    ActionFailed,
    Agent,
    Entity,
    Goal,
    GridNavigator,
    Need,
    Sensor,
    Task,
    add,
    at_least,
    at_most,
    same_as,
    subtract,
)
from goap.agents import MemoryList
from goap.agents.runtime.nearest import NearestIndex
from goap.grid import Grid
from goap.planners import AStarPlanner, NeedsPlanner
from tests.agents.watching import events, finished, new_world


class PickUp(Task):
    target = "item"
    pre = {"{target}.loose": True, "carrying": None}
    effects = {"{target}.loose": False, "carrying": "{target}"}
    reserves = True


class Store(Task):
    target = "pile"
    params = {"item": "item"}
    pre = {"carrying": "{item}", "{target}.takes": same_as("{item}.kind")}
    effects = {"carrying": None, "{target}.count": add(1), "{item}.stored": True}


def item(name, at, kind):
    return Entity(name, at, "item", facts={"kind": kind, "loose": True})


def yard(logs=3, rocks=0, **options):
    world = new_world(**options)
    world.add(Entity("woodpile", (0, 0), "pile", facts={"takes": "wood", "count": 0}))
    for number in range(logs):
        world.add(item(f"log{number}", (5 + number, 0), "wood"))
    for number in range(rocks):
        world.add(item(f"rock{number}", (0, 1 + number / 100), "stone"))
    return world


def hauler(world, goal, name="ann", actions=(PickUp, Store), **options):
    return world.add(Agent(name, actions=actions, goals=[goal], speed=10, **options))


def stocked(count):
    return Goal("stocked", {"woodpile.count": at_least(count)})


def causes(world):
    return [event["cause"] for event in events(world, "abort")]


class TestFacts:
    def test_they_are_shared_and_come_and_go_with_the_entity(self):
        world = yard(logs=0)
        pile = world["woodpile"]
        pile.facts["count"] += 2
        world.facts["woodpile.full"] = False
        assert world.facts["woodpile.count"] == 2
        assert pile.facts == {"takes": "wood", "count": 2, "full": False}
        world.remove(pile)
        assert not world.facts
        world.add(pile)
        pile.facts.pop("full")
        assert dict(world.facts) == {"woodpile.takes": "wood", "woodpile.count": 2}

    def test_a_dict_that_is_set_in_play_takes_the_place_of_the_old_one(self):
        world = yard()
        pile, old = world["woodpile"], world["woodpile"].facts
        pile.facts = {"takes": "stone", "full": False}
        old["count"] = 9
        assert "woodpile.count" not in world.facts and world.facts["woodpile.full"] is False
        hauler(world, stocked(1))
        world.update(5)
        pile.facts = {"takes": "wood"}
        world.update(5)
        assert pile.facts == {"takes": "wood", "count": 1}
        pile.facts = ["no longer a dict"]
        assert "woodpile.count" not in world.facts

    def test_two_entities_never_share_them(self):
        world = yard(logs=1)
        twin = world.add(Entity("twin", facts=world["log0"].facts))
        world["log0"].facts["loose"] = False
        twin.facts |= {"kind": "ash"}
        assert (world.facts["log0.loose"], world.facts["twin.loose"]) == (False, True)
        assert (world.facts["log0.kind"], world.facts["twin.kind"]) == ("wood", "ash")

    def test_the_games_values_are_kept_as_given(self):
        world = yard(logs=0)
        pile = world["woodpile"]
        pile.facts.update(count=0.1 + 0.2, takes=["wood", "ash"])
        assert pile.facts == {"takes": ["wood", "ash"], "count": 0.1 + 0.2}
        assert dict(world.facts) == {"woodpile.count": 0.3}

    def test_a_copy_leaves_the_world_behind_but_a_copied_world_has_its_own(self):
        world = yard(logs=0)
        assert b"World" not in pickle.dumps(world["woodpile"].facts)
        twin = copy.deepcopy(world)
        twin["woodpile"].facts["count"] = 4
        assert (world.facts["woodpile.count"], twin.facts["woodpile.count"]) == (0, 4)

    def test_a_subclass_may_read_its_own_settings_in_any_way(self):
        log = []

        class Hunt(Task):
            effects = {"fed": True}
            chance, params, on_failure = 0.0, {"anim": "stab"}, {"sound": "sigh"}

            def on_finish(task, agent, target):
                log.extend((task.chance, task.params["anim"]) for _ in task.on_failure)

        world = new_world()
        hauler(world, Goal("fed", {"fed": True}), actions=[Hunt])
        world.update(1)
        assert log == [(0, "stab")]

    def test_a_games_own_uses_of_these_words_still_work(self):
        log = []

        class Hunt(Task):
            effects = {"door.open": True}
            chance, params, on_failure = 0.0, {"anim": "stab"}, "a sigh"

            def on_finish(self, agent, target):
                log.append((self.chance, self.params["anim"]))

        world = new_world(facts={"door.painted": True})
        door = world.add(Entity("door", offers=["tea"], facts=["it is old"]))
        book = world.add(Entity("book", facts={"pages": [1, 2]}))
        ann = world.add(Agent("ann", actions=[Hunt], goals=[Goal("in", {"door.open": True})]))
        world.update(1)
        world.remove(door)
        assert (log, door.facts, book.facts) == ([(0, "stab")], ["it is old"], {"pages": [1, 2]})
        assert (dict(world.facts), ann.facts["door.open"]) == ({"door.painted": True}, True)

    def test_an_agents_facts_serve_when_it_is_the_target(self):
        world = new_world()
        heal = Task(
            name="heal",
            target="friend",
            pre={"{target}.hurt": True},
            effects={"{target}.hurt": False},
        )
        bob = world.add(Agent("bob", (3, 0), "friend", facts={"hurt": False}))
        hauler(
            world, Goal("well", {"{who}.hurt": False}, for_all={"who": "friend"}), actions=[heal]
        )
        world.update(1)
        bob.facts["hurt"] = True
        world.update(1)
        assert (finished(world), bob.facts["hurt"]) == (["heal"], False)


class TestParameters:
    @pytest.mark.parametrize("budget", [None, 20])
    @pytest.mark.parametrize(("logs", "rocks", "wanted"), [(3, 0, 3), (3, 500, 2), (40, 0, 6)])
    def test_logs_are_found_among_rocks_and_enough_of_them(self, logs, rocks, wanted, budget):
        world = yard(logs, rocks, nodes_per_tick=budget)
        hauler(world, stocked(wanted))
        world.update(40)
        assert world["woodpile"].facts["count"] == wanted
        assert len(events(world, "plan")) == 1

    def test_hooks_read_the_parameters(self):
        seen = []
        store = Store(on_finish=lambda agent, _: seen.append(agent.step.params["item"]))
        world = yard()
        hauler(world, stocked(1), actions=[PickUp, store])
        world.update(5)
        assert seen == [world["log0"]]
        assert events(world, "plan")[0]["steps"][1] == "store(woodpile, item=log0)"

    @pytest.mark.parametrize("change", ["kind", "remove"])
    def test_a_step_stops_when_a_parameter_no_longer_fits(self, change):
        world = yard(logs=1)
        hauler(world, stocked(1))
        world.update(0.7)
        if change == "kind":
            world["log0"].facts["kind"] = "ash"
        else:
            world.remove(world["log0"])
        world.update(5)
        assert world["woodpile"].facts["count"] == 0

    @pytest.mark.parametrize("rocks", [1, 50])
    def test_a_busy_agent_wakes_when_a_pruned_thing_comes_to_fit(self, rocks):
        world = yard(logs=0, rocks=rocks)
        ann = hauler(world, stocked(1))
        ann.actions.add(Task(name="nap", effects={"rested": True}, duration=999))
        ann.goals.add(Goal("nap", {"rested": True}, -1))
        world.update(2)
        world[f"rock{rocks - 1}"].facts["kind"] = "wood"
        world.update(3)
        assert world["woodpile"].facts["count"] == 1

    def test_a_failure_bans_only_that_binding(self):
        def mix(agent, _):
            if agent.step.params["item"].name == "log0":
                raise ActionFailed("too wet")

        world = yard(logs=2)
        burn = Task(name="burn", params={"item": "item"}, effects={"warm": True}, on_start=mix)
        ann = hauler(world, Goal("warm", {"warm": True}), actions=[burn])
        world.update(0.2)
        assert ann.facts["warm"]

    def test_only_what_it_remembers_is_used(self):
        world = yard()
        glimpse = Sensor(lambda agent: agent.memory.notice(world["log2"]), period=99)
        hauler(world, stocked(1), memory=[MemoryList("item")], sensors=[glimpse])
        world.update(5)
        assert [name for name in ("log0", "log1", "log2") if world.facts[f"{name}.stored"]] == [
            "log2"
        ]


class TestGoals:
    STORED = {"{item}.stored": True}

    @pytest.mark.parametrize("logs", [3, 30])
    @pytest.mark.parametrize("agents", [1, 3])
    @pytest.mark.parametrize(
        "goal",
        [
            Goal("tidy", STORED, for_all={"item": "item"}),
            Goal("tidy", STORED, for_any={"item": "item"}, repeat=True),
        ],
    )
    def test_every_one_is_seen_to_and_so_is_a_newcomer(self, goal, logs, agents):
        world = yard(logs)
        for number in range(agents):
            hauler(world, goal, name=str(number))
        world.update(150)
        assert world["woodpile"].facts["count"] == logs
        assert {agent.snapshot().goals[0].status for agent in world.agents} == {"met"}
        world.add(item("late", (3, 3), "wood"))
        world.update(3)
        assert world["woodpile"].facts["count"] == logs + 1

    def test_for_any_stops_at_one(self):
        world = yard(30)
        hauler(world, Goal("one", self.STORED, for_any={"item": "item"}))
        world.update(30)
        assert world["woodpile"].facts["count"] == 1

    def test_any_free_bed(self):
        world = new_world()
        sleep = Task(
            name="sleep", target="bed", reserves=True, duration=5, effects={"slept_in": "{target}"}
        )
        for number in range(2):
            world.add(Entity(f"bed{number}", (1 + number, 0), "bed"))
        goal = Goal("rested", {"slept_in": "{bed}"}, for_any={"bed": "bed"})
        agents = [hauler(world, goal, name, [sleep]) for name in "abc"]
        world.update(12)
        assert [agent.facts["slept_in"] for agent in agents] == ["bed0", "bed1", "bed0"]

    def test_a_goal_is_met_though_its_hook_removes_the_entity(self):
        world, met = new_world(), []
        fell = Task(
            name="fell",
            target="tree",
            effects={"{target}.down": True},
            on_finish=lambda _, tree: world.remove(tree),
        )
        for number in range(3):
            world.add(Entity(f"tree{number}", (number, 1), "tree"))
        goal = Goal("wood", {"{tree}.down": True}, for_any={"tree": "tree"}, repeat=True)
        hauler(world, goal, actions=[fell], on_goal_met=met.append)
        world.update(3)
        assert (met, dict(world.facts)) == ([goal] * 3, {})


class TestOffers:
    RESTED = Goal("rested", {"rested": True})

    def test_new_furniture_needs_no_change_to_the_agent(self):
        world = new_world()
        ann = hauler(world, self.RESTED, actions=())
        world.update(1)
        world.add(
            Entity(
                "rock",
                (1, 0),
                offers=[Task(name="sit", cost=9, duration=9, effects={"rested": True})],
            )
        )
        world.update(2)
        assert str(ann.step) == "sit(rock)"
        soft = Task(name="sit", effects={"rested": True, "{target}.uses": add(1)})
        sofa = world.add(Entity("sofa", (2, 0), offers=[soft]))
        world.update(2)
        assert sofa.facts == {"uses": 1}

    def test_an_offer_may_be_withdrawn(self):
        world = new_world()
        chair = world.add(
            Entity("chair", (20, 0), offers=[Task(name="sit", effects={"rested": True})])
        )
        ann = hauler(world, self.RESTED, actions=())
        world.update(1)
        chair.offers = []
        chair.touch()
        world.update(5)
        assert not ann.facts["rested"] and ann.step is None

    def test_it_must_know_of_the_thing(self):
        world = new_world()
        chair = world.add(
            Entity("chair", (2, 0), "seat", offers=[Task(name="sit", effects={"rested": True})])
        )
        ann = hauler(world, self.RESTED, actions=(), memory=[MemoryList("seat")])
        world.update(3)
        assert not ann.facts["rested"]
        ann.memory.notice(chair)
        world.update(2)
        assert ann.facts["rested"]


class TestSharing:
    def test_every_bound_entity_is_reserved(self):
        world = new_world()
        saw = world.add(Entity("saw", tags="tool"))
        for number in range(2):
            world.add(Entity(f"bench{number}", (1, number), "bench"))
        work = Task(
            name="work",
            target="bench",
            params={"tool": "tool"},
            reserves=True,
            duration=2,
            effects={"done": True},
        )
        ann, bob = (hauler(world, Goal("done", {"done": True}), name, [work]) for name in "ab")
        world.update(1)
        assert (world.reservations.holders(saw), bob.step) == ((ann,), None)
        world.update(4)
        assert bob.facts["done"] and not world.reservations.holders(saw)

    @pytest.mark.parametrize("fact", ["store.planks", "planks"])
    def test_two_builders_do_not_both_count_on_the_last_planks(self, fact):
        world = new_world(facts={} if "." in fact else {fact: 5})
        world.add(Entity("store", facts={"planks": 5} if "." in fact else {}))
        ready = Task(name="get_ready", effects={"ready": True}, duration=3)
        build = Task(
            name="build",
            pre={"ready": True, fact: at_least(5)},
            effects={fact: subtract(5), "built": True},
            reserves="." not in fact,
        )
        ann, bob = (hauler(world, Goal("built", {"built": True}), n, [ready, build]) for n in "ab")
        world.update(1)
        assert ann.plan and not bob.plan
        ann.goals.remove("built")
        world.update(5)
        assert (bob.facts["built"], world.facts[fact]) == (True, 0)


class TestChance:
    def test_it_is_priced_and_drawn_and_a_miss_has_effects(self):
        def run(seed):
            world = new_world(seed=seed)
            shoot = Task(
                name="shoot",
                cost=2,
                chance=0.25,
                effects={"hit": True},
                on_failure={"misses": add(1)},
            )
            ann = hauler(world, Goal("hit", {"hit": True}, repeat=True), actions=[shoot])
            world.update(20)
            assert {event["cost"] for event in events(world, "plan")} == {8}
            assert Counter(causes(world)) == {"it missed": ann.facts["misses"]}
            return len(finished(world)), ann.facts["misses"]

        hits, misses = run(1)
        assert hits / (hits + misses) == pytest.approx(0.25, abs=0.05)
        assert run(1) == (hits, misses) != run(2)

    def test_a_function_may_rule_a_target_out(self):
        world = new_world()
        for name, odds in (("near", 0), ("middle", 0.01), ("far", 1)):
            world.add(Entity(name, (10 * odds, 0), "lock", odds=odds))
        pick = Task(
            name="pick", target="lock", chance=lambda state, lock: lock.odds, effects={"in": True}
        )
        hauler(world, Goal("in", {"in": True}), actions=[pick])
        world.update(2)
        assert [event["target"] for event in events(world, "finish")] == ["far"]


def test_of_very_many_plain_targets_only_the_near_ones_are_bound():
    world, dice = new_world(), random.Random(1)
    beds = [
        world.add(Entity(f"bed{n}", (dice.uniform(-99, 99), dice.uniform(-99, 99)), "bed"))
        for n in range(999)
    ]
    sleep = Task(name="sleep", target="bed", effects={"rested": True}, duration=9)
    ann = hauler(world, Goal("rested", {"rested": True}), actions=[sleep])
    world.update(0.1)
    assert ann.step.target is min(beds, key=lambda bed: math.hypot(*bed.position))
    assert len(ann.actions.binding.thinned[0]) < 30


points = st.tuples(st.integers(-50, 50), st.integers(-9, 9))


@given(st.lists(points, max_size=60), points, st.integers(0, 60))
def test_the_nearest_index_gives_everything_in_order(places, here, dropped):
    index, things = NearestIndex(), [Entity(str(n), at) for n, at in enumerate(places)]
    for thing in things:
        index.add(thing)
    list(index.outward_from(here))
    for thing in things[:dropped]:
        index.remove(thing)
    expected = sorted((math.dist(here, t.position), t.name, t) for t in things[dropped:])
    assert list(index.outward_from(here)) == expected


@pytest.mark.parametrize("nodes_per_tick", [None, 5])
@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_for_all_sees_to_one_entity_when_they_have_no_plan_together(planner, nodes_per_tick):
    world = new_world(planner=planner(), nodes_per_tick=nodes_per_tick)
    tables = [world.add(Entity(f"t{n}", (n, 1), "table", facts={"fed": False})) for n in range(3)]
    serve = Task(
        name="serve",
        target="table",
        pre={"dishes": at_least(1)},
        effects={"dishes": subtract(1), "{target}.fed": True},
    )
    goal = Goal("fed", {"{t}.fed": True}, for_all={"t": "table"})
    waiter = hauler(world, goal, actions=[serve], facts={"dishes": 2})
    world.update(5)
    assert sum(table.facts["fed"] for table in tables) == 2
    waiter.facts["dishes"] = 1
    world.update(5)
    assert all(table.facts["fed"] for table in tables)


def road_world():
    grid = Grid(60, 12, costs={(x, 0): 0.05 for x in range(60)})
    return new_world(navigator=GridNavigator(grid))


def test_a_far_target_on_a_road_is_found_among_a_crowd_of_nearer_ones():
    world = road_world()
    for number in range(300):
        world.add(Entity(f"near{number}", (0.5 + number / 100, 9.5), "well"))
    world.add(Entity("far", (50.5, 0.5), "well"))
    drink = Task(name="drink", target="well", effects={"wet": True}, duration=9)
    ann = hauler(world, Goal("wet", {"wet": True}), actions=[drink], position=(0.5, 0.5))
    world.update(0.1)
    assert ann.step.target.name == "far"


def test_a_later_goal_does_not_draw_a_one_step_plan_to_a_farther_target():
    world = new_world(planner=NeedsPlanner())
    world.add(Entity("near", (-2, 0), "well"))
    world.add(Entity("far", (9, 0), "well"))
    world.add(Entity("home", (10, 0), "home"))
    drink = Task(name="drink", target="well", effects={"wet": True}, nearest=1)
    rest = Task(name="rest", target="home", effects={"rested": True})
    goals = [Goal("wet", {"wet": True}, priority=2), Goal("rested", {"rested": True})]
    ann = world.add(Agent("ann", actions=[drink, rest], goals=goals))
    world.update(0.05)
    assert [str(step) for step in ann.plan.steps] == ["drink(near)", "rest(home)"]


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_a_target_is_swapped_where_a_needs_drift_calls_for_a_second_step(planner):
    world = new_world(planner=planner())
    world.add(Entity("near", (-2, 0), "well"))
    world.add(Entity("far", (9, 0), "well"))
    world.add(Entity("inn", (10, 0), "inn"))
    effects = {"thirst": subtract(30), "wet": True}
    drink = Task(name="drink", target="well", pre={"wet": False}, effects=effects, nearest=1)
    sup = Task(name="sup", target="inn", pre={"wet": True}, effects={"thirst": subtract(29)})
    ann = Agent(
        "ann",
        actions=[drink, sup],
        facts={"thirst": 49.5},  # one drink would do, were it no thirstier on arrival
        needs=[Need("thirst", rate=0.5, critical=100)],
        goals=Goal("quench", {"thirst": at_most(20)}),
    )
    world.add(ann)
    world.update(0.05)
    assert [str(step) for step in ann.plan.steps] == ["drink(far)", "sup(inn)"]


def test_a_target_is_swapped_for_one_that_a_road_puts_on_the_way():
    world = road_world()
    world.add(Entity("near", (0.5, 3.5), "well"))
    world.add(Entity("far", (59.5, 0.5), "well"))
    world.add(Entity("home", (40.5, 0.5), "home"))
    drink = Task(name="drink", target="well", effects={"wet": True}, nearest=1)
    rest = Task(name="rest", target="home", pre={"wet": True}, effects={"rested": True})
    goal = Goal("rested", {"rested": True})
    ann = hauler(world, goal, actions=[drink, rest], position=(0.5, 1.5))
    world.update(0.05)
    assert [str(step) for step in ann.plan.steps] == ["drink(far)", "rest(home)"]
