"""A goal with alternatives, from its file to every report."""

import pytest

from goap import AStarPlanner, InputError
from goap.analysis import action_graph, check, explain
from goap.analysis.alternatives import alternatives
from goap.analysis.story import story
from goap.analysis.why_not import why_not
from goap.files import load_problem

GOAL = "goals.warm.any_of = [{ coat = true }, { fire = true }]\n"
BUY = "actions.buy = { pre = { rich = true }, effects = { coat = true }, cost = 5 }\n"
LIGHT = "actions.light = { pre = { dry = true }, effects = { fire = true } }\n"


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "p.toml").write_text(text)
        return load_problem(tmp_path / "p.toml")

    return load


def test_it_is_out_of_reach_only_if_every_alternative_is(load):
    problem = load(GOAL + BUY + LIGHT)
    explanation = explain(problem, AStarPlanner().plan(problem))
    assert [cause.facts for cause in explanation.causes] == [("rich",), ("dry",)]
    assert not check(problem)
    assert check(load(GOAL + BUY + LIGHT + "start.dry = true"))


def test_reports_follow_the_alternative_that_was_met(load):
    problem = load(GOAL + BUY + LIGHT + "start = { dry = true, rich = true }")
    plan = AStarPlanner().plan(problem)
    assert story(problem, plan)[0].changes[0].needed_by_goal
    assert [other.cost for other in alternatives(problem, plan).plans] == [5]
    assert why_not(problem, plan, "buy").extra_cost == 4
    graph = action_graph(problem, plan)
    assert [graph.nodes["alternative", 0, n]["in_plan"] for n in (0, 1)] == [False, True]


def test_a_file_may_hold_a_need_that_falls(load):
    assert load(GOAL + "needs.heat = { rate = -2, critical = 5 }").needs[0].rate == -2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("goals.g.any_of = []", "goals.g.any_of: expected from 1 to"),
        (GOAL + "goals.warm.conditions = {}", "either conditions or any_of"),
        ("goals.g.any_of = [{ a = true }, { a = 1 }]", r"any_of\[1\].a: the fact is a number"),
    ],
)
def test_a_bad_list_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)
