"""`check_world` finds faults planted in the runtime, and none in games that are correct."""

import io
import math
from functools import partial

import pytest

from goap import Agent, Entity, Goal, Need, Task, World, add, at_least, at_most
from goap.agents import Trace
from goap.agents.deciding.controller import Controller
from goap.agents.deciding.idle_watch import IdleWatch
from goap.agents.deciding.plan_monitor import PlanMonitor
from goap.agents.deciding.step_conditions import StepConditions
from goap.agents.deciding.step_runner import StepRunner
from goap.agents.deciding.targets import Targets
from goap.agents.movement.approach import Approach
from goap.agents.movement.body import Body
from goap.agents.runtime.reservations import Reservations
from goap.errors import ModelError
from goap.testing import LawChecker, check_world

AGAIN = Goal("again", {"done": True}, repeat=True)


class Loot(Task):
    target, reserves, duration = "chest", True, 2

    def targets(self, agent):
        return [chest for chest in agent.known("chest") if not chest.is_empty]

    def pre(self, chest):
        return {"has_key": True} if chest.is_locked else {}

    def effects(self, chest):
        return {"done": True, "gold": add(chest.gold)}


def vault(names=("ann",), **options):
    world = World(**options)
    world.add(Entity("chest", (3, 0), "chest", is_empty=False, is_locked=False, gold=1))
    for name in names:
        world.add(Agent(name, actions=[Loot()], goals=[AGAIN]))
    return world


def empty_vault():
    world = vault()
    world["chest"].is_empty = True
    return world


def crowded_vault():
    return vault(("ann", "bob", "cy"))


def corridor():
    """The second step of its plan is aimed at the chest."""
    world = vault()
    world["ann"].actions.add(Task(name="rest", effects={"rested": True}, duration=3))
    rested = {"rested": True}
    world["ann"].actions.add(
        Loot(
            pre=lambda chest: {**rested, "has_key": True} if chest.is_locked else rested,
            effects={"done": True, "rested": False},
        )
    )
    return world


def resting():
    world = World()
    rest = Task(name="rest", effects={"done": True}, duration=2)
    world.add(Agent("ann", actions=[rest], goals=[AGAIN]))
    return world


def hunt():
    world = World()
    hare = world.add(Entity("hare", (4, 0), "prey"))
    world.add(Entity("hen", (0, 60), "prey"))
    catch = Task(name="catch", target="prey", effects={"done": True})
    world.add(Agent("fox", actions=[catch], goals=[AGAIN]))
    world.every(0.1, lambda: setattr(hare, "position", (hare.position[0] + 0.12, 0)))
    return world


def flip(attribute, world):
    for chest in world.tagged("chest"):
        setattr(chest, attribute, not getattr(chest, attribute))


def empty_or_fill(world):
    flip("is_empty", world)


def lock_or_unlock(world):
    flip("is_locked", world)


def enrich(world):
    for chest in world.tagged("chest"):
        chest.gold += 1


def push(world):
    for agent in world.agents:
        agent.position = (agent.position[0], agent.position[1] + 2)


def lock_and_shout(world):
    lock_or_unlock(world)
    for agent in world.agents:
        agent.reconsider()


CHANGES = [empty_or_fill, lock_or_unlock, enrich, push, lock_and_shout]


def no_offer_is_withdrawn(patch):
    patch(Targets, "offers", lambda *_, **__: True)


def the_next_step_is_not_checked(patch):
    real = PlanMonitor.next_step

    def next_step(self):
        step = self.steps_left[0]
        return real(self) or (step if self._action_now(step, asks=True) else None)

    patch(PlanMonitor, "next_step", next_step)
    patch(PlanMonitor, "is_broken_by", lambda *_: False)


def a_running_step_is_not_checked(patch):
    real = StepConditions.fault
    patch(
        StepConditions,
        "fault",
        lambda self, **given: real(self, **{**given, "ignoring": ["has_key"]}),
    )


def all_is_within_reach(patch):
    patch(Approach, "is_in_reach", lambda self: True)


