import math

import pytest

from goap import (
    Action,
    ActionFailed,
    Agent,
    CallbackError,
    Entity,
    Goal,
    GridNavigator,
    ModelError,
    Need,
    Task,
    action,
    add,
    at_least,
    at_most,
    computed,
    subtract,
)
from goap.grid import Grid
from tests.agents.watching import events, finished, new_world

DONE = Goal("done", {"done": True})


def worker(world, *actions, name="ann", goals=(DONE,), **options):
    return world.add(Agent(name, actions=actions, goals=goals, **options))


def job(**settings):
    return Task(**{"name": "job", "effects": {"done": True}, **settings})


def test_a_step_walks_takes_its_time_and_then_has_its_effects():
    world, calls = new_world(), []

    class DigHole(Task):
        target = "spot"
        effects = {"done": True}
        duration = 1
        update_period = 0.4

        def on_start(self, agent, target):
            calls.append(("start", round(world.time)))

        def on_arrive(self, agent, target):
            calls.append(("arrive", round(world.time)))

        def on_update(self, agent, target, dt):
            calls.append(("update", dt, agent.facts["done"]))

        def on_finish(self, agent, target):
            calls.append(("finish", round(world.time), agent.facts["done"]))

    world.add(Entity("spot", (6, 8), "spot"))
    ann = worker(world, DigHole(), speed=2)
    world.update(2.5 + 1 / 60)
    assert ann.position == pytest.approx((3, 4))
    assert ann.facing == pytest.approx(math.degrees(math.atan2(8, 6)))
    world.update(10)
    assert calls == [
        ("start", 0),
        ("arrive", 5),
        *[("update", 0.4, False)] * 2,
        ("finish", 6, True),
    ]
    assert finished(world) == ["dig_hole"]
    assert (ann.position, ann.facts["at"]) == ((6, 8), "spot")


def test_functions_plain_actions_and_classes_all_serve_as_actions():
    world, seen = new_world(), []

    @action(pre={"b": True}, effects={"done": True})
    def last(agent, target):
        seen.append(agent.name)

    class Middle(Task):
        pre = {"a": True}
        effects = {"b": True}
        cost = lambda state, target: 2 if state["a"] else 9  # noqa: E731

    worker(world, Action("first", effects={"a": True}), Middle, last)
    world.update(1)
    assert (finished(world), seen) == (["first", "middle", "last"], ["ann"])
    assert events(world, "plan")[0]["cost"] == 4


def test_effects_reach_the_world_and_the_agent():
    world = new_world(facts={"stock": 2})
    take = Task(
        name="take", pre={"stock": at_least(1)}, effects={"stock": subtract(1), "held": add(1)}
    )
    ann = worker(world, take, goals=[Goal("two", {"held": 2})], inventory={"held": 0})
    world.update(1)
    assert dict(world.facts) == {"stock": 0}
    assert dict(ann.inventory) == dict(ann.facts) == {"held": 2}


def test_a_fact_has_one_owner():
    world = new_world(facts={"shared": 1})
    ann = world.add(Agent("ann", facts={"own": 1}))
    for attempt in (
        lambda: world.add(Agent("bob", facts={"shared": 2})),
        lambda: ann.facts.update(shared=2),
        lambda: world.facts.update(own=2),
    ):
        with pytest.raises(ModelError, match="both the world and agent"):
            attempt()
    assert world.agents == (ann,)
    world.remove(ann)
    world.facts["own"] = 2
    assert world.facts["own"] == 2


def test_of_two_who_finish_together_only_one_gets_the_last_item():
    world = new_world(facts={"stock": 1})
    take = job(pre={"stock": at_least(1)}, effects={"stock": subtract(1), "done": True}, duration=1)
    agents = [worker(world, take, name=name) for name in ("ann", "bob")]
    world.update(5)
    assert world.facts["stock"] == 0
    assert [agent.facts["done"] for agent in agents] == [True, False]


def test_a_step_that_fails_at_its_end_has_no_effects():
    world = new_world(facts={"stock": 1})

    def drop(agent, target):
        raise ActionFailed("dropped it")

    ann = worker(world, job(effects={"done": True, "stock": 0}, on_finish=drop))
    world.update(1)
    assert (dict(ann.facts), world.facts["stock"]) == ({}, 1)
    assert [e["cause"] for e in events(world, "abort")] == ["dropped it"]


def test_a_failed_target_is_left_alone_for_a_while():
    world = new_world()
    world.add(Entity("stuck", (1, 0), "door"))
    world.add(Entity("far", (3, 0), "door"))

    def try_handle(agent, door):
        if door.name == "stuck":
            raise ActionFailed("locked")

    ann = worker(world, job(target="door", on_arrive=try_handle, retry_after=10))
    world.update(5)
    assert [e["target"] for e in events(world, "start")] == ["stuck", "far"]
    world.update(10)
    ann.position, ann.facts["done"] = (0, 0), False
    world.update(0.5)
    assert events(world, "start")[-1]["target"] == "stuck"


