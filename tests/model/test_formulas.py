"""Formulas compile to actions that do just what the formulas say."""

import pickle
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goap import AStarPlanner, Goal, add, at_least, at_most
from goap.model.effects import as_effect
from goap.model.formula_compiler import FormulaCompiler
from goap.model.formulas import COMPARISONS, formula

FLAGS, NUMBERS = "pqr", "xyz"


def number(random, depth):
    if not depth or random.random() < 0.4:
        return random.choice([*NUMBERS, *NUMBERS, 0, 1, 2, 0.5, -3])
    return random.choice("++--*"), number(random, depth - 1), number(random, depth - 1)


def condition(random, depth):
    choice = random.random()
    if not depth or choice < 0.25:
        return random.choice([*FLAGS, *FLAGS, True])
    if choice < 0.5:
        return random.choice(list(COMPARISONS)), number(random, 2), number(random, 1)
    if choice < 0.6:
        return "not", condition(random, depth - 1)
    return random.choice(["and", "or"]), *[condition(random, depth - 1) for _ in range(3)]


def change(random):
    test = random.choice([True, condition(random, 1), condition(random, 2)])
    if random.random() < 0.5:
        return test, random.choice(FLAGS), "=", random.random() < 0.5
    return test, random.choice(NUMBERS), random.choice("++="), number(random, random.randint(0, 1))


def built(tree):
    return formula(tree[0], *map(built, tree[1:])) if isinstance(tree, tuple) else tree


def as_python(tree):
    if not isinstance(tree, tuple):
        return str(tree)
    name, *parts = tree[0], *map(as_python, tree[1:])
    return f"(not {parts[0]})" if name == "not" else f"({f' {name} '.join(parts)})"


def evaluated(tree, values):
    return eval(as_python(tree), {}, values)


def applied(changes, before):
    after, added = dict(before), set()
    for test, fact, operator, value in changes:
        if evaluated(test, before) and fact not in added:
            value = evaluated(value, before)
            after[fact] = after[fact] + value if operator == "+" else value
            added |= {fact} if value is True and fact in FLAGS else set()
    return after


@settings(max_examples=80)
@given(st.randoms(use_true_random=True))
def test_compiled_steps_and_goals_agree_with_python(random):
    compiler, goal = FormulaCompiler(), condition(random, 3)
    schemas = [(condition(random, 3), [change(random) for _ in range(4)]) for _ in range(4)]
    actions = [
        action
        for name, (pre, changes) in zip(map(str, count()), schemas, strict=False)
        for action in compiler.actions(
            name, built(pre), [(built(c), f, op, built(v)) for c, f, op, v in changes], 1
        )
    ]
    values = {f: random.random() < 0.5 for f in FLAGS} | {f: random.randint(0, 3) for f in NUMBERS}
    problem = compiler.problem(values, compiler.goal("goal", built(goal)), actions)
    state = problem.state
    for _ in range(3):
        assert problem.goals[0].is_met(state) == evaluated(goal, values)
        onward = {int(step.name): after for step, after in problem.successors(state)}
        assert list(onward) == [n for n, (pre, _) in enumerate(schemas) if evaluated(pre, values)]
        if not onward:
            break
        chosen = random.choice(list(onward))
        state, values = onward[chosen], applied(schemas[chosen][1], values)
        assert {fact: state[fact] for fact in values} == values


def test_a_linear_comparison_becomes_one_fact_that_actions_add_to():
    compiler = FormulaCompiler()
    actions = [
        action
        for fact in "ab"
        for action in compiler.actions(fact, formula("<", fact, 5), [(True, fact, "+", 1)], 1)
    ]
    goal = compiler.goal("goal", formula(">=", formula("*", 2, "b"), formula("+", "a", "a", 6)))
    problem = compiler.problem({"a": 1, "b": 0}, goal, actions)
    assert goal == Goal("goal", {"a - b": at_most(-3)})
    assert problem.actions[1].effects == {"b": add(1), "a - b": add(-1)}
    assert AStarPlanner().plan(pickle.loads(pickle.dumps(problem))).cost == 4


def test_deleting_a_fact_if_it_holds_is_a_plain_effect():
    [action] = FormulaCompiler().actions("wash", True, [("dirty", "dirty", "=", False)], 1)
    assert action.effects == {"dirty": as_effect(False, "")}


def test_many_disjunctions_stay_one_action():
    clauses = [formula("or", f"a{n}", f"b{n}") for n in range(30)]
    pre = formula("and", formula(">=", "x", 1), *clauses)
    [action] = FormulaCompiler().actions("go", pre, [], 1)
    assert action.pre == {"x": at_least(1)}
    assert len(action.reads) == 60


@pytest.mark.parametrize("name", COMPARISONS)
def test_a_comparison_that_divides_by_zero_is_false(name):
    assert formula(name, formula("/", 1, "x"), 1)({"x": 0}) is False
    assert not FormulaCompiler().actions("go", formula(name, formula("/", 1, 0), 1), [], 1)