def effects_are_those_planned(patch):
    real_init, real_effects = StepConditions.__init__, StepConditions.effects

    def init(self, *args):
        real_init(self, *args)
        self.planned = self.action

    def effects(self, **given):
        self.action = self.planned
        return real_effects(self, **given)

    patch(StepConditions, "__init__", init)
    patch(StepConditions, "effects", effects)


def no_plan_keeps_the_old_one(patch):
    real = Controller._adopt
    patch(Controller, "_adopt", lambda self, found, *rest: found and real(self, found, *rest))


def nothing_is_released(patch):
    patch(Reservations, "release", lambda *_: None)


def the_idle_never_look_again(patch):
    patch(IdleWatch, "watch", lambda *_: None)


def no_chase_is_lost(patch):
    patch(Approach, "is_losing", lambda *_: False)


def nobody_queues(patch):
    patch(Reservations, "wait_for", lambda *_: None)


def a_pause_does_not_stop_a_walk(patch):
    patch(Body, "pace_changed", lambda self: None)


def a_pause_does_not_stop_work(patch):
    patch(StepRunner, "pause", lambda self: setattr(self, "_paused_at", 0))
    patch(StepRunner, "_work", lambda self, **_: self._finish())


@pytest.mark.parametrize(
    ("plant", "build", "law", "words"),
    [
        (no_offer_is_withdrawn, vault, "offer", "not on offer"),
        (the_next_step_is_not_checked, corridor, "preconditions", "started against has_key"),
        (a_running_step_is_not_checked, vault, "preconditions", "took effect against has_key"),
        (all_is_within_reach, vault, "reach", "beyond its reach"),
        (effects_are_those_planned, vault, "effects", "left gold at"),
        (no_plan_keeps_the_old_one, corridor, "no plan", "goes on with"),
        (nothing_is_released, corridor, "reservations", "still holds chest"),
        (the_idle_never_look_again, empty_vault, "idleness", "could do loot(chest)"),
        (no_chase_is_lost, hunt, "chases", "could do catch(hen)"),
        (nobody_queues, crowded_vault, "turns", "waits for it"),
        (a_pause_does_not_stop_a_walk, vault, "pause", "walks while paused"),
        (a_pause_does_not_stop_work, resting, "pause", "finished a step while paused"),
    ],
)
def test_a_planted_fault_is_found_with_a_short_case(monkeypatch, plant, build, law, words):
    with monkeypatch.context() as planted:
        plant(planted.setattr)
        with pytest.raises(AssertionError, match=f"the law '{law}' is broken") as found:
            check_world(build, changes=CHANGES)
        verdict, code = str(found.value).split("\n\n", 1)
        assert words in verdict
        lines = code.split("world = checker.world\n")[1].splitlines()
        assert sum("checker.update" not in line for line in lines) <= 5
        with pytest.raises(AssertionError) as repeated:
            exec(code, dict(globals()))
        assert verdict.endswith(str(repeated.value))
    exec(code, dict(globals()))  # and the real runtime passes it


@pytest.mark.parametrize("build", [vault, crowded_vault, corridor, hunt])
def test_the_real_runtime_keeps_the_laws(build):
    check_world(build, changes=CHANGES, examples=15)


def nobody_is_rich(world):
    return all(agent.facts.get("gold", 0) < 20 for agent in world.agents)


def test_a_false_invariant_is_reported_with_only_the_events_that_it_takes():
    with pytest.raises(AssertionError, match="the invariant nobody_is_rich is false") as found:
        check_world(vault, nobody_is_rich, [push, enrich])
    assert str(found.value).split("\n\n", 1)[1] == (
        "from goap.testing import LawChecker\n\n"
        "with LawChecker(vault(), nobody_is_rich) as checker:\n"
        "    world = checker.world\n"
        "    enrich(world)\n"
        "    checker.update(23.02)"
    )


def test_an_invariant_may_assert():
    def has_a_chest(world):
        assert "chest" in world, "it has gone"

    check_world(vault, lambda world: None, examples=3)
    with pytest.raises(AssertionError, match="has_a_chest fails: it has gone") as found:
        check_world(vault, has_a_chest)
    assert "world.remove(world['chest'])" in str(found.value)