def test_a_step_may_undo_its_own_precondition():
    world = new_world(facts={"busy": False})
    occupy = job(
        pre={"busy": False}, duration=2, on_arrive=lambda *_: world.facts.update(busy=True)
    )
    worker(world, occupy)
    world.update(3)
    assert finished(world) == ["job"]


def test_a_vanished_target_aborts_the_step():
    world, causes = new_world(), []
    near = world.add(Entity("near", (5, 0), "bush"))
    world.add(Entity("far", (-9, 0), "bush"))
    worker(world, job(target="bush", on_abort=lambda agent, target, cause: causes.append(cause)))
    world.update(1)
    world.remove(near)
    world.update(20)
    assert causes == ["near is gone"]
    assert [e["target"] for e in events(world, "finish")] == ["far"]


@pytest.mark.parametrize("reach", [0, 1.5])
def test_a_walking_agent_is_chased(reach):
    world = new_world()
    world.add(Entity("exit", (10, 500), "exit"))
    thief = worker(world, job(target="exit"), name="thief", position=(10, 0), tags="thief")
    guard = worker(world, job(target="thief", reach=reach), speed=2)
    while not guard.facts["done"] and world.time < 30:
        world.update(1 / 60)
    assert guard.facts["done"]
    assert reach - 0.5 <= math.dist(guard.position, thief.position) <= reach + 0.6


def test_a_target_that_is_put_elsewhere_is_followed():
    world = new_world()
    ball = world.add(Entity("ball", (100, 0), "ball"))
    ann = worker(world, job(target="ball"))
    world.update(1)
    ball.position = (0, 3)
    world.update(5)
    assert (ann.facts["done"], ann.position) == (True, (0, 3))


def test_a_step_can_wait_for_another_agent():
    world = new_world(facts={"open": False})
    wait = Task(name="wait", until={"open": True}, patience=10)
    ann = worker(world, wait, job(pre={"open": True}))
    world.update(5)
    assert (ann.snapshot().phase, world.facts["open"]) == ("waiting", False)
    world.facts["open"] = True
    world.update(1)
    assert finished(world) == ["wait", "job"]


def test_patience_runs_out():
    world = new_world()
    worker(world, Task(name="wait", until={"done": True}, patience=lambda agent, target: 3))
    world.update(4)
    assert [(round(e["t"]), e["cause"]) for e in events(world, "abort")] == [
        (3, "it waited too long")
    ]


def test_a_step_can_be_finished_or_interrupted_from_outside():
    world = new_world()
    ann = worker(world, job(duration=100, interruptible=False))
    world.update(1)
    ann.interrupt("a noise")
    world.update(1)
    ann.finish_step()
    world.update(1)
    assert [e["cause"] for e in events(world, "abort")] == ["a noise"]
    assert ann.facts["done"]


def test_the_real_time_may_differ_from_the_planned():
    world = new_world()
    worker(world, job(duration=1, time_taken=lambda agent, target: 7))
    world.update(10)
    assert round(events(world, "finish")[0]["t"]) == 7


def test_needs_mean_the_same_to_the_agent_as_to_the_planner():
    world, levels = new_world(), []
    world.add(Entity("bush", (4, 0), "bush"))
    eat = Task(
        name="eat",
        target="bush",
        duration=2,
        effects={"hunger": subtract(30), "was": computed(lambda state: state["hunger"])},
        on_finish=lambda agent, _: levels.append((agent.facts["hunger"], agent.facts["was"])),
    )
    fed = Goal("fed", {"hunger": at_most(40)})
    worker(world, eat, goals=[fed], needs=[Need("hunger", 1, 90)], facts={"hunger": 50})
    world.update(7)
    assert levels == [pytest.approx((26, 50), abs=0.05)]


def test_an_agent_may_remove_itself_as_it_finishes():
    world = new_world()
    worker(world, job(on_finish=lambda agent, _: world.remove(agent)))
    world.update(1)
    assert (finished(world), events(world, "abort"), world.agents) == (["job"], [], ())


