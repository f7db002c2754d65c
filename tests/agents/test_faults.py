"""Each kind of user code fails once: the error says whose it was, and the world goes on."""

import io
import math

import pytest

from goap import (
    Action,
    Agent,
    AStarPlanner,
    CallbackError,
    Entity,
    ExhaustivePlanner,
    Goal,
    GoapError,
    ModelError,
    NeedsPlanner,
    Sensor,
    Task,
    Trace,
    World,
    computed,
    plan,
)
from goap.agents import MemoryList, Offer, assign, plan_cost
from goap.agents.movement.navigation import Route, StraightNavigator

DONE = Goal("done", {"done": True})
WORK = "action 'work"
PLANNERS = [AStarPlanner, ExhaustivePlanner, NeedsPlanner]


class Fault:
    """Stands in for a user's function. It goes wrong until it is mended."""

    def __init__(self, wrong):
        self.wrong, self.is_mended = wrong, False

    def instead_of(self, right):
        def faulty(*arguments):
            if self.is_mended:
                return right(*arguments) if callable(right) else right
            if isinstance(self.wrong, BaseException):
                raise self.wrong
            return self.wrong

        return faulty


def work(**settings):
    usual = {"target": "bench", "reserves": True, "effects": {"done": True}, "duration": 1}
    return Task(name="work", retry_after=1, **{**usual, **settings})


def in_task(setting, right=None, **others):
    return lambda fault: {"actions": [work(**{setting: fault.instead_of(right)}, **others)]}


def in_effect(fault):
    effects = {"done": True, "count": computed(fault.instead_of(1))}
    return {"actions": [work(effects=effects)], "facts": {"count": 0}}


def in_goal(setting, right):
    return lambda fault: {
        "goals": [Goal("done", {"done": True}, **{setting: fault.instead_of(right)})]
    }


def in_sensor(fault):
    sense = fault.instead_of(None)
    return {"sensors": [Sensor(lambda agent: sense() if agent.step else None)]}


def in_memory(setting, right):
    def look(agent):
        agent.memory.observe(agent.world.tagged("tree"), lambda _: True)

    return lambda fault: {
        "sensors": [look],
        "memory": [MemoryList("tree", size=1, **{setting: fault.instead_of(right)})],
    }


def in_navigator(method):
    def settings(fault):
        navigator = StraightNavigator()
        setattr(navigator, method, fault.instead_of(getattr(navigator, method)))
        return {"navigator": navigator}

    return settings


def in_journey(method):
    def settings(fault):
        class Engine(StraightNavigator):
            def depart(self, agent, goal, reach):
                journey = type("Walk", (Route,), {})((agent.position, goal), 1)
                setattr(journey, method, fault.instead_of(getattr(journey, method)))
                return journey

        return {"navigator": Engine(), "actions": [work(on_arrive=lambda a, _: a.walk_to((2, 1)))]}

    return settings


def in_abort(fault):
    task = work(on_abort=fault.instead_of(None))
    task.on_arrive = lambda agent, _: fault.is_mended or agent.interrupt()
    return {"actions": [task]}


def in_interruptible(fault):
    asking = in_task("interruptible", True, on_arrive=lambda agent, _: agent.reconsider())
    return asking(fault)


def in_planner(fault):
    planner = ExhaustivePlanner()
    stand_in = type("Own", (), {"plan": staticmethod(fault.instead_of(planner.plan))})
    return {"planner": stand_in()}


