import json
import tomllib

import pytest
from click.testing import CliRunner

from goap import AStarPlanner, InputError, load_domain, load_problem
from goap.cli.main import main
from tests.files.yard import YARD

STEPS = ["pick_up(log)", "store(woodpile, item=log)"]
GOAL = "conditions = { woodpile.count = { at_least = 1 } }"


def planned(path):
    found = AStarPlanner().plan(load_problem(path))
    return ([str(step) for step in found.steps], found.cost) if found else None


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", (STEPS, 6)),
        ("position = [0, 0]", "position = [0, 0]\nspeed = 2", (STEPS, 4)),
        ("position = [0, 0]", "", (STEPS, 4)),
        ('target = "pile"', 'target = "pile"\nreach = 1.5', (STEPS, 4.5)),
        ('target = "pile"', 'target = "pile"\nchance = 0.25', (STEPS, 9)),
        ('target = "pile"', 'target = "pile"\nchance = 0', None),
        ('kind = "wood"', 'kind = "stone"', None),
        ('target = "pile"', 'target = "barn"', None),
        ("woodpile.count", '"woodpile.count"', (STEPS, 6)),
        ('"{target}.count"', '"{target}".count', (STEPS, 6)),
        ("position = [0, 0]", "start.log.loose = false", None),
        ("position = [0, 0]", "bounds.woodpile.count = [0, 0]", None),
        (GOAL, 'for_any.p = "pile"\nconditions."{p}.count" = 1', (STEPS, 6)),
        (GOAL, 'for_all.i = "item"\nconditions."{i}.loose" = false', (STEPS[:1], 3)),
        (GOAL, "conditions.carrying.is_not = { none = true }", (STEPS[:1], 3)),
    ],
)
def test_each_key_has_its_meaning(saved, old, new, expected):
    assert old in YARD
    assert planned(saved(YARD.replace(old, new))) == expected


def test_same_as_copies_as_an_effect(saved):
    text = 'start.a = "x"\ngoal.b = "x"\nactions.copy.effects.b.same_as = "a"'
    assert planned(saved(text)) == (["copy"], 1)


def test_null_is_no_value_in_json(saved):
    text = json.dumps({"$schema": "s.json", **tomllib.loads(YARD)})
    as_json = saved(text.replace('{"none": true}', "null"), "yard.json")
    assert load_problem(as_json).actions == load_problem(saved(YARD)).actions


@pytest.mark.parametrize("load", [load_problem, load_domain])
@pytest.mark.parametrize(
    ("old", "new", "place", "ending"),
    [
        ('"{item}", ', '"{itme}", ', "actions.store.pre.carrying", "did you mean 'item'?"),
        ("{item}.kind", "{iten}.kind", 'actions.store.pre."{target}.takes"', "mean 'item'?"),
        ('"{target}" }', '"{traget}" }', "actions.pick_up.effects.carrying", "mean 'target'?"),
        ('params = { item = "item" }', "", "actions.store.pre.carrying", '{ item = "TAG" }'),
        ('target = "pile"', 'target = "piles"', "actions.store.target", "mean 'pile'?"),
        ('item = "item"', 'item = "itme"', "actions.store.params.item", "mean 'item'?"),
        ('item = "item"', 'item = "\uff49tem"', "actions.store.params.item", "mean 'item'?"),
        ('item = "item"', 'target = "item"', "actions.store.params.target", 'target = "TAG"'),
        ("{item}.kind", "{item}.knid", 'actions.store.pre."{target}.takes"', "mean 'kind'?"),
        ("{target}.count", "{target}.cont", 'actions.store.effects."{target}.cont"', "'count'?"),
        (
            "woodpile.count",
            "woodpile.cuont",
            'goals.stocked.conditions."woodpile.cuont"',
            "'count'?",
        ),
        ("woodpile.count", '"wodpile.count"', 'goals.stocked.conditions."wodpile.count"', "pile'?"),
        ("woodpile.count", "barn.count", "goals.stocked.conditions.barn.count", '"barn.count")'),
        (GOAL, 'for_all.i = "iteem"\n' + GOAL, "goals.stocked.for_all.i", "mean 'item'?"),
        ("count = 0", "count = true", "entities.woodpile.facts.count", '"woodpile.count"'),
        ("loose = true }", "loose = 1 }", "entities.log.facts.loose", '"{target}.loose"'),
        ("{ none = true } }", "false }", "actions.pick_up.effects.carrying", "{ none = true }"),
        ("none = true } }", "none = false } }", "actions.pick_up.pre.carrying.none", "for any"),
        ("[2, 0]", "[2]", "entities.log.position", "not of 1"),
        ('target = "pile"', "chance = 50", "actions.store.chance", "from 0 to 1, not 50"),
        ('target = "pile"', "nearest = 0", "actions.store.nearest", "1 or more, not 0"),
        ("position = [0, 0]", "speed = 0", "speed", "more than zero, not 0"),
    ],
)
def test_a_slip_is_named_with_its_place(saved, load, old, new, place, ending):
    path = saved(YARD.replace(old, new))
    with pytest.raises(InputError) as caught:
        load(path)
    assert (caught.value.file, caught.value.place) == (str(path), place)
    assert caught.value.cause.endswith(ending)


def test_an_agents_key_in_a_problem_points_to_load_domain(saved):
    with pytest.raises(InputError, match=r"goals.stocked.repeat: .* load_domain"):
        load_problem(saved(YARD + "repeat = true"))


def test_braces_stay_text_in_a_file_with_no_parameters(saved):
    text = 'goal."{x}" = "{target}"\nactions.say.effects."{x}" = "{target}"'
    assert planned(saved(text)) == (["say"], 1)


def test_a_grounding_past_the_limit_names_the_file_the_action_and_its_parameters(saved):
    entities = {f"e{n}": {"tags": ["item"]} for n in range(100)}
    actions = {"mix": {"params": dict.fromkeys("abc", "item"), "effects": {"{a}.x": "{b}"}}}
    path = saved(json.dumps({"goal": {}, "entities": entities, "actions": actions}), "big.json")
    with pytest.raises(InputError, match=r"big.json: .*'mix'.* a \(100 tagged 'item'\), b .*, c "):
        load_problem(path)


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("plan", STEPS[1]),
        ("plan --json", STEPS[1]),
        ("explain", STEPS[1]),
        ("check", "Passed"),
        ("graph", "store(woodpile"),
    ],
)
def test_the_commands_take_entities(saved, command, shown):
    result = CliRunner().invoke(main, [*command.split(), str(saved(YARD))])
    assert (result.exit_code, shown in result.output) == (0, True), result.output
