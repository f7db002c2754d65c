"""The laws of a running step, each on a small game."""

import itertools
import math
import random
from collections import Counter

import pytest

from goap import ActionFailed, Agent, Entity, Goal, GridNavigator, Need, Task, add, at_most
from goap.grid import Grid
from tests.agents.watching import events, finished, new_world

DONE = Goal("done", {"done": True})
AGAIN = Goal("again", {"done": True}, repeat=True)


def job(name="job", **settings):
    return Task(**{"name": name, "effects": {"done": True}, **settings})


def game(*tasks, at=(10, 0), goals=(DONE,), world=None, attributes=None, **options):
    world = world or new_world()
    thing = world.add(Entity("thing", at, "thing", **(attributes or {})))
    return world, thing, world.add(Agent("ann", actions=tasks, goals=goals, **options))


def causes(world):
    return [event["cause"] for event in events(world, "abort")]


def unspoilt(agent):
    return [thing for thing in agent.world.tagged("thing") if not thing.spoilt]


SPOILABLE = {
    "offer": {"targets": unspoilt},
    "pre": {"pre": lambda thing: {"key": True} if thing.spoilt else {}},
    "when": {"when": lambda state, thing: not thing.spoilt},
}


class TestWhatIsNoLongerTrue:
    @pytest.mark.parametrize("how", SPOILABLE)
    @pytest.mark.parametrize("touched", [True, False])
    @pytest.mark.parametrize("when", [0.5, 5, 12], ids=["step before", "walking", "working"])
    @pytest.mark.parametrize("interruptible", [True, False])
    def test_it_never_takes_effect(self, how, touched, when, interruptible):
        ready = job("get_ready", effects={"ready": True}, duration=1)
        use = job(target="thing", duration=3, interruptible=interruptible, **SPOILABLE[how])
        use.effects = {"used": True}
        goal = Goal("both", {"ready": True, "used": True})
        world, thing, ann = game(ready, use, goals=[goal], attributes={"spoilt": False})
        world.update(when)
        thing.spoilt = True
        if touched:
            thing.touch()
        world.update(30)
        assert not ann.facts["used"]
        thing.spoilt = False  # an idle agent needs no touch
        world.update(30)
        assert ann.facts["used"]

    @pytest.mark.parametrize("how", SPOILABLE)
    @pytest.mark.parametrize("hook", ["on_start", "on_arrive", "on_update"])
    def test_the_steps_own_doing_does_not_count(self, how, hook):
        def spoil(agent, thing, *_):
            thing.spoilt = True
            thing.touch()

        use = job(target="thing", duration=3, **SPOILABLE[how], **{hook: spoil})
        world, _, ann = game(use, attributes={"spoilt": False})
        world.update(14)
        assert (ann.facts["done"], events(world, "no_plan"), causes(world)) == (True, [], [])

    def test_walking_to_a_target_does_not_withdraw_it(self):
        def elsewhere(agent):
            return [t for t in agent.world.tagged("thing") if agent.distance_to(t.position) > 3]

        world, _, ann = game(job(target="thing", targets=elsewhere))
        world.update(11)
        assert ann.facts["done"]

    def test_targets_may_be_drawn_at_random(self):
        dice, numbers = random.Random(1), itertools.count()

        def anywhere(agent):
            return [Entity(f"spot {next(numbers)}", (dice.random(), 0), "spot")]

        world, _, _ = game(job(target="spot", targets=anywhere, duration=1), goals=[AGAIN])
        world.update(20)
        assert len(finished(world)) > 10 and not causes(world)

    def test_effects_are_computed_at_the_end(self):
        loot = job(target="thing", effects=lambda chest: {"done": True, "gold": add(chest.gold)})
        world, chest, ann = game(loot, attributes={"gold": 100})
        world.update(5)
        chest.gold = 3
        world.update(10)
        assert ann.facts["gold"] == 3

    def test_a_need_counts_against_a_step_only_when_something_else_moves_it(self):
        work = job(pre={"hunger": at_most(5)}, duration=10)
        world, _, ann = game(work, needs=[Need("hunger", rate=1, critical=99)])
        world.update(8)
        assert ann.step is not None
        ann.facts["hunger"] += 20
        world.update(5)
        assert not ann.facts["done"]

    def test_an_abort_says_which_way_the_fact_changed(self):
        world, _, ann = game(job(pre={"locked": False}, duration=5))
        world.update(1)
        ann.facts["locked"] = True
        world.update(1)
        assert causes(world) == ["locked changed from False to True"]

    def test_after_no_plan_the_old_one_stops_and_lets_go(self):
        first = job("first", target="thing", reserves=True, effects={"half": True}, duration=5)
        second = job("second", target="thing", pre={"half": True}, targets=unspoilt)
        world, thing, ann = game(first, second, attributes={"spoilt": False})
        world.update(2)
        thing.spoilt = True
        world.add(Entity("another", (50, 0), "thing", spoilt=True))  # earns a second look
        world.update(1.5)
        assert events(world, "no_plan")
        assert (ann.plan, world.reservations.holders(thing)) == (None, ())


