import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner

import shop_sim
from goap import ModelError
from goap.files import structure
from shop_sim.cli import main
from shop_sim.settings import ShopSettings
from shop_sim.shop import Shop

DEFAULT_MAP = (Path(shop_sim.__file__).parent / "data" / "default.map").read_text("utf-8")
SHORT = ["--minutes", "3", "--arrivals", "120"]
KEYS = {
    "arrived",
    "served",
    "lost",
    "inside",
    "revenue",
    "profit",
    "lost_sales",
    "mean_wait",
    "p95_wait",
    "mean_cleanliness",
    "on_shelf_availability",
    "actions",
    "plans",
}


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def run_apart(*arguments, **environment):
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    command = [sys.executable, "-m", "shop_sim", *arguments]
    return subprocess.run(command, env={**kept, **environment}, capture_output=True, text=True)


def test_json_has_the_promised_keys_and_the_same_bytes_under_any_hash_seed():
    first, second = (run_apart("--json", *SHORT, PYTHONHASHSEED=seed) for seed in "12")
    assert first.stdout == second.stdout
    assert json.loads(first.stdout).keys() >= KEYS
    assert first.stdout != run("--json", "--seed", 2, *SHORT).stdout


def test_headless_shows_progress_and_ends_with_a_report():
    result = run("--headless", "--employees", 3, *SHORT)
    assert result.exit_code == 0
    assert "Simulating" in result.stderr
    assert "3 employees" in result.stdout and "Profit" in result.stdout


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="there is always a display")
def test_with_no_display_it_says_so_and_runs_headless():
    if find_spec("arcade") is None:
        pytest.skip("without arcade, the message is that it is missing")
    result = run_apart(*SHORT)
    assert result.returncode == 0
    assert result.stderr.count("there is no display") == 1
    assert "Profit" in result.stdout


def test_the_trace_header_is_enough_to_run_the_day_again(tmp_path):
    trace = tmp_path / "day.jsonl"
    report = json.loads(run("--json", "--seed", 7, "--trace", trace, *SHORT).stdout)
    header, *events = map(json.loads, trace.read_text("utf-8").splitlines())
    again = Shop(structure(header["settings"], ShopSettings, file=trace), seed=header["seed"])
    assert again.run() == report
    assert sum(event["event"] == "plan" for event in events) == report["plans"]
    assert [path.name for path in tmp_path.iterdir()] == ["day.jsonl"]


def test_an_interrupted_run_leaves_an_earlier_trace_alone(tmp_path, monkeypatch):
    def interrupt(self, dt):
        raise KeyboardInterrupt

    monkeypatch.setattr(Shop, "update", interrupt)
    trace = tmp_path / "day.jsonl"
    trace.write_text("earlier")
    assert run("--json", "--trace", trace).exit_code == 130
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["earlier"]


def walled_in(symbol):
    rows = DEFAULT_MAP.replace(symbol, ".").splitlines()
    rows[0] = rows[0][0] + symbol + rows[0][2:]
    rows[1] = "##" + rows[1][2:]
    return "map = '''\n" + "\n".join(rows) + "\n'''"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("minutes = ", ["line 1"]),
        ("", ["no settings"]),
        ("minuts = 5", ["minuts", "did you mean 'minutes'"]),
        ("[staff]\nemployees = -1", ["staff.employees", "from 0 to"]),
        ('[staff]\nwage = "12"', ["staff.wage", "quotes"]),
        ("format = 2", ["format", "2"]),
        ("map = '#?#'", ["map, line 1, column 2", "'?'"]),
        (walled_in("m"), ["line 1, column 2", "nobody can reach the shelf of 'milk'"]),
    ],
)
def test_a_bad_shop_file_gets_one_message_and_exit_2(tmp_path, text, words):
    file = tmp_path / "my shop.toml"
    file.write_text(text)
    result = run("--json", "--shop", file)
    assert (result.exit_code, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    for word in ["my shop.toml", *words]:
        assert word in line


@pytest.mark.parametrize("option", [("--minutes", "nan"), ("--employees", "-1"), ("--shop", "no")])
def test_a_bad_option_gets_one_message_and_exit_2(option):
    result = run("--json", *option)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)


def test_a_report_and_customer_rows_do_not_change_the_run(tmp_path):
    page, rows = tmp_path / "day.html", tmp_path / "day.csv"
    result = run("--json", "--report", page, "--customers", rows, *SHORT)
    assert result.stdout == run("--json", *SHORT).stdout
    assert len(rows.read_text("utf-8").splitlines()) == 1 + json.loads(result.stdout)["arrived"]
    assert "<svg" in page.read_text("utf-8")


@pytest.mark.parametrize("option", ["--customers", "--report", "--trace"])
@pytest.mark.parametrize("name", ["shop.toml", "floor.map"])
def test_an_output_may_not_replace_the_shop_file_or_its_map(tmp_path, option, name):
    texts = {"shop.toml": 'minutes = 1\nmap_file = "floor.map"', "floor.map": DEFAULT_MAP}
    for file, text in texts.items():
        (tmp_path / file).write_text(text)
    assert run("--json", "--shop", tmp_path / "shop.toml", option, tmp_path / name).exit_code == 2
    assert {file.name: file.read_text("utf-8") for file in tmp_path.iterdir()} == texts


@pytest.mark.parametrize(("option", "words"), [("--manager", "a"), ("--no-manager", "no")])
def test_the_report_says_whether_there_was_a_manager(option, words):
    assert f"and {words} manager" in run("--headless", "--minutes", 0, option).stdout


def test_options_before_a_subcommand_are_not_silently_dropped():
    result = run("--minutes", 5, "experiment")
    assert (result.exit_code, "go after 'experiment'" in result.stderr) == (2, True)


@pytest.mark.parametrize("given", ["shop.toml", Path("shop.toml"), {"minutes": 1}, None])
def test_a_shop_made_of_anything_but_settings_says_to_load_them(given):
    with pytest.raises(ModelError, match=r"Shop\(load_shop\(path\)\)"):
        Shop(given)
