"""The need-driven planner, point by point."""

import math

import pytest

from goap import (
    Action,
    Agent,
    AStarPlanner,
    Entity,
    Goal,
    InputError,
    ModelError,
    Need,
    NeedsPlanner,
    Problem,
    Reason,
    Target,
    Task,
    World,
    add,
    at_least,
    at_most,
    less_than,
    load_problem,
    one_of,
    subtract,
)

HUNGER = Need("hunger", rate=1, critical=80)
THIRST = Need("thirst", rate=1, critical=80)
FED, WATERED = HUNGER.goal("fed", below=30), THIRST.goal("watered", below=30)
both_planners = pytest.mark.parametrize("planner", [NeedsPlanner, AStarPlanner])


def queue(state, goals, actions, planner=NeedsPlanner, **options):
    problem = Problem(state, goals, actions, position=(0, 0), **options)
    found = planner().plan(problem)
    assert found.goal.is_met(problem.replay(found.steps)[-1][1])
    return [str(step) for step in found.steps]


def timed(name, effects, seconds, pre=None, cost=None):
    return Action(name, pre, effects, seconds if cost is None else cost, duration=seconds)


# Alarm


def test_a_need_that_turns_critical_has_the_goals_formed_anew():
    world = World(planner=NeedsPlanner())
    events = []
    world.trace.listen(events.append)
    dig = timed("dig", {"depth": add(1)}, 5)
    goals = [Goal("well", {"depth": at_least(20)}, 0.9)]
    world.add(Agent("a", actions=[dig], goals=goals, needs=[HUNGER], facts={"hunger": 70}))
    world.update(20)
    assert [e["why"] for e in events if e["event"] == "plan"][1:] == ["hunger turned critical"]


# Urgency


def test_urgency_is_exponential_and_scaled_by_the_weight():
    need = Need("hunger", 1, 80, weight=3)
    assert [need.urgency(level) for level in (40, 60, 80, 100)] == [0.75, 1.5, 3, 6]
    assert math.isfinite(need.urgency(1e200))
    assert Need("x", 1, 0).urgency(1) > Need("x", 1, 0).urgency(0)


@both_planners
@pytest.mark.parametrize(("boredom", "first"), [(50, "eat"), (95, "play")])
def test_a_basic_need_weighs_more_but_shuts_out_no_other(planner, boredom, first):
    goals = [Need("boredom", 0, 80).goal("fun", 10), Need("hunger", 0, 80, 3).goal("fed", 10)]
    actions = [Action("eat", {}, {"hunger": 0}), Action("play", {}, {"boredom": 0})]
    assert queue({"hunger": 50, "boredom": boredom}, goals, actions, planner)[0] == first


@pytest.mark.parametrize(
    "make",
    [lambda: Need("x", 1, 1, -1), lambda: Goal("g", {}, ways=[]), lambda: Goal("g", {}, ways=3)],
)
def test_bad_weights_and_ways_are_refused(make):
    with pytest.raises(ModelError, match=r"weight|ways"):
        make()


# Rating objects


@pytest.mark.parametrize(
    ("near", "chosen"),
    [((60, 2, 1), "near"), ((10, 2, 1), "far"), ((60, 30, 1), "far"), ((60, 2, 20), "far")],
    ids=["nearer", "helps less", "takes longer", "farther"],
)
def test_objects_are_rated_by_help_time_and_distance(near, chosen):
    foods = {"near": near, "far": (60, 2, 6)}
    eat = Action(
        "eat",
        effects=lambda food: {"hunger": subtract(foods[food.name][0])},
        cost=lambda _, food: foods[food.name][1],
        target="food",
    )
    targets = [Target(name, (x, 0), "food") for name, (_, _, x) in foods.items()]
    assert queue({"hunger": 70}, FED, [eat], targets=targets) == [f"eat({chosen})"]


def test_a_snack_is_rated_with_what_must_follow_it():
    actions = [
        Action(
            "snack", {"snacks": at_least(1)}, {"hunger": subtract(35), "snacks": subtract(1)}, 2
        ),
        Action("dine", {}, {"hunger": 0}, 10),
    ]
    assert queue({"hunger": 70, "snacks": 1}, FED, actions) == ["dine"]
    assert queue({"hunger": 70, "snacks": 2}, FED, actions) == ["snack", "snack"]


def test_named_ways_bind_this_planner_but_not_a_star():
    actions = [
        Action("steal", {}, {"hunger": 0}),
        Action("earn", {}, {"coin": True}),
        Action("buy", {"coin": True}, {"hunger": 0}),
    ]
    goal = HUNGER.goal("fed", 30, ways=["buy"]).settled(1)
    assert queue({"hunger": 70}, goal, actions) == ["earn", "buy"]
    assert queue({"hunger": 70}, goal, actions, AStarPlanner) == ["steal"]