def test_an_exception_in_the_game_is_a_failure_with_a_case():
    def build():
        world = vault()
        world.every(1, lambda: world["chest"].touch())
        return world

    with pytest.raises(
        AssertionError, match="the game raised ModelError: nothing is named"
    ) as found:
        check_world(build)
    with pytest.raises(ModelError, match="nothing is named 'chest'"):
        exec(str(found.value).split("\n\n", 1)[1], {"build": build})


def test_a_change_with_no_name_is_shown_by_its_place():
    with pytest.raises(AssertionError, match=r"ZeroDivisionError(.|\n)*changes\[1\]\(world\)$"):
        check_world(vault, changes=[push, lambda world: 1 / 0])


SHARED = vault()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"build": SHARED}, "build must be a function"),
        ({"build": lambda: None}, "a World or a Simulation, not None"),
        ({"build": lambda: SHARED}, "a fresh World each time"),
        ({"changes": push}, "a list of functions"),
        ({"invariant": {"gold": 1}}, "a function of the world"),
        ({"seconds": 0}, "at least one tick"),
        ({"examples": 0}, "examples must be"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ModelError, match=message):
        check_world(**{"build": vault, **arguments})


def spend(agent, chest):
    agent.facts["ready"] = False


def near(agent):
    return [c for c in agent.known("chest") if math.dist(c.position, agent.position) > 1]


ALLOWED = {
    "a hook uses up a precondition": {"pre": {"ready": True}, "on_arrive": spend},
    "a hook claims the target": {"on_start": lambda agent, chest: setattr(chest, "is_empty", True)},
    "a hook teleports": {"on_arrive": lambda agent, chest: setattr(agent, "position", (9, 9))},
    "a hook walks off": {"on_arrive": lambda agent, chest: agent.walk_to((9, 9))},
    "a hook reserves": {"on_start": lambda a, chest: a.world.reservations.reserve(chest, a)},
    "the walk withdraws the offer": {"targets": near},
    "the effect withdraws the offer": {
        "targets": lambda agent: [] if agent.facts.get("gold") else agent.known("chest")
    },
    "the effect undoes the check": {"when": lambda state, chest: not state["done"]},
    "a need drifts": {"pre": {"hunger": at_most(1)}},
    "a hope": {"hopes": {"gold": 9}},
    "a kept thing": {"keeps": "loot"},
    "random targets": {"targets": lambda a: a.known("chest")[: a.world.random.randrange(2)]},
}


def vault_with(settings, **options):
    world = vault((), **options)
    needs, facts = [Need("hunger", rate=1, critical=100)], {"ready": True}
    world.add(Agent("ann", actions=[Loot(**settings)], goals=[AGAIN], needs=needs, facts=facts))
    return world


@pytest.mark.parametrize("settings", ALLOWED.values(), ids=ALLOWED)
def test_what_the_laws_allow_raises_no_alarm_and_watching_changes_nothing(settings):
    check_world(partial(vault_with, settings), changes=[push], seconds=20, examples=8)
    plain, watched = io.StringIO(), io.StringIO()
    vault_with(settings, trace=Trace(plain)).update(30)
    with LawChecker(vault_with(settings, trace=Trace(watched))) as checker:
        checker.update(30)
    assert watched.getvalue() == plain.getvalue()
    assert '"finish"' in plain.getvalue()


def test_an_agent_that_starts_paused_is_not_idle():
    world = vault()
    world["ann"].pause()
    with LawChecker(world) as checker:
        checker.update(30)
        world["ann"].resume()
        checker.update(6)
    assert world["ann"].facts["gold"] == 1


def test_timers_set_before_the_watch_may_pause_and_resume():
    world = vault()
    ann = world["ann"]
    ann.pause()
    for seconds, method in [(1, ann.resume), (2, ann.pause), (30, ann.resume)]:
        world.after(seconds, method)
    with LawChecker(world) as checker:
        checker.update(35)
    assert ann.facts["gold"] == 1


def test_shared_tasks_are_left_as_they_were():
    task = Loot(pre={"gold": at_least(0)}, on_start=spend)
    before, world = dict(vars(task)), vault()
    world["ann"].actions.add(task)
    with LawChecker(world) as checker:
        checker.update(6)
    assert vars(task) == before