class TestReach:
    @pytest.mark.parametrize("interruptible", [True, False])
    def test_knocked_from_its_bench_it_stops_and_starts_again(self, interruptible):
        updates = []
        work = job(target="thing", duration=4, interruptible=interruptible)
        work.on_update = lambda agent, *_: updates.append(agent.position)
        world, _, ann = game(work)
        world.update(12)
        ann.position = (10, 5)
        world.update(8)
        assert (ann.facts["done"], causes(world)) == (False, ["it was moved out of reach"])
        world.update(2)
        assert ann.facts["done"] and set(updates) == {(10, 0)}

    def test_a_nudge_is_no_matter(self):
        world, _, ann = game(job(target="thing", duration=4))
        world.update(12)
        ann.position = (10, 0.05)
        world.update(2.1)
        assert ann.facts["done"] and not causes(world)

    @pytest.mark.parametrize("who", ["target", "agent"])
    @pytest.mark.parametrize("when", [5, 12])
    def test_the_effect_waits_until_they_are_together(self, who, when):
        gaps = []
        work = job(target="thing", duration=4)
        work.on_finish = lambda agent, thing: gaps.append(math.dist(agent.position, thing.position))
        world, thing, ann = game(work)
        world.update(when)
        if who == "target":
            thing.position = (10, 9)
        else:
            ann.walk_to((10, 9))
        world.update(40)
        assert gaps == [0]

    def test_a_slow_walker_can_be_worked_on(self):
        world = new_world()
        world.add(Agent("cow", (3, 0), "cow", speed=0.5)).walk_to((100, 0))
        ann = world.add(Agent("ann", actions=[job(target="cow", duration=2)], goals=[DONE]))
        world.update(20)
        assert ann.facts["done"]

    @pytest.mark.parametrize(
        ("reach_by", "walls", "ends_at"),
        [
            ("walk", "@", None),
            ("line", "@", (3.5, 0.5)),
            ("sight", "@", None),
            ("sight", ".", (3.5, 0.5)),
        ],
    )
    def test_across_water(self, reach_by, walls, ends_at):
        ground, view = Grid.from_text(".....@.."), Grid.from_text(f".....{walls}..")
        world = new_world(navigator=GridNavigator(ground, sight=view))
        shoot = job("shoot", target="thing", reach=4, reach_by=reach_by, effects={"hit": True})
        report = job(
            "report",
            target="camp",
            pre={"hit": True},
            on_start=lambda a, _: a.record("x", at=a.position),
        )
        world.add(Entity("camp", (1.5, 0.5), "camp"))
        _, _, ann = game(shoot, report, at=(7.5, 0.5), world=world, position=(0.5, 0.5))
        world.update(10)
        assert [e["at"] for e in events(world, "x")] == (
            [pytest.approx(ends_at)] if ends_at else []
        )
        assert ann.facts["done"] == bool(ends_at)

    def test_by_sight_it_steps_round_the_wall(self):
        navigator = GridNavigator(Grid.from_text("...@...\n...@...\n.......\n......."))
        shoot = job(target="thing", reach=20, reach_by="sight")
        world, thing, ann = game(
            shoot, at=(6.5, 0.5), position=(0.5, 0.5), world=new_world(navigator=navigator)
        )
        world.update(10)
        assert ann.facts["done"] and navigator.sees(ann.position, thing.position)
        assert ann.position[0] < 3


class TestChasing:
    @pytest.mark.parametrize("hares", [1, 3])
    def test_a_lesser_goal_gets_done_though_the_hares_are_never_caught(self, hares):
        world = new_world()
        for number in range(hares):
            world.add(Agent(f"hare {number}", (4, number), "prey")).walk_to((1e5, number))
        tasks = [job("catch", target="prey"), job("nap", effects={"rested": True}, duration=30)]
        goals = [Goal("fed", {"done": True}, 2), Goal("rested", {"rested": True}, 1)]
        fox = world.add(Agent("fox", actions=tasks, goals=goals))
        world.update(300)
        assert fox.facts["rested"]

    def test_with_nothing_else_to_do_it_follows(self):
        world = new_world()
        world.add(Agent("leader", (4, 0), "leader")).walk_to((1000, 0))
        dog = world.add(Agent("dog", actions=[job(target="leader")], goals=[DONE]))
        world.update(60)
        assert dog.position[0] == pytest.approx(60, abs=0.5)
        assert not causes(world) and not events(world, "no_plan")

    def test_patience_ends_a_chase_or_a_long_step(self):
        world, _, _ = game(job(duration=9, patience=2))
        world.add(Agent("hare", (4, 0), "prey")).walk_to((1000, 0))
        world.add(Agent("fox", actions=[job(target="prey", patience=1)], goals=[DONE]))
        world.update(6)
        assert causes(world) == ["it took too long", "it took too long to get there"]


