"""What happens while the toolkit is still being imported."""

import subprocess
import sys
from pathlib import Path

CTRL_C_WHILE_IMPORTING = """
import runpy, sys

class Interrupting:
    def find_spec(self, name, *_):
        if name == "click":
            raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupting())
runpy.run_module("goap", run_name="__main__")
"""


def ending_of(script):
    root = Path(__file__).parent.parent
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=root)
    return run.returncode, run.stderr


def test_ctrl_c_while_the_goap_command_loads_gives_no_traceback():
    assert ending_of(CTRL_C_WHILE_IMPORTING) == (130, "")


def test_a_package_is_reached_through_a_plain_import_of_goap():
    assert ending_of("import goap; goap.grid.Grid; goap.analysis.explain") == (0, "")
