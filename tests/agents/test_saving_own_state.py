"""A game's own attributes, objects, streams and timers in a save."""

import math
import pickle
from array import array
from collections import Counter, deque
from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import partial
from typing import NamedTuple

import pytest

from goap import Agent, EngineNavigator, Entity, Goal, Task, World
from goap.errors import CallbackError, InputError, ModelError
from tests.agents.saved_games import damaged, through_json, trace_of


class Metal(Enum):
    TIN = 1
    GOLD = 2


class Sides(Flag):
    NORTH = auto()
    SOUTH = auto()


class Price(NamedTuple):
    coins: int
    metal: Metal


@dataclass
class Letter:
    text: str
    reply: object = None


def reloaded(world, fresh, **options):
    assert fresh.restore(through_json(world.save()), **options) == []
    return fresh


def with_a_box(**attributes):
    world = World()
    world.keep("price", Price)
    world.keep("letter", Letter)
    world.add(Entity("box", (1, 2, 3), saved=("held", "other"), **attributes))
    return world


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, 10**30, -0.1, math.inf, "inf", "é\ud800", Metal.GOLD, Sides(3), Sides(0)),
        *((1, (2.5, 3, 4)), [(), []], {(1, 2): {Metal.TIN}, "tuple": frozenset("ab")}),
        *(
            deque([1], 3),
            array("d", [0.5]),
            b"\0a",
            bytearray(2),
            Price(3, Metal.TIN),
            Letter("hi", Letter("ho")),
        ),
    ],
)
def test_a_value_survives(value):
    world = with_a_box()
    world["box"].held = value
    held = reloaded(world, with_a_box())["box"].held
    assert held == value and type(held) is type(value)


def test_what_was_one_thing_is_still_one():
    world = with_a_box()
    box, letter = world["box"], Letter("hi")
    box.held, box.other, letter.reply = letter, [letter, box, math.nan], letter
    box = reloaded(world, with_a_box())["box"]
    assert box.held is box.other[0] is box.held.reply
    assert box.other[1] is box and math.isnan(box.other[2])


def test_a_container_of_the_level_is_refilled_but_not_one_that_was_replaced():
    world = with_a_box(held=Counter(), other=["north"])
    world.update(1)
    world["box"].held["hits"] += 2
    world["box"].other = ["south"]
    tally, north = Counter(old=1), ["north"]
    box = reloaded(world, with_a_box(held=tally, other=north))["box"]
    assert box.held is tally and tally == {"hits": 2}
    assert (box.other, north) == (["south"], ["north"])


def test_an_attribute_that_was_not_yet_set_is_unset_again():
    world = with_a_box(other=Entity("coin"))  # at (0, 0), in a world of three dimensions
    data = through_json(world.save())
    world["box"].held = 1
    assert world.restore(data) == []
    assert not hasattr(world["box"], "held") and world["box"].other.name == "coin"


def test_what_cannot_be_saved_is_named():
    with pytest.raises(ModelError, match=r"entity 'box', attributes.held\[0\]: .* of complex"):
        with_a_box(held=[1j]).save()


def test_a_game_may_use_the_name_saved_for_its_own_ends():
    world, fresh = World(), World()
    for each in (world, fresh):
        each.add(Entity("hostage", saved=True))
    assert reloaded(world, fresh)["hostage"].saved is True


def test_an_enum_is_that_of_the_level_where_two_have_its_name():
    def level():
        mood = Enum("Temper", "CALM WILD")
        return World(facts={"mood": mood.CALM}), mood

    (world, mood), (fresh, fresh_mood) = level(), level()
    world.facts["mood"] = mood.WILD
    assert reloaded(world, fresh).facts["mood"] is fresh_mood.WILD


def test_streams_go_on_whenever_the_game_asks_for_them():
    world, fresh = World(5), World(6)
    loot, weather, held = world.stream("loot"), world.stream("weather"), fresh.stream("loot")
    loot.gauss(0, 1), weather.random()
    reloaded(world, fresh)
    assert held.gauss(0, 1) == loot.gauss(0, 1)
    assert fresh.stream("weather").random() == weather.random()
    assert fresh.stream("new").random() == world.stream("new").random()


def ticking(log):
    world = World()
    world.every(1, lambda: log.append(("every", world.time)))
    world.after(1, partial(log.append, "early"))
    world.after(3, partial(log.append, "late"))

    def again():
        log.append(("again", world.time))
        world.after(1, again)

    world.after(1, again)
    return world


def test_the_timers_of_the_level_keep_their_time_and_order():
    log, fresh_log = [], []
    world = ticking(log)
    world.update(1.5)
    data, fresh = through_json(world.save()), ticking(fresh_log)
    expected = [("every", 2), ("again", 2), "late", ("every", 3), ("again", 3)]
    world.update(5)
    for each, its_log in ((fresh, fresh_log), (world, log)):
        its_log.clear()
        assert each.restore(data) == []
        each.update(2)
        assert its_log == expected


def test_a_timer_that_is_new_or_only_watches_goes_on_and_a_later_one_does_not():
    world, fresh, log = World(), World(), []
    world.update(10.5)
    fresh.every(2, lambda: log.append(("new", fresh.time)))
    fresh.update(1)
    fresh.every(3, lambda: log.append(("chart", fresh.time)), saved=False)
    fresh.after(11, pytest.fail)
    reloaded(world, fresh).update(3)
    assert log == [("new", 12), ("chart", 13.5)]


