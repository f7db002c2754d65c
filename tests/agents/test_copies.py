"""A copy or a pickle of a world shares nothing with it, and runs on exactly as it does."""

import copy
import io
import json
import os
import pickle
import subprocess
import sys
import threading
from itertools import combinations
from pathlib import Path

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import (
    Action,
    Agent,
    Entity,
    Goal,
    Problem,
    Task,
    Trace,
    World,
    action,
    add,
    at_least,
    load_domain,
    only_if,
    sensor,
)
from goap.cli import PLANNERS
from goap.cli.plugins import loaded_plugins
from goap.grid.sliced_routes import RouteSearch
from goap.planners import Search
from shop_sim import Shop, load_shop
from shop_sim.reports import customer_rows
from survival_sim import Survival, load_scenario
from survival_sim.crowd import with_agents
from tests.agents import copying
from tests.agents.copying import WAYS, Run, pickled, reachable, shared_by
from tests.agents.saved_games import through_json
from tests.shop_sim.building import small_settings
from tests.shop_sim.test_deliveries import NEAR_MAP
from tests.shop_sim.test_shifts import shift
from tests.survival_sim.test_learning import BERRIES, TOADSTOOL, meadow, unknown

ROOT = Path(__file__).parent.parent.parent
seeds, planners = st.integers(0, 10**6), st.sampled_from(list(PLANNERS))
sliced_planners = st.sampled_from(["astar", "anytime"])
GROUNDS = "open", "walls", "door", "mud", "large", "large door", "large wide", "large four"


def assert_copies_run_alike(make, before, after):
    """The control is never copied, which shows that copying leaves the original as it was."""
    original, control = make(), make()
    assert original.go(before) == control.go(before)
    runs = [original, *(way(original) for way in WAYS)]
    for one, other in combinations(map(reachable, runs), 2):
        assert [one[key] for key in one.keys() & other.keys()] == []
    expected = control.go(after)
    for run in reversed(runs):
        assert run.go(after) == expected
    return expected


def under_way(run):
    found = reachable(run).values()
    searches = [each for each in found if isinstance(each, Search) and each.is_running]
    return searches, [each for each in found if isinstance(each, RouteSearch) and each.stage]


@settings(max_examples=30)
@given(seeds, planners, st.sampled_from([None, 3, 15]), st.integers(0, 200))
def test_a_random_game(seed, planner, nodes, tick):
    assert_copies_run_alike(lambda: copying.random_game(seed, planner, nodes), tick, 200)


@settings(max_examples=10)
@given(seeds, sliced_planners, st.sampled_from(GROUNDS), st.integers(1, 60))
def test_slow_searches_in_a_changing_world(seed, planner, ground, tick):
    assert_copies_run_alike(lambda: copying.errands(seed, planner, ground), tick, 60)


@settings(max_examples=6)
@given(st.sampled_from(["shop", "survival"]), seeds, planners, st.integers(0, 600))
def test_a_random_demo(name, seed, planner, tick):
    pace = 10 if name == "shop" else 1
    planner = "needs" if planner == "exhaustive" else planner  # which is too slow for a demo
    assert_copies_run_alike(lambda: copying.demo(name, seed, planner), tick * pace, 400 * pace)


@settings(max_examples=3)
@given(seeds, sliced_planners, st.integers(1, 300))
def test_a_colony_with_doors_and_lifted_tasks_from_a_file(seed, planner, tick):
    assert_copies_run_alike(lambda: copying.colony(seed, planner), tick, 300)


@pytest.mark.parametrize("planner", ["astar", "anytime"])
@pytest.mark.parametrize(("ground", "kind"), [("open", 0), ("door", 0), ("large mud", 1)])
def test_a_copy_of_a_copy_at_every_few_ticks_of_a_search(planner, ground, kind):
    run, control = (copying.errands(1, planner, ground, nodes=12) for _ in range(2))
    in_mid_search = 0
    for turn in range(14):
        assert run.go(4) == control.go(4)
        in_mid_search += bool(under_way(run)[kind])
        run = WAYS[turn % 2](run)
    assert in_mid_search > 3


