import io
import json

import attrs
import pytest

from goap import Agent, AStarPlanner, Entity, Goal, NeedsPlanner, Sensor, Task, Trace, World
from goap.analysis.loops import LONGEST_ROUND
from goap.analysis.symptoms import find_symptoms
from shop_sim import Shop, load_shop
from survival_sim import Survival, load_scenario


def symptoms_in(stream):
    return find_symptoms(map(json.loads, stream.getvalue().splitlines()[1:]))


def play(agent, places, seconds=200, each_second=lambda time: None):
    stream = io.StringIO()
    world = World(trace=Trace(stream))
    for name, position in places.items():
        world.add(Entity(name, position, name))
    world.add(agent)
    for time in range(seconds):
        each_second(time)
        world.update(1)
    return symptoms_in(stream)


def test_walking_to_and_fro_between_a_well_and_safety_is_one_loop():
    def look(agent):
        return {"safe": False} if agent.position[0] > 15 else {}

    ada = Agent(
        "Ada",
        actions=[
            Task(name="drink", target="well", effects={"watered": True}),
            Task(name="hide", target="hut", effects={"safe": True}),
        ],
        goals=[Goal("watered", {"watered": True}, 1), Goal("safety", {"safe": True}, 9)],
        facts={"safe": True},
        sensors=[Sensor(look, period=0.5)],
        speed=2,
    )
    (found,) = play(ada, {"well": (20, 0), "hut": (5, 0)})
    assert (found.kind, found.spells) == ("loop", 1) and found.size > 10
    assert "Ada went round hide(hut) > drink(well) " in str(found)
    assert "times without reaching watered" in str(found)


@pytest.mark.parametrize("goals", range(2, LONGEST_ROUND + 2))
def test_goals_that_displace_each_other_are_found_once_up_to_the_longest_round(goals):
    names = [f"goal{n}" for n in range(goals)]
    ada = Agent(
        "Ada",
        actions=[Task(name=f"do_{name}", effects={name: True}, duration=5) for name in names],
        goals=[
            Goal(name, {name: True}, lambda state, name=name: 9 * (state["mood"] == name))
            for name in names
        ],
        facts={"mood": names[0]},
    )
    found = play(ada, {}, 120, lambda time: ada.facts.update(mood=names[time // 2 % goals]))
    expected = ["flitting"] if goals == 2 else ["loop"] if goals <= LONGEST_ROUND else []
    assert [(each.kind, each.spells) for each in found] == [(kind, 1) for kind in expected]


def test_a_patrol_is_no_loop_even_if_it_is_often_called_away():
    done = {"gate": False, "round": True}
    walk = [
        Task(name="check_gate", target="gate", effects={"gate": True}),
        Task(name="check_yard", target="yard", pre={"gate": True}, effects=done),
        Task(name="answer", effects={"ringing": False}, duration=1),
    ]
    goals = [
        Goal("patrol", {"round": True}, repeat=True),
        Goal("quiet", {"ringing": False}, 9),
    ]
    guard = Agent("Gus", actions=walk, goals=goals, facts={"ringing": False}, speed=2)

    def ring(time):
        guard.facts["ringing"] |= time % 7 == 0

    assert play(guard, {"gate": (0, 0), "yard": (12, 0)}, each_second=ring) == []


@pytest.mark.parametrize("sofa", [(0, 0), (4, 0)])
def test_a_rest_that_jobs_interrupt_is_no_loop(sofa):
    actions = [
        Task(name="sit", target="sofa", effects={"rested": True}, duration=600),
        Task(name="answer", target="phone", effects={"ringing": False}, duration=1),
    ]
    goals = [Goal("rest", {"rested": True}), Goal("quiet", {"ringing": False}, 9)]
    clerk = Agent("Cy", actions=actions, goals=goals, facts={"ringing": False}, speed=2)

    def ring(time):
        clerk.facts["ringing"] |= time % 25 in (0, 10)

    assert play(clerk, {"sofa": sofa, "phone": (0, 0)}, each_second=ring) == []


def kinds(*events):
    trace = [{"t": t, "agent": "Ada", "event": e, **rest} for t, (e, rest) in enumerate(events)]
    return [symptom.kind for symptom in find_symptoms(trace)]


def finishing(*actions, target=None):
    """A plan that is dropped before its last step."""
    plan = "plan", {"goal": "g", "steps": [*actions, "last"]}
    steps = [{"action": action, "target": target} for action in actions]
    return [plan, *((event, step) for step in steps for event in ("start", "finish"))]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (finishing("take", "drop") * 4, ["loop"]),
        (finishing("take", "drop") * 3, []),
        (finishing("strike") * 9, []),
        ([*finishing("aim", "fire"), ("shot", {})] * 9, []),
        ([*finishing("pick", "nibble") * 9, ("plan", {"why": "g is met"})], []),
        ([e for n in range(9) for e in finishing("open", "search", target=n)], []),
        ([e for n in range(9) for e in (*finishing("dig", "look"), ("see", {"target": n}))], []),
    ],
)
def test_steps_that_finish_are_a_loop_only_if_nothing_comes_of_them(events, expected):
    assert kinds(*events) == expected


@pytest.mark.parametrize("planner", [AStarPlanner, NeedsPlanner])
def test_the_island_has_no_loop(planner):
    stream = io.StringIO()
    island = attrs.evolve(load_scenario(), seconds=150)
    Survival(island, seed=1, planner=planner(max_nodes=300), trace_stream=stream).run()
    assert [each for each in symptoms_in(stream) if each.kind == "loop"] == []


def test_an_hour_in_the_shop_has_no_loop():
    stream = io.StringIO()
    Shop(load_shop(), seed=1, trace_stream=stream).update(3600)
    assert [each for each in symptoms_in(stream) if each.kind == "loop"] == []
