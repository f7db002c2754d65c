import pytest

from goap import Action, Agent, Entity, Goal, GoapError, ModelError, Problem, Task, World
from goap.analysis import check
from goap.model.spelling import Spelling
from survival_sim.config.scenario import load_scenario, scenario_names
from survival_sim.simulation import Survival
from tests.shop_sim.building import small_shop

TEA = Goal("tea", {"tea": True})
BOIL = Action("boil", effects={"water_hot": True})
BREW = Action("brew", {"water_hot": True}, {"tea": True})
SHOP_FACTS = ["*.crates_wanted", "missing", "fed_up", "has_goods"]


def found(report):
    return [(finding.severity, finding.kind, finding.subject) for finding in report.findings]


def test_a_sound_domain_has_no_findings():
    report = check(Problem({}, TEA, [BOIL, BREW]))
    assert report and str(report) == "Passed: 0 errors, 0 warnings."


def test_a_typo_with_all_that_follows_from_it():
    report = check(Problem({}, TEA, [BOIL, Action("brew", {"watter_hot": True}, {"tea": True})]))
    assert not report and "did you mean water_hot?" in report
    assert found(report) == [
        ("error", "typo", "watter_hot"),
        ("error", "out_of_reach", "tea"),
        ("warning", "never_runs", "brew"),
    ]


def test_typos_that_leave_a_plan_possible():
    guarded = Action("boil", {"water_hto": False}, {"water_hot": True})
    assert found(check(Problem({}, TEA, [guarded, BREW]))) == [("error", "typo", "water_hto")]
    kettle = Action("kettle", effects={"waterHot": True})
    assert found(check(Problem({}, TEA, [BOIL, kettle, BREW]))) == [("warning", "typo", "waterHot")]


def test_a_dead_branch_is_a_warning_unless_it_is_opened_from_outside():
    problem = Problem({}, TEA, [BOIL, BREW, Action("buy", {"shop_open": True}, {"tea": True})])
    assert found(check(problem)) == [
        ("warning", "never_set", "shop_open"),
        ("warning", "never_runs", "buy"),
    ]
    assert check(problem) and not check(problem, outside="shop_*").findings


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("key_1", ["key_2"]),
        ("door12", ["door1"]),
        ("on_a_b", ["on_b_a", "on_a_c"]),
        ("at_roomc", ["at_rooma", "at_roomb"]),
        ("has_food", ["has_wood"]),
        ("unlocked", ["locked"]),
        ("has_mop", ["has_map", "mop_wet"]),
    ],
)
def test_patterned_names_are_not_typos(name, others):
    assert Spelling([name, *others]).meant(name) is None


def guard(**facts):
    attack = Task(name="attack", pre={"armed": True}, effects={"won": True})
    agent = Agent("guard", actions=[attack], goals=Goal("win", {"won": True}), facts=facts)
    return World().add(agent)


def test_an_agents_facts_may_come_from_outside():
    assert ("error", "out_of_reach", "win") in found(check(guard()))
    assert not check(guard(), outside=["armed"]).findings


def test_an_agents_mixed_kinds_name_both_uses():
    (finding,) = check(guard(armed=3)).findings
    assert finding.kind == "mixed_kinds" and "'attack'" in finding.text and "start" in finding.text


def test_something_else_is_refused():
    with pytest.raises(ModelError, match="check takes a Problem"):
        check([BOIL])


def assert_passes_until_misspelled(agent, outside):
    report = check(agent, outside=outside)
    assert [f for f in report.findings if f.kind != "no_target"] == []
    task = next(task for task in agent.actions if isinstance(task.pre, dict) and task.pre)
    (fact, test), *others = task.pre.items()
    slip = fact[0] + fact
    task.pre = {slip: test, **dict(others)}
    errors = check(agent, outside=outside).errors
    assert (slip, fact) in [(error.subject, error.suggestion) for error in errors]


@pytest.mark.parametrize("role", ["employee", "customer"])
def test_the_shop_passes(role):
    shop = small_shop(dirt={"opening_spills": 2})
    customer = shop.send_in("milk")
    shop.run_for(3)
    assert_passes_until_misspelled(
        customer if role == "customer" else shop.employees[0], SHOP_FACTS
    )


@pytest.mark.parametrize("scenario", scenario_names())
def test_the_survival_world_passes(scenario):
    simulation = Survival(load_scenario(scenario))
    simulation.update(2)
    assert all(check(survivor) for survivor in simulation.survivors)
    outside = ["can_search", "knows_source_for_*", "packed_*"]
    assert_passes_until_misspelled(simulation.survivors[0], outside)


def test_an_agents_action_is_named_with_its_target_once():
    world = World()
    world.add(Entity("gate", (1, 1), "door"))
    opening = Task(name="open", target="door", pre={"has_key": True}, effects={"tea": True})
    porter = world.add(Agent("porter", actions=[opening], goals=TEA))
    texts = " ".join(finding.text for finding in check(porter).findings)
    assert "open(gate)" in texts and "(gate)(gate)" not in texts


def test_mixed_kinds_have_the_fact_as_their_subject(tmp_path):
    class Count(Task):
        pre = {"sheep": True}

        def effects(self, target):
            return {"sheep": 3}

    file = tmp_path / "sheep.toml"
    file.write_text("goal.sheep = true\nactions.count.effects.sheep = 3\n")
    shepherd = World().add(Agent("shepherd", actions=[Count()], goals=TEA))
    for subject in (file, shepherd):
        assert found(check(subject)) == [("error", "mixed_kinds", "sheep")]


def test_another_error_about_a_fact_is_not_taken_for_mixed_kinds():
    class Confused(Task):
        def effects(self, target):
            raise ModelError("the fact is that I do not know")

    with pytest.raises(GoapError, match="I do not know"):
        check(World().add(Agent("sage", actions=[Confused()], goals=TEA)))


@pytest.mark.parametrize(
    ("cost", "reads", "idle", "warns"),
    [
        (lambda state: len(state), None, 8, True),
        (lambda state: len(state), None, 7, False),
        (lambda state: len(state), ["water_hot"], 8, False),
        (lambda state: 1 + state["water_hot"], None, 8, False),
    ],
)
def test_a_function_that_keeps_idle_actions_in_the_search(cost, reads, idle, warns):
    brew = Action("brew", {"water_hot": True}, {"tea": True}, cost, reads=reads)
    fidgets = [Action(f"fidget{n}", effects={f"calm{n}": True}) for n in range(idle)]
    report = check(Problem({}, TEA, [BOIL, brew, *fidgets]))
    assert found(report) == [("warning", "undeclared_reads", "brew")] * warns
    assert ("reads=" in report) == warns