def test_a_pickle_runs_alike_in_another_process_under_another_hash_seed(tmp_path):
    runs = [
        *((copying.random_game(seed, nodes=3), 30, 200) for seed in range(8)),
        *((copying.errands(2, "anytime", ground), 12, 80) for ground in ("door", "large")),
        (copying.errands(3), 12, 80),
        (copying.colony(1), 3, 300),
        (copying.demo("shop", 1), 3000, 3000),
        (copying.demo("survival", 3, "needs"), 300, 400),
    ]
    for run, before, _ in runs:
        run.go(before)
    (file := tmp_path / "runs").write_bytes(pickle.dumps([(run, after) for run, _, after in runs]))
    expected = [run.go(after) for run, _, after in runs]
    for seed in "1", "2":
        command = [sys.executable, "-m", copying.__name__, file]
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        output = subprocess.check_output(command, cwd=ROOT, env=environment, timeout=300)
        assert json.loads(output) == expected


@pytest.mark.parametrize("name", ["self_checkouts", "supermarket"])
def test_an_example_shop(name):
    shop = load_shop(ROOT / f"examples/shops/{name}.toml")
    assert len(assert_copies_run_alike(lambda: Run(Shop(shop)), 3000, 3000)) > 50


@settings(max_examples=4)
@given(st.integers(0, 8 * 3600))
def test_a_managed_shop_with_a_rota_and_a_delivery(tick):
    rota = shift("Ann", 0, 9, (2, 3)), shift("Bob", 1, 6), shift("Cy", 5, 12)
    changes = {"manager": {"on": True}, "customers": {"arrivals": [60]}}
    deliveries = {"times": ["09:01"], "order_up_to": {"milk": 1100}}
    shop = small_settings(map=NEAR_MAP, minutes=10, deliveries=deliveries, **changes)
    shop = attrs.evolve(shop, rota=rota)
    trace = "".join(assert_copies_run_alike(lambda: Run(Shop(shop)), tick, 15 * 3600 - tick))
    assert tick or all(word in trace for word in ("put away", "go on break", "Cy"))


@settings(max_examples=4)
@given(st.integers(0, 600))
def test_survivors_who_learn(tick):
    scenario = meadow(("red", unknown(TOADSTOOL), 3), ("blue", unknown(BERRIES), 6))
    trace = "".join(assert_copies_run_alike(lambda: Run(Survival(scenario)), tick, 1200))
    assert tick or "learn" in trace


@pytest.mark.parametrize("name", ["island", "war"])
def test_a_scenario(name):
    assert_copies_run_alike(lambda: Run(Survival(load_scenario(name))), 200, 200)


@pytest.mark.parametrize(
    ("file", "kind", "load"),
    [("shop", Shop, load_shop), ("survival", Survival, lambda: load_scenario("island"))],
)
def test_a_demo_with_a_plugin(file, kind, load):
    with loaded_plugins([str(ROOT / f"examples/{file}_plugin.py")]) as plugins:
        assert_copies_run_alike(lambda: Run(kind(load(), plugins=plugins)), 300, 300)


def test_a_crowd_that_shares_a_budget():
    scenario = with_agents(load_scenario("island"), 24)
    assert_copies_run_alike(lambda: Run(Survival(scenario, planner=PLANNERS["astar"]())), 45, 60)


def test_a_long_chain_of_agents_needs_no_deep_stack():
    world = World()
    for n in range(150):
        follow = Task(name="follow", target=f"tag {n + 1}", effects={"met": True})
        goal = Goal("meet", {"met": True})
        world.add(Agent(f"agent {n}", (9 * n, 0), tags=f"tag {n}", actions=[follow], goals=goal))
    world.update(1)
    for way in WAYS:
        twin = way(world["agent 0"]).world
        assert twin["agent 148"].step.target is twin["agent 149"] is not world["agent 149"]


