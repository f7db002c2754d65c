"""Explanations, checks, graphs and traces of plans about things."""

import attrs
import pytest
from hypothesis import given, settings

from goap import (
    Action,
    Agent,
    AStarPlanner,
    Entity,
    Goal,
    NeedsPlanner,
    Problem,
    Target,
    Task,
    add,
    at_least,
    same_as,
    subtract,
)
from goap.analysis import action_graph, check, explain, explain_plan
from goap.analysis.obstacles import obstacles
from goap.analysis.outline import outline
from goap.analysis.timeline import describe
from goap.errors import InputError
from goap.testing import problems
from tests.agents.test_things import PickUp, Store, hauler, stocked, yard
from tests.agents.watching import events, new_world

PICK_UP = Action("pick_up", PickUp.pre, PickUp.effects, target="item")
STORE = Action("store", Store.pre, Store.effects, target="pile", params=Store.params)
NO_WOOD = "store would help, but woodpile.takes is 'wood' and no item has that kind"


def problem_of(goal, actions=(PICK_UP, STORE), logs=4, rocks=3, more=()):
    things = [Target("woodpile", (0, 0), "pile", facts={"takes": "wood", "count": 0}), *more]
    for name, kind, count in (("log", "wood", logs), ("rock", "stone", rocks)):
        facts = {"kind": kind, "loose": True}
        things += [Target(f"{name}{n}", (3 + n, 0), "item", facts=facts) for n in range(count)]
    return Problem({}, goal, actions, targets=things, position=(0, 0))


def explained(problem):
    return explain(problem, AStarPlanner().plan(problem))


def summary(report):
    return [(f.kind, f.subject, f.suggestion) for f in report.findings if f.kind != "out_of_reach"]


def cause_for(agent):
    agent.world.update(0.2)
    return agent.snapshot().goals[0].cause


class TestExplain:
    def test_it_names_the_static_facts_that_left_no_binding(self):
        assert NO_WOOD in explained(problem_of(stocked(1), logs=0))

    def test_a_goal_that_no_entity_fits(self):
        goal = Goal("g", {"{x}.kind": "gold", "carrying": "{x}"}, for_any={"x": "item"})
        assert "no item has, or can be given, kind = 'gold'" in explained(problem_of(goal))
        [cause] = explained(problem_of(attrs.evolve(goal, for_any={"x": "items"}))).causes
        assert (cause.kind, cause.suggestion) == ("no_target", "item")

    @pytest.mark.parametrize(
        ("label", "verdict"),
        [
            ("store(woodpile, item=log3)", "costs 14, which is 6 more"),
            ("store(item=log2)", "costs 12, which is 4 more"),
            ("store(woodpile,item=rock1)", "woodpile.takes is 'wood' and rock1.kind is 'stone'"),
        ],
    )
    def test_why_not_takes_a_binding(self, label, verdict):
        problem = problem_of(stocked(1))
        report = explain_plan(problem, AStarPlanner().plan(problem), why_not=label)
        assert verdict in str(report.why_not)

    def test_why_not_refuses_an_unknown_entity(self):
        problem = problem_of(stocked(1))
        with pytest.raises(InputError, match="did you mean"):
            explain_plan(problem, AStarPlanner().plan(problem), why_not="store(woodpile, item=lg3)")


class TestCheck:
    def test_bindings_that_cannot_run_are_no_fault_while_one_can(self):
        assert not check(problem_of(stocked(1))).findings

    @pytest.mark.parametrize(
        ("change", "found"),
        [
            ({"params": {"item": "itme"}}, ("no_target", "store", "item")),
            ({"target": "piles"}, ("no_target", "store", "pile")),
            ({"pre": {"{target}.takes": same_as("{item}.knd")}}, ("typo", "knd", "kind")),
            ({"pre": {"{item}.kind": "wod"}}, ("typo", "kind", "wood")),
            ({"pre": {"{item}.count": at_least(1)}}, ("never_set", "count", None)),
            ({"pre": {"{item}.kind": "gold"}}, ("never_runs", "store", None)),
            ({"effects": {"{item}.lose": True}}, ("typo", "lose", "loose")),
        ],
    )
    def test_a_slip_is_reported_once(self, change, found):
        problem = problem_of([], [PICK_UP, attrs.evolve(STORE, **change)], logs=30)
        assert summary(check(problem)) == [found]

    def test_an_entitys_fact_may_be_changed_from_outside(self):
        picky = attrs.evolve(PICK_UP, pre={"{target}.dry": True})
        problem = problem_of(stocked(1), [picky, STORE])
        assert not check(problem)
        assert not check(problem, outside="*.dry").findings

    def test_a_few_things_that_stand_for_many_do_not_run_out(self):
        effects = {"{target}.loose": False, "woodpile.count": add(1)}
        burn = Task(name="burn", target="item", pre={"{target}.loose": True}, effects=effects)
        assert not check(hauler(yard(logs=300), stocked(200), actions=[burn])).findings
        assert "never gets above 3" in check(hauler(yard(logs=3), stocked(200), actions=[burn]))

    def test_a_plain_task_with_many_targets_is_reported_once(self):
        kick = Task(name="kick", target="item", pre={"angry": True}, effects={"calm": True})
        report = check(hauler(yard(logs=30), stocked(1), actions=[PickUp, Store, kick]))
        assert [finding.kind for finding in report.findings] == ["never_set", "never_runs"]
        assert "Nor can it at 29 more targets" in report