class TestTurns:
    @pytest.mark.parametrize("agents", [3, 7])
    @pytest.mark.parametrize("capacity", [1, 2])
    @pytest.mark.parametrize("budget", [None, 3])
    @pytest.mark.parametrize("style", ["reserves", "keeps", "errand first", "busy meanwhile"])
    def test_like_agents_get_like_shares(self, agents, capacity, budget, style):
        world = new_world(nodes_per_tick=budget)
        world.add(Entity("anvil", (0, 0), "anvil", capacity=capacity))
        world.add(Entity("mine", (2, 0), "mine"))
        forge = job("forge", target="anvil", reserves=True, duration=1)
        tasks, goals = [forge], [Goal("again", {"done": True}, 1, repeat=True)]
        if style == "keeps":
            use = job(
                "forge", pre={"has_it": True}, effects={"done": True, "has_it": False}, duration=1
            )
            tasks = [job("take", target="anvil", keeps="it", effects={}), use]
        elif style == "errand first":
            forge.pre, forge.effects = {"ore": True}, {"done": True, "ore": False}
            tasks.append(job("dig", target="mine", effects={"ore": True}))
        elif style == "busy meanwhile":
            tasks.append(job("hum", effects={"hummed": True}, duration=2, interruptible=False))
            goals.append(Goal("hum", {"hummed": True}, repeat=True))
        for number in range(agents):
            world.add(Agent(str(number), actions=tasks, goals=goals))
        world.update(200)
        turns = Counter(e["agent"] for e in events(world, "finish") if e["action"] == "forge")
        assert len(turns) == agents and min(turns.values()) >= 0.8 * max(turns.values()) >= 4

    @pytest.mark.parametrize("leave", ["pause", "remove", "give up", "never come"])
    def test_a_waiter_who_leaves_holds_nobody_up(self, leave):
        world = new_world()
        world.add(Entity("anvil", (0, 0), "anvil"))
        forge = job(target="anvil", reserves=True, duration=2)
        _, bob, cy = (world.add(Agent(name, actions=[forge], goals=[DONE])) for name in "abc")
        world.update(1)
        if leave == "pause":
            bob.pause()
        elif leave == "remove":
            world.remove(bob)
        elif leave == "give up":
            bob.goals.remove(DONE)
        else:
            bob.actions.add(job("doze", effects={"dozed": True}, duration=999, interruptible=False))
            bob.goals.add(Goal("doze", {"dozed": True}, -1))
        world.update(34 if leave == "never come" else 3.2)
        assert cy.facts["done"]


class TestTargets:
    def wells(self, **toll):
        world = new_world()
        for number in range(6):
            world.add(Entity(f"near {number}", (-1 - number, 0), "well", toll=toll.get("near", 0)))
        world.add(Entity("far", (9, 0), "well", toll=0))
        return world

    def targets_chosen(self, world, *tasks):
        ann = world.add(Agent("ann", actions=tasks, goals=[DONE]))
        world.update(0.1)
        return [step.target.name for step in ann.plan.steps if step.target]

    def test_a_cheap_far_one_beats_another_task(self):
        drink = job(target="well", cost=lambda state, well: well.toll, reads=())
        assert self.targets_chosen(self.wells(near=100), drink, job("buy", cost=50)) == ["far"]

    def test_one_on_the_way_is_found(self):
        world = self.wells()
        world.add(Entity("field", (20, 0), "field"))
        fill = job("fill", target="well", effects={"water": True})
        assert self.targets_chosen(world, fill, job(target="field", pre={"water": True})) == [
            "far",
            "field",
        ]

    def test_one_that_is_cheap_only_later_in_the_plan_is_found(self):
        def toll(state, well):
            return 0 if well.name == "far" and state["pass"] else 100

        drink = job(target="well", pre={"pass": True}, cost=toll, reads=["pass"])
        assert self.targets_chosen(self.wells(), drink, job("ask", effects={"pass": True})) == [
            "far"
        ]

    def test_a_failure_bans_that_task_at_that_target_only(self):
        def jam(agent, thing):
            if thing is first:
                raise ActionFailed("jammed")

        world, first, ann = game(
            job("pick", target="thing", on_arrive=jam, retry_after=99), at=(1, 0)
        )
        world.add(Entity("second", (3, 0), "thing"))
        world.update(4)
        assert [e["target"] for e in events(world, "finish")] == ["second"]
        world.remove(world["second"])
        world.remove(first)
        world.add(Entity("thing", (3, 0), "thing"))  # a new thing, of the banned one's name
        ann.facts["done"] = False
        world.update(2)
        assert ann.facts["done"]

    def test_a_ban_for_want_of_a_way_ends_when_one_opens(self):
        grid = Grid.from_text(".@.")
        cross = job(destination=lambda *_: (2.5, 0.5), retry_after=99)
        world, _, ann = game(
            cross, position=(0.5, 0.5), world=new_world(navigator=GridNavigator(grid))
        )
        world.update(1)
        grid.unblock(1, 0)
        world.ground_changed()
        world.update(3)
        assert ann.facts["done"]