def test_a_file_names_ways_and_a_misspelt_one_is_refused(tmp_path):
    text = "[actions.buy]\n[goals.fed]\nconditions = { fed = true }\nways = %s\n"
    path = tmp_path / "problem.toml"
    path.write_text(text % '["buy"]')
    assert load_problem(path).goals[0].ways == ("buy",)
    for ways, cause in [('["buyy"]', "did you mean 'buy'"), ("[]", "one or more names")]:
        path.write_text(text % ways)
        with pytest.raises(InputError, match=rf"goals\.fed\.ways.*{cause}"):
            load_problem(path)


# One queue

EAT, DRINK = timed("eat", {"hunger": 0}, 2), timed("drink", {"thirst": 0}, 2)


def test_one_queue_serves_every_goal_in_order_of_urgency():
    goals = [FED, Goal("fly", {"flying": True}), WATERED]
    assert queue({"hunger": 50, "thirst": 60}, goals, [EAT, DRINK]) == ["drink", "eat"]


def test_a_later_goal_that_would_undo_the_leading_one_is_left_out():
    salty = Action("eat", {}, {"hunger": 0, "thirst": 50})
    assert queue({"hunger": 50, "thirst": 60}, [FED, WATERED], [salty, DRINK]) == ["drink"]


@pytest.mark.parametrize(("hunger", "expected"), [(50, ["eat"]), (0, ["stroll"])])
def test_a_lead_only_goal_is_never_queued_behind_another(hunger, expected):
    idle = Goal.any_of("idle", [{"strolled": True}], lead_only=True).settled(0)
    stroll = timed("stroll", {"strolled": True}, 1)
    assert queue({"hunger": hunger}, [FED, idle], [EAT, stroll]) == expected
    assert "lead_only=True" in repr(idle)


def test_other_goals_still_follow_a_lead_only_goal():
    first = Goal("watered", {"thirst": 0}, 100, lead_only=True)
    assert queue({"hunger": 50, "thirst": 9}, [FED, first], [EAT, DRINK]) == ["drink", "eat"]


@pytest.mark.parametrize("for_any", [None, {"spot": "spot"}])
def test_an_agents_goal_is_still_lead_only_once_it_is_saved_and_ground(for_any):
    def build(**options):
        fact, world = "{spot}.seen" if for_any else "seen", World(planner=NeedsPlanner())
        world.add(Entity("hill", (0, 0), "spot", facts={"seen": False}))
        look = Task(name="look", params=for_any, effects={fact: True}, duration=1)
        ann = world.add(Agent("ann", actions=[EAT, look], goals=[FED], facts={"hunger": 50}))
        ann.goals.add(Goal("idle", {fact: True}, for_any=for_any, **options))
        return world

    def first_plan(world):
        world.update(0.1)
        return [step.action.name for step in world["ann"].plan.steps]

    fresh = build()
    fresh["ann"].goals.remove("idle")
    fresh.restore(build(lead_only=True).save())
    assert first_plan(fresh) == ["eat"]
    assert first_plan(build()) == ["eat", "look"]


def test_a_goal_with_no_way_yields_to_the_next():
    found = NeedsPlanner().plan(Problem({"hunger": 50, "thirst": 60}, [FED, WATERED], [EAT]))
    assert (found.goal, [failure.goal for failure in found.failures]) == (FED, [WATERED])


# Compound, contextual and hopeful actions

COOKING = [
    timed("gather", {"raw": True}, 5),
    timed("cook", {"raw": False, "meal": True}, 10, {"raw": True}),
    timed("dine", {"meal": False, "hunger": 0}, 2, {"meal": True}),
]


def test_preconditions_make_a_compound_action_and_count_in_its_rating():
    for cost, expected in [(18, ["gather", "cook", "dine"]), (16, ["buy"])]:
        actions = [*COOKING, Action("buy", {}, {"hunger": 0}, cost)]
        assert queue({"hunger": 50}, FED, actions) == expected


@pytest.mark.parametrize(
    ("crates", "expected"),
    [(1, ["fetch", "fill"]), (3, ["trolley", "load", "load", "load", "fill", "fill", "fill"])],
)
def test_supplies_are_fetched_in_a_batch_when_that_pays(crates, expected):
    more = {"carried": add(1)}
    actions = [
        Action("fetch", {"carried": 0}, more, target="store"),
        Action("trolley", {"carried": 0}, {"trolley": True}, 5),
        Action("load", {"trolley": True, "carried": less_than(4)}, more, target="store"),
        Action(
            "fill", {"carried": at_least(1)}, {"carried": add(-1), "due": add(-1)}, target="shelf"
        ),
    ]
    targets = [Target("s", (0, 0), "store"), Target("f", (10, 0), "shelf")]
    steps = queue({"due": crates}, Goal("full", {"due": at_most(0)}), actions, targets=targets)
    assert [step.partition("(")[0] for step in steps] == expected