def test_a_spent_lambda_does_not_stop_pickling():
    world = World()
    world.after(1, lambda: None)
    world.update(2)
    assert pickle.loads(pickle.dumps(world)).time == 2


class Actor(Agent):
    def hold(self, agent, target):
        handle = self.hold_step()
        self.world.after(2, lambda: handle.finish())


class CarefulActor(Actor):
    def on_restored(self):
        self.world.after(1, self.hold_step().finish)


def stage(cls):
    world = World()
    actor = world.add(cls("actor", goals=Goal("done", {"done": True})))
    actor.actions.add(Task(name="bow", effects={"done": True}, on_arrive=actor.hold))
    return world


@pytest.mark.parametrize(("cls", "event"), [(Actor, "abort"), (CarefulActor, "finish")])
def test_a_held_step_whose_timer_is_lost_is_aborted_unless_held_again(cls, event):
    world, fresh = stage(cls), stage(cls)
    world.update(1)
    (note,) = fresh.restore(through_json(world.save()))
    assert "Actor.hold" in note and "must be set again" in note
    assert trace_of(fresh, 300)[0]["event"] == event
    assert fresh["actor"].facts["done"]


def test_a_save_calls_no_method_that_is_not_listed():
    def level():
        world = World()
        world.add(Agent("ann"))
        world.update(1)
        return world

    world, fresh = level(), level()
    world.after(1, world["ann"].resume)
    data = damaged(through_json(world.save()), ("timers", 0, "call", "method", 1), "snapshot")
    assert "the game has no saved method 'snapshot'" in fresh.restore(data)
    assert fresh.save()["timers"] == []


def test_a_timer_may_save_but_a_hook_may_not():
    world, saves = World(), []
    world.every(1, lambda: saves.append(world.save()), saved=False)
    world.update(2.5)
    assert [data["tick"] for data in saves] == [60, 120]
    task = Task(name="sleep", effects={"slept": True}, on_finish=lambda *_: world.save())
    world.add(Agent("ann", actions=[task], goals=Goal("rest", {"slept": True})))
    with pytest.raises(ModelError, match="cannot be saved from a hook"):
        world.update(1)


class Gate(Entity):
    saved = ("width",)

    @property
    def width(self):
        return self._width

    @width.setter
    def width(self, width):
        self._width = float(width)


def walking():
    world = World()
    world.add(Gate("gate", (9, 0), "gate", width=1))
    task = Task(name="go", target="gate", effects={"there": True}, reserves=True)
    world.add(Agent("ann", actions=[task], goals=Goal("go", {"there": True})))
    world.update(1)
    return world


def test_the_world_is_put_back_if_the_games_own_code_raises():
    world, twin = walking(), walking()
    world.add(Entity("coin"))
    data = through_json(world.save())
    world.remove(world["coin"])
    for each in (world, twin):
        each.add(Entity("rock"))
        each.update(1)
    with pytest.raises(InputError, match="entity 'gate': the game refused an attribute"):
        world.restore(damaged(data, ("entities", 0, "attributes", "width"), "wide"))
    with pytest.raises(CallbackError, match="spawn, for 'coin': KeyError"):
        world.restore(data, spawn=lambda name, tags: {}[name])
    assert trace_of(world, 600) == trace_of(twin, 600)


def test_spawn_is_asked_only_for_what_the_level_lacks():
    world, asked = walking(), []
    world.add(Entity("coin", (2, 2), "loot", facts={"worth": 3}))

    def spawn(name, tags):
        asked.append((name, tags))
        return Entity(name, tags=tags)

    fresh = reloaded(world, walking(), spawn=spawn)
    assert asked == [("coin", ("loot",))]
    assert (fresh["coin"].position, fresh.facts["coin.worth"]) == ((2, 2), 3)


def test_an_engine_is_told_to_walk_again():
    def level(orders):
        move, stop = (lambda *order: orders.append(order[1:])), lambda _: orders.append("stop")
        world = World(navigator=EngineNavigator(move=move, stop=stop))
        world.add(Entity("roof", (5, 5, 9), "roof"))
        task = Task(name="climb", target="roof", effects={"up": True})
        world.add(Agent("ann", actions=[task], goals=Goal("up", {"up": True})))
        return world

    world, orders = level([]), []
    world.update(1)
    world["ann"].position = (1, 1, 2)
    ann = reloaded(world, level(orders))["ann"]
    assert (orders, ann.position) == ([((5, 5, 9), 0)], (1, 1, 2))
    ann.position = (5, 5, 9)
    ann.arrived()
    ann.world.update(1)
    assert ann.facts["up"]


def _priority_of(level, state):
    return level


def test_a_goal_given_in_play_is_made_again_with_its_kept_functions():
    world, fresh = walking(), walking()
    for each in (world, fresh):
        each.keep("priority", _priority_of)
    world["ann"].goals.add(Goal("rest", {"rested": True}, partial(_priority_of, 7), wording="nap"))
    goal = reloaded(world, fresh)["ann"].goals["rest"]
    assert (goal.priority(None), goal.given_wording.phrase) == (7, "nap")
