"""What a conditional effect does, in Python and in files, and how it is explained."""

import pickle
import tomllib

import pytest

from goap import (
    Action,
    AnytimePlanner,
    AStarPlanner,
    Goal,
    InputError,
    ModelError,
    Need,
    Problem,
    Target,
    add,
    at_least,
    computed,
    only_if,
    same_as,
    subtract,
)
from goap.analysis import action_graph, check, explain
from goap.analysis.story import story
from goap.files import load_problem
from tests.files.test_schema import is_valid


def after(state, effects, duration=0, **options):
    problem = Problem(state, [], [Action("act", {}, effects, duration=duration)], **options)
    return dict(problem.successor(problem.state, problem.bound_actions[0])[1])


def test_conditions_read_the_state_before_the_step():
    effects = {"a": only_if({"a": True}, False, otherwise=True), "b": only_if({"a": True}, True)}
    assert after({"a": False, "b": False}, effects) == {"a": True, "b": False}
    assert after({"a": True, "b": False}, effects) == {"a": False, "b": True}


@pytest.mark.parametrize(("level", "rank"), [(9, "high"), (5, "middle"), (0, None)])
def test_the_first_case_that_holds_wins(level, rank):
    lower = only_if({"level": at_least(3)}, "middle", otherwise=None)
    effect = only_if({"level": at_least(7)}, "high", otherwise=lower)
    assert after({"level": level, "rank": "old"}, {"rank": effect})["rank"] == rank
    assert eval(repr(effect)) == effect == pickle.loads(pickle.dumps(effect))


@pytest.mark.parametrize(("before", "expected"), [(4, 7), (5, 6)])
def test_a_need_is_tested_before_its_drift_and_changed_after_it(before, expected):
    effects = {"hunger": only_if({"hunger": at_least(5)}, subtract(2))}
    state = after({"hunger": before}, effects, 3, needs=[Need("hunger", 1, 10)])
    assert state["hunger"] == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (add(1), only_if({"{b}.lit": True}, add(2)), 8),
        (add(1), only_if({"{b}.lit": False}, add(2)), 6),
        (only_if({"{a}.lit": True}, add(1)), add(2), 8),
        (only_if({"{a}.lit": True}, 1), only_if({"{b}.lit": True}, 2), 2),
        (only_if({"{a}.lit": True}, 1), only_if({"{b}.lit": False}, 2), 1),
    ],
)
def test_two_effects_on_one_entity(first, second, expected):
    action = Action("act", {}, {"{a}.n": first, "{b}.n": second}, params={"a": "x", "b": "x"})
    problem = Problem(
        {}, [], [action], targets=[Target("t", (0, 0), "x", facts={"lit": True, "n": 5})]
    )
    assert [state["t.n"] for _, state in problem.successors(problem.state)] == [expected]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: only_if(["a"], True), "must be a dict of facts"),
        (lambda: only_if({"a": same_as("b")}, True), "cannot use same_as"),
        (lambda: only_if({"a": True}, only_if({"b": True}, 1)), "join their conditions"),
        (lambda: only_if({"a": True}, computed(lambda state: 1)), "must name its reads"),
        (lambda: after({"a": 1}, {"b": only_if({"a": True}, 1)}), "'a' is a bool .* a number"),
        (lambda: after({}, {"b": only_if({"a": True}, 1, "x")}), "'b' is a number .* a string"),
        (lambda: Action("a", {}, {"b": only_if({"{y}.n": 1}, 1)}), "no parameter 'y'"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(ModelError, match=message):
        make()


PUSH = Action("push", {}, {"open": only_if({"unlocked": True}, True)})
UNLOCK = Action("unlock", {"key": True}, {"unlocked": True})


def door(**state):
    return Problem(state, Goal("enter", {"open": True}), [PUSH, UNLOCK])


def test_plans_hold_the_actions_as_they_were_given():
    search = AnytimePlanner().start(door(key=True))
    while search.run(1) is None:
        assert search.best is None or search.best.steps[-1].action is PUSH
    assert [step.action for step in search.result.steps] == [UNLOCK, PUSH]


def test_an_explanation_follows_an_effects_conditions():
    problem = door()
    text = str(explain(problem, AStarPlanner().plan(problem)))
    assert "needs push, which needs unlock, which needs key" in text


def test_a_check_finds_a_typo_in_an_effects_conditions():
    push = Action("push", {}, {"open": only_if({"unlokced": True}, True)})
    report = check(Problem({"key": True}, Goal("enter", {"open": True}), [push, UNLOCK]))
    assert "did you mean" in str(report)
    assert not check(door(key=True)).findings


def test_the_story_and_the_graph_link_a_step_to_the_effect_that_needs_it():
    problem = door(key=True)
    found = AStarPlanner().plan(problem)
    assert story(problem, found)[0].changes[0].needed_by == (2,)
    graph = action_graph(problem, found)
    [unlocked] = graph.predecessors(("action", 0))
    assert list(graph.predecessors(unlocked)) == [("action", 1)]
    assert "changes open if unlocked" in graph.nodes["action", 0]["label"]


FILE = """
entities.gate = { tags = "door", facts = { locked = false, open = false } }
goal.gate.open = true
[actions.push]
target = "door"
effects."{target}".open = { if = { "{target}".locked = false }, then = true }
effects.noise = %s
"""


def loaded(tmp_path, effect):
    (tmp_path / "door.toml").write_text(FILE % effect)
    return load_problem(tmp_path / "door.toml")


def test_a_file_has_them_too(tmp_path):
    effect = (
        "{ if = { a = true }, then = { add = 1 }, else = { if = { gate.open = true }, then = 0 } }"
    )
    problem = loaded(tmp_path, effect)
    assert problem.actions[0].effects == {
        "noise": only_if({"a": True}, add(1), only_if({"gate.open": True}, 0)),
        "{target}.open": only_if({"{target}.locked": False}, True),
    }
    assert AStarPlanner().plan(problem).cost == 1
    assert is_valid(tomllib.loads(f"actions.push.effects.noise = {effect.replace('gate.', '')}"))
    assert not is_valid(
        tomllib.loads("actions.push.effects.noise = { if = { a = true }, then = [] }")
    )


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ("{ if = { a = true } }", "noise.then: this key is required"),
        ("{ then = 1 }", "noise.if: this key is required"),
        ("{ if = true, then = 1 }", "noise.if: expected a table"),
        ("{ if = { a = true }, then = 1, els = 2 }", "did you mean 'else'"),
        ("{ if = { a = true }, then = 1, else = true }", "noise.else: the fact is a bool"),
        ("{ if = { a = { add = 1 } }, then = 1 }", "noise.if.a.add: add is an effect"),
        ("{ if = { a = { same_as = 'b' } }, then = 1 }", "a fixed value or range"),
        ("{ if = { '{x}.a' = true }, then = 1 }", "there is no parameter 'x'"),
        ("{ if = { a = true }, then = { if = {}, then = 1 } }", "only else may have another if"),
    ],
)
def test_mistakes_in_a_file_are_named(tmp_path, effect, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, effect)