class TestAgents:
    @pytest.mark.parametrize("rocks", [2, 500])
    def test_every_account_names_the_static_facts(self, rocks):
        ann = hauler(yard(logs=0, rocks=rocks), stocked(1))
        assert NO_WOOD in cause_for(ann)
        assert NO_WOOD in events(ann.world, "no_plan")[0]["cause"]
        assert NO_WOOD in obstacles(ann, "stocked")[0]
        assert NO_WOOD in check(ann)

    def test_a_parameter_with_no_entity(self):
        assert cause_for(hauler(yard(logs=0), stocked(1))).endswith("but there is no item")

    def test_a_task_that_turns_every_target_down(self):
        class Fussy(Store):
            def targets(self, agent):
                return []

        cause = cause_for(hauler(yard(), stocked(1), actions=[PickUp, Fussy]))
        assert cause.endswith("its targets() offers no pile for that")

    def test_a_thing_that_another_holds(self):
        world = yard(logs=1)
        hauler(world, stocked(1), "bob")
        assert "log0 is reserved by bob" in cause_for(hauler(world, stocked(1)))

    def test_an_amount_that_another_counts_on(self):
        world = new_world()
        world.add(Entity("shed", (9, 0), "store", facts={"planks": 5}))
        pre, effects = {"{target}.planks": at_least(5)}, {"{target}.planks": subtract(5)}
        take = Task(name="take", target="store", pre=pre, effects={**effects, "laden": True})
        for name in ("bob", "ann"):
            last = hauler(world, Goal("load", {"laden": True}), name, [take])
        assert "(it is 5, but others count on 5)" in cause_for(last)
        assert "has opened since" not in obstacles(last, "load")[0]

    @pytest.mark.parametrize("pre", [{}, {"{target}.made": True}])
    def test_an_offered_task(self, pre):
        sleep = Task(name="sleep", pre=pre, effects={"rested": True}, reserves=True, duration=9)
        world = new_world()
        world.add(Entity("bed", (1, 1), facts={"made": True}, offers=[sleep]))
        for name in ("bob", "ann"):
            last = hauler(world, Goal("rest", {"rested": True}), name, actions=())
        assert cause_for(last).endswith("sleep would help, but bed is reserved by bob")
        assert [(a.names, b.names) for a, b in outline(last).links] == [(("sleep",), ("rest",))]
        assert not check(last).findings

    def test_the_outline_links_actions_that_have_no_binding(self):
        ann = hauler(yard(logs=0), Goal("tidy", {"{x}.count": at_least(1)}, for_any={"x": "pile"}))
        ann.world.update(0.2)
        links = [(*a.names, *b.names) for a, b in outline(ann).links]
        assert links == [("pick_up", "store"), ("store", "tidy")]

    def test_a_steps_events_carry_its_parameters(self):
        world = yard()
        hauler(world, stocked(1))
        world.update(5)
        picked, stored = events(world, "finish")
        assert ("params" in picked, stored["params"]) == (False, {"item": "log0"})
        assert describe(stored) == "finishes store(woodpile, item=log0)"


@settings(max_examples=40)
@given(problems(entities=True))
def test_no_account_rules_out_a_goal_that_has_a_plan(problem):
    found = AStarPlanner().plan(problem)
    assert check(problem).ok == bool(found)
    assert bool(explain(problem, found).unreachable) != bool(found)
    marked = action_graph(problem, found or None).nodes(data=True)
    in_plan = {data["action"] for _, data in marked if data["in_plan"] and "action" in data}
    assert in_plan == {step.action for step in (found.steps if found else ())}

    world = new_world()
    for target in problem.targets:
        world.add(Entity(target.name, target.position, target.tags, facts=dict(target.facts)))
    goals, bounds = problem.given_goals, problem.bounds
    ann = world.add(Agent("ann", actions=problem.actions, goals=goals, bounds=bounds))
    assert check(ann).ok or not found
    world.update(0.1)
    assert outline(ann).nodes
    for goal in ann.snapshot().goals:
        assert goal.status != "no plan" or (goal.cause and obstacles(ann, goal.name))


BUILD = Action("build", {"{target}.count": at_least(2)}, {"{target}.built": True}, target="site")
SITES = [Target(f"site{n}", (4 * n, 2), "site", facts={"takes": "wood"}) for n in range(2)]
BUILDING = [PICK_UP, attrs.evolve(STORE, target="site"), BUILD]
UNLOCK = Action(
    "unlock",
    {"carrying": "{key}", "{key}.kind": same_as("{target}.lock")},
    {"{target}.open": True},
    target="door",
    params={"key": "item"},
)
GATE = Target("gate", (9, 0), "door", facts={"lock": "stone"})


@pytest.mark.parametrize(
    ("goal", "actions", "steps"),
    [
        (stocked(4), [PICK_UP, STORE], 8),
        (Goal("g", {"{s}.built": True}, for_all={"s": "site"}), BUILDING, 10),
        (Goal("g", {"{s}.built": True}, for_any={"s": "site"}), BUILDING, 5),
        (Goal("g", {"gate.open": True}), [PICK_UP, UNLOCK], 2),
    ],
)
def test_the_need_driven_planner_hauls_builds_and_fetches(goal, actions, steps):
    problem = problem_of(goal, actions, more=[*SITES, GATE])
    found = NeedsPlanner().plan(problem)
    assert len(found.steps) == steps
    assert found.goal.is_met(problem.replay(found.steps)[-1][1])


def test_ways_names_a_lifted_action():
    conjure = Action("conjure", effects={"{target}.count": add(1)}, target="pile")
    for way in ("store", "conjure"):
        problem = problem_of(attrs.evolve(stocked(1), ways=way), [PICK_UP, STORE, conjure])
        assert NeedsPlanner().plan(problem).steps[-1].name == way
