import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.rota import smallest_flat
from shop_sim.cli import main
from shop_sim.csv_files.footfall import read_footfall
from shop_sim.csv_files.staffing import read_staff

EXAMPLES = Path(__file__).parents[2] / "examples"
SHOP = ["--shop", str(EXAMPLES / "shops/corner.toml"), "--footfall", "counts.csv"]
ROTA = ["rota", *SHOP, "--out", "rota.csv", "--runs", "2", "--jobs", "1", "--min-shift", "0.5"]


@pytest.fixture(autouse=True)
def in_a_folder_with_two_short_days(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"2026-09-0{day} {row}" for day in (7, 8) for row in ("09:00,8", "09:30,0")]
    Path("counts.csv").write_text("\n".join(["time,customers", *rows]), "utf-8")


def invoke(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_it_reports_what_the_written_rota_does_and_resumes():
    Path("staff.csv").write_text("name,wage\n=Zoë,10\nBob,12\nCy,14\n", "utf-8")
    found = json.loads(invoke(*ROTA, "--staff", "staff.csv", "--json").stdout)
    assert found["shifts"][0]["name"] == "=Zoë"
    assert Path("rota.png").read_bytes().startswith(b"\x89PNG")
    replays = [
        json.loads(invoke(*SHOP, "--rota", "rota.csv", "--json", "--seed", str(seed)).stdout)
        for seed in found["seeds"]
    ]
    for number, day in enumerate(found["days"]):
        assert day["p95_wait"]["mean"] <= 180
        for key in ("wages", "p95_wait", "served"):
            one, two = (replay["days"][number][key] for replay in replays)
            assert day[key]["mean"] == pytest.approx((one + two) / 2, abs=1e-3)
            assert day[key]["margin"] == pytest.approx(12.706 * abs(one - two) / 2, rel=1e-3)

    rota, journal = Path("rota.csv").read_bytes(), Path("rota.jsonl").read_bytes()
    again = invoke(*ROTA, "--staff", "staff.csv")
    assert "95% interval" in again.stdout
    assert (Path("rota.csv").read_bytes(), Path("rota.jsonl").read_bytes()) == (rota, journal)


def test_without_a_rota_it_names_the_hour_and_writes_nothing():
    Path("staff.csv").write_text("name,available\nAnn,mon\n", "utf-8")
    result = invoke(*ROTA, "--staff", "staff.csv", "--json")
    assert result.exit_code == 1
    assert "2026-09-08 at 09:00: nobody available" in result.stderr
    assert json.loads(result.stdout)["no_rota"]["time"] == "09:00"
    assert not list(Path().glob("rota.*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "counts.csv"], "counts.csv"),
        (["--plot", "plot.jpg"], "must end in .png"),
        (["--min-shift", "10"], "from 10 to 9 hours"),
        (["--staff", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_is_refused_before_any_run(arguments, message):
    result = invoke(*ROTA, *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert [path.name for path in Path().iterdir()] == ["counts.csv"]


def test_it_says_how_to_install_the_solver(monkeypatch):
    monkeypatch.setitem(sys.modules, "highspy", None)
    assert "goap-toolkit[rota]" in invoke(*ROTA).stderr


def test_the_example_files_are_a_week_and_its_staff():
    assert read_footfall(EXAMPLES / "rota/footfall.csv").intervals[-1][0] // 86_400 == 6
    assert "Björn" in [member.name for member in read_staff(EXAMPLES / "rota/staff.csv")]


@pytest.mark.parametrize("guess", [1, 3, 4, 7])
def test_the_benchmark_finds_the_smallest_flat_staff_from_any_guess(guess):
    assert smallest_flat(lambda staff: staff >= 4, guess, most=9) == 4
    assert smallest_flat(lambda staff: False, guess, most=9) is None
