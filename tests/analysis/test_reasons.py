import warnings

import attrs
import pytest

from goap import (
    ActionFailed,
    Agent,
    CallbackError,
    Entity,
    Goal,
    InputError,
    ModelError,
    Need,
    Task,
    Wording,
    World,
    at_least,
    load_domain,
)
from goap.analysis import why
from goap.analysis.reasons.english import gerund
from goap.analysis.reasons.facts import FactClauses

TAKE = Task(name="take", target="axe", keeps="axe")
CHOP = Task(name="chop", target="tree", pre={"has_axe": True}, effects={"wood": 3}, duration=5)
FIRE = Goal("fire", {"wood": at_least(3)}, 1)


def wood(**facts):
    world = World(facts=facts)
    world.add(Entity("axe", (2, 0), "axe"))
    world.add(Entity("oak", (4, 0), "tree", facts={"age": 90}))
    return world


def cutter(world, name="Ann", actions=(TAKE, CHOP), goals=FIRE, seconds=1, **options):
    agent = world.add(Agent(name, actions=actions, goals=goals, **options))
    world.update(seconds)
    return agent


def test_names_alone_tell_a_plan_from_start_to_end():
    ann = cutter(wood())
    assert str(why(ann)).splitlines() == [
        "On the way to take the axe: wood is 0, and should be at least 3.",
        "The goal is “fire”, and nothing else needs doing.",
        "Next: chop the oak.",
        "This is the first plan.",
    ]
    ann.world.update(4)
    assert why(ann).now.startswith("Chopping the oak:")
    ann.pause()
    assert why(ann).now.startswith("Paused while chopping the oak:")
    ann.resume()
    ann.world.update(9)
    assert str(why(ann)).splitlines() == [
        "Doing nothing: no goal calls for anything just now.",
        "Moved on after reaching the goal “fire”.",
        "No need to pursue “fire”: wood is 3.",
    ]


@pytest.mark.parametrize(
    "pair",
    [
        "chop chopping",
        "take taking",
        "flee fleeing",
        "open opening",
        "fix fixing",
        "lie lying",
        "patrol patrolling",
        "eat eating",
        "bring bringing",
        "be being",
        "quit quitting",
        "unplug unplugging",
        "visit visiting",
        "waiting waiting",
        "use using",
        "play playing",
        "go going",
        "reset resetting",
    ],
)
def test_verbs_take_ing(pair):
    verb, wanted = pair.split()
    assert gerund(f"{verb} it") == f"{wanted} it"


@pytest.mark.parametrize(
    ("fact", "value", "clause"),
    [
        ("has_axe", False, "Ann has no axe"),
        ("hungry", True, "Ann is hungry"),
        ("isArmed", False, "Ann is not armed"),
        ("can_swim", False, "Ann cannot swim"),
        ("sees_prey", False, "Ann does not see prey"),
        ("door_open", False, "the door is not open"),
        ("lights_on", True, "the lights are on"),
        ("storm", False, "there is no storm"),
        ("oak.felled", False, "the oak is not felled"),
        ("oak.age", 90.2, "the oak's age is 90"),
        ("at", "oak", "Ann is at the oak"),
        ("x_factor", True, "“x factor” is true"),
    ],
)
def test_facts_read_as_clauses(fact, value, clause):
    assert FactClauses(cutter(wood(storm=False))).stating(fact, value) == clause


def test_a_stuck_agent_says_who_is_in_its_way():
    world = wood()
    cutter(world)
    assert why(cutter(world, "Bob")).now == (
        "Cannot reach the goal “fire”: Bob has no axe."
        " Taking an axe would help, but Ann has claimed the axe."
    )


def test_a_change_of_mind_and_the_goals_that_wait():
    hide = Task(name="hide", effects={"hidden": True}, duration=9)
    goals = [FIRE, Goal("safe", {"hidden": True}, 5, when=lambda state: state["storm"])]
    ann = cutter(wood(storm=False), actions=[TAKE, CHOP, hide], goals=goals)
    assert why(ann).others == ("No need to pursue “safe”: there is no storm.",)
    ann.world.facts["storm"] = True
    ann.world.update(1)
    reasons = why(ann)
    assert reasons.now == "Hiding: there is a storm."
    assert reasons.change == "Changed course: the goal “safe” became more urgent."
    assert reasons.others == ("The goal “fire” can wait, being less urgent.",)


def test_a_step_that_stops_is_named_with_its_cause():
    world = wood()
    world.add(Entity("hatchet", (-5, 0), "axe"))
    ann = cutter(world)
    world.remove(world["axe"])
    world.update(0.5)
    assert why(ann).change == "Had to stop taking the axe: the axe is gone."
    ann.reconsider("the bell rang")
    world.update(0.5)
    assert why(ann).change == "Planned again: the bell rang."


