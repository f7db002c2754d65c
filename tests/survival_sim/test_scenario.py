import json

import pytest
from click.testing import CliRunner

from goap import InputError, ModelError
from goap.files import structure
from survival_sim.cli import main
from survival_sim.config.scenario import Scenario, load_scenario, scenario_names
from survival_sim.simulation import Survival

GOOD = """
map = '''
..#.
~.,.
'''
objects = [{ kind = "nut", position = [3, 1] }]
agents = [{ name = "Ada", position = [0, 0], hunger = 60 }]

[kinds.nut]
kind = "food"
benefits = { hunger = 50 }
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(GOOD)
    return path


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize("name", scenario_names())
def test_a_scenario_can_be_made_again_from_a_traces_header(name):
    scenario = load_scenario(name)
    assert structure(json.loads(json.dumps(scenario.as_data())), Scenario) == scenario


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("..#.", "..X.", "map: line 1, column 3: unknown map character 'X'"),
        ("~.,.", "~.,", "map: line 2, column 4: this row has 3 cells"),
        ("..#.\n~.,.", "", "map: the map has no rows"),
        ("..#.", "." * 600, "the limit is 512"),
        ("[3, 1]", "[2, 0]", "objects[0].position: [2, 0] must be grass or sand, not rock"),
        ("[0, 0]", "[0, -1]", "agents[0].position: [0, -1] is off the 4 x 2 map"),
        ("[0, 0]", "[0]", "agents[0].position"),
        ('kind = "nut"', 'kind = "nuts"', "no kind named 'nuts'; did you mean 'nut'?"),
        ('"food"', '"fod"', "kinds.nut.kind"),
        ("benefits", "#", "kinds.nut.benefits: it must do some good or some harm"),
        ("{ hunger", "{ hungre", "kinds.nut.benefits.hungre: unknown key; did you mean 'hunger'?"),
        ("{ hunger", "{ warmth", "for a need of your own, add [needs.warmth]"),
        ("objects =", "needs.thirst.rate = 1\nobjects =", "needs: 'thirst' is built in"),
        ("objects =", "needs.fear.rate = 1\nobjects =", "uses the name 'fear' itself"),
        ("objects =", "needs.cold.kills = true\nobjects =", "needs.cold.rate: this key is req"),
        ('"food"', '"food"\ncapacity = 0', "kinds.nut.capacity: must be from 1"),
        ('"food"', '"food"\nregrow_seconds = 5', "regrow_seconds: needs portions"),
        ('"food"', '"food"\ncooked = {}', "kinds.nut.cooked.benefits: cooked food must"),
        ("hunger = 60", "hunger = 160", "agents[0].hunger: must be from 0 to 100, not 160"),
        ("hunger = 60", "hunger = nan", "agents[0].hunger"),
        ("hunger = 60", "hungre = 60", "did you mean 'hunger'?"),
        ("hunger = 60", 'weapons = ["axe"]', "agents[0].weapons[0]"),
        ('"Ada"', '"nut 1"', "agents[0].name: 'nut 1' is already the name of objects[0]"),
        ('"Ada"', '" "', "agents[0].name: a name is 1 to 40"),
        ("agents = [{", "agents = []\n#", "at least one agent"),
        ("objects =", "body = { sated = 60 }\nobjects =", "body.wanting"),
        ("objects =", 'map_file = "a.map"\nobjects =', "either map or map_file"),
        (GOOD, "", "no scenario in it"),
    ],
)
def test_a_bad_file_gets_one_clear_message(file, old, new, message):
    file.write_text(GOOD.replace(old, new))
    result = command("--scenario", file, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr and str(file) in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_fault_in_a_map_file_is_laid_at_that_file(file):
    file.write_text('map_file = "ground.map"\n' + GOOD[GOOD.index("objects") :])
    file.with_name("ground.map").write_text("....\n..?.\n")
    with pytest.raises(InputError, match=r"ground\.map: line 2, column 3"):
        load_scenario(file)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'island'"):
        load_scenario("iland")


def test_a_file_as_windows_saves_it_reads_the_same(file):
    clean = load_scenario(file)
    file.write_bytes(GOOD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_scenario(file) == clean


def test_a_name_may_hold_joiners(file):
    name = "Ada \U0001f469\u200d\U0001f3a8"
    file.write_text(GOOD.replace("Ada", name), encoding="utf-8")
    assert load_scenario(file).agents[0].name == name


def test_the_json_report(file):
    report = json.loads(command("--scenario", file, "--seconds", 20, "--json").stdout)
    (ada,) = report["agents"]
    assert (report["scenario"], report["seconds"]) == ("mine", 20)
    assert report["plans"] >= 1 and ada["alive"] and ada["actions"]["eat"] == 1
    assert [(meal["kind"], meal["object"]) for meal in ada["consumed"]] == [("food", "nut 1")]


def test_the_readable_report_keeps_names_as_text_and_says_who_died(file):
    doomed = GOOD.replace("hunger = 60", "thirst = 100, health = 3").replace("Ada", "[red]Ada")
    file.write_text(doomed)
    report = command("--scenario", file, "--seconds", 10, "--headless").stdout
    assert "mine: 0 of 1 alive after 0:10" in report
    assert "[red]Ada died at 0:03: thirst" in report


def test_the_default_planner_is_needs():
    assert "[default: needs]" in " ".join(command("--help").stdout.split())


@pytest.mark.parametrize("given", ["island", {"seconds": 1}, None])
def test_a_run_made_of_anything_but_a_scenario_says_to_load_one(given):
    with pytest.raises(ModelError, match=r"Survival\(load_scenario\("):
        Survival(given)
