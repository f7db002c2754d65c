import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import goap
from goap import Action, Goal, InputError, Need, Problem
from goap.files import cross_checks, load_problem
from goap.files import problem as problem_files

EVERYTHING = """
format = 1
[start]
wood = 0
room = "hall"
[bounds]
wood = { min = 0, max = 9 }
cold = { max = 100 }
[needs]
cold = { rate = 0.5, critical = 80 }
[goals.warm]
priority = 2
conditions = { cold = { less_than = 5, more_than = -1 } }
[goals.stock.conditions]
wood = { between = [2, 4] }
[actions.chop]
cost = 4
duration = 3
pre = { room = { one_of = ["hall", "yard"] }, tired = { is_not = true }, wood = { at_most = 8 } }
effects = { wood = { add = 1 }, room = "yard" }
[actions.burn]
pre = { wood = { at_least = 1 } }
effects = { wood = { subtract = 1 }, cold = 0 }
"""


def test_every_part_of_the_format_in_both_languages(saved):
    chop_needs = {
        "room": goap.one_of("hall", "yard"),
        "tired": goap.is_not(True),
        "wood": goap.at_most(8),
    }
    expected = Problem(
        {"wood": 0, "room": "hall"},
        [
            Goal("warm", {"cold": goap.less_than(5) & goap.more_than(-1)}, 2),
            Goal("stock", {"wood": goap.between(2, 4)}),
        ],
        [
            Action("chop", chop_needs, {"wood": goap.add(1), "room": "yard"}, 4, duration=3),
            Action("burn", {"wood": goap.at_least(1)}, {"wood": goap.subtract(1), "cold": 0}),
        ],
        bounds={"wood": (0, 9), "cold": (None, 100)},
        needs=[Need("cold", 0.5, 80)],
    )
    assert load_problem(saved(EVERYTHING)) == expected
    assert load_problem(saved(json.dumps(tomllib.loads(EVERYTHING)), "p.json")) == expected


def test_only_the_goal_is_required(saved):
    assert load_problem(saved("goal.x = true")) == Problem({}, Goal("goal", {"x": True}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no goal"),
        ("[goals]", "goals: there is no goal"),
        ("[goal]\n[goals.a]", "goals: give either"),
        ("[goals]\nx = true", "goals.x: expected a goal's table"),
        ("[goals.a]\npriority = 1", "goals.a.conditions: this key is required"),
        ("[gaol]", "gaol: unknown key; did you mean 'goal'?"),
        ("goal.x.atleast = 1", "goal.x.atleast: unknown key; did you mean 'at_least'?"),
        ("goal.x.add = 1", "goal.x.add: add is an effect"),
        ("goal.x = [1]", "goal.x: a list is not a condition"),
        ("goal.x = {}", "goal.x: the table is empty"),
        ("goal.x = 2024-01-01", "goal.x: expected true, false"),
        ("goal.x.between = [3, 1]", "goal.x.between: between(3, 1) is empty"),
        ("goal.x.one_of = []", "goal.x.one_of: one_of needs"),
        ('goal."" = 1', 'goal."": a name may not be empty'),
        ("[goal]\n[[actions]]", "actions: expected a table of actions by name"),
        ("[goal]\n[actions.a]\ncost = -1", "actions.a.cost: expected zero or more"),
        ('[goal]\n[actions.a]\ncost = "2"', 'actions.a.cost: expected a number, but "2" is text'),
        ("[goal]\n[actions.a.effects]\nx.at_most = 1", "actions.a.effects.x.at_most: at_most is"),
        ("[goal]\n[actions.a.effects]\nx = {add = 1, subtract = 1}", "actions.a.effects.x: an"),
        (
            'goals.a = {conditions = {}, ways = ["EAT"]}\n[actions.eat]',
            "goals.a.ways: there is no action 'EAT'; did you mean 'eat'?",
        ),
        ("[goal]\n[bounds]\nx = [2, 1]", "bounds.x: min, 2, is above max, 1"),
        ("[goal]\n[needs.x]\nrate = 1", "needs.x.critical: this key is required"),
        (
            "start.x = true\n[goal]\n[actions.a.effects]\nx.add = 1",
            "actions.a.effects.x: the fact is a number here but a bool at start.x",
        ),
    ],
)
def test_a_fault_is_named_with_its_place(saved, text, message):
    path = saved(text)
    with pytest.raises(InputError) as caught:
        load_problem(path)
    assert str(caught.value).startswith(f"{path}: {message}")


@pytest.mark.parametrize(
    ("section", "entry", "limit"),
    [("actions", {}, problem_files.MAX_ACTIONS), ("start", 1, cross_checks.MAX_FACTS)],
)
def test_the_limits(saved, section, entry, limit):
    document = {"goal": {}, section: {f"n{index}": entry for index in range(limit + 1)}}
    with pytest.raises(InputError, match=f"limit of {limit:,}"):
        load_problem(saved(json.dumps(document), "p.json"))


def tables_in(document):
    yield document
    for value in document.values():
        if isinstance(value, dict):
            yield from tables_in(value)


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=3,
)


@given(st.data())
def test_any_value_anywhere_loads_or_is_refused_with_a_place(tmp_path_factory, data):
    document = tomllib.loads(EVERYTHING)
    table = data.draw(st.sampled_from(list(tables_in(document))))
    table[data.draw(st.sampled_from(list(table)))] = data.draw(junk)
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(document))
    try:
        assert load_problem(path).goals
    except InputError as error:
        assert error.place