def test_a_fact_that_stopped_a_step_is_told_as_it_was_then():
    hike = Task(name="hike", pre={"gate_open": True}, effects={"wood": 3}, duration=9)
    saw = Task(name="saw", effects={"wood": 3}, cost=1.1, duration=9)
    ann = cutter(wood(gate_open=True), actions=[hike, saw])
    ann.world.facts["gate_open"] = False
    ann.world.update(0.5)
    ann.world.facts["gate_open"] = True
    assert why(ann).change == "Had to stop hiking: the gate is not open."


def test_a_failure_is_told_in_the_games_words():
    def slip(agent, target):
        raise ActionFailed("the handle is {wet}")

    ann = cutter(
        wood(), actions=[Task(name="take", target="axe", keeps="axe", on_start=slip), CHOP]
    )
    assert why(ann).change == "Had to stop taking the axe: the handle is {wet}."
    assert why(ann).now.endswith("would help, but it has just failed at the axe.")


@pytest.mark.parametrize(
    ("wording", "now"),
    [
        ("fell {target}, aged {target.age}", "On the way to fell the oak, aged 90: it is cold."),
        (Wording(going="off", reason="{logs:log is|logs are} left"), "Off: one log is left."),
        (Wording(lambda agent, tree: f"hug {tree.name}"), "On the way to hug oak: it is cold."),
        (Wording(reason=lambda agent: None), "On the way to chop the oak: it is cold."),
        ("fell {trget}", "On the way to chop the oak: it is cold."),
        ("fell {target.__class__}", "On the way to chop the oak: it is cold."),
    ],
)
def test_a_game_gives_its_own_words(wording, now):
    chop = Task(name="chop", target="tree", effects={"wood": 3}, wording=wording)
    goal = Goal("fire", {"wood": 3}, wording=Wording("make a fire", reason="it is cold"))
    assert why(cutter(wood(logs=1), actions=[chop], goals=goal)).now == now


def test_wording_is_read_only_when_asked_for_and_a_fault_is_named():
    goal = Need("cold", 1, 50).goal("warm", -1, wording=Wording(reason=lambda agent: 7))
    ann = cutter(wood(), actions=[Task(effects={"cold": -9}, duration=5)], goals=goal)
    ann.snapshot()
    with pytest.raises(ModelError, match="reason of goal 'warm': it must give text or None"):
        why(ann)
    ann.goals.add(attrs.evolve(goal, wording=Wording(reason=lambda agent: agent.nothing)))
    ann.world.update(1)
    with pytest.raises(CallbackError, match="reason of goal 'warm': AttributeError"):
        why(ann)
    with pytest.raises(ModelError, match="wording of goal 'g' must be text or a Wording"):
        Goal("g", {}, wording=3)


def test_a_games_own_attributes_of_these_names_are_left_alone():
    class Take(Task):
        target = keeps = "axe"
        wordings = phrase = reason = "mine"

        def wording(self):
            yield 1 / 0

    class Chop(Task):
        target, pre, effects, wording = "tree", {"has_axe": True}, {"wood": 3}, "mine"

    class Wish(Goal):
        wording = property(lambda self: "mine")

    with warnings.catch_warnings(action="error"):
        actions = [Take(), Chop(wording=["also mine"])]
    ann = cutter(wood(), actions=actions, goals=Wish("fire", FIRE.conditions), why="mine")
    assert why(ann) == why(cutter(wood()))
    assert (ann.why, ann.goal.wording, actions[1].wording) == ("mine", "mine", ["also mine"])
    assert not hasattr(Task(), "wording")


def test_a_domain_file_has_wording_which_a_reload_updates(tmp_path):
    path = tmp_path / "wood.toml"
    text = """
        actions.chop = { target = "tree", effects = { wood = 3 }, wording = "fell {target}" }
        goals.fire = { conditions = { wood = 3 }, wording = { reason = "it is cold" } }
    """
    path.write_text(text)
    domain = load_domain(path)
    ann = cutter(wood(), actions=domain.actions, goals=domain.goals)
    assert why(ann).now == "On the way to fell the oak: it is cold."
    path.write_text(text.replace("cold", "dark"))
    domain.reload()
    ann.world.update(0.5)
    assert why(ann).now == "On the way to fell the oak: it is dark."
    path.write_text(text.replace("reason", "reson"))
    with pytest.raises(InputError, match=r"goals\.fire\.wording\.reson.*did you mean 'reason'"):
        domain.reload()