class TestReservations:
    def setup_method(self):
        self.world = new_world()
        self.till = self.world.add(Entity("till", (2, 0), "till"))

    def holders(self):
        return [agent.name for agent in self.world.reservations.holders(self.till)]

    def test_the_second_waits_until_the_first_finishes(self):
        for name in ("ann", "bob"):
            worker(self.world, job(target="till", reserves=True, duration=3), name=name)
        self.world.update(4)
        assert self.holders() == ["ann"]
        self.world.update(4)
        assert self.holders() == ["bob"]
        self.world.update(4)
        assert (self.holders(), len(finished(self.world))) == ([], 2)

    def test_capacity_admits_several(self):
        self.till.capacity = 2
        for name in ("ann", "bob", "cy"):
            worker(self.world, job(target="till", reserves=True), name=name)
        self.world.update(1)
        assert self.holders() == ["ann", "bob"]

    @pytest.mark.parametrize("ending", ["abort", "removal"])
    def test_released_on(self, ending):
        ann = worker(self.world, job(target="till", reserves=True, duration=9))
        self.world.update(1)
        assert self.holders() == ["ann"]
        ann.goals.remove("done") if ending == "abort" else self.world.remove(ann)
        self.world.update(1)
        assert self.holders() == []

    @pytest.mark.parametrize("hook", ["on_start", "on_arrive", "on_update", "on_finish"])
    def test_released_on_an_error_which_names_agent_and_action(self, hook):
        broken = job(target="till", reserves=True, duration=1, **{hook: lambda *_: 1 / 0})
        ann = worker(self.world, broken)
        with pytest.raises(CallbackError, match=r"'ann', action 'job\(till\)': ZeroDivision"):
            self.world.update(4)
        assert (self.holders(), ann.facts["done"], ann.step) == ([], False, None)
        ann.actions.add(job(target="till"))
        self.world.update(5)
        assert ann.facts["done"]

    def test_what_is_kept_stays_reserved_until_its_fact_is_cleared(self):
        take = Task(name="take", target="till", keeps="till")
        use = job(pre={"has_till": True}, effects={"done": True, "has_till": False}, duration=5)
        ann = worker(self.world, take, use)
        self.world.update(4)
        assert (self.holders(), ann.inventory["till"]) == (["ann"], self.till)
        self.world.update(4)
        assert (self.holders(), dict(ann.inventory)) == ([], {})

    @pytest.mark.parametrize("who", ["holder", "thing"])
    def test_what_is_kept_is_let_go_on_removal(self, who):
        take = Task(name="take", target="till", keeps="till")
        ann = worker(self.world, take, goals=[Goal("hold", {"has_till": True})])
        self.world.update(3)
        self.world.remove(ann if who == "holder" else self.till)
        assert (self.holders(), ann.facts["has_till"]) == ([], False)


class TestNavigators:
    def test_on_a_grid_the_target_nearer_on_foot_wins_and_walls_are_kept_to(self):
        grid = Grid.from_text(".@...\n.@...\n.@...\n.....")
        world = new_world(navigator=GridNavigator(grid))
        world.add(Entity("over the wall", (2.5, 0.5), "spot"))
        world.add(Entity("round the corner", (2.5, 3.5), "spot"))
        ann = worker(world, job(target="spot"), position=(0.5, 0.5))
        for _ in range(80):
            world.update(0.1)
            assert not grid.is_blocked(*map(int, ann.position))
        assert ann.facts["at"] == "round the corner"

    def test_a_way_that_opens_is_taken(self):
        grid = Grid.from_text(".@.")
        world = new_world(navigator=GridNavigator(grid))
        world.add(Entity("spot", (2.5, 0.5), "spot"))
        ann = worker(world, job(target="spot"), position=(0.5, 0.5))
        world.update(5)
        assert [e["reason"] for e in events(world, "no_plan")] == ["unreachable"]
        grid.unblock(1, 0)
        world.ground_changed()
        world.update(5)
        assert ann.facts["done"]

    def test_an_engine_can_do_the_moving(self):
        class Engine:
            seconds, x, goal = None, 0, None

            def distance(self, start, goal):
                return math.dist(start, goal)

            def depart(self, agent, goal, reach):
                self.goal = goal
                return self

            def position(self, elapsed):
                return (self.x, 0)

            def has_arrived(self, elapsed):
                return self.x == self.goal[0]

            def stop(self):
                self.goal = None

        engine = Engine()
        world = new_world(navigator=engine)
        world.add(Entity("spot", (3, 0), "spot"))
        ann = worker(world, job(target="spot"))
        world.update(60)
        assert (engine.goal, ann.facts["done"]) == ((3, 0), False)
        engine.x = 3
        world.update(1)
        assert (ann.position, ann.facts["done"]) == ((3, 0), True)


def test_a_subclass_may_use_the_names_of_the_agents_parts_and_extend_its_walks():
    class Golem(Agent):
        def __init__(self, *args, **options):
            super().__init__(*args, body="clay", beliefs=(), runtime=3, **options)
            self._controller = self._context = self._runtime = self.controller = "a wizard"
            self.walks = []

        def walk_to(self, point, *, reach=0):
            self.walks.append(point)
            return super().walk_to(point, reach=reach)

        def on_plan(self, goal):
            self.first = goal.name, self.step

    world = new_world()
    world.add(Entity("flag", (2, 0), "flag"))
    go = Task(name="go", target="flag", effects={"done": True})
    golem = world.add(Golem("golem", actions=[go], goals=[Goal("done", {"done": True})]))
    world.update(3)
    assert (golem.facts["done"], golem.walks, golem.first) == (True, [(2, 0)], ("done", None))


def test_a_subclass_may_take_its_position_from_elsewhere_and_ignore_reconsider():
    class Sprite(Agent):
        position = property(lambda self: (100, 0))

        def reconsider(self):
            pass

    world = new_world()
    world.add(Entity("flag", (2, 0), "flag"))
    go = Task(name="go", target="flag", effects={"done": True})
    sprite = world.add(Sprite("sprite", actions=[go], goals=[Goal("done", {"done": True})]))
    world.update(0.1)
    assert sprite.plan.cost == 99
