"""What keeps a search among things small, and that it leaves the plans cheapest."""

import math

from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Action, Goal, GridNavigator, Problem, Reason, Target, add, at_least, same_as
from goap.agents.movement.door_walks import DoorWalks
from goap.grid import Grid
from goap.planners import AStarPlanner, ExhaustivePlanner
from goap.planners.astar.compile.relevance import Relevance
from goap.planners.astar.planner import query_for
from goap.planners.budget import Meter

FREE = {"hands": "empty"}
BUILT = Goal("built", {"{site}.built": True}, for_any={"site": "site"})


def actions(reach=0):
    pick_up = {"hands": "{target}", "{target}.loose": False}
    count, fetch = "{target}.count", {"hands": same_as("{target}.takes"), "{target}.count": add(-1)}
    fits = {"hands": "{item}", "{target}.takes": same_as("{item}.kind")}
    needs, built = {"hands": same_as("{target}.needs")}, {**FREE, "{target}.built": True}
    return [
        Action("pick_up", {**FREE, "{target}.loose": True}, pick_up, target="item", reach=reach),
        Action("store", fits, {**FREE, count: add(1)}, target="pile", params={"item": "item"}),
        Action("fetch", {**FREE, count: at_least(1)}, fetch, target="pile", reach=reach),
        Action("build", needs, built, target="site", reach=reach),
        Action("unlock", FREE, {"open": True}, target="lever", reach=reach),
    ]


def things(items, piles, sites):
    def made(tag, entries, key, **facts):
        return [
            Target(f"{tag}{number}", at, tag, facts={key: kind, **facts})
            for number, (at, kind) in enumerate(entries)
        ]

    return [
        *made("item", items, "kind", loose=True),
        *made("pile", piles, "takes", count=0),
        *made("site", sites, "needs"),
    ]


def walled_doors():
    navigator = GridNavigator(Grid(9, 6, [(4, y) for y in range(6) if y != 2]))
    navigator.door([(4, 2)], {"open": True})
    return DoorWalks(navigator, 1)


def yard(kinds, **options):
    items = [((20 + 3 * n, 5 * (n % 3)), kinds[n % len(kinds)]) for n in range(8)]
    piles = [((10 * n, 12), kind) for n, kind in enumerate(["wood", "stone"] * 3)]
    targets = things(items, piles, [((90, 0), "wood"), ((0, 95), "wood")])
    return Problem(FREE, BUILT, actions(), targets=targets, position=(0, 0), **options)


points = st.tuples(*(st.sampled_from(n) for n in ([0.5, 3.5, 4.5, 5.2, 8.5], [0.5, 2.5, 5.5])))
some = st.lists(st.tuples(points, st.sampled_from(["wood", "stone"])), min_size=1, max_size=3)


@settings(max_examples=150)
@given(some, some, some, points, st.sampled_from([0, 0.6, 1, 3]), st.booleans())
def test_plans_are_the_cheapest(items, piles, sites, lever, reach, has_door):
    targets = [*things(items, piles, sites), Target("lever", lever, "lever")]
    doors = walled_doors() if has_door else None
    problem = Problem(FREE, BUILT, actions(reach), targets=targets, position=(1, 1), doors=doors)
    found, best = AStarPlanner().plan(problem), ExhaustivePlanner().plan(problem)
    assert bool(found) == bool(best)
    assert not best or math.isclose(found.cost, best.cost)


def test_long_walks_do_not_have_every_order_of_hauling_tried():
    found = AStarPlanner().plan(yard(["wood", "stone"]))
    assert [step.name for step in found.steps] == ["pick_up", "store", "fetch", "build"]
    assert found.expanded < 20


def test_a_copy_of_a_static_fact_is_known_before_the_search():
    found = AStarPlanner().plan(yard(["stone"]))
    assert found.reason is Reason.UNREACHABLE and found.expanded < 20


def test_nothing_is_picked_up_only_to_be_put_down():
    problem = yard(["wood", "stone"])
    kept = Relevance(query_for(problem.goals[0], problem), Meter()).kept
    picked = [problem.bound_actions[n] for n in kept if problem.bound_actions[n].name == "pick_up"]
    assert [action.place.facts["kind"] for action in picked] == ["wood"] * 4


def test_what_is_behind_a_door_that_cannot_open_needs_no_search():
    items = [((0.5, 0.5 + y), "wood") for y in range(5)]
    targets = things(items, [((2.5, 0.5), "wood")], [((7.5, 0.5), "wood")])
    targets.append(Target("lever", (7.5, 4.5), "lever"))
    problem = Problem(
        FREE, BUILT, actions(), targets=targets, position=(1, 1), doors=walled_doors()
    )
    found = AStarPlanner().plan(problem)
    assert (found.reason, found.expanded) == (Reason.UNREACHABLE, 0)
