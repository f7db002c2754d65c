"""Changes at awkward moments: from hooks, from sensors, and between updates."""

import math
import weakref

import pytest

from goap import Agent, CallbackError, Entity, Goal, ModelError, Task, at_most
from goap.agents.movement.navigation import StraightNavigator
from tests.agents.watching import events, finished, new_world


def sets(fact, **settings):
    return Task(**{"name": f"do_{fact}", "effects": {fact: True}, "duration": 10, **settings})


def wants(fact, priority=0, **options):
    return Goal(fact, {fact: True}, priority, **options)


def add_agent(world, actions, goals, **options):
    return world.add(Agent("ann", actions=actions, goals=goals, **options))


def test_a_wait_that_is_already_over_still_takes_a_tick():
    world = new_world(facts={"green": True})

    def count(agent, target):
        assert len(finished(world)) < 100, "time has stopped"

    cross = sets("across", until={"green": True}, on_finish=count)
    add_agent(world, [cross], [wants("across", repeat=True)])
    world.update(1)
    assert len(finished(world)) == 59


def test_a_wait_that_ends_in_its_first_tick_is_noticed():
    world = new_world(facts={"green": False})

    def press_button(agent, target):
        world.after(0, lambda: world.facts.update(green=True))

    cross = sets("across", until={"green": True}, on_arrive=press_button)
    add_agent(world, [cross], [wants("across")])
    world.update(1)
    assert finished(world) == ["do_across"]


def test_a_wait_at_a_target_cannot_end_on_the_way_there():
    world = new_world(facts={"bus": False})
    world.add(Entity("stop", (9, 0), "stop"))
    add_agent(world, [sets("aboard", target="stop", until={"bus": True})], [wants("aboard")])
    world.update(1)
    world.facts["bus"] = True
    world.update(10)
    assert [e["at"] for e in events(world, "finish")] == [[9, 0]]


def test_a_sleeping_agent_lets_go_of_what_its_facts_say_it_has_not():
    world = new_world()
    axe = world.add(Entity("axe", tags="axe"))
    ann = add_agent(world, [], [])
    ann.inventory.put("axe", axe, reserve=True)
    world.update(1)
    ann.facts["has_axe"] = False
    world.update(0.1)
    assert (world.reservations.holders(axe), dict(ann.inventory)) == ((), {})


def test_a_target_that_is_removed_and_put_back_is_reserved_afresh():
    world = new_world()
    till = world.add(Entity("till", tags="till"))
    ann = add_agent(world, [sets("x", target="till", reserves=True)], [wants("x")])
    world.update(1)
    world.remove(till)
    world.add(till)
    world.update(1)
    assert world.reservations.holders(till) == (ann,)


def test_a_wait_ends_when_its_own_hook_removes_the_target():
    world = new_world()
    world.add(Entity("bell", tags="bell"))
    ring = sets("x", target="bell", until={"x": True}, on_arrive=lambda _, bell: world.remove(bell))
    add_agent(world, [ring], [wants("x")])
    world.update(1)
    assert [e["cause"] for e in events(world, "abort")] == ["bell is gone"]


@pytest.mark.parametrize("hook", ["on_start", "on_arrive", "on_update"])
def test_any_hook_can_finish_its_step(hook):
    world = new_world()
    add_agent(world, [sets("x", **{hook: lambda agent, *_: agent.finish_step()})], [wants("x")])
    world.update(1)
    assert finished(world) == ["do_x"]


def test_a_later_step_follows_the_action_that_replaced_its_own():
    world = new_world()
    ann = add_agent(world, [sets("a"), sets("b", pre={"a": True})], [wants("b")])
    world.update(1)
    ann.actions.add(sets("b", pre={"a": True}, effects={"b": True, "new": True}))
    world.update(20)
    assert (ann.facts["new"], events(world, "abort")) == (True, [])


