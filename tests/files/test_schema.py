import json
import tomllib

import attrs
import pytest
from click.testing import CliRunner
from jsonschema import Draft7Validator

from goap import InputError, load_domain
from goap.cli.main import main
from goap.files import facts
from goap.files.domain_schema import AgentGoalTable, DomainFile, TaskTable
from goap.files.problem_schema import BoundsTable, EntityTable, NeedTable
from tests.files.formats import SAVED
from tests.files.yard import YARD

SCHEMA = json.loads(CliRunner().invoke(main, ["schema"]).output)
TABLES = {
    "action": (TaskTable, "actions", {"target": "x"}),
    "goal": (AgentGoalTable, "goals", {"conditions": {}}),
    "entity": (EntityTable, "entities", {}),
    "bounds": (BoundsTable, "bounds", {}),
    "need": (NeedTable, "needs", {"rate": 1, "critical": 1}),
}
VALUES = [-1, 0, 0.5, 2, True, "", "line", "while_walking", [], [1, 2], {}, {"n": "x"}]
is_valid = Draft7Validator(SCHEMA).is_valid


def loads(saved, document):
    try:
        load_domain(saved(json.dumps(document), "file.json"))
    except InputError:
        return False
    return True


def test_the_command_saves_a_sound_schema(tmp_path):
    CliRunner().invoke(main, ["schema", "-o", str(tmp_path / "s.json")])
    assert json.loads((tmp_path / "s.json").read_bytes()) == SCHEMA
    Draft7Validator.check_schema(SCHEMA)


def test_it_has_the_readers_keys():
    keys = {name: set(part.get("properties", ())) for name, part in SCHEMA["definitions"].items()}
    assert set(SCHEMA["properties"]) == {"$schema", *attrs.fields_dict(DomainFile)}
    assert (keys["condition"], keys["effect"]) == (set(facts._CONDITIONS), set(facts._EFFECTS))
    for name, (table, _, _) in TABLES.items():
        assert keys[name] == set(attrs.fields_dict(table))


@pytest.mark.parametrize("name", TABLES)
def test_it_agrees_with_the_reader_on_each_key_of_a_table(saved, name):
    table, section, least = TABLES[name]
    for key in [*attrs.fields_dict(table), "unknown"]:
        for value in VALUES:
            document = {section: {"a": least | {key: value}}}
            assert is_valid(document) == loads(saved, document), document


@pytest.mark.parametrize("table", ["pre", "effects"])
def test_it_agrees_with_the_reader_on_conditions_and_effects(saved, table):
    for key in [*facts.RESERVED, "atleast"]:
        for value in [*VALUES, None, {"none": True}]:
            document = {"actions": {"a": {table: {"fact": {key: value}}}}}
            assert is_valid(document) == loads(saved, document), document


def test_it_agrees_with_the_reader_at_the_top(saved):
    for key in [*SCHEMA["properties"], "unknown"]:
        for value in VALUES:
            document = {"start": {}, key: value}
            assert is_valid(document) == loads(saved, document), document


def test_whole_files_pass():
    assert is_valid(tomllib.loads("#:schema ./goap.schema.json\n" + YARD))
    assert is_valid(tomllib.loads((SAVED / "problem.toml").read_text("utf-8")))
    assert is_valid(json.loads((SAVED / "problem.json").read_bytes()))
