import pytest

from goap import (
    Agent,
    AStarPlanner,
    CallbackError,
    Entity,
    ExhaustivePlanner,
    Goal,
    ModelError,
    Need,
    NeedsPlanner,
    Task,
    World,
    add,
    at_least,
    at_most,
)
from goap.agents import Route
from goap.agents.movement.navigation import StraightNavigator
from tests.agents.watching import Counting, events, finished, new_world, reasons


def sets(fact, **settings):
    return Task(**{"name": f"do_{fact}", "effects": {fact: True}, "duration": 10, **settings})


def wants(fact, priority=0, **options):
    return Goal(fact, {fact: True}, priority, **options)


def add_agent(world, actions, goals, **options):
    return world.add(Agent("ann", actions=actions, goals=goals, **options))


@pytest.mark.parametrize("planner", [AStarPlanner, ExhaustivePlanner])
def test_goals_are_met_in_order_and_one_with_no_plan_yields(planner):
    world = new_world(planner=planner())
    goals = [wants("low", 1), wants("hopeless", 9), wants("high", 5)]
    ann = add_agent(world, [sets("low"), sets("high")], goals)
    world.update(1)
    assert [(g.name, g.status, g.reason) for g in ann.snapshot().goals] == [
        ("hopeless", "no plan", "unreachable"),
        ("high", "active", None),
        ("low", "waiting", None),
    ]
    world.update(30)
    assert finished(world) == ["do_high", "do_low"]
    assert [e["goal"] for e in events(world, "no_plan")] == ["hopeless"]


def test_a_repeating_goal_is_taken_up_afresh():
    world = new_world()
    lap = Task(name="lap", effects={"laps": add(1)}, duration=1)
    goal = Goal("train", {"shod": True, "laps": at_least(2)}, repeat=True)
    add_agent(world, [sets("shod", duration=1), Task(**vars(lap), pre={"shod": True})], [goal])
    world.update(7.5)
    assert finished(world) == ["do_shod"] + ["lap"] * 6
    assert len(events(world, "plan")) == 4


def test_a_repeating_goal_that_starts_out_met_is_still_pursued():
    world = new_world()
    add_agent(world, [sets("x")], [wants("x", repeat=True)], facts={"x": True})
    world.update(25)
    assert finished(world) == ["do_x"] * 2


def test_taking_a_repeating_goal_up_afresh_does_not_wake_the_agent_again():
    world, times = new_world(), []

    def note_time(state):
        times.append(round(world.time))
        return True

    add_agent(world, [sets("x")], [wants("x", repeat=True, when=note_time)])
    world.update(25)
    assert times == [0, 10, 20]


@pytest.mark.parametrize(("needs_saw", "searches"), [(False, 1), (True, 2)])
def test_a_freed_tool_earns_a_second_look_only_if_holding_it_could_help(needs_saw, searches):
    world = new_world(planner=Counting(AStarPlanner()))
    saw, bo = world.add(Entity("saw", (0, 0), "saw")), world.add(Agent("bo"))
    world.reservations.reserve(saw, bo)
    take = Task(name="take", target="saw", keeps="saw")
    other_way = sets("cut", name="other_way", pre={"has_saw": needs_saw}, cost=2)
    add_agent(world, [take, sets("cut"), other_way], [wants("cut")])
    world.update(2)
    world.reservations.release(saw, bo)
    world.update(5)
    assert world.planner.calls == searches


@pytest.mark.parametrize(("is_called", "plans"), [(True, 1), (False, 2)])
def test_a_wait_that_is_over_before_it_begins_is_passed_over(is_called, plans):
    class Join(Task):
        effects = {"queuing": True}

        def on_finish(self, agent, _):
            agent.facts.update(queuing=False, called=is_called)

    world = new_world()
    wait = Task(name="wait", pre={"queuing": True}, until={"called": True, "queuing": False})
    pay, order = sets("paid", pre={"called": True}), sets("called", cost=9)
    add_agent(world, [Join(duration=15), wait, pay, order], [wants("paid")])
    world.update(26)
    assert finished(world) == ["join", "do_paid"][: 1 + is_called]
    assert len(events(world, "plan")) == plans


