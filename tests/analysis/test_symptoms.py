import io
import json

import pytest

from goap import ActionFailed, Agent, Goal, Task, Trace, World
from goap.analysis.symptoms import find_symptoms


class Work(Task):
    duration = 5


class Jam(Task):
    effects = {"open": True}
    duration = 1

    def on_finish(self, agent, target):
        raise ActionFailed("it is stuck")


def symptoms_of(agent, seconds, each_second=lambda time: None):
    stream = io.StringIO()
    world = World(trace=Trace(stream))
    world.add(agent)
    for time in range(seconds):
        each_second(time)
        world.update(1)
    world.record("end")
    return find_symptoms(map(json.loads, stream.getvalue().splitlines()[1:]))


def torn_agent():
    goals = [
        Goal(name, {name: True}, priority=lambda state, name=name: 9 * (state["mood"] == name))
        for name in ("eat", "sleep")
    ]
    actions = [Work(name=f"do_{goal.name}", effects={goal.name: True}) for goal in goals]
    return Agent("Ada", actions=actions, goals=goals, facts={"mood": "eat"})


def test_abandoning_two_goals_in_turn_is_flitting_and_no_failure():
    ada = torn_agent()
    (found,) = symptoms_of(ada, 12, lambda t: ada.facts.update(mood=("eat", "sleep")[t // 2 % 2]))
    assert (found.kind, found.size) == ("flitting", 5)
    assert "Ada switched 5 times between eat and sleep" in str(found)


def test_finishing_two_goals_in_turn_is_healthy():
    ada = torn_agent()

    def want_the_other(time):
        if time % 6 == 0:
            mood = ("eat", "sleep")[time // 6 % 2]
            ada.facts.update({"mood": mood, mood: False})

    assert symptoms_of(ada, 60, want_the_other) == []


def test_an_action_that_keeps_failing_is_reported_once():
    ada = Agent("Ada", actions=[Jam()], goals=[Goal("out", {"open": True})])
    found = [str(symptom) for symptom in symptoms_of(ada, 200) if symptom.kind == "failures"]
    assert sum("failed at jam" in line and "it is stuck" in line for line in found) == 1
    assert not any("failed to reach" in line for line in found)


def test_an_agent_with_no_plan_is_idle_to_the_end():
    (found,) = symptoms_of(Agent("Ada", goals=[Goal("out", {"open": True})]), 90)
    assert (found.kind, found.end) == ("idleness", 90)


def kinds(*events):
    trace = [{"t": t, "agent": "Ada", "event": kind, **rest} for t, kind, rest in events]
    return [(symptom.kind, symptom.spells) for symptom in find_symptoms(trace)]


def plans(goals, period):
    return [(n * period, "plan", {"goal": goal, "steps": ["x"]}) for n, goal in enumerate(goals)]


def aborts(*actions):
    return [(1, "abort", {"action": action, "cause": "no"}) for action in actions]


DONE = (1, "finish", {"action": "a"})


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (plans("abab", 20), [("flitting", 1)]),
        (plans("cabab", 1), [("flitting", 1)]),
        (plans("abab", 21), []),
        (plans("aba", 1), []),
        (plans("abcd", 1), []),
        (plans("aaaa", 1), []),
        ([*aborts(*"aa"), DONE, *aborts(*"aa")], []),
        ([*aborts(*"aaa"), DONE, *aborts(*"aaa")], [("failures", 2)]),
        ([*plans("g", 1), *aborts(*"abc")], [("failures", 1)]),
        ([*aborts("a"), (1, "plan", {"goal": "g", "why": "no"})] * 3, []),
        ([(1, "no_plan", {"goal": "g"})] * 3, [("failures", 1)]),
        ([DONE, (61, "start", {})], [("idleness", 1)]),
        ([DONE, (60, "start", {})], []),
        ([(0, "start", {}), (900, "finish", {})], []),
        ([DONE, (900, "end", {})], []),
        ([(0, "no_plan", {}), (1, "death", {}), (900, "end", {})], []),
    ],
)
def test_thresholds(events, expected):
    assert kinds(*events) == expected
