import re
from itertools import product

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings

from benchmarks.pddl_export import NAMES, outcome, read_back, varied_problems
from goap import (
    Action,
    AStarPlanner,
    Goal,
    Need,
    Problem,
    Target,
    add,
    at_least,
    at_most,
    computed,
    is_not,
    only_if,
    same_as,
    subtract,
)
from goap.cli.main import main
from goap.errors import InputError, ModelError
from goap.files import load_pddl, pddl_output, save_pddl
from goap.model.formulas import value_of
from goap.pddl.export import compilation
from goap.pddl.export.names import Names
from goap.pddl.export.steps import SymbolicStep
from goap.pddl.export.variables import Variables
from goap.pddl.export.writer import exported

DONE = Goal("done", {"done": True})
FINISH = Action("finish", {}, {"done": True})


def cost(problem):
    return getattr(AStarPlanner().plan(problem), "cost", None)


def requirements(problem):
    return re.search(r":requirements (.*)\)", exported(problem, "p").domain)[1]


@settings(max_examples=8, suppress_health_check=list(HealthCheck))
@given(varied_problems())
def test_reading_back_keeps_the_cheapest_cost(tmp_path, problem):
    assert outcome(problem, tmp_path) in ("same cost", "no plan, both")


@pytest.mark.parametrize("rate", [1, -1, 0])
@pytest.mark.parametrize("limits", [(None, None), (-4, 4), (None, 2), (-2, None), (3, 4), (-4, -3)])
def test_a_step_does_to_a_need_just_what_the_model_does(rate, limits):
    need = Need("need", rate, 2 * (rate or 1))
    effects = [add(1), add(-1), add(6), add(-6), 0, 3, -3, 9, same_as("other")]
    effects += [only_if({"need": at_most(1)}, add(-1), 3), only_if({"other": 3}, add(2))]
    for effect, duration in product([None, *effects], [0, 1.5]):
        action = Action("act", {}, {} if effect is None else {"need": effect}, duration=duration)
        problem = Problem({"other": 0}, DONE, [action], needs=[need], bounds={"need": limits})
        [action] = problem.bound_actions
        step = SymbolicStep(problem, Variables(problem, Names()), action, {}, 0)
        changes, breaks = list(step.changes()), step.breaks_rule(need)
        for level, other in product([-4, -2.5, -2, -0.5, 0, 0.5, 1, 2, 2.5, 4], [3, -5]):
            level = problem.bounds.clamp("need", level)
            state = problem.state.updated({"need": level, "other": other})
            after = [
                value_of(value, state) + level * (how == "+")
                for when, _, how, value in changes
                if value_of(when, state)
            ]
            assert (after or [level]) == [problem.successor(state, action)[1]["need"]]
            is_refused = problem.successor(state, action, mind_needs=True) is None
            assert value_of(breaks, state) == is_refused


@pytest.mark.parametrize(("has_food", "expected"), [(True, 6), (False, 1)])
def test_the_rule_on_needs_is_kept_unless_no_plan_keeps_it(tmp_path, has_food, expected):
    actions = [
        Action("work", {}, {"done": True}, duration=6),
        Action("eat", {"food": True}, {"hunger": 0}, cost=5),
    ]
    start = {"hunger": 5, "food": has_food}
    problem = Problem(start, DONE, actions, needs=[Need("hunger", 1, 8)])
    assert cost(read_back(problem, tmp_path)) == cost(problem) == expected
    assert bool(exported(problem, "p").notes) != has_food


def test_the_goal_is_the_most_urgent_that_has_a_plan(tmp_path):
    problem = Problem({}, [Goal("fly", {"wings": True}, 9), DONE], [FINISH])
    assert save_pddl(problem, tmp_path) == ["Of 2 unmet goals, this is for 'done'."]
    assert cost(read_back(problem, tmp_path)) == 1


@pytest.mark.parametrize(
    ("start", "goals", "expected"),
    [
        ({}, [], 0),
        ({"done": True}, DONE, 0),
        ({}, DONE, None),
        ({"n": 1}, Goal("g", {"n": 2}), None),
    ],
)
def test_a_problem_with_no_actions(tmp_path, start, goals, expected):
    assert cost(read_back(Problem(start, goals), tmp_path)) == expected