def test_repeating_never_takes_away_goods():
    world = new_world()
    chop = Task(name="chop", effects={"wood": add(1)}, duration=1)
    goal = Goal("stock", {"wood": at_least(2)}, repeat=True)
    ann = add_agent(world, [chop], [goal], inventory={"wood": 0})
    world.update(10)
    assert (ann.inventory.count("wood"), len(finished(world))) == (2, 2)


@pytest.mark.parametrize(
    ("interruptible", "order"), [(True, ["do_calm", "do_work"]), (False, ["do_work", "do_calm"])]
)
def test_a_more_urgent_goal_interrupts_unless_refused(interruptible, order):
    world = new_world(facts={"calm": True})
    actions = [sets("work", interruptible=interruptible), sets("calm")]
    add_agent(world, actions, [wants("work", 10), wants("calm", 11)])
    world.update(2)
    world.facts["calm"] = False
    world.update(30)
    assert finished(world) == order


def test_a_margin_stops_flitting_between_sliding_priorities():
    world = new_world(facts={"pull": 9})
    goals = [wants("a", 10), wants("b", lambda state: state["pull"])]
    ann = add_agent(world, [sets("a", duration=99), sets("b", duration=99)], goals)
    for pull in [9, 11] * 5:
        world.facts["pull"] = pull
        world.update(1)
    assert reasons(world) == ["start"]
    world.facts["pull"] = 12
    world.update(1)
    assert (ann.goal.name, reasons(world)[-1]) == ("b", "b is more urgent")


def test_a_later_step_that_breaks_is_noticed_at_once_and_the_running_one_goes_on():
    world = new_world(facts={"bridge": True})
    actions = [
        sets("packed"),
        sets("there", name="cross", pre={"packed": True, "bridge": True}),
        sets("there", name="swim", pre={"packed": True}, cost=5),
    ]
    ann = add_agent(world, actions, [wants("there")])
    world.update(2)
    world.facts["bridge"] = False
    world.update(0.1)
    assert [step.name for step in ann.plan.steps] == ["do_packed", "swim"]
    world.update(18)
    assert (finished(world), events(world, "abort")) == (["do_packed", "swim"], [])


def test_a_check_in_code_is_watched_too():
    world = new_world(facts={"wind": 1})
    sail = sets("there", when=lambda state: state["wind"] < 5)
    add_agent(world, [sail], [wants("there")])
    world.update(2)
    world.facts["wind"] = 9
    world.update(2)
    assert [e["cause"] for e in events(world, "abort")] == ["its when= check no longer holds"]
    world.facts["wind"] = 2
    world.update(12)
    assert finished(world) == ["do_there"]


@pytest.mark.parametrize(("trolley_cost", "last"), [(10, "wheel"), (90, "carry")])
def test_only_a_clearly_cheaper_way_is_switched_to(trolley_cost, last):
    world = new_world()
    trolley = world.add(Entity("trolley", (0, 0), "trolley"))
    other = world.add(Agent("bob"))
    other.inventory.put("trolley", trolley, reserve=True)
    actions = [
        sets("moved", name="carry", cost=100, duration=100),
        Task(name="take", target="trolley", keeps="trolley"),
        sets("moved", name="wheel", pre={"has_trolley": True}, cost=trolley_cost),
    ]
    add_agent(world, actions, [wants("moved")])
    world.update(2)
    other.inventory.take("trolley")
    world.update(200)
    assert finished(world)[-1] == last


def test_a_goal_met_by_others_ends_the_plan():
    world, met = new_world(facts={"lit": False}), []
    light = sets("lit", pre={"lit": False})
    add_agent(world, [light], [wants("lit")], on_goal_met=lambda goal: met.append(goal.name))
    world.update(1)
    world.facts["lit"] = True
    world.update(20)
    assert (finished(world), len(events(world, "abort")), met) == ([], 1, ["lit"])


