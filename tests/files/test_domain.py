import copy
import gc
import pickle
import warnings
import weakref

import pytest

from goap import Agent, Entity, Goal, InputError, ModelError, Need, Task, World, load_domain
from tests.agents.watching import events, finished
from tests.files.yard import YARD

NAP = "[actions.nap]\nduration = 10\neffects.rested = true\n"
EAT = "[actions.eat]\nduration = 1\neffects.fed = true\n"
RESTED = "[goals.rested]\nconditions.rested = true\n"
FED = "[goals.fed]\nconditions.fed = true\n"


class Store(Task):
    duration = 3
    cost = 7

    def on_finish(self, agent, target):
        agent.stored = agent.step.params["item"].name, self.duration, self.cost


def start(domain, **given):
    world = World()
    for entity in domain.entities:
        world.add(entity)
    agent = world.add(Agent("ann", **{"actions": domain.actions, "goals": domain.goals, **given}))
    world.update(0.5)
    return world, agent


def names(things):
    return [thing.name for thing in things]


@pytest.mark.parametrize("behaviour", [Store, Store()])
def test_a_behaviour_supplies_the_hooks_and_what_the_file_leaves_out(saved, behaviour):
    text = YARD.replace('target = "pile"', 'target = "pile"\ncost = 2')
    world, ann = start(load_domain(saved(text), behaviours=[behaviour]))
    world.update(10)
    assert ann.stored == ("log", 3, 2)
    assert world["woodpile"].facts["count"] == 1
    assert behaviour.cost == 7


def test_a_behaviour_may_declare_the_parameters_and_read_the_files_chance(saved):
    class Shoot(Task):
        target = "deer"
        params = {"bow": "bow"}

        def on_start(self, agent, target):
            agent.odds = self.chance

    text = 'goal.hit = true\n[actions.shoot]\nchance = 0.25\neffects = {hit = true, used = "{bow}"}'
    text += '\n[entities]\ndoe.tags = "deer"\nyew.tags = "bow"'
    world, ann = start(load_domain(saved(text), [Shoot]))
    assert (ann.odds, events(world, "plan")[0]["cost"]) == (0.25, 4)


def test_behaviours_that_do_not_fit_are_refused(saved):
    path = saved(YARD.replace("actions.store", "actions.stroe"))
    with pytest.raises(InputError, match=r"actions: .* behaviour 'store'; did you mean 'stroe'"):
        load_domain(path, [Store])
    with pytest.raises(ModelError, match="two behaviours are named 'store'"):
        load_domain(path, [Store, Store])


def test_the_other_settings_reach_the_task_and_the_goal(saved):
    settings = """
    target = "bed"
    reserves = true
    keeps = "bed"
    patience = 9
    interruptible = "while_walking"
    retry_after = 2
    reach_by = "sight"
    nearest = { none = true }
    until = { dawn = true }
    """
    tail = "[needs.cold]\nrate = 1\ncritical = 5\n[bounds]\ncold = [0, 9]\n[start]\ncold = 2"
    domain = load_domain(saved(f"{NAP}{settings}\n{RESTED}repeat = true\nways = ['nap']\n{tail}"))
    nap, goal = domain.actions["nap"], domain.goals[0]
    assert (nap.reserves, nap.keeps, nap.patience, nap.retry_after) == (True, "bed", 9, 2)
    assert (nap.interruptible, nap.reach_by, nap.nearest) == ("while_walking", "sight", None)
    assert nap.until == {"dawn": True}
    assert goal == Goal("rested", {"rested": True}, repeat=True, ways=["nap"])
    assert domain.needs == (Need("cold", 1, 5),)
    assert (domain.bounds, domain.start) == ({"cold": (0, 9)}, {"cold": 2})


@pytest.mark.parametrize("text", [EAT + "WHEN\n" + FED, EAT + FED + "WHEN"])
def test_when_is_a_table_of_conditions(saved, text):
    when = "when = { hour = { at_least = 12 }, guest = { none = true } }"
    world, ann = start(load_domain(saved(text.replace("WHEN", when))))
    world.update(5)
    assert finished(world) == []
    world.facts["hour"] = 12
    world.update(5)
    assert ann.facts["fed"]


def test_same_as_needs_no_parameters(saved):
    text = EAT + 'pre.served.same_as = "ordered"\n' + FED
    world, ann = start(load_domain(saved(text)), facts={"ordered": "soup", "served": "pie"})
    world.update(2)
    assert finished(world) == []
    ann.facts["served"] = "soup"
    world.update(3)
    assert finished(world) == ["eat"]


def test_a_miss_has_its_effects(saved):
    text = EAT + "chance = 0.001\non_failure.spills.add = 1\n" + FED
    world, ann = start(load_domain(saved(text)))
    world.update(3)
    assert (ann.facts["spills"], ann.facts.get("fed")) == (3, None)


@pytest.mark.parametrize("wait", ["{ at_least = 3 }", "3"])
def test_a_step_waits_for_a_fact_of_its_target(saved, wait):
    text = f'{EAT}target = "pot"\nuntil."{{target}}.heat" = {wait}\n{FED}'
    domain = load_domain(saved(text + '[entities.pot]\ntags = "pot"\nfacts.heat = 0'))
    world, ann = start(domain)
    world.update(5)
    assert not ann.facts.get("fed")
    world["pot"].facts["heat"] = 3
    world.update(1)
    assert ann.facts["fed"]