def shelving(goods):
    """All goods share one count of crates. A trolley takes four, all of one sort."""
    actions = []
    for each in goods:
        free, taken = {"cargo": one_of("", each)}, {"cargo": each, "crates": add(1)}
        held = {"cargo": each, "crates": at_least(1), each: at_least(1)}
        actions += [
            Action("fetch", {**free, "crates": 0}, taken, 2, target=f"{each} pallet"),
            Action("load", {**free, "crates": less_than(4)}, taken, target=f"{each} pallet"),
            Action("fill", held, {"crates": add(-1), each: add(-1)}, target=f"{each} shelf"),
            Action(
                "put back", {"cargo": each}, {"cargo": "", "crates": 0}, target=f"{each} pallet"
            ),
        ]
    places = {"pallet": 0, "shelf": 10}
    targets = [
        Target(f"{each} {place}", (x, y), f"{each} {place}")
        for y, each in enumerate(goods)
        for place, x in places.items()
    ]
    state = {"cargo": "", "crates": 0, **dict.fromkeys(goods, 6)}
    return Problem(state, Goal("full", {goods[0]: at_most(0)}), actions, targets=targets)


def test_a_batch_too_large_to_carry_is_split_without_a_long_search():
    found = NeedsPlanner(max_nodes=200).plan(shelving(["milk", "eggs", "bread", "rice", "tea"]))
    trips = ["load"] * 4 + ["fill"] * 4 + ["load"] * 2 + ["fill"] * 2
    assert [step.action.name for step in found.steps] == trips


def test_a_string_that_nothing_can_change_ends_the_search_at_once():
    rooms = "abcdefgh"
    moves = [Action(a + b, {"room": a}, {"room": b}) for a in rooms for b in rooms if a != b]
    problem = Problem({"room": "cell"}, Goal("out", {"room": "a"}), moves)
    assert NeedsPlanner().plan(problem).expanded < len(rooms)


def test_a_check_in_code_is_satisfied_by_changing_what_it_reads():
    actions = [
        Action("chop", {}, {"wood": add(1)}),
        Action("build", {}, {"hut": True}, when=lambda s: s["wood"] >= 2, reads=["wood"]),
    ]
    assert queue({}, Goal("home", {"hut": True}), actions) == ["chop", "chop", "build"]


SAFE = Goal("safe", {"threatened": False}, 2)


def fight_or_flight(attack_cost):
    return [
        Action("run_away", {}, {"threatened": False}, 2),
        Action("attack", {}, {"threatened": False, "meat": True}, attack_cost),
        Action("eat_meat", {"meat": True}, {"hunger": 0}),
        Action("find_food", {}, {"hunger": 0}, 40),
    ]


@pytest.mark.parametrize(
    ("hunger", "attack_cost", "expected"),
    [
        (0, 3, ["run_away"]),
        (80, 3, ["attack", "eat_meat"]),
        (80, 30, ["run_away", "attack", "eat_meat"]),  # hunger counts for less than safety
    ],
)
def test_the_way_that_suits_the_other_goals_is_chosen(hunger, attack_cost, expected):
    state = {"threatened": True, "hunger": hunger}
    assert queue(state, [SAFE, FED], fight_or_flight(attack_cost)) == expected


def test_an_object_that_helps_another_goal_too_is_preferred():
    actions = [
        Action("eat", {}, {"hunger": 0}, 2, target=Target("bread", (0, 0))),
        Action("eat", {}, {"hunger": 0, "thirst": 0}, 3, target=Target("melon", (0, 0))),
        Action("drink", {}, {"thirst": 0}, 9),
    ]
    assert queue({"hunger": 60, "thirst": 50}, [FED, WATERED], actions) == ["eat(melon)"]
    assert queue({"hunger": 60}, [FED, WATERED], actions) == ["eat(bread)"]


@both_planners
def test_a_hopeful_action_is_the_last_resort(planner):
    actions = [
        Action("find_food", {}, {"hunger": 0}, 100),
        Action("eat", {}, {"hunger": 0}, target="food"),
    ]
    food = [Target("apple", (50, 0), "food")]
    assert queue({"hunger": 50}, FED, actions, planner, targets=food) == ["eat(apple)"]
    assert queue({"hunger": 50}, FED, actions, planner) == ["find_food"]


# Rules


def test_a_queued_action_changes_how_later_objects_are_rated():
    def risk(state, food):
        return 50 if state["fled"] and food.name == "best" else 1

    actions = [
        Action("run_away", {}, {"threatened": False, "fled": True}),
        Action("eat", {}, {"hunger": 0}, risk, target="food"),
    ]
    targets = [Target("best", (2, 0), "food"), Target("second", (-9, 0), "food")]
    state = {"hunger": 50, "threatened": True}
    assert queue(state, FED, actions, targets=targets) == ["eat(best)"]
    assert queue(state, [SAFE, FED], actions, targets=targets) == ["run_away", "eat(second)"]
    fled = {"hunger": 50, "fled": True}
    assert queue(fled, FED, actions, AStarPlanner, targets=targets) == ["eat(second)"]


