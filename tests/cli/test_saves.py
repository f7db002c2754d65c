"""`--save` and `--load`, and the same from the window's keys."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from shop_sim.cli import main as shop
from survival_sim.cli import main as survival
from tests.view.screens import demo_script, remote_window

SHOP = ["--minutes", 2, "--arrivals", 200, "--seed", 5, "--planner", "needs", "--manager"]
ISLAND = ["--seconds", 9, "--seed", 5, "--agents", 3]
both_demos = pytest.mark.parametrize(("demo", "options"), [(shop, SHOP), (survival, ISLAND)])
PLUGIN = """
from pathlib import Path
Path("ran").touch()

def setup(shop):
    tap = shop.add_object("tap", (21, 2), drips=0)

    def drip():
        tap.drips += 1
        shop.add_object("puddle", (21, 2), size=tap.drips)
        shop.world.record("drip", sizes=[getattr(each, "size", 0) for each in shop.objects])

    shop.world.every(25, drip)
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, *arguments):
    return CliRunner().invoke(command, ["--json", *map(str, arguments)], catch_exceptions=False)


def refusal(command, *arguments):
    result = run(command, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    return line


def notes(result):
    return [line for line in result.stderr.splitlines() if not line.startswith("Simulating")]


def events(file, after=-1):
    lines = map(json.loads, Path(file).read_text().splitlines()[1:])
    return [event for event in lines if event["t"] > after]


@pytest.fixture(scope="module")
def saved_day(tmp_path_factory):
    file = tmp_path_factory.mktemp("saved") / "day.json"
    return file, run(shop, *SHOP, "--save", file, "--save-at", 60).stdout


@both_demos
def test_a_load_alone_gives_the_rest_of_the_run_and_its_trace_replays(demo, options):
    whole = run(demo, *options, "--save", "s.json", "--save-at", 6, "--trace", "whole")
    assert whole.stdout == run(demo, *options).stdout
    rest = run(demo, "--load", "s.json", "--trace", "rest")
    assert (rest.stdout, notes(rest)) == (whole.stdout, [])
    assert events("rest") == events("whole", after=6)
    replayed = run(demo, "--replay", "rest", "--load", "s.json")
    assert (replayed.exit_code, replayed.stdout) == (0, whole.stdout)
    assert "rest: loaded: this trace begins from a save" in refusal(demo, "--replay", "rest")
    assert "leave out --load" in refusal(demo, "--replay", "whole", "--load", "s.json")


@both_demos
def test_a_run_is_saved_as_it_ends_and_its_own_options_are_no_contradiction(demo, options):
    whole = run(demo, *options, "--save", "s.json")
    again = run(demo, *options, "--load", "s.json", "--save", "s.json")
    assert (again.stdout, notes(again)) == (whole.stdout, ["The saved run is already over."])


def test_a_scenario_may_be_made_longer_but_cannot_end_before_its_save():
    run(survival, "--agents", 3, "--seconds", 4, "--save", "s.json")
    longer = run(survival, "--load", "s.json", "--seconds", 8)
    assert longer.stdout == run(survival, "--agents", 3, "--seconds", 8).stdout
    assert "saved at 4 s" in refusal(survival, "--load", "s.json", "--seconds", 3)
    assert "s.json: scenario." in refusal(survival, "--load", "s.json", "--scenario", "war")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--seed", 1], "day.json: seed: the save has 5, but the options give 1"),
        (["--planner", "astar"], "day.json: planner: the save has 'NeedsPlanner'"),
        (["--minutes", 3], "day.json: settings.minutes: the save has 2"),
        (["--no-manager"], "day.json: settings.manager.on: the save has True"),
        (["--save", "s.json", "--save-at", 10], "saved at 60 s, which is after --save-at"),
    ],
)
def test_options_that_contradict_a_save_are_refused(saved_day, options, said):
    assert said in refusal(shop, "--load", saved_day[0], "--trace", "t", *options)
    assert not any(Path().iterdir())