def test_a_rare_spelling_in_a_file_with_no_entities_is_a_warning(saved):
    text = '[actions]\na.target = "item"\nb.target = "item"\nc.target = "itme"\nd.target = "pile"'
    with pytest.warns(UserWarning, match=r"file.toml: actions.c.target: .* did you mean 'item'"):
        load_domain(saved(text))
    with warnings.catch_warnings(action="error"):
        load_domain(saved(text.replace("itme", "item")))


# Reloading


def test_a_step_goes_on_when_other_things_change(saved):
    domain = load_domain(saved(NAP + RESTED))
    world, ann = start(domain)
    saved(EAT + NAP + RESTED + FED)
    domain.reload()
    world.update(9.6)
    assert ann.facts["rested"]
    world.update(2)
    assert (finished(world), events(world, "abort")) == (["nap", "eat"], [])


def test_a_changed_action_takes_over_at_once(saved):
    domain = load_domain(saved(NAP + RESTED))
    world, ann = start(domain)
    saved(NAP.replace("10", "1") + RESTED)
    domain.reload()
    world.update(1.2)
    assert ann.facts["rested"]


@pytest.mark.parametrize("rest", [NAP, RESTED])
def test_what_is_removed_stops_and_may_come_back(saved, rest):
    domain = load_domain(saved(NAP + RESTED))
    world, ann = start(domain)
    saved(rest)
    domain.reload()
    world.update(20)
    assert (ann.step, finished(world)) == (None, [])
    saved(NAP + RESTED)
    domain.reload()
    world.update(11)
    assert finished(world) == ["nap"]


def test_each_agent_keeps_its_own_share(saved):
    domain = load_domain(saved(NAP + EAT))
    own, chosen = Task(name="nap"), [domain.actions["eat"], domain.actions["nap"]]
    whole = Agent("whole", actions=[*domain.actions, Task(name="own")], goals=domain.goals)
    part = Agent("part", actions=chosen[:1])
    less, replaced = Agent("less", actions=domain.actions), Agent("other", actions=domain.actions)
    less.actions.remove("eat")
    replaced.actions.add(own)
    copied = Agent("copied", actions=[copy.copy(domain.actions["eat"])])
    saved(EAT + "cost = 5\n[actions.sing]\n" + FED)
    domain.reload()
    late = Agent("late", actions=chosen)
    assert (names(whole.actions), names(whole.goals)) == (["eat", "own", "sing"], ["fed"])
    assert (names(part.actions), names(part.goals)) == (["eat"], [])
    assert (names(less.actions), names(late.actions)) == (["sing"], ["eat"])
    assert [agent.actions["eat"].cost for agent in (whole, part, late, copied)] == [5, 5, 5, 1]
    assert replaced.actions["nap"] is own


def test_offers_follow_the_file(saved):
    text = '[actions.nap]\nduration = 10\neffects = { rested = true, "{target}.warm" = true }\n'
    domain = load_domain(saved(text + RESTED))
    world, ann = start(domain, actions=())
    bed = world.add(Entity("bed", offers=[domain.actions["nap"]]))
    world.update(1)
    assert str(ann.step) == "nap(bed)"
    saved(RESTED)
    domain.reload()
    world.update(20)
    assert finished(world) == []
    saved(text.replace("10", "1") + RESTED)
    domain.reload()
    world.update(2.5)
    assert bed.facts["warm"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[actions.store]", "[actions.store", "not valid TOML"),
        ('"{item}", ', '"{itme}", ', "actions.store.pre.carrying: .* did you mean 'item'"),
        ("[actions.store]", '[actions.store]\nuntil.a.same_as = "b"', "only wait for a fixed"),
        ("actions.store", "actions.stow", "no action for the behaviour 'store'"),
        ('target = "pile"', "", "no parameter 'target'; give its tag"),
        ("[goals.stocked]", "[goals.stocked]\nwhen.mood = 1", "a number here but a string in the"),
        ("effects = {", 'effects = { "{target}.age" = true,', "a bool here but a number in the"),
    ],
)
def test_a_bad_file_changes_nothing(saved, old, new, message):
    domain = load_domain(saved(YARD), [Store])
    world, ann = start(domain, facts={"mood": "calm"})
    world["log"].facts["age"] = 3
    before = [*domain.actions, *domain.goals]
    saved(YARD.replace("[actions.pick_up]", "[actions.pick_up]\ncost = 9").replace(old, new))
    with pytest.raises(InputError, match=message):
        domain.reload()
    assert [*domain.actions, *domain.goals] == before == [*ann.actions, *ann.goals]
    world.update(10)
    assert (ann.stored[0], events(world, "abort")) == ("log", [])


def test_a_file_that_is_empty_while_it_is_saved_removes_nothing(saved):
    domain = load_domain(saved(NAP))
    saved("")
    with pytest.raises(InputError, match="the file is empty"):
        domain.reload()
    assert names(domain.actions) == ["nap"]


def test_a_domain_keeps_nobody_alive(saved):
    domain = load_domain(saved(NAP + RESTED))
    world, ann = start(domain)
    bed = world.add(Entity("bed", offers=domain.actions))
    world.remove(ann)
    world.remove(bed)
    saved(NAP + EAT + FED)
    domain.reload()
    world.update(20)
    assert finished(world) == []
    gone = weakref.ref(ann), weakref.ref(bed)
    del ann, bed
    gc.collect()
    assert [each() for each in gone] == [None, None]


def test_a_goal_in_use_can_be_pickled(saved):
    domain = load_domain(saved(NAP + RESTED + "when.tired = true"))
    _, ann = start(domain)
    assert pickle.loads(pickle.dumps(ann.goals["rested"])) == domain.goals["rested"]
