"""Experiments with plugins, rotas and footfall."""

import csv
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

from goap import InputError
from shop_sim.csv_files.footfall import read_footfall
from shop_sim.experiment import ExperimentError, executors, make_variants, run_experiment
from shop_sim.experiment import experiment as command
from shop_sim.experiment.journal import Journal
from shop_sim.options import with_rota
from tests.shop_sim.building import small_settings
from tests.shop_sim.test_experiment_command import ON_THIS_MACHINE

BRIEF = small_settings(minutes=0.5)
FILES = {
    "guests.py": """
from dataclasses import dataclass

@dataclass
class Party:
    size: "int" = 1

party = Party()

def setup(shop):
    print("a guest")
    for _ in range(party.size):
        shop.admit()
    party.size += 1
""",
    "one.csv": "name,day,start,end\nZoë,,09:00,09:02\n",
    "two.csv": "name,day,start,end\nZoë,,09:00,09:02\nAl,,09:00,09:02\n",
    "counts.csv": "when,count\n"
    + "".join(f"2018-02-0{day} 09:0{n},{1 - n}\n" for day in (1, 2) for n in (0, 1)),
}


@pytest.fixture(autouse=True)
def among_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")


def run(variants, seeds=(1,), **options):
    with ThreadPoolExecutor(2) as threads:
        return run_experiment(variants, seeds, executor=threads, **options)


def test_each_run_gets_a_fresh_plugin_and_a_variant_may_have_none():
    without, with_guests = run(make_variants(BRIEF, {"plugin": ["none", "guests.py"]}), [1, 2, 3])
    assert [report["arrived"] for report in without.reports] == [0, 0, 0]
    assert [report["arrived"] for report in with_guests.reports] == [1, 1, 1]


def test_workers_need_none_of_the_files():
    distributed = pytest.importorskip("distributed")
    settings = BRIEF.overridden(footfall=read_footfall("counts.csv"), days=1)
    variants = make_variants(settings, {"rota": ["one.csv", "two.csv"]}, plugins=["guests.py"])
    expected = run(variants)
    for name in FILES:
        Path(name).unlink()
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **ON_THIS_MACHINE) as cluster,
        executors.dask_cluster(cluster.scheduler_address) as executor,
    ):
        assert run_experiment(variants, [1], executor=executor) == expected


@pytest.mark.parametrize(
    ("file", "old", "new"), [("guests.py", "= 1", "= 2"), ("one.csv", "09:02", "09:03")]
)
def test_a_journal_is_not_resumed_after_an_edit_of_a_plugin_or_a_rota(file, old, new):
    def taken_from_journal():
        counts = []
        variants = make_variants(BRIEF, {"rota": ["one.csv"]}, plugins=["guests.py"])
        run(variants, journal="runs.jsonl", on_progress=counts.append)
        return counts[0]

    assert (taken_from_journal(), taken_from_journal()) == (0, 1)
    Path(file).write_text(FILES[file].replace(old, new), "utf-8")
    assert taken_from_journal() == 0


def test_a_plugin_that_fails_in_a_run_is_named_with_its_line():
    Path("late.py").write_text("def setup(shop):\n    shop.world.after(5, lambda: 1 / 0)\n")
    with pytest.raises(ExperimentError, match=r"seed 1 \(late.py: line 2: .*ZeroDivisionError"):
        run(make_variants(BRIEF, {}, plugins=["late.py"]))


def test_a_footfall_is_scaled_and_cut_short():
    settings = BRIEF.overridden(footfall=read_footfall("counts.csv"))
    variants = make_variants(settings, {"scale": [1, 2.5], "days": [1, 2]})
    assert [each.settings.footfall.customers for each in variants] == pytest.approx([1, 2, 2.5, 5])


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"arrivals": [1, 2]}, "the footfall takes the place of arrivals"),
        ({"employees": [1, 2]}, "the rota takes the place of employees"),
        ({"footfall": ["counts.csv"]}, "with --footfall"),
        ({"scale": [1, 0]}, "scale=0: expected a number above 0"),
        ({"rota": ["one.csv", "./one.csv"]}, "the same shop"),
        ({"rota": ["one.csv", "absent.csv"]}, "absent.csv"),
        ({"plugin": ["none", "one.csv"]}, "one.csv: line 2: SyntaxError"),
    ],
)
def test_a_variation_that_cannot_work_is_refused(vary, message):
    settings = with_rota(BRIEF.overridden(footfall=read_footfall("counts.csv")), "one.csv")
    with pytest.raises(InputError, match=message):
        make_variants(settings, vary)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--plugin guests.py --hours guests.py", "already uses that file"),
        ("--vary plugin=none,guests.py --csv guests.py", "already uses that file"),
        ("--vary rota=one.csv,two.csv --csv two.csv", "already uses that file"),
        ("--footfall counts.csv --hours counts.csv", "already uses that file"),
        ("--rota one.csv --rota two.csv", "--vary rota="),
        ("--plugin guests.py --plugin ./guests.py", "given twice"),
    ],
)
def test_the_command_refuses_before_it_writes_anything(arguments, message):
    result = CliRunner().invoke(command, arguments, catch_exceptions=False)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert {file.name: file.read_text("utf-8") for file in Path().iterdir()} == FILES


def test_the_command_compares_rotas_and_keeps_a_journal_of_another_version():
    old_line = json.dumps({"run": "0" * 64, "report": {"profit": 1}})
    Path("experiment.jsonl").write_text(f"{old_line}\n")
    arguments = "--footfall counts.csv --days 1 --vary rota=one.csv,two.csv --plugin guests.py"
    arguments += " --runs 1 --jobs 1 --json --hours hours.csv"
    done = subprocess.run(
        [sys.executable, "-m", "shop_sim", "experiment", *arguments.split()],
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    )
    one, two = json.loads(done.stdout)["variants"]
    assert two["means"]["wages"]["mean"] > one["means"]["wages"]["mean"] > 0
    assert "a guest" in done.stderr and "Took no runs" in done.stderr
    assert len(Journal("experiment.jsonl").reports) == 3
    rows = list(csv.DictReader(Path("hours.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["rota"], row["day"], row["time"]) for row in rows] == [
        (rota, "2018-02-01", "09:00") for rota in ("one.csv", "two.csv")
    ]
