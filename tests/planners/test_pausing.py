"""Long work stops and goes on. These tests count calls, and never time them."""

import math
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from goap import Action, Agent, AStarPlanner, Goal, Problem, Target, Task, add, at_least
from goap.planners.astar import search as astar_search
from goap.planners.astar.cache import Compiled
from goap.planners.large_tables import free, sharded
from goap.planners.pausing import SharedWork, finish
from tests.agents.watching import events, new_world

MOST_CALLS = 12_000  # of functions, in a slice of no time


def chain(length, kind=Action):
    return [
        kind(name=f"s{n}", pre={f"d{n}": True}, effects={f"d{n + 1}": True}) for n in range(length)
    ]


def long_chain(length=600):
    return Problem({"d0": True}, Goal("end", {f"d{length}": True}), chain(length))


def shopping(goods=14):
    actions = []
    for n in range(goods):
        actions.append(Action(f"go{n}", effects={"place": f"stall{n}"}, cost=2 + n % 7))
        actions.append(Action(f"buy{n}", {"place": f"stall{n}"}, {f"goods{n}": add(1)}))
    goal = Goal("list", {f"goods{n}": at_least(2) for n in range(goods)})
    return Problem({"place": "home"}, goal, actions)


def rounds(count=400, **settings):
    rooms = [Target(f"room{n}", (n * 7 % 31, n * 5 % 23), "room") for n in range(count)]
    visit = Action("visit", target="room", effects=lambda room: {f"seen_{room.name}": True})
    goal = Goal("rounds", {f"seen_{room.name}": True for room in rooms})
    return Problem({}, goal, [visit], targets=rooms, position=(0, 0), **settings)


def calls_in_each_slice(search):
    counts = []

    def count(*_):
        counts[-1] += 1

    while search.is_running:
        counts.append(0)
        sys.setprofile(lambda _, event, __: event in ("call", "c_call") and count())
        try:
            search.run(seconds=0)
        finally:
            sys.setprofile(None)
    return counts


@pytest.mark.parametrize(("make", "nodes"), [(long_chain, 230), (shopping, 230), (rounds, 2)])
def test_no_slice_is_long_and_slices_change_nothing(make, nodes):
    search = AStarPlanner(max_nodes=nodes).start(make())
    counts = calls_in_each_slice(search)
    assert max(counts) < MOST_CALLS < sum(counts) / 2
    whole = AStarPlanner(max_nodes=nodes).plan(make())
    assert (search.result, search.expanded) == (whole, whole.expanded)


@pytest.mark.parametrize(("count", "detours"), [(1, False), (6, True)])
def test_a_slice_may_end_after_any_call_of_distance(count, detours):
    calls = []

    def distance(start, end):
        calls[-1] += 1
        return math.dist(start, end)

    search = AStarPlanner().start(rounds(count, distance=distance, detours=detours))
    while search.is_running:
        calls.append(0)
        search.run(seconds=0)
    assert search.result.cost == AStarPlanner().plan(rounds(count)).cost
    assert max(calls) == 1


def test_searches_and_threads_share_one_compiling(monkeypatch):
    begun, build = [], Compiled.in_steps
    monkeypatch.setattr(Compiled, "in_steps", lambda *args: begun.append(1) or build(*args))
    planner, problem = AStarPlanner(), long_chain(150)
    first = planner.start(problem)
    first.run(seconds=0)
    first.cancel()
    with ThreadPoolExecutor(4) as pool:
        assert [plan.cost for plan in pool.map(planner.plan, [problem] * 4)] == [150] * 4
    assert len(begun) == 1


def test_shared_work_begins_afresh_after_an_error():
    faults = [MemoryError()]

    def work():
        yield 1
        if faults:
            raise faults.pop()
        return "done"

    shared = SharedWork(work)
    with pytest.raises(MemoryError):
        finish(shared.result())
    assert finish(shared.result()) == "done"


def test_a_large_table_is_moved_and_freed_in_steps():
    held = []
    table = finish(sharded({n << 40: n for n in range(30_000)}, held))
    assert all(table[n << 40] == n for n in range(30_000))
    assert max(map(len, held)) < 300
    held.append(nodes := list(range(30_000)))
    freeing = free(held)
    next(freeing)
    assert 25_000 < len(nodes) < 30_000
    finish(freeing)
    assert (held, nodes, table.get(0, None)) == ([], [], None)


def test_sharding_changes_no_search(monkeypatch):
    usual = AStarPlanner().plan(rounds(7))
    monkeypatch.setattr(astar_search, "LARGE", 20)
    found = AStarPlanner().plan(rounds(7))
    assert (found.cost, found.expanded) == (usual.cost, usual.expanded)


def time_of_plan(planner, length, wanted):
    world = new_world(nodes_per_tick=20, planner=planner)
    goal = Goal("end", {f"d{length}": True, "lost": False})  # one condition needs no compiling
    world.add(
        Agent("ann", facts={f"d{length - wanted}": True}, actions=chain(length, Task), goals=[goal])
    )
    world.update(3)
    return events(world, "plan")[0]["t"]


def test_a_worlds_budget_counts_compiling_whatever_its_planner_has_seen():
    class GivenEveryTask(AStarPlanner):
        pass

    planner = GivenEveryTask()
    first = time_of_plan(planner, 300, wanted=2)
    assert first > time_of_plan(planner, 2, wanted=2) + 5 / 60
    assert time_of_plan(planner, 300, wanted=2) == first
