import json
import re
import shutil
import tomllib
from unicodedata import normalize

import pytest

from goap import InputError, load_problem
from survival_sim.config.scenario import load_scenario
from tests.files.formats import FORMATS, SAVED, read_shop, text_of


def with_line_ends(end):
    return lambda text: text.replace("\n", end).encode()


TEAM_MATE = '[[agents]]\nname = "Bo"\nteam = "North "\nposition = [2, 1]\n'
SAVINGS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows line ends": with_line_ends("\r\n"),
    "trailing spaces": with_line_ends(" \t \n"),
    "blank lines": lambda text: with_line_ends("\n\n  \n")("\n" + text),
    "no last line end": lambda text: text.rstrip().encode(),
    "loose accents": lambda text: normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_reads_the_same_however_it_is_saved(tmp_path, name):
    folder = tmp_path / normalize("NFD", "mes données")
    folder.mkdir()
    shutil.copy(SAVED / "shop.map", folder)
    read = FORMATS[name].read
    shutil.copy(SAVED / name, folder)
    clean = read(folder / name)
    path = folder / f"Été 2 {name.upper()}"
    for way, save in SAVINGS.items():
        path.write_bytes(save(text_of(name)))
        assert read(path) == clean, way


@pytest.mark.parametrize(
    ("written", "on_disk"),
    [
        ("café 1.map", normalize("NFD", "café 1.map")),
        (normalize("NFD", "café 1.map"), "café 1.map"),
        ("année/café.map", normalize("NFD", "année/") + "café.map"),
        ("maps\\shop.map", "maps/shop.MAP"),
        ("plan\u202f1.map", "plan\u202f1.map"),
    ],
)
def test_a_map_file_is_found_as_on_the_system_that_saved_it(tmp_path, written, on_disk):
    (tmp_path / on_disk).parent.mkdir(exist_ok=True)
    shutil.copy(SAVED / "shop.map", tmp_path / on_disk)
    shop = tmp_path / "shop.toml"
    shop.write_text(text_of("shop.toml").replace('"shop.map"', f"'{written}'"), "utf-8")
    assert read_shop(shop) == read_shop(SAVED / "shop.toml")


def test_a_loose_accent_written_as_an_escape_is_the_same_letter(tmp_path):
    path = tmp_path / "problem.json"
    path.write_text(json.dumps(tomllib.loads(normalize("NFD", text_of("problem.toml")))))
    assert load_problem(path) == load_problem(SAVED / "problem.toml")


def test_a_scenario_is_named_after_its_file_with_accents_composed(tmp_path):
    path = tmp_path / normalize("NFD", "île.toml")
    path.write_text(text_of("scenario.toml").replace('name = "Île verte"', ""), "utf-8")
    assert load_scenario(path).name == "île"


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("problem.toml", "has_axe = false\n", 'has_axe = "false"\n', "in quotes is a string"),
        ("problem.toml", "wood = 0", 'wood = "0"', "in quotes is a string"),
        ("problem.toml", "at_least = 3", 'at_least = "3"', "write 3 without quotes"),
        ("problem.toml", '["café", "shed"]', '["3", 4]', "mixes a string with a number"),
        ("problem.toml", "2.5", "2,5", "decimal point"),
        ("problem.toml", "rate = 0.5", "rate = 0,5", "decimal point"),
        ("problem.toml", "2.5", '"2,5"', "decimal point"),
        ("problem.toml", "cost = 4", "cost = 4\ncost = 5", "given twice"),
        ("problem.toml", "cost = 4", "cost = -4", "chop.cost: expected zero or more"),
        ("problem.toml", "cost = 4", "cost = inf", "chop.cost: expected a finite number"),
        ("problem.toml", "duration = 4", "duration = nan", "duration: expected a finite"),
        ("problem.toml", "duration = 4", "duration = -4", "duration: expected zero or more"),
        ("problem.json", "2.5", "2,5", "decimal point"),
        ("problem.json", "2.5", "NaN", "cost: expected a finite number"),
        ("problem.json", "2.5", "1e999", "cost: expected a finite number"),
        ("problem.json", "2.5", '2, "cost": 3', "cost: this key is given twice"),
        ("problem.json", '"wood": 0', '"é": 1, "e\\u0301": 2', "é: this key is given twice"),
        ("problem.json", '"shed"', '"\\ud83d"', "half of a character"),
        ("shop.toml", "on = true", 'on = "true"', "write true without quotes"),
        ("shop.toml", "2.29", "2,29", "decimal point"),
        ("shop.toml", "payment = 5", "payment = -5", "payment: must be from 0"),
        ("shop.toml", "[dirt]", "[staff]", "given twice"),
        ("scenario.toml", "hunger = 60", 'hunger = "60"', "write 60 without quotes"),
        ("scenario.toml", "seconds = 2", "seconds = inf", "seconds: expected a finite number"),
        ("scenario.toml", "[body]", TEAM_MATE + "[body]", "team 'north' only in case or spaces"),
        ("moving_ai.map", "width 6", "height 3", "line 3: height is given twice"),
        ("shop.jsonl", '"seed": 3', '"seed": 3, "seed": 4', '"seed" is given twice'),
    ],
)
def test_what_is_ambiguous_or_impossible_is_refused_with_its_cause(tmp_path, name, old, new, cause):
    shutil.copy(SAVED / "shop.map", tmp_path)
    assert old in text_of(name)
    (tmp_path / name).write_text(text_of(name).replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=f"{name}: .*{re.escape(cause)}"):
        FORMATS[name].read(tmp_path / name)


def test_a_row_of_trees_is_not_taken_for_a_dotted_key(tmp_path):
    path = tmp_path / "orchard.toml"
    path.write_text(f'map = """\n{"T." * 40}\n"""\nagents = [{{ name = "A", position = [1, 0] }}]')
    assert load_scenario(path).map.count("T") == 40