def test_the_search_for_shared_objects_finds_one_behind_a_cache():
    original = copying.errands(1, ground="walls")
    twin = copy.deepcopy(original)
    twin.world.navigator._walkways._routes = original.world.navigator._walkways._routes
    assert original.world.grid in shared_by(original, twin)


# What a game puts in a world


@action(effects={"rested": True}, duration=1)
def rest(agent, target):
    agent.rests = getattr(agent, "rests", 0) + 1


@sensor(period=0.5)
def feel(agent):
    return {"rested": False} if agent.world.time > 2 else None


class Slotted(Entity):
    __slots__ = ("size",)


class Drawn(Entity):
    def __getstate__(self):
        return {key: value for key, value in vars(self).items() if key != "sprite"}

    def __setstate__(self, state):
        vars(self).update(state, sprite=f"picture of {state['name']}")


@pytest.mark.parametrize("way", WAYS)
def test_decorated_functions_and_entities_with_ways_of_their_own(way):
    world = World()
    world.add(Agent("ann", actions=[rest], sensors=[feel], goals=Goal("rest", {"rested": True})))
    world.add(Slotted("rock", size=3))
    world.add(Drawn("tree", sprite=(n for n in "no copies")))
    world.update(0.5)
    twin = way(world)
    twin.update(3)
    assert twin["ann"].rests > 1
    assert not hasattr(world["ann"], "rests")
    assert (twin["rock"].size, twin["tree"].sprite) == (3, "picture of tree")
    shallow = copy.copy(world["rock"])
    assert (shallow.size, shallow.world) == (3, world)


class Staged(World):
    def __getstate__(self):
        return {key: value for key, value in vars(self).items() if key != "window"}


@pytest.mark.parametrize("way", WAYS)
def test_a_world_may_leave_things_out_of_its_copy(way):
    world = Staged()
    world.window = threading.Lock()
    world.add(Agent("ann", actions=[rest], goals=Goal("rest", {"rested": True})))
    twin = way(way(world))
    twin.update(2)
    assert twin["ann"].rests == 1 and not hasattr(twin, "window")


class Peckish(Agent):
    def on_added(self):
        self.world.every(1, lambda: self.set_fact("hunger", self.facts["hunger"] + 1))


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="deepcopy shares every function")
def test_lambdas_and_nested_functions_act_on_the_deep_copy():
    world, meals, window, count = World(), [], threading.Lock(), 0
    pot = world.add(Entity("pot", stew=9))

    def eat(agent, target, source=pot):
        nonlocal count
        with window:
            count, source.stew = count + 1, source.stew - 1
            meals.append((count, world.time))

    task = Task(name="eat", effects={"hunger": 0}, on_finish=lambda agent, at: eat(agent, at))
    goal = Goal("fed", {"hunger": 0}, priority=lambda state: pot.stew)
    ann = world.add(Peckish("ann", actions=[task], goals=goal, facts={"hunger": 0}))
    world.update(1.5)
    twin, twin_meals = copy.deepcopy((world, meals))
    twin.update(3)
    assert (count, pot.stew, len(meals), ann.facts["hunger"]) == (1, 8, 1, 0)
    world.update(3)
    assert (count, twin_meals, twin["pot"].stew) == (4, meals, pot.stew)
    assert not {"_before_copy", "_after_copy"} & {*vars(twin), *vars(pickled(World()))}


@pytest.mark.parametrize("way", WAYS)
def test_a_copy_writes_to_no_file_or_list_of_the_original(way, tmp_path):
    events, text = [], io.StringIO()
    with (tmp_path / "trace").open("w") as file:
        worlds = World(trace=Trace(file)), World(trace=Trace(text))
        worlds[0].trace.listen(events.append)
        twins, copied_events, copied_text = way((worlds, events, text))
        for twin in twins:
            twin.record("bell")
    assert not events
    assert "bell" not in text.getvalue() + (tmp_path / "trace").read_text()
    assert copied_events[0]["event"] == "bell"
    assert "bell" in copied_text.getvalue()