# Look-ahead

NEEDS = {"needs": [HUNGER, THIRST]}
SLOW_DRINK = timed("drink", {"thirst": 0}, 20)


@both_planners
@pytest.mark.parametrize(("hunger", "expected"), [(70, ["eat", "drink"]), (5, ["drink"])])
def test_it_eats_before_a_slow_drink_only_if_hunger_is_close(planner, hunger, expected):
    actions = [EAT, SLOW_DRINK, Action("find_drink", {}, {"thirst": 0}, 100)]
    assert queue({"hunger": hunger, "thirst": 75}, WATERED, actions, planner, **NEEDS) == expected


@pytest.mark.parametrize(
    ("thirst", "expected"), [(5, ["gather", "cook", "dine"]), (70, ["snack", "drink"])]
)
def test_it_cooks_when_there_is_time_but_else_snacks_and_drinks(thirst, expected):
    snack, drink = timed("snack", {"hunger": 10}, 1, cost=20), timed("drink", {"thirst": 0}, 6)
    problem = {"hunger": 50, "thirst": thirst}, FED, [*COOKING, snack, drink]
    assert queue(*problem, **NEEDS) == expected
    assert queue(*problem, AStarPlanner, **NEEDS)[0] == expected[0]


@both_planners
def test_relief_comes_at_once_if_it_cannot_be_had_later(planner):
    actions = [
        timed("eat", {"hunger": 0}, 1, {"out": False}),
        timed("set_out", {"out": True}, 1),
        timed("dig", {"gold": True}, 30, {"out": True}),
    ]
    steps = queue({"hunger": 60}, Goal("rich", {"gold": True}), actions, planner, **NEEDS)
    assert steps == ["eat", "set_out", "dig"]


@both_planners
def test_a_long_job_is_broken_for_relief_as_often_as_it_must_be(planner):
    actions = [EAT, timed("dig", {"depth": add(1)}, 50)]
    goal = Goal("well", {"depth": at_least(3)})
    assert queue({}, goal, actions, planner, needs=[HUNGER]) == ["dig", "eat", "dig", "eat", "dig"]


def test_with_no_relief_the_job_is_done_all_the_same():
    assert queue({"hunger": 70, "thirst": 75}, WATERED, [SLOW_DRINK], **NEEDS) == ["drink"]


# Ending


def test_unreachable_is_only_said_when_proved():
    goal = Goal("both", {"a": True, "b": True})
    seesaw = [Action("a", {}, {"a": True, "b": False}), Action("b", {}, {"a": False, "b": True})]
    assert NeedsPlanner().plan(Problem({}, goal, seesaw)).reason == Reason.GAVE_UP
    assert NeedsPlanner().plan(Problem({}, goal, seesaw[:1])).reason == Reason.UNREACHABLE


@pytest.mark.parametrize("limit", [{"max_nodes": 50}, {"timeout": 0}])
def test_a_budget_stops_it(limit):
    problem = Problem({}, Goal("many", {"n": 1000}), [Action("count", {}, {"n": add(1)})])
    assert NeedsPlanner(**limit).plan(problem).reason == Reason.BUDGET
    assert len(NeedsPlanner().plan(problem).steps) == 1000


@pytest.mark.parametrize(("length", "is_found"), [(90, True), (2000, False)])
def test_a_long_chain_of_preconditions_overflows_no_stack(length, is_found):
    actions = [
        Action(f"{way}{n}", {f"f{n}": True}, {f"f{n + 1}": True})
        for n in range(length)
        for way in "ab"
    ]
    problem = Problem({"f0": True}, Goal("end", {f"f{length}": True}), actions)
    assert bool(NeedsPlanner().plan(problem)) == is_found


def test_a_batch_may_undo_another_precondition_where_no_target_avoids_it():
    actions = [
        Action("mine", {}, {"ore": add(1), "held": "pick"}, target="mine"),
        Action("take tongs", {}, {"held": "tongs"}, target="forge"),
        Action(
            "smelt",
            {"ore": at_least(1), "held": "tongs"},
            {"ore": add(-1), "bars": add(1)},
            target="forge",
        ),
    ]
    targets = [Target("m", (0, 0), "mine"), Target("f", (10, 0), "forge")]
    steps = queue({"held": ""}, Goal("rich", {"bars": at_least(3)}), actions, targets=targets)
    assert [step.partition("(")[0] for step in steps] == ["mine"] * 3 + ["take tongs"] + [
        "smelt"
    ] * 3