def test_with_no_plan_it_sleeps_until_something_that_matters_changes():
    planner = Counting(AStarPlanner())
    world = new_world(planner=planner, facts={"key": False, "noise": 0})
    add_agent(world, [sets("in", pre={"key": True}, target="door")], [wants("in")])
    for noise in range(50):
        world.facts["noise"] = noise
        world.update(1)
    assert planner.calls == 1
    world.add(Entity("door", (0, 0), "door"))
    world.update(5)
    world.facts["key"] = True
    world.update(11)
    assert (finished(world), planner.calls) == (["do_in"], 3)


def test_a_blocked_urgent_goal_takes_over_when_its_way_opens():
    world = new_world(facts={"key": False})
    actions = [sets("in", pre={"key": True}), sets("idle", duration=99)]
    ann = add_agent(world, actions, [wants("in", 5), wants("idle")])
    world.update(5)
    world.facts["key"] = True
    world.update(1.1)
    assert ann.goal.name == "in"


def test_constant_change_is_looked_into_once_a_period():
    planner = Counting(AStarPlanner())
    world = new_world(planner=planner, facts={"price": 1})
    buy = sets("x", cost=lambda state: 100 + state["price"], reads=["price"], duration=99)
    add_agent(world, [buy], [wants("x")], rethink_period=2)
    for frame in range(600):
        world.facts["price"] = frame % 3
        world.update(1 / 60)
    assert 5 <= planner.calls <= 7


def test_actions_and_goals_can_change_while_it_runs():
    world = new_world()
    ann = add_agent(world, [], [])
    world.update(1)
    ann.goals.add(wants("x"))
    world.update(1)
    ann.actions.add(sets("x", name="slow", cost=9))
    world.update(2)
    assert ann.step.name == "slow"
    ann.actions.add(sets("x", name="quick", cost=1))
    world.update(2)
    assert ann.step.name == "quick"
    ann.actions["quick"].cost = 50
    ann.reconsider()
    world.update(1)
    assert ann.step.name == "slow"
    ann.actions.remove("slow")
    world.update(1)
    assert ann.step.name == "quick"
    ann.goals.remove("x")
    world.update(1)
    assert (ann.step, ann.goal) == (None, None)


def test_a_sub_goal_goes_ahead_of_its_goal_but_not_of_a_more_urgent_one():
    world = new_world(facts={"calm": True})
    actions = [sets("work"), sets("tool"), sets("calm")]
    ann = add_agent(world, actions, [wants("work", 1), wants("calm", 5)])
    world.update(1)
    ann.goals.push(wants("tool"))
    world.update(1)
    assert ann.goal.name == "tool"
    world.facts["calm"] = False
    world.update(40)
    assert finished(world) == ["do_calm", "do_tool", "do_work"]
    assert "tool" not in ann.goals


def test_a_goal_that_is_not_wanted_is_dropped():
    world = new_world(facts={"day": True})
    ann = add_agent(world, [sets("work")], [wants("work", when=lambda state: state["day"])])
    world.update(1)
    world.facts["day"] = False
    world.update(1)
    assert (ann.step, ann.snapshot().goals[0].status) == (None, "not wanted")


def test_a_rising_need_wakes_it():
    world = new_world()
    eat = Task(name="eat", effects={"hunger": 0}, duration=1)
    add_agent(world, [eat], [Goal("fed", {"hunger": at_most(20)})], needs=[Need("hunger", 2, 90)])
    world.update(15)
    assert 10 < events(world, "start")[0]["t"] <= 11


def test_it_eats_before_a_slow_drink():
    world = new_world()
    actions = [
        Task(name="eat", effects={"hunger": 0}, duration=1),
        Task(name="drink", effects={"thirst": 0}, duration=30),
    ]
    needs = [Need("hunger", 1, 80), Need("thirst", 0.1, 80)]
    goals = [Goal("slaked", {"thirst": at_most(10)})]
    add_agent(world, actions, goals, needs=needs, facts={"hunger": 60, "thirst": 50})
    world.update(35)
    assert finished(world) == ["eat", "drink"]


