import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

from shop_sim.experiment import (
    ExperimentError,
    executors,
    experiment,
    make_variants,
    run_experiment,
)
from shop_sim.experiment.journal import Journal
from shop_sim.settings import load_shop

BRIEF = ["--vary", "employees=1,2", "--minutes", "0.5", "--arrivals", "200", "--runs", "2"]
JOURNAL = Path("experiment.jsonl")
ON_THIS_MACHINE = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke(*arguments):
    return CliRunner().invoke(experiment, [*BRIEF, *arguments], catch_exceptions=False)


def assert_refused(result, message):
    assert result.exit_code == 2
    (line,) = result.stderr.splitlines()
    assert message in line
    assert not list(Path().iterdir())


def test_it_writes_its_files_and_does_no_run_twice():
    first = invoke("--jobs", "2")
    assert "Differences are from employees=1" in first.stdout
    assert "Running" in first.stderr
    assert len(Path("experiment.csv").read_text("utf-8").splitlines()) == 1 + 4
    assert Path("experiment.png").read_bytes().startswith(b"\x89PNG")
    more = invoke("--runs", "3", "--json", "--jobs", "1")
    assert "Took 4 of the 6 runs" in more.stderr
    assert len(JOURNAL.read_text("utf-8").splitlines()) == 6
    result = json.loads(more.stdout)
    one, two = result["variants"]
    gain = two["means"]["profit"]["mean"] - one["means"]["profit"]["mean"]
    assert two["differences"]["profit"]["mean"] == pytest.approx(gain)
    assert result["seeds"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vary", "staff.wag=1,2"], "did you mean 'staff.wage'"),
        (["--plot", "plot.jpg"], "must end in .png"),
        (["--csv", "absent/runs.csv"], "does not exist"),
        (["--csv", "experiment.jsonl"], "already uses that file"),
        (["--runs", "50000"], "at most 50,000 runs"),
    ],
)
def test_bad_input_is_refused_before_any_run(arguments, message):
    assert_refused(invoke(*arguments), message)


def test_a_setting_that_the_manager_overrules_is_pointed_out():
    result = invoke("--manager", "--vary", "priorities.clean=10,11", "--runs", "1", "--jobs", "1")
    (line,) = [line for line in result.stderr.splitlines() if "changed nothing" in line]
    assert "priorities.clean" in line and "--no-manager" in line


@pytest.mark.parametrize("option", ["--csv", "--journal"])
def test_an_output_may_not_replace_the_map_that_the_shop_file_names(option):
    Path("shop.toml").write_text('map_file = "floor.map"')
    Path("floor.map").write_text(load_shop().map)
    result = invoke("--shop", "shop.toml", option, "floor.map")
    assert (result.exit_code, "already uses that file" in result.stderr) == (2, True)
    assert Path("floor.map").read_text("utf-8") == load_shop().map


def test_another_file_given_as_the_journal_gets_one_line():
    JOURNAL.write_text("notes")
    (line,) = invoke().stderr.splitlines()
    assert "not an experiment's journal" in line


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_at_once_and_keeps_the_finished_run(ending):
    program = "from shop_sim.experiment import experiment; experiment()"
    arguments = ["--vary", "minutes=0.5,100000", "--runs", "1", "--jobs", "1"]
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            deadline = time.monotonic() + 60
            while not (JOURNAL.exists() and JOURNAL.stat().st_size):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
            _, errors = process.communicate(timeout=30)
        finally:
            process.kill()
    assert process.returncode == 128 + ending
    assert "the same command resumes" in errors
    assert "Traceback" not in errors and "Warning" not in errors
    assert len(Journal(JOURNAL).reports) == 1


def test_a_dead_worker_loses_no_finished_run():
    variants = make_variants(load_shop(), {"minutes": [0.5, 100_000]})
    with pytest.raises(ExperimentError, match="a worker died"), executors.local_pool(1) as pool:
        worker = pool.submit(os.getpid).result()
        run_experiment(
            variants,
            [1],
            executor=pool,
            journal=JOURNAL,
            on_progress=lambda finished: finished and os.kill(worker, signal.SIGTERM),
        )
    assert len(Journal(JOURNAL).reports) == 1


def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **ON_THIS_MACHINE) as cluster:
        assert invoke("--dask", cluster.scheduler_address).exit_code == 0
    variants = make_variants(
        load_shop().overridden(minutes=0.5, arrivals=200), {"employees": [1, 2]}
    )
    with ThreadPoolExecutor(1) as thread:
        run_experiment(variants, [1, 2], executor=thread, journal="here.jsonl")
    assert len(Journal(JOURNAL).reports) == 4
    assert Journal(JOURNAL).reports == Journal("here.jsonl").reports


def test_a_cluster_that_goes_away_gets_one_message():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, **ON_THIS_MACHINE) as cluster:
        command = [sys.executable, "-m", "shop_sim", "experiment", *BRIEF]
        command += ["--dask", cluster.scheduler_address]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                deadline = time.monotonic() + 60
                while len(cluster.scheduler.tasks) < 4:
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.05)
                cluster.close()
                _, errors = process.communicate(timeout=30)
            finally:
                process.kill()
    assert process.returncode == 2
    assert "the same command resumes" in errors
    assert "Traceback" not in errors


def test_dask_that_is_missing_or_silent_gets_a_clear_message(monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "distributed", None)
            assert_refused(invoke("--dask", address), "goap-toolkit[dask]")
        pytest.importorskip("distributed")
        monkeypatch.setattr(executors, "SECONDS_TO_CONNECT", 0.2)
        assert_refused(invoke("--dask", address), f"no Dask scheduler answers at {address}")


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:port", "pigeon://127.0.0.1"])
def test_a_malformed_dask_address_leaves_no_client_to_spoil_the_exit(address, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("made a client"))
    assert_refused(invoke("--dask", address), "expected an address such as")
