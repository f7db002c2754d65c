"""What PDDL files mean, and how mistakes in them are told."""

import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from goap import AStarPlanner, InputError
from goap.cli.main import main
from goap.files import load_pddl
from goap.pddl import grounding, instantiation

DOMAIN = """(define (domain post)
  (:requirements :typing :action-costs)
  (:types van bike - vehicle town)
  (:constants depot - town)
  (:predicates (at ?v - vehicle ?t - town) (seen ?t - town))
  (:functions (miles ?a ?b - town) (total-cost) - number)
  (:action ride
    :parameters (?v - vehicle ?a ?b - town)
    :precondition (at ?v ?a)
    :effect (and (not (at ?v ?a)) (at ?v ?b) (seen ?b)
                 (increase (total-cost) (miles ?a ?b)))))
"""
TASK = """(define (problem round) (:domain post)
  (:objects red - van ely wye - town)
  (:init (at red depot) (= (total-cost) 0)
    (= (miles depot ely) 2) (= (miles ely wye) 0) (= (miles depot wye) 7))
  (:goal (seen wye))
  (:metric minimize (total-cost)))
"""
BEST = ["ride(red, depot, ely)", "ride(red, ely, wye)"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(domain=DOMAIN, task=TASK, encoding="utf-8"):
    Path("d.pddl").write_bytes(domain.encode(encoding))
    Path("t.pddl").write_bytes(task.encode(encoding))
    return "d.pddl", "t.pddl"


def solved(*texts):
    found = AStarPlanner().plan(load_pddl(*saved(*texts)))
    return (found.cost, list(map(str, found.steps))) if found else None


def cost_of(actions, start, goal, metric=""):
    domain = f"""(define (domain d) (:types t u) (:constants a b c - t)
        (:predicates (p) (q) (r ?x - t) (s ?x ?y - t)) (:functions (x) (y) (w ?x - t)) {actions})"""
    result = solved(domain, f"(define (problem p) (:init {start}) (:goal {goal}) {metric})")
    return result and result[0]


def goap(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_a_road_with_no_length_cannot_be_taken_and_one_may_be_free():
    assert solved() == (2, BEST)
    assert len(load_pddl(*saved()).actions) == 3


def test_with_no_metric_each_step_costs_one():
    task = TASK.replace("(:metric minimize (total-cost))", "")
    assert solved(DOMAIN, task) == (1, ["ride(red, depot, wye)"])


COST, X = "(:metric minimize (total-cost))", "(:metric minimize (x))"
MEANINGS = {
    "a delete comes before an add": (":effect (and (p) (not (p)))", "", "(p)", "", 1),
    "what is not listed is false": (":precondition (not (q)) :effect (p)", "", "(p)", "", 1),
    "conditions read the state before": (":effect (and (q) (when (q) (p)))", "", "(p)", "", 2),
    "forall over no object holds": (":effect (p)", "", "(and (p) (forall (?u - u) (q)))", "", 1),
    "one variable twice": (
        ":parameters (?x - t) :precondition (s ?x ?x) :effect (r ?x)",
        *("(s a b) (s c c)", "(or (r a) (r b))", "", None),
    ),
    "an untyped parameter": (
        ":parameters (?x) :precondition (r ?x) :effect (p)",
        *("(r b)", "(p)", "", 1),
    ),
    "nested effects": (
        ":effect (forall (?x - t) (when (r ?x) (forall (?y - t) (when (r ?y) (s ?x ?y)))))",
        *("(r a)", "(and (s a a) (not (s b a)))", "", 1),
    ),
    "exists keeps its type": (
        ":parameters (?x - t) :effect (when (exists (?u - u) (and (= ?u ?x) (q))) (p))",
        *("(q)", "(p)", "", None),
    ),
    "a swap": (
        ":effect (and (assign (x) (y)) (assign (y) (x)))",
        *("(= (x) 1) (= (y) 2)", "(and (= (x) 2) (= (y) 1))", "", 1),
    ),
    "scaling": (":effect (scale-up (x) 2)", "(= (x) 1)", "(= (x) 8)", "", 3),
    "tenths": (":effect (increase (x) 0.1)", "(= (x) 0)", "(= (x) 0.3)", "", 3),
    "no value fails a test": (":effect (p)", "", "(and (p) (not (> (x) 1)))", "", None),
    "no value cannot grow": (":effect (and (p) (increase (x) 1))", "", "(p)", "", None),
    "a value may come": (":effect (assign (x) 0)", "", "(= (x) 0)", "", 1),
    "a division by zero": (":effect (and (p) (assign (y) (/ 1 (x))))", "(= x 0)", "(p)", "", None),
    "every cost is one": (":effect (and (p) (increase (total-cost) 1))", "", "(p)", COST, 1),
    "costs add up": (
        ":effect (and (p) (increase (total-cost) 2) (forall (?x - t) (increase (total-cost) 1)))",
        *("", "(p)", COST, 5),
    ),
    "a cost that depends on the state": (
        ":effect (and (increase (y) 1) (increase (x) (y)) (when (> (y) 1) (increase (x) 10)))",
        *("(= (x) 100) (= (y) 0)", "(= (y) 3)", X, 13),
    ),
    "a discount": (
        ":effect (and (p) (increase (x) 5) (when (q) (decrease (x) 2)) (when (p) (not (q))))",
        *("(q) (= (x) 0)", "(p)", X, 3),
    ),
    "a cost that a number takes from": (
        ":effect (and (increase (y) 1) (increase (x) (- 10 (y))))",
        *("(= (x) 0) (= (y) 0)", "(= (y) 2)", X, 19),
    ),
    "time is the number of steps": (
        ":effect (increase (x) 1)",
        *("(= (x) 0)", "(= (x) 2)", "(:metric minimize (+ (* 4 (total-time)) (* 5 (x))))", 18),
    ),
}


@pytest.mark.parametrize("case", MEANINGS)
def test_meaning(case):
    action, *task, cost = MEANINGS[case]
    assert cost_of(f"(:action go {action})", *task) == cost


@pytest.mark.parametrize(
    ("effect", "cause"),
    [
        ("(assign (x) 0)", "may fall, as tidy changes x"),
        ("(assign (x) (* (y) (y)))", "may fall"),
        ("(scale-down (x) 2)", "may fall"),
        ("(decrease (x) (y))", "may fall"),
        ("(when (p) (decrease (x) 1))", "negative cost, -1 for tidy"),
    ],
)
def test_a_step_that_lowers_the_metric_is_refused_though_the_goal_does_not_need_it(effect, cause):
    work = "(:action work :effect (and (p) (increase (x) 5) (increase (y) 1)))"
    with pytest.raises(InputError, match=cause):
        cost_of(f"{work} (:action tidy :effect {effect})", "(= (x) 0) (= (y) 0)", "(p)", X)


@pytest.mark.parametrize("name", ["always", "sometime", "unknown", "oneof"])
def test_a_predicate_may_be_named_like_a_word_of_the_parser(name):
    domain = f"""(define (domain d) (:predicates ({name} ?x))
        (:action clear :parameters (?x) :precondition ({name} ?x) :effect (not ({name} ?x))))"""
    task = f"(define (problem p) (:objects a) (:init ({name} a)) (:goal (not ({name} a))))"
    assert solved(domain, task) == (1, ["clear(a)"])


def test_a_type_an_object_a_predicate_and_an_action_may_share_a_name():
    domain = """(define (domain d) (:types key) (:predicates (key ?k - (either key object)))
        (:action key :parameters (?k - key) :effect (key ?k)))"""
    task = "(define (problem p) (:objects key - key) (:init) (:goal (key key)))"
    assert solved(domain, task) == (1, ["key(key)"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(encoding):
    def typed(text):
        text = text.upper().replace("\n", "; café :-(\r\n").replace("  ", "\t\xa0")
        return '(in-package "PDDL")\r\n' + text.replace("- TOWN", "-TOWN")

    assert solved(typed(DOMAIN), typed(TASK), encoding) == (2, BEST)


MISTAKES = [
    ("(seen ?b)", "(sen ?b)", "d.pddl: line 10: there is no predicate 'sen'; did you mean 'seen'?"),
    ("(seen ?b)", "(seen ?c)", "d.pddl: line 10: there is no variable '?c'"),
    ("(seen ?b)", "(seen ?a ?b)", "d.pddl: line 10: 'seen' takes 1 argument, not 2"),
    ("(seen ?b)", "(or (seen ?b))", "d.pddl: line 10: 'or' cannot stand here"),
    ("(seen ?t - town))", "(seen ?t - town)", "d.pddl: line 5: a ')' is missing between here"),
    (":effect", ":effects", "d.pddl: line 10: expected one of :parameters, :precondition, :eff"),
    ("vehicle town)", "vehicle vehicle - van)", "d.pddl: line 3: type 'vehicle' is a subtype of"),
    ("red - van", "red - vann", "t.pddl: line 2: there is no type 'vann'; did you mean 'van'?"),
    ("(at red depot)", "(at depot red)", "t.pddl: line 3: 'depot' is of type 'town', not 'veh"),
    ("(seen wye))", "(seen wye)))", "t.pddl: line 6: this ')' closes nothing"),
    ("(:goal (seen wye))", "", "t.pddl: line 1: there is no :goal"),
    ("wye) 7)", "wye) 7,5)", "t.pddl: line 4: expected a number of up to 15 digits, not '7,5'"),
    ("ely wye) 0", "depot ely) 3", "t.pddl: line 4: (miles depot ely) is given two values"),
    ("(seen wye)", "(not " * 50, "t.pddl: line 5: brackets are nested deeper than the limit"),
    ("(:action", "(:durative-action", "d.pddl: line 7: not supported: durative actions"),
    ("(:action", "(:derived", "d.pddl: line 7: not supported: derived predicates"),
    ("- number", "- town", "d.pddl: line 6: not supported: object fluents"),
    ("(?v - vehicle", "(?v - (either van bike)", "d.pddl: line 8: not supported: 'either'"),
    ("minimize", "maximize", "t.pddl: line 6: not supported: a metric to maximize"),
    ("(at red depot)", "(at 9 (seen ely))", "t.pddl: line 3: not supported: timed initial lit"),
    ("(seen wye)", "(preference p (seen wye))", "t.pddl: line 5: not supported: preferences"),
    ("wye) 7)", "wye) -7)", "t.pddl: not supported: a negative cost, -7 for ride(red, depot, wye)"),
    ("minimize (total-cost)", "minimize (* total-cost total-cost)", "t.pddl: not supported: a m"),
    ("minimize (total-cost)", "minimize (miles ely ely)", "t.pddl: the metric has no value"),
]


@pytest.mark.parametrize(("old", "new", "message"), MISTAKES)
def test_a_mistake_is_told_with_its_place(old, new, message):
    with pytest.raises(InputError) as caught:
        load_pddl(*saved(DOMAIN.replace(old, new), TASK.replace(old, new)))
    assert str(caught.value).startswith(message)


def test_the_files_in_the_wrong_order():
    with pytest.raises(InputError, match="give the domain first"):
        load_pddl(*saved(TASK, DOMAIN))


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "unified_planning.environment", None)
    with pytest.raises(InputError, match=r"pip install 'goap-toolkit\[pddl\]'"):
        load_pddl(*saved())


@pytest.mark.parametrize(
    ("module", "limit"),
    [(grounding, "ACTIONS"), (instantiation, "TRIES"), (instantiation, "EFFECTS")],
)
def test_grounding_stops_at_its_limits(monkeypatch, module, limit):
    monkeypatch.setattr(module, f"MAX_{limit}", 2)
    with pytest.raises(InputError, match=rf"{limit.lower()}, at action 'ride' \(1 vehicle × 3"):
        load_pddl(*saved())


def test_plan_prints_json_and_the_competitions_format():
    assert json.loads(goap("plan", *saved(), "--json").stdout)["steps"] == BEST
    assert goap("plan", *saved(), "--ipc").stdout.splitlines() == [
        "(ride red depot ely)",
        "(ride red ely wye)",
        "; cost = 2 (general cost)",
    ]


def test_no_plan_names_the_atom_that_is_out_of_reach():
    run = goap("plan", *saved(task=TASK.replace("(seen wye)", "(seen depot)")), "--ipc")
    assert run.exit_code == 1 and "seen(depot)" in run.stdout and "mean" not in run.stdout
    assert all(line.startswith(";") for line in run.stdout.splitlines())


def test_no_plan_names_a_goal_atom_that_no_action_mentions():
    domain = DOMAIN.replace("(seen ?t - town)", "(seen ?t - town) (port ?t - town)")
    run = goap("plan", *saved(domain, TASK.replace("(seen wye)", "(and (seen wye) (port ely))")))
    assert run.exit_code == 1 and "needs port(ely); no action sets it" in run.stdout


@pytest.mark.parametrize("command", ["explain", "graph"])
def test_other_commands_take_two_files(command):
    run = goap(command, *saved())
    assert run.exit_code == 0 and BEST[1] in run.stdout


def test_why_not_takes_a_schema_or_one_binding():
    assert goap("explain", *saved(), "--why-not", "ride").exit_code == 0
    assert "costs 7" in goap("explain", *saved(), "--why-not", "ride(red, depot, wye)").stdout


def test_check_reports_an_action_only_if_no_binding_can_run():
    assert goap("check", *saved()).stdout.startswith("Passed: 0 errors, 0 warnings")
    idle = "(:action pedal :parameters (?b - bike) :effect (at ?b depot)) (:action"
    run = goap("check", *saved(DOMAIN.replace("(:action", idle)))
    assert run.stdout.startswith("warning: pedal can never run") and "1 warning" in run.stdout


def test_one_file_is_not_enough():
    run = goap("plan", saved()[0])
    assert run.exit_code == 2 and "DOMAIN.pddl TASK.pddl" in run.stderr