@pytest.mark.parametrize("option", ["--trace", "--hours"])
def test_no_other_output_may_replace_a_save(saved_day, option):
    assert "already uses that file" in refusal(shop, "--load", saved_day[0], option, saved_day[0])
    assert "already uses that file" in refusal(shop, "--save", "s", option, "s")


def edited(change):
    def edit(text):
        change(save := json.loads(text))
        return json.dumps(save)

    return edit


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text[:5000], "line 1"),
        (lambda text: "", "the file is empty"),
        (lambda text: "[" * 100_000, "tables and lists are nested"),
        (lambda text: "[]", "this is not a demo's saved game"),
        (lambda text: '{"goal": {}}', "demo: it is missing"),
        (lambda text: text.replace('"stock":', '"stock":1', 1), "world."),
        (edited(lambda save: save.update(format=2)), "format: "),
        (edited(lambda save: save.update(plugins=7)), "plugins: it is damaged"),
        (edited(lambda save: save["settings"].update(minutes=9)), "settings: it is damaged"),
        (edited(lambda save: save["world"].pop("timers")), "world.timers: it is missing"),
        (edited(lambda save: save["world"]["entities"].pop()), "world.entities: it is damaged"),
    ],
)
def test_a_bad_file_gets_one_line(saved_day, damage, said):
    Path("bad.json").write_text(damage(saved_day[0].read_text()))
    assert refusal(shop, "--load", "bad.json").startswith(f"error: bad.json: {said}")


def test_the_other_demos_save_is_refused(saved_day):
    assert "demo: this save is of the 'shop' demo" in refusal(survival, "--load", saved_day[0])


def test_a_save_that_an_editor_has_laid_out_again_loads(saved_day):
    file, report = saved_day
    text = json.dumps(json.loads(file.read_text()), indent=2)
    Path("s.json").write_text(text, encoding="utf-16", newline="\r\n")
    assert run(shop, "--load", "s.json").stdout == report


def test_a_save_loads_no_plugin_and_with_it_holds_its_objects():
    Path("leak.py").write_text(PLUGIN)
    run(shop, *SHOP, "--plugin", "leak.py", "--save", "s.json", "--save-at", 60, "--trace", "whole")
    Path("ran").unlink()
    assert refusal(shop, "--load", "s.json").endswith("this one needs --plugin leak.py")
    assert not Path("ran").exists()
    assert notes(run(shop, "--load", "s.json", "--plugin", "leak.py", "--trace", "rest")) == []
    assert events("rest") == events("whole", after=60)
    assert next(e["sizes"] for e in events("rest") if e["event"] == "drip") == [0, 1, 2, 3]


def test_the_keys_save_and_load_and_a_bad_file_leaves_the_game_as_it_was(tmp_path):
    file, trace = tmp_path / "s.json", tmp_path / "trace"
    with remote_window(demo_script("shop_sim", *SHOP, "--save", file, "--trace", trace)) as window:
        window.until(lambda state: state["time"] > 3)
        window.xdotool("key", "space", "F5")
        saved = window.until_told("Saved to")
        text = file.read_text()
        file.write_text(text[:-9])
        window.xdotool("key", "c", "period")
        later = window.until(lambda state: state["time"] > saved["time"] + 0.49)
        window.xdotool("key", "F9")
        refused = window.until_told("not valid JSON")
        assert (refused["time"], len(refused["agents"])) == (later["time"], len(later["agents"]))
        file.write_text(text)
        window.xdotool("key", "F9")
        loaded = window.until_told("The trace ends here")
        assert (loaded["time"], [*loaded["agents"]]) == (saved["time"], [*saved["agents"]])
        window.xdotool("key", "space")
        window.until(lambda state: state["time"] > later["time"])
        window.quit()
    assert file.read_text() == text, "quitting must not replace what F5 saved"
    assert run(shop, "--replay", trace).exit_code == 0