def test_the_far_target_that_a_goal_needs_is_not_lost_among_near_ones():
    world = new_world()
    for index in range(12):
        world.add(Entity(f"shelf{index}", (index, 0), "shelf"))
    fill = Task(name="fill", target="shelf", effects=lambda shelf: {shelf.name: True})
    ann = add_agent(world, [fill], [wants("shelf11")])
    world.update(15)
    assert ann.facts["shelf11"]


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        ({"actions": [sets("x", cost=lambda state: 1 / 0)]}, "the cost of action 'do_x'"),
        ({"actions": [sets("x", when=lambda state: 1 / 0)]}, "when= check of action 'do_x'"),
        ({"goals": [wants("x", lambda state: 1 / 0)]}, "the priority of goal 'x'"),
        ({"sensors": [lambda agent: 1 / 0]}, "sensor '<lambda>'"),
    ],
)
def test_an_error_in_users_code_is_named_and_the_others_go_on(options, culprit):
    world = new_world()
    ann = world.add(Agent("ann", **{"actions": [sets("x")], "goals": [wants("x")], **options}))
    bob = world.add(Agent("bob", actions=[sets("x")], goals=[wants("x")]))
    with pytest.raises(CallbackError, match=f"agent 'ann'.*{culprit}.*ZeroDivisionError"):
        world.update(1)
    world.remove(ann)
    world.update(10)
    assert bob.facts["x"]


def test_mistakes_in_setting_up_are_explained():
    with pytest.raises(ModelError, match="no setting 'efects'; did you mean 'effects'"):
        Task(efects={})
    with pytest.raises(ModelError, match="no setting 'preconditions'; call it 'pre'"):
        type("Chop", (Task,), {"preconditions": {}})
    with pytest.raises(ModelError, match="two actions named 'do_x'"):
        Agent("ann", actions=[sets("x"), sets("x")])
    with pytest.raises(ModelError, match="no goal 'wrk'; did you mean 'work'"):
        Agent("ann", goals=[wants("work")]).goals.remove("wrk")
    world = new_world()
    world.add(Entity("well"))
    with pytest.raises(ModelError, match="already something named 'well'"):
        world.add(Entity("well"))


def test_steps_queued_for_lesser_goals_do_not_make_a_plan_look_dear():
    world = new_world(planner=NeedsPlanner(), facts={"price": 0})
    first = sets("first", cost=lambda state: 5 + state["price"], reads=["price"])
    ann = add_agent(world, [first, sets("second", cost=50)], [wants("first", 2), wants("second")])
    for second in range(8):
        world.facts["price"] = second % 2
        world.update(1)
    assert [step.name for step in ann.plan.steps] == ["do_first", "do_second"]
    assert reasons(world) == ["start"]


def test_a_hope_that_comes_to_nothing_does_not_let_lesser_goals_go_first():
    world = new_world(planner=NeedsPlanner())
    search = Task(name="search", hopes={"found": True}, duration=1)
    add_agent(world, [search, sets("idle")], [wants("found", 5), wants("idle")])
    world.update(3.5)
    assert [event["action"] for event in events(world, "start")] == ["search"] * 4


def test_an_agent_sent_a_shorter_way_does_not_stand_until_its_first_walk_would_have_ended():
    class WindingAtFirst(StraightNavigator):
        via = ((5, 40),)

        def depart(self, agent, goal, reach):
            return Route((agent.position, *self.via, goal), agent.speed, reach)

    world = World(navigator=WindingAtFirst())
    world.add(Entity("well", (10, 0), "well"))
    drink = Task(name="drink", target="well", effects={"watered": True}, duration=1)
    agent = world.add(Agent("ada", actions=[drink], goals=[Goal("g", {"watered": True})], speed=1))
    world.update(1)
    world.navigator.via = ()
    agent.walk_to((10, 0))
    world.update(12)
    assert agent.facts["watered"]