def test_only_what_the_problem_needs_is_required():
    leave = Action("leave", {"done": False, "room": is_not("hall")}, {"room": "hall"})
    goal = Goal.any_of("either", [{"done": True}, {"room": "hall"}])
    assert requirements(Problem({"room": "shed"}, DONE, [FINISH, leave])) == ":strips"
    assert requirements(Problem({}, goal, [FINISH, leave])) == ":strips :action-costs"
    spend = Action("spend", {"gold": at_least(2)}, {"gold": subtract(2), "done": True})
    bounds = {"gold": (0, 9)}
    assert requirements(Problem({}, DONE, [spend], bounds=bounds)) == ":strips :numeric-fluents"
    earn = Action("earn", {}, {"gold": add(2)})
    assert ":conditional-effects" in requirements(Problem({}, DONE, [earn], bounds=bounds))


def test_any_names_become_legal_and_distinct(tmp_path):
    given = [*NAMES, "axe", "axe-2", "fact", "_", "?x", "\ud800", "a" * 90, "a" * 91]
    names = Names()
    made = [names.new(each, "fact") for each in given * 2]
    assert len(set(made)) == len(made)
    assert all(re.fullmatch("[a-z][a-z0-9_-]*", each) for each in made)
    chain = zip(given, [*given[1:], "done"], strict=True)
    problem = Problem({given[0]: True}, DONE, [Action(b, {a: True}, {b: True}) for a, b in chain])
    assert cost(read_back(problem, tmp_path)) == len(given)


def test_a_problem_that_was_read_from_pddl_is_written_again(tmp_path):
    (tmp_path / "d.pddl").write_text("""
        (define (domain d) (:predicates (hot)) (:functions (x) (y) (total-cost))
          (:action heat :effect (and (when (> (* (x) (y)) 3) (hot)) (increase (total-cost) (x))))
          (:action grow :precondition (< (* (x) (x)) 30)
            :effect (and (increase (x) (y)) (when (hot) (increase (x) 2)) (scale-up (y) 2)
                         (increase (total-cost) 1) (when (hot) (increase (total-cost) 3)))))""")
    (tmp_path / "t.pddl").write_text("""
        (define (problem t) (:domain d) (:init (= (x) 1) (= (y) 1))
          (:goal (and (hot) (= (x) 6) (> (+ (x) (y)) 9))) (:metric minimize (total-cost)))""")
    problem = load_pddl(tmp_path / "d.pddl", tmp_path / "t.pddl")
    assert cost(read_back(problem, tmp_path)) == cost(problem) == 7


@pytest.mark.parametrize(
    ("options", "part"),
    [
        ({"cost": lambda state: 1}, "cost"),
        ({"when": lambda state: True}, "when= check"),
        ({"duration": lambda state: 1}, "duration"),
        ({"effects": {"n": computed(lambda state: 1)}}, "computed effect"),
    ],
)
def test_a_function_is_refused_with_its_action(tmp_path, options, part):
    problem = Problem({}, DONE, [Action("odd", **options)], needs=[Need("hunger", 1, 8)])
    with pytest.raises(ModelError, match=f"action 'odd' cannot .* its {part} is a function"):
        save_pddl(problem, tmp_path / "out")
    assert not any(tmp_path.iterdir())


def test_too_many_walks_are_refused(monkeypatch):
    monkeypatch.setattr(compilation, "MAX_WALKS", 10)
    targets = [Target(f"t{n}", (n, 0), "tree") for n in range(4)]
    problem = Problem({}, DONE, [Action("visit", target="tree")], targets=targets)
    with pytest.raises(ModelError, match=r"'visit\(t2\)'.* limit of 10"):
        exported(problem, "p")


def test_neither_file_is_replaced_unless_both_can_be(tmp_path):
    (tmp_path / "domain.pddl").write_text("old")
    (tmp_path / "task.pddl").mkdir()
    with pytest.raises(InputError, match=r"task\.pddl"):
        save_pddl(Problem({}, DONE, [FINISH]), tmp_path)
    assert (tmp_path / "domain.pddl").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_failure_leaves_no_new_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(pddl_output, "FILE_NAMES", ("domain.pddl", "missing/task.pddl"))
    with pytest.raises(InputError):
        save_pddl(Problem({}, DONE, [FINISH]), tmp_path / "a" / "b")
    assert not any(tmp_path.iterdir())


def test_the_command(tmp_path):
    file, out = tmp_path / "2 hunts.toml", tmp_path / "new" / "out"
    file.write_text("""
        goal = { done = true }
        actions.shoot = { effects = { done = true }, cost = 2, chance = 0.5 }
        actions.wish = { effects = { done = true }, chance = 0 }""")
    result = CliRunner().invoke(main, ["export", str(file), "--pddl", str(out)])
    assert result.exit_code == 0, result.output
    assert cost(load_pddl(out / "domain.pddl", out / "task.pddl")) == 4
    result = CliRunner().invoke(main, ["export", str(file), "--pddl", str(file)])
    assert result.exit_code == 2
    assert "this is a file; give a folder" in result.output
