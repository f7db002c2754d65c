"""Plans and runs among doors, on random small maps."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import Action, Agent, Entity, Goal, GridNavigator, Problem, Task, World
from goap.agents.movement.door_walks import doors_for
from goap.grid import Grid, centre
from goap.model import Target
from goap.planners import AStarPlanner, ExhaustivePlanner, NeedsPlanner

WIDTH, HEIGHT = 7, 4
CELLS = [(x, y) for x in range(WIDTH) for y in range(HEIGHT)]
FACTS = ["a", "b", "c"]
DONE = Goal("done", {"done": True})
SHARED = AStarPlanner()  # so that what one level has compiled is offered to the next
QUICK = settings(max_examples=120, deadline=None, derandomize=True)


def level(random, *, moves=8, reaches=((0, "walk"),), on_doors=True):
    """Two walls with a few holes, one to three doors, and a few actions on three facts."""
    walls = [c for c in CELLS if random.random() < (0.9 if c[0] in (2, 4) else 0.08)]
    costs = {c: random.choice([0.5, 3]) for c in random.sample(CELLS, random.choice([0, 0, 5]))}
    navigator = GridNavigator(Grid(WIDTH, HEIGHT, walls, costs=costs), moves=moves)
    doors = {}
    for x in [2, 4, random.randrange(WIDTH)][: random.randint(1, 3)]:
        top = random.randrange(HEIGHT)
        cells = [(x, y) for y in range(top, min(HEIGHT, top + random.randint(1, 2)))]
        if doors.keys().isdisjoint(cells):
            when = {f: random.random() < 0.8 for f in random.sample(FACTS, random.randint(1, 2))}
            navigator.door(cells, when)
            doors.update(dict.fromkeys(cells, when))
    floor = [c for c in CELLS if c not in walls and c not in doors] or [(0, 0)]
    actions = []
    for number, fact in enumerate(["done", *FACTS, *random.choices(FACTS, k=2)]):
        spot = centre(random.choice(list(doors) if on_doors and random.random() < 0.3 else floor))
        reach, reach_by = random.choice(reaches)
        actions.append(
            {
                "name": f"do{number}",
                "pre": {f: True for f in FACTS if f != fact and random.random() < 0.15},
                "effects": {fact: number < 4 or random.random() < 0.5},
                "cost": random.choice([0, 1, 3]),
            }
        )
        if not number or random.random() < 0.8:
            target = Target(f"t{number}", spot)
            actions[-1].update(target=target, reach=reach, reach_by=reach_by)
    return navigator, doors, actions, centre(random.choice(floor))


def problem_of(navigator, actions, start, **options):
    doors = doors_for(navigator, 1)
    return Problem({}, DONE, [Action(**a) for a in actions], position=start, doors=doors, **options)


def assert_as_cheap_as_the_reference(problem):
    found, best = SHARED.plan(problem), ExhaustivePlanner().plan(problem)
    assert bool(found) == bool(best)
    if best:
        assert found.cost == pytest.approx(best.cost)
    else:
        assert found.reason == best.reason
    if means_ends := NeedsPlanner().plan(problem):
        assert DONE.is_met(problem.replay(means_ends.steps)[-1][1])
    else:
        assert not best or means_ends.reason.value != "unreachable"


@QUICK
@given(st.randoms(use_true_random=True))
def test_astar_is_cheapest(random):
    reaches = (0, "walk"), (0, "walk"), (1.5, "walk"), (2, "line"), (3, "sight")
    navigator, _, actions, start = level(random, reaches=reaches)
    assert_as_cheap_as_the_reference(problem_of(navigator, actions, start))


@QUICK
@given(st.randoms(use_true_random=True))
def test_astar_is_cheapest_without_detours_where_every_walk_is_shortest(random):
    navigator, _, actions, start = level(random, moves=4, on_doors=False)
    assert_as_cheap_as_the_reference(problem_of(navigator, actions, start, detours=False))


@QUICK
@given(st.randoms(use_true_random=True))
def test_an_agent_carries_out_its_plan_and_never_enters_a_shut_door(random):
    navigator, doors, actions, start = level(random)
    is_solvable = bool(ExhaustivePlanner().plan(problem_of(navigator, actions, start)))
    world = World(navigator=navigator)
    for action in actions:
        if target := action.get("target"):
            world.add(Entity(target.name, target.position, target.name))
            action["target"] = target.name
    ann = world.add(Agent("ann", start, actions=[Task(**a) for a in actions], goals=[DONE]))
    world.update(1 / 60)
    has_plan, may_be_in = ann.plan is not None, set()
    assert has_plan <= is_solvable
    while has_plan and not ann.facts["done"] and world.time < 200:
        may_be_in |= {c for c, when in doors.items() if when.items() <= _facts_of(ann).items()}
        world.update(1 / 60)
        (x, y), cell = ann.position, tuple(map(math.floor, ann.position))
        if cell not in doors:
            may_be_in.clear()
        elif x % 1 and y % 1 and not doors[cell].items() <= _facts_of(ann).items():
            assert cell in may_be_in
    assert ann.facts["done"] == has_plan
    assert not any(event["event"] == "abort" for event in world.trace.tail)


def _facts_of(agent):
    return {fact: agent.facts[fact] for fact in FACTS}
