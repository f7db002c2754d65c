"""What happens while the toolkit is still being imported."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]

# Ctrl-C comes with the first import of anything but the few lines that start a command.
CTRL_C_WHILE_IMPORTING = """
import __future__, importlib.util, runpy, sys

class Interrupting:
    def find_spec(self, name, *_):
        if name not in ("goap", "goap.startup", "goap.version", "{0}", "{0}.__main__"):
            raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupting())
"""


def ending_of(script):
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    return run.returncode, run.stderr


@pytest.mark.parametrize("command", SCRIPTS)
@pytest.mark.parametrize(
    "start", ["runpy.run_module('{0}', run_name='__main__')", "from {1} import {2}; {2}()"]
)
def test_ctrl_c_while_a_command_loads_gives_no_traceback(command, start):
    names = command.replace("-", "_"), *SCRIPTS[command].split(":")
    assert ending_of((CTRL_C_WHILE_IMPORTING + start).format(*names)) == (130, "")


def test_a_package_is_reached_through_a_plain_import_of_goap():
    assert ending_of("import goap; goap.grid.Grid; goap.analysis.explain") == (0, "")


def test_a_missing_library_is_not_taken_for_a_missing_name():
    _, errors = ending_of("import sys, goap; sys.modules['attrs'] = None; goap.model")
    assert errors.splitlines()[-1].startswith("ModuleNotFoundError: import of attrs")