WAITS = {"until": {"done": True}, "on_update": lambda agent, *_: agent.set_fact("done", True)}
NOT_AMOUNTS = [-1, math.nan, "3"]
# Where the fault is, how the message names the place, and returns that are wrong there.
PLACES = {
    "cost": (in_task("cost", 1), WORK, [*NOT_AMOUNTS, math.inf, None]),
    "duration": (in_task("duration", 1), WORK, [*NOT_AMOUNTS, math.inf, None]),
    "when": (in_task("when", True), WORK, []),
    "pre": (in_task("pre", {}), WORK, [None]),
    "effects": (in_task("effects", {"done": True}), WORK, [["done"]]),
    "computed effect": (in_effect, WORK, [[1], math.nan, "one"]),
    "targets": (in_task("targets", lambda a: a.world.tagged("bench")), WORK, [None, ["bench"]]),
    "destination": (in_task("destination"), WORK, ["here", 3, (1, math.nan), Entity("e")]),
    "time_taken": (in_task("time_taken"), WORK, NOT_AMOUNTS),
    "patience": (in_task("patience", 5, **WAITS), WORK, [*NOT_AMOUNTS, None]),
    "interruptible": (in_interruptible, WORK, []),
    "on_start": (in_task("on_start"), WORK, []),
    "on_arrive": (in_task("on_arrive"), WORK, []),
    "on_update": (in_task("on_update"), WORK, []),
    "on_finish": (in_task("on_finish"), WORK, []),
    "on_abort": (in_abort, WORK, []),
    "on_goal_met": (lambda fault: {"on_goal_met": fault.instead_of(None)}, "goal 'done'", []),
    "priority": (in_goal("priority", 1), "goal 'done'", [None, math.nan]),
    "goal's when": (in_goal("when", True), "goal 'done'", []),
    "sensor": (in_sensor, "sensor '<lambda>'", [3, {"seen": [1]}]),
    "rate": (in_memory("rate", 1), "memory list 'tree'", [None, math.nan]),
    "note": (in_memory("note", {}), "memory list 'tree'", [3]),
    "accepts": (in_memory("accepts", True), "memory list 'tree'", []),
    "distance": (in_navigator("distance"), WORK, [*NOT_AMOUNTS, None]),
    "depart": (in_navigator("depart"), WORK, [True, [(0, 0)]]),
    "position": (in_journey("position"), WORK, [None]),
    "has_arrived": (in_journey("has_arrived"), WORK, []),
    "stop": (in_journey("stop"), WORK, []),
    "planner": (in_planner, "agent 'ann'", [None]),
}


def workshop(world=None, **settings):
    """Ann, and Bob, who needs the same bench once his errand is run."""
    world = world or World()
    world.add(Entity("bench", (2, 0), "bench"))
    world.add(Entity("oak", (5, 5), "tree"))
    world.add(Entity("ash", (6, 6), "tree"))
    world.add(Agent("ann", **{"actions": [work()], "goals": [DONE], **settings}))
    errand = Task(name="errand", effects={"ready": True}, duration=8)
    world.add(Agent("bob", actions=[errand, work(pre={"ready": True})], goals=[DONE]))
    return world


def assert_all_goes_on(world):
    world.update(20)
    assert [agent.facts["done"] for agent in world.agents] == [True, True]
    assert not world.reservations.holders(world["bench"])


def error_from(place, wrong, kind):
    settings, culprit, _ = PLACES[place]
    fault = Fault(wrong)
    world = workshop(**settings(fault))
    with pytest.raises(kind) as caught:
        world.update(7)
    if isinstance(caught.value, GoapError):
        assert str(caught.value).count("agent 'ann'") == 1
        assert culprit in str(caught.value)
        assert not world.reservations.holders(world["bench"])
    fault.is_mended = True
    assert_all_goes_on(world)
    return caught.value


@pytest.mark.parametrize("place", PLACES)
def test_an_exception_names_its_place_and_keeps_its_cause(place):
    boom = ZeroDivisionError("boom")
    error = error_from(place, boom, CallbackError)
    assert str(error).endswith("ZeroDivisionError: boom")
    while isinstance(error, GoapError):
        error = error.__cause__
    assert error is boom


@pytest.mark.parametrize("place", PLACES)
def test_so_does_a_misuse_of_the_toolkit(place):
    error_from(place, ModelError("nothing is named 'x'"), ModelError)


@pytest.mark.parametrize(
    ("place", "wrong"), [(place, wrong) for place in PLACES for wrong in PLACES[place][2]]
)
def test_a_wrong_return_is_refused_in_plain_words(place, wrong):
    message = str(error_from(place, wrong, ModelError))
    assert place in message and "Error" not in message


@pytest.mark.parametrize("place", PLACES)
def test_a_world_can_be_updated_again_after_ctrl_c(place):
    error_from(place, KeyboardInterrupt(), KeyboardInterrupt)


