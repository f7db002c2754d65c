"""Facts on entities, and actions and goals with parameters, in a plain problem."""

import pytest

from goap import (
    Action,
    AStarPlanner,
    ExhaustivePlanner,
    Goal,
    ModelError,
    NeedsPlanner,
    Problem,
    Target,
    add,
    at_least,
    is_not,
    plan,
    same_as,
)  # fmt: skip

PICK_UP = Action(
    "pick_up",
    {"{target}.loose": True, "carrying": None},
    {"{target}.loose": False, "carrying": "{target}"},
    target="item",
)
STORE = Action(
    "store",
    {"carrying": "{item}", "{target}.takes": same_as("{item}.kind")},
    {"carrying": None, "{target}.count": add(1), "{item}.stored": True},
    target="pile",
    params={"item": "item"},
)
THINGS = [
    Target("rock", (1, 0), "item", facts={"kind": "stone", "loose": True}),
    Target("log1", (2, 0), "item", facts={"kind": "wood", "loose": True}),
    Target("log2", (9, 0), "item", facts={"kind": "wood", "loose": True}),
    Target("woodpile", (4, 0), "pile", facts={"takes": "wood", "count": 0}),
    Target("cairn", (0, 0), "pile", facts={"takes": "stone", "count": 0}),
]


def yard(goal, actions=(PICK_UP, STORE), things=THINGS, state=None):
    return Problem(state or {}, goal, actions, targets=things, position=(0, 0))


def steps(goal, **options):
    return [str(step) for step in AStarPlanner().plan(yard(goal, **options)).steps]


@pytest.mark.parametrize("planner", [AStarPlanner(), ExhaustivePlanner(), NeedsPlanner()])
def test_a_log_goes_to_the_pile_that_takes_it(planner):
    found = planner.plan(yard(Goal("stocked", {"woodpile.count": at_least(1)})))
    assert str(found) == "pick_up(log1) → store(woodpile, item=log1) (cost 6)"
    assert found.steps[1].params == {"item": THINGS[1]}


def test_static_facts_prune_the_bindings():
    labels = [a.label for a in yard(Goal("none", {})).bound_actions if a.name == "store"]
    assert labels == [
        "store(woodpile, item=log1)",
        "store(woodpile, item=log2)",
        "store(cairn, item=rock)",
    ]


def test_the_state_overrides_a_targets_facts():
    goal = Goal("stocked", {"woodpile.count": at_least(1)})
    assert steps(goal, state={"log1.loose": False})[0] == "pick_up(log2)"


def test_for_any_takes_the_cheapest_and_for_all_every_one():
    stored = {"{item}.stored": True}
    assert steps(Goal("one", stored, for_any={"item": "item"}))[-1] == "store(cairn, item=rock)"
    assert len(steps(Goal("all", stored, for_all={"item": "item"}))) == 6
    assert steps(Goal("all", stored, for_all={"item": "nothing"})) == []
    assert not AStarPlanner().plan(yard(Goal("one", stored, for_any={"item": "nothing"})))


def test_same_as_between_facts_that_change():
    paint = Action(
        "paint",
        effects={"{target}.kind": same_as("{like}.takes")},
        target="item",
        params={"like": "pile"},
    )
    relabel = Action("relabel", effects={"cairn.takes": "clay"}, cost=50)
    goal = Goal("rock", {"rock.stored": True, "woodpile.count": 1})
    *first, last = steps(goal, actions=[PICK_UP, STORE, paint, relabel])
    assert sorted(first) == ["paint(rock, like=woodpile)", "pick_up(rock)"]
    assert last == "store(woodpile, item=rock)"
    match = Goal("match", {"rock.kind": same_as("log1.kind")})
    assert steps(Goal("m", {"rock.kind": same_as("woodpile.takes")}), actions=[paint]) == [
        "paint(rock, like=woodpile)"
    ]
    with pytest.raises(ModelError, match=r"compares 'rock.kind' with 'log1.kind'"):
        yard(match, actions=[paint])


def test_same_as_needs_no_entities():
    turn = Action("turn", effects={"dial": add(1)})
    unlock = Action("unlock", {"dial": same_as("code")}, {"open": True})
    assert plan({"code": 3}, {"open": True}, [turn, unlock]).cost == 4


def test_a_function_may_take_a_parameter_by_name():
    weigh = Action(
        "weigh",
        {"last": is_not("{item}")},
        {"done": True},
        lambda state, target, item: 10 - item.position[0],
        params={"item": "item"},
    )
    assert steps(Goal("done", {"done": True}), actions=[weigh]) == ["weigh(item=log2)"]


def test_a_misspelt_parameter_is_named_and_other_braces_are_text():
    with pytest.raises(ModelError, match=r"'store' has no parameter 'itme'.*did you mean 'item'"):
        Action("store", {"{itme}.loose": True}, params={"item": "item"})
    greet = Action("greet", effects={"said": "Hello, {target}", "form": "{name}"}, target="pile")
    assert steps(Goal("g", {"said": "Hello, {target}", "form": "{name}"}), actions=[greet])


def test_too_many_bindings_are_refused():
    things = [Target(f"t{number}", (0, 0), "thing") for number in range(500)]
    mix = Action("mix", effects={"{a}.mixed": True}, params=dict.fromkeys("abc", "thing"))
    with pytest.raises(ModelError, match=r"'mix'.*50,000.*a \(500 tagged 'thing'\), b .*, c "):
        yard(Goal("g", {"t1.mixed": True}), [mix], things)


@pytest.mark.parametrize(
    "pre", [{"{target}.takes": same_as("{item}.kind")}, {"{item}.home": "{target}"}]
)
def test_static_equalities_are_joined_without_trying_every_pair(pre):
    piles = [Target(f"p{n}", (0, 0), "pile", facts={"takes": n}) for n in range(500)]
    items = [
        Target(f"i{n}", (0, 0), "item", facts={"kind": n, "home": f"p{n}"}) for n in range(500)
    ]
    store = Action("store", pre, {"done": True}, target="pile", params={"item": "item"})
    actions = Problem({}, [], [store], targets=piles + items).bound_actions
    assert [a.label for a in actions] == [f"store(p{n}, item=i{n})" for n in range(500)]


def test_a_goal_may_compare_a_fact_that_it_also_tests():
    things = [Target(name, (0, 0), "thing", facts={"kind": name}) for name in ("wood", "ash")]
    conditions = {"{a}.kind": same_as("{b}.kind"), "{b}.kind": "wood"}
    goal = Goal("g", conditions, for_any={"a": "thing", "b": "thing"})
    assert not Problem({}, goal, targets=things).unmet_goals()


def test_absent_facts_are_the_same_and_copy_as_absent():
    assert not Problem({}, Goal("g", {"a": same_as("b")})).unmet_goals()
    wipe = Action("wipe", effects={"mark": same_as("absent")})
    problem = Problem({"mark": "x"}, [], [wipe])
    assert [state["mark"] for _, state in problem.successors(problem.state)] == [None]
