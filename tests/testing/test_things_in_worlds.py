"""`check_world` on games with doors, entities' facts, parameters and smart objects."""

import pytest

from goap import (
    Agent,
    Entity,
    Goal,
    GridNavigator,
    Task,
    World,
    add,
    at_least,
    same_as,
    subtract,
)
from goap.agents.deciding.controller import Controller
from goap.agents.deciding.step_conditions import StepConditions
from goap.grid import Grid
from goap.testing import LawChecker, check_world


def vault():
    navigator = GridNavigator(Grid.from_text("...#...\n...#..."))
    navigator.door([(3, 0)], open_when={"gate.open": True})
    world = World(navigator=navigator)
    world.add(Entity("key", (0.5, 1.5), "key"))
    world.add(Entity("gate", (3.5, 0.5), "gate", facts={"open": False}))
    world.add(Entity("chest", (6.5, 0.5), "chest", facts={"gold": 1}))
    unlock = {"pre": {"has_key": True}, "effects": {"{target}.open": True}}
    loot = {"{target}.gold": subtract(1), "rich": True}
    tasks = [
        Task(name="take", target="key", keeps="key"),
        Task(name="unlock", target="gate", **unlock),
        Task(
            name="loot",
            target="chest",
            pre={"{target}.gold": at_least(1)},
            effects=loot,
            duration=14,
        ),
    ]
    for name in ("ann", "bob"):
        world.add(
            Agent(name, (1.5, 0.5), actions=tasks, goals=Goal("rich", {"rich": True}), speed=2)
        )
    return world


def yard(goal=None):
    world = World()
    for name, x in (("log", 2), ("plank", 3)):
        world.add(Entity(name, (x, 0), "item", facts={"kind": "wood", "loose": True}))
    world.add(Entity("pile", (4, 0), "pile", facts={"takes": "wood", "count": 0}))
    pick_up = Task(
        name="pick_up",
        target="item",
        pre={"{target}.loose": True, "carrying": None},
        effects={"{target}.loose": False, "carrying": "{target}"},
    )
    store = Task(
        name="store",
        target="pile",
        params={"item": "item"},
        reserves=True,
        duration=1,
        pre={"carrying": "{item}", "{target}.takes": same_as("{item}.kind")},
        effects={"carrying": None, "{target}.count": add(1)},
        when=lambda state, pile, item: not item.removed,
        reads=(),
    )
    goal = goal or Goal("stocked", {"pile.count": at_least(2)})
    world.add(Agent("ann", actions=[pick_up, store], goals=goal, facts={"carrying": None}))
    return world


def tidy_yard():
    return yard(Goal("tidy", {"{item}.loose": False}, for_all={"item": "item"}))


class Sit(Task):
    reserves, duration, effects = True, 2, {"rested": True}


def park():
    world = World()
    world.add(Entity("bench", (2, 0), "bench", offers=[Sit]))
    for name in ("ann", "bob"):
        world.add(Agent(name, goals=Goal("rest", {"rested": True}, repeat=True)))
    return world


@pytest.mark.parametrize("build", [vault, yard, tidy_yard, park])
def test_a_correct_game_breaks_no_law(build):
    check_world(build, examples=10)


def test_one_who_is_locked_out_is_not_idle():
    world = vault()
    world.remove(world["key"])
    with LawChecker(world) as checker:
        checker.update(30)
    assert world["ann"].plan is None


def test_a_broken_precondition_on_an_entity_is_found(monkeypatch):
    monkeypatch.setattr(StepConditions, "fault", lambda *_, **__: None)
    monkeypatch.setattr(
        Controller, "_current", lambda self, _, real=Controller._current: real(self, set())
    )
    with LawChecker(world := vault()) as checker:
        checker.update(10)
        world["chest"].facts["gold"] = 0
        with pytest.raises(AssertionError, match=r"took effect against chest\.gold"):
            checker.update(20)


def test_idleness_among_things_is_found(monkeypatch):
    monkeypatch.setattr(Controller, "_start_step", lambda *_: None)
    with LawChecker(yard()) as checker, pytest.raises(AssertionError, match="stays idle"):
        checker.update(20)


def test_an_agent_may_have_a_pause_of_its_own():
    def build():
        world = World()
        world.add(Agent("ann", pause=3))
        return world

    check_world(build, lambda world: all(a.pause == 3 for a in world.agents), examples=10)
