"""A worker with other code than the sender's adds nothing to the journal."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path

import pytest
from click.testing import CliRunner

from shop_sim.cli import main
from shop_sim.experiment import ExperimentError, make_variants, run_experiment
from shop_sim.experiment.digests import imported_digests, installed_digest
from shop_sim.experiment.journal import Journal
from tests.shop_sim.building import small_settings
from tests.shop_sim.test_experiment_command import ON_THIS_MACHINE

ROOT = Path(__file__).parents[2]
BRIEF = small_settings(minutes=0.5)
FILES = {
    "guests.py": "import party\ndef setup(shop):\n    shop.size = party.SIZE\n",
    "party.py": "import math\nfrom sizes.usual import SIZE\n",
    "sizes/__init__.py": "",
    "sizes/usual.py": "# a party\nSIZE = 1\n",
}


def write_files(folder):
    (folder / "sizes").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_bytes(text.encode())


@pytest.fixture(autouse=True)
def with_a_plugin_that_imports(tmp_path, monkeypatch):
    write_files(tmp_path / "here")
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.syspath_prepend(tmp_path / "here")
    yield
    forget_imports()


def forget_imports():
    for name in ("party", "sizes", "sizes.usual"):
        sys.modules.pop(name, None)


def taken_from_journal(executor, seed=1):
    counts = []
    variants = make_variants(BRIEF, {}, plugins=["guests.py"])
    run_experiment(variants, [seed], executor=executor, journal="j", on_progress=counts.append)
    return counts[0]


@pytest.fixture
def there(tmp_path):
    """Another installation, with the line endings of Windows."""
    folder = tmp_path / "there"
    write_files(folder)
    for name in ("goap", "shop_sim"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in folder.rglob("*.py"):
        file.write_bytes(b"".join(line + b"\r\n" for line in file.read_bytes().splitlines()))
    return folder


@contextmanager
def cluster_in(folder):
    """A client of a cluster whose one worker imports from `folder`."""
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(n_workers=0, **ON_THIS_MACHINE) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        with subprocess.Popen(
            command, env={**os.environ, "PYTHONPATH": str(folder)}, cwd=folder
        ) as worker:
            try:
                client.wait_for_workers(1, timeout=120)
                yield client
            finally:
                worker.kill()


def test_a_worker_is_used_only_while_it_has_the_same_plugin_modules(there):
    (there / "goap/view/__init__.py").write_text("# drawing does not count")
    with cluster_in(there) as client:
        executor = client.get_executor(pure=False)
        assert (taken_from_journal(executor), taken_from_journal(executor)) == (0, 1)

        Path("sizes/usual.py").write_text("SIZE = 22")
        with pytest.raises(ExperimentError, match=r"another version of the plugin's import 'sizes"):
            taken_from_journal(executor)
        shutil.copy("sizes/usual.py", there / "sizes")
        with pytest.raises(ExperimentError, match="'sizes' before it changed; restart it"):
            taken_from_journal(executor)
    assert len(Journal("j").reports) == 1


def assert_both_commands_refuse(client, message):
    pytest.importorskip("highspy")
    Path("counts.csv").write_text("time,customers\n2026-03-02 09:00,20\n2026-03-02 10:00,20\n")
    for command in ("experiment --runs 1", "rota --footfall counts.csv --out rota.csv"):
        options = ["--dask", client.scheduler.address, "--journal", "j"]
        result = CliRunner().invoke(main, [*command.split(), *options], catch_exceptions=False)
        assert result.exit_code != 0
        assert message in result.stderr.splitlines()[-1]
        assert not Path("j").exists()


def test_a_worker_with_an_edited_toolkit_is_refused_until_it_is_restarted(there):
    with (there / "shop_sim/shop.py").open("a") as file:
        file.write("EDITED = True\n")
    with cluster_in(there) as client:
        assert_both_commands_refuse(client, "has another version of goap-toolkit")
        shutil.copy(ROOT / "shop_sim/shop.py", there / "shop_sim")
        assert_both_commands_refuse(client, "loaded goap-toolkit before it changed; restart it")


def test_a_worker_from_before_there_were_digests_is_refused_until_it_is_restarted(there):
    package = there / "shop_sim/experiment"
    (package / "worker.py").unlink()
    (package / "runs.py").write_text("")
    (package / "__init__.py").write_text("from . import runs")
    with cluster_in(there) as client:
        assert_both_commands_refuse(client, "a worker has an older goap-toolkit, or none")
        for name in ("worker.py", "runs.py", "__init__.py"):
            shutil.copy(ROOT / "shop_sim/experiment" / name, package)
        assert_both_commands_refuse(client, "loaded goap-toolkit before it changed; restart it")


def test_an_edit_of_what_a_plugin_imports_outdates_the_journal():
    with ThreadPoolExecutor(1) as thread:
        assert (taken_from_journal(thread), taken_from_journal(thread)) == (0, 1)
        Path("sizes/usual.py").write_text("SIZE = 22")
        forget_imports()
        assert taken_from_journal(thread) == 0


def test_an_edit_of_the_simulation_outdates_the_journal(monkeypatch):
    monkeypatch.setattr("shop_sim.experiment.digests.TOOLKIT", ("rules",))
    Path("rules/view").mkdir(parents=True)
    Path("rules/__init__.py").write_text("SPEED = 1")
    invalidate_caches()
    with ThreadPoolExecutor(1) as thread:
        assert taken_from_journal(thread) == 0
        Path("rules/view/colours.py").write_text("RED = 1")
        assert taken_from_journal(thread) == 1
        Path("rules/__init__.py").write_text("SPEED = 2")
        assert taken_from_journal(thread) == 0


def test_a_digest_follows_names_and_text_but_not_line_endings_or_hidden_files():
    first = installed_digest("sizes")
    Path("sizes/._usual.py").write_text("left by macOS")
    for ending in ("\r\n", "\r"):
        Path("sizes/usual.py").write_text(FILES["sizes/usual.py"], "utf-8-sig", newline=ending)
        assert installed_digest("sizes") == first
    Path("sizes/usual.py").rename("sizes/rare.py")
    assert installed_digest("sizes") != first


def test_imports_are_followed_through_the_users_own_modules_only():
    source = "import json, goap, party, numpy.linalg, not_installed\nfrom pytest import fail"
    assert [name for name, _ in imported_digests(source)] == ["numpy", "party", "pytest", "sizes"]