@pytest.mark.parametrize("way", WAYS)
def test_a_copied_shop_writes_no_rows_for_the_original(way, tmp_path):
    shop = Shop(small_settings(minutes=10, customers={"arrivals": [120]}))
    with customer_rows(shop, tmp_path / "rows.csv"):
        (twin := way(shop)).update(200)
    assert twin.ledger.served + twin.ledger.lost > 0
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 1


def mine(nodes):
    """What a dig yields depends on the lamp, and on the seam's own facts."""
    more = only_if({"{target}.rich": True}, add(2), otherwise=add(1))
    effects = {
        "ore": only_if({"lit": True}, add(3), otherwise=more),
        "dug": only_if({"lit": True}, True),
    }
    dig = Task(name="dig", target="seam", effects=effects, duration=0.3)
    light = Task(name="light", effects={"lit": only_if({"ore": at_least(2)}, True)}, duration=0.3)
    world = World(nodes_per_tick=nodes)
    for n in range(2):
        world.add(Entity(f"seam {n}", (n, 1), "seam", facts={"rich": bool(n)}))
    goal = Goal("ore", {"ore": at_least(8), "dug": True})
    world.add(Agent("ann", actions=[dig, light], goals=goal, facts={"ore": 0}, speed=5))
    return Run(world)


@pytest.mark.parametrize("nodes", [None, 2])
@pytest.mark.parametrize("tick", [2, 30, 70])
def test_conditional_effects_are_copied_and_saved(nodes, tick):
    expected = assert_copies_run_alike(lambda: mine(nodes), tick, 300)
    original, loaded = mine(nodes), mine(nodes)
    original.go(tick)
    assert loaded.world.restore(through_json(original.world.save())) == []
    assert loaded.go(300) == expected
    assert loaded.world["ann"].facts["ore"] == 8


@pytest.mark.parametrize("way", WAYS)
def test_a_copied_domain_reloads_for_the_copied_agents_alone(way, tmp_path):
    text = "[actions.nap]\ncost = {}\neffects = {{ rested = true }}\n[goal]\nrested = true\n"
    (file := tmp_path / "domain.toml").write_text(text.format(1))
    domain, world = load_domain(file), World()
    world.add(Agent("ann", actions=domain.actions, goals=domain.goals))
    twin, twin_domain = way((world, domain))
    file.write_text(text.format(2))
    twin_domain.reload()
    assert [each["ann"].actions["nap"].cost for each in (world, twin)] == [1, 2]


# What lets a search be run again


def switches(count, on, **options):
    actions = [Action(f"flip {n}", {}, {f"on {n}": True}) for n in range(count)]
    actions += [
        Action(f"pair {n}", {}, {f"on {n}": True, f"on {n - 1}": True}, 2) for n in range(9)
    ]
    goal = Goal("all", {f"on {n}": True for n in range(count)})
    return Problem({f"on {n}": True for n in on}, goal, actions, **options)


def spending(planner, problem):
    search, spent = planner.start(problem), []
    while search.is_running:
        spent.append(search.spend(7))
    return spent, [str(step) for step in search.result.steps]


@pytest.mark.parametrize("name", ["astar", "anytime"])
def test_earlier_searches_change_neither_a_repeatable_plan_nor_its_charges(name):
    warm = PLANNERS[name]()
    for _ in range(30):
        warm.plan(switches(12, ()))
    assert spending(warm, switches(12, ())) != spending(PLANNERS[name](), switches(12, ()))
    for on in (), (1, 2), (0, 5, 7), range(8):
        problem = switches(12, on, repeatable=True)
        assert spending(warm, problem) == spending(PLANNERS[name](), problem)


@pytest.mark.parametrize("way", WAYS)
def test_a_search_with_no_world_can_be_copied(way):
    search = PLANNERS["astar"]().start(switches(12, ()))
    assert search.run(3) is None
    assert way(search).run().cost == search.run().cost == 12
    search = PLANNERS["astar"]().start(switches(12, ()))
    search.cancel()
    assert not pickled(search).is_running