def ring(*_):
    raise ZeroDivisionError("boom")


def test_a_timer_is_named():
    world = workshop()
    world.after(1, ring)
    with pytest.raises(CallbackError, match="the timer 'ring': ZeroDivisionError"):
        world.update(2)
    assert_all_goes_on(world)
    with pytest.raises(ModelError, match="a timer needs a function"):
        world.every(1, None)


@pytest.mark.parametrize("kind", ["plan", "start", "finish"])
def test_a_trace_listener_upsets_neither_the_step_nor_the_other_listeners(kind):
    world, heard = workshop(), []
    world.trace.listen(lambda e: (e["agent"], e["event"]) == ("ann", kind) and ring())
    world.trace.listen(heard.append)
    with pytest.raises(CallbackError, match=f"trace listener .* '{kind}', agent 'ann', .*boom"):
        world.update(7)
    assert_all_goes_on(world)
    assert [e["event"] for e in heard if e["agent"] == "ann"] == ["plan", "start", "finish"]


def test_a_failing_trace_stream_is_not_blamed_on_the_step():
    stream = io.StringIO()
    world = workshop(World(trace=Trace(stream)))
    world.update(1)
    stream.close()
    with pytest.raises(CallbackError, match=r"^the trace's stream, at the event 'finish'"):
        world.update(5)
    assert world["ann"].facts["done"]


@pytest.mark.parametrize("kind", [Entity, Agent])
def test_on_added_is_named(kind):
    world = World()
    with pytest.raises(CallbackError, match=f"{kind.__name__.lower()} 'cat', on_added: Zero"):
        world.add(kind("cat", on_added=ring))
    assert world["cat"].in_world


@pytest.mark.parametrize("hook", ["on_abort", "on_removed"])
def test_a_removal_is_completed_whichever_hook_raises(hook):
    called = []
    hooks = {name: lambda *_, name=name: called.append(name) for name in ("on_abort", "on_removed")}
    hooks[hook] = ring
    world = workshop(actions=[work(on_abort=hooks["on_abort"])], on_removed=hooks["on_removed"])
    world.update(1)
    world["ann"].inventory.put("log", world["oak"], reserve=True)
    ann = world["ann"]
    with pytest.raises(CallbackError, match="agent 'ann'"):
        world.remove(ann)
    assert len(called) == 1 and ann not in world and not world.reservations.held_by(ann)


def test_one_navigator_cannot_keep_a_change_of_ground_from_the_other_agents():
    navigator = StraightNavigator()
    world = workshop(navigator=navigator, goals=[])
    world.update(1)
    world["ann"].walk_to((9, 9))
    world["bob"].reconsider = (reasons := []).append
    navigator.depart = ring
    world.ground_changed()
    assert reasons == ["the ground changed"]
    with pytest.raises(CallbackError, match="agent 'ann', its navigator"):
        world.update(1)


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("part", ["cost", "duration"])
@pytest.mark.parametrize("amount", [-1, -math.inf, math.inf, math.nan])
def test_every_way_to_plan_refuses_an_amount_that_makes_no_sense(planner, part, amount):
    setting = {part: lambda state: amount}
    refusal = rf"the {part} of action 'work(\(bench\))?' must be"
    with pytest.raises(ModelError, match=refusal):
        plan({}, DONE, [Action("work", effects={"done": True}, **setting)], planner=planner())
    for budget in (None, 5):  # the one walk to the bench is also A*'s shortcut
        world = workshop(World(planner=planner(), nodes_per_tick=budget), actions=[work(**setting)])
        with pytest.raises(ModelError, match=f"agent 'ann': {refusal}"):
            plan_cost(world["ann"], DONE)
        with pytest.raises(ModelError, match=f"agent 'ann': {refusal}"):
            world.update(1)


@pytest.mark.parametrize("amount", [*NOT_AMOUNTS, None])
def test_assign_refuses_one_too(amount):
    with pytest.raises(ModelError, match="the cost of goal 'done' to agent 'ann' must be"):
        assign([Agent("ann")], [Offer(DONE, 5)], cost=lambda agent, goal: amount)