def test_restating_the_current_goal_does_not_restart_its_step():
    world = new_world()

    def worry(agent):
        agent.goals.add(wants("x", priority=world.time))

    add_agent(world, [sets("x")], [], sensors=[worry])
    world.update(11)
    assert (finished(world), events(world, "abort")) == (["do_x"], [])


def test_a_way_that_an_abort_opens_is_seen():
    world = new_world()
    carry = sets("x", on_abort=lambda agent, *_: agent.set_fact("hands_free", True))
    actions = [carry, sets("wave", pre={"hands_free": True}), sets("rest", duration=99)]
    ann = add_agent(world, actions, [wants("x")])
    world.update(1)
    ann.goals.add(wants("wave", 9))
    ann.goals.add(wants("rest", 5))
    world.update(2)
    assert ann.goal.name == "wave"


@pytest.mark.parametrize("mover", ["ann", "well"])
def test_a_move_that_opens_a_way_wakes_it(mover):
    class River(StraightNavigator):
        def distance(self, start, goal):
            return math.dist(start, goal) if (start[0] < 5) == (goal[0] < 5) else math.inf

    world = new_world(navigator=River())
    world.add(Entity("well", (6, 0), "well"))
    add_agent(world, [sets("x", target="well")], [wants("x")])
    world.update(2)
    world[mover].position = (7, 0) if mover == "ann" else (1, 0)
    world.update(15)
    assert finished(world) == ["do_x"]


def test_it_recovers_when_a_sensor_and_then_the_abort_both_raise():
    world, glitches = new_world(), []
    task = sets("x", on_abort=lambda *_: 1 / 0)
    add_agent(world, [task], [wants("x")], sensors=[lambda _: glitches.pop()() if glitches else {}])
    world.update(1)
    glitches.append(lambda: 1 / 0)
    with pytest.raises(CallbackError):
        world.update(1)
    world.update(15)
    assert finished(world) == ["do_x"]


def test_an_agent_that_comes_back_is_no_longer_where_it_was():
    world = new_world()
    world.add(Entity("home", (1, 0), "home"))
    ann = add_agent(world, [Task(name="go", target="home")], [Goal("home", {"at": "home"})])
    world.update(2)
    world.remove(ann)
    ann.position = (4, 0)
    world.add(ann)
    world.update(4)
    assert ann.position == (1, 0)


def test_a_number_set_out_of_bounds_reads_as_it_does_to_the_planner():
    world = new_world()
    task = sets("x", pre={"load": at_most(10)})
    add_agent(world, [task], wants("x"), facts={"load": 15}, bounds={"load": (0, 10)})
    world.update(11)
    assert (finished(world), len(events(world, "plan"))) == (["do_x"], 1)


def test_an_agent_put_back_by_its_own_abort_hook_carries_on():
    world = new_world()
    ann = add_agent(world, [sets("x", on_abort=lambda agent, *_: world.add(agent))], [wants("x")])
    world.update(1)
    world.remove(ann)
    world.update(11)
    assert finished(world) == ["do_x"]


def test_cancelled_timers_do_not_pile_up():
    world = new_world()
    for _ in range(5000):
        world.after(1e6, print).cancel()
    assert sum(map(len, world._clock._due.values())) < 500


def test_an_agent_does_not_keep_the_name_of_every_fact_that_it_has_read():
    class Name(str):  # unlike a plain string, it can be watched
        pass

    world, names = new_world(), weakref.WeakSet()
    ann = world.add(Agent("ann"))
    for number in range(20):
        names.add(name := Name(f"letter {number} is lost"))
        assert not ann.introspect().state[name]
    assert list(names) == [name]


def test_slips_are_explained():
    with pytest.raises(ModelError, match="'ann' has not been added to a world"):
        Agent("ann").snapshot()
    world = new_world()
    world.add(Entity("well"))
    with pytest.raises(ModelError, match="only an Entity or an Agent can be removed, not 'well'"):
        world.remove("well")
